"""On-screen controls, driven by the pointer. The map binds them as `Virtual("id")` and `VirtualStick(id: "id")`."""

from __future__ import annotations

from pyglet.math import Vec2

from floptle_arcade.maps.sources import Virtual
from floptle_arcade.nodes.pointing.node import PointerEvent, PointerNode
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style


class _OnScreenControl(PointerNode):
    screen_space = True

    def __init__(self, id: str, x: float, y: float, radius: float, style: Style | None) -> None:
        self.id = Virtual(id).id
        self.x, self.y, self.radius = x, y, radius
        self._held_by: object = None
        self._painter = Painter(style or Style())

    def contains_point(self, point: Vec2) -> bool:
        return point.distance(Vec2(self.x, self.y)) <= self.radius

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if self._held_by is None:
            self._held_by = event.button
            self.on_pointer_drag(event)
        return True

    def on_pointer_release(self, event: PointerEvent) -> None:
        if event.button is self._held_by:
            self._held_by = None
            self.input_system.raw._release_virtual(self.id, event.interrupted)

    def _draw_base(self, paint: Painter) -> None:
        paint.disc(self.x, self.y, self.radius, (*paint.style.text[:3], 70))
        paint.disc(self.x, self.y, self.radius - 3, (*paint.style.panel[:3], 150))


class OnScreenButton(_OnScreenControl):
    def __init__(
        self, id: str, x: float, y: float, radius: float = 40, *, label: str = "", style: Style | None = None
    ) -> None:
        super().__init__(id, x, y, radius, style)
        self.label = label

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is self._held_by:
            self.input_system.raw.set_virtual(self.id, True)

    def on_draw(self) -> None:
        with self._painter as paint:
            self._draw_base(paint)
            if self._held_by:
                paint.disc(self.x, self.y, self.radius - 3, paint.style.accent)
            color = paint.style.on_accent if self._held_by else paint.style.text
            paint.text(self.label, self.x, self.y, color, scale=0.85, bold=True, align="center", room=self.radius * 1.8)


class OnScreenStick(_OnScreenControl):
    def __init__(self, id: str, x: float, y: float, radius: float = 64, *, style: Style | None = None) -> None:
        super().__init__(id, x, y, radius, style)
        self._tilt = Vec2()

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is self._held_by:
            reach = (event.position - Vec2(self.x, self.y)) / self.radius
            self._tilt = reach / max(1.0, reach.length())
            self.input_system.raw.set_virtual(self.id, self._tilt)

    def on_draw(self) -> None:
        knob = Vec2(self.x, self.y) + self._tilt * (self.radius * 0.6 if self._held_by else 0)
        with self._painter as paint:
            self._draw_base(paint)
            paint.disc(knob.x, knob.y, self.radius * 0.4, paint.style.accent if self._held_by else paint.style.muted)

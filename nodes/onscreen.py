"""On-screen controls, driven by the pointer. The map binds them as `Virtual("id")` and `VirtualStick(id: "id")`."""

from __future__ import annotations

from pyglet.math import Vec2

from floptle_arcade.maps.sources import Virtual
from floptle_arcade.nodes.pointer import PointerEvent, PointerNode
from floptle_arcade.nodes.tree.carrying import place_of
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style


class _OnScreenControl(PointerNode):
    screen_space = True

    def __init__(self, id: str, x: float, y: float, radius: float, style: Style | None) -> None:
        self.id = Virtual(id).id
        self.x, self.y, self.radius = x, y, radius
        self._node_held_by: object = None
        self._node_take_style(style)
        self.__painter = Painter(self._node_style())

    @property
    def _node_painter(self) -> Painter:
        return self.__painter.use(self._node_style())

    def contains_point(self, point: Vec2) -> bool:
        return point.distance(self._node_centre()) <= self.radius

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if self._node_held_by is None:
            self._node_held_by = event.button
            self.on_pointer_drag(event)
        return True

    def on_pointer_release(self, event: PointerEvent) -> None:
        if event.button is self._node_held_by:
            self._node_held_by = None
            self._node.home().engine.hub.release_virtual(Virtual(self.id), event.interrupted)

    def _node_centre(self) -> Vec2:
        return Vec2(*place_of(self))

    def _node_draw_base(self, paint: Painter) -> None:
        paint.disc(*self._node_centre(), self.radius, (*paint.style.text[:3], 70))
        paint.disc(*self._node_centre(), self.radius - 3, (*paint.style.panel[:3], 150))


class OnScreenButton(_OnScreenControl):
    """A round button that holds the source `Virtual(id)` while the pointer presses it."""

    def __init__(
        self, id: str, x: float, y: float, radius: float = 40, *, label: str = "", style: Style | None = None
    ) -> None:
        super().__init__(id, x, y, radius, style)
        self.label = label

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is self._node_held_by:
            self.input_system.raw.set_virtual(self.id, True)

    def on_draw(self) -> None:
        with self._node_painter as paint:
            self._node_draw_base(paint)
            if self._node_held_by:
                paint.disc(*self._node_centre(), self.radius - 3, paint.style.accent)
            color = paint.style.on_accent if self._node_held_by else paint.style.text
            label = paint.with_glyphs(self.label, self.input)
            paint.text(
                label, *self._node_centre(), color, scale=0.85, bold=True, align="center", room=self.radius * 1.8
            )


class OnScreenStick(_OnScreenControl):
    """A stick to drag with the pointer. It drives the binding `VirtualStick(id)`."""

    def __init__(self, id: str, x: float, y: float, radius: float = 64, *, style: Style | None = None) -> None:
        super().__init__(id, x, y, radius, style)
        self.__tilt = Vec2()

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is self._node_held_by:
            reach = (event.position - self._node_centre()) / self.radius
            self.__tilt = reach / max(1.0, reach.length())
            self.input_system.raw.set_virtual(self.id, self.__tilt)

    def on_draw(self) -> None:
        knob = self._node_centre() + self.__tilt * (self.radius * 0.6 if self._node_held_by else 0)
        with self._node_painter as paint:
            self._node_draw_base(paint)
            paint.disc(
                knob.x, knob.y, self.radius * 0.4, paint.style.accent if self._node_held_by else paint.style.muted
            )

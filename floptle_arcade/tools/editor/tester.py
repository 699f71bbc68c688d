"""The live tester: it lights actions and shows axes and pads as they are used, with no game running."""

from __future__ import annotations

from collections.abc import Iterable

from arcade.types import LBWH, XYWH
from pyglet.math import Vec2

from floptle_arcade.maps.entries import Entry, Motion
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, PadAxis
from floptle_arcade.routing.channels import PadChannel
from floptle_arcade.system import InputSystem, parts_of
from floptle_arcade.tools.editor.listing import AREA
from floptle_arcade.tools.editor.widgets import BACKGROUND, LIT, STYLE, WIDTH
from floptle_arcade.ui.painter import Painter

PANEL = LBWH(AREA.right + 12, AREA.bottom, WIDTH - AREA.right - 28, AREA.height)

_GLOW_SECONDS = 0.18  # long enough to see a tap
_MOST_AXES, _MOST_PADS = 6, 2


class Tester:
    def __init__(self, system: InputSystem) -> None:
        self._system, self._engine = system, parts_of(system).engine
        self._painter = Painter(STYLE)
        self._glow: dict[tuple[str, int], float] = {}  # seconds left, by name and player
        self._values: dict[str, Vec2] = {}

    def is_lit(self, name: str) -> bool:
        return any(lit == name for lit, _ in self._glow)

    def update(self, dt: float) -> None:
        input_map = self._system.map
        self._glow = {key: left - dt for key, left in self._glow.items() if left > dt}
        self._values = {}
        for player in range(1, input_map.players + 1):
            me = self._system.player(player)
            sample = self._engine.player_state(player).unscoped.now.sample
            motions = [motion.name for motion in input_map.motions if me.motion(motion.name)]
            self._glow |= {
                (name, player): _GLOW_SECONDS for name in (*sample.held, *sample.presses, *sample.axes, *motions)
            }
            self._values |= {
                name: value if isinstance(value, Vec2) else Vec2(value, 0) for name, value in sample.axes.items()
            }

    def draw(self, lights: Iterable[tuple[Entry | Motion, float, float]]) -> None:
        with self._painter as paint:
            for entry, x, y in lights:
                paint.disc(x, y, 5, LIT if self.is_lit(entry.name) else STYLE.cell)
            paint.box(PANEL, STYLE.panel, 8)
            paint.text("Live tester", PANEL.left + 14, PANEL.top - 21, STYLE.accent, bold=True)
            self._draw_actions(paint, PANEL.top - 48)
            self._draw_axes(paint, PANEL.top - 140)
            self._draw_pads(paint, PANEL.bottom + 205)

    def _draw_actions(self, paint: Painter, y: float) -> None:
        names, several = self._engine.names, self._system.map.players > 1
        lit = [
            f"{name} P{player}" if several else name
            for name, player in sorted(self._glow)
            if name in names.actions or name in names.motions
        ]
        rows = paint.wrap(",  ".join(lit) or "Press keys, buttons or sticks.", PANEL.width - 28)
        for count, row in enumerate(rows[:3]):
            paint.text(row, PANEL.left + 14, y - 18 * count, LIT if lit else STYLE.muted)

    def _draw_axes(self, paint: Painter, top: float) -> None:
        input_map = self._system.map
        names = [axis.name for axis in input_map.axes2] + [axis.name for axis in input_map.axes1]
        shown = names[:_MOST_AXES]
        for name in (name for name in names[_MOST_AXES:] if self.is_lit(name)):  # one in use takes an idle one's place
            if idle := [index for index, each in enumerate(shown) if not self.is_lit(each)]:
                shown[idle[-1]] = name
        for index, name in enumerate(shown):
            x, y, value = PANEL.left + 52 + index % 3 * 86, top - index // 3 * 122, self._values.get(name, Vec2())
            flat = name in self._engine.names.axes1
            _dial(paint, x, y, 32, value, flat)
            paint.text(name, x, y - 44, scale=0.9, align="center", room=82)
            paint.text(
                " ".join(f"{part:+.2f}" for part in value[: 2 - flat]),
                x,
                y - 60,
                STYLE.muted,
                scale=0.8,
                align="center",
                room=84,
            )

    def _draw_pads(self, paint: Painter, top: float) -> None:
        pads, values = self._system.pads, self._engine.hub.values
        paint.text("Pads", PANEL.left + 14, top, STYLE.accent, bold=True)
        if not pads:
            paint.text("None connected.", PANEL.left + 14, top - 26, STYLE.muted)
        in_use = {line.slot for line, value in values.items() if isinstance(line, PadChannel) and abs(value) > 0.3}
        for index, pad in enumerate(
            sorted(sorted(pads, key=lambda pad: pad.slot not in in_use)[:_MOST_PADS], key=lambda pad: pad.slot)
        ):
            y, amounts = (
                top - 24 - index * 90,
                {control: values.get(PadChannel(pad.slot, control), 0.0) for control in PadAxis},
            )
            paint.text(f"{pad.slot}: {pad.name or pad.model}", PANEL.left + 14, y, scale=0.9, room=PANEL.width - 28)
            for column, (across, along) in enumerate((LEFT_STICK, RIGHT_STICK)):
                _dial(paint, PANEL.left + 36 + column * 52, y - 36, 22, Vec2(amounts[across], amounts[along]), False)
            for column, trigger in enumerate((PadAxis.LEFT_Z, PadAxis.RIGHT_Z)):
                paint.box(LBWH(PANEL.left + 120 + column * 14, y - 58, 9, 44), BACKGROUND, 0)
                paint.box(LBWH(PANEL.left + 120 + column * 14, y - 58, 9, 44 * amounts[trigger]), LIT, 0)
            held = [line for line, value in values.items() if isinstance(line, PadChannel) and abs(value) > 0.5]
            down = [line.control.value for line in held if line.slot == pad.slot and line.control not in list(PadAxis)]
            for row, name in enumerate(down[:3]):
                paint.text(name, PANEL.left + 156, y - 21 - 15 * row, LIT, scale=0.9)


def _dial(paint: Painter, x: float, y: float, radius: float, value: Vec2, flat: bool) -> None:
    if flat:
        paint.box(XYWH(x, y, 2 * radius, 14), BACKGROUND, 7)
    else:
        paint.disc(x, y, radius, BACKGROUND)
    dot = value / max(1.0, value.length()) * (radius - 6)
    paint.disc(x + dot.x, y + dot.y, 5, LIT if value.length() else STYLE.muted)

"""DebugOverlay: the context stack, the live values, and why the last press went where it did."""

from __future__ import annotations

from arcade.types import LBWH

from floptle_arcade.domains.state import components
from floptle_arcade.maps.sources import MouseAxis
from floptle_arcade.maps.text import source_text
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.routing.contexts import ConsumeMode
from floptle_arcade.routing.explain import explain
from floptle_arcade.routing.lines import Line, Side, source_of
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style

_IGNORED = (MouseAxis.MOTION_X, MouseAxis.MOTION_Y)
_MOST_ROWS = 8


class DebugOverlay(InputNode):
    """A panel in the top right corner, for its `player_number`. With `details=False` it shows only the stack."""

    screen_space = True
    process_mode = ProcessMode.ALWAYS

    def __init__(self, *, details: bool = True, style: Style | None = None) -> None:
        self.visible = True
        self._details = details
        self._painter = Painter(style or Style(font_size=11))
        self._side: Side | None = None
        self._held: set[Side] = set()
        self._fates: list[str] = []

    def _node_entered(self) -> None:
        self.input_system._hub.watchers += (self._watch,)

    def _node_left(self) -> None:
        hub = self.input_system._hub
        hub.watchers = tuple(watcher for watcher in hub.watchers if watcher != self._watch)

    def on_late_update(self, delta_time: float) -> None:
        if self._side in self._held and self._side:  # a switch can change the fate of a held control
            self._fates = explain(self.input_system, self.input._seat, self._side)

    def lines(self) -> list[str]:
        """What the panel says, for logs and tests."""
        return [f"{left} {right}".strip() for left, right, _ in self._rows()]

    def on_draw(self) -> None:
        if not self.visible:
            return
        rows, (width, height) = self._rows(), self._node.home().size()
        with self._painter as paint:
            size = paint.style.font_size
            step, panel_width = size * 1.8, size * 27
            left, top = width - panel_width - 12, height - 12
            paint.box(LBWH(left, top - step * (len(rows) + 1), panel_width, step * (len(rows) + 1)), paint.style.panel)
            for index, (name, value, color) in enumerate(rows, 1):
                room = panel_width - 2.5 * size - paint.width(value)
                paint.text(name, left + size, top - step * index, color, bold=name.isupper() and not value, room=room)
                paint.text(value, left + panel_width - size, top - step * index, color, align="right")

    def _watch(self, line: Line, value: float) -> None:
        side = (line, 1 if value > 0 else -1)
        if abs(value) < 0.4:
            self._held -= {(line, 1), (line, -1)}
        if line not in _IGNORED and abs(value) >= 0.5 and side not in self._held:
            self._held.discard((line, -side[1]))
            if not isinstance(line, MouseAxis):
                self._held.add(side)
            self._side, self._fates = side, explain(self.input_system, self.input._seat, side)

    def _rows(self) -> list[tuple[str, str, Color]]:
        style, seat = self._painter.style, self.input._seat
        rows = [("CONTEXTS", "", style.text)]
        heard = not self.input_system._hub.capturing
        for context in self.input_system.contexts:
            if context.player in (None, seat.player):
                name = f"{context.name}  {context.priority}  {context.mode.value}"
                rows.append((name, "sees input" if heard else "blocked", style.accent if heard else style.muted))
                heard = heard and context.mode is ConsumeMode.PASSTHROUGH
        if len(rows) == 1:
            rows.append(("none", "everything is live", style.accent))
        if self._details:
            sample = seat.unscoped.now.sample
            live = [(name, "down") for name in sorted(sample.held)]
            live += [
                (name, "  ".join(f"{part:+.2f}" for part in components(sample.axes[name])))
                for name in sorted(sample.axes)
            ]
            rows += [("LIVE", "", style.text), *((name, value, style.accent) for name, value in live[:_MOST_ROWS])]
            rows.append(("LAST PRESS", source_text(source_of(self._side[0])) if self._side else "", style.text))
            rows += [
                (fate, "", style.accent if fate.endswith(": read") else style.muted)
                for fate in self._fates[:_MOST_ROWS]
            ]
        return rows

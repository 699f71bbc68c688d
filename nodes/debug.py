"""DebugOverlay: the context stack, the live values, and why the last press went where it did."""

from __future__ import annotations

from arcade.types import LBWH

from floptle_arcade.maps.sources import WHEELS, MouseAxis
from floptle_arcade.maps.text import source_text
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.routing.channels import Channel, Side, physical, side_of, source_of
from floptle_arcade.routing.edges import ACTIVE, STALE, is_open
from floptle_arcade.routing.router import travel_takers
from floptle_arcade.routing.tables import Control
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.player import PlayerState
from floptle_arcade.state.reader import components
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style

_IGNORED = (MouseAxis.MOTION_X, MouseAxis.MOTION_Y)
_MOST_ROWS = 8


class DebugOverlay(InputNode):
    """A panel in the top right corner, for its `player_number`. With `details=False` it shows only the stack."""

    screen_space = True
    process_mode = ProcessMode.ALWAYS

    def __init__(self, *, details: bool = True, style: Style | None = None) -> None:
        self._node.is_overlay = True
        self.__details = details
        self.__painter = Painter(style or Style(font_size=11))
        self.__side: Side | None = None
        self.__held: set[Side] = set()
        self.__outcomes: list[str] = []

    def _node_entered(self) -> None:
        super()._node_entered()
        self._node.home().engine.hub.watchers.append(self.__watch)

    def _node_left(self) -> None:
        super()._node_left()
        hub = self._node.home().engine.hub
        hub.watchers.discard(self.__watch)

    def on_late_update(self, delta_time: float) -> None:
        if self.__side in self.__held and self.__side:  # a switch can change the outcome of a held control
            self.__outcomes = self.__explain(self.__side)

    def lines(self) -> list[str]:
        """What the panel says, for logs and tests."""
        return [f"{left} {right}".strip() for left, right, _ in self.__rows()]

    def on_draw(self) -> None:
        rows, (width, height) = self.__rows(), self._node.home().size()
        with self.__painter as paint:
            size = paint.style.font_size
            step, panel_width = size * 1.8, size * 27
            left, top = width - panel_width - 12, height - 12
            paint.box(LBWH(left, top - step * (len(rows) + 1), panel_width, step * (len(rows) + 1)), paint.style.panel)
            for index, (name, value, color) in enumerate(rows, 1):
                room = panel_width - 2.5 * size - paint.width(value)
                paint.text(name, left + size, top - step * index, color, bold=name.isupper() and not value, room=room)
                paint.text(value, left + panel_width - size, top - step * index, color, align="right")

    def __watch(self, channel: Channel, value: float) -> None:
        side = side_of(channel, value)
        if abs(value) < 0.4:
            self.__held -= {Side(channel, 1), Side(channel, -1)}
        if channel not in _IGNORED and abs(value) >= 0.5 and side not in self.__held:
            self.__held.discard(Side(channel, -side.sign))
            if not isinstance(channel, MouseAxis):
                self.__held.add(side)
            self.__side, self.__outcomes = side, self.__explain(side)

    def __explain(self, side: Side) -> list[str]:
        return _explain(self._node.home().engine, self._node.players_scope().player_state, side)

    def __rows(self) -> list[tuple[str, str, Color]]:
        style, player_state = self.__painter.style, self._node.players_scope().player_state
        rows = [("CONTEXTS", "", style.text)]
        for context in self.input_system.contexts:
            if context.player in (None, player_state.player):
                name = f"{context.name}  {context.priority}  {context.mode.value}"
                heard = not player_state.ownership.blocks(context.name)
                rows.append((name, "sees input" if heard else "blocked", style.accent if heard else style.muted))
        if len(rows) == 1:
            rows.append(("none", "everything is live", style.accent))
        if self.__details:
            sample = player_state.unscoped.now.sample
            live = [(name, "down") for name in sorted(sample.held)]
            live += [
                (name, "  ".join(f"{part:+.2f}" for part in components(value)))
                for name, value in sorted(sample.axes.items())
                if name not in self._node.home().engine.names.actions or components(value)[0] > 0  # a hold's progress
            ]
            rows += [("LIVE", "", style.text), *((name, value, style.accent) for name, value in live[:_MOST_ROWS])]
            rows.append(("LAST PRESS", source_text(source_of(self.__side.channel)) if self.__side else "", style.text))
            rows += [
                (outcome, "", style.accent if outcome.endswith(": read") else style.muted)
                for outcome in self.__outcomes[:_MOST_ROWS]
            ]
        return rows


def _explain(engine: Engine, player_state: PlayerState, side: Side) -> list[str]:
    """Why a press went where it did: a row for each name that binds the control."""
    control = player_state.router.tables.controls.get(physical(side))
    if control is None or not control.bound:
        return ["unbound"]
    return [f"{name}: {_outcome(engine, player_state, control, side, name)}" for name in control.bound]


def _outcome(engine: Engine, player_state: PlayerState, control: Control, side: Side, name: str) -> str:
    owner = player_state.ownership.live.get(name)
    if owner is None:
        if name in player_state.disabled:
            return "blocked, disabled"
        return (
            "blocked by the rebind prompt" if engine.hub.capturing else f"blocked by {player_state.ownership.blocker}"
        )
    if control.claimant and control.claimant.rank > owner.rank:
        return f"owned above, by {control.claimant.name}"
    routes = [route for route in control.routes if route.name == name]
    if side.channel in WHEELS:
        meters, taken = travel_takers(control, is_wheel=True)
        axis = player_state.router.tables.axes.get(name)
        fed = axis is not None and any(feed in meters for feed in axis.feeds.values())
        return "read" if fed or any(route in taken for route in routes) else "blocked by a gate or chord"
    if not routes or any(route.state is ACTIVE for route in routes):
        return "read"
    if any(route.state is STALE for route in routes):
        return "awaiting a fresh press"
    if not any(route.threshold.down for route in routes):
        return "short of its threshold"
    if not any(is_open(route.modifiers) for route in routes):
        return "waiting for its modifiers"
    chord = next((chord for route in routes for chord in route.silencers if chord.is_armed()), None)
    return f"blocked by the chord of {chord.name}" if chord else "awaiting a fresh press"

"""Why a press went where it did, in words."""

from __future__ import annotations

from floptle_arcade.domains.engine import Engine
from floptle_arcade.domains.seat import Seat
from floptle_arcade.maps.sources import WHEELS
from floptle_arcade.routing.lines import Side, physical
from floptle_arcade.routing.parts import ACTIVE, STALE, Control, is_open
from floptle_arcade.routing.router import travel_takers


def explain(engine: Engine, seat: Seat, side: Side) -> list[str]:
    """A line for each name that binds a control which is down."""
    control = seat.router.tables.controls.get(physical(side))
    if control is None or not control.bound:
        return ["unbound"]
    return [f"{name}: {_fate(engine, seat, control, side, name)}" for name in control.bound]


def _fate(engine: Engine, seat: Seat, control: Control, side: Side, name: str) -> str:
    owner = seat.ownership.live.get(name)
    if owner is None:
        if name in seat.disabled:
            return "blocked, disabled"
        return "blocked by the rebind prompt" if engine.hub.capturing else f"blocked by {seat.ownership.blocker}"
    if control.claimant and control.claimant.rank > owner.rank:
        return f"owned above, by {control.claimant.name}"
    routes = [route for route in control.routes if route.name == name]
    if side.line in WHEELS:
        meters, taken = travel_takers(control, is_wheel=True)
        axis = seat.router.tables.axes.get(name)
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

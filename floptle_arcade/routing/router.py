"""One player's routing. Every transition of a binding is here: presses, chords, travel and switches."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from floptle_arcade.maps.entries import Entry
from floptle_arcade.maps.sources import WHEELS, MouseAxis
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import Bank
from floptle_arcade.routing.feeds import KeysFeed, TravelFeed
from floptle_arcade.routing.lines import Line, physical
from floptle_arcade.routing.parts import Control, Route, Target, is_open, opened_at
from floptle_arcade.routing.wiring import Wiring

if TYPE_CHECKING:
    from floptle_arcade.routing.hub import Hub

_MAX_TAPS_AN_EVENT = 1000


class Router:
    def __init__(self, hub: Hub, player: int) -> None:
        self.player = player
        self.banks = (Bank(), Bank())
        self.wiring = Wiring(hub.values, self.banks)
        self._hub = hub
        self._stamp = 0

    def binds(self, line: Line) -> bool:
        return physical((line, 1)) in self.wiring.controls

    def changed(self, line: Line, value: float, interrupted: bool) -> None:
        wire = self.wiring.wires.get(line)
        if wire is None:
            return
        if wire.plain:
            level = wire.levels[0]
            level.down = value > 0
            level.stamp = self._stamp = self._stamp + 1
            _settle_plain(wire.plain, level.down, interrupted)
            return
        for axis in wire.axes:
            axis.changed()
        crossed = False
        for level in wire.levels:
            if level.down:
                if value * level.sign < level.off:
                    level.down = False
                    crossed = True
            elif value * level.sign >= level.on:
                level.down = crossed = True
                level.stamp = self._stamp = self._stamp + 1
        if crossed:
            _settle(wire.controls, interrupted)

    def travelled(self, axis: MouseAxis, amount: float) -> None:
        controls, sign = self.wiring.controls, 1 if amount > 0 else -1
        if opposite := controls.get((axis, -sign)):
            for level in opposite.levels:
                level.travel = 0.0  # turning back starts the count again
        control = controls.get((axis, sign))
        if control is None:
            return
        meters, routes = travel_takers(control, axis in WHEELS)
        for meter in meters:
            meter.add(axis, amount)
        for level in dict.fromkeys(route.level for route in routes):
            taps, level.travel = divmod(level.travel + abs(amount) + 1e-9, level.on)
            level.travel = max(0.0, level.travel - 1e-9)
            for _ in range(min(int(taps), _MAX_TAPS_AN_EVENT)):
                for target in dict.fromkeys(route.target for route in routes if route.level is level):
                    if not target.down:
                        target.go_down(level, True)
                        target.go_up(False)
            self._hub.wake()
        if meters:
            self._hub.wake()

    def end(self, names: Collection[str]) -> None:
        """First half of a switch: these names let go, and what no domain has shown of them is dropped."""
        for name in sorted(names):
            if (action := self.wiring.actions.get(name)) and action.down:
                action.go_up(True)
        for bank in self.banks:
            bank.drop(names)

    def rewire(
        self, entries: Collection[Entry], slots: Sequence[int], live: Mapping[str, Owner], switched: Collection[str]
    ) -> None:
        """Second half of a switch: compile new tables, and decide what each held control now does."""
        old, new = self.wiring, Wiring(self._hub.values, self.banks, self.wiring)
        new.compile(entries, self.player, slots, live, switched, self._hub.swallowed)
        self.wiring = new
        for bank in self.banks:
            bank.axes = dict.fromkeys([*bank.axes, *old.axes]) | new.axes
        targets: list[Target] = [*old.actions.values()]
        for axis in new.axes.values():
            targets += [key for feed in axis.feeds.values() if isinstance(feed, KeysFeed) for key in feed.keys]
        for target in targets:
            target.count = 0
        for key, route in new.routes.items():
            before = None if route.name in switched else old.routes.get(key)
            _carry_over(route, before, new.controls[physical((route.level.line, route.level.sign))])
        _settle(new.controls.values(), interrupted=True, switching=True)
        for target in targets:
            if target.down and not target.count:
                target.go_up(True)


def _carry_over(route: Route, before: Route | None, control: Control) -> None:
    if before is None:
        route.level.travel = 0.0
    if before and before.active:
        route.wanted = route.active = True
        route.target.count += 1
    elif before and route.modifiers and not (before.stale or before.wanted):
        pass  # a chord that is still waiting for its key or modifiers
    elif route.resumes:
        route.stale = control.served is not None and route.name not in control.heard
        route.stale &= route.level.down or control.served != route.owner
    elif before:
        route.stale, route.wanted = before.stale, before.wanted
    else:
        route.stale = route.level.down or control.served not in (None, route.owner)


def _settle(controls: Iterable[Control], interrupted: bool, switching: bool = False) -> None:
    """Bring these controls' routes in line with their levels. `interrupted`: the player did not cause this."""
    rising: list[tuple[Route, bool]] = []
    falling: list[Target] = []
    for control in controls:
        for level in control.levels:
            if level.down:
                break
        else:
            control.served = None
            control.heard.clear()
        for route in control.routes:
            if not route.level.down:
                wanted = active = False
                if route.stale and control.served in (None, route.owner):
                    route.stale = False
            else:
                wanted = route.armed() if route.modifiers else not route.stale
                # A binding takes a control as it goes down, or takes back one that it had.
                active = wanted and (not route.wanted or route.name in control.heard or route.active)
                if active and route.silencers and any(chord.armed() for chord in route.silencers):
                    active = False
                may_rise = not interrupted or not route.is_action or (switching and route.resumes)
                if active and not route.active and not may_rise:
                    route.stale, active = True, False
            if active != route.active:
                route.active = active
                if active:
                    route.target.count += 1
                    rising.append((route, not route.wanted and not interrupted))
                    control.heard.add(route.name)
                    if route.is_action and not interrupted:
                        control.served = route.owner
                else:
                    route.target.count -= 1
                    falling.append(route.target)
            route.wanted = wanted
    # Only now, so that an action which passes from one binding to another shows no edge.
    for target in falling:
        if target.down and not target.count:
            target.go_up(interrupted)
    for route, by_press in rising:
        if not route.target.down:
            route.target.go_down(route.level, by_press)


def _settle_plain(control: Control, down: bool, interrupted: bool) -> None:
    """What `_settle` comes to for a button that is in no chord. Most presses take this shorter way."""
    if not down:
        control.served = None
        control.heard.clear()
    for route in control.routes:
        target = route.target
        if down:
            target.count += 1
            control.heard.add(route.name)
            if route.is_action:
                control.served = route.owner
            if not target.down:
                target.go_down(route.level, True)
        elif route.active:
            target.count -= 1
            if not target.count:
                target.go_up(interrupted)
        route.wanted = route.active = down
        route.stale = False


def travel_takers(control: Control, is_wheel: bool) -> tuple[list[TravelFeed], list[Route]]:
    """Who gets travel now. An armed chord, or an open gate on the wheel, takes it from those below."""
    meters = [meter for meter in control.meters if not meter.gate or is_open(meter.gate)]
    routes = [route for route in control.routes if route.armed() and not any(c.armed() for c in route.silencers)]
    chords = [route for route in routes if route.modifiers]
    gated = [meter for meter in meters if meter.gate and is_wheel]
    if not chords and not gated:
        return meters, routes
    top = max([chord.owner.rank for chord in chords] + [meter.rank for meter in gated])
    gated = [meter for meter in gated if meter.rank == top]
    latest = max((opened_at(meter.gate) for meter in gated), default=0)
    return [meter for meter in gated if opened_at(meter.gate) == latest], [c for c in chords if c.owner.rank == top]

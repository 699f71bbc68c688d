"""One player's routing. Every transition is in this file.

Theory of operation. `tables` compiles each binding of a live name into *routes*, one for each side of a channel that it
may read. A route joins a *threshold*, which is down or up, to a *target*: an action, or one key of an axis. A target is
down while any of its routes is ACTIVE, and going down or up is what buffers an edge. A binding with a press style
has one of `styles` for its target, and that holds the action. If the action has `resume`, a style that a switch cuts
short is *suspended*, and goes on in the first tables that have it again.

When a channel changes, its thresholds move. Each route on the controls that it touches then finds its *situation*, and
`_NEXT` gives its new state. A *switch* is any change of the map, the contexts or who has which device. It changes to
other routes, `_carried_over` gives each its first state, and the same table takes it from there. Travel and `trigger`
hold nothing, so they tap targets and leave routes as they are.

    IDLE       its control is up, or its modifiers are
    ACTIVE     it holds its target down
    SILENCED   its control is down, but a chord has taken it
    STALE      its control went down for somebody else, so it waits for a fresh press

A control remembers two things until it is let go: which names have `heard` this press, and which owner it `served`.

`cache` keeps the latest tables, which serve again when their *plan* comes back. New or kept, they get all their state
from the tables that they replace. A switch leaves out a player whose plan stays and whose tables are settled.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum, auto

from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import Action
from floptle_arcade.maps.sources import WHEELS, MouseAxis, Pointer
from floptle_arcade.routing.axes import KeysFeed, TravelFeed
from floptle_arcade.routing.cache import TableCache
from floptle_arcade.routing.channels import Channel, Side, physical, side_of
from floptle_arcade.routing.clock import AlarmClock
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import (
    ACTIVE,
    IDLE,
    SILENCED,
    STALE,
    EdgeBuffer,
    Route,
    RouteState,
    Target,
    is_open,
    opened_at,
)
from floptle_arcade.routing.styles import Styled
from floptle_arcade.routing.tables import Control, Plan, SharedParts, StyleKey, Tables


class _Situation(Enum):
    RELEASED = auto()  # its threshold is up
    EASED = auto()  # up too, but the same press still serves another owner
    UNARMED = auto()  # down, without its modifiers
    TAKEN = auto()  # down, but a chord has it, or had it before this name heard the press
    PRESSED = auto()  # down and free
    UNCOVERED = auto()  # down and free, but by an interruption, which must press no action

    __hash__ = object.__hash__  # Enum's own is slow


# fmt: off
_NEXT = {state: dict(zip(_Situation, row, strict=True)) for state, row in {
    #          RELEASED  EASED  UNARMED  TAKEN     PRESSED  UNCOVERED
    IDLE:     (IDLE,     IDLE,  IDLE,    SILENCED, ACTIVE,  STALE),
    ACTIVE:   (IDLE,     IDLE,  IDLE,    SILENCED, ACTIVE,  ACTIVE),
    SILENCED: (IDLE,     IDLE,  IDLE,    SILENCED, ACTIVE,  STALE),
    STALE:    (IDLE,     STALE, STALE,   STALE,    STALE,   STALE),
}.items()}
# fmt: on

_RELEASED, _EASED, _UNARMED, _TAKEN, _PRESSED, _UNCOVERED = _Situation
_PROMPT = Owner("rebind prompt", 0, -1)
_MAX_TAPS_AN_EVENT = 1000
_TRAVEL_SIDES = {axis: (Side(axis, 1), Side(axis, -1)) for axis in MouseAxis}


class Router:
    def __init__(self, values: Mapping[Channel, float], player: int, clock: AlarmClock) -> None:
        self.player = player
        self.buffers = (EdgeBuffer(), EdgeBuffer())
        self.values = dict(values)  # its own copy, since a player may hear of a key later than the others
        shared = SharedParts(self.values, self.buffers, clock)
        self.timing, self.aim = shared.timing, shared.aim
        self.cache = TableCache(shared, player)
        self.tables = Tables(shared, Plan())
        self._suspended: dict[StyleKey, Styled] = {}
        self.serial = 0  # counts presses, to order them

    def binds(self, channel: Channel) -> bool:
        return physical(Side(channel)) in self.tables.controls

    def hears(self, channel: Channel) -> bool:
        """Would a live name notice it, if only as a modifier or a gate?"""
        if isinstance(channel, MouseAxis):
            sides = [self.tables.controls.get(side) for side in _TRAVEL_SIDES[channel]]
            return any(control and (control.routes or control.travel_feeds) for control in sides)
        dependents = self.tables.dependents.get(channel)
        return dependents is not None and bool(
            dependents.axes or any(control.routes for control in dependents.controls)
        )

    def changed(self, channel: Channel, value: float, interrupted: bool) -> None:
        """A channel has a new value. `interrupted`: the player did not cause this."""
        if value:
            self.values[channel] = value
        else:
            self.values.pop(channel, None)
        dependents = self.tables.dependents.get(channel)
        if dependents is None:
            return
        if dependents.plain:
            threshold = dependents.thresholds[0]
            threshold.down = down = value > 0
            threshold.serial = self.serial = self.serial + 1
            _settle_plain(dependents.plain, down, interrupted)
            return
        for axis in dependents.axes:
            axis.changed()
        crossed = False
        for threshold in dependents.thresholds:
            if threshold.down:
                if value * threshold.sign < threshold.off:
                    threshold.down = False
                    crossed = True
            elif value * threshold.sign >= threshold.on:
                threshold.down = crossed = True
                threshold.serial = self.serial = self.serial + 1
        if crossed:
            _settle(dependents.controls, interrupted)

    def travelled(self, axis: MouseAxis, amount: float) -> bool:
        """The mouse or its wheel moved. False if nothing took the travel."""
        controls, sides = self.tables.controls, _TRAVEL_SIDES[axis]
        forwards, backwards = sides[amount < 0], sides[amount > 0]
        if opposite := controls.get(backwards):
            for threshold in opposite.thresholds:
                threshold.travel = 0.0  # turning back starts the count again
        control = controls.get(forwards)
        if control is None:
            return False
        feeds, routes = travel_takers(control, axis in WHEELS)
        for feed in feeds:
            feed.add(axis, amount)
        for threshold in dict.fromkeys(route.threshold for route in routes):
            taps, threshold.travel = divmod(threshold.travel + abs(amount) + 1e-9, threshold.on)
            threshold.travel = max(0.0, threshold.travel - 1e-9)
            for _ in range(min(int(taps), _MAX_TAPS_AN_EVENT)):
                self.serial += 1
                for target in dict.fromkeys(route.target for route in routes if route.threshold is threshold):
                    _tap(target, self.serial)
        return bool(feeds or routes)

    def clicked(self) -> None:
        """A click takes the aim back for the cursor, or a shot after the pad was put down would have no direction."""
        if self.aim.rests and Pointer.X in self.values:
            self.aim.rests.clear()
            self.changed(Pointer.X, self.values[Pointer.X], False)

    def trigger(self, action: str) -> None:
        if target := self.tables.actions.get(action):
            _tap(target, 0)

    def interrupt_styles(self, concerned: Callable[[str, Styled], bool]) -> None:
        for (name, *_), styled in self.tables.styled.items():
            if concerned(name, styled):
                styled.interrupt()
        self._suspended = {key: styled for key, styled in self._suspended.items() if not concerned(key[0], styled)}

    def end(self, names: Collection[str]) -> None:
        """First half of a switch: these names let go, and what no domain has shown of them is dropped."""
        for name in sorted(names):
            if (action := self.tables.actions.get(name)) and action.down:
                action.go_up(True)
        for buffer in self.buffers:
            buffer.drop(names)

    def switch(self, plan: Plan, switched: Collection[str], swallowed: Collection[Channel]) -> None:
        """Second half of a switch: change to the plan's tables, and decide what each held control now does."""
        old = self.tables
        old_styled, old_axes = old.styled, old.axes  # the old tables may be the new ones too
        answers = tuple(side_of(channel, self.values[channel]) for channel in swallowed)
        new = self.tables = self.cache.successor(old, plan, answers)
        new.take_over(old, switched)
        for side in answers:  # the rest of a press that answered a rebind prompt is the prompt's too
            if control := new.controls.get(physical(side)):
                control.served = control.served or _PROMPT
        for buffer in self.buffers:
            buffer.axes = dict.fromkeys([*buffer.axes, *old_axes]) | new.axes
        targets: list[Target] = [*new.styled.values(), *old.actions.values()]
        for axis in new.axes.values():
            targets += [key for feed in axis.feeds.values() if isinstance(feed, KeysFeed) for key in feed.keys]
        for target in targets:
            target.count = 0
        for style, styled in old_styled.items():
            if new.styled.get(style) is styled:
                styled.action.count += styled.holds
            else:
                styled.forget()
                if styled.holds:
                    self._suspended[style] = styled
        _settle(_carry_routes(old, new, switched), interrupted=True, switching=True)
        if self._suspended:
            self._resume_styles(new)
        for target in targets:
            if target.down and not target.count:
                target.go_up(True)

    def _resume_styles(self, tables: Tables) -> None:
        resuming = {
            (entry.name, binding.press)
            for entry, bindings in tables.plan.bound
            if isinstance(entry, Action) and entry.resume
            for binding in bindings
            if isinstance(binding, Binding)
        }
        waiting = {key: styled for key, styled in self._suspended.items() if key[:2] in resuming}
        for key, styled in tables.styled.items():
            if key in waiting:
                styled.resume(waiting.pop(key))
        self._suspended = waiting


def _carry_routes(old: Tables, new: Tables, switched: Collection[str]) -> list[Control]:
    """Give each route its first state. Returns the controls that have yet to be settled."""
    unsettled = []
    for side, control in new.controls.items():
        if control.is_at_rest():
            for route in control.routes:
                route.state = IDLE
            continue
        unsettled.append(control)
        earlier = {route.identity: route for route in old.controls[side].routes} if side in old.controls else {}
        for route in control.routes:
            before = None if route.name in switched else earlier.get(route.identity)
            if before is None:
                route.threshold.travel = 0.0
            route.state = _carried_over(route, before, control)
            route.target.count += route.state is ACTIVE
    return unsettled


def _carried_over(route: Route, before: Route | None, control: Control) -> RouteState:
    """A new route's first state. `before` is the same route in the old tables, unless its name was switched."""
    if before and (before.state is ACTIVE or (before.state is IDLE and route.modifiers)):
        return before.state
    spoken_for = route.threshold.down or control.served not in (None, route.owner)
    if route.resumes:
        pressed_another = control.served is not None and route.name not in control.heard
        return STALE if pressed_another and spoken_for else IDLE
    return before.state if before else STALE if spoken_for else IDLE


def _situation(route: Route, control: Control, interrupted: bool, switching: bool) -> _Situation:
    if not route.threshold.down:
        return _RELEASED if control.served in (None, route.owner) else _EASED
    if route.modifiers and not is_open(route.modifiers):
        return _UNARMED
    if route.is_silenced() or (route.state is SILENCED and route.name not in control.heard):
        return _TAKEN
    return _UNCOVERED if interrupted and route.is_action and not (switching and route.resumes) else _PRESSED


def _settle(controls: Iterable[Control], interrupted: bool, switching: bool = False) -> None:
    """Bring these controls' routes in line with their thresholds."""
    rising: list[tuple[Route, bool]] = []
    falling: list[Target] = []
    for control in controls:
        if not any(threshold.down for threshold in control.thresholds):
            control.served = None
            control.heard.clear()
        for route in control.routes:
            was = route.state
            route.state = _NEXT[was][_situation(route, control, interrupted, switching)]
            if route.state is ACTIVE and was is not ACTIVE:
                route.target.count += 1
                rising.append((route, was is IDLE and not interrupted))
                control.heard.add(route.name)
                if route.is_action and not interrupted:
                    control.served = route.owner
            elif was is ACTIVE and route.state is not ACTIVE:
                route.target.count -= 1
                falling.append(route.target)
    # Only now, so that an action which passes from one binding to another shows no edge.
    for target in falling:
        if target.down and not target.count:
            target.go_up(interrupted)
    for route, by_press in rising:
        if not route.target.down:
            route.target.go_down(route.threshold.serial, by_press)


def _settle_plain(control: Control, down: bool, interrupted: bool) -> None:
    """The RELEASED and PRESSED columns alone, for a button that is in no chord. Most presses take this shorter way."""
    if down:
        for route in control.routes:
            route.state, target = ACTIVE, route.target
            target.count += 1
            control.heard.add(route.name)
            if route.is_action:
                control.served = route.owner
            if not target.down:
                target.go_down(route.threshold.serial, True)
        return
    control.served = None
    control.heard.clear()
    for route in control.routes:
        if route.state is ACTIVE:
            target = route.target
            target.count -= 1
            if not target.count:
                target.go_up(interrupted)
        route.state = IDLE


def _tap(target: Target, serial: int) -> None:
    if not target.down:
        target.go_down(serial, True)
        target.go_up(False)


def travel_takers(control: Control, is_wheel: bool) -> tuple[list[TravelFeed], list[Route]]:
    """Who gets travel now. An armed chord, or an open gate on the wheel, takes it from those below."""
    feeds = [feed for feed in control.travel_feeds if not feed.gate or is_open(feed.gate)]
    routes = [route for route in control.routes if route.is_armed() and not route.is_silenced()]
    chords = [route for route in routes if route.modifiers]
    gated = [feed for feed in feeds if feed.gate and is_wheel]
    if not chords and not gated:
        return feeds, routes
    top = max([chord.owner.rank for chord in chords] + [feed.rank for feed in gated])
    gated = [feed for feed in gated if feed.rank == top]
    latest = max((opened_at(feed.gate) for feed in gated), default=0)
    return [feed for feed in gated if opened_at(feed.gate) == latest], [c for c in chords if c.owner.rank == top]

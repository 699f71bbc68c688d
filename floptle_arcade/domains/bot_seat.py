"""A bot's seat. It is told names, so its router compiles nothing: edges and axes go straight into the banks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.names import Names
from floptle_arcade.domains.sample import Sample, sample_of
from floptle_arcade.domains.seat import NOBODY, SavedSeat, Seat
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, RELEASE, TICK, Bank, Edge
from floptle_arcade.routing.feeds import ZERO, Feed, Vector
from floptle_arcade.routing.hub import Hub

_NO_BINDING: Any = None  # an axis files its feeds by binding


class _Lever(Feed):
    """Where a bot has put an axis. As with keys, a push that is over before the next pass shows in that pass."""

    def __init__(self, axis: AxisState) -> None:
        super().__init__((1.0, 1.0))
        self.axis, self.value = axis, ZERO
        self.taps = [ZERO, ZERO]  # per domain: the components pushed since its last pass
        self.reaches = [0.0, 0.0]  # per domain: the length of the latest such push

    def move(self, value: Vector, domains: Sequence[int]) -> None:
        (old_x, old_y), (x, y), self.value = self.value, value, value
        new_x, new_y = x if x * old_x <= 0 else 0.0, y if y * old_y <= 0 else 0.0
        for domain in domains if new_x or new_y else ():
            self.taps[domain] = (new_x or self.taps[domain][0], new_y or self.taps[domain][1])
            self.reaches[domain] = math.hypot(x, y)
        self.axis.changed()

    def read(self, domain: int, dt: float) -> Vector:
        taps, self.taps[domain] = self.taps[domain], ZERO
        x, y = self.value[0] or taps[0], self.value[1] or taps[1]
        self.passing = (x, y) != self.value
        if not self.passing:
            return self.value
        length = math.hypot(*self.value) or self.reaches[domain]
        scale = length / math.hypot(x, y)  # a diagonal made of two pushes is no longer than one
        return x * scale, y * scale


class SavedBot(NamedTuple):
    seat: SavedSeat | None
    last: Sample
    edges: tuple[Edge, ...]
    held: tuple[str, ...]
    levers: dict[str, tuple[bool, Vector, Vector, float]]


UNTOLD = SavedBot(None, Sample(), (), (), {})


class BotSeat(Seat):
    def __init__(self, hub: Hub, domains: Sequence[Domain], names: Names) -> None:
        super().__init__(hub, domains, NOBODY)
        self.names = names
        self.held: dict[str, None] = {}  # as an ordered set
        self._levers: dict[str, _Lever] = {}
        self._rolled_back: tuple[int, int] | None = None  # in which frame, and from which tick

    def set_action(self, action: str, down: bool) -> None:
        if down == (action in self.held):
            return
        domains = self._listening()
        if down:
            self.held[action] = None
        else:
            del self.held[action]
        for domain in domains:
            _add(self.router.banks[domain], (action, PRESS if down else RELEASE))
        self._hub.wake()

    def set_axis(self, name: str, value: Vector) -> None:
        lever = self._levers.get(name) or self._add_lever(name, name in self.names.axes2)
        if value == lever.value:
            return
        domains = self._listening()
        for component, (old, new) in enumerate(zip(lever.value, value, strict=True)):
            sign = (new > 0.5) - (new < -0.5)
            if sign and old * sign <= 0.4 and FRAME in domains:
                self.router.serial += 1
                lever.axis.struck(component, sign, self.router.serial)
        lever.move(value, domains)
        self._hub.wake()

    def axes(self) -> dict[str, tuple[float, ...]]:
        return {name: each.value if each.axis.two_d else each.value[:1] for name, each in self._levers.items()}

    def advance(self, domain: Domain) -> None:
        index = domain.index
        bank, shown = self.router.banks[index], self.unscoped.states[index].sample
        if index == FRAME and self._rolled_back:
            self._catch_frames_up()
        if bank.edges or bank.axes or shown.edges or shown.strokes or (self.turned and index == TICK):
            self.publish(domain, self.samplers[index].take(domain.dt))
            if self.unscoped.states[index].sample.strokes:
                domain.inbox.busy = True

    def fit_map(self) -> None:
        """Let go of the names that the map no longer has, or has as another kind."""
        names = self.names
        self.motion_axis, self.turned = names.map.motion_axis or "Move", True
        gone = {name for bank in self.router.banks for name, _ in bank.edges if name not in names.actions}
        for action in [name for name in self.held if name not in names.actions]:
            del self.held[action]
            gone.add(action)
            for bank in self.router.banks:
                bank.edges.append((action, CUT))
        for name, lever in list(self._levers.items()):
            if name not in (names.axes2 if lever.axis.two_d else names.axes1):
                self._remove_lever(name)
        for bank in self.router.banks if gone else ():
            bank.drop(gone)

    def rest(self) -> None:
        """Its node is out of sight, so no pass will come to clear the last one's edges."""
        for state in self.unscoped.states:
            state.sample = sample_of(state.sample.held, (), state.sample.axes, state.sample.splits)

    def save_bot(self) -> SavedBot:
        levers = {
            name: (each.axis.two_d, each.value, each.taps[TICK], each.reaches[TICK])
            for name, each in self._levers.items()
        }
        edges = tuple(self.router.banks[TICK].edges)
        return SavedBot(self.save(), self.samplers[TICK].last, edges, tuple(self.held), levers)

    def as_if_new(self) -> SavedBot:
        """What it holds, as though it had just been told."""
        saved = self.save_bot()
        return saved._replace(seat=None, last=Sample(), edges=tuple((name, PRESS) for name in self.held))

    def load_bot(self, saved: SavedBot, from_tick: int) -> None:
        frame = self._domains[FRAME].passes
        latest = self._rolled_back[1] if self._rolled_back and self._rolled_back[0] == frame else 0
        self._rolled_back = (frame, max(latest, from_tick))
        self.load(saved.seat)
        self.samplers[TICK].last, self.router.banks[TICK].edges = saved.last, list(saved.edges)
        self.held = dict.fromkeys(saved.held)
        for name in self._levers.keys() - saved.levers.keys():
            self._remove_lever(name)
        for name, (two_d, value, taps, reach) in saved.levers.items():
            lever = self._levers.get(name) or self._add_lever(name, two_d)
            lever.value, lever.taps[TICK], lever.reaches[TICK] = value, taps, reach
            lever.axis.changed()
        self.fit_map()
        self._hub.wake()

    def _listening(self) -> tuple[int, ...]:
        """Frames have already seen what the bot was told in the ticks that are being simulated again."""
        if self._rolled_back:
            tick, frame = self._domains
            if frame.passes == self._rolled_back[0] and tick.passes <= self._rolled_back[1]:
                return (TICK,)
            self._catch_frames_up()
        return (TICK, FRAME)

    def _catch_frames_up(self) -> None:
        bank, self._rolled_back = self.router.banks[FRAME], None
        held = sample_of(self.samplers[FRAME].last.held, bank.edges, {}, {}).held
        bank.edges += [(name, CUT) for name in sorted(held) if name not in self.held]
        bank.edges += [(name, PRESS) for name in self.held if name not in held]

    def _add_lever(self, name: str, two_d: bool) -> _Lever:
        lever = self._levers[name] = _Lever(AxisState(name, two_d, self.router.banks))
        lever.axis.feeds = {_NO_BINDING: lever}
        return lever

    def _remove_lever(self, name: str) -> None:
        del self._levers[name]
        for bank in self.router.banks:
            bank.axes[name] = None


def _add(bank: Bank, edge: Edge) -> None:
    bank.edges.append(edge)
    if len(bank.edges) > bank.limit:
        bank.shorten()

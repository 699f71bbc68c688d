"""An engine's bots and handovers: those of the nodes that are in a shown tree, and no others."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from floptle_arcade.maps.names import Names
from floptle_arcade.players.hub import Hub
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, RELEASE, TICK, Edge, EdgeBuffer
from floptle_arcade.routing.feeds import ZERO, Feed, Vector
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.player import NOBODY, PlayerState, ReaderScope, SavedPlayerState
from floptle_arcade.state.reader import ReaderState, components
from floptle_arcade.state.sample import Sample, sample_of
from floptle_arcade.state.scope import Apart, Scope

# A bot's seat. It is told names, so its router compiles nothing: edges and axes go straight into the banks.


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
    player_state: SavedPlayerState | None
    last: Sample
    edges: tuple[Edge, ...]
    held: tuple[str, ...]
    levers: dict[str, tuple[bool, Vector, Vector, float]]


UNTOLD = SavedBot(None, Sample(), (), (), {})


class BotState(PlayerState):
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
            _add(self.router.buffers[domain], (action, PRESS if down else RELEASE))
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
        buffer, shown = self.router.buffers[index], self.unscoped.states[index].sample
        if index == FRAME and self._rolled_back:
            self._catch_frames_up()
        if buffer.edges or buffer.axes or shown.edges or shown.strokes or (self.turned and index == TICK):
            self.publish(domain, self.samplers[index].take(domain.dt))
            if self.unscoped.states[index].sample.strokes:
                domain.inbox.busy = True

    def fit_map(self) -> None:
        """Let go of the names that the map no longer has, or has as another kind."""
        names = self.names
        self.motion_axis, self.turned = names.map.motion_axis or "Move", True
        gone = {name for buffer in self.router.buffers for name, _ in buffer.edges if name not in names.actions}
        for action in [name for name in self.held if name not in names.actions]:
            del self.held[action]
            gone.add(action)
            for buffer in self.router.buffers:
                buffer.edges.append((action, CUT))
        for name, lever in list(self._levers.items()):
            if name not in (names.axes2 if lever.axis.two_d else names.axes1):
                self._remove_lever(name)
        for buffer in self.router.buffers if gone else ():
            buffer.drop(gone)

    def rest(self) -> None:
        """Its node is out of sight, so no pass will come to clear the last one's edges."""
        for state in self.unscoped.states:
            state.sample = sample_of(state.sample.held, (), state.sample.axes, state.sample.splits)

    def save_bot(self) -> SavedBot:
        levers = {
            name: (each.axis.two_d, each.value, each.taps[TICK], each.reaches[TICK])
            for name, each in self._levers.items()
        }
        edges = tuple(self.router.buffers[TICK].edges)
        return SavedBot(self.save(), self.samplers[TICK].last, edges, tuple(self.held), levers)

    def as_if_new(self) -> SavedBot:
        """What it holds, as though it had just been told."""
        saved = self.save_bot()
        return saved._replace(player_state=None, last=Sample(), edges=tuple((name, PRESS) for name in self.held))

    def load_bot(self, saved: SavedBot, from_tick: int) -> None:
        frame = self._domains[FRAME].passes
        latest = self._rolled_back[1] if self._rolled_back and self._rolled_back[0] == frame else 0
        self._rolled_back = (frame, max(latest, from_tick))
        self.load(saved.player_state)
        self.samplers[TICK].last, self.router.buffers[TICK].edges = saved.last, list(saved.edges)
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
        buffer, self._rolled_back = self.router.buffers[FRAME], None
        held = sample_of(self.samplers[FRAME].last.held, buffer.edges, {}, {}).held
        buffer.edges += [(name, CUT) for name in sorted(held) if name not in self.held]
        buffer.edges += [(name, PRESS) for name in self.held if name not in held]

    def _add_lever(self, name: str, two_d: bool) -> _Lever:
        lever = self._levers[name] = _Lever(AxisState(name, two_d, self.router.buffers))
        lever.axis.feeds = {_NO_BINDING: lever}
        return lever

    def _remove_lever(self, name: str) -> None:
        del self._levers[name]
        for buffer in self.router.buffers:
            buffer.axes[name] = None


def _add(buffer: EdgeBuffer, edge: Edge) -> None:
    buffer.edges.append(edge)
    if len(buffer.edges) > buffer.limit:
        buffer.shorten()


# What a node reads once it has changed hands: the old holds cut, and of the new input, only what begins afterwards.


HANDED_OVER = -2  # the place of its cuts, which are nobody else's


class SavedHandover(NamedTuple):
    state: ReaderState
    missed: Counter[str] | None


class Handover:
    def __init__(self, old: Scope, source: ReaderScope, domains: tuple[Domain, Domain]) -> None:
        self.source = source
        self.ticks_only = source.within is Apart.PREDICTED
        self.readers = 0
        self.scope = Scope(domains)
        # Until each domain's first pass: the presses that came before. Peers do not have each other's banks.
        self._missed: list[Counter[str] | None] = [
            Counter() if self.ticks_only else buffer.presses() for buffer in source.player_state.router.buffers
        ]
        for index in (TICK,) if self.ticks_only else (TICK, FRAME):
            state = self.scope.states[index] = old.states[index].copy()  # the pass that is running ends as it began
            for presses in state.presses.values():
                presses.spend()
                presses.cancelled = presses.untoggled = presses.count
            pushed = source.scope.states[index].sample.axes
            state.already_pushed = {name: ((xy := (*components(at), 0.0))[0], xy[1]) for name, at in pushed.items()}
        self.scope.now = self.scope.states[old.now.domain.index]

    def owes_cuts(self) -> bool:
        return self._missed[TICK] is not None or (not self.ticks_only and self._missed[FRAME] is not None)

    def advance(self, domain: Domain) -> None:
        """After its source has."""
        index = domain.index
        if self.ticks_only and index == FRAME:
            return
        state, theirs = self.scope.states[index], self.source.scope.states[index]
        state.sight, state.hidden = theirs.sight, theirs.hidden
        sample, shown = theirs.sample, state.sample
        missed, self._missed[index] = self._missed[index], None
        is_same = sample.axes is shown.axes and not (sample.strokes or shown.strokes or sample.spent)
        if missed is None and is_same and not (sample.edges or shown.edges):
            return
        held, edges = set(shown.held), list[Edge]()
        if missed is not None:
            held, edges, state.pushes = set(), [(name, CUT) for name in sorted(held)], {}
        places = [HANDED_OVER] * len(edges)
        for place, (name, kind) in zip(sample.places or range(len(sample.edges)), sample.edges, strict=True):
            if kind == PRESS and missed and missed[name] > 0:
                missed[name] -= 1
            elif kind == PRESS or name in held:
                (held.add if kind == PRESS else held.remove)(name)
                edges.append((name, kind))
                places.append(place)
        seen = sample_of(shown.held, edges, sample.axes, sample.splits)
        seen.places, seen.spent, seen.strokes = places, sample.spent, sample.strokes
        state.publish(seen)
        if edges:
            domain.inbox.busy = True

    def save(self) -> SavedHandover:
        missed = self._missed[TICK]
        return SavedHandover(self.scope.states[TICK].copy(), None if missed is None else missed.copy())

    def load(self, saved: SavedHandover | None) -> None:
        """With None, the tick is from before it was made, and it takes up its source as that then was."""
        state, missed = saved or (self.source.scope.states[TICK], None)
        self.scope.replace_tick_state(state, self.scope.states[TICK].domain)
        self._missed[TICK] = None if missed is None else missed.copy()


class SavedBots(NamedTuple):
    player_states: dict[BotState, SavedBot]
    handovers: dict[Handover, SavedHandover]


class Bots:
    def __init__(self, show: Callable[[Scope | None, bool], None]) -> None:
        """`show` hears of each coming and going, with the scope that is to follow the passes or to stop."""
        self.player_states: dict[BotState, None] = {}  # as ordered sets
        self._handovers: dict[Handover, None] = {}
        self.scopes: dict[Scope, None] = {}
        self.in_use = False
        self._show = show

    def add(self, player_state: BotState) -> None:
        player_state.fit_map()
        self.player_states[player_state] = None
        self._follow(player_state.unscoped, True)

    def remove(self, player_state: BotState) -> None:
        del self.player_states[player_state]
        player_state.rest()
        self._follow(player_state.unscoped, False)

    def join(self, handover: Handover) -> None:
        handover.readers += 1
        if handover.readers == 1:
            self._handovers[handover] = None
            handover.source.player_state.followers[handover.scope] = handover.source.scope
            self._follow(None if handover.ticks_only else handover.scope, True)

    def leave(self, handover: Handover) -> None:
        handover.readers -= 1
        if not handover.readers:
            del self._handovers[handover], handover.source.player_state.followers[handover.scope]
            self._follow(None if handover.ticks_only else handover.scope, False)

    def advance(self, domain: Domain) -> None:
        """After the players' seats."""
        for player_state in self.player_states:
            player_state.advance(domain)
        for handover in self._handovers:
            handover.advance(domain)

    def save(self) -> SavedBots:
        return SavedBots(
            {each: each.save_bot() for each in self.player_states}, {each: each.save() for each in self._handovers}
        )

    def as_if_new(self) -> SavedBots:
        return SavedBots({player_state: player_state.as_if_new() for player_state in self.player_states}, {})

    def load(self, saved: SavedBots, from_tick: int) -> None:
        """A saved bot whose node is out of the tree is loaded too, since the game may be about to put it back."""
        for player_state in self.player_states | saved.player_states:
            player_state.load_bot(saved.player_states.get(player_state, UNTOLD), from_tick)
        for handover in self._handovers:
            handover.load(saved.handovers.get(handover))

    def _follow(self, scope: Scope | None, follows: bool) -> None:
        self.in_use = bool(self.player_states or self._handovers)
        if scope and follows:
            self.scopes[scope] = None
        elif scope:
            del self.scopes[scope]
        self._show(scope, follows)

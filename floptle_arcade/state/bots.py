"""Bots: code that plays a node in place of its player.

A game gives orders to a `Bot`. Its `Driver` checks them, and passes them to a `BotState`, which is a player with no
devices: it is told names, so its router compiles nothing, and edges and axes go straight into the buffers. From there
on a bot's input is sampled, read and rolled back as a player's is.

When a node passes between a player and a bot, it reads through a `Handover`, which cuts the old holds and shows only
what begins afterwards. `Bots` has an engine's bots and handovers: those of nodes in a shown tree, and no others.
"""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.maps.input_map import Names
from floptle_arcade.players.hub import Hub
from floptle_arcade.routing.axes import ZERO, AxisState, Feed, Vector
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, RELEASE, TICK, Edge, EdgeBuffer
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.player import NOBODY, PlayerState, ReaderScope, SavedPlayerState
from floptle_arcade.state.reader import ReaderMode, ReaderState, Scope, components
from floptle_arcade.state.sample import Sample, sample_of

HANDED_OVER = -2  # the place of a handover's cuts, which are nobody else's

_NO_BINDING: Any = None  # an axis files its feeds by binding


class Bot:
    """Plays a node in place of its player. Games do not make one: call `node.drive()`.

    The node sees each order from the next tick and the next frame.
    """

    __slots__ = ("__weakref__", "_driver", "_stop")

    def __init__(self, driver: Any, stop: Callable[[], None]) -> None:
        self._driver: Driver = driver  # not in the signature, which games see
        self._stop = stop

    def press(self, action: str) -> None:
        """Hold an action down. Does nothing if the bot already holds it."""
        self._driver.set_action(action, True)

    def release(self, action: str) -> None:
        """Let go of an action. Does nothing if the bot does not hold it."""
        self._driver.set_action(action, False)

    def tap(self, action: str) -> None:
        """Press and release, with no time in between. An action that the bot holds is let go first."""
        self._driver.set_action(action, False, True, False)

    def set_axis(self, name: str, value: float | Sequence[float]) -> None:
        """Put an axis here until it is set again: a number for a 1D axis, and (x, y) with +Y up for a 2D one."""
        self._driver.set_axis(name, _numbers(name, value))

    def stop(self) -> None:
        """Give the node back. What the bot holds is released, as an interruption, and later orders do nothing."""
        self._stop()


class Driver:
    """Checks orders against the map. Until the bot's node has been in a View there is no map, so they wait here."""

    def __init__(self, check: Callable[[], None]) -> None:
        """`check` raises if an order may not be given just now."""
        self._check = check
        self.player_state: BotState | None = None
        self.is_stopped = False
        self._waiting: list[Callable[[], None]] = []

    def attach(self, bots: Bots) -> BotState:
        if self.player_state is None or self.player_state.names is not bots.names:
            old, self.player_state = self.player_state, None
            if old:  # its node has moved to another window
                for action in old.held:
                    self.set_action(action, True)
                for name, numbers in old.axes().items():
                    self.set_axis(name, numbers)
            self.player_state = bots.new_state()
        state = self.player_state
        while self._waiting:
            self._waiting.pop(0)()
        return state

    def set_action(self, action: str, *downs: bool) -> None:
        _check_name(action)
        self._check()
        if self.is_stopped:
            return
        if (state := self.player_state) is None:
            self._waiting.append(functools.partial(self.set_action, action, *downs))
        elif action in state.names.actions:
            for down in downs:
                state.set_action(action, down)
        elif action in state.names.entries:
            state.names.complain(action, f"{action!r} is an axis, not an action. Use bot.set_axis({action!r}, value).")
        else:
            state.names.unknown(action, Action)

    def set_axis(self, name: str, numbers: tuple[float, ...]) -> None:
        _check_name(name)
        self._check()
        if self.is_stopped:
            return
        if (state := self.player_state) is None:
            self._waiting.append(functools.partial(self.set_axis, name, numbers))
        elif name in (state.names.axes2 if len(numbers) == 2 else state.names.axes1):
            state.set_axis(name, (numbers[0], numbers[1] if len(numbers) == 2 else 0.0))
        elif name in state.names.actions:
            state.names.complain(name, f"{name!r} is an action, not an axis. Use bot.press({name!r}) or bot.tap().")
        elif name in state.names.entries:
            kind, example = ("1D", "one number, such as 1") if len(numbers) == 2 else ("2D", "(x, y), such as (1, 0)")
            raise TypeError(f"{name!r} is a {kind} axis, so set_axis() takes {example}.")
        else:
            state.names.unknown(name, Axis1, Axis2)


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f'A bot takes a name from the map, such as "Jump" or "Move", not {brief(name)}.')


def _numbers(name: str, value: Any) -> tuple[float, ...]:
    parts = value if isinstance(value, tuple | list) and len(value) == 2 else (value,)
    for part in parts:
        if type(part) not in (float, int) and not isinstance(part, Real):
            raise TypeError(f"The axis {brief(name)} takes a number, or (x, y) if it is 2D, not {brief(value)}.")
        if not -1e30 <= part <= 1e30:
            raise ValueError(f"The axis {brief(name)} takes finite numbers, usually from -1 to 1, not {brief(value)}.")
    return tuple(map(float, parts))


class _BotFeed(Feed):
    """Where a bot has put an axis. As with keys, a push that is over before the next pass shows in that pass."""

    def __init__(self, axis: AxisState) -> None:
        super().__init__((1.0, 1.0))
        self.axis, self.value = axis, ZERO
        self.taps = [ZERO, ZERO]  # per domain: the components pushed since its last pass
        self.lengths = [0.0, 0.0]  # per domain: the length of the latest such push

    def move(self, value: Vector, domains: Sequence[int]) -> None:
        (old_x, old_y), (x, y), self.value = self.value, value, value
        new_x, new_y = x if x * old_x <= 0 else 0.0, y if y * old_y <= 0 else 0.0
        for domain in domains if new_x or new_y else ():
            self.taps[domain] = (new_x or self.taps[domain][0], new_y or self.taps[domain][1])
            self.lengths[domain] = math.hypot(x, y)
        self.axis.changed()

    def read(self, domain: int, dt: float) -> Vector:
        taps, self.taps[domain] = self.taps[domain], ZERO
        x, y = self.value[0] or taps[0], self.value[1] or taps[1]
        self.transient = (x, y) != self.value
        if not self.transient:
            return self.value
        length = math.hypot(*self.value) or self.lengths[domain]
        scale = length / math.hypot(x, y)  # a diagonal made of two pushes is no longer than one
        return x * scale, y * scale


class SavedBot(NamedTuple):
    player_state: SavedPlayerState | None
    last: Sample
    edges: tuple[Edge, ...]
    held: tuple[str, ...]
    feeds: dict[str, tuple[bool, Vector, Vector, float]]


_NO_ORDERS = SavedBot(None, Sample(), (), (), {})


class BotState(PlayerState):
    def __init__(self, hub: Hub, domains: Sequence[Domain], names: Names, has_frames: bool) -> None:
        super().__init__(hub, domains, NOBODY)
        self.names, self._has_frames = names, has_frames
        self.held: dict[str, None] = {}  # as an ordered set
        self._feeds: dict[str, _BotFeed] = {}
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
        feed = self._feeds.get(name) or self._add_feed(name, name in self.names.axes2)
        if value == feed.value:
            return
        domains = self._listening()
        for component, (old, new) in enumerate(zip(feed.value, value, strict=True)):
            sign = (new > 0.5) - (new < -0.5)
            if sign and old * sign <= 0.4 and FRAME in domains:
                self.router.serial += 1
                feed.axis.key_pressed(component, sign, self.router.serial)
        feed.move(value, domains)
        self._hub.wake()

    def axes(self) -> dict[str, tuple[float, ...]]:
        return {name: each.value if each.axis.two_d else each.value[:1] for name, each in self._feeds.items()}

    def advance(self, domain: Domain) -> None:
        index = domain.index
        buffer, shown = self.router.buffers[index], self.unscoped.states[index].sample
        if index == FRAME and self._rolled_back:
            self._catch_frames_up()
        if buffer.edges or buffer.axes or shown.edges or shown.axis_presses or (self.turned and index == TICK):
            self.publish(domain, self.samplers[index].take(domain.dt))
            if self.unscoped.states[index].sample.axis_presses:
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
        for name, feed in list(self._feeds.items()):
            if name not in (names.axes2 if feed.axis.two_d else names.axes1):
                self._remove_feed(name)
        for buffer in self.router.buffers if gone else ():
            buffer.drop(gone)

    def rest(self) -> None:
        """Its node is not shown, so no pass will come to clear the last one's edges."""
        for state in self.unscoped.states:
            state.sample = sample_of(state.sample.held, (), state.sample.axes, state.sample.splits)

    def save_bot(self) -> SavedBot:
        feeds = {
            name: (each.axis.two_d, each.value, each.taps[TICK], each.lengths[TICK])
            for name, each in self._feeds.items()
        }
        edges = tuple(self.router.buffers[TICK].edges)
        return SavedBot(self.save(), self.samplers[TICK].last, edges, tuple(self.held), feeds)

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
        for name in self._feeds.keys() - saved.feeds.keys():
            self._remove_feed(name)
        for name, (two_d, value, taps, length) in saved.feeds.items():
            feed = self._feeds.get(name) or self._add_feed(name, two_d)
            feed.value, feed.taps[TICK], feed.lengths[TICK] = value, taps, length
            feed.axis.changed()
        self.fit_map()
        self._hub.wake()

    def _listening(self) -> tuple[int, ...]:
        """Frames have already seen what the bot was told in the ticks that are being simulated again."""
        if not self._has_frames:
            return (TICK,)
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

    def _add_feed(self, name: str, two_d: bool) -> _BotFeed:
        feed = self._feeds[name] = _BotFeed(AxisState(name, two_d, self.router.buffers))
        feed.axis.feeds = {_NO_BINDING: feed}
        return feed

    def _remove_feed(self, name: str) -> None:
        del self._feeds[name]
        for buffer in self.router.buffers:
            buffer.axes[name] = None


def _add(buffer: EdgeBuffer, edge: Edge) -> None:
    buffer.edges.append(edge)
    if len(buffer.edges) > buffer.limit:
        buffer.shorten()


class SavedHandover(NamedTuple):
    state: ReaderState
    missed: Counter[str] | None


class Handover:
    def __init__(self, old: Scope, source: ReaderScope, domains: tuple[Domain, Domain]) -> None:
        self.source = source
        self.ticks_only = source.context is ReaderMode.PREDICTED
        self.readers = 0
        self.scope = Scope(domains)
        # Until each domain's first pass: the presses that came before. Peers do not have each other's buffers.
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
        state.visible, state.hidden = theirs.visible, theirs.hidden
        sample, shown = theirs.sample, state.sample
        missed, self._missed[index] = self._missed[index], None
        is_same = sample.axes is shown.axes and not (sample.axis_presses or shown.axis_presses or sample.spent)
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
        seen.places, seen.spent, seen.axis_presses = places, sample.spent, sample.axis_presses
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
    def __init__(
        self, hub: Hub, domains: Sequence[Domain], names: Names, show: Callable[[Scope | None, bool], None]
    ) -> None:
        """`show` hears of each coming and going, with the scope that is to follow the passes or to stop."""
        self.player_states: dict[BotState, None] = {}  # as ordered sets
        self._handovers: dict[Handover, None] = {}
        self.scopes: dict[Scope, None] = {}
        self.in_use = False
        self.has_frames = True
        self.names = names
        self._hub, self._domains, self._show = hub, domains, show

    def new_state(self) -> BotState:
        return BotState(self._hub, self._domains, self.names, self.has_frames)

    def add(self, bot: BotState) -> None:
        bot.fit_map()
        self.player_states[bot] = None
        self._follow(bot.unscoped, True)

    def remove(self, bot: BotState) -> None:
        del self.player_states[bot]
        bot.rest()
        self._follow(bot.unscoped, False)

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
        """After the players have."""
        for bot in self.player_states:
            bot.advance(domain)
        for handover in self._handovers:
            handover.advance(domain)

    def save(self) -> SavedBots:
        return SavedBots(
            {each: each.save_bot() for each in self.player_states}, {each: each.save() for each in self._handovers}
        )

    def as_if_new(self) -> SavedBots:
        return SavedBots({bot: bot.as_if_new() for bot in self.player_states}, {})

    def load(self, saved: SavedBots, from_tick: int) -> None:
        """A saved bot whose node is out of the tree is loaded too, since the game may be about to put it back."""
        for bot in self.player_states | saved.player_states:
            bot.load_bot(saved.player_states.get(bot, _NO_ORDERS), from_tick)
        for handover in self._handovers | saved.handovers:
            handover.load(saved.handovers.get(handover))

    def _follow(self, scope: Scope | None, follows: bool) -> None:
        self.in_use = bool(self.player_states or self._handovers)
        if scope and follows:
            self.scopes[scope] = None
        elif scope:
            del self.scopes[scope]
        self._show(scope, follows)

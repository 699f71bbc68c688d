"""The one queue for every event. A slow frame may change when an event counts, but not what it does.

An event can wait for two things, in turn, and most wait for neither.

1. Its tick. A slow frame brings many events at once and then runs several ticks. If the first tick had them all, two
   taps would become one, and a hold would have no length. So an event with a time waits in `timed` until `advance`
   reaches that time. One with no time counts at once, and first lets in those before it, to keep the order.

2. A frame. Widgets open, act and close in a pass, and that decides where the next press goes: after Escape has opened a
   menu, Space chooses in it, and after Escape has closed it, Space is a jump. So a press of Pause, or any press by a
   player who has a widget open, *stops* that player. Their later events are `waiting` until the frame has run, and
   then go on as far as the next such press.

Other players go ahead meanwhile, so that one player's menu delays nobody else. A key that both have is carried out for
those who can go on, and a `_LateKey` waits for each of the rest. Each player's router has its own copy of what is down,
so it never sees a key sooner than it hears of it.

While any of this can happen the queue is `in_order`, and the window's own handlers too hear each event only when its
turn comes. Events from one key or device never pass each other, and none is ever dropped.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pyglet.math import Vec2

from floptle_arcade.events.delivery import Delivery
from floptle_arcade.events.types import (
    Event,
    FocusLost,
    FromMouse,
    FromPad,
    KeyEdge,
    MouseMove,
    Observer,
    PadEdge,
    PadPlugged,
    PadUnplugged,
    Relayed,
    VirtualEdge,
)
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import Virtual
from floptle_arcade.routing.channels import MOUSE_CHANNELS, Channel, PadChannel
from floptle_arcade.routing.edges import FRAME, PRESS
from floptle_arcade.system import InputSystem, parts_of

LIMIT = 1024  # past it the oldest event goes ahead, so none is ever dropped

_TICK_PATIENCE = 0.05  # seconds: there may be no ticks, or the clock may be stopped


class _LateKey(NamedTuple):
    player: int
    key: Key
    down: bool


class EventQueue:
    def __init__(self, system: InputSystem, size: Callable[[], tuple[int, int]]) -> None:
        self.system = system
        self.engine = parts_of(system).engine
        self.delivery = Delivery(self.engine, size)
        self.timed: deque[tuple[Event, float]] = deque()
        self.waiting: deque[Event | _LateKey] = deque()
        self.stopped: set[int] = set()  # players
        self.in_order = False  # whoever needs that sets it, and `frame_done` ends it
        self.put: Callable[..., None] = self.accept
        self.advance: Callable[..., None] = self._advance
        self._in_a_frame = False
        self._origins: set[object] = set()  # of the waiting events
        self._pause_origin: object = None  # of the press of Pause that has stopped a player
        self._awaited_tick: tuple[int, float] | None = None  # the last tick before it, and when to give up

    def observe(self, observer: Observer | None) -> None:
        self.delivery.observe(observer)
        self.put = partial(observer.put, self.accept) if observer else self.accept
        self.advance = partial(observer.advance, self._advance) if observer else self._advance

    def accept(self, event: Event, time: float | None = None) -> None:
        """`put`, unobserved. `time` is when it happened, by `time.perf_counter`. With none it counts at once."""
        if type(event) is MouseMove:
            self.delivery.cursor.newest = event.place or self.delivery.cursor.newest
        elif (pause := self.engine.names.pause_controls) and not pause.isdisjoint(event[:2]):
            self.in_order = True
        if time is not None:
            self.timed.append((event, time))
            if len(self.timed) > LIMIT:
                self._admit(self.timed.popleft()[0])
            return
        if self.timed and not self._may_overtake(event):
            self.advance()
        self._admit(event)

    def catch_up(self) -> None:
        """Something between two frames is about to switch, so what happened before it is routed as things were."""
        if self.timed and not self._in_a_frame:
            self.advance()

    def frame_done(self) -> None:
        """What waited goes on, as far as the next press."""
        engine, awaited = self.engine, self._awaited_tick
        if awaited and engine.tick.passes == awaited[0] and engine.frame.real_now < awaited[1]:
            return
        events, self.waiting, self._awaited_tick = self.waiting, deque(), None
        self.stopped, self._origins, self._pause_origin = set(), set(), None
        try:
            while events:
                self._take_turn(events.popleft())
        finally:  # a node's callback may raise
            self.waiting += events
            self.stopped |= self._everyone() if events else set()
        if not self.stopped:
            engine.hub.level()
            self.in_order = bool(self.timed or self.delivery.stage.widgets)

    def _advance(self, until: float = math.inf) -> None:
        """Let in what happened up to then. A frame's last tick takes the rest."""
        timed, self._in_a_frame = self.timed, True
        while timed and timed[0][1] <= until:
            self._admit(timed.popleft()[0])
        self._in_a_frame = bool(timed)

    def _may_overtake(self, event: Event) -> bool:
        """Nobody knows where a pad's event with no time belongs among the keys, so it need not hurry them."""
        if not isinstance(event, FromPad) or self.in_order:
            return False
        return all(_origin_of(each) != _origin_of(event) for each, _ in self.timed)

    def _admit(self, event: Event) -> None:
        # Lost focus releases everything at once, and again in its turn for the presses that wait.
        if not self.in_order or (type(event) is FocusLost and self.stopped):
            self.delivery.carry_out(event)
            if not self.stopped:
                return
        self._take_turn(event)

    def _take_turn(self, event: Event | _LateKey) -> None:
        players, is_heard = self._players_of(event)
        if self.stopped and self._must_wait(event, players):
            self.stopped |= players
            self._hold(event)
        elif self.stopped and isinstance(event, KeyEdge):
            hub, behind = self.engine.hub, sorted(self.stopped)
            with hub.leaving_behind(behind):
                self._watch(event, players, is_heard)
            for player in behind:
                self._hold(_LateKey(player, event.key, event.key in hub.values))  # a handler may have taken it
        else:
            self._watch(event, players, is_heard)

    def _must_wait(self, event: Event | _LateKey, players: set[int]) -> bool:
        if (origin := _origin_of(event)) in self._origins:
            return True
        if origin == self._pause_origin and not self.waiting and getattr(event, "down", None) is False:
            return False  # so that a tap of Pause is whole in one frame, as any other is
        if isinstance(event, KeyEdge):
            return players <= self.stopped
        return bool(players & self.stopped) if players else self.stopped >= self._everyone()

    def _hold(self, event: Event | _LateKey) -> None:
        self.waiting.append(event)
        self._origins.add(_origin_of(event))
        if len(self.waiting) > LIMIT:
            self._carry_out(self.waiting.popleft())

    def _carry_out(self, event: Event | _LateKey) -> bool:
        if isinstance(event, _LateKey):
            self.engine.hub.tell_late(*event)
            return False
        return self.delivery.carry_out(event)

    def _watch(self, event: Event | _LateKey, players: set[int], is_heard: bool) -> None:
        """Carry it out, and stop each player for whom it may change where the next event goes.

        With no widget open, only a press of Pause does. With one, there are three ways:

        - It pressed one of the widget's actions. The widget acts in the frame pass, and may close or open another.
        - A pointer node or a gui button took it as a click, or it switched their contexts, as a handler may.
        - It is for the game's own code, which may open or close a widget: an edge of an action that the widget does not
          obey, or a press that no action hears, which the game may poll.

        The game's code may be in `on_fixed_update`, so for that they wait until a tick has run as well. Whoever shares
        a widget with that player stops with them, since it is their widget that changes too.
        """
        engine, widgets, switches = self.engine, self.delivery.stage.widgets, self.engine.switches
        sharers = widgets.sharers() if widgets else {}  # taken first, since carrying it out changes them
        buffers = [(state.player, state.router.buffers[FRAME]) for state in engine.player_states]
        marks = [len(buffer.edges) for _, buffer in buffers]
        acted = self._carry_out(event)
        acted |= engine.switches != switches and not isinstance(event, PadPlugged | PadUnplugged)
        if isinstance(event, PadEdge):
            polled = event.down and not engine.hub.pads.joining  # when joining, its twin must come in the same frame
        else:
            polled = isinstance(event, KeyEdge | _LateKey) and event.down and event.key in engine.hub.values
        for (player, buffer), mark in zip(buffers, marks, strict=True):
            edges, theirs = buffer.edges[mark:], player in players or not players
            if widgets and player in sharers:
                for_the_game = any(not widgets.acts_on(player, name) for name, _ in edges)
                for_the_game |= theirs and polled and not is_heard
                if for_the_game or (theirs and acted) or any(kind == PRESS for _, kind in edges):
                    self.stopped.update(sharers[player])
            elif for_the_game := ("Pause", PRESS) in edges:
                self.stopped.add(player)
                self._pause_origin = _origin_of(event)
            if for_the_game:
                self._awaited_tick = (engine.tick.passes, engine.frame.real_now + _TICK_PATIENCE)

    def _everyone(self) -> set[int]:
        return set(range(1, self.engine.map.players + 1))

    def _players_of(self, event: Event | _LateKey) -> tuple[set[int], bool]:
        """Whose it is, and whether any name would hear it now. One that is nobody's may be anybody's."""
        hub, widgets = self.engine.hub, self.delivery.stage.widgets
        channels: Sequence[Channel] = ()
        owners: set[int] = set()
        if isinstance(event, _LateKey):
            return {event.player}, True
        if isinstance(event, KeyEdge | VirtualEdge):
            channels = [event.key if isinstance(event, KeyEdge) else Virtual(event.id)]
        elif _origin_of(event) == "mouse":
            channels, place = MOUSE_CHANNELS, getattr(event, "place", None) or self.delivery.cursor.position
            owners = set(widgets.pointed_by(Vec2(*place)) if widgets and place is not None else ())
        elif isinstance(event, FromPad) and (pad := hub.pads.connected.get(event.pad)):
            channels = [PadChannel(pad.slot, event.button)] if isinstance(event, PadEdge) else ()
            owners = set(filter(None, [hub.player_of(pad.slot)]))
        elif isinstance(event, Relayed | FocusLost):
            owners = set(self.stopped) if isinstance(event, Relayed) else self._everyone()
        routers = hub.routers[: hub.players]
        hearers = {router.player for router in routers if any(map(router.hears, channels))}
        if isinstance(event, KeyEdge) or not (hearers or owners):  # they may hear it after a switch
            owners = {router.player for router in routers if any(map(router.binds, channels))}
        return hearers | owners, bool(hearers)


def _origin_of(event: Event | _LateKey) -> object:
    """The key or device that an event is from. Events with one origin never pass each other."""
    if isinstance(event, FromMouse) or (isinstance(event, Relayed) and event.from_mouse):
        return "mouse"
    if isinstance(event, FromPad):
        return "pad", event.pad
    return type(event), None if isinstance(event, Relayed) else event[0]

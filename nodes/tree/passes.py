"""Runs a tree: the passes of a tick and of a frame. Each walks a cached list of the nodes that define its callback.

    tick    the View's on_fixed_update, timers, on_fixed_update, and then predicted nodes' on_input and on_update
    frame   on_pad_event, on_input, the View's on_update, on_update, widgets, on_late_update

`on_input` is the subtle one. Nodes in different contexts see different edges, so first each edge gets a list of the
nodes that see it, and then the edges go out in the order that they happened. A node gets a release if and only if it
got the press: each remembers what it has heard go down, and a release that it missed comes late, as an interruption.
A paused node hears only `always` actions.

Carried nodes are settled at the end, and between the steps if the game's code may have moved their carriers.

Online, a tick is in two parts. The simulation's may run many times: the View's on_fixed_update, and the predicted
nodes. The other nodes' part runs once for each real tick. A Match's world has ticks of its own, in `run_world`.

The window's own tree runs in the same passes as the View's: before it in a frame, and after it in a tick.
"""

from __future__ import annotations

import contextlib
import functools
import operator
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, Protocol, get_args

import attrs

from floptle_arcade.events.loop import Loop
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.tree import carrying
from floptle_arcade.nodes.tree.rewinding import PredictedParts
from floptle_arcade.nodes.tree.scene import ShownTrees
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.nodes.tree.tree import InputEvent, NodeState, RootNode, Targets, Tree, TreeEntry, World
from floptle_arcade.routing.contexts import MENU
from floptle_arcade.routing.edges import CUT, PRESS, AxisPress, Edge
from floptle_arcade.state.bots import HANDED_OVER
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.state.prediction import ListeningNodes, run_as
from floptle_arcade.state.reader import Scope

RootCallback = Literal["on_fixed_update", "on_update"]  # the View's go before the nodes', whatever their priority
_Call = tuple[TreeEntry, Callable[..., Any]]
_Calls = list[_Call]
_CallsByEdge = dict[tuple[PlayerState, float, Edge], _Calls]

_ROOT_CALLBACKS = get_args(RootCallback)


class _Role(Enum):
    """Which nodes a list of calls is of."""

    LOCAL = auto()
    PREDICTED = auto()
    BOTH = auto()
    IN_A_WORLD = auto()


class _TickCalls(NamedTuple):
    stock: _Calls
    fixed: _Calls
    inputs: _Calls
    updates: _Calls


class _View(RootNode, Protocol):
    """What the passes ask of the root. See root.py."""

    @property
    def _node_default_hooks(self) -> tuple[object, object]:
        """The functions `tick_inputs` and `step_tick` of a View that overrides neither."""

    def tick_inputs(self, local: list[NetInput]) -> Sequence[NetInput] | None: ...
    def step_tick(self, delta_time: float, inputs: Sequence[NetInput]) -> None: ...
    def on_fixed_update(self, delta_time: float) -> None: ...
    def on_update(self, delta_time: float) -> bool | None: ...


class TreeRunner:
    """Shows, hides and runs the tree under a View. It is what a Loop runs."""

    def __init__(self, root: _View, loop: Loop, has_window: bool) -> None:
        self.root = root
        self.loop, self.system = loop, loop.system
        self.tree = Tree(root, loop, has_window)
        self.tree.stage.scene = self.tree.stage.scene or ShownTrees(self.tree.trees)
        self._parts = PredictedParts(self.tree)
        loop.engine.online.parts.add(self._parts)

    def show(self) -> None:
        if self.tree.root.tree_entry is None:
            self.loop.catch_up()
            while self.tree.before_showing:
                self.tree.before_showing.pop()()
        if self.tree.root.tree_entry is None:
            self.tree.trees.shown[:] = [*(each for each in self.tree.trees.shown if each is not self.tree), self.tree]
            self.tree.shown_at = self.loop.engine.frame.passes
            self.tree.review_pause()
            self.loop.draws.start_over()
            self.tree.areas.review()
            self.tree.enter(self.tree.root)
            self.loop.engine.hand_over(range(1, self.system.map.players + 1))

    def hide(self) -> None:
        with contextlib.ExitStack() as steps:  # last to first, and all of them even if a callback raises
            steps.callback(self.tree.review_pause)
            steps.callback(self.tree.exit, self.tree.root)
            steps.callback(self._leave_stage)
            self.loop.catch_up()

    def nodes(self) -> list[object]:
        return [entry.node for entry in self.tree.entries()]

    def tick(self, dt: float) -> None:
        root, system = self.root, self.system
        self.show()  # a View can be current and yet not shown, after an exception
        hooks = getattr(root.tick_inputs, "__func__", None), getattr(root.step_tick, "__func__", None)
        if hooks == root._node_default_hooks:  # noqa: SLF001
            for player_state in self.tree.engine.player_states if self.tree.is_paused else ():
                player_state.pause_directions()
            system.resolve_tick(dt)  # the same, without making NetInputs
            self.run_tick(dt, may_wait=True)
        else:
            self.tree.engine.online.is_paused = self.tree.is_paused
            if (inputs := root.tick_inputs(system.sample_tick(dt))) is None:
                system.defer_tick()
                self._wait(dt)
                return
            root.step_tick(dt, inputs)
        if self.loop.root and (above := self._above()):
            above.run_nodes(dt)  # once, however many ticks a rollback has run

    def run_tick(self, dt: float, may_wait: bool = False) -> None:
        """The passes of a tick whose input has been resolved. Unless it `may_wait`, the View runs under any widget."""
        tree, heard, online = self.tree, self.tree.engine.predicted_holds, self.tree.engine.online
        if tree.online_player != online.local_player:
            tree.review_online()
        if heard.just_loaded:
            self._parts.settle()
            heard.pass_on(tree.cache[self._predicted_listeners])
            tree.left_between_ticks.clear()
            if tree.unsettled:
                carrying.settle(tree)
        is_split = not may_wait and online.is_strict
        if is_split or (heard.was_saved and not may_wait):
            with run_as(online):
                self._simulate(tree.cache[self._predicted_calls if is_split else self._tick_calls], dt, may_wait)
        else:
            self._simulate(tree.cache[self._tick_calls], dt, may_wait)
        heard.listeners = tree.cache[self._predicted_listeners]
        if is_split and not online.resimulating:
            self.run_local_tick(dt)

    def run_nodes(self, dt: float) -> None:
        """A tick of the window's own tree."""
        if self.tree.engine.online.is_strict:
            self.run_local_tick(dt)
        else:
            with self.tree.running_a_pass():
                self._tick_nodes(self.tree.cache[self._tick_calls], dt, self.tree.tick_targets)

    def run_local_tick(self, dt: float) -> None:
        tree, online = self.tree, self.tree.engine.online
        online.in_local_tick = online.is_strict
        try:
            self._forget_mapped_readers()
            with tree.running_a_pass():
                self._tick_nodes(tree.cache[self._local_calls], dt)
        finally:
            online.in_local_tick = False
            self._forget_mapped_readers()

    def run_world(self, world: World, dt: float) -> None:
        """One tick of a Match. The caller is running as its simulation."""
        tree = self.tree
        if (found := tree.cache[self._world_calls].get(world)) is None:
            found = tree.cache[self._world_calls][world] = [
                [call for call in calls if call[0].state.world is world]
                for calls in (*self._calls_of(_Role.IN_A_WORLD), self._calls("on_late_update", _Role.IN_A_WORLD))
            ]
        *calls, late = found
        with tree.running_a_pass():
            self._tick_nodes(_TickCalls(*calls), dt, world.tick_targets)
            _run(late, dt)
        if tree.unsettled:
            carrying.settle(tree)

    def frame(self, dt: float, real_dt: float) -> None:
        tree = self.tree
        self.show()
        if self.loop.before_frame:
            self.loop.before_frame.notify(self.root)
        if tree.areas.cameras:
            tree.areas.fit()
        if tree.stage.pointer_targets:
            tree.stage.pointer_targets.refresh()
        if tree.unsettled and (tree.targets or tree.engine.aim_origins):
            carrying.settle(tree)
        self.loop.resolve_frame(dt, real_dt)
        calls, above = tree.cache[self._frame_calls], self._above() if self.loop.root else None
        if above:
            calls = tuple(map(operator.add, above.tree.cache[above._frame_calls], calls))  # noqa: SLF001
        pads, inputs, updates, stock, late = calls
        with tree.running_a_pass():
            for event in tree.engine.pad_events:
                for entry, callback in pads:
                    if entry.present:
                        _carried(entry, callback, event)
            if above and (targets := above.tree.targets):
                _deliver([], targets)
                targets.end_frame()
            _deliver(inputs, targets := tree.targets)
            self.call_root("on_update", dt, may_wait=True)
            if tree.unsettled and updates and (inputs or self._root_has("on_update")):
                carrying.settle(tree)
            _run(updates, dt)
            _run(stock, dt)
            if late:
                self._settle_shown()
                _run(late, dt)
            if targets:
                targets.end_frame()
        if tree.cameras:
            tree.place_cameras()
        self._settle_shown()

    def is_world(self) -> bool:
        """A widget stops it, unless it holds the widget's context or a menu's, or its `process_mode` is ALWAYS."""
        widgets, entry = self.tree.stage.widgets, self.tree.root.tree_entry
        spared = {MENU.name, *(widgets.contexts() if widgets else ())}
        return not entry or not (entry.mode is ProcessMode.ALWAYS or any(each.name in spared for each in entry.held))

    def call_root(self, callback: RootCallback, dt: float, may_wait: bool) -> None:
        if not (may_wait and self.tree.stage.pauses and self.is_world()):
            (self.root.on_update if callback == "on_update" else self.root.on_fixed_update)(dt)

    def _wait(self, dt: float) -> None:
        """The simulation has no tick this time, but the rest of the game goes on."""
        if self.tree.online_player != self.tree.engine.online.local_player:
            self.tree.review_online()
        with self.tree.engine.between_ticks():
            self.run_local_tick(dt)
            if above := self._above():
                above.run_local_tick(dt)

    def _simulate(self, calls: _TickCalls, dt: float, may_wait: bool) -> None:
        tree, online = self.tree, self.tree.engine.online
        before, tree.in_a_tick = tree.in_a_tick, True
        try:
            with tree.running_a_pass():
                while tree.left_between_ticks:
                    if (state := tree.left_between_ticks.pop()).tree_entry is None:
                        tree.cut_holds(state)
                self.call_root("on_fixed_update", dt, may_wait)
                online.in_predicted_node = not may_wait
                self._tick_nodes(calls, dt, tree.tick_targets)
        finally:
            tree.in_a_tick, online.in_predicted_node = before, False

    def _tick_nodes(self, calls: _TickCalls, dt: float, targets: Targets | None = None) -> None:
        tree, (stock, fixed, inputs, updates) = self.tree, calls
        _run(stock, dt)
        if tree.unsettled and fixed and (stock or self._root_has("on_fixed_update")):
            carrying.settle(tree)
        _run(fixed, dt)
        if inputs or updates or targets:
            if tree.unsettled:
                carrying.settle(tree)
            _deliver(inputs, targets)
            _run(updates, dt)
            if targets:
                targets.end_frame()
        if tree.unsettled:
            carrying.settle(tree)

    def _forget_mapped_readers(self) -> None:
        """In a session's ticks, players have the session's numbers. In frames they have this machine's."""
        if self.tree.online_player is not None:
            for state in self.tree.cache[self._under_predicted_nodes]:
                state.forget_reader()

    def _under_predicted_nodes(self) -> list[NodeState]:
        local = (entry.state for entry in self.tree.entries() if not (entry.state.predicted or entry.state.world))
        return [state for state in local if any(each.predicted for each in state.lineage())]

    def _settle_shown(self) -> None:
        for tree in self.tree.trees.shown:
            if tree.unsettled:
                carrying.settle(tree)

    def _root_has(self, callback: RootCallback) -> bool:
        entry = self.tree.root.tree_entry
        return entry is not None and callback in entry.callbacks()

    def _leave_stage(self) -> None:
        self.tree.trees.shown[:] = [each for each in self.tree.trees.shown if each is not self.tree]
        if pointer := self.tree.stage.pointer_targets:
            pointer.interrupt()

    def _above(self) -> TreeRunner | None:
        """The window's own tree, which runs with a View's."""
        root = self.loop.root
        return root if isinstance(root, TreeRunner) and root is not self else None

    def _tick_calls(self) -> _TickCalls:
        return self._calls_of(_Role.BOTH)

    def _predicted_calls(self) -> _TickCalls:
        return self._calls_of(_Role.PREDICTED)

    def _local_calls(self) -> _TickCalls:
        return self._calls_of(_Role.LOCAL)._replace(inputs=[], updates=[])

    def _world_calls(self) -> dict[World, list[_Calls]]:
        return {}

    def _calls_of(self, kind: _Role) -> _TickCalls:
        simulated = _Role.PREDICTED if kind is _Role.BOTH else kind
        return _TickCalls(
            self._calls("_node_fixed_update", kind),
            self._calls("on_fixed_update", kind),
            self._calls("on_input", simulated)[::-1],
            self._calls("on_update", simulated),
        )

    def _frame_calls(self) -> tuple[_Calls, ...]:
        return (
            self._calls("on_pad_event", _Role.LOCAL),
            self._calls("on_input", _Role.LOCAL)[::-1],
            self._calls("on_update", _Role.LOCAL),
            self._calls("_node_update", _Role.BOTH),
            self._calls("on_late_update", _Role.BOTH),
        )

    def _predicted_listeners(self) -> ListeningNodes:
        calls = self._calls("on_input", _Role.PREDICTED)
        return {entry.state: (type(entry.node), entry.node.player_number) for entry, _ in calls}

    def _calls(self, name: str, kind: _Role) -> _Calls:
        """Of the nodes of this kind that define this callback."""
        return self.tree.sorted_nodes((name, kind), functools.partial(self._select, name, kind))

    def _select(self, name: str, kind: _Role, entry: TreeEntry) -> tuple[int, _Call] | None:
        state, callback = entry.state, entry.callbacks().get(name)
        if callback is None or (state is self.tree.root and name in _ROOT_CALLBACKS):
            return None
        own = _Role.LOCAL if not state.predicted else _Role.IN_A_WORLD if state.world else _Role.PREDICTED
        if kind is not own and (kind is not _Role.BOTH or own is _Role.IN_A_WORLD):
            return None
        if name == "on_input":
            return (0, (entry, callback)) if state.hears_own_player else None
        return entry.priority, (entry, callback)


def _run(calls: _Calls, dt: float) -> None:
    for entry, callback in calls:
        if entry.runs_uncarried:
            callback(dt)
        elif entry.running:
            _carried(entry, callback, dt)


def _carried(entry: TreeEntry, callback: Callable[..., Any], argument: object) -> Any:
    if entry.is_carried:
        carrying.carry_lineage(entry.state)
    return callback(argument)


def _deliver(calls: _Calls, targets: Targets | None = None) -> None:
    by_edge: _CallsByEdge = {}
    if targets:
        targets.begin_frame()
        for reader_scope in targets.reader_scopes():
            _lists_for(reader_scope, by_edge)
    _sort_by_edge(calls, by_edge)
    for key in sorted(by_edge, key=lambda key: (key[0].player, key[1])):
        player_state, place, (action, kind) = key
        event, edge_calls = InputEvent(action, player_state.player, kind == PRESS, kind == CUT), by_edge[key]
        if event.pressed:
            if targets:
                edge_calls = _after_targets(targets, edge_calls, player_state, place, event)
            _press(edge_calls, player_state, event)
        else:
            if targets and place != HANDED_OVER:
                targets.release(player_state, action, event.interrupted)
            _release(edge_calls, event, action in player_state.ownership.always)


def _sort_by_edge(calls: _Calls, by_edge: _CallsByEdge) -> None:
    """Nodes that read one scope see the same edges, and neighbours mostly do, so they are sorted a run at a time."""
    runs: list[tuple[ReaderScope, _Calls]] = []
    latest = None
    run: _Calls = []
    for call in calls:
        entry = call[0]
        state = entry.state
        if (state.holds or state.predicted) and entry.running:
            _end_missed_holds(*call)
        if entry.running or entry.paused:
            if (reader_scope := state.known_scope or state.reader_scope()).scope is not latest:
                latest, run = reader_scope.scope, []
                runs.append((reader_scope, run))
            run.append(call)
    lists_of: dict[Scope, list[_Calls]] = {}
    for reader_scope, run in runs:
        if (lists := lists_of.get(reader_scope.scope)) is None:
            lists = lists_of[reader_scope.scope] = _lists_for(reader_scope, by_edge)
        for edge_calls in lists:
            edge_calls += run


def _lists_for(reader_scope: ReaderScope, by_edge: _CallsByEdge) -> list[_Calls]:
    """The list of calls for each edge that this reader sees."""
    return [
        by_edge.setdefault((reader_scope.player_state, place, edge), [])
        for place, edge in (reader_scope.pass_events() if reader_scope.scope.now.sample.edges else ())
        if not isinstance(edge, AxisPress)
    ]


def _after_targets(
    targets: Targets, calls: _Calls, player_state: PlayerState, place: float, event: InputEvent
) -> _Calls:
    """Give a press to that player's targets, and return the calls that are still to get it."""
    for target, player in targets.take_press(player_state, place, event.action):
        if target.node.on_input(attrs.evolve(event, player=player)):
            return []
        calls = [call for call in calls if call[0].state is not target]
    return calls


def _press(calls: _Calls, player_state: PlayerState, event: InputEvent) -> None:
    action, player = event.action, event.player
    always = action in player_state.ownership.always
    for entry, callback in calls:
        state = entry.state
        heard = state.heard_down if state.predicted else state.holds
        if heard and entry.running and action in heard:  # it was paused for the release in between
            _cut(entry, callback, action)
            heard = state.heard_down
        if not (entry.running or (always and entry.paused)):
            continue
        if (state.known_scope or state.reader_scope()).player_state is player_state:
            own = event if player else _from_bot(event, entry)
            if entry.is_carried:
                carrying.carry_lineage(state)
            try:
                if callback(own):
                    return
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                heard[action] = player or own.player
                if not entry.present:
                    state.home().release_for_leaving(state)


def _release(calls: _Calls, event: InputEvent, always: bool) -> None:
    action, player = event.action, event.player
    for entry, callback in calls:
        state = entry.state
        heard = state.heard_down if state.predicted else state.holds
        if action in heard and (entry.running or (always and entry.paused)):
            own = event if player else _from_bot(event, entry)
            if heard[action] == own.player:
                del heard[action]
                if entry.is_carried:
                    carrying.carry_lineage(state)
                callback(own)


def _from_bot(event: InputEvent, entry: TreeEntry) -> InputEvent:
    """A bot has no number, so it plays under the node's."""
    return InputEvent(event.action, entry.node.player_number, event.pressed, event.interrupted)


def _end_missed_holds(entry: TreeEntry, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused, or that is another player's now, is ended for it."""
    player_state, scope, _ = entry.state.reader_scope()
    held = scope.now.sample.held_before or ()
    for action, player in list(entry.state.heard_down.items()):
        if entry.running and (action not in held or player != (player_state.player or entry.node.player_number)):
            _cut(entry, callback, action)


def _cut(entry: TreeEntry, callback: Callable[..., Any], action: str) -> None:
    _carried(entry, callback, InputEvent(action, entry.state.heard_down.pop(action), pressed=False, interrupted=True))

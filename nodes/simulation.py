"""The world of a Match: the nodes that every machine runs alike, on an engine of their own, saved before each tick.

They stay in their View's tree, which draws them. Local nodes may hang among them, such as a camera or a health bar.
Those are not saved, but if the simulation added or removed one, a rollback undoes that.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import operator
import random
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import arcade

from floptle_arcade.devices.hit_order import order_hits
from floptle_arcade.errors import brief
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.checksums import Table, attributes_set_by, table_of
from floptle_arcade.nodes.comparing import named
from floptle_arcade.nodes.saving import SavedObjects, Saver, UnsaveableError, saves_itself
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.passes import TreeRunner
from floptle_arcade.nodes.tree.rewinding import Links, links_of, put_back
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.nodes.tree.tree import NodeState, Targets, running_world, state_of
from floptle_arcade.state.prediction import run_as
from floptle_arcade.system import parts_of, simulated_system

_SIGNALS = operator.attrgetter("signals")


class _Nodes(NamedTuple):
    """It lasts until the tree changes."""

    simulated: list[NodeState]  # in tree order
    by_kind: dict[type, list[Any]]
    local: list[NodeState]  # those whose parent is simulated, or that the simulation added


class SavedWorld(NamedTuple):
    tick: int
    values: SavedObjects
    states: list[NodeState]
    links: list[Links]  # of each of those
    local_places: dict[NodeState, tuple[NodeState | None, int]]
    targets: object
    random_state: Any
    is_paused: bool
    is_finished: bool
    for_show: frozenset[str]


class Simulation:
    """It is the tree's `World`, and a part of its engine's snapshots."""

    top: NodeState

    def __init__(self, holder: InputNode, runner: TreeRunner) -> None:
        self.system = simulated_system(runner.system)
        self.engine = parts_of(self.system).engine
        self.holder: Any = holder
        self.tick_targets: Targets | None = None
        self.is_paused = self.is_finished = False
        self.last_saved: SavedWorld | None = None
        self._runner, self._tree, self._online = runner, runner.tree, self.engine.online
        self._saver, self._for_show = Saver(), frozenset[str]()
        self._waiting: deque[tuple[int, Callable[[], object]]] = deque()  # each for its tick to be confirmed
        self._online.world = self
        self.stop_ordering_hits = order_hits()

    def build(self, make_world: Callable[[list[int]], InputNode], players: int, seed: int) -> InputNode:
        self._online.random_state = random.Random(seed).getstate()
        with run_as(self._online):
            world = make_world(list(range(1, players + 1)))
            if not isinstance(world, InputNode) or world._node.parent or world._node.tree:
                raise TypeError(
                    f"A Match calls its first argument with the players' numbers, for a new node, not {brief(world)}."
                    " Give it a class such as Arena, with `def __init__(self, players)`."
                )
            self.top = state_of(world)
            self.top.world = self
            state_of(self.holder).link(self.top)
            with self._tree.running_a_pass():
                self._tree.adopt(self.top)
                if self.top.tree_entry is None:  # the View is hidden
                    self._tree.enter(self.top)
        self._online.parts.add(self)
        return world

    def step(self, dt: float, inputs: Sequence[NetInput]) -> None:
        self.system.apply_tick(dt, inputs)
        self.engine.predicted_holds.just_loaded = False
        if not self.is_finished:
            with run_as(self._online):
                self._runner.run_world(self, dt)

    def end(self) -> None:
        """Free the world."""
        self._waiting.clear()
        with run_as(self._online):
            self.top.node._node_free()

    def set_paused(self, paused: bool) -> None:
        self.is_paused = paused
        for state in self._nodes().simulated:
            if state.tree_entry:
                self._tree.decide_running(state.tree_entry)

    def note_call(self, function: object) -> None:
        if code := getattr(function, "__code__", None):
            self._for_show |= attributes_set_by(code)

    def when_confirmed(self, callback: Callable[[], object]) -> None:
        self._waiting.append((self.engine.tick.passes, callback))

    def confirm(self, tick: int) -> None:
        """The ticks up to this one can no longer change."""
        while self._waiting and self._waiting[0][0] <= tick:
            self._waiting.popleft()[1]()

    def takes(self, parent: NodeState, child: NodeState) -> bool:
        if running_world() is not self:
            if parent.predicted and parent.tree_entry and not child.is_local_under(parent):
                self._online.require_simulation("add_child()")
            return False
        if parent.path is None or parent.tree is not self._tree:
            return False
        if child.for_players:
            self._open_later(parent, child)
        elif parent.world is not self:  # such as the View, which a rollback would not reach
            self.top.node.add_child(child.node)  # type: ignore[attr-defined]
        return child.for_players or parent.world is not self

    def show_local_nodes(self, is_shown: bool) -> None:
        """They come and go with the View. The simulation plays on."""
        for state in self._nodes().local:
            if not is_shown:
                self._tree.exit(state)
            elif state.tree_entry is None and state.parent and state.parent.tree_entry:
                self._tree.enter(state)

    def save(self) -> SavedWorld:
        nodes = self._nodes()
        values = self._save_values(nodes)
        states = [*nodes.simulated, *map(state_of, values.loose)]
        self.last_saved = SavedWorld(
            self.engine.tick.passes,
            values,
            states,
            links_of(states),
            {state: state.place() for state in nodes.local if state.moved_by_world},
            self.tick_targets.save() if self.tick_targets else None,
            self._online.random_state,
            self.is_paused,
            self.is_finished,
            self._for_show,
        )
        return self.last_saved

    def load(self, saved: SavedWorld) -> None:
        nodes, was_paused = self._nodes(), self.is_paused
        self._online.random_state, self._for_show = saved.random_state, saved.for_show
        self.is_paused, self.is_finished = saved.is_paused, saved.is_finished
        while self._waiting and self._waiting[-1][0] > saved.tick:
            self._waiting.pop()
        if saved.states == nodes.simulated and saved.links == links_of(saved.states):
            links, newer = {}, []  # as after most ticks
        else:
            links = dict(zip(saved.states, saved.links, strict=True))
            newer = [state for state in nodes.simulated if state not in links]
        self._drop_local_nodes(nodes.local, saved, links, set(newer))
        for state in newer:
            _forget(state)
        saved.values.restore()
        put_back(self._tree, links, newer)
        self._bring_back_local_nodes(saved)
        if self.tick_targets:
            self.tick_targets.load(saved.targets)
        if was_paused != self.is_paused:
            self.set_paused(self.is_paused)

    def table(self, saved: SavedWorld) -> Table:
        children: dict[NodeState, list[NodeState]] = {}
        for state, (parent, *_) in zip(saved.states, saved.links, strict=True):
            children.setdefault(parent, []).append(state)
        table = table_of(self.top, children, saved.values, saved.for_show)
        return table | {"random": f"in state {hash(saved.random_state[1]) % 2**32:08x}"}

    def _nodes(self) -> _Nodes:
        return self._tree.cache[self._find_nodes]

    def _find_nodes(self) -> _Nodes:
        nodes = _Nodes([], {}, [])
        for state in self.top.walk():
            if state.predicted:
                nodes.simulated.append(state)
                nodes.by_kind.setdefault(type(state.node), []).append(state.node)
            elif state.moved_by_world or (state.parent and state.parent.predicted):
                nodes.local.append(state)
        return nodes

    def _save_values(self, nodes: _Nodes) -> SavedObjects:
        signals = [signal for each in filter(None, map(_SIGNALS, nodes.simulated)) for signal in each]
        try:
            return self._saver.snapshot(signals, nodes.by_kind)
        except UnsaveableError:
            self._excuse_what_cannot_be_saved()
        return self._saver.snapshot(signals, nodes.by_kind)

    def _excuse_what_cannot_be_saved(self) -> None:
        """A `save_state` sees to it, in its node or above. With none, this raises."""
        for path, state in named(self.top, type(self.top.node).__name__, _simulated_children):
            for name, value in vars(state.node).items():
                try:
                    self._saver.snapshot([value])
                except UnsaveableError as error:
                    if not any(saves_itself(type(each.node)) for each in state.lineage() if each.world):
                        kind = type(state.node).__name__
                        raise TypeError(
                            f"A Match cannot save {path}.{name}, which is or holds {error}. Give {kind} the methods "
                            "save_state(self), which returns that state as plain values, and load_state(self, state), "
                            "which puts it back."
                        ) from None
                    self._saver.leave_alone(type(state.node), name)

    def _drop_local_nodes(
        self, local: Sequence[NodeState], saved: SavedWorld, links: Mapping[NodeState, Links], newer: set[NodeState]
    ) -> None:
        for state in local:
            if state.parent is None or state.place() == saved.local_places.get(state):
                continue
            if state in saved.local_places:
                state.parent.node.remove_child(state.node)  # type: ignore[attr-defined]
                state.moved_by_world = True
            elif state.moved_by_world or state.parent in newer:
                state.node._node_free()
        for state in local:  # a parent that is about to be taken out or moved
            if (parent := state.parent) and parent in links and links[parent][2] != parent.path:
                self._tree.exit(state)

    def _bring_back_local_nodes(self, saved: SavedWorld) -> None:
        for state, (parent, order) in saved.local_places.items():
            if parent and state.parent is None and state.moved_by_world:
                parent.link(state)
                state.order, state.moved_by_world = order, True
                parent.children = dict.fromkeys(sorted(parent.children, key=operator.attrgetter("order")))
                self._tree.cache.clear()
        for state in self._nodes().local:
            if state.tree_entry is None and state.parent and state.parent.tree_entry:
                self._tree.adopt(state)

    def _open_later(self, parent: NodeState, widget: NodeState) -> None:
        """On a wrong guess it would open and vanish. And it opens only for those whom it is meant for."""
        node: Any = widget.node
        if widget.when_used:
            widget.when_used()
        owner = next((each for each in (node, parent.node) if is_chosen(each, "player_number")), None)
        openers = {"Pause", node.closes_on}
        pressers = [each.player for each in self.engine.player_states if openers & {*each.unscoped.now.sample.presses}]
        players = [owner.player_number] if owner else pressers

        def open_it() -> None:
            if widget.parent is None and parent.path is not None:
                parent.node.add_child(node)  # type: ignore[attr-defined]

        if not players or self._online.local_player in (None, *players):
            self.when_confirmed(open_it)


def _simulated_children(state: NodeState) -> list[tuple[str, NodeState]]:
    return [(type(child.node).__name__, child) for child in state.children if child.predicted]


def _forget(state: NodeState) -> None:
    """A node of a wrong guess may have got into what is not saved, such as a list of the View's."""
    for signal in list(state.signals or ()):
        signal._node_freed(state.node)
    if isinstance(sprite := state.node, arcade.BasicSprite):
        for sprites in list(sprite.sprite_lists):
            sprites.remove(sprite)

"""The tree's life cycle: entering, leaving, pausing, and the contexts that come and go with nodes."""

from __future__ import annotations

import bisect
import contextlib
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import attrs
from pyglet.math import Vec2

from floptle_arcade.events.delivery import Stage
from floptle_arcade.events.loop import Loop
from floptle_arcade.nodes.tree.areas import Areas
from floptle_arcade.nodes.tree.driving import review_handover
from floptle_arcade.nodes.tree.node import InputEvent, InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode, is_chosen, watch_settings
from floptle_arcade.nodes.tree.state import NodeState, state_of
from floptle_arcade.routing.contexts import Context

if TYPE_CHECKING:
    from arcade.camera import Projector

    from floptle_arcade.nodes.tree.root import Root
    from floptle_arcade.nodes.tree.state import NodeState


# Sorted lists of a tree's nodes, mended as nodes come and go: a game may spawn a few among thousands each frame.


T = TypeVar("T")

_FEW = 64  # up to this many, deleting each is quicker than building the lists anew


class SortedNodes(Generic[T]):
    """`entry` gives a node's rank and item, or None to leave it out. Items go by rank, and then in tree order."""

    def __init__(self, entry: Callable[[TreeEntry], tuple[float, T] | None], tree_entries: Iterable[TreeEntry]) -> None:
        self._entry = entry
        self._waiting = {
            tree_entry.state: tree_entry for tree_entry in tree_entries
        }  # asked late, since on_ready may yet set a callback
        self._key_of: dict[NodeState, tuple[float, ...]] = {}
        self._keys: list[tuple[float, ...]] = []
        self._items: list[Any] = []
        self._gaps: list[int] = []  # closed late, so that freeing many nodes does not shift the lists for each

    def review(self, state: NodeState) -> None:
        """The node has entered, has left, or has other settings."""
        if key := self._key_of.pop(state, None):
            index = bisect.bisect_left(self._keys, key)
            self._items[index] = None
            self._gaps.append(index)
        if state.tree_entry:
            self._waiting[state] = state.tree_entry
        else:
            self._waiting.pop(state, None)

    def items(self) -> list[T]:
        """A copy, which a pass can walk while nodes come and go."""
        self._close_gaps()
        for state, tree_entry in list(self._waiting.items()):
            if entry := self._entry(tree_entry):
                key = (entry[0], *tree_entry.path)
                index = bisect.bisect_left(self._keys, key)
                self._key_of[state] = key
                self._keys.insert(index, key)
                self._items.insert(index, entry[1])
            del self._waiting[state]
        return self._items.copy()

    def _close_gaps(self) -> None:
        if len(self._gaps) > _FEW:
            self._keys = [key for key, item in zip(self._keys, self._items, strict=True) if item is not None]
            self._items = [item for item in self._items if item is not None]
        else:
            for index in sorted(self._gaps, reverse=True):
                del self._keys[index], self._items[index]
        self._gaps.clear()


_CALLBACKS = ("on_fixed_update", "on_input", "on_update", "on_late_update", "on_draw", "on_pad_event", "_node_update")


@attrs.define(eq=False)
class TreeEntry:
    """One stay of a node in a shown tree. Lists hold this, so a node that left, even to return, is skipped."""

    state: NodeState
    node: InputNode
    path: tuple[int, ...]  # the birth of each node from the root down to it, which sorts in tree order
    running: bool = False
    present: bool = True
    leaving: bool = False
    has_exited: bool = False  # its on_exit_tree has been called
    mode: ProcessMode = ProcessMode.PAUSABLE
    held: list[Context] = attrs.Factory(list)
    # Copies of what lists are built from.
    priority: int = 0
    screen_space: bool = False
    drawn: bool = True
    area: int | None = None  # the player to whose part of a split screen it keeps
    draw: Callable[[], object] | None = None  # a stock node's stand-in for its on_draw
    _callbacks: dict[str, Callable[..., Any]] | None = None

    def forget_callbacks(self) -> None:
        self._callbacks = None

    def callbacks(self) -> dict[str, Callable[..., Any]]:
        """Those that the node defines."""
        if self._callbacks is None:
            found = {name: getattr(self.node, name) for name in _CALLBACKS}
            self._callbacks = {
                name: each
                for name, each in found.items()
                if getattr(each, "__func__", None) is not vars(InputNode)[name]
            }
        return self._callbacks


Call = tuple[TreeEntry, Callable[..., Any]]
Calls = list[Call]


class Tree:
    def __init__(self, root: Root, loop: Loop, has_window: bool) -> None:
        self.root = state_of(root)
        self.system, self.engine, self.size = loop.system, loop.engine, loop.size
        self.has_window = has_window
        self.delivery, self.cursor = loop.queue.delivery, loop.queue.delivery.cursor
        self.areas = Areas(loop.size, self.root)
        self.stage = Stage()
        self.paused_by: set[object] = set()
        self.caches: dict[object, Any] = {}  # whatever is derived from the tree's shape; emptied when that changes
        self._sorted_nodes: dict[object, SortedNodes[Any]] = {}
        self.passes_running = 0
        self.parts: dict[object, Any] = {}  # what the stock nodes of one tree share
        self.doomed: OrderedDict[NodeState, None] = OrderedDict()  # a queue that is quick to search
        self.in_a_tick = False
        self.left_between_ticks: list[NodeState] = []  # predicted nodes that may be owed a release
        self.before_draw: dict[NodeState, Callable[[], None]] = {}  # of cameras that have had no update yet
        self._view, self.loop, self.queue = root, loop, loop.queue
        self.adopt(self.root)

    def tree_entries(self) -> list[TreeEntry]:
        tree_entries: list[TreeEntry] | None = self.caches.get("stays")
        if tree_entries is None:
            tree_entries = self.caches["stays"] = [state.tree_entry for state in self.root.walk() if state.tree_entry]
        return tree_entries

    def sorted_nodes(self, name: object, entry: Callable[[TreeEntry], tuple[float, T] | None]) -> list[T]:
        """The items of the Lineup of this name, which the first call makes."""
        if name not in self._sorted_nodes:
            self._sorted_nodes[name] = SortedNodes(entry, self.tree_entries())
        return self._sorted_nodes[name].items()

    def is_shown(self) -> bool:
        return self.root.tree_entry is not None and not self.root.tree_entry.leaving

    def in_world(self, position: Vec2, camera: Projector | None = None) -> Vec2:
        camera = camera or self.areas.camera_at(position) or self._view.world_camera
        return position if camera is None else Vec2(*camera.unproject(position)[:2])

    def shows_world_at(self, position: Vec2) -> bool:
        return self.areas.shows(position, self._view.world_camera)

    def place_cameras(self) -> None:
        for place in self.before_draw.values():
            place()

    def pause(self, reason: object, paused: bool) -> None:
        was_paused = bool(self.paused_by)
        (self.paused_by.add if paused else self.paused_by.discard)(reason)
        if bool(self.paused_by) != was_paused:
            for tree_entry in self.tree_entries():
                self._decide_running(tree_entry)

    def adopt(self, top: NodeState) -> None:
        for state in top.walk():
            state.tree = self
            if state.drive:
                state.drive.driver.sit(self.engine)
            state.forget_reader()
        if top.parent and top.parent.tree_entry and not top.parent.tree_entry.leaving:
            self.enter(top)

    def enter(self, top: NodeState) -> None:
        """If a callback raises, the nodes leave again, and hold no context."""
        self._catch_up(top)
        place = top.place()
        with self.running_a_pass():
            try:
                self._enter(top)
                self._ready(top)
            except BaseException:
                if top.place() == place:
                    self.exit(top)
                raise

    def exit(self, state: NodeState) -> None:
        """Every node leaves, even if a callback raises. One that is leaving already has gone when this returns."""
        tree_entry = state.tree_entry
        if tree_entry and not state.children and not self.queue.timed:  # the usual case, and an ExitStack is slow
            tree_entry.leaving = True
            try:
                self._call_exit(tree_entry)
            finally:
                self._end(tree_entry)
        elif tree_entry:
            with contextlib.ExitStack() as steps:
                steps.callback(self._leave, tree_entry, steps)
                self._catch_up(state)

    def cut_holds(self, state: NodeState) -> None:
        """Give `on_input` every release that it is owed, as an interruption."""
        with contextlib.ExitStack() as steps:
            for action in reversed(state.heard_down):
                steps.callback(self._cut, state, action)

    def release_for_leaving(self, state: NodeState) -> None:
        """A game that loads its state removes predicted nodes too, and that must change nothing in the simulation."""
        if not state.heard_down or (state.predicted and self.engine.heard.just_loaded):
            return
        may_roll_back = self.engine.online.is_on or self.engine.heard.was_saved
        if state.predicted and may_roll_back and not (self.in_a_tick and self.is_shown()):
            self.left_between_ticks.append(state)
        else:
            self.cut_holds(state)

    def refresh(self, top: NodeState) -> None:
        """A setting of this node has changed."""
        self.caches = {}
        self.areas.review()
        for state in top.walk():
            state.forget_reader()
            if state.tree_entry:
                self._changed(state)
                self._apply_settings(state.tree_entry)
                review_handover(state)

    @contextlib.contextmanager
    def running_a_pass(self) -> Iterator[None]:
        self.passes_running += 1
        try:
            yield
        finally:
            self.passes_running -= 1
            if self.doomed and not self.passes_running:
                self._free_doomed()

    def _free_doomed(self) -> None:
        """All of them, even if one raises. It counts as a pass, or each on_exit_tree that adds a node would recurse."""
        self.passes_running += 1
        try:
            with contextlib.ExitStack() as steps:
                steps.callback(self._free_next, steps)
        finally:
            self.passes_running -= 1

    def _free_next(self, steps: contextlib.ExitStack) -> None:
        if self.doomed:
            steps.callback(self._free_next, steps)
            self.doomed.popitem(last=False)[0].free()

    def _cut(self, state: NodeState, action: str) -> None:
        if (player := state.heard_down.pop(action, None)) is None:
            return
        online = self.engine.online
        before, online.in_predicted_node = online.in_predicted_node, online.in_predicted_node or state.predicted
        try:
            state.node.on_input(InputEvent(action, player, pressed=False, interrupted=True))
        finally:
            online.in_predicted_node = before

    def _catch_up(self, top: NodeState) -> None:
        """The switch would do this too, but with the nodes half in the tree."""
        if self.queue.timed and any(state.node.input_context or state.pushed for state in top.walk()):
            self.engine.host.catch_up()

    def _changed(self, state: NodeState) -> None:
        self.caches = {}
        for sorted_nodes in self._sorted_nodes.values():
            sorted_nodes.review(state)

    # These three do not recurse, since Python's stack is not as deep as a tree may be.
    def _enter(self, top: NodeState) -> None:
        tree_entry = self._begin(top, top.parent.tree_entry if top.parent else None)
        waiting = [(tree_entry, child) for child in reversed(top.children)]
        while waiting:
            above, state = waiting.pop()
            if above.present and state.parent is above.state and state.tree_entry is None:
                tree_entry = self._begin(state, above)
                waiting += [(tree_entry, child) for child in reversed(state.children)]

    def _ready(self, top: NodeState) -> None:
        waiting = [(top, False)]
        while waiting:
            state, children_done = waiting.pop()
            if not children_done:
                waiting += [(state, True), *((child, False) for child in reversed(state.children))]
            elif state.tree_entry and not state.ready:
                state.ready = True
                state.node.on_ready()

    def _leave(self, tree_entry: TreeEntry, steps: contextlib.ExitStack) -> None:
        """The steps run last to first, and a child's step adds its own.

        A callback may remove a node that is leaving, to put it elsewhere. So each step does its work only once.
        """
        if tree_entry.present:
            tree_entry.leaving = True
            steps.callback(self._end, tree_entry)
            steps.callback(self._call_exit, tree_entry)
            for child in tree_entry.state.children:
                if child.tree_entry:
                    steps.callback(self._leave, child.tree_entry, steps)

    def _call_exit(self, tree_entry: TreeEntry) -> None:
        try:
            try:
                if tree_entry.present:
                    self.release_for_leaving(tree_entry.state)
            finally:
                if tree_entry.present:
                    tree_entry.state.hooks.leaving()
        finally:
            if not tree_entry.has_exited:
                tree_entry.has_exited = True
                tree_entry.node.on_exit_tree()

    def _begin(self, state: NodeState, above: TreeEntry | None) -> TreeEntry:
        watch_settings(type(state.node))  # a class attribute may have been assigned since the class was made
        tree_entry = state.tree_entry = TreeEntry(state, state.node, (*above.path, state.birth) if above else ())
        self._changed(state)
        state.forget_reader()
        if state.drive:
            state.drive.entered()
        self._apply_settings(tree_entry)
        state.hooks.entered()
        self._changed(state)  # a stock node's hook may have read a list, and then changed what that is built from
        state.node.on_enter_tree()
        return tree_entry

    def _end(self, tree_entry: TreeEntry) -> None:
        if not tree_entry.present:
            return
        state = tree_entry.state
        tree_entry.running = tree_entry.present = False
        state.tree_entry = None
        self._changed(state)
        state.forget_reader()
        review_handover(state)
        if state.drive:
            state.drive.left()
        try:
            try:
                self.pause(tree_entry, False)
            finally:
                state.hooks.left()
        finally:
            self._hold(tree_entry, [])

    def _apply_settings(self, tree_entry: TreeEntry) -> None:
        node = tree_entry.node
        self.engine.player_state(node.player_number)
        if self.areas.cameras and "player_number" in vars(node):
            self.areas.review(node.player_number)
        if not isinstance(node.process_mode, ProcessMode):
            raise TypeError(
                f"process_mode must be a ProcessMode, such as ProcessMode.ALWAYS, not {node.process_mode!r}."
            )
        above = tree_entry.state.parent and tree_entry.state.parent.tree_entry
        inherited = above.mode if above else ProcessMode.PAUSABLE
        tree_entry.mode = inherited if node.process_mode is ProcessMode.INHERIT else node.process_mode
        tree_entry.priority, tree_entry.screen_space = node.process_priority, bool(node.screen_space)
        tree_entry.area = node.player_number if tree_entry.screen_space and is_chosen(node, "player_number") else None
        tree_entry.drawn = node.drawn_by_tree
        tree_entry.forget_callbacks()
        self._decide_running(tree_entry)
        self._hold(tree_entry, tree_entry.state.contexts())

    def _decide_running(self, tree_entry: TreeEntry) -> None:
        wanted = ProcessMode.WHEN_PAUSED if self.paused_by else ProcessMode.PAUSABLE
        was_running = tree_entry.running
        tree_entry.running = tree_entry.state is self.root or tree_entry.mode in (wanted, ProcessMode.ALWAYS)
        if was_running and not tree_entry.running:
            tree_entry.state.hooks.stopped()

    def _hold(self, tree_entry: TreeEntry, contexts: list[Context]) -> None:
        """The new ones first, so that nothing below hears input in between."""
        for context in contexts:
            if context not in tree_entry.held:
                self.engine.host.catch_up()  # its callbacks may raise, which must not be halfway through the push
            if context not in tree_entry.held and tree_entry.present:
                self.engine.holders.hold((tree_entry, context), context)
                tree_entry.held.append(context)
        for context in [each for each in tree_entry.held if each not in contexts]:
            tree_entry.held.remove(context)
            self.engine.holders.let_go((tree_entry, context), context)

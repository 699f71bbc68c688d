"""The tree and its life cycle: entering, leaving, pausing, and the contexts that come and go with nodes.

A game's node carries a `NodeState` all its life, with its links and what it reads. While it is in a shown tree it
also has a `TreeEntry`, a new one each time that it enters.

    enter   parents first     take contexts, `_node_entered`, `on_enter_tree`; then, children first, `on_ready` once
    exit    children first    the releases that it is owed, `_node_leaving`, `on_exit_tree`, `_node_left`, drop contexts

What makes this hard is that any of those callbacks may add, remove or move any node, or raise. So:

- A pass walks a copied list of entries, and skips those that are no longer `running`. A node that left is thus never
  called, and one that came, or came back, waits for the next pass. `queue_free` waits for the outermost pass to end.
- After a callback, nothing is assumed: each step looks whether its entry is still `present`, and does its work once.
- The steps of leaving are on an ExitStack, so all of them run even if one raises, and no context or pause outlives its
  node. If entering raises, the nodes leave again.
- Before contexts change, the events still in the queue are carried out, under the contexts that they happened in.
- Nothing recurses, since Python's stack is not as deep as a tree may be.

The tree knows nothing above it but the Protocols below. A stock node takes part by overriding the `_node_` methods of
`Node`, so that a game's overrides of the public callbacks need no super().
"""

# ruff: noqa: SLF001
from __future__ import annotations

import bisect
import contextlib
import itertools
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, Generic, Protocol, TypeVar
from weakref import WeakSet

import attrs
from arcade.camera import Camera2D, Projector
from arcade.types import Point2
from pyglet.math import Vec2

from floptle_arcade.events.loop import Loop, Memo
from floptle_arcade.nodes.tree.areas import Areas
from floptle_arcade.nodes.tree.settings import HasSettings, ProcessMode, is_chosen, watch_settings
from floptle_arcade.routing.contexts import GAMEPLAY, MENU, Context
from floptle_arcade.state.bots import Driver, Handover
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.input import Input, with_history_of
from floptle_arcade.state.player import NOBODY, PlayerState, ReaderScope
from floptle_arcade.state.prediction import Online, run_as, running
from floptle_arcade.state.reader import ReaderContext, ReaderMode
from floptle_arcade.system import InputSystem
from floptle_arcade.ui.style import Style

T = TypeVar("T")

_REVISIONS = itertools.count()
_FEW = 64  # up to this many gaps in a sorted list, deleting each is quicker than building it anew


@attrs.frozen
class InputEvent:
    """An action went down (`pressed`) or up."""

    action: str
    player: int
    pressed: bool
    interrupted: bool = False


class Node(HasSettings, Protocol):
    """What the tree asks of a node. InputNode is the one class that answers."""

    _node_keeps_pose: bool  # False for one that `reparent` gives the same place on its new parent
    _node_predicted: bool
    _node_follows_parent: bool  # it is predicted if that is
    _node_is_local: bool  # never part of a Match's simulation
    _node_rolls_back: tuple[str, ...]  # the attributes of a stock node that its ticks change

    @property
    def _node(self) -> NodeState: ...

    def on_enter_tree(self) -> None: ...
    def on_ready(self) -> None: ...
    def on_exit_tree(self) -> None: ...
    def on_input(self, event: InputEvent) -> bool | None: ...
    def on_draw(self) -> bool | None: ...

    def _node_callbacks(self) -> dict[str, Callable[..., Any]]:
        """The callbacks of the passes that it overrides, by name. The next three may be among them."""

    def _node_fixed_update(self, delta_time: float) -> None:
        """Each tick, before the nodes' `on_fixed_update`."""

    def _node_update(self, delta_time: float) -> None:
        """Each frame, after the nodes' `on_update`."""

    def _node_draw(self) -> None:
        """In place of its `on_draw`, which it may call."""

    def _node_place(self) -> None:
        """Before each draw, for a camera that has had no update yet."""

    def _node_fit(self) -> None:
        """Before each draw, for a camera that is paused."""

    def _node_carry(self) -> None:
        """Before a callback of a node that is carried, or has a carried ancestor."""

    def _node_context(self) -> Context | None:
        """The context that it holds for its `input_context`."""

    def _node_entered(self) -> None:
        """Just before `on_enter_tree`."""

    def _node_stopped(self) -> None:
        """It has been paused or disabled."""

    def _node_leaving(self) -> None:
        """Just before `on_exit_tree`."""

    def _node_left(self) -> None:
        """It has no entry any more, but still holds its contexts."""

    def _node_free(self) -> None:
        """Its turn in the free queue has come."""


class RootNode(Node, Protocol):
    world_camera: Projector | None


class Drive(Protocol):
    """The bot that has taken a node over. See driving.py."""

    driver: Driver

    def entered(self) -> None: ...
    def left(self) -> None: ...


class Connections(Protocol):
    """A Signal, as one of its listeners knows it."""

    def _node_freed(self, node: Node) -> None: ...


class Targets(Protocol):
    """The nodes that hear a frame's presses before the rest, because a player has picked them."""

    def begin_frame(self) -> None: ...
    def reader_scopes(self) -> list[ReaderScope]: ...
    def take_press(self, player_state: PlayerState, place: float, action: str) -> Iterator[tuple[NodeState, int]]: ...
    def release(self, player_state: PlayerState, action: str, interrupted: bool) -> None: ...
    def end_frame(self) -> None: ...
    def save(self) -> object: ...
    def load(self, saved: Any) -> None: ...


class World(Protocol):
    """The part of a tree that a Match simulates. See simulation.py."""

    top: NodeState
    holder: Any  # the Match
    system: InputSystem
    engine: Engine
    tick_targets: Targets | None

    @property
    def is_paused(self) -> bool: ...
    def set_paused(self, paused: bool) -> None: ...
    def when_confirmed(self, callback: Callable[[], object]) -> None: ...

    def note_call(self, function: object) -> None:
        """It was given to `call_once`, so the attributes that it sets are for show."""

    def takes(self, parent: NodeState, child: NodeState) -> bool:
        """A child is about to be added. True if the world has seen to that itself."""


def running_world() -> World | None:
    """The one whose code is running."""
    return online.world if (online := running.online) else None


@attrs.define(eq=False, repr=False)
class NodeState:
    """A node as the tree knows it, kept apart from the node so that a game's own attributes cannot clash with it."""

    node: Node
    predicted: bool
    parent: NodeState | None = None
    children: dict[NodeState, None] = attrs.Factory(dict)  # as an ordered set
    order: int = 0  # higher than that of each earlier sibling
    children_added: int = 0
    path: tuple[int, ...] | None = None  # each `order` from a View down to it, which sorts in tree order
    tree: Tree | None = None  # the last one that it belonged to
    tree_entry: TreeEntry | None = None  # while it is in a shown tree
    ready: bool = False
    freeing: bool = False
    is_let_go: bool = False  # by its parent, so it does not enter again with that one
    is_freed: bool = False  # until it is added again
    groups: tuple[str, ...] = ()
    signals: WeakSet[Connections] | None = None  # those that call a method of the node
    is_hidden: bool = False  # by its own `visible` or an ancestor's. See visibility.py for these two
    is_covered: bool = False
    local: tuple[Point2 | None, float | None] | None = None  # position and angle. See carrying.py for these three
    mirror: tuple[bool, bool] = (False, False)
    own_scale: Point2 | None = None
    hears_own_player: bool = True  # in on_input; a target hears only those who pick it
    drive: Drive | None = None
    handover: Handover | None = None  # what it reads through, since a bot took it or gave it back
    for_players: bool = False  # a widget: no bot above it reaches it or its children
    when_used: Callable[[], object] | None = None  # for the warning about a widget that is never added
    is_overlay: bool = False  # it is drawn over the widgets
    holds: dict[str, int] = attrs.Factory(dict)  # `heard_down`, and quicker, for a node that is not predicted
    pushed: list[Context] = attrs.Factory(list)
    world: World | None = None  # that it is under. It is part of the simulation if it is also `predicted`
    moved_by_world: bool = False  # it was the simulation that last added or removed it
    revision: int = 0  # of its settings, for a rollback to notice
    links: tuple[Any, ...] = ()  # what a Match last saved of all this, until any of it changes
    known_scope: ReaderScope | None = None  # what `reader_scope` last gave, for loops that cannot afford the call

    @property
    def engine(self) -> Engine:
        return self.world.engine if self.world and self.predicted else self.home().engine

    @property
    def heard_down(self) -> dict[str, int]:
        """The presses given to `on_input` and not yet released, each with its player."""
        return self.engine.predicted_holds.of(self) if self.predicted else self.holds

    def walk(self) -> Iterator[NodeState]:
        """The node and its descendants, in tree order."""
        waiting = [self]
        while waiting:
            yield (state := waiting.pop())
            if state.children:
                waiting.extend(reversed(state.children))

    def walk_simulated(self) -> Iterator[NodeState]:
        """Of a node that is in no tree: those that a Match would simulate, if it were added."""
        waiting = [] if self.for_players or self.node._node_is_local or self.node.screen_space else [self]
        while waiting:
            yield (state := waiting.pop())
            waiting += [child for child in reversed(state.children) if not child.is_local_under(state)]

    def lineage(self) -> Iterator[NodeState]:
        """The node and its ancestors, nearest first."""
        state: NodeState | None = self
        while state is not None:
            yield state
            state = state.parent

    def height(self) -> int:
        """How many levels the node and its descendants make."""
        levels, level = 0, [self]
        while level:
            levels, level = levels + 1, [child for state in level for child in state.children]
        return levels

    def home(self) -> Tree:
        """Its tree, or an error for the game that asks too soon."""
        if self.tree is None:
            raise RuntimeError(
                f"This {type(self.node).__name__} is not in a View yet. Add it with view.add_child(node), and read "
                "input in on_ready or an update callback, not in __init__. A View must call super().__init__() first."
            )
        return self.tree

    def contexts(self) -> list[Context]:
        own = self.node.input_context
        if not isinstance(own, Context | None):
            raise TypeError(f"{type(self.node).__name__}.input_context must be a Context, such as MENU, not {own!r}.")
        own = self.node._node_context()
        return [own, *self.pushed] if own else list(self.pushed)

    def within(self) -> ReaderContext:
        if self.tree_entry is None:
            return ReaderMode.DEAF
        if self.predicted and not self.world:
            return ReaderMode.PREDICTED
        holders = (each for each in self.lineage() if each.engine is self.engine) if self.world else self.lineage()
        holder, name = next(((each, held[-1].name) for each in holders if (held := each.contexts())), (self, None))
        if self.predicted:
            return name or GAMEPLAY.name
        if name == MENU.name and holder.parent is None and self.home().trees.opened_by_pause:
            return None  # or a MenuView would open another menu on the Pause that closes this one
        return name

    def reader_scope(self) -> ReaderScope:
        if self.known_scope is None:
            source = self.source()
            self.known_scope = source._replace(scope=self.handover.scope) if self.handover else source
        return self.known_scope

    def players_scope(self) -> ReaderScope:
        """What it would read with no bot."""
        if player := self.player_here():
            return self.engine.reader_scope(player, self.within())
        nobody = self.engine.nobody
        return ReaderScope(nobody, nobody.unscoped, self.within())

    def player_here(self) -> int:
        """Whose controls it reads. Online, those of a machine's player are its player 1's, and the rest NOBODY's."""
        player = self.node.player_number
        if online := self._online_above():
            return 1 if player == online.local_player else NOBODY
        return player

    def source(self) -> ReaderScope:
        """Its nearest bot's input, or else its player's."""
        if self.tree_entry and (engine := self.engine).bots.player_states:
            for state in self.lineage():
                if state.for_players or (self.world and state.engine is not engine):
                    break
                if state.drive and (player_state := state.drive.driver.player_state):
                    return ReaderScope(
                        player_state,
                        player_state.ticks_only if self.predicted else player_state.unscoped,
                        self.within(),
                    )
        return self.players_scope()

    def reader(self) -> Input:
        engine, player = self.engine, self.node.player_number
        if self._online_above():
            simulated = (self.world.engine if self.world else engine).reader(player, ReaderMode.PREDICTED)
            return with_history_of(Input(engine, self.reader_scope(), 1), simulated)
        if engine.bots.in_use and (self.handover or self.reader_scope().player_state.player != player):
            return Input(engine, self.reader_scope(), engine.player_state(player).player)
        return engine.reader(player, self.within())

    def _online_above(self) -> Online | None:
        """For a local node that belongs to a player of a session."""
        online = self.world.engine.online if self.world else self.home().engine.online
        if online.local_player is None or self.predicted or (online.in_local_tick and not self.for_players):
            return None
        if self.world:
            return online if is_chosen(self.node, "player_number") else None
        giver = next((each for each in self.lineage() if each.predicted or vars(each.node).get("player_number")), self)
        return online if giver.predicted else None

    def classify(self) -> None:
        """Work out whether it is simulated, after its parent."""
        node, parent = self.node, self.parent
        if self.world and self.world.top is self:
            self.predicted = True
        elif parent and parent.world:
            self.world, self.predicted = parent.world, parent.predicted and not self.is_local_under(parent)
        else:
            follows = node._node_follows_parent and parent is not None and parent.predicted
            self.world, self.predicted = None, node._node_predicted or follows

    def is_local_under(self, parent: NodeState) -> bool:
        node = self.node
        return self.for_players or node._node_is_local or bool(node.screen_space and not parent.node.screen_space)

    def call(self, callback: Callable[[], object]) -> None:
        """One of its own callbacks, which a Match runs as part of its simulation, or apart from it."""
        if self.world is None:
            callback()
        else:
            with run_as(self.world.engine.online if self.predicted else None):
                callback()

    def require_simulation(self, method: str) -> None:
        if self.predicted and self.tree_entry:
            self.engine.online.require_simulation(method)

    def forget_reader(self) -> None:
        self.known_scope = None
        vars(self.node).pop("input", None)

    def set_handover(self, handover: Handover | None) -> None:
        bots = self.engine.bots
        if self.handover:
            bots.leave(self.handover)
        self.handover = handover
        if handover:
            bots.join(handover)
        self.forget_reader()

    def review_handover(self) -> None:
        """A node that has left the tree, or has another player or context, needs no handover, once it has its cuts."""
        handover, engine = self.handover, self.engine
        if handover and self.tree_entry is None:
            self.set_handover(None)
        elif handover and (source := self.source()).scope is not handover.source.scope:
            domains = (engine.tick, engine.frame)
            self.set_handover(Handover(handover.scope, source, domains) if handover.owes_cuts() else None)

    def windows_style(self) -> Style | None:
        """The `widget_style` of `get_root()`, which every View inherits."""
        roots = (each.root for each in self.tree.trees.shown if each.is_the_windows) if self.tree else ()
        return next((root.node.widget_style for root in roots if root not in self.lineage()), None)

    def settings_changed(self) -> None:
        if self.tree:
            self.tree.refresh(self)

    def place(self) -> tuple[NodeState | None, int]:
        """Differs once the node has been removed, even if it was added to the same parent again."""
        return self.parent, self.order

    def link(self, child: NodeState) -> None:
        self.children[child] = None
        self.children_added += 1
        child.parent, child.order = self, self.children_added
        child.freeing = child.is_freed = child.is_let_go = False
        child.moved_by_world = running_world() is not None
        if child.when_used:
            child.when_used()

    def unlink(self, child: NodeState) -> None:
        if child in self.children:
            del self.children[child]
            child.parent, child.moved_by_world = None, running_world() is not None
            for state in child.walk():
                state.pushed = []
                for group in state.groups:
                    state.list_in(group, False)
                state.path = None

    def list_in(self, group: str, is_member: bool) -> None:
        """A tree lists the members of each group, so that a look-up need not search it."""
        if self.tree is None or self.path is None:
            return
        members = self.tree.groups.setdefault(group, set())
        (members.add if is_member else members.discard)(self)
        if not members:
            del self.tree.groups[group]


Layer = int | NodeState  # what is drawn together: one of these three, or a widget with its descendants
WORLD, SCREEN, OVERLAY = range(3)


def state_of(node: Node) -> NodeState:
    return node._node


@attrs.define(eq=False, repr=False)
class TreeEntry:
    """A node in a shown tree, from when it enters until it leaves."""

    state: NodeState
    node: Node
    path: tuple[int, ...]
    running: bool = False
    runs_uncarried: bool = False  # both in one look, for the passes' sake
    paused: bool = False  # it does not run, but still hears `always` actions
    is_top_widget: bool = False
    present: bool = True
    leaving: bool = False
    has_exited: bool = False  # its on_exit_tree has been called
    mode: ProcessMode = ProcessMode.PAUSABLE
    held: list[Context] = attrs.Factory(list)
    # Copies of what lists are built from.
    priority: int = 0
    screen_space: bool = False
    layer: Layer = WORLD
    drawn: bool = True
    area: int | None = None  # the player to whose part of a split screen it keeps
    is_carried: bool = False  # or an ancestor is
    z: float = 0
    sorts_by_y: bool = False
    sorters: tuple[tuple[NodeState, Node], ...] = ()  # see y_sorting.py
    _callbacks: dict[str, Callable[..., Any]] | None = None

    def copy_order(self, above: TreeEntry | None) -> None:
        node = self.node
        self.z, self.sorts_by_y = node.z_index + (above.z if above else 0), bool(node.y_sort_enabled)
        above = (
            above if above and above.screen_space == self.screen_space else None
        )  # a world's sort leaves out the HUD
        sorters = self.sorters = above.sorters if above else ()
        if above and above.sorts_by_y:
            self.state.home().has_sorted_by_y = True
            is_nested = sorters and sorters[-1][1] is above.node
            self.sorters = (*sorters[:-1], (sorters[-1][0], node)) if is_nested else (*sorters, (above.state, node))

    def copy_settings(self, above: TreeEntry | None) -> None:
        node, state = self.node, self.state
        inherited = above.mode if above and above.state.world is state.world else ProcessMode.PAUSABLE
        self.mode = inherited if node.process_mode is ProcessMode.INHERIT else node.process_mode
        self.priority, self.screen_space = node.process_priority, bool(node.screen_space)
        self.area = node.player_number if self.screen_space and is_chosen(node, "player_number") else None
        self.drawn, self._callbacks = node.drawn_by_tree, None
        self.is_carried = bool(state.local or node._node_is_polled or (above and above.is_carried))
        self.copy_order(above)
        if not self.screen_space:
            self.layer = WORLD
        elif state.for_players or state.is_overlay:
            self.layer = OVERLAY if state.is_overlay else state
        else:
            self.layer = above.layer if above and above.screen_space else SCREEN

    def callbacks(self) -> dict[str, Callable[..., Any]]:
        """Those that the node defines."""
        if self._callbacks is None:
            self._callbacks = self.node._node_callbacks()
        return self._callbacks


_Select = Callable[[TreeEntry], tuple[Any, T] | None]  # a node's rank and its item, or None to leave it out


class _SortedNodes(Generic[T]):
    """A list that is mended as nodes come and go, since a game may spawn a few among thousands each frame."""

    def __init__(self, select: _Select[T], entries: Iterable[TreeEntry], by_depth: bool) -> None:
        self._select, self.by_depth = select, by_depth
        self._waiting = {entry.state: entry for entry in entries}  # asked late, since on_ready may yet set a callback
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
        for state, entry in list(self._waiting.items()):
            if selected := self._select(entry):
                key = (selected[0], *entry.path)
                index = bisect.bisect_left(self._keys, key)
                self._key_of[state] = key
                self._keys.insert(index, key)
                self._items.insert(index, selected[1])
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


class Drawer(Protocol):
    """See drawing.py."""

    def draw(self, layer: Layer) -> None: ...


class Trees:
    """What the trees of one loop share. Two can be shown at once: the window's own, and a View's under it."""

    def __init__(self) -> None:
        self.shown: list[Tree] = []  # the topmost first
        self.widgets: list[NodeState] = []  # those that are open, the topmost last
        self.opened_by_pause: set[NodeState] = set()  # the menus among them that the next Pause closes
        self.overlays = 0  # how many are shown
        self.passes_running = 0
        self.free_queue: OrderedDict[NodeState, Online | None] = OrderedDict()  # with the simulation that asked

    def set_opened_by_pause(self, menu: NodeState, is_so: bool) -> None:
        if is_so != (menu in self.opened_by_pause):
            self.opened_by_pause ^= {menu}
            for tree in self.shown:
                for state in tree.root.walk() if tree.root.tree_entry and MENU in tree.root.tree_entry.held else ():
                    state.forget_reader()

    @contextlib.contextmanager
    def running_a_pass(self) -> Iterator[None]:
        self.passes_running += 1
        try:
            yield
        finally:
            self.passes_running -= 1
            if self.free_queue and not self.passes_running:
                self._free_queued()

    def _free_queued(self) -> None:
        """All of them, even if one raises. It counts as a pass, or each on_exit_tree that adds a node would recurse."""
        self.passes_running += 1
        try:
            with contextlib.ExitStack() as steps:
                steps.callback(self._free_next, steps)
        finally:
            self.passes_running -= 1

    def _free_next(self, steps: contextlib.ExitStack) -> None:
        if self.free_queue:
            steps.callback(self._free_next, steps)
            state, online = self.free_queue.popitem(last=False)
            if online is running.online:
                state.node._node_free()
            else:
                with run_as(online):
                    state.node._node_free()


class Tree:
    def __init__(self, root: RootNode, loop: Loop, has_window: bool) -> None:
        self.root, self._view = state_of(root), root
        self.loop, self.queue, self.has_window = loop, loop.queue, has_window
        self.system, self.engine, self.size = loop.system, loop.engine, loop.size
        self.delivery, self.cursor = loop.queue.delivery, loop.queue.delivery.cursor
        self.areas = Areas(loop.size, lambda: (state.node for state in self.root.walk()))
        self.stage, self.trees = self.delivery.stage, loop.parts[Trees]
        self.running_a_pass, self.free_queue = self.trees.running_a_pass, self.trees.free_queue
        self.drawer: Drawer | None = None  # None with no window
        self.targets: Targets | None = None  # None until it has had a target or a targeter
        self.tick_targets: Targets | None = None  # the same for predicted targeters
        self.parts: Final = Memo()  # what its stock nodes share: `parts[Kind]` is its one `Kind()`
        self.cache: Final = Memo()  # what is worked out from its nodes and their settings; emptied when those change
        self._sorted_nodes: dict[object, _SortedNodes[Any]] = {}
        self.is_the_windows = False  # and not a View's
        self.drawn_camera: Camera2D | None = None  # of a split screen, while what the world carries is drawn for it
        self.has_sorted_by_y = False  # until then, nobody need look for what to sort
        self.is_paused = False
        self._paused_by_game = False
        self.online_player: int | None = None  # as its nodes last knew it
        self.shown_at = 0  # the frame
        self.before_showing: list[Callable[[], None]] = []  # each is called once
        self.in_a_tick = False
        self.left_between_ticks: list[NodeState] = []  # predicted nodes that may be owed a release
        self.cameras: dict[NodeState, bool] = {}  # the camera nodes, and whether each has had an update yet
        self.groups: dict[str, set[NodeState]] = {}
        self.unsettled: dict[TreeEntry, None] = {}  # the nodes that are carried or polled. See carrying.py
        self.root.path = ()
        self.adopt(self.root)

    def entries(self) -> list[TreeEntry]:
        """In tree order."""
        return self.cache[self._find_entries]

    def sorted_nodes(self, name: object, select: _Select[T], by_depth: bool = False) -> list[T]:
        """The list of this name, by rank and then in tree order. `by_depth`: it depends on the order of drawing."""
        if name not in self._sorted_nodes:
            self._sorted_nodes[name] = _SortedNodes(select, self.entries(), by_depth)
        return self._sorted_nodes[name].items()

    def cached(self, make: Callable[[Tree], T]) -> T:
        """`make(tree)`, and the same again until the tree changes."""
        cache: dict[Any, Any] = self.cache
        found: T | None = cache.get(make)
        return cache.setdefault(make, make(self)) if found is None else found

    def is_shown(self) -> bool:
        return self.root.tree_entry is not None and not self.root.tree_entry.leaving

    def in_world(self, position: Vec2, camera: Projector | None = None) -> Vec2:
        camera = camera or self.areas.camera_at(position) or self._view.world_camera
        return position if camera is None else Vec2(*camera.unproject(position)[:2])

    def camera_of(self, player: int | None) -> Projector | None:
        return self.areas.camera_of(player) or self._view.world_camera

    def shows_world_at(self, position: Vec2) -> bool:
        return self.areas.shows(position, self._view.world_camera)

    def place_cameras(self) -> None:
        for state, has_updated in self.cameras.items():
            if not has_updated:
                state.node._node_carry()
                state.node._node_place()
            elif state.tree_entry and not state.tree_entry.running:
                state.node._node_fit()

    def set_paused(self, paused: bool) -> None:
        self._paused_by_game = paused
        self.review_pause()

    def pause_world(self, entry: TreeEntry | None) -> None:
        """Every shown tree is paused until this entry ends. A View that does so does not pause itself."""
        self.stage.pauses.add(entry)
        for tree in list(self.trees.shown):
            tree.review_pause()

    def review_pause(self) -> None:
        by_widget = self in self.trees.shown and any(each is not self.root.tree_entry for each in self.stage.pauses)
        if self.is_paused != (self._paused_by_game or by_widget):
            self.is_paused = not self.is_paused
            for entry in self.entries():
                self.decide_running(entry)

    def review_online(self) -> None:
        """A session has begun or ended."""
        self.online_player = self.engine.online.local_player
        self.refresh(self.root)

    def decide_running(self, entry: TreeEntry) -> None:
        was_running, state, mode, is_paused = entry.running, entry.state, entry.mode, self.is_paused
        if state.predicted:  # nothing local stops a simulation
            is_paused = state.world.is_paused if state.world else is_paused and self.online_player is None
        wanted = ProcessMode.WHEN_PAUSED if is_paused else ProcessMode.PAUSABLE
        is_on_top = entry.is_top_widget and mode is not ProcessMode.DISABLED
        entry.running = entry.present and (state is self.root or mode in (wanted, ProcessMode.ALWAYS) or is_on_top)
        entry.runs_uncarried = entry.running and not entry.is_carried
        entry.paused = entry.present and not (entry.running or state.predicted) and mode is ProcessMode.PAUSABLE
        if was_running and not entry.running:
            entry.node._node_stopped()

    def adopt(self, top: NodeState) -> None:
        """The node and its descendants are this tree's now, and enter if it is shown."""
        for state in top.walk():
            state.tree = self
            state.classify()
            if state.parent and state.parent.path is not None:
                state.path = (*state.parent.path, state.order)
            for group in state.groups:
                state.list_in(group, True)
            if state.drive:
                state.drive.driver.attach(state.engine.bots)
            state.forget_reader()
        if top.parent and top.parent.tree_entry and not top.parent.tree_entry.leaving and self._may_enter(top):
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
        entry = state.tree_entry
        if entry and not state.children and not self.queue.timed:  # the usual case, and an ExitStack is slow
            entry.leaving = True
            try:
                self._call_exit(entry)
            finally:
                self._end(entry)
        elif entry:
            with contextlib.ExitStack() as steps:
                steps.callback(self._leave, entry, steps)
                self._catch_up(state)

    def cut_holds(self, state: NodeState) -> None:
        """Give `on_input` every release that it is owed, as an interruption."""
        with contextlib.ExitStack() as steps:
            for action in reversed(state.heard_down):
                steps.callback(self._cut, state, action)

    def release_for_leaving(self, state: NodeState) -> None:
        """A game that loads its state removes predicted nodes too, and that must change nothing in the simulation."""
        if not state.heard_down or (state.predicted and state.engine.predicted_holds.just_loaded):
            return
        may_roll_back = self.engine.online.is_on or self.engine.predicted_holds.was_saved
        if state.predicted and not state.world and may_roll_back and not (self.in_a_tick and self.is_shown()):
            self.left_between_ticks.append(state)
        else:
            self.cut_holds(state)

    def refresh(self, top: NodeState) -> None:
        """A setting of this node has changed."""
        self.cache.clear()
        self.areas.review()
        for state in top.walk():
            if state.world:
                self._classify_anew(state)
            state.forget_reader()
            if state.tree_entry:
                self.changed(state)
                self._apply_settings(state.tree_entry)
                state.review_handover()

    def reorder(self, top: NodeState) -> None:
        """A `refresh` for the order of drawing alone, which a game may change for many nodes in each frame."""
        self.cache.clear()
        lists = [each for each in self._sorted_nodes.values() if each.by_depth]
        for state in top.walk():
            if state.tree_entry:
                state.revision = next(_REVISIONS)
                state.tree_entry.copy_order(state.parent.tree_entry if state.parent else None)
                for sorted_nodes in lists:
                    sorted_nodes.review(state)

    def copy_settings(self, entry: TreeEntry) -> None:
        state = entry.state
        entry.copy_settings(state.parent.tree_entry if state.parent else None)
        if state.local or entry.node._node_is_polled:
            self.unsettled[entry] = None
        else:
            self.unsettled.pop(entry, None)
        self.decide_running(entry)

    def _may_enter(self, state: NodeState) -> bool:
        """A Match plays on in a hidden View, without its local nodes."""
        return not state.world or state.predicted or self.is_shown()

    def _classify_anew(self, state: NodeState) -> None:
        """It may have been put in `screen_space`, and then holds its contexts in the other engine."""
        was, entry = state.predicted, state.tree_entry
        state.classify()
        if entry and state.predicted != was:
            state.predicted = was
            self._hold(entry, [])
            state.predicted, state.moved_by_world = not was, True

    def _find_entries(self) -> list[TreeEntry]:
        return [state.tree_entry for state in self.root.walk() if state.tree_entry]

    def _cut(self, state: NodeState, action: str) -> None:
        if (player := state.heard_down.pop(action, None)) is None:
            return
        if state.tree_entry and state.tree_entry.is_carried:
            state.node._node_carry()
        event = InputEvent(action, player, pressed=False, interrupted=True)
        state.call(lambda: state.node.on_input(event))

    def _catch_up(self, top: NodeState) -> None:
        """The switch would do this too, but with the nodes half in the tree."""
        if self.queue.timed and any(state.node.input_context or state.pushed for state in top.walk()):
            self.engine.host.catch_up()

    def changed(self, state: NodeState) -> None:
        self.cache.clear()
        for sorted_nodes in self._sorted_nodes.values():
            sorted_nodes.review(state)

    def _enter(self, top: NodeState) -> None:
        entry = self._begin(top)
        waiting = [(entry, child) for child in reversed(top.children)]
        while waiting:
            above, state = waiting.pop()
            is_due = above.present and state.parent is above.state and state.tree_entry is None and not state.is_let_go
            if is_due and self._may_enter(state):
                entry = self._begin(state)
                waiting += [(entry, child) for child in reversed(state.children)]

    def _ready(self, top: NodeState) -> None:
        waiting = [(top, False)]
        while waiting:
            state, children_done = waiting.pop()
            if not children_done:
                waiting += [(state, True), *((child, False) for child in reversed(state.children))]
            elif state.tree_entry and not state.ready:
                state.ready = True
                if state.tree_entry.is_carried:
                    state.node._node_carry()
                state.call(state.node.on_ready)

    def _leave(self, entry: TreeEntry, steps: contextlib.ExitStack) -> None:
        """The steps run last to first, and a child's step adds its own.

        A callback may remove a node that is leaving, to put it elsewhere. So each step does its work only once.
        """
        if entry.present:
            entry.leaving = True
            steps.callback(self._end, entry)
            steps.callback(self._call_exit, entry)
            for child in entry.state.children:
                if child.tree_entry and child.world is entry.state.world:  # a Match sees to its own world
                    steps.callback(self._leave, child.tree_entry, steps)

    def _call_exit(self, entry: TreeEntry) -> None:
        try:
            try:
                if entry.present:
                    self.release_for_leaving(entry.state)
            finally:
                if entry.present:
                    entry.state.call(entry.node._node_leaving)
        finally:
            if not entry.has_exited:
                entry.has_exited = True
                if entry.is_carried:
                    entry.node._node_carry()
                entry.state.call(entry.node.on_exit_tree)

    def _begin(self, state: NodeState) -> TreeEntry:
        watch_settings(type(state.node))  # a class attribute may have been assigned since the class was made
        if state.for_players:
            self.engine.online.refuse_from_simulation("open a widget")
        entry = state.tree_entry = TreeEntry(state, state.node, state.path or ())
        self.changed(state)
        state.forget_reader()
        if state.drive:
            state.drive.entered()
        self.trees.overlays += state.is_overlay
        self._apply_settings(entry)
        if entry.is_carried:
            state.node._node_carry()
        state.call(state.node._node_entered)
        self.changed(state)  # a stock node's hook may have read a list, and then changed what that is built from
        state.call(state.node.on_enter_tree)
        return entry

    def _end(self, entry: TreeEntry) -> None:
        if not entry.present:
            return
        state = entry.state
        entry.running = entry.runs_uncarried = entry.paused = entry.present = False
        state.tree_entry = None
        self.trees.overlays -= state.is_overlay
        self.unsettled.pop(entry, None)
        self.changed(state)
        state.forget_reader()
        state.review_handover()
        if state.drive:
            state.drive.left()
        try:
            try:
                if entry in self.stage.pauses:
                    self.stage.pauses.remove(entry)
                    for tree in (self, *self.trees.shown):
                        tree.review_pause()
            finally:
                state.call(state.node._node_left)
        finally:
            self._hold(entry, [])

    def _apply_settings(self, entry: TreeEntry) -> None:
        node = entry.node
        self.engine.player_state(node.player_number)
        if self.areas.cameras and "player_number" in vars(node):
            self.areas.review(node.player_number)
        if not isinstance(node.process_mode, ProcessMode):
            raise TypeError(
                f"process_mode must be a ProcessMode, such as ProcessMode.ALWAYS, not {node.process_mode!r}."
            )
        entry.state.revision = next(_REVISIONS)
        self.copy_settings(entry)
        self._hold(entry, entry.state.contexts())

    def _hold(self, entry: TreeEntry, contexts: list[Context]) -> None:
        """The new ones first, so that nothing below hears input in between."""
        if not (contexts or entry.held):
            return
        engine = entry.state.engine
        for context in contexts:
            if context not in entry.held:
                engine.host.catch_up()  # its callbacks may raise, which must not be halfway through the push
            if context not in entry.held and entry.present:
                engine.holders.hold((entry, context), context)
                entry.held.append(context)
        for context in [each for each in entry.held if each not in contexts]:
            entry.held.remove(context)
            engine.holders.let_go((entry, context), context)

"""InputNode and PredictedNode, which a game subclasses, and the Timer that any node can make."""

from __future__ import annotations

import functools
import inspect
import itertools
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, TypeVar, overload

import arcade
from arcade.types import Point2

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.nodes.tree import carrying, visibility
from floptle_arcade.nodes.tree.calls import describe_call
from floptle_arcade.nodes.tree.driving import take_over
from floptle_arcade.nodes.tree.settings import ProcessMode, watch_settings
from floptle_arcade.nodes.tree.spelling import check_callbacks, check_spelling, is_games
from floptle_arcade.nodes.tree.tree import InputEvent, NodeState, running_world, state_of
from floptle_arcade.players.slots import PadEvent
from floptle_arcade.routing.contexts import Context
from floptle_arcade.state.bots import Bot
from floptle_arcade.state.input import Input
from floptle_arcade.state.prediction import run_as, running
from floptle_arcade.system import InputSystem
from floptle_arcade.ui.style import DEFAULT, Style

if TYPE_CHECKING:  # the only imports that go upward: editors must know what `get_view()` and `match` give
    from floptle_arcade.nodes.match import Match
    from floptle_arcade.nodes.tree.view import InputView

P = ParamSpec("P")
T = TypeVar("T")
N = TypeVar("N", bound="InputNode")
V = TypeVar("V", bound="InputView")

_MOST_LEVELS = 1000  # what a node inherits is looked up through its ancestors, so each level slows all below it
_PATH = operator.attrgetter("path")
_CALLBACKS = (
    "on_fixed_update", "on_input", "on_update", "on_late_update", "on_draw", "on_pad_event",
    "_node_fixed_update", "_node_update", "_node_draw",
)  # fmt: skip
_NO_SUPER = "{}.__init__ must call super().__init__(...) first, since it is a sprite."
_SHORTEST_REPEAT = 0.001
_calling_frame = sys._getframe  # noqa: SLF001
_ROUNDING = 1e-9  # sixty sixtieths must make a second


class _MatchAbove:
    """Not a property, so that a game may keep something else under the name."""

    def __get__(self, node: InputNode | None, owner: type | None = None) -> Match | None:
        world = None if node is None else node._node.world or running_world()  # noqa: SLF001
        return world.holder if world else None


class InputNode:
    """Something that reads input and is called each tick and frame. It mixes into a Sprite, or stands alone.

    It has no `__init__`, and no callback needs `super()`.
    """

    if TYPE_CHECKING:
        player_number: int
        """Whose input this node reads. Inherited from its parent, else 1."""
        input_context: Context | None
        """Pushed while the node is in a shown tree. The node and its descendants read within it."""
        process_mode: ProcessMode
        process_priority: int
        """Lower runs first. Equals run in tree order."""
        screen_space: bool
        """Drawn over the world, and not through the View's `world_camera`. Inherited."""
        drawn_by_tree: bool
        """False for a sprite that the game draws in a list of its own."""
        visible = True  # with an annotation, pyright would say that it clashes with a Sprite's property
        """False hides the node and its descendants, also from the pointer. They still update."""
        z_index: int
        """Higher is drawn in front. It is added to the parent's. Equals are drawn in tree order."""
        y_sort_enabled: bool
        """True draws the children that have a lower `bottom` in front."""
        local_position: Point2 | None
        """Where its nearest ancestor that has a position carries it. With None, it is not carried."""
        local_angle: float | None
        """Degrees clockwise from that ancestor's angle. With None, it neither turns nor flips with it."""
        widget_style: Style | None
        """How the widgets and prompts under it look and sound. Inherited, and by every View from `get_root()`."""
        _node_is_polled: ClassVar[bool]
        _node_library_visible: ClassVar[Any]

    # Private names here all begin with _node, to stay out of the way of a game's own.
    _node_predicted = False
    _node_follows_parent = False
    _node_is_local = False
    _node_rolls_back: tuple[str, ...] = ()
    _node_keeps_pose = True
    _node_is_widget = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if any(base.__module__.startswith("arcade.gui.widgets") for base in cls.__mro__):
            raise TypeError(
                f"{cls.__name__} cannot be both an InputNode and an arcade.gui widget: each has its own parent, "
                "children and on_update. Make it a node that owns the widget."
            )
        watch_settings(cls)
        remove = getattr(cls, "remove_from_sprite_lists", None)
        if remove is not None and not hasattr(remove, "frees_node"):
            cls.remove_from_sprite_lists = _freeing(remove)  # type: ignore[attr-defined]
        if issubclass(cls, arcade.BasicSprite) and "__init__" in vars(cls) and is_games(cls):
            setattr(cls, "__init__", _naming_a_missing_super(cls.__init__))  # noqa: B010  pyright would believe it

    @functools.cached_property
    def _node(self) -> NodeState:
        check_spelling(type(self))
        return NodeState(self, self._node_predicted, for_players=self._node_is_widget)

    @functools.cached_property
    def input(self) -> Input:
        """This node's player's input, within its context. It reads neutral while the node is not in a shown tree."""
        return self._node.reader()

    @property
    def input_system(self) -> InputSystem:
        """The InputSystem of this node's window. While a Match simulates the node, it is the match's own."""
        world = running_world()
        return world.system if world else self._node.home().system

    match = _MatchAbove()
    """The Match whose world this node is in. None offline."""

    @property
    def parent(self) -> InputNode | None:
        """The node that this one was added to."""
        return self._node.parent.node if self._node.parent else None  # type: ignore[return-value]

    @property
    def children(self) -> tuple[InputNode, ...]:
        """The nodes that were added to this one, in order."""
        return tuple(child.node for child in self._node.children)  # type: ignore[misc]

    @overload
    def get_view(self) -> InputView: ...
    @overload
    def get_view(self, kind: type[V]) -> V: ...
    def get_view(self, kind: type[Any] = object) -> Any:
        """The View at the root of this node's tree. With `get_view(Game)`, an editor knows that it is a `Game`."""
        view = self._node.home().root.node
        if not isinstance(view, kind):
            raise TypeError(f"This {type(self).__name__} is in a {type(view).__name__}, not in a {kind.__name__}.")
        return view

    def add_child(self, node: N, player_number: int | None = None) -> N:
        """Add a node as the last child, and return it."""
        _check_child(self, node)
        child, world = state_of(node), running_world() or self._node.world
        if child.parent is not None and not (child.for_players and running_world()):  # a widget may be open here only
            raise ValueError(f"This {type(node).__name__} already has a parent. Call node.reparent(parent).")
        check_callbacks(type(node), self._node)
        if player_number is not None:
            node.player_number = player_number
        if world and world.takes(self._node, child):
            return node
        self._node.link(child)
        place = child.place()
        try:
            visibility.review(child)
            carrying.added(child)
            if tree := self._node.tree:
                tree.adopt(child)
        except BaseException:
            if child.place() == place and not child.tree_entry:  # or else a node that it freed has raised
                _unlink(self._node, child)
            raise
        return node

    def remove_child(self, node: InputNode) -> None:
        """Take a child out of the tree at once. It can be added again."""
        if getattr(node, "parent", None) is not self:
            raise ValueError(f"This {type(node).__name__} is not a child of this {type(self).__name__}.")
        child = state_of(node)
        if child.world and child.world is self._node.world:
            child.require_simulation("remove_child()")
        place, child.is_let_go = child.place(), True
        try:
            if tree := self._node.tree:
                tree.exit(child)
        finally:
            if child.place() == place:  # or else its on_exit_tree has moved it
                _unlink(self._node, child)

    def reparent(self, new_parent: InputNode) -> None:
        """Move to another parent, also in another View, and stay in the same place in the world."""
        if not isinstance(new_parent, InputNode):
            raise TypeError(f"reparent() takes a node or an InputView, not {brief(new_parent)}.")
        state = self._node
        if state.parent is state_of(new_parent):
            return
        _check_child(new_parent, self)
        pose = carrying.world_pose(state)
        if parent := state.parent:
            parent.node.remove_child(self)  # type: ignore[attr-defined]
            if state.parent or state.is_freed:  # its on_exit_tree had other plans
                return
        carrying.keep_pose(state, pose, state_of(new_parent))
        new_parent.add_child(self)

    def find_child(self, kind: type[T]) -> T | None:
        """The first descendant of this class, in tree order."""
        return next(_of_kind(kind, self._node.walk(), skip=1), None)

    def find_children(self, kind: type[T]) -> list[T]:
        """Every descendant of this class, in tree order."""
        return list(_of_kind(kind, self._node.walk(), skip=1))

    def find_parent(self, kind: type[T]) -> T | None:
        """The nearest ancestor of this class."""
        return next(_of_kind(kind, self._node.lineage(), skip=1), None)

    def add_to_group(self, group: str) -> None:
        """Join a group. The node stays a member when it is moved."""
        if _group(group) not in self._node.groups:
            self._node.groups += (group,)
            self._node.list_in(group, True)

    def remove_from_group(self, group: str) -> None:
        """Leave a group, if the node is in it."""
        self._node.list_in(_group(group), False)
        self._node.groups = tuple(each for each in self._node.groups if each != group)

    def is_in_group(self, group: str) -> bool:
        """Has it joined this group?"""
        return _group(group) in self._node.groups

    @overload
    def get_nodes_in_group(self, group: str) -> list[InputNode]: ...
    @overload
    def get_nodes_in_group(self, group: str, kind: type[T]) -> list[T]: ...
    def get_nodes_in_group(self, group: str, kind: type[Any] = object) -> list[Any]:
        """The members under `get_root()` and in this node's View, in tree order. With a class, only those of it."""
        return list(_of_kind(kind, _members(self._node, _group(group))))

    def create_timer(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Call `action()` after so long. The Timer is a child of this node, and frees itself once it has stopped."""
        return self.add_child(_TimerForOneUse(seconds, action))

    def call_once(self, function: Callable[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Call it now, unless this is a tick that a rollback runs again. For sounds, and all else that is for show."""
        if not callable(function):
            raise TypeError(f"call_once() takes a function, not {brief(function)}. Pass `sound.play`, with no ().")
        online = running.online
        if online and online.world:
            online.world.note_call(function)
        if online is None or online.once.is_new(*describe_call(self, function, args, kwargs, _calling_frame(1))):
            with run_as(None):
                function(*args, **kwargs)

    def queue_free(self) -> None:
        """Remove this node and its descendants, also from their sprite lists, when the running pass ends."""
        tree = self._node.tree
        if self._node.world:
            self._node.require_simulation("queue_free()")
        if tree and tree.trees.passes_running:
            tree.free_queue[self._node] = running.online
        else:
            self._node_free()

    def push_context(self, context: Context) -> None:
        """Hold a context for a while. The node and its descendants read within it until it is popped."""
        if not isinstance(context, Context):
            raise TypeError(f"push_context() takes a Context, not {context!r}.")
        state, before = self._node, self._node.pushed
        if state.world:
            state.require_simulation("push_context()")
        state.pushed = [
            *(each for each in before if (each.name, each.player) != (context.name, context.player)),
            context,
        ]
        try:
            self._node.settings_changed()
        except Exception:
            state.pushed = before
            self._node.settings_changed()
            raise

    def pop_context(self, context: Context | str | None = None) -> bool:
        """Let go of a context that this node pushed, by default the latest. False if it holds no such context."""
        name = context.name if isinstance(context, Context) else context
        matches = [each for each in self._node.pushed if name in (None, each.name)]
        if matches and self._node.world:
            self._node.require_simulation("pop_context()")
        if matches:
            self._node.pushed = [each for each in self._node.pushed if each is not matches[-1]]
            self._node.settings_changed()
        return bool(matches)

    def drive(self) -> Bot:
        """Hand this node and its descendants to a bot, until `bot.stop()`. If it has one already, that is returned."""
        return take_over(self._node)

    def on_enter_tree(self) -> None:
        """The node is now in a shown tree. Parents come first."""

    def on_ready(self) -> None:
        """The node is shown for the first time, and its children are ready."""

    def on_exit_tree(self) -> None:
        """The node is being removed, or its View hidden. Children come first. It may move itself elsewhere."""

    def on_fixed_update(self, delta_time: float) -> None:
        """Each fixed tick. Move things here."""

    def on_input(self, event: InputEvent) -> bool | None:
        """Each press of the frame, last node first until one returns True, and the release of each press it got."""

    def on_update(self, delta_time: float) -> bool | None:
        """Each frame."""

    def on_late_update(self, delta_time: float) -> None:
        """Each frame, after every `on_update`. Move cameras here."""

    def on_draw(self) -> bool | None:
        """Draw, in tree order, when the View calls `draw_tree`."""

    def on_pad_event(self, event: PadEvent) -> None:
        """A pad was connected or disconnected. Paused nodes hear this too, but a PredictedNode does not."""

    # The rest of the tree's `Node`, which says when each is called. The stock nodes override these.
    def _node_fixed_update(self, delta_time: float) -> None: ...
    def _node_update(self, delta_time: float) -> None: ...
    def _node_draw(self) -> None: ...
    def _node_place(self) -> None: ...
    def _node_fit(self) -> None: ...
    def _node_entered(self) -> None: ...
    def _node_stopped(self) -> None: ...
    def _node_leaving(self) -> None: ...
    def _node_left(self) -> None: ...

    def _node_carry(self) -> None:
        carrying.carry_lineage(self._node)

    def _node_setting_changed(self, name: str) -> None:
        state = self._node
        if name == "visible":
            visibility.review(state)
        elif name in ("local_position", "local_angle"):
            carrying.changed(state)
        elif name in ("z_index", "y_sort_enabled"):
            if state.tree:
                state.tree.reorder(state)
        elif name != "widget_style":
            state.settings_changed()

    def _node_style(self) -> Style:
        return self.widget_style or DEFAULT

    def _node_take_style(self, style: Style | None) -> None:
        """For a `style=` argument. With none, the class's own `widget_style` stays."""
        if style is not None:
            self.widget_style = style

    def _node_context(self) -> Context | None:
        return self.input_context

    def _node_callbacks(self) -> dict[str, Callable[..., Any]]:
        defaults, found = vars(InputNode), {}
        for name in _CALLBACKS:
            if getattr(callback := getattr(self, name), "__func__", None) is not defaults[name]:
                found[name] = callback
        return found

    def _node_free(self, sprite_done: bool = False) -> None:
        family = list(self._node.walk())
        for state in family:
            state.freeing = True
        try:
            if self._node.parent and isinstance(parent := self._node.parent.node, InputNode):
                parent.remove_child(self)
        finally:
            # A node that on_exit_tree has put elsewhere lives on.
            for state in [each for top in family if top.parent is None for each in top.walk()]:
                state.is_freed = True
                for signal in list(state.signals or ()):
                    signal._node_freed(state.node)  # noqa: SLF001
                if hasattr(state.node, "remove_from_sprite_lists") and not (sprite_done and state is self._node):
                    state.freeing = True
                    state.node.remove_from_sprite_lists()
                    state.freeing = False
            for state in family:
                state.freeing = False


watch_settings(InputNode)


class PredictedNode(InputNode):
    """A node that rollback can simulate again.

    `on_input` and `on_update` run on the tick clock. It reads the tick domain, whatever the contexts above it.
    What only one machine knows reads neutral: raw polls, the pointer, the player's devices and their hints.
    """

    _node_predicted = True


class Timer(InputNode):
    """Calls `action()` after `seconds`, or with `repeat=True` every `seconds`. It counts ticks, and can be paused."""

    _node_follows_parent = True
    _node_rolls_back = ("_Timer__seconds", "_Timer__left", "_Timer__started_in")

    def __init__(
        self,
        seconds: float,
        action: Callable[[], object] | None = None,
        *,
        repeat: bool = False,
        autostart: bool = True,
    ) -> None:
        _check_action(action)
        self.__action, self.__repeat = action, repeat
        self.__seconds = self.__checked(seconds)
        self.__left = self.__seconds if autostart else None
        self.__started_in: int | None = None  # a tick, which does not count

    @property
    def is_running(self) -> bool:
        """Is it yet to fire? A pause does not change this."""
        return self.__left is not None

    @property
    def time_left(self) -> float:
        """Seconds until it fires, or 0 if it is stopped."""
        return max(0.0, self.__left or 0.0)

    def start(self, seconds: float | None = None) -> None:
        """Count from the beginning. `seconds` replaces the length, for later rounds too."""
        self._node.require_simulation("start()")
        if seconds is not None:
            self.__seconds = self.__checked(seconds)
        self.__left = self.__seconds
        self.__started_in = self._node.engine.tick.passes if self._node.tree else None

    def stop(self) -> None:
        """Stop without firing."""
        self._node.require_simulation("stop()")
        self.__left = None

    def _node_fixed_update(self, delta_time: float) -> None:
        tree, entry = self._node.home(), self._node.tree_entry
        started_in, self.__started_in = self.__started_in, None
        if self.__left is None or started_in == self._node.engine.tick.passes:
            return
        self.__left -= delta_time
        while self.__left is not None and self.__left <= _ROUNDING and entry and entry.running:
            if any(each in tree.free_queue for each in self._node.lineage()):
                return
            self.__left = self.__left + self.__seconds if self.__repeat else None
            if self.__action:
                self.__action()
            if self.__started_in is not None:  # the action began it again
                return

    def __checked(self, seconds: float) -> float:
        if checks.seconds(seconds, "A Timer's length") < _SHORTEST_REPEAT and self.__repeat:
            raise ValueError(
                f"A Timer that repeats needs {_SHORTEST_REPEAT} seconds or more. For every tick, use on_fixed_update."
            )
        return seconds


class _TimerForOneUse(Timer):
    def start(self, seconds: float | None = None) -> None:
        if self._node.is_freed:
            raise RuntimeError("This timer has freed itself. Call create_timer again, or add a Timer to keep.")
        super().start(seconds)

    def _node_fixed_update(self, delta_time: float) -> None:
        try:
            super()._node_fixed_update(delta_time)
        finally:
            if not self.is_running:
                self.queue_free()


def _check_action(action: object) -> None:
    if action is None:
        return
    if not callable(action):
        raise TypeError(f"A Timer's action must be a function, not {brief(action)}. Pass `spawn`, not `spawn()`.")
    try:
        inspect.signature(action).bind()
    except TypeError as error:
        raise TypeError(
            f"A Timer calls its action with no arguments, not even delta_time ({error}). Remove it, or use a lambda."
        ) from None
    except ValueError:  # some built-in functions have no signature
        pass


def _unlink(parent: NodeState, child: NodeState) -> None:
    parent.unlink(child)
    if child.is_hidden:
        visibility.review(child)


def _group(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f'A group has a name, such as "enemies", not {brief(name)}.')
    return name


def _members(state: NodeState, group: str) -> list[NodeState]:
    if (tree := state.tree) is None:
        *_, top = state.lineage()
        return [each for each in top.walk() if group in each.groups]
    shown = tree.trees.shown
    trees = shown if tree in shown else [*(each for each in shown if each.is_the_windows), tree]
    return [member for each in trees for member in sorted(each.groups.get(group, ()), key=_PATH)]


def _of_kind(kind: type[T], states: Iterable[NodeState], skip: int = 0) -> Iterator[T]:
    try:
        isinstance(None, kind)
    except TypeError:
        raise TypeError(f"Nodes are found by their class, as in find_child(Enemy), not by {brief(kind)}.") from None
    return (state.node for state in itertools.islice(states, skip, None) if isinstance(state.node, kind))


def _check_child(parent: InputNode, node: InputNode) -> None:
    kind = node.__name__ if isinstance(node, type) else type(node).__name__
    if isinstance(node, type):
        raise TypeError(f"add_child() takes a node, not a class. Write add_child({kind}()).")
    if not isinstance(node, InputNode):
        raise TypeError(f"A {kind} is not an InputNode. Mix one in: class Thing(InputNode, {kind}).")
    if isinstance(node, arcade.BasicSprite) and not hasattr(node, "sprite_lists"):
        raise TypeError(_NO_SUPER.format(kind))
    if (tree := state_of(node).tree) and tree.root.node is node:
        raise ValueError(f"A {kind} is the root of its own tree. Show it with window.show_view().")
    above = list(state_of(parent).lineage())
    if state_of(node) in above:
        raise ValueError(f"A {kind} cannot be a child of itself or of its own descendant.")
    if len(above) + state_of(node).height() > _MOST_LEVELS:
        raise ValueError(
            f"Adding this {kind} would make the tree more than {_MOST_LEVELS:,} levels deep. For a long chain, such "
            "as a rope or a snake, add each link to the same parent, and not to the link before it."
        )


def _naming_a_missing_super(init: Callable[..., None]) -> Callable[..., None]:
    """arcade's own error speaks of one of its private attributes."""

    @functools.wraps(init)
    def checked(self: object, /, *args: Any, **kwargs: Any) -> None:
        try:
            init(self, *args, **kwargs)
        except AttributeError as error:
            if error.obj is self and str(error.name).startswith("_") and not hasattr(self, "sprite_lists"):
                raise TypeError(_NO_SUPER.format(type(self).__name__)) from error
            raise

    return checked


def _freeing(remove: Callable[[Any], None]) -> Callable[[Any], None]:
    """`Sprite.kill` is this method too. Wrapping it on the class works in either base order."""

    @functools.wraps(remove)
    def remove_from_sprite_lists(self: InputNode) -> None:
        remove(self)
        if not self._node.freeing:
            self._node_free(sprite_done=True)

    remove_from_sprite_lists.frees_node = True  # type: ignore[attr-defined]
    return remove_from_sprite_lists

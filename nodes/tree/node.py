"""InputNode and PredictedNode: what a game subclasses, with the checks for a game's usual mistakes."""

from __future__ import annotations

import difflib
import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload

import arcade

from floptle_arcade.errors import log
from floptle_arcade.nodes.tree.driving import take_over
from floptle_arcade.nodes.tree.settings import ProcessMode, watch_settings
from floptle_arcade.nodes.tree.tree import InputEvent, NodeState, state_of
from floptle_arcade.players.slots import PadEvent
from floptle_arcade.routing.contexts import Context
from floptle_arcade.state.bots import Bot
from floptle_arcade.state.input import Input
from floptle_arcade.system import InputSystem

if TYPE_CHECKING:  # the one import that goes upward: a View is a node, and editors must know what get_view() gives
    from floptle_arcade.nodes.tree.view import InputView

N = TypeVar("N", bound="InputNode")
V = TypeVar("V", bound="InputView")

_MOST_LEVELS = 1000  # what a node inherits is looked up through its ancestors, so each level slows all below it
_CALLBACKS = (
    "on_fixed_update", "on_input", "on_update", "on_late_update", "on_draw", "on_pad_event",
    "_node_fixed_update", "_node_update", "_node_draw",
)  # fmt: skip
_GODOT_SPELLINGS = {
    "_enter_tree": "on_enter_tree(self)",
    "_ready": "on_ready(self)",
    "_exit_tree": "on_exit_tree(self)",
    "_physics_process": "on_fixed_update(self, delta_time)",
    "_process": "on_update(self, delta_time)",
    "_input": "on_input(self, event)",
    "_unhandled_input": "on_input(self, event)",
    "_draw": "on_draw(self)",
}
_NOT_FOR_NODES = {  # by the start of the name
    "on_key": "Read an action with self.input.just_pressed in on_update, or define on_input(self, event).",
    "on_mouse": "Read an action with self.input, or make it a PointerNode and define on_pointer_press(self, event).",
    "on_text": "Define it on the View, or use an arcade.gui text field.",
    "on_pointer": "Make it a PointerNode.",
}
_HANDLERS = [
    *(name for name in dir(arcade.View) if name.startswith(tuple(_NOT_FOR_NODES))),
    *(f"on_pointer_{name}" for name in ("press", "release", "move", "drag", "scroll", "enter", "exit")),
    "on_text",
]
_NO_SUPER = "{}.__init__ must call super().__init__(...) first, since it is a sprite."
_CHECKED, _WARNED, _ADDED = "_node_spelling_checked", "_node_spelling_warned", "_node_was_added"  # marks on a class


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

    # Private names here all begin with _node, to stay out of the way of a game's own.
    _node_predicted = False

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
        if issubclass(cls, arcade.BasicSprite) and "__init__" in vars(cls) and _is_games(cls):
            setattr(cls, "__init__", _naming_a_missing_super(cls.__init__))  # noqa: B010  pyright would believe it

    @functools.cached_property
    def _node(self) -> NodeState:
        _check_spelling(type(self))
        return NodeState(self, self._node_predicted)

    @functools.cached_property
    def input(self) -> Input:
        """This node's player's input, within its context. It reads neutral while the node is not in a shown tree."""
        return self._node.reader()

    @property
    def input_system(self) -> InputSystem:
        """The InputSystem of this node's window."""
        return self._node.home().system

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
        _check_callbacks(type(node), self)
        if player_number is not None:
            node.player_number = player_number
        child = state_of(node)
        self._node.link(child)
        if tree := self._node.tree:
            place = child.place()
            try:
                tree.adopt(child)
            except BaseException:
                if child.place() == place:
                    self._node.unlink(child)
                raise
        return node

    def remove_child(self, node: InputNode) -> None:
        """Take a child out of the tree at once. It can be added again."""
        if getattr(node, "parent", None) is not self:
            raise ValueError(f"This {type(node).__name__} is not a child of this {type(self).__name__}.")
        child = state_of(node)
        place = child.place()
        try:
            if tree := self._node.tree:
                tree.exit(child)
        finally:
            if child.place() == place:  # or else its on_exit_tree has moved it
                self._node.unlink(child)

    def queue_free(self) -> None:
        """Remove this node and its descendants, also from their sprite lists, when the running pass ends."""
        tree = self._node.tree
        if tree and tree.trees.passes_running:
            tree.free_queue[self._node] = None
            if tree.engine.online.in_predicted_node and any(
                each.tree_entry and each.tree_entry.held for each in self._node.walk()
            ):
                tree.engine.online.warn_if_simulating("freed a node that holds a context")
        else:
            self._node_free()

    def push_context(self, context: Context) -> None:
        """Hold a context for a while. The node and its descendants read within it until it is popped."""
        if not isinstance(context, Context):
            raise TypeError(f"push_context() takes a Context, not {context!r}.")
        state, before = self._node, self._node.pushed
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
        if matches:
            self._node.pushed.remove(matches[-1])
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
    def _node_entered(self) -> None: ...
    def _node_stopped(self) -> None: ...
    def _node_leaving(self) -> None: ...
    def _node_left(self) -> None: ...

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


def _check_child(parent: InputNode, node: InputNode) -> None:
    kind = node.__name__ if isinstance(node, type) else type(node).__name__
    if isinstance(node, type):
        raise TypeError(f"add_child() takes a node, not a class. Write add_child({kind}()).")
    if not isinstance(node, InputNode):
        raise TypeError(f"A {kind} is not an InputNode. Mix one in: class Thing(InputNode, {kind}).")
    if isinstance(node, arcade.BasicSprite) and not hasattr(node, "sprite_lists"):
        raise TypeError(_NO_SUPER.format(kind))
    if node.parent is not None:
        raise ValueError(f"This {kind} already has a parent. Call node.parent.remove_child(node) first.")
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


def _check_spelling(kind: type) -> None:
    """Warn of a callback that is spelt as in Godot. Done for a class's first node, when its subclasses exist too."""
    if _CHECKED in vars(kind):
        return
    setattr(kind, _CHECKED, True)
    for base in kind.__mro__:
        defined = [name for name in _GODOT_SPELLINGS if inspect.isfunction(vars(base).get(name))]
        if (names := [name for name in defined if not _is_helper(name, base, kind)]) and _WARNED not in vars(base):
            setattr(base, _WARNED, True)
            fixes = ", and ".join(f"{name} to {_GODOT_SPELLINGS[name]}" for name in names)
            log.warning("%s uses Godot's spelling, which is never called here. Rename %s.", base.__name__, fixes)


def _check_callbacks(kind: type, parent: InputNode) -> None:
    """Warn of an `on_...` method that nothing will call, as a class's first node is added."""
    if _ADDED in vars(kind):
        return
    setattr(kind, _ADDED, True)
    known = {name for base in kind.__mro__ if not _is_games(base) for name in vars(base) if name.startswith("on_")}
    callers = [kind, *(type(state.node) for state in state_of(parent).lineage())]
    theirs = [each for caller in callers for base in caller.__mro__ if _is_games(base) for each in vars(base).values()]
    for name in sorted({name for name in dir(kind) if name.startswith("on_")} - known):
        meant = _meant(name, [*known, *_HANDLERS])
        if not meant or not inspect.isfunction(inspect.getattr_static(kind, name)):
            continue
        is_old = name in _HANDLERS
        if not any(_mentions(each, name) or (is_old and _mentions(each, "push_handlers")) for each in theirs):
            fixes = (fix for start, fix in _NOT_FOR_NODES.items() if meant.startswith(start) and meant not in known)
            fix = next(fixes, f"Did you mean {meant}?")
            log.warning("%s.%s is never called on a node. %s", kind.__name__, name, fix)


def _meant(name: str, names: list[str]) -> str | None:
    """Two swapped letters make a short name look further off than it is."""
    swapped = (each for each in names if sorted(each) == sorted(name))
    return next(iter(difflib.get_close_matches(name, names, 1, 0.87) or swapped), None)


def _is_games(kind: type) -> bool:
    return kind.__module__.partition(".")[0] not in ("floptle_arcade", "arcade", "pyglet")


def _is_helper(name: str, owner: type, kind: type) -> bool:
    """Is it arcade's or pyglet's, or does another method of the class, of a base or of a subclass use it?"""
    if any(name in vars(base) for base in kind.__mro__ if base.__module__.partition(".")[0] in ("arcade", "pyglet")):
        return True
    subclasses = [owner]
    for each in subclasses:
        subclasses += type.__subclasses__(each)
    # Leaving out its namesakes, as super()._ready() is no sign that anything calls _ready.
    others = [each for base in {*kind.__mro__, *subclasses} for key, each in vars(base).items() if key != name]
    return any(each is vars(owner)[name] or _mentions(each, name) for each in others)


def _mentions(member: object, name: str) -> bool:
    if isinstance(member, property):
        return _mentions(member.fget, name) or _mentions(member.fset, name)
    if inspect.isroutine(member):
        member = getattr(inspect.unwrap(member), "__code__", None)
    return inspect.iscode(member) and (
        name in member.co_names or any(each == name or _mentions(each, name) for each in member.co_consts)
    )

"""PointerNode: what a game subclasses to hear the pointer."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

import attrs
from pyglet.math import Vec2

from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.state import NodeState, state_of
from floptle_arcade.nodes.tree.tree import Tree, TreeEntry

# The routing of the pointer to the nodes that it can touch, topmost first.


P = ParamSpec("P")
T = TypeVar("T")
_RulesOut = Callable[[float, float], bool]  # a quick test: True if this point of the world is surely not on the node


@attrs.frozen
class PointerEvent:
    """`position` is in the node's own coordinates. `delta` is the way dragged, or the wheel's notches."""

    position: Vec2
    button: MouseButton | None = None
    delta: Vec2 = attrs.Factory(Vec2)
    interrupted: bool = False


def _node(tree_entry: TreeEntry) -> PointerNode:
    return cast("PointerNode", tree_entry.node)


def _as_a_pass(method: Callable[Concatenate[PointerRouter, P], T]) -> Callable[Concatenate[PointerRouter, P], T]:
    """So that `queue_free` waits until the callbacks are over."""

    def run(router: PointerRouter, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with router.tree.running_a_pass():
            return method(router, *args, **kwargs)

    return run


class PointerRouter:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.touchable: dict[NodeState, _RulesOut] = {}
        self.captor: TreeEntry | None = None
        self._cursor = tree.cursor
        self.hovered: TreeEntry | None = None
        self._pressed_at: Vec2 | None = None
        self._presses: dict[TreeEntry, dict[MouseButton, bool]] = {}  # who saw each held button, and if they handled it

    @_as_a_pass
    def moved(self, before: Vec2 | None) -> None:
        position = self._cursor.position or Vec2()
        self._drop_unreachable()
        grabber = self._grabber()
        if not grabber:
            self._hover()
        if before != position:
            # A window may report where the cursor rests as it opens, which must not move a menu's selection.
            if (over := grabber or self.hovered) and (before is not None or not over.state.for_players):
                _node(over).on_pointer_move(self._event(over))
            for tree_entry, button in self._held():
                if before is not None and button in self._presses.get(tree_entry, ()) and self._reachable(tree_entry):
                    delta = self._place(tree_entry, position) - self._place(tree_entry, before)
                    _node(tree_entry).on_pointer_drag(self._event(tree_entry, button, delta))
        if grabber:  # only now, since a node that is carried has just caught up with the pointer
            self.refresh()

    def is_captured(self) -> bool:
        return self._grabber() is not None

    @_as_a_pass
    def pressed(self, button: MouseButton) -> bool:
        engine = self.tree.engine
        switches = engine.switches
        self.refresh()
        if not self._presses:
            self._pressed_at = self._cursor.position
        for tree_entry in self._hearers():
            handled = False
            try:
                handled = bool(_node(tree_entry).on_pointer_press(self._event(tree_entry, button)))
                handled |= engine.switches != switches  # a press that opens a menu is not also the menu's
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                self._presses.setdefault(tree_entry, {})[button] = handled
                if not tree_entry.present:
                    self.let_go_of(tree_entry)
            if handled:
                return True
        return False

    @_as_a_pass
    def released(self, button: MouseButton) -> None:
        self._end([press for press in self._held() if press[1] is button], interrupted=False)

    @_as_a_pass
    def scrolled(self, dx: float, dy: float) -> bool:
        return any(
            _node(tree_entry).on_pointer_scroll(self._event(tree_entry, None, Vec2(dx, dy)))
            for tree_entry in self._hearers()
        )

    @_as_a_pass
    def interrupt(self) -> None:
        self.captor = None
        self._end(self._held(), interrupted=True)

    def refresh(self) -> None:
        """Nodes move and contexts change under a still pointer too."""
        self._drop_unreachable()
        self._hover()

    def let_go_of(self, tree_entry: TreeEntry) -> None:
        """The node is leaving the tree."""
        if self.captor is tree_entry:
            self.captor = None
        try:
            if tree_entry in self._presses:
                self._end([(tree_entry, button) for button in self._presses[tree_entry]], interrupted=True)
        finally:
            if self.hovered is tree_entry:
                self.hovered = None
                _node(tree_entry).on_pointer_exit()

    def _drop_unreachable(self) -> None:
        if self.captor and not self._reachable(self.captor):
            self.captor = None
        if self._presses and (lost := [press for press in self._held() if not self._reachable(press[0])]):
            with self.tree.running_a_pass():
                self._end(lost, interrupted=True)

    def _hover(self) -> None:
        new = next(self._under(self._grabber()), None) if self._cursor.inside else None
        if new is self.hovered:
            return
        with self.tree.running_a_pass():
            old, self.hovered = self.hovered, None
            if old:
                _node(old).on_pointer_exit()
            if new and self.hovered is None and self._reachable(new):
                self.hovered = new
                _node(new).on_pointer_enter()

    def _held(self) -> list[tuple[TreeEntry, MouseButton]]:
        return [(tree_entry, button) for tree_entry, buttons in self._presses.items() for button in buttons]

    def _end(self, presses: list[tuple[TreeEntry, MouseButton]], interrupted: bool) -> None:
        with contextlib.ExitStack() as steps:  # all of them, even if one raises
            for tree_entry, button in reversed(presses):
                steps.callback(self._release, tree_entry, button, interrupted)

    def _release(self, tree_entry: TreeEntry, button: MouseButton, interrupted: bool) -> None:
        buttons = self._presses.get(tree_entry, {})
        if button in buttons:
            event = attrs.evolve(
                self._event(tree_entry, button), interrupted=interrupted or not self._reachable(tree_entry)
            )
            del buttons[button]
            if not buttons:
                del self._presses[tree_entry]
            _node(tree_entry).on_pointer_release(event)

    def _grabber(self) -> TreeEntry | None:
        if self.captor or not self._presses:
            return self.captor
        return next((tree_entry for tree_entry, buttons in self._presses.items() if any(buttons.values())), None)

    def _hearers(self) -> Iterator[TreeEntry]:
        """Those that a press or the wheel is offered to. One's callback may remove or pause the next."""
        grabber = self._grabber()
        has_it = grabber is not None and self._reachable(grabber)
        return filter(self._reachable, [grabber] if grabber and has_it else list(self._under()))

    def _under(self, only: TreeEntry | None = None) -> Iterator[TreeEntry]:
        tree, position = self.tree, self._cursor.position
        if "pointer" not in tree.caches:
            tree.caches["pointer"] = tree.sorted_nodes("pointer", self._entry)[::-1]
        if position is None or not tree.caches["pointer"]:
            return
        in_world, areas = tree.in_world(position), tree.areas
        x, y = in_world
        nodes: Iterable[tuple[TreeEntry, _RulesOut]] = tree.caches["pointer"]
        if only:
            nodes = [(only, self.touchable[only.state])] if only.state in self.touchable else []
        if not tree.shows_world_at(position):
            nodes = [each for each in nodes if each[0].screen_space]
        for tree_entry, rules_out in nodes:
            if (
                (tree_entry.screen_space or not rules_out(x, y))
                and self._reachable(tree_entry)
                and not (areas.cameras and tree_entry.area and not areas.contains(areas.of(tree_entry.area), position))
                and _node(tree_entry).contains_point(
                    self._place(tree_entry, position) if tree_entry.screen_space else in_world
                )
            ):
                yield tree_entry

    def _entry(self, tree_entry: TreeEntry) -> tuple[int, tuple[TreeEntry, _RulesOut]] | None:
        rules_out = self.touchable.get(tree_entry.state)
        return None if rules_out is None else (tree_entry.screen_space, (tree_entry, rules_out))

    def _reachable(self, tree_entry: TreeEntry) -> bool:
        return tree_entry.running and not tree_entry.leaving and not tree_entry.state.players_scope().is_blocked()

    def _place(self, tree_entry: TreeEntry, position: Vec2) -> Vec2:
        areas = self.tree.areas
        if tree_entry.screen_space:
            return position - areas.of(tree_entry.area).bottom_left if areas.cameras else position
        # A drag that crosses into another player's area stays in the world that it began in.
        start = self._pressed_at if tree_entry in self._presses else None
        return self.tree.in_world(position, None if start is None else areas.camera_at(start))

    def _event(
        self, tree_entry: TreeEntry, button: MouseButton | None = None, delta: Vec2 | None = None
    ) -> PointerEvent:
        return PointerEvent(self._place(tree_entry, self._cursor.position or Vec2()), button, delta or Vec2())


def router_of(tree: Tree) -> PointerRouter:
    if not isinstance(tree.stage.pointer_targets, PointerRouter):
        tree.stage.pointer_targets = PointerRouter(tree)
    return tree.stage.pointer_targets


# Rules most sprites out of a hit test, before arcade's exact one, which is slow.


def is_plain_sprite(node: Any) -> bool:
    """Is its `collides_with_point` arcade's own, which goes by the hit box?"""
    arcade = sys.modules.get("arcade")  # not imported here, since a server has no need of it
    collides = getattr(getattr(node, "collides_with_point", None), "__func__", None)
    return arcade is not None and collides is arcade.BasicSprite.collides_with_point


def is_out_of_bounds(sprite: Any, x: float, y: float) -> bool:
    """Is the whole hit box above the point, or below it, or to one side?"""
    corners = sprite.hit_box.get_adjusted_points()
    if not corners:
        return True
    first_x, first_y = corners[0]
    for _, corner_y in corners:
        if (corner_y <= y) if first_y > y else (corner_y >= y):
            break
    else:
        return True
    return all(each > x if first_x > x else each < x for each, _ in corners)


class _Hovered:
    """Is this the topmost node under the pointer?"""

    # Not a property, so that a game that sets a `hovered` of its own still can.
    def __get__(self, node: PointerNode | None, owner: type | None = None) -> object:
        if node is None:
            return self
        state = state_of(node)
        return state.tree_entry is not None and router_of(state.home()).hovered is state.tree_entry


class PointerNode(InputNode):
    """A node that the pointer can touch. A sprite's hit box is its shape; other nodes define `contains_point`."""

    if TYPE_CHECKING:
        hovered: bool
        """Is this the topmost node under the pointer?"""
    else:
        hovered = _Hovered()

    def contains_point(self, point: Vec2) -> bool:
        """Is this point, in the node's own coordinates, on the node?"""
        collides = getattr(self, "collides_with_point", None)
        return bool(collides and getattr(self, "visible", True) and collides(point))

    def capture_pointer(self) -> None:
        """Get every pointer event, wherever it happens. Handling a press does this until its release."""
        pointer = router_of(self._node.home())
        pointer.captor = self._node.tree_entry or pointer.captor

    def release_pointer(self) -> None:
        """Undo `capture_pointer`."""
        pointer = router_of(self._node.home())
        if pointer.captor is self._node.tree_entry:
            pointer.captor = None

    def on_pointer_enter(self) -> None:
        """This is now the topmost node under the pointer."""

    def on_pointer_exit(self) -> None:
        """It no longer is."""

    def on_pointer_move(self, event: PointerEvent) -> None:
        """The pointer moved over this node."""

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        """Return True to handle the press. It then reaches no lower node and no action."""

    def on_pointer_drag(self, event: PointerEvent) -> None:
        """The pointer moved while a button that this node saw pressed is down."""

    def on_pointer_release(self, event: PointerEvent) -> None:
        """That button went up, or the node lost the pointer (`event.interrupted`)."""

    def on_pointer_scroll(self, event: PointerEvent) -> bool | None:
        """Return True to handle the wheel."""

    def _node_rules_out(self, x: float, y: float) -> bool:
        has_stock_shape = getattr(self.contains_point, "__func__", None) is PointerNode.contains_point
        return has_stock_shape and is_plain_sprite(self) and is_out_of_bounds(self, x, y)

    def _node_entered(self) -> None:
        super()._node_entered()
        router_of(self._node.home()).touchable[self._node] = self._node_rules_out

    def _node_leaving(self) -> None:
        super()._node_leaving()
        if tree_entry := self._node.tree_entry:
            router_of(self._node.home()).let_go_of(tree_entry)

    def _node_left(self) -> None:
        router_of(self._node.home()).touchable.pop(self._node, None)
        super()._node_left()

"""PointerNode, which a game subclasses to hear the pointer, and the router that finds the nodes under it.

A press is offered to them topmost first, until one handles it. That one then has the pointer until the release. Each
node that saw a press gets one release, as an interruption if it is paused, blocked or removed first. arcade's exact
hit test is slow, so most sprites are ruled out by their bounds before it.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

import arcade
import attrs
from pyglet.math import Vec2

from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.tree import carrying
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import OVERLAY, NodeState, Tree, TreeEntry, state_of
from floptle_arcade.nodes.tree.y_sorting import back_to_front, find_stretches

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
        return bool(collides and collides(point))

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
        """Only a sprite that goes by its hit box can be ruled out by that."""
        collides = getattr(self, "collides_with_point", None)
        return (
            getattr(self.contains_point, "__func__", None) is PointerNode.contains_point
            and getattr(collides, "__func__", None) is arcade.BasicSprite.collides_with_point
            and _is_out_of_bounds(self, x, y)
        )

    def _node_entered(self) -> None:
        super()._node_entered()
        if self._node.world and self._node.predicted:
            raise TypeError(
                f"{type(self).__name__} is a PointerNode, and only this machine knows its pointer. In a Match's world, "
                "read a Cursor() axis and an action that is bound to a mouse button, or set screen_space = True."
            )
        router_of(self._node.home()).touchable[self._node] = self._node_rules_out

    def _node_leaving(self) -> None:
        super()._node_leaving()
        if entry := self._node.tree_entry:
            router_of(self._node.home()).let_go_of(entry)

    def _node_left(self) -> None:
        router_of(self._node.home()).touchable.pop(self._node, None)
        super()._node_left()


def _node(entry: TreeEntry) -> PointerNode:
    """For a callback."""
    if entry.is_carried:
        carrying.carry_lineage(entry.state)
    return cast("PointerNode", entry.node)


def _as_a_pass(method: Callable[Concatenate[PointerRouter, P], T]) -> Callable[Concatenate[PointerRouter, P], T]:
    """So that `queue_free` waits until the callbacks are over."""

    def run(router: PointerRouter, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with router.trees.running_a_pass():
            return method(router, *args, **kwargs)

    return run


class PointerRouter:
    """The `PointerTargets` of a loop's shown trees."""

    def __init__(self, tree: Tree) -> None:
        self.trees, self._engine = tree.trees, tree.engine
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
        holder = self._holder()
        if not holder:
            self._hover()
        if before != position:
            # A window may report where the cursor rests as it opens, which must not move a menu's selection.
            if (over := holder or self.hovered) and (before is not None or not over.state.for_players):
                _node(over).on_pointer_move(self._event(over))
            for entry, button in self._held():
                if before is not None and button in self._presses.get(entry, ()) and self._reachable(entry):
                    delta = self._place(entry, position) - self._place(entry, before)
                    _node(entry).on_pointer_drag(self._event(entry, button, delta))
        if holder:  # only now, since a node that is carried has just caught up with the pointer
            self.refresh()

    def is_captured(self) -> bool:
        return self._holder() is not None

    @_as_a_pass
    def pressed(self, button: MouseButton) -> bool:
        engine = self._engine
        switches = engine.switches
        self.refresh()
        if not self._presses:
            self._pressed_at = self._cursor.position
        for entry in self._receivers():
            handled = False
            try:
                handled = bool(_node(entry).on_pointer_press(self._event(entry, button)))
                handled |= engine.switches != switches  # a press that opens a menu is not also the menu's
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                self._presses.setdefault(entry, {})[button] = handled
                if not entry.present:
                    self.let_go_of(entry)
            if handled:
                return True
        return False

    @_as_a_pass
    def released(self, button: MouseButton) -> None:
        self._end([press for press in self._held() if press[1] is button], interrupted=False)

    @_as_a_pass
    def scrolled(self, dx: float, dy: float) -> bool:
        return any(
            _node(entry).on_pointer_scroll(self._event(entry, None, Vec2(dx, dy))) for entry in self._receivers()
        )

    @_as_a_pass
    def interrupt(self) -> None:
        self.captor = None
        self._end(self._held(), interrupted=True)

    def refresh(self) -> None:
        """Nodes move and contexts change under a still pointer too."""
        self._drop_unreachable()
        self._hover()

    def let_go_of(self, entry: TreeEntry) -> None:
        """The node is leaving the tree."""
        if self.captor is entry:
            self.captor = None
        try:
            if entry in self._presses:
                self._end([(entry, button) for button in self._presses[entry]], interrupted=True)
        finally:
            if self.hovered is entry:
                self.hovered = None
                _node(entry).on_pointer_exit()

    def _drop_unreachable(self) -> None:
        if self.captor and not self._reachable(self.captor):
            self.captor = None
        if self._presses and (lost := [press for press in self._held() if not self._reachable(press[0])]):
            with self.trees.running_a_pass():
                self._end(lost, interrupted=True)

    def _hover(self) -> None:
        new = next(self._under(self._holder()), None) if self._cursor.inside else None
        if new is self.hovered:
            return
        with self.trees.running_a_pass():
            old, self.hovered = self.hovered, None
            if old:
                _node(old).on_pointer_exit()
            if new and self.hovered is None and self._reachable(new):
                self.hovered = new
                _node(new).on_pointer_enter()

    def _held(self) -> list[tuple[TreeEntry, MouseButton]]:
        return [(entry, button) for entry, buttons in self._presses.items() for button in buttons]

    def _end(self, presses: list[tuple[TreeEntry, MouseButton]], interrupted: bool) -> None:
        with contextlib.ExitStack() as steps:  # all of them, even if one raises
            for entry, button in reversed(presses):
                steps.callback(self._release, entry, button, interrupted)

    def _release(self, entry: TreeEntry, button: MouseButton, interrupted: bool) -> None:
        buttons = self._presses.get(entry, {})
        if button in buttons:
            event = attrs.evolve(self._event(entry, button), interrupted=interrupted or not self._reachable(entry))
            del buttons[button]
            if not buttons:
                del self._presses[entry]
            _node(entry).on_pointer_release(event)

    def _holder(self) -> TreeEntry | None:
        """The node that has the pointer: it has captured it, or handled a press that is still down."""
        if self.captor or not self._presses:
            return self.captor
        return next((entry for entry, buttons in self._presses.items() if any(buttons.values())), None)

    def _receivers(self) -> Iterator[TreeEntry]:
        """Those that a press or the wheel is offered to. One's callback may remove or pause the next."""
        holder = self._holder()
        has_it = holder is not None and self._reachable(holder)
        return filter(self._reachable, [holder] if holder and has_it else list(self._under()))

    def _under(self, only: TreeEntry | None = None) -> Iterator[TreeEntry]:
        """Topmost first, as they are drawn."""
        trees = [only.state.home()] if only else self.trees.shown
        hits = itertools.chain.from_iterable([self._under_in(tree, only) for tree in trees])
        if not self.trees.widgets:
            return hits
        heights: dict[object, int] = {layer: height for height, layer in enumerate([*self.trees.widgets, OVERLAY], 1)}
        return iter(sorted(hits, key=lambda entry: -heights.get(entry.layer, 0)))

    def _under_in(self, tree: Tree, only: TreeEntry | None) -> Iterator[TreeEntry]:
        position = self._cursor.position
        if position is None:
            return
        if tree.unsettled:
            carrying.settle(tree)
        if not (nodes := tree.cached(self._back_to_front)):
            return
        in_world, areas = tree.in_world(position), tree.areas
        x, y = in_world
        if only:
            nodes = [(only, self.touchable[only.state])] if only.state in self.touchable else []
        if not tree.shows_world_at(position):
            nodes = [each for each in nodes if each[0].screen_space]
        hits: Iterable[TreeEntry] = (
            entry
            for entry, rules_out in reversed(nodes)
            if (entry.screen_space or not rules_out(x, y))
            and self._reachable(entry)
            and not (areas.cameras and entry.area and not areas.contains(areas.of(entry.area), position))
            and cast("PointerNode", entry.node).contains_point(
                self._place(entry, position) if entry.screen_space else in_world
            )
        )
        if tree.has_sorted_by_y:
            pile = list(hits)[::-1]
            hits = reversed(back_to_front(pile, find_stretches(pile)))
        yield from hits

    def _back_to_front(self, tree: Tree) -> list[tuple[TreeEntry, _RulesOut]]:
        """But for sorting by y."""
        return tree.sorted_nodes("pointer", self._select, by_depth=True)

    def _select(self, entry: TreeEntry) -> tuple[object, tuple[TreeEntry, _RulesOut]] | None:
        rules_out = self.touchable.get(entry.state)
        return None if rules_out is None else ((entry.screen_space, entry.z), (entry, rules_out))

    def _reachable(self, entry: TreeEntry) -> bool:
        state = entry.state
        return entry.running and not (entry.leaving or state.is_hidden or state.players_scope().is_blocked())

    def _place(self, entry: TreeEntry, position: Vec2) -> Vec2:
        tree = entry.state.home()
        areas = tree.areas
        if entry.screen_space:
            return position - areas.of(entry.area).bottom_left if areas.cameras else position
        # A drag that crosses into another player's area stays in the world that it began in.
        start = self._pressed_at if entry in self._presses else None
        return tree.in_world(position, None if start is None else areas.camera_at(start))

    def _event(self, entry: TreeEntry, button: MouseButton | None = None, delta: Vec2 | None = None) -> PointerEvent:
        return PointerEvent(self._place(entry, self._cursor.position or Vec2()), button, delta or Vec2())


def router_of(tree: Tree) -> PointerRouter:
    if not isinstance(tree.stage.pointer_targets, PointerRouter):
        tree.stage.pointer_targets = PointerRouter(tree)
    return tree.stage.pointer_targets


def _is_out_of_bounds(sprite: Any, x: float, y: float) -> bool:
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

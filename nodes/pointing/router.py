"""The routing of the pointer to the nodes that it can touch, topmost first."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

import attrs
from pyglet.math import Vec2

from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.tree.state import NodeState
from floptle_arcade.nodes.tree.tree import Stay, Tree

if TYPE_CHECKING:
    from floptle_arcade.nodes.pointing.node import PointerNode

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


def _node(stay: Stay) -> PointerNode:
    return cast("PointerNode", stay.node)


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
        self.captor: Stay | None = None
        self._cursor = tree.cursor
        self.hovered: Stay | None = None
        self._pressed_at: Vec2 | None = None
        self._presses: dict[Stay, dict[MouseButton, bool]] = {}  # who saw each held button, and if they handled it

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
            for stay, button in self._held():
                if before is not None and button in self._presses.get(stay, ()) and self._reachable(stay):
                    delta = self._place(stay, position) - self._place(stay, before)
                    _node(stay).on_pointer_drag(self._event(stay, button, delta))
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
        for stay in self._hearers():
            handled = False
            try:
                handled = bool(_node(stay).on_pointer_press(self._event(stay, button)))
                handled |= engine.switches != switches  # a press that opens a menu is not also the menu's
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                self._presses.setdefault(stay, {})[button] = handled
                if not stay.present:
                    self.let_go_of(stay)
            if handled:
                return True
        return False

    @_as_a_pass
    def released(self, button: MouseButton) -> None:
        self._end([press for press in self._held() if press[1] is button], interrupted=False)

    @_as_a_pass
    def scrolled(self, dx: float, dy: float) -> bool:
        return any(_node(stay).on_pointer_scroll(self._event(stay, None, Vec2(dx, dy))) for stay in self._hearers())

    @_as_a_pass
    def interrupt(self) -> None:
        self.captor = None
        self._end(self._held(), interrupted=True)

    def refresh(self) -> None:
        """Nodes move and contexts change under a still pointer too."""
        self._drop_unreachable()
        self._hover()

    def let_go_of(self, stay: Stay) -> None:
        """The node is leaving the tree."""
        if self.captor is stay:
            self.captor = None
        try:
            if stay in self._presses:
                self._end([(stay, button) for button in self._presses[stay]], interrupted=True)
        finally:
            if self.hovered is stay:
                self.hovered = None
                _node(stay).on_pointer_exit()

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

    def _held(self) -> list[tuple[Stay, MouseButton]]:
        return [(stay, button) for stay, buttons in self._presses.items() for button in buttons]

    def _end(self, presses: list[tuple[Stay, MouseButton]], interrupted: bool) -> None:
        with contextlib.ExitStack() as steps:  # all of them, even if one raises
            for stay, button in reversed(presses):
                steps.callback(self._release, stay, button, interrupted)

    def _release(self, stay: Stay, button: MouseButton, interrupted: bool) -> None:
        buttons = self._presses.get(stay, {})
        if button in buttons:
            event = attrs.evolve(self._event(stay, button), interrupted=interrupted or not self._reachable(stay))
            del buttons[button]
            if not buttons:
                del self._presses[stay]
            _node(stay).on_pointer_release(event)

    def _grabber(self) -> Stay | None:
        if self.captor or not self._presses:
            return self.captor
        return next((stay for stay, buttons in self._presses.items() if any(buttons.values())), None)

    def _hearers(self) -> Iterator[Stay]:
        """Those that a press or the wheel is offered to. One's callback may remove or pause the next."""
        grabber = self._grabber()
        has_it = grabber is not None and self._reachable(grabber)
        return filter(self._reachable, [grabber] if grabber and has_it else list(self._under()))

    def _under(self, only: Stay | None = None) -> Iterator[Stay]:
        tree, position = self.tree, self._cursor.position
        if "pointer" not in tree.caches:
            tree.caches["pointer"] = tree.lineup("pointer", self._entry)[::-1]
        if position is None or not tree.caches["pointer"]:
            return
        in_world, areas = tree.in_world(position), tree.areas
        x, y = in_world
        nodes: Iterable[tuple[Stay, _RulesOut]] = tree.caches["pointer"]
        if only:
            nodes = [(only, self.touchable[only.state])] if only.state in self.touchable else []
        if not tree.shows_world_at(position):
            nodes = [each for each in nodes if each[0].screen_space]
        for stay, rules_out in nodes:
            if (
                (stay.screen_space or not rules_out(x, y))
                and self._reachable(stay)
                and not (areas.cameras and stay.area and not areas.contains(areas.of(stay.area), position))
                and _node(stay).contains_point(self._place(stay, position) if stay.screen_space else in_world)
            ):
                yield stay

    def _entry(self, stay: Stay) -> tuple[int, tuple[Stay, _RulesOut]] | None:
        rules_out = self.touchable.get(stay.state)
        return None if rules_out is None else (stay.screen_space, (stay, rules_out))

    def _reachable(self, stay: Stay) -> bool:
        return stay.running and not stay.leaving and not stay.state.players_vantage().is_blocked()

    def _place(self, stay: Stay, position: Vec2) -> Vec2:
        areas = self.tree.areas
        if stay.screen_space:
            return position - areas.of(stay.area).bottom_left if areas.cameras else position
        # A drag that crosses into another player's area stays in the world that it began in.
        start = self._pressed_at if stay in self._presses else None
        return self.tree.in_world(position, None if start is None else areas.camera_at(start))

    def _event(self, stay: Stay, button: MouseButton | None = None, delta: Vec2 | None = None) -> PointerEvent:
        return PointerEvent(self._place(stay, self._cursor.position or Vec2()), button, delta or Vec2())


def router_of(tree: Tree) -> PointerRouter:
    if not isinstance(tree.stage.touchables, PointerRouter):
        tree.stage.touchables = PointerRouter(tree)
    return tree.stage.touchables

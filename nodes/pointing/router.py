"""The routing of the pointer to the nodes that it can touch, topmost first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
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
        self._presses: list[tuple[MouseButton, Stay, bool]] = []  # who saw each held button, and if they handled it

    @_as_a_pass
    def moved(self, before: Vec2 | None) -> None:
        position = self._cursor.position or Vec2()
        self.refresh()
        if self.hovered and before not in (None, position):
            _node(self.hovered).on_pointer_move(self._event(self.hovered))
        for button, stay, _ in list(self._presses):
            if stay.present and before is not None:
                delta = self._place(stay, position) - self._place(stay, before)
                _node(stay).on_pointer_drag(self._event(stay, button, delta))

    def is_captured(self) -> bool:
        return self._grabber() is not None

    @_as_a_pass
    def pressed(self, button: MouseButton) -> bool:
        engine = self.tree.engine
        switches = engine.switches
        if not self._presses:
            self._pressed_at = self._cursor.position
        for stay in list(self._under()):
            if not stay.present:
                continue
            self._presses.append((button, stay, False))
            handled = _node(stay).on_pointer_press(self._event(stay, button))
            if handled or engine.switches != switches:  # a press that opens a menu is not also the menu's
                if (button, stay, False) in self._presses:
                    self._presses[self._presses.index((button, stay, False))] = (button, stay, True)
                return True
        return False

    @_as_a_pass
    def released(self, button: MouseButton) -> None:
        self._end([press for press in self._presses if press[0] is button], interrupted=False)

    @_as_a_pass
    def scrolled(self, dx: float, dy: float) -> bool:
        return any(_node(stay).on_pointer_scroll(self._event(stay, None, Vec2(dx, dy))) for stay in list(self._under()))

    def interrupt(self) -> None:
        self.captor = None
        self._end(list(self._presses), interrupted=True)

    def refresh(self) -> None:
        """Nodes move and contexts change under a still pointer too."""
        if self.captor and not self._reachable(self.captor):
            self.captor = None
        if self._presses:
            self._end([press for press in self._presses if not self._reachable(press[1])], interrupted=True)
        old, new = self.hovered, next(self._under(), None) if self._cursor.inside else None
        if new is not old:
            self.hovered = new
            if old:
                _node(old).on_pointer_exit()
            if new:
                _node(new).on_pointer_enter()

    def _end(self, presses: list[tuple[MouseButton, Stay, bool]], interrupted: bool) -> None:
        events = [(stay, self._event(stay, button)) for button, stay, _ in presses]
        self._presses = [press for press in self._presses if press not in presses]
        for stay, event in events:
            cut = interrupted or not self._reachable(stay)
            _node(stay).on_pointer_release(attrs.evolve(event, interrupted=cut))

    def _grabber(self) -> Stay | None:
        return self.captor or next((stay for _, stay, handled in self._presses if handled), None)

    def _under(self) -> Iterator[Stay]:
        tree, position = self.tree, self._cursor.position
        if "pointer" not in tree.caches:
            tree.caches["pointer"] = tree.lineup("pointer", self._entry)[::-1]
        if position is None or not tree.caches["pointer"]:
            return
        if (grabber := self._grabber()) and self._reachable(grabber):
            yield grabber
            return
        in_world, areas = tree.in_world(position), tree.areas
        x, y = in_world
        for stay, rules_out in tree.caches["pointer"]:
            if (
                (stay.screen_space or not rules_out(x, y))
                and self._reachable(stay)
                and not (areas.cameras and stay.area and not areas.of(stay.area).point_in_rect(position))
                and _node(stay).contains_point(self._place(stay, position) if stay.screen_space else in_world)
            ):
                yield stay

    def _entry(self, stay: Stay) -> tuple[int, tuple[Stay, _RulesOut]] | None:
        rules_out = self.touchable.get(stay.state)
        return None if rules_out is None else (stay.screen_space, (stay, rules_out))

    def _reachable(self, stay: Stay) -> bool:
        return stay.running and not stay.state.players_vantage().is_blocked()

    def _place(self, stay: Stay, position: Vec2) -> Vec2:
        areas = self.tree.areas
        if stay.screen_space:
            return position - areas.of(stay.area).bottom_left if areas.cameras else position
        # A drag that crosses into another player's area stays in the world that it began in.
        start = self._pressed_at if any(press[1] is stay for press in self._presses) else None
        return self.tree.in_world(position, None if start is None else areas.camera_at(start))

    def _event(self, stay: Stay, button: MouseButton | None = None, delta: Vec2 | None = None) -> PointerEvent:
        return PointerEvent(self._place(stay, self._cursor.position or Vec2()), button, delta or Vec2())


def router_of(tree: Tree) -> PointerRouter:
    if not isinstance(tree.stage.touchables, PointerRouter):
        tree.stage.touchables = PointerRouter(tree)
    return tree.stage.touchables

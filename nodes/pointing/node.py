"""PointerNode, and the routing of the pointer to such nodes, topmost first."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

import attrs
from pyglet.math import Vec2

from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import Stay

if TYPE_CHECKING:
    from floptle_arcade.nodes.tree.root import Loop

P = ParamSpec("P")
T = TypeVar("T")


@attrs.frozen
class PointerEvent:
    """`position` is in the node's own coordinates. `delta` is the way dragged, or the wheel's notches."""

    position: Vec2
    button: MouseButton | None = None
    delta: Vec2 = attrs.Factory(Vec2)
    interrupted: bool = False


class PointerNode(InputNode):
    """A node that the pointer can touch. A sprite's hit box is its shape; other nodes define `contains_point`."""

    def contains_point(self, point: Vec2) -> bool:
        collides = getattr(self, "collides_with_point", None)
        return bool(collides and getattr(self, "visible", True) and collides(point))

    def capture_pointer(self) -> None:
        """Get every pointer event, wherever it happens. Handling a press does this until its release."""
        self.get_view()._node_loop.pointer.captor = self._node.stay

    def release_pointer(self) -> None:
        pointer = self.get_view()._node_loop.pointer
        if pointer.captor is self._node.stay:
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


def _node(stay: Stay) -> PointerNode:
    return cast(PointerNode, stay.node)


def _as_a_pass(method: Callable[Concatenate[PointerRouter, P], T]) -> Callable[Concatenate[PointerRouter, P], T]:
    """So that `queue_free` waits until the callbacks are over."""

    def run(router: PointerRouter, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with router._loop.tree.running_a_pass():
            return method(router, *args, **kwargs)

    return run


class PointerRouter:
    def __init__(self, loop: Loop) -> None:
        self.position: Vec2 | None = None  # in window pixels
        self.captor: Stay | None = None
        self._loop = loop
        self.inside = True
        self._hovered: Stay | None = None
        self._presses: list[tuple[MouseButton, Stay, bool]] = []  # who saw each held button, and if they handled it

    @_as_a_pass
    def moved(self, x: float, y: float) -> bool:
        before, self.position = self.position, Vec2(x, y)
        self.inside = True
        self.refresh()
        if self._hovered and before not in (None, self.position):
            _node(self._hovered).on_pointer_move(self._event(self._hovered))
        for button, stay, _ in list(self._presses):
            if stay.present and before is not None:
                delta = self._place(stay, self.position) - self._place(stay, before)
                _node(stay).on_pointer_drag(self._event(stay, button, delta))
        return self._holder() is not None

    @_as_a_pass
    def pressed(self, button: MouseButton) -> bool:
        system = self._loop.system
        switches = system._switches
        for stay in self._under():
            if not stay.present:
                continue
            self._presses.append((button, stay, False))
            handled = _node(stay).on_pointer_press(self._event(stay, button))
            if handled or system._switches != switches:  # a press that opens a menu is not also the menu's
                if (button, stay, False) in self._presses:
                    self._presses[self._presses.index((button, stay, False))] = (button, stay, True)
                return True
        return False

    @_as_a_pass
    def released(self, button: MouseButton) -> None:
        self._end([press for press in self._presses if press[0] is button], interrupted=False)

    @_as_a_pass
    def scrolled(self, dx: float, dy: float) -> bool:
        return any(_node(stay).on_pointer_scroll(self._event(stay, None, Vec2(dx, dy))) for stay in self._under())

    def left(self) -> None:
        self.inside = False
        self.refresh()

    def interrupt(self) -> None:
        self.captor = None
        self._end(list(self._presses), interrupted=True)

    def refresh(self) -> None:
        """Nodes move and contexts change under a still pointer too."""
        if self.captor and not self._reachable(self.captor):
            self.captor = None
        if self._presses:
            self._end([press for press in self._presses if not self._reachable(press[1])], interrupted=True)
        old, new = self._hovered, next(iter(self._under()), None) if self.inside else None
        if new is not old:
            self._hovered = new
            if old:
                _node(old).on_pointer_exit()
            if new:
                _node(new).on_pointer_enter()

    def _end(self, presses: list[tuple[MouseButton, Stay, bool]], interrupted: bool) -> None:
        self._presses = [press for press in self._presses if press not in presses]
        for button, stay, _ in presses:
            cut = interrupted or not self._reachable(stay)
            _node(stay).on_pointer_release(attrs.evolve(self._event(stay, button), interrupted=cut))

    def _holder(self) -> Stay | None:
        return self.captor or next((stay for _, stay, handled in self._presses if handled), None)

    def _under(self) -> list[Stay]:
        tree, position = self._loop.tree, self.position
        if "pointer" not in tree.caches:
            stays = [stay for stay in reversed(tree.stays()) if isinstance(stay.node, PointerNode)]
            tree.caches["pointer"] = sorted(stays, key=lambda stay: not stay.screen_space)
        if position is None or not tree.caches["pointer"]:
            return []
        if (holder := self._holder()) and self._reachable(holder):
            return [holder]
        places = {False: self._loop.in_world(position), True: position}
        return [
            stay
            for stay in tree.caches["pointer"]
            if self._reachable(stay) and _node(stay).contains_point(places[stay.screen_space])
        ]

    def _reachable(self, stay: Stay) -> bool:
        """Running, and not below a Consume context."""
        if not stay.running or self._loop.system._hub.capturing:
            return False
        reader = stay.node.input
        ownership = reader._seat.ownership
        return reader._context in ownership.sights if isinstance(reader._context, str) else ownership.blocker is None

    def _place(self, stay: Stay, position: Vec2) -> Vec2:
        return position if stay.screen_space else self._loop.in_world(position)

    def _event(self, stay: Stay, button: MouseButton | None = None, delta: Vec2 | None = None) -> PointerEvent:
        return PointerEvent(self._place(stay, self.position or Vec2()), button, delta or Vec2())

"""Signal: how a node tells others that something has happened, without knowing who they are."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic
from weakref import WeakSet

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.calls import describe_call
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import running_world, state_of
from floptle_arcade.state.prediction import run_as, running

if TYPE_CHECKING:  # so that a bare Signal() carries anything
    from typing_extensions import ParamSpec

    P = ParamSpec("P", default=...)
else:
    from typing import ParamSpec

    P = ParamSpec("P")


class Signal(Generic[P]):
    """Write `died = Signal()` in a class, and each object has its own. `Signal[int]()` says what it carries."""

    def __init__(self) -> None:
        self._name: str | None = None  # in a class
        self._listeners: dict[object, Callable[P, object]] = {}
        self._keys_of: dict[int, set[object]] = {}  # by the id of a node, so that freeing it need not search
        self._from_outside: set[object] = set()  # the keys that no Match's simulation connected

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: object, owner: type | None = None) -> Signal[P]:
        if holder is None or self._name is None:
            return self
        own: Signal[P] = vars(holder).setdefault(self._name, Signal())
        return own

    def connect(self, listener: Callable[P, object]) -> None:
        """Call it at each `emit`, once however often it is connected. Freeing a node disconnects its methods."""
        self._refuse_the_class()
        if not callable(listener):
            raise TypeError(f"connect() takes a function, not {brief(listener)}. Pass `hud.flash`, not `hud.flash()`.")
        if running_world() is None and _key(listener) not in self._listeners:
            self._from_outside.add(_key(listener))
        self._listeners.setdefault(_key(listener), listener)
        self._list_by_node(listener)

    def _list_by_node(self, listener: object) -> None:
        if isinstance(node := _owner(listener), InputNode):
            self._keys_of.setdefault(id(node), set()).add(_key(listener))
            state = state_of(node)
            state.signals = state.signals or WeakSet()
            state.signals.add(self)

    def disconnect(self, listener: Callable[P, object]) -> None:
        """Call it no more. Does nothing if it is not connected."""
        self._refuse_the_class()
        self._listeners.pop(_key(listener), None)
        self._from_outside.discard(_key(listener))
        self._keys_of.get(id(_owner(listener)), set()).discard(_key(listener))

    def emit(self, /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Call the listeners now, in the order that they were connected. One that is connected meanwhile waits.

        In a Match, a listener that is not of the world hears it once the tick can no longer change.
        """
        self._refuse_the_class()
        online = running.online
        for key, listener in list(self._listeners.items()):
            if key not in self._listeners:
                continue
            if not (online and self._is_local(key, listener, bool(online.world))):
                listener(*args, **kwargs)
            elif online.world:  # or a wrong guess would leave a wrong score on the screen
                online.world.when_confirmed(functools.partial(self._call_late, key, *args, **kwargs))
            elif online.once.is_new(*describe_call(self, listener, args, kwargs, None)):  # as `call_once` does
                with run_as(None):
                    listener(*args, **kwargs)

    def _call_late(self, key: object, /, *args: Any, **kwargs: Any) -> None:
        if listener := self._listeners.get(key):
            listener(*args, **kwargs)

    def _is_local(self, key: object, listener: object, in_a_match: bool = True) -> bool:
        if isinstance(node := _owner(listener), InputNode) and (state := state_of(node)).tree:
            return not state.predicted and (in_a_match or state is not state.tree.root)
        return in_a_match and key in self._from_outside

    def _node_save(self) -> dict[object, Callable[P, object]]:
        return {key: each for key, each in self._listeners.items() if not self._is_local(key, each)}

    def _node_load(self, saved: dict[object, Callable[P, object]]) -> None:
        if saved != self._listeners:
            self._listeners = saved | {key: each for key, each in self._listeners.items() if self._is_local(key, each)}
            for listener in saved.values():
                self._list_by_node(listener)

    def _node_freed(self, node: object) -> None:
        for key in self._keys_of.pop(id(node), ()):
            self._listeners.pop(key, None)
            self._from_outside.discard(key)

    def _refuse_the_class(self) -> None:
        if self._name is not None:
            raise TypeError(f"Each object has its own {self._name}, so use an object's and not the class's.")


def _key(listener: Any) -> object:
    """Each look-up of a method makes a new object, and a listener need not be hashable."""
    owner = getattr(listener, "__self__", None)
    return id(listener) if owner is None else (id(owner), getattr(listener, "__func__", None) or listener.__name__)


def _owner(listener: object) -> object:
    while isinstance(listener, functools.partial):
        listener = listener.func
    return getattr(listener, "__self__", None)

"""Lets InputNode have a method whose name games were already using."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any


class GivesWay:
    """A method that hides nothing of the same name in a game's class, whichever of its bases comes first."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method, self._name = method, method.__name__

    def __set_name__(self, home: type, name: str) -> None:
        self._home = home

    def __get__(self, node: object, kind: type) -> Any:
        if self._hidden_in(kind):
            return getattr(super(self._home, kind if node is None else node), self._name)
        if node is None and any(self._name in inspect.get_annotations(base) for base in kind.__mro__):
            raise AttributeError(self._name)  # or a dataclass would take the method for its field's default
        return self._method.__get__(node, kind)

    def uncover_property(self, kind: type) -> None:
        """An assignment does not come through `__get__`, so a property with a setter has to stand in front."""
        hidden = self._hidden_in(kind)
        found = vars(hidden)[self._name] if hidden else None
        if inspect.isdatadescriptor(found) and inspect.getattr_static(kind, self._name) is self:
            setattr(kind, self._name, found)

    def _hidden_in(self, kind: type) -> type | None:
        later = kind.__mro__[kind.__mro__.index(self._home) + 1 :]
        return next((base for base in later if self._name in vars(base)), None)

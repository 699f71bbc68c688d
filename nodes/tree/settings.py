"""A node's settings are plain class attributes to its author, but the tree must hear when one is assigned.

A descriptor on InputNode would be hidden by `player_number = 2` in a game's class body. So each class gets a
descriptor of its own, with that value as its default.
"""

# ruff: noqa: SLF001
from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import Any, Protocol

from floptle_arcade.routing.contexts import Context


class ProcessMode(Enum):
    """When a node's callbacks run, as in Godot."""

    INHERIT = "Inherit"
    PAUSABLE = "Pausable"
    WHEN_PAUSED = "WhenPaused"
    ALWAYS = "Always"
    DISABLED = "Disabled"


_DEFAULTS: dict[str, object] = {
    "player_number": None,
    "input_context": None,
    "process_mode": ProcessMode.INHERIT,
    "process_priority": 0,
    "screen_space": None,
    "drawn_by_tree": True,
}
_INHERITED = {"player_number": 1, "screen_space": False}  # with what the root falls back on


class HasSettings(Protocol):
    player_number: int
    process_mode: ProcessMode
    process_priority: int
    screen_space: bool
    drawn_by_tree: bool

    @property
    def input_context(self) -> Context | None: ...  # read only, so that a subclass may narrow it
    @property
    def _node(self) -> _Links: ...


class _Links(Protocol):
    """The part of a NodeState that settings use."""

    @property
    def node(self) -> HasSettings: ...
    @property
    def parent(self) -> _Links | None: ...
    def lineage(self) -> Iterator[_Links]: ...
    def settings_changed(self) -> None: ...


class _Setting:
    def __init__(self, name: str, default: object) -> None:
        self._name = name
        self._default = default

    def __get__(self, node: HasSettings | None, owner: type | None = None) -> Any:
        if node is None:
            return self._default
        value = self.own(node)
        if value is not None or self._name not in _INHERITED:
            return value
        above, kind, setting = node._node.parent, None, self
        while above is not None:
            if type(above.node) is not kind:
                if not isinstance(found := _found_on(kind := type(above.node), self._name), _Setting):
                    return getattr(above.node, self._name)  # a game's own property
                setting = found
            if (value := setting.own(above.node)) is not None:
                return value
            above = above.parent
        return _INHERITED[self._name]

    def __set__(self, node: HasSettings, value: object) -> None:
        old, settings = self.own(node), vars(node)
        if value == old:
            return
        settings[self._name] = value
        try:
            node._node.settings_changed()
        except Exception:
            settings[self._name] = old
            node._node.settings_changed()
            raise

    def own(self, node: HasSettings) -> object:
        return vars(node).get(self._name, self._default)


def _found_on(kind: type, name: str) -> object:
    """The class attribute as it is stored, which getattr would turn into a setting's default."""
    for base in kind.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return None


# InputNode's own, which any mixin beats.
_FALLBACKS = {name: _Setting(name, default) for name, default in _DEFAULTS.items()}


def watch_settings(kind: type) -> None:
    """Put a descriptor in front of each plain value that the class, or a mixin of it, gives."""
    for name in _DEFAULTS:
        given = (vars(base)[name] for base in kind.__mro__ if name in vars(base))
        value = next((each for each in given if each is not _FALLBACKS[name]), _FALLBACKS[name])
        if not hasattr(value, "__get__") or not hasattr(kind, name):
            setattr(kind, name, value if isinstance(value, _Setting) else _Setting(name, value))


def is_chosen(node: HasSettings, name: str) -> bool:
    """Does the node, or an ancestor, give this inherited setting a value?"""
    return any(vars(each.node).get(name, getattr(type(each.node), name)) is not None for each in node._node.lineage())

"""A node's settings are plain class attributes to its author, but the tree must hear when one is assigned."""

from __future__ import annotations

from enum import Enum
from typing import Any

from floptle_arcade.nodes.tree.state import state_of


class ProcessMode(Enum):
    """When a node's callbacks run, as in Godot."""

    INHERIT = "Inherit"
    PAUSABLE = "Pausable"
    WHEN_PAUSED = "WhenPaused"
    ALWAYS = "Always"
    DISABLED = "Disabled"


DEFAULTS: dict[str, object] = {
    "player_number": None,
    "input_context": None,
    "process_mode": ProcessMode.INHERIT,
    "process_priority": 0,
    "screen_space": None,
    "drawn_by_tree": True,
}
_INHERITED = {"player_number": 1, "screen_space": False}  # with what the root falls back on


class Setting:
    def __init__(self, name: str, default: object) -> None:
        self._name = name
        self._default = default

    def __get__(self, node: Any, owner: type | None = None) -> Any:
        if node is None:
            return self._default
        value = self.own(node)
        if value is not None or self._name not in _INHERITED:
            return value
        above, kind, setting = state_of(node).parent, None, self
        while above is not None:
            if type(above.node) is not kind:
                if not isinstance(found := _found_on(kind := type(above.node), self._name), Setting):
                    return getattr(above.node, self._name)  # a game's own property
                setting = found
            if (value := setting.own(above.node)) is not None:
                return value
            above = above.parent
        return _INHERITED[self._name]

    def __set__(self, node: Any, value: object) -> None:
        old, settings = self.own(node), vars(node)
        if value == old:
            return
        settings[self._name] = value
        try:
            state_of(node).settings_changed()
        except Exception:
            settings[self._name] = old
            state_of(node).settings_changed()
            raise

    def own(self, node: Any) -> object:
        return vars(node).get(self._name, self._default)


def _found_on(kind: type, name: str) -> object:
    """The class attribute as it is stored, which getattr would turn into a Setting's default."""
    for base in kind.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return None


FALLBACKS = {name: Setting(name, default) for name, default in DEFAULTS.items()}  # InputNode's, which any mixin beats


def watch_settings(kind: type) -> None:
    """Put a Setting in front of each plain value that the class, or a mixin of it, gives."""
    for name in DEFAULTS:
        given = (vars(base)[name] for base in kind.__mro__ if name in vars(base))
        value = next((each for each in given if each is not FALLBACKS[name]), FALLBACKS[name])
        if not hasattr(value, "__get__") or not hasattr(kind, name):
            setattr(kind, name, value if isinstance(value, Setting) else Setting(name, value))


def is_chosen(node: Any, name: str) -> bool:
    """Does the node, or an ancestor, give this inherited setting a value?"""
    return any(
        vars(each.node).get(name, getattr(type(each.node), name)) is not None for each in state_of(node).lineage()
    )

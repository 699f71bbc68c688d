"""A node's settings are plain class attributes to its author, but the tree must hear when one is assigned.

A descriptor on InputNode would be hidden by `player_number = 2` in a game's class body. So each class gets a
descriptor of its own, with that value as its default. A game may also work a setting out, in a property. Nothing tells
us when that changes, so the tree keeps asking for those that say where and whether a node is drawn.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from enum import Enum
from numbers import Real
from typing import Any, ClassVar, Protocol

from arcade.types import Point2
from pyglet.math import Vec2

from floptle_arcade.errors import brief
from floptle_arcade.routing.contexts import Context
from floptle_arcade.ui.style import Style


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
    "visible": True,
    "z_index": 0,
    "y_sort_enabled": False,
    "local_position": None,
    "local_angle": None,
    "widget_style": None,
}
_UNSET = [object()] * len(_DEFAULTS)
_POLLED = ("visible", "z_index", "y_sort_enabled", "local_position", "local_angle")
_INHERITED = {"player_number": 1, "screen_space": False, "widget_style": None}  # with what the root falls back on


class HasSettings(Protocol):
    player_number: int
    process_mode: ProcessMode
    process_priority: int
    screen_space: bool
    drawn_by_tree: bool
    visible: bool
    z_index: int
    y_sort_enabled: bool
    local_position: Point2 | None
    local_angle: float | None
    widget_style: Style | None
    _node_is_polled: ClassVar[bool]  # `watch_settings` gives a class these two
    _node_library_visible: ClassVar[Any]

    @property
    def input_context(self) -> Context | None: ...  # read only, so that a subclass may narrow it
    @property
    def _node(self) -> _Links: ...
    def _node_setting_changed(self, name: str) -> None: ...


class _Links(Protocol):
    """The part of a NodeState that settings use."""

    is_covered: bool

    @property
    def node(self) -> HasSettings: ...
    @property
    def parent(self) -> _Links | None: ...
    def lineage(self) -> Iterator[_Links]: ...
    def windows_style(self) -> Style | None: ...


def _number(name: str, value: Any) -> float:
    if not isinstance(value, (int, float, Real)) or not math.isfinite(value):  # asking Real is slow
        raise TypeError(f"{name} must be a number, not {brief(value)}.")
    return value  # type: ignore[return-value]


def _point(name: str, value: Any) -> Vec2:
    with contextlib.suppress(TypeError, ValueError):
        x, y = value
        return Vec2(_number(name, x), _number(name, y))
    raise TypeError(f"{name} must be two numbers, such as (40, 0), or None, not {brief(value)}.")


def _style(name: str, value: object) -> object:
    if not isinstance(value, Style | None):
        raise TypeError(f"A widget's style must be a Style, such as Style(font_size=20), not {brief(value)}.")
    return value


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "z_index": _number,
    "widget_style": _style,
    "local_position": lambda name, value: None if value is None else _point(name, value),
    "local_angle": lambda name, value: None if value is None else _number(name, value),
}


class _Setting:
    def __init__(self, name: str, default: object) -> None:
        self._name = name
        self._check = _CHECKS.get(name)
        self._default = self._check(name, default) if self._check else default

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
        return node._node.windows_style() if self._name == "widget_style" else _INHERITED[self._name]

    def __set__(self, node: HasSettings, value: object) -> None:
        old, settings = self.own(node), vars(node)
        value = self._check(self._name, value) if self._check else value
        if value == old:
            return
        settings[self._name] = value
        try:
            node._node_setting_changed(self._name)
        except Exception:
            settings[self._name] = old
            node._node_setting_changed(self._name)
            raise

    def own(self, node: HasSettings) -> object:
        return vars(node).get(self._name, self._default)


class _LibraryVisible:
    """The `visible` of a sprite, which arcade keeps. See visibility.py for how a sprite is covered."""

    def __init__(self, flag: property) -> None:
        self._flag = flag

    def __get__(self, node: HasSettings | None, owner: type | None = None) -> Any:
        return self._flag if node is None else self._flag.__get__(node) or node._node.is_covered

    def __set__(self, node: HasSettings, value: object) -> None:
        if bool(value) != self.__get__(node):
            node._node.is_covered = False
            self._flag.__set__(node, value)
            node._node_setting_changed("visible")


def _library_visible(kind: type) -> property | None:
    """The property by which arcade or pyglet hides such a thing."""
    flags = (vars(base).get("visible") for base in kind.__mro__ if is_library(base))
    return next((flag for flag in flags if isinstance(flag, property) and flag.fset), None)


def is_library(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in ("arcade", "pyglet")


def _found_on(kind: type, name: str) -> object:
    """The class attribute as it is stored, which getattr would turn into a setting's default."""
    for base in kind.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return None


# InputNode's own, which any mixin beats.
_FALLBACKS = {name: _Setting(name, default) for name, default in _DEFAULTS.items()}


def watch_settings(kind: Any) -> None:
    """Put a descriptor in front of each plain value that the class, or a mixin of it, gives."""
    own = vars(kind)
    if (watched := own.get("_node_watched")) and watched == _given(own["_node_bases"]):
        return
    is_polled, flag = False, _library_visible(kind)
    for name in _DEFAULTS:
        given = (vars(base)[name] for base in kind.__mro__ if name in vars(base))
        value = next((each for each in given if each is not _FALLBACKS[name]), _FALLBACKS[name])
        if name == "visible" and flag and value is flag:
            value = _LibraryVisible(flag)
        elif not hasattr(value, "__get__"):
            value = _Setting(name, value)
        if _found_on(kind, name) is not value:
            setattr(kind, name, value)
        is_polled |= name in _POLLED and not isinstance(value, _Setting | _LibraryVisible)
    bases = [vars(base) for base in kind.__mro__[:-1] if not is_library(base)]
    kind._node_is_polled, kind._node_library_visible = is_polled, staticmethod(flag)  # type: ignore[arg-type]
    kind._node_bases, kind._node_watched = bases, _given(bases)


def _given(namespaces: list[Any]) -> list[object]:
    """Quick, since each node that enters asks whether a class attribute has been assigned since."""
    return [[*map(namespace.get, _DEFAULTS, _UNSET)] for namespace in namespaces]


def is_chosen(node: HasSettings, name: str) -> bool:
    """Does the node, or an ancestor, give this inherited setting a value?"""
    return any(vars(each.node).get(name, getattr(type(each.node), name)) is not None for each in node._node.lineage())

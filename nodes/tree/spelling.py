"""Warns of a node's method that looks like a callback, and that nothing will ever call."""

from __future__ import annotations

import difflib
import inspect

import arcade

from floptle_arcade.errors import log
from floptle_arcade.nodes.tree.settings import is_library
from floptle_arcade.nodes.tree.tree import NodeState

_GODOT_SPELLINGS = {
    "_enter_tree": "on_enter_tree(self)",
    "_ready": "on_ready(self)",
    "_exit_tree": "on_exit_tree(self)",
    "_physics_process": "on_fixed_update(self, delta_time)",
    "_process": "on_update(self, delta_time)",
    "_input": "on_input(self, event)",
    "_unhandled_input": "on_input(self, event)",
    "_draw": "on_draw(self)",
}
_NOT_FOR_NODES = {  # by the start of the name
    "on_key": "Read an action with self.input.just_pressed in on_update, or define on_input(self, event).",
    "on_mouse": "Read an action with self.input, or make it a PointerNode and define on_pointer_press(self, event).",
    "on_text": "Define it on the View, or use an arcade.gui text field.",
    "on_pointer": "Make it a PointerNode.",
}
_HANDLERS = [
    *(name for name in dir(arcade.View) if name.startswith(tuple(_NOT_FOR_NODES))),
    *(f"on_pointer_{name}" for name in ("press", "release", "move", "drag", "scroll", "enter", "exit")),
    "on_text",
]
_CHECKED, _WARNED, _ADDED = "_node_spelling_checked", "_node_spelling_warned", "_node_was_added"  # marks on a class


def check_spelling(kind: type) -> None:
    """Warn of a callback that is spelt as in Godot. Done for a class's first node, when its subclasses exist too."""
    if _CHECKED in vars(kind):
        return
    setattr(kind, _CHECKED, True)
    for base in kind.__mro__:
        defined = [name for name in _GODOT_SPELLINGS if inspect.isfunction(vars(base).get(name))]
        if (names := [name for name in defined if not _is_helper(name, base, kind)]) and _WARNED not in vars(base):
            setattr(base, _WARNED, True)
            fixes = ", and ".join(f"{name} to {_GODOT_SPELLINGS[name]}" for name in names)
            log.warning("%s uses Godot's spelling, which is never called here. Rename %s.", base.__name__, fixes)


def check_callbacks(kind: type, parent: NodeState) -> None:
    """Warn of an `on_...` method that nothing will call, as a class's first node is added."""
    if _ADDED in vars(kind):
        return
    setattr(kind, _ADDED, True)
    known = {name for base in kind.__mro__ if not is_games(base) for name in vars(base) if name.startswith("on_")}
    callers = [kind, *(type(state.node) for state in parent.lineage())]
    theirs = [each for caller in callers for base in caller.__mro__ if is_games(base) for each in vars(base).values()]
    for name in sorted({name for name in dir(kind) if name.startswith("on_")} - known):
        meant = _meant(name, [*known, *_HANDLERS])
        if not meant or not inspect.isfunction(inspect.getattr_static(kind, name)):
            continue
        is_old = name in _HANDLERS
        if not any(_mentions(each, name) or (is_old and _mentions(each, "push_handlers")) for each in theirs):
            fixes = (fix for start, fix in _NOT_FOR_NODES.items() if meant.startswith(start) and meant not in known)
            fix = next(fixes, f"Did you mean {meant}?")
            log.warning("%s.%s is never called on a node. %s", kind.__name__, name, fix)


def _meant(name: str, names: list[str]) -> str | None:
    """Two swapped letters make a short name look further off than it is."""
    swapped = (each for each in names if sorted(each) == sorted(name))
    return next(iter(difflib.get_close_matches(name, names, 1, 0.87) or swapped), None)


def is_games(kind: type) -> bool:
    return kind.__module__.partition(".")[0] not in ("floptle_arcade", "arcade", "pyglet")


def _is_helper(name: str, owner: type, kind: type) -> bool:
    """Is it arcade's or pyglet's, or does another method of the class, of a base or of a subclass use it?"""
    if any(name in vars(base) for base in kind.__mro__ if is_library(base)):
        return True
    subclasses = [owner]
    for each in subclasses:
        subclasses += type.__subclasses__(each)
    # Leaving out its namesakes, as super()._ready() is no sign that anything calls _ready.
    others = [each for base in {*kind.__mro__, *subclasses} for key, each in vars(base).items() if key != name]
    return any(each is vars(owner)[name] or _mentions(each, name) for each in others)


def _mentions(member: object, name: str) -> bool:
    if isinstance(member, property):
        return _mentions(member.fget, name) or _mentions(member.fset, name)
    if inspect.isroutine(member):
        member = getattr(inspect.unwrap(member), "__code__", None)
    return inspect.iscode(member) and (
        name in member.co_names or any(each == name or _mentions(each, name) for each in member.co_consts)
    )

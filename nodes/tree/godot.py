"""Warns of a callback that is spelt as in Godot, which nothing would ever call."""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType

from floptle_arcade.errors import log

_OURS = {
    "_enter_tree": "on_enter_tree(self)",
    "_ready": "on_ready(self)",
    "_exit_tree": "on_exit_tree(self)",
    "_physics_process": "on_fixed_update(self, delta_time)",
    "_process": "on_update(self, delta_time)",
    "_input": "on_input(self, event)",
    "_unhandled_input": "on_input(self, event)",
    "_draw": "on_draw(self)",
}
_LIBRARIES = ("arcade", "pyglet")
_WRAPPERS = (property, staticmethod, classmethod, functools.cached_property, type(functools.cache(len)))
_CHECKED, _WARNED = "_node_spelling_checked", "_node_spelling_warned"


def check_spelling(kind: type) -> None:
    """Done for a class's first node, and not when it is defined, since a helper's caller may be further down."""
    if _CHECKED in vars(kind):
        return
    setattr(kind, _CHECKED, True)
    libraries = [base for base in kind.__mro__ if base.__module__.partition(".")[0] in _LIBRARIES]
    for base in kind.__mro__:
        names = [
            name
            for name in _OURS
            if inspect.isfunction(vars(base).get(name))
            and not any(name in vars(library) for library in libraries)
            and not _is_helper(name, base, kind)
        ]
        if names and _WARNED not in vars(base):
            setattr(base, _WARNED, True)
            fixes = ", and ".join(f"{name} to {_OURS[name]}" for name in names)
            log.warning("%s uses Godot's spelling, which is never called here. Rename %s.", base.__name__, fixes)


def _is_helper(name: str, owner: type, kind: type) -> bool:
    """Does its own family mention it, or does other code in its file call it on some object?"""
    method, heirs = vars(owner)[name], [owner]
    for heir in heirs:
        heirs += type.__subclasses__(heir)
    # Leaving out its namesakes, as super()._ready() is no sign that anything calls _ready.
    members = [each for base in {*kind.__mro__, *heirs} for key, each in vars(base).items() if key != name]
    if any(each is method for each in members):
        return True
    if any(name in code.co_names or name in code.co_consts for code in _code_of(members)):
        return True
    in_file = list(getattr(inspect.unwrap(method), "__globals__", {}).values())
    classes = [each for each in in_file if issubclass(type(each), type) and each.__module__ == owner.__module__]
    others = [*in_file, *(each for base in classes for key, each in vars(base).items() if key != name)]
    return any(_reads_from_another(code, name) for code in _code_of(others) if name in code.co_names)


def _reads_from_another(code: CodeType, name: str) -> bool:
    """`child._draw`, but not `self._draw`, which is that class's own."""
    owner: object = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval == name and owner != "self":
            return True
        if step.opname != "EXTENDED_ARG":  # newer Pythons load two variables in one step
            owner = step.argval[-1] if "FAST" in step.opname and isinstance(step.argval, tuple) else step.argval
    return False


def _code_of(members: Iterable[object]) -> Iterator[CodeType]:
    """The code of the functions among these, with what they wrap and what is nested in them."""
    waiting, seen = list(members), set()
    while waiting:
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        if type(each) is CodeType:
            yield each
            waiting += each.co_consts
        elif type(each) is FunctionType:
            waiting.append(each.__code__)
            for cell in each.__closure__ or ():  # where a decorator keeps the function that it was given
                with contextlib.suppress(ValueError):  # it is empty
                    waiting.append(cell.cell_contents)
        elif issubclass(type(each), _WRAPPERS):
            waiting += [getattr(each, part, None) for part in ("fget", "fset", "func", "__wrapped__")]

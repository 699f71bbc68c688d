"""What an editor shows of a public name: a docstring, and types that a game can import."""

import ast
import functools
import inspect
import sys
import typing

import arcade
import arcade.gui
from surface import CLASSES, PUBLIC, assignments, constructor, function_of, is_ours, members, source_of

FUNCTIONS = {name: thing for name, thing in PUBLIC.items() if inspect.isfunction(thing)}


def own_members(kind):
    """Those that are not simply a public base's, so that each fault is told once."""
    bases = [members(base) for base in kind.__mro__[1:] if base in CLASSES]
    return {
        name: member
        for name, member in members(kind).items()
        if not any(name in base and base[name] is member for base in bases)
    }


def has_docstring(kind, name):
    functions = (function_of(vars(base).get(name)) for base in kind.__mro__)
    return any(function and function.__doc__ for function in functions)


def test_everything_public_has_a_docstring():
    bare = [name for name, function in FUNCTIONS.items() if not function.__doc__]
    for kind in CLASSES:
        if not ast.get_docstring(source_of(kind)):  # __doc__ may be made up, or inherited
            bare.append(kind.__name__)
        bare += [
            f"{kind.__name__}.{name}"
            for name, member in own_members(kind).items()
            if function_of(member) and not name.startswith("_") and not has_docstring(kind, name)
        ]
    assert not bare, "\n".join(["No docstring:", *bare])


def hints():
    """Each (place, annotation, the names that it was written among)."""

    def of_function(place, function):
        function = inspect.unwrap(function)
        return [(place, hint, function.__globals__) for hint in function.__annotations__.values()]

    for name, function in FUNCTIONS.items():
        yield from of_function(name, function)
    for kind in CLASSES:
        own = own_members(kind)
        if made_by := constructor(kind):
            yield from of_function(f"{kind.__name__}()", made_by)
        for name, member in own.items():
            for function in filter(None, (function_of(member), getattr(member, "fset", None))):
                yield from of_function(f"{kind.__name__}.{name}", function)
        for base in filter(is_ours, kind.__mro__):
            names = vars(sys.modules[base.__module__])
            for name, annotation, value in assignments(base):
                if name in own and annotation:
                    yield f"{kind.__name__}.{name}", ast.unparse(annotation), names
                elif name in own and isinstance(value, ast.Call):  # an editor infers self.x = Thing()
                    made = names.get(ast.unparse(value.func))
                    if inspect.isclass(made):
                        yield f"{kind.__name__}.{name}", made, names


def resolved(hint, names):
    holder = type("Holder", (), {"__annotations__": {"hint": hint}})  # only a class may hold a ClassVar
    return typing.get_type_hints(holder, names, {})["hint"]


def classes_in(hint, resolve):
    if isinstance(hint, typing.TypeVar):
        parts = [resolve(limit) for limit in (hint.__bound__, *hint.__constraints__)]
    else:
        parts = hint if isinstance(hint, list) else [typing.get_origin(hint), *typing.get_args(hint)]
    if inspect.isclass(hint) and not typing.get_origin(hint):
        yield hint
    for part in filter(None, parts):
        yield from classes_in(part, resolve)


def test_nothing_public_shows_a_private_type():
    # For the names that a module imports only under TYPE_CHECKING.
    ours = [module for name, module in sys.modules.items() if name.startswith("floptle_arcade.")]
    everything = {}
    for module in (typing, arcade.camera, arcade.gui, arcade.types, arcade, *ours):
        everything |= vars(module)
    everything |= PUBLIC

    shown = set()
    for place, hint, names in hints():
        resolve = functools.partial(resolved, names=everything | names)
        private = [kind for kind in classes_in(resolve(hint), resolve) if is_ours(kind) and kind not in CLASSES]
        shown |= {f"{place} shows {kind.__name__}" for kind in private}
    assert not shown, "\n".join(["Private types:", *sorted(shown)])

"""The public surface, whichever module or private base each part lives in. Run this file to rewrite the pins."""

import ast
import functools
import inspect
import textwrap
from enum import Enum
from pathlib import Path

import attrs

import floptle_arcade
import floptle_arcade.testing

PINS = Path(__file__).parents[1] / "public_names.txt"
PUBLIC = {name: getattr(home, name) for home in (floptle_arcade, floptle_arcade.testing) for name in home.__all__}
CLASSES = [thing for thing in PUBLIC.values() if inspect.isclass(thing)]

_NEVER_CONSTRUCTED = {"ContextStack", "Input", "NetInput", "RawInput"}  # games are handed these
_PROTOCOLS = {f"__{name}__" for name in ("bool", "call", "contains", "enter", "exit", "getitem", "iter", "len")}


def is_ours(thing):
    return thing.__module__.partition(".")[0] == "floptle_arcade"


@functools.cache
def source_of(kind):
    return ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]


def assignments(kind):
    """Each attribute that this very class declares or assigns on self, as (name, annotation, value) of its source."""

    def walk(node, in_method):
        for child in ast.iter_child_nodes(node):
            annotation, value = (
                getattr(node, part, None) if isinstance(node, ast.Assign | ast.AnnAssign) else None
                for part in ("annotation", "value")
            )
            match child:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    yield name, annotation, value
                case ast.Name(name, ast.Store()) if annotation and not in_method:
                    yield name, annotation, value
                case ast.ClassDef():
                    pass
                case _:
                    yield from walk(child, in_method or isinstance(child, ast.FunctionDef))

    return walk(source_of(kind), False)


@functools.cache
def _names_in(kind):
    has_source = is_ours(kind) or kind.__module__.startswith("arcade")
    return {*vars(kind), *(name for name, _, _ in (assignments(kind) if has_source else ()))}


def members(kind):
    """The public members that our classes give it, by name. An instance attribute is None."""
    names = {name for base in kind.__mro__ if is_ours(base) for name in _names_in(base)}
    public = sorted(name for name in names if not name.startswith("_") or name in _PROTOCOLS)
    return {name: inspect.getattr_static(kind, name, None) for name in public}


def function_of(member):
    """The function behind a method or a property, else None."""
    for attribute in ("__func__", "fget", "func"):
        member = getattr(member, attribute, member)
    return member if inspect.isfunction(member) else None


def constructor(kind):
    """The function that takes a class's arguments, if it is ours and games call it."""
    if kind.__name__ in _NEVER_CONSTRUCTED or issubclass(kind, Enum):
        return None
    base, name = next((base, name) for base in kind.__mro__ for name in ("__init__", "__new__") if name in vars(base))
    return getattr(base, name) if is_ours(base) else None


class _Spelt(str):
    __repr__ = str.__str__


def _spell(value):
    """A default, in the same words on every Python and in every run."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(_spell, value)))}}}"
    if type(value) is tuple:
        return repr(tuple(_Spelt(_spell(each)) for each in value))
    if inspect.isroutine(value) or inspect.isclass(value):
        return "<callable>"
    return "<object>" if type(value).__repr__ is object.__repr__ else repr(value)


def _signature(function, skip=0, kind=None):
    fields = {field.alias: field for field in getattr(kind, "__attrs_attrs__", ())}
    parameters = []
    for each in list(inspect.signature(function).parameters.values())[skip:]:
        default = each.default
        if default is attrs.NOTHING:
            factory = fields[each.name].default
            default = factory.factory if factory.takes_self else factory.factory()
        spelt = default if default is each.empty else _Spelt(_spell(default))
        parameters.append(each.replace(annotation=each.empty, default=spelt))
    return str(inspect.Signature(parameters))


def _describe(name, member):
    if isinstance(member, staticmethod | classmethod):
        return f"{name}{_signature(member.__func__, skip=isinstance(member, classmethod))} on the class"
    if inspect.isfunction(member):
        return f"{name}{_signature(member, skip=1)}"
    return f"{name} read-only" if isinstance(member, property) and member.fset is None else name


def _member_lines(kind):
    theirs = {name for base in kind.__mro__ if not is_ours(base) for name in _names_in(base)}
    lines = [_describe(name, member) for name, member in members(kind).items() if name not in theirs]
    return sorted({*lines, *kind.__members__}) if issubclass(kind, Enum) else lines


def surface():
    """A line for each public name, and for each member that does not come unchanged from a public base."""
    for name, thing in sorted(PUBLIC.items()):
        if not inspect.isclass(thing):
            yield name + (_signature(thing) if inspect.isfunction(thing) else "")
            continue
        made_by = constructor(thing)
        yield name + (_signature(made_by, skip=1, kind=thing) if made_by else "")
        inherited = {line for base in thing.__mro__[1:] if base in CLASSES for line in _member_lines(base)}
        yield from (f"{name}.{line}" for line in _member_lines(thing) if line not in inherited)


if __name__ == "__main__":
    PINS.write_text("".join(f"{line}\n" for line in surface()), encoding="utf-8")

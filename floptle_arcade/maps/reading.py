"""From a RON tree to the map's classes, through cattrs. Every error points at its place in the text."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, override

from floptle_arcade.errors import MapError, brief, suggest
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import (
    Accel,
    Analog,
    Axis1Binding,
    Axis2Binding,
    Binding,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Socd
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.maps.ron import Node, Parser, locate
from floptle_arcade.maps.sources import (
    AxisMinus,
    AxisPlus,
    MouseAxis,
    Pad,
    PadAxis,
    PadButton,
    PadControl,
    Pointer,
    Source,
    Virtual,
)
from floptle_arcade.maps.text import key_named, mouse_control_named, to_source

T = TypeVar("T")
Hook = Callable[[Node, Any], Any]

FILE_NAMES: dict[type, str] = {Keys1: "Keys", Keys2: "Keys", MouseMotion: "Mouse"}
_SOURCE_FORMS = ("Key", "Mouse", "MouseButton", "MouseAxis", "Pad", "Virtual", "Pointer")


class Misread(Exception):
    """A MapError that knows its offset, but not yet its text."""

    def __init__(self, cause: str, offset: int) -> None:
        self.cause = cause
        self.offset = offset

    def located(self, text: str, file: str | None) -> MapError:
        return MapError(self.cause, *locate(text, self.offset), file)


def read(text: str, kind: type[T], file: str | None = None) -> T:
    tree = Parser(text, file).parse()
    try:
        return structure(tree, kind)
    except Misread as error:
        raise error.located(text, file) from None


def structure(node: Node, kind: type[T] | Any) -> T:
    return _converter().structure(node, kind)


def _expected(what: str, node: Node) -> Misread:
    found = {"list": "a list", "group": f"{node.name[:40]}(..)", "name": brief(node.name)}.get(node.kind)
    return Misread(f"Expected {what}, but found {found or brief(node.value)}.", node.start)


def _at(node: Node, build: Callable[..., T], *args: object) -> T:
    try:
        return build(*args)
    except MapError as error:
        for step in error.path:
            inner = node.fields.get(step) if isinstance(step, str) else next(iter(node.items[step:]), None)
            node = inner or node
        raise Misread(error.cause, node.start) from None


def _unwrapped(node: Node, *wrappers: str) -> Node:
    wrapped = node.kind == "group" and node.name in wrappers and len(node.items) == 1 and not node.fields
    return node.items[0] if wrapped else node


def _only_item(node: Node) -> Node:
    if len(node.items) != 1 or node.fields:
        raise Misread(f"{node.name}(..) takes exactly one value.", node.start)
    return node.items[0]


def _word(node: Node, what: str) -> str:
    if node.kind != "name":
        raise _expected(what, node)
    return node.name


def _text(node: Node, _: object = None) -> str:
    if node.kind != "string":
        raise _expected("text in double quotes", node)
    return str(node.value)


def _float(node: Node, _: object) -> float:
    if isinstance(node.value, str) or not abs(node.value) <= 1e30:
        raise _expected("a finite number", node)
    return float(node.value)


def _int(node: Node, _: object = None) -> int:
    if not isinstance(node.value, int):
        raise _expected("a whole number", node)
    return node.value


def _bool(node: Node, _: object) -> bool:
    if node.kind != "name" or node.name not in ("true", "false"):
        raise _expected("true or false", node)
    return node.name == "true"


def _member(node: Node, kind: Any) -> Any:
    return _at(node, checks.member, kind, _word(node, f"a {kind.__name__}, without quotes"))


def _optional(hook: Hook) -> Hook:
    return lambda node, kind: None if node.name == "None" else hook(_unwrapped(node, "Some"), kind)


def _from_zero(node: Node, what: str, count: int) -> int:
    if not 0 <= _int(node) < count:
        raise Misread(f"In a file, a {what} counts from 0 to {count - 1}, not {brief(node.value)}.", node.start)
    return _int(node) + 1


def _pad_id(node: Node, _: object = None) -> int | None:
    if node.kind == "name" and node.name == "Any":
        return None
    if node.kind != "group" or node.name != "Slot":
        raise _expected("Any or Slot(0)", node)
    return _from_zero(_only_item(node), "pad slot", checks.MAX_PAD_SLOTS)


def _form(node: Node, what: str, forms: Mapping[str, object] | tuple[str, ...]) -> str:
    if node.kind != "group" or not node.name:
        raise _expected(f"{what} such as {next(iter(forms))}(..)", node)
    if node.name not in forms:
        raise Misread(f"{brief(node.name)} is not {what}.{suggest(node.name, forms)}", node.start)
    return node.name


def _pad_control(node: Node) -> PadControl:
    form = _form(node, "a pad control", ("Button", "Axis", "AxisPlus", "AxisMinus"))
    control = _member(_only_item(node), PadButton if form == "Button" else PadAxis)
    return AxisPlus(control) if form == "AxisPlus" else AxisMinus(control) if form == "AxisMinus" else control


def _fields(node: Node, names: list[str], required: list[str], positional: int) -> dict[str, Node]:
    """The fields of a group, where the first `positional` of them may go without their names."""
    what = node.name or "this entry"
    if len(node.items) > positional:
        raise Misread(f"This value needs a field's name before it: {', '.join(names)}.", node.items[positional].start)
    fields = dict(zip(names, node.items, strict=False))
    for name, value in node.fields.items():
        if name not in names:
            raise Misread(f"There is no field {brief(name)} in {what}.{suggest(name, names)}", value.label_start)
        if name in fields:
            raise Misread(f"The field {name!r} is given twice. Keep one.", value.label_start)
        fields[name] = value
    if missing := [name for name in required if name not in fields]:
        raise Misread(f"Add the field {missing[0]!r} to {what}.", node.start)
    return fields


def _source(node: Node, _: object) -> Source:
    if node.kind == "name":
        return _at(node, key_named, node.name)
    if node.kind == "string":
        return _at(node, to_source, node.value)
    form = _form(node, "a source", _SOURCE_FORMS)
    if form == "Pad":
        fields = _fields(node, ["id", "ctrl"], ["id", "ctrl"], positional=2)
        return Pad(_pad_control(fields["ctrl"]), _pad_id(fields["id"]))
    inner = _only_item(node)
    if form == "Virtual":
        return _at(inner, Virtual, _text(inner))
    if form == "Key":
        return _at(inner, key_named, _word(inner, "a key's name such as KeyW or Digit1, without quotes"))
    if form in ("Mouse", "MouseButton"):
        return _at(inner, mouse_control_named, _word(inner, "a mouse button such as Left"))
    return _member(inner, MouseAxis if form == "MouseAxis" else Pointer)  # type: ignore[no-any-return]


def _axis_binding(wrapper: str, forms: Mapping[str, type], what: str) -> Hook:
    def hook(node: Node, _: object) -> Any:
        node = _unwrapped(node, wrapper)
        if node.name == "Mouse" and node.items and "Analog" in forms:  # the spelling of Floptle's manual
            node = attrs.evolve(node, name="Analog")
        return structure(node, forms[_form(node, what, forms)])

    return hook


def _is_tuple(kind: Any) -> bool:
    origin: object = get_origin(kind)
    return origin is tuple


def _tuple_hook(kind: Any, converter: Any) -> Hook:
    item_kind = get_args(kind)[0]
    item_hook = converter.get_structure_hook(item_kind)

    def hook(node: Node, _: object) -> tuple[Any, ...]:
        if node.kind != "list":
            raise _expected("a list in square brackets", node)
        return tuple(item_hook(item, item_kind) for item in node.items)

    return hook


def _class_hook(kind: Any, converter: cattrs.Converter) -> Hook:
    name = FILE_NAMES.get(kind, kind.__name__)
    names = [field.name for field in attrs.fields(kind)]
    required = [field.name for field in attrs.fields(kind) if field.default is attrs.NOTHING]
    special: dict[str, Any] = {}
    if "player" in names:
        special["player"] = override(
            struct_hook=_optional(lambda node, _: _from_zero(node, "player", checks.MAX_PLAYERS))
        )
    if kind is Stick:
        special["id"] = override(struct_hook=_pad_id)
    build = make_dict_structure_fn(kind, converter, **special)

    def hook(node: Node, _: object) -> Any:
        if kind is Binding and (node.kind in ("name", "string") or node.name in _SOURCE_FORMS):
            return _at(node, Binding, node.value if node.kind == "string" else _source(node, None))
        if node.kind != "group":
            raise _expected(f"{name}(..)", node)
        if node.name not in ("", name):
            raise Misread(f"Expected {name}(..), but found {brief(node.name)}.", node.start)
        return _at(node, build, _fields(node, names, required, positional=int(names[0] == "source")), kind)

    return hook


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook_factory(attrs.has, _class_hook)
    converter.register_structure_hook_factory(_is_tuple, _tuple_hook)
    axis2_forms = {"Keys": Keys2, "Stick": Stick, "Mouse": MouseMotion, "VirtualStick": VirtualStick}
    hooks: dict[Any, Hook] = {
        Source: _source,
        Axis1Binding: _axis_binding("Axis1Binding", {"Keys": Keys1, "Analog": Analog}, "a 1D axis's binding"),
        Axis2Binding: _axis_binding("Axis2Binding", axis2_forms, "a 2D axis's binding"),
        str | None: _optional(_text),
        Socd | None: _optional(lambda node, _: _member(node, Socd)),
        Accel | None: _optional(lambda node, _: structure(node, Accel)),
    }
    converter.register_structure_hook_factory(lambda kind: kind in hooks, lambda kind: hooks[kind])
    for kind, hook in ((str, _text), (float, _float), (int, _int), (bool, _bool), (Spelled, _member)):
        converter.register_structure_hook(kind, hook)
    return converter

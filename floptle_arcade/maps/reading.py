"""From a RON tree to the map's classes, through cattrs. Every error points at its place, and says what to write."""

from __future__ import annotations

import functools
import re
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
    Cursor,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Socd
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.maps.ron import Parser, RonValue, locate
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
_Hook = Callable[[RonValue, Any], Any]

FILE_NAMES: dict[type, str] = {Keys1: "Keys", Keys2: "Keys", MouseMotion: "Mouse"}

_SOURCE_FORMS = ("Key", "Mouse", "MouseButton", "MouseAxis", "Pad", "Virtual", "Pointer")
_CONTROL_FORMS = ("Button", "Axis", "AxisPlus", "AxisMinus")
_BUTTONS, _AXES = ({each.value for each in kind} for kind in (PadButton, PadAxis))
_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "1"), "true"),
    **dict.fromkeys(("false", "no", "off", "0"), "false"),
}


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


def structure(node: RonValue, kind: type[T] | Any) -> T:
    return _converter().structure(node, kind)


def _expected(what: str, node: RonValue, meant: str = "") -> Misread:
    found = {"list": "a list", "group": f"{node.name[:40]}(..)", "name": brief(node.name)}.get(node.kind)
    if node.kind == "string":
        found = f"the text {brief(node.value)}"
    fix = f" Write {meant[:60]} instead." if meant else ""
    return Misread(f"Expected {what}, but found {found or brief(node.value)}.{fix}", node.start)


def _unquoted(node: RonValue, pattern: str) -> str:
    """What stands in the quotes, if they are all that is wrong."""
    return str(node.value) if node.kind == "string" and re.fullmatch(pattern, str(node.value)) else ""


def _built_at(node: RonValue, build: Callable[..., T], *args: object) -> T:
    try:
        return build(*args)
    except MapError as error:
        for step in error.path:
            inner = node.fields.get(step) if isinstance(step, str) else next(iter(node.items[step:]), None)
            node = inner or node
        raise Misread(error.cause, node.start) from None


def _unwrapped(node: RonValue, *wrappers: str) -> RonValue:
    wrapped = node.kind == "group" and node.name in wrappers and len(node.items) == 1 and not node.fields
    return node.items[0] if wrapped else node


def _only_item(node: RonValue) -> RonValue:
    if len(node.items) != 1 or node.fields:
        raise Misread(f"{node.name}(..) takes exactly one value.", node.start)
    return node.items[0]


def _as_word(node: RonValue, what: str) -> str:
    if node.kind != "name":
        raise _expected(what, node, _unquoted(node, r"\w+"))
    return node.name


def _as_text(node: RonValue, _: object = None) -> str:
    if node.kind != "string":
        raise _expected("text in double quotes", node, f'"{node.name}"' if node.kind == "name" else "")
    return str(node.value)


def _as_float(node: RonValue, _: object) -> float:
    if isinstance(node.value, str) or not abs(node.value) <= 1e30:
        raise _expected("a finite number", node, _unquoted(node, r"-?[0-9]*[.,]?[0-9]+").replace(",", "."))
    return float(node.value)


def _as_int(node: RonValue, _: object = None) -> int:
    if not isinstance(node.value, int):
        raise _expected("a whole number", node, _unquoted(node, "[0-9]+"))
    return node.value


def _as_bool(node: RonValue, _: object) -> bool:
    if node.kind != "name" or node.name not in ("true", "false"):
        raise _expected("true or false", node, _FLAGS.get((node.name or str(node.value)).lower(), ""))
    return node.name == "true"


def _as_member(node: RonValue, kind: Any) -> Any:
    spelled = {each.value.lower(): each.value for each in kind}.get((node.name or str(node.value)).lower())
    if spelled and node.name != spelled:
        raise _expected(f"a {kind.__name__}, with its capital letters and without quotes", node, spelled)
    return _built_at(node, checks.member, kind, _as_word(node, f"a {kind.__name__}, without quotes"))


def _or_none(hook: _Hook) -> _Hook:
    def optional(node: RonValue, kind: Any) -> Any:
        if node.name in ("none", "NONE", "null", "nil"):
            raise _expected("a value or None", node, "None")
        return None if node.name == "None" else hook(_unwrapped(node, "Some"), kind)

    return optional


def _from_zero(node: RonValue, what: str, count: int) -> int:
    if not 0 <= _as_int(node) < count:
        raise Misread(f"In a file, a {what} counts from 0 to {count - 1}, not {brief(node.value)}.", node.start)
    return _as_int(node) + 1


def _pad_id(node: RonValue, _: object = None) -> int | None:
    if node.kind == "name" and node.name == "Any":
        return None
    if node.kind != "group" or node.name != "Slot":
        raise _expected("Any or Slot(0)", node)
    return _from_zero(_only_item(node), "pad slot", checks.MAX_PAD_SLOTS)


def _form(node: RonValue, what: str, forms: Mapping[str, object] | tuple[str, ...]) -> str:
    if node.kind != "group" or not node.name:
        raise _expected(f"{what} such as {next(iter(forms))}(..)", node)
    if node.name not in forms:
        raise Misread(f"{brief(node.name)} is not {what}.{suggest(node.name, forms)}", node.start)
    return node.name


def _stick_axis(node: RonValue, _: object) -> Any:
    if node.name in _BUTTONS:
        raise Misread(f"{node.name} is a button, not an axis. Use one of: {', '.join(sorted(_AXES))}.", node.start)
    return _as_member(node, PadAxis)


def _pad_control(node: RonValue) -> PadControl:
    if node.kind == "name" and node.name in _BUTTONS | _AXES:
        raise _expected("a pad control", node, f"{'Axis' if node.name in _AXES else 'Button'}({node.name})")
    form, inner = _form(node, "a pad control", _CONTROL_FORMS), _only_item(node)
    if form == "Button" and (inner.name in _AXES or re.fullmatch("Axis[0-9]{1,3}", inner.name)):
        raise Misread(f"{inner.name} is an axis, not a button. Write Axis({inner.name}) instead.", inner.start)
    if form != "Button" and (inner.name in _BUTTONS or re.fullmatch("Button[0-9]{1,3}", inner.name)):
        raise Misread(f"{inner.name} is a button, not an axis. Write Button({inner.name}) instead.", inner.start)
    control = _as_member(inner, PadButton if form == "Button" else PadAxis)
    return AxisPlus(control) if form == "AxisPlus" else AxisMinus(control) if form == "AxisMinus" else control


def _fields(node: RonValue, names: list[str], required: list[str], positional: int) -> dict[str, RonValue]:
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


def _source(node: RonValue, _: object) -> Source:
    if node.kind == "name":
        return _built_at(node, key_named, node.name)
    if node.kind == "string":
        return _built_at(node, to_source, node.value)
    if node.name in _CONTROL_FORMS:
        raise _expected("a source", node, f"Pad(id: Any, ctrl: {node.name}(..))")
    form = _form(node, "a source", _SOURCE_FORMS)
    if form == "Pad":
        fields = _fields(node, ["id", "ctrl"], ["id", "ctrl"], positional=2)
        return Pad(_pad_control(fields["ctrl"]), _pad_id(fields["id"]))
    inner = _only_item(node)
    if form == "Virtual":
        return _built_at(inner, Virtual, _as_text(inner))
    if form == "Key":
        return _built_at(inner, key_named, _as_word(inner, "a key's name such as KeyW or Digit1, without quotes"))
    if form in ("Mouse", "MouseButton"):
        return _built_at(inner, mouse_control_named, _as_word(inner, "a mouse button such as Left"))
    return _as_member(inner, MouseAxis if form == "MouseAxis" else Pointer)  # type: ignore[no-any-return]


def _axis_binding(wrapper: str, forms: Mapping[str, type], what: str) -> _Hook:
    def hook(node: RonValue, _: object) -> Any:
        node = _unwrapped(node, wrapper)
        if node.name == "Mouse" and node.items and "Analog" in forms:  # the spelling of Floptle's manual
            node = attrs.evolve(node, name="Analog")
        if node.kind == "name" and node.name == "Cursor" and "Cursor" in forms:  # it needs no field
            return Cursor()
        return structure(node, forms[_form(node, what, forms)])

    return hook


def _is_tuple(kind: Any) -> bool:
    origin: object = get_origin(kind)
    return origin is tuple


def _tuple_hook(kind: Any, converter: Any) -> _Hook:
    item_kind = get_args(kind)[0]
    item_hook = converter.get_structure_hook(item_kind)

    def hook(node: RonValue, _: object) -> tuple[Any, ...]:
        if node.kind != "list":
            raise _expected("a list in square brackets", node)
        return tuple(item_hook(item, item_kind) for item in node.items)

    return hook


def _class_hook(kind: Any, converter: cattrs.Converter) -> _Hook:
    name = FILE_NAMES.get(kind, kind.__name__)
    names = [field.name for field in attrs.fields(kind)]
    required = [field.name for field in attrs.fields(kind) if field.default is attrs.NOTHING]
    special: dict[str, Any] = {}
    if "player" in names:
        special["player"] = override(
            struct_hook=_or_none(lambda node, _: _from_zero(node, "player", checks.MAX_PLAYERS))
        )
    if kind is Stick:
        special["id"] = override(struct_hook=_pad_id)
        special["x"] = special["y"] = override(struct_hook=_stick_axis)
    build = make_dict_structure_fn(kind, converter, **special)

    def hook(node: RonValue, _: object) -> Any:
        if kind is Binding and (node.kind in ("name", "string") or node.name in (*_SOURCE_FORMS, *_CONTROL_FORMS)):
            return _built_at(node, Binding, node.value if node.kind == "string" else _source(node, None))
        if node.kind != "group":
            raise _expected(f"{name}(..)", node)
        if node.name not in ("", name):
            raise Misread(f"Expected {name}(..), but found {brief(node.name)}.", node.start)
        return _built_at(node, build, _fields(node, names, required, positional=int(names[0] == "source")), kind)

    return hook


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    factories: dict[Any, Any] = {attrs.has: _class_hook, _is_tuple: _tuple_hook}  # each cattrs types them its own way
    for applies, factory in factories.items():
        converter.register_structure_hook_factory(applies, factory)
    axis2_forms = {"Keys": Keys2, "Stick": Stick, "Mouse": MouseMotion, "VirtualStick": VirtualStick, "Cursor": Cursor}
    hooks: dict[Any, _Hook] = {
        Source: _source,
        Axis1Binding: _axis_binding("Axis1Binding", {"Keys": Keys1, "Analog": Analog}, "a 1D axis's binding"),
        Axis2Binding: _axis_binding("Axis2Binding", axis2_forms, "a 2D axis's binding"),
        int | tuple[int, ...]: lambda node, _: structure(node, tuple[int, ...] if node.kind == "list" else int),
        str | None: _or_none(_as_text),
        Socd | None: _or_none(lambda node, _: _as_member(node, Socd)),
        Accel | None: _or_none(lambda node, _: structure(node, Accel)),
    }
    converter.register_structure_hook_factory(lambda kind: kind in hooks, lambda kind: hooks[kind])
    for kind, hook in ((str, _as_text), (float, _as_float), (int, _as_int), (bool, _as_bool), (Spelled, _as_member)):
        converter.register_structure_hook(kind, hook)
    return converter

"""Reads one value of a RON tree as text, a number, a flag or an enum's member, or says what to write instead."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from floptle_arcade.errors import MapError, brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.ron import Node, locate

T = TypeVar("T")
Hook = Callable[[Node, Any], Any]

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


def expected(what: str, node: Node, meant: str = "") -> Misread:
    found = {"list": "a list", "group": f"{node.name[:40]}(..)", "name": brief(node.name)}.get(node.kind)
    if node.kind == "string":
        found = f"the text {brief(node.value)}"
    fix = f" Write {meant[:60]} instead." if meant else ""
    return Misread(f"Expected {what}, but found {found or brief(node.value)}.{fix}", node.start)


def _unquoted(node: Node, pattern: str) -> str:
    """What stands in the quotes, if they are all that is wrong."""
    return str(node.value) if node.kind == "string" and re.fullmatch(pattern, str(node.value)) else ""


def built_at(node: Node, build: Callable[..., T], *args: object) -> T:
    try:
        return build(*args)
    except MapError as error:
        for step in error.path:
            inner = node.fields.get(step) if isinstance(step, str) else next(iter(node.items[step:]), None)
            node = inner or node
        raise Misread(error.cause, node.start) from None


def unwrapped(node: Node, *wrappers: str) -> Node:
    wrapped = node.kind == "group" and node.name in wrappers and len(node.items) == 1 and not node.fields
    return node.items[0] if wrapped else node


def only_item(node: Node) -> Node:
    if len(node.items) != 1 or node.fields:
        raise Misread(f"{node.name}(..) takes exactly one value.", node.start)
    return node.items[0]


def as_word(node: Node, what: str) -> str:
    if node.kind != "name":
        raise expected(what, node, _unquoted(node, r"\w+"))
    return node.name


def as_text(node: Node, _: object = None) -> str:
    if node.kind != "string":
        raise expected("text in double quotes", node, f'"{node.name}"' if node.kind == "name" else "")
    return str(node.value)


def as_float(node: Node, _: object) -> float:
    if isinstance(node.value, str) or not abs(node.value) <= 1e30:
        raise expected("a finite number", node, _unquoted(node, r"-?[0-9]*[.,]?[0-9]+").replace(",", "."))
    return float(node.value)


def as_int(node: Node, _: object = None) -> int:
    if not isinstance(node.value, int):
        raise expected("a whole number", node, _unquoted(node, "[0-9]+"))
    return node.value


def as_bool(node: Node, _: object) -> bool:
    if node.kind != "name" or node.name not in ("true", "false"):
        raise expected("true or false", node, _FLAGS.get((node.name or str(node.value)).lower(), ""))
    return node.name == "true"


def as_member(node: Node, kind: Any) -> Any:
    spelled = {each.value.lower(): each.value for each in kind}.get((node.name or str(node.value)).lower())
    if spelled and node.name != spelled:
        raise expected(f"a {kind.__name__}, with its capital letters and without quotes", node, spelled)
    return built_at(node, checks.member, kind, as_word(node, f"a {kind.__name__}, without quotes"))


def or_none(hook: Hook) -> Hook:
    def optional(node: Node, kind: Any) -> Any:
        if node.name in ("none", "NONE", "null", "nil"):
            raise expected("a value or None", node, "None")
        return None if node.name == "None" else hook(unwrapped(node, "Some"), kind)

    return optional

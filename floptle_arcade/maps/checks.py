"""Checks shared by the map's classes. Each error carries its field, so that a file can point at the value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import attrs

from floptle_arcade.errors import MapError, brief, suggest
from floptle_arcade.maps.keys import Spelled

MAX_PLAYERS = 16
MAX_NAMES = 4096
MAX_PAD_SLOTS = 256
MAX_TICKS = 65535

Check = Callable[[Any, "attrs.Attribute[Any]", Any], None]
S = TypeVar("S", bound=Spelled)


def _check(accepts: Callable[[Any], bool], expected: str) -> Check:
    def check(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if not accepts(value):
            raise MapError(f"{field.name} must be {expected}, not {brief(value)}.", path=(field.name,))

    return check


def number(low: float = -1e30, high: float = 1e30) -> Check:
    if high < 1e30:
        expected = f"from {low:g} to {high:g}"
    else:
        expected = f"{low:g} or more" if low > -1e30 else "a finite number, within 1e30"
    return _check(
        lambda value: type(value) is not bool and isinstance(value, int | float) and low <= value <= high, expected
    )


def whole(low: int, high: int) -> Check:
    return _check(lambda value: type(value) is int and low <= value <= high, f"a whole number from {low} to {high}")


def one_of(*choices: int) -> Check:
    expected = f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"
    return _check(lambda value: type(value) is int and value in choices, expected)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != "" and not any("\ud800" <= char <= "\udfff" for char in value)


text = _check(_is_text, "text that is not empty")
optional_text = attrs.validators.optional(text)
flag = _check(lambda value: isinstance(value, bool), "true or false")
player = attrs.validators.optional(whole(1, MAX_PLAYERS))
pad_slot = attrs.validators.optional(whole(1, MAX_PAD_SLOTS))


def instance(*kinds: type) -> Check:
    return _check(lambda value: isinstance(value, kinds), " or ".join(kind.__name__ for kind in kinds))


def each(check: Check) -> Check:
    return attrs.validators.deep_iterable(check)


def listed(values: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple of the values. One value on its own counts as a list of one, so text is not split into letters."""
    return tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)


def member(kind: type[S], value: S | str) -> S:
    """The member of `kind` with this spelling."""
    try:
        return kind(value)
    except ValueError:
        advice = suggest(str(value), (choice.value for choice in kind))
        raise MapError(f"{brief(value)} is not a {kind.__name__}.{advice}") from None


def seconds(value: float, name: str) -> float:
    if not isinstance(value, (int, float)) or not 0 <= value < math.inf:  # a union would be built at every frame
        raise ValueError(f"{name} must be a number of seconds, 0 or more, not {brief(value)}.")
    return value

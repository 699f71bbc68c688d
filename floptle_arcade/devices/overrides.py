"""Stands in for a method of one of arcade's objects for a while, where arcade offers no hook."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any


@contextlib.contextmanager
def overridden(thing: object, method: str, stand_in: Callable[..., Any]) -> Iterator[None]:
    """`stand_in` is given the original, then the arguments. Overrides may end in any order."""
    original, had_its_own, active = getattr(thing, method), method in vars(thing), True

    def call(*args: Any, **kwargs: Any) -> Any:
        return stand_in(original, *args, **kwargs) if active else original(*args, **kwargs)

    setattr(thing, method, call)
    try:
        yield
    finally:
        active = False
        if vars(thing).get(method) is call:
            setattr(thing, method, original) if had_its_own else delattr(thing, method)


def followed_by(thing: object, method: str, after: Callable[[], object]) -> contextlib.AbstractContextManager[None]:
    def stand_in(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        after()
        return result

    return overridden(thing, method, stand_in)

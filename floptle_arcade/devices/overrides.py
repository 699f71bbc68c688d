"""The one way to change a method of one of pyglet's or arcade's objects, where they offer no hook.

A wrapper is given the original, then the arguments. The two are joined by `partial`, so that a key press or a mouse
motion pays for no call but the wrapper's own. Only the one object changes, never its class.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

Undo = Callable[[], None]


def replace(thing: object, method: str, replacement: Callable[..., Any]) -> Undo:
    """Undoing it does nothing if the method has been changed again since."""
    own = vars(thing).get(method)

    def undo() -> None:
        if vars(thing).get(method) is replacement:
            delattr(thing, method) if own is None else setattr(thing, method, own)

    setattr(thing, method, replacement)
    return undo


def wrap(thing: object, method: str, wrapper: Callable[..., Any]) -> Undo:
    return replace(thing, method, partial(wrapper, getattr(thing, method)))


def wrap_native(window: Any, kinds: Collection[int], wrapper: Callable[..., Any], add_missing: bool = False) -> None:
    """Wraps pyglet's handlers of these X11 events or Windows messages, both the frame's and the view's.

    With `add_missing`, the wrapper also gets those that pyglet leaves to the system, and an original that does nothing.
    """
    for table in (window._event_handlers, window._view_event_handlers):
        for kind in kinds:
            if add_missing or kind in table:
                table[kind] = partial(wrapper, table.get(kind, lambda *_: None))


@contextlib.contextmanager
def overridden(thing: object, method: str, wrapper: Callable[..., Any]) -> Iterator[None]:
    """`wrap`, for a while. Overrides may end in any order."""
    active = True

    def while_active(original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs) if active else original(*args, **kwargs)

    undo = wrap(thing, method, while_active)
    try:
        yield
    finally:
        active = False
        undo()


def followed_by(thing: object, method: str, after: Callable[[], object]) -> contextlib.AbstractContextManager[None]:
    def wrapper(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        after()
        return result

    return overridden(thing, method, wrapper)

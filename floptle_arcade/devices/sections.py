"""A SectionManager calls every key, and every click on a Section, handled. This finds what a handler really took."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import arcade

from floptle_arcade.devices.overrides import overridden


def really_taken(managers: list[arcade.SectionManager], event_type: str, offer: Callable[[], object]) -> bool:
    claims: list[object] = []
    answers: list[object] = []

    def noting(results: list[object]) -> Callable[..., object]:
        def stand_in(original: Callable[..., object], *args: Any, **kwargs: Any) -> object:
            results.append(result := original(*args, **kwargs))
            return result

        return stand_in

    with contextlib.ExitStack() as watching:
        for manager in managers:
            for method in ("dispatch_keyboard_event", "dispatch_mouse_event"):
                watching.enter_context(overridden(manager, method, noting(claims)))
            for listener in (*manager.sections, manager.view):
                if callable(getattr(listener, event_type, None)):
                    watching.enter_context(overridden(listener, event_type, noting(answers)))
        handled = offer()
    return any(answers) if any(claims) else bool(handled)

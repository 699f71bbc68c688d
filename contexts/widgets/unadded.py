"""Warns of a widget that a game makes and drops, as `Menu("Paused", items)` with no `add_child` round it.

A game may well keep a widget for later, so one is a slip only if nothing holds it, or if it was made on a press of
Pause. It takes a garbage collection to tell, which is why each line of a game is looked at only once.
"""

from __future__ import annotations

import gc
import inspect
import weakref
from collections.abc import Callable
from types import FrameType

import arcade

from floptle_arcade.errors import log
from floptle_arcade.events.loop import playtest_loop
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import NodeState, state_of
from floptle_arcade.state.navigation import is_pause_pressed
from floptle_arcade.window import current_window, loop_of

_Line = tuple[str, int, str]  # its file, its number, and the kind of widget
_PASSES = ("on_update", "on_fixed_update", "on_input")


class _NewWidgets:
    def __init__(self) -> None:
        self.lines_seen: set[_Line] = set()
        self.unused: dict[_Line, Callable[[], NodeState | None]] = {}  # of this frame; each gives None for a slip

    def check(self, delta_time: float = 0) -> None:
        if not self.unused:
            return
        unadded, self.unused = self.unused, {}
        gc.collect()
        for (file, number, kind), state in unadded.items():
            if state() is None:
                fix = f"Write self.add_child({kind}(...)), or outside an InputView, get_root().add_child(...)."
                log.warning(
                    "%s, line %d: a %s is made and never added, so it does not open. %s", file, number, kind, fix
                )


_before_any_map = _NewWidgets()


def expect_adding(widget: InputNode) -> None:
    """For a widget's `__init__` to call."""
    loop = playtest_loop(has_window=True) or loop_of(current_window())
    frame = inspect.currentframe()
    while frame and _is_making(frame, widget):
        frame = frame.f_back
    if not frame or not (loop or current_window()):
        return
    new = loop.parts[_NewWidgets] if loop else _before_any_map
    line = frame.f_code.co_filename, frame.f_lineno, type(widget).__name__
    if loop and not new.lines_seen:
        loop.after_frame.append(new.check)
    if line not in new.lines_seen:
        new.lines_seen.add(line)
        state = state_of(widget)
        is_wanted_now = loop and frame.f_code.co_name in _PASSES and is_pause_pressed(loop.engine)
        new.unused[line] = (lambda: None) if is_wanted_now else weakref.ref(state)
        state.when_used = lambda: new.unused.pop(line, None)
        if not loop:
            arcade.schedule_once(new.check, 0)


def _is_making(frame: FrameType, widget: InputNode) -> bool:
    is_ours = frame.f_globals.get("__name__", "").startswith("floptle_arcade.contexts.")
    return is_ours or (frame.f_code.co_name == "__init__" and frame.f_locals.get("self") is widget)

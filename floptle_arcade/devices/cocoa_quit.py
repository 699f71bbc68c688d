"""Cmd+Q and the Dock's Quit close the windows, as their red buttons do.

Left to itself, AppKit ends the process on the spot: there is no `on_close`, and none of Python's exit functions, which
finish a recording and stop the rumble.
"""

from __future__ import annotations

import atexit
import functools
import signal
from collections.abc import Callable
from typing import Any

import pyglet

from floptle_arcade.devices.cocoa import application, bridge

_CANCEL, _NOW = 0, 1  # NSApplicationTerminateReply


class _Quit:
    def __init__(self) -> None:
        runtime = bridge().runtime
        self._signalled = False
        self._method = runtime.add_method(  # AppKit has only its address, so it is kept alive here
            runtime.get_class("_AppDelegate"), "applicationShouldTerminate:", self._should_terminate, b"Q@:@"
        )
        app = application()
        app.setDelegate_(app.delegate())  # which is when AppKit looks at what a delegate can do
        for number in (signal.SIGINT, signal.SIGTERM):
            handler = signal.getsignal(number)
            if callable(handler) and getattr(handler, "__module__", "") == "pyglet.app.cocoa":
                signal.signal(number, functools.partial(self._on_signal, handler))

    def _should_terminate(self, *_: object) -> int:
        windows = list(pyglet.app.windows)
        if self._signalled or not windows:
            atexit._run_exitfuncs()
            return _NOW
        for window in windows:
            window.dispatch_event("on_close")
        return _CANCEL  # the loop ends with its last window

    def _on_signal(self, handler: Callable[..., Any], *arguments: object) -> None:
        """pyglet answers Ctrl+C and `kill` with the same request, and those are not to be refused."""
        self._signalled = True
        handler(*arguments)


@functools.cache
def close_windows_on_quit() -> object:
    return _Quit()

"""Windows' input method, for Chinese, Japanese and Korean. Left on, it opens its candidate window on WASD."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from floptle_arcade.devices.win32 import library

_DETACHED, _DEFAULT = 0, 0x10  # IACE_DEFAULT gives the window the thread's own context back


class InputMethod:
    def __init__(self, window: Any, is_wanted: Callable[[], bool]) -> None:
        self._associate = library("imm32").ImmAssociateContextEx
        self._handle = wintypes.HWND(window._hwnd)
        self._is_wanted = is_wanted
        self._attached = True

    def update(self) -> None:
        if (wanted := self._is_wanted()) != self._attached:
            self._attached = wanted
            self._associate(self._handle, None, _DEFAULT if wanted else _DETACHED)

"""The mouse on macOS. pyglet calls every extra button the middle one, reverses the wheel, and scales no drag."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pyglet

from floptle_arcade.devices.cocoa import application, bridge
from floptle_arcade.devices.mouse import Mouse, Place
from floptle_arcade.intake.queue import Intake

_MIDDLE = 2
_OTHER_DOWN, _OTHER_UP = 25, 26
_BY_NUMBER = {2: _MIDDLE, 3: 8, 4: 16}
_NUMBERS = {1: 0, 4: 1} | {button: number for number, button in _BY_NUMBER.items()}


class CocoaMouse(Mouse):
    def __init__(self, window: Any, intake: Intake) -> None:
        self._current_event = application().currentEvent
        self._backing_scale: Callable[[], float] = lambda: window._nswindow.backingScaleFactor()
        self._backing_scale()  # a pyglet without it fails here, before the window is changed
        super().__init__(window, intake)
        self.trusts_deltas = False
        self._held: list[int] = []  # the extra buttons' numbers, oldest first
        self._guessed = False  # the middle button is held for a press whose own event had gone
        self._dragging = self._releasing = False

    def button(self, reported: int, down: bool) -> int:
        if reported != _MIDDLE or self._releasing:
            return reported
        event = self._current_event()
        known = bool(event) and event.type() == (_OTHER_DOWN if down else _OTHER_UP)
        number = event.buttonNumber() if known else _MIDDLE
        if not down and number not in self._held and self._held and (self._guessed or not known):
            number = _MIDDLE if self._guessed else self._held[-1]
        if number == _MIDDLE:
            self._guessed = down and not known
        self._held = [each for each in self._held if each != number] + [number] * down
        return _BY_NUMBER.get(number, 0)

    def wheel(self, dx: float, dy: float) -> tuple[float, float]:
        """pyglet reads it as it does a motion, whose y runs down. AppKit's wheel has left and up positive."""
        return -dx, -dy

    def flush(self) -> None:
        if self.motions:  # all of one kind, since a press or a release flushes
            self._dragging = self.motions[-1][0] == "on_mouse_drag"
        super().flush()

    def _is_down(self, button: int) -> bool:
        return bool(int(bridge().ObjCClass("NSEvent").pressedMouseButtons()) >> _NUMBERS[button] & 1)

    def _release(self, button: int) -> None:
        self._held = [each for each in self._held if each != _NUMBERS[button]]
        self._releasing = True  # the current event is about something else
        try:
            super()._release(button)
        finally:
            self._releasing = False

    def _move(self, place: Place, dx: float, dy: float, when: float | None) -> None:
        """Exclusive travel is in the units of a free cursor's. A drag arrives in points, and a motion in pixels."""
        wants_points = pyglet.options.dpi_scaling == "stretch"
        if self._dragging != wants_points and self.is_exclusive():
            scale = self._backing_scale() ** (1 if self._dragging else -1)
            dx, dy = dx * scale, dy * scale
        super()._move(place, dx, dy, when)

"""Releases that the system may never send, found by asking it what is still down."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class LostReleases(Generic[T]):
    def __init__(self, is_down: Callable[[T], bool], release: Callable[[T], None]) -> None:
        self._is_down, self._release = is_down, release
        self.watched: dict[T, bool] = {}  # each held key or button, and whether it was up at the last poll

    def watch(self, held: Iterable[T]) -> None:
        self.watched = dict.fromkeys(held, False) | self.watched

    def forget(self, control: T) -> None:
        """Its release has come after all."""
        self.watched.pop(control, None)

    def settle(self, control: T) -> None:
        """It is being pressed anew, so it has been up."""
        if self.watched.pop(control, None) is not None:
            self._release(control)

    def poll(self) -> None:
        """Once a frame. A release waits for the next poll, since the real one may be in the system's queue."""
        for control, was_up in list(self.watched.items()):
            if was_up:
                self.settle(control)
            elif control in self.watched:
                self.watched[control] = not self._is_down(control)

"""A long list whose items are made when they are first looked at."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class LazyRows(Sequence[T]):
    def __init__(self) -> None:
        self._places: list[tuple[Callable[[], Sequence[T]], int]] = []
        self._made: dict[object, Sequence[T]] = {}

    def add(self, count: int, make: Callable[[], Sequence[T]]) -> None:
        """`make` gives that many rows."""
        self._places += [(make, index) for index in range(count)]

    def extend(self, rows: Sequence[T]) -> None:
        self.add(len(rows), lambda: rows)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        make, place = self._places[index]
        if make not in self._made:
            self._made[make] = make()
        return self._made[make][place]

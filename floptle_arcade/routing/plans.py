"""Plans: what one player's tables are compiled from. The latest are kept, since a game goes between a few screens."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

import attrs

from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import Entry
from floptle_arcade.routing.contexts import Ownership

T = TypeVar("T")

KEPT = 8


@attrs.frozen(eq=False)
class Plan:
    bound: Sequence[tuple[Entry, Sequence[AnyBinding]]] = ()  # each entry, with the bindings that the player has for it
    slots: Sequence[int] = ()
    ownership: Ownership = attrs.Factory(Ownership)


class Recent(Generic[T]):
    """The few things that were asked for last."""

    def __init__(self) -> None:
        self._oldest_first: dict[Hashable, T] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        kept = self._oldest_first
        found = kept[key] = kept.pop(key, None) or make()
        if len(kept) > KEPT:
            del kept[next(iter(kept))]
        return found

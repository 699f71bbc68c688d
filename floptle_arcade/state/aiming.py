"""What games have given to `aim_from`.

Several may be waiting: a hero in each View, or enemies of the hero's class that bots drive. Whoever knows the tree
takes the newest that is in play.
"""

from __future__ import annotations

import weakref
from collections.abc import Iterator
from typing import Any

from floptle_arcade.errors import brief


class AimOrigins(dict[int, tuple["weakref.ref[Any]", int | None]]):
    """By id, since a game's object need not be hashable. With no player, it is a node that aims for its own."""

    def add(self, origin: object, player: int) -> None:
        is_node = hasattr(origin, "_node")
        if not (is_node or hasattr(origin, "position")):
            raise TypeError(f"aim_from() takes a node or a sprite, such as aim_from(self), not {brief(origin)}.")
        key, is_its_own = id(origin), is_node and getattr(origin, "player_number", None) == player
        self.pop(key, None)
        self[key] = weakref.ref(origin, lambda _: self.pop(key, None)), None if is_its_own else player

    def forget(self, player: int) -> None:
        for origin in list(self.of(player)):
            del self[id(origin)]

    def of(self, player: int) -> Iterator[Any]:
        """The newest first."""
        for reference, whose in reversed(list(self.values())):
            if (origin := reference()) is not None and (whose or origin.player_number) == player:
                yield origin

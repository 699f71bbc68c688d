"""Puts the sprites that arcade's spatial hash finds in a fixed order, for a replay or a match.

arcade returns a set, whose order goes by where the sprites lie in memory. The first hit must be the same one each time.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import arcade

from floptle_arcade.devices.overrides import Undo, replace

_users: set[object] = set()
_undo = contextlib.ExitStack()


class _OrderedSprites(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda sprite: (*sprite.position, *sprite.size)))


def order_hits() -> Undo:
    """Until all who asked have undone it."""
    for name in () if _users else ("get_sprites_near_sprite", "get_sprites_near_point", "get_sprites_near_rect"):
        _undo.callback(replace(arcade.SpatialHash, name, _ordered(getattr(arcade.SpatialHash, name))))
    _users.add(user := object())

    def undo() -> None:
        _users.discard(user)
        if not _users:
            _undo.close()

    return undo


def _ordered(find: Callable[..., set[Any]]) -> Callable[..., set[Any]]:
    return lambda *args, **kwargs: _OrderedSprites(find(*args, **kwargs))

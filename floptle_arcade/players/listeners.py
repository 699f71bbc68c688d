"""How a layer tells those above it that something happened, without knowing them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")


class Listeners(list[Callable[P, object]], Generic[P]):
    """A list, so that asking whether it is empty costs a press next to nothing."""

    def notify(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in tuple(self):  # one may leave meanwhile
            listener(*args, **kwargs)

    def discard(self, listener: Callable[P, object]) -> None:
        self[:] = [each for each in self if each != listener]

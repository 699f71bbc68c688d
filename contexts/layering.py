"""What a widget learns from the window's draws: whether it is seen, and which gui screens are drawn over it."""

from __future__ import annotations

from weakref import WeakSet

_PATIENCE = 2  # draws


class Layering:
    def __init__(self) -> None:
        self.was_drawn = False  # in the draw that is under way
        self.guis_above: WeakSet[object] = WeakSet()
        self._draws_missed: int | None = 0  # None once it has been seen

    def gui_drawn(self, manager: object) -> None:
        (self.guis_above.add if self.was_drawn else self.guis_above.discard)(manager)

    def draw_done(self) -> bool:
        """True when it has become plain that nothing draws the widget."""
        self._draws_missed = None if self.was_drawn or self._draws_missed is None else self._draws_missed + 1
        self.was_drawn = False
        return self._draws_missed == _PATIENCE

"""The managers that are enabled only because a navigator works them."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from floptle_arcade.devices.gui import is_enabled
from floptle_arcade.devices.overrides import followed_by

if TYPE_CHECKING:
    from arcade.gui import UIManager


class Loans:
    def __init__(self) -> None:
        self._navigators: Counter[UIManager] = Counter()
        self._lent: set[UIManager] = set()

    @contextlib.contextmanager
    def kept_enabled(self, manager: UIManager) -> Iterator[None]:
        """The last navigator to leave disables it again, unless the game has enabled it too."""
        if not is_enabled(manager):
            manager.enable()
            manager.on_resize(*manager.window.get_size())  # it hears of none while disabled
            self._lent.add(manager)
        self._navigators += Counter([manager])
        try:
            with followed_by(manager, "enable", lambda: self._lent.discard(manager)):
                yield
        finally:
            self._navigators -= Counter([manager])
            if manager in self._lent and manager not in self._navigators:
                self._lent.remove(manager)
                manager.disable()

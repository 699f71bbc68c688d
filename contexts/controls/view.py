"""ControlsView: a finished controls screen."""

from __future__ import annotations

from collections.abc import Iterable

import arcade

from floptle_arcade.contexts.controls.table import ControlsTable
from floptle_arcade.contexts.stock import MenuView
from floptle_arcade.maps import checks
from floptle_arcade.routing.contexts import Context
from floptle_arcade.ui.style import Style


class ControlsView(MenuView):
    """Show it with `window.show_view(ControlsView())`. Back returns to the View that was showing.

    `hide` leaves names off the screen. `contexts` are the game's own that may not have been pushed yet, so that
    conflicts are judged rightly.
    """

    def __init__(
        self,
        back_to: arcade.View | None = None,
        *,
        hide: Iterable[str] = (),
        contexts: Iterable[Context] = (),
        style: Style | None = None,
    ) -> None:
        super().__init__()
        self.__back_to = back_to or self.window.current_view
        self.add_child(ControlsTable(self.__go_back, checks.listed(hide), contexts, style))

    def __go_back(self) -> None:
        if self.__back_to is None:
            self.window.hide_view()
        else:
            self.window.show_view(self.__back_to)

"""The controls screen, in its two forms: a node over a paused game, and a View of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import arcade

from floptle_arcade.contexts.controls.table import ControlsTable
from floptle_arcade.contexts.stock import Context, MenuView
from floptle_arcade.contexts.widgets.menu import Menu, keep_menus_open
from floptle_arcade.contexts.widgets.unadded import expect_adding
from floptle_arcade.contexts.widgets.widget import Submenu
from floptle_arcade.maps import checks
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.ui.style import Style


class ControlsScreen(Submenu):
    """Add it to a View, or make it a Menu item's action. It pauses and covers the View until Back removes it.

    Given to one player, it shows and changes only that player's controls. `hide` and `contexts` are as for
    ControlsView. It can be added again once closed.
    """

    process_mode = ProcessMode.ALWAYS
    screen_space = True

    def __init__(
        self,
        *,
        hide: Iterable[str] = (),
        contexts: Iterable[Context] = (),
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        self.__hide, self.__contexts = checks.listed(hide), checks.listed(contexts)
        self.__on_close, self.__style = on_close, style
        expect_adding(self)

    @property
    def is_open(self) -> bool:
        """Is it in a shown tree?"""
        return self._node.tree_entry is not None

    def close(self) -> None:
        """Close it, as Back does. A rebind that is under way is cancelled."""
        if self.parent is not None:
            self.parent.remove_child(self)
            if self.__on_close:
                self.__on_close()

    def _node_entered(self) -> None:
        """It has a new table each time, so that it opens on its first page."""
        self._node.home().pause_world(self._node.tree_entry)
        style = self.__style or (self.parent.style if isinstance(self.parent, Menu) else None)
        self.add_child(ControlsTable(self.close, self.__hide, self.__contexts, style, personal=True))

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, ControlsTable):
                self.remove_child(child)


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

    def _node_entered(self) -> None:
        self._node.home().pause_world(self._node.tree_entry)  # a game may be its Window

    def __go_back(self) -> None:
        if isinstance(self.__back_to, InputNode):
            keep_menus_open(self.__back_to)
        if self.__back_to is None:
            self.window.hide_view()
        else:
            self.window.show_view(self.__back_to)

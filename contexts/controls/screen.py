"""The controls screen, in its two forms: a node over a paused game, and a View of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import arcade

from floptle_arcade.contexts.controls.table import ControlsTable
from floptle_arcade.contexts.stock import Context, MenuView
from floptle_arcade.contexts.widgets.widget import Widget, keep_widgets_open
from floptle_arcade.maps import checks
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.style import Style


class ControlsScreen(Widget):
    """Add it to a View, or make it a Menu item's action. It pauses and covers the View until Back removes it.

    Given to one player, it shows and changes only that player's controls. `hide` and `contexts` are as for
    ControlsView. It can be added again once closed.
    """

    _node_closable = False

    def __init__(
        self,
        *,
        hide: Iterable[str] = (),
        contexts: Iterable[Context] = (),
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        super().__init__(on_close=on_close, style=style)
        self.__hide, self.__contexts = checks.listed(hide), checks.listed(contexts)

    def _node_entered(self) -> None:
        """It has a new table each time, so that it opens on its first page."""
        super()._node_entered()
        table = ControlsTable(self.close, self.__hide, self.__contexts, personal=True)
        table._node_modal.paint_with(self._node_modal.painter)  # noqa: SLF001  which still has the last one's labels
        self.add_child(table)

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, ControlsTable):
                self.remove_child(child)
        super()._node_left()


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
        self._node_take_style(style or getattr(self.__back_to, "widget_style", None))
        self.add_child(ControlsTable(self.__go_back, checks.listed(hide), contexts))

    def _node_entered(self) -> None:
        self._node.home().pause_world(self._node.tree_entry)  # a game may be its Window

    def __go_back(self) -> None:
        if isinstance(self.__back_to, InputNode):
            keep_widgets_open(self.__back_to)
        if self.__back_to is None:
            self.window.hide_view()
        else:
            self.window.show_view(self.__back_to)

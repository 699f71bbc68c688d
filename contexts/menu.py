"""Menu: a list to choose from, by keyboard, pad or mouse."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from floptle_arcade.contexts.menu_panel import MenuPanel
from floptle_arcade.contexts.modal import Command, Modal
from floptle_arcade.contexts.steps import Notches, Step
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.router import PointerEvent
from floptle_arcade.ui.style import Style


def _check_action(item: MenuItem, _: object, action: Any) -> None:
    if not (action is None or callable(action) or isinstance(action, Menu)):
        raise TypeError(f"The action of {item.label!r} must be a function or a Menu. Pass `quit`, not `quit()`.")


@attrs.define(eq=False)
class MenuItem:
    """`action` is a function to call or a Menu to open. An item with none closes its menu; so does `closes=True`."""

    label: str
    action: Callable[[], object] | Menu | None = attrs.field(default=None, validator=_check_action)
    enabled: bool = attrs.field(default=True, kw_only=True)
    closes: bool = attrs.field(default=False, kw_only=True)


def _item(item: MenuItem | tuple[str, Callable[[], object] | Menu | None] | str) -> MenuItem:
    return item if isinstance(item, MenuItem) else MenuItem(item) if isinstance(item, str) else MenuItem(*item)


class Menu(MenuNode, Widget):
    """Add it to a View to open it. It pauses the View while it is open, and can be added again once closed.

    An item is a MenuItem, a (label, action) pair, or a label alone. With `closable=False`, Cancel does nothing.
    """

    def __init__(
        self,
        title: str,
        items: Iterable[MenuItem | tuple[str, Callable[[], object] | Menu | None] | str],
        *,
        text: str = "",
        pauses: bool = True,
        closable: bool = True,
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        self._node_modal = Modal(
            self, style, self.__obey, lambda seconds: self.__tidy(), lambda point: self.__panel.covers(point)
        )
        self.__panel = MenuPanel(self, self._node_modal)
        self.title = title
        self.text = text
        self.items = [_item(each) for each in listed(items)]
        """The list may be changed while the menu is open."""
        self.selected = 0
        self.__pauses, self.__closable, self.__on_close = pauses, closable, on_close
        self.__wheel = Notches()
        self.__own_style = style is not None

    def close(self) -> None:
        """Close this menu, and any that it opened."""
        if self.parent is not None:
            for child in self.children:
                if isinstance(child, Menu):
                    child.close()
            self._node_modal.leave()
            self.selected = 0
            if self.__on_close:
                self.__on_close()

    def on_pointer_move(self, event: PointerEvent) -> None:
        self.__tidy()
        if (index := self.__panel.index_at(event.position)) is not None:
            self.selected = index

    def on_pointer_press(self, event: PointerEvent) -> bool:
        self.__tidy()
        if event.button is MouseButton.RIGHT and self.__closable:
            self.close()
        elif event.button is MouseButton.LEFT and (index := self.__panel.index_at(event.position)) is not None:
            self.selected = index
            self.__choose()
        return True

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        self.__tidy()
        notches = self.__wheel.add(event.delta.y)
        for _ in range(abs(notches) % max(1, sum(item.enabled for item in self.items))):
            self.__move(-1 if notches > 0 else 1)
        return True

    def on_draw(self) -> None:
        if not any(isinstance(child, Menu) for child in self.children):
            self.__tidy()
            self.__panel.draw()

    def _node_entered(self) -> None:
        if isinstance(self.parent, Menu) and not self.__own_style:
            self.style = self.parent.style
        if self.__pauses and not isinstance(self.parent, Menu):
            self._node.home().pause(self._node.stay, True)
        self.__wheel = Notches()
        self.__tidy()
        self.__move(0)
        super()._node_entered()

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, Menu) and self._node.home().is_shown():
                self.remove_child(child)
        super()._node_left()

    def __obey(self, command: Command) -> None:
        self.__tidy()
        if isinstance(command, Step):
            self.__move(command.down)
        elif command == "Confirm":
            self.__choose()
        elif command == "Cancel" and self.__closable:
            self.close()
        elif command == "Pause" and not self.__cancel_too():
            self.__close_all()

    def __tidy(self) -> None:
        """The game may have changed the items."""
        if not all(isinstance(item, MenuItem) for item in self.items):
            self.items[:] = map(_item, self.items)
        self.selected = min(self.selected, max(0, len(self.items) - 1))

    def __close_all(self) -> None:
        parent = self.parent
        if self.__closable:
            self.close()
            if isinstance(parent, Menu):
                Menu.__close_all(parent)

    def __cancel_too(self) -> bool:
        """Escape is both Pause and Cancel, and goes back only one menu."""
        return any(self.input.player(each).just_pressed("Cancel") for each in self._node_modal.players())

    def __move(self, step: int) -> None:
        """Wraps round, and passes over disabled items."""
        count = len(self.items)
        candidates = ((self.selected + step + (step or 1) * skipped) % count for skipped in range(count))
        self.selected = next((index for index in candidates if self.items[index].enabled), 0)

    def __choose(self) -> None:
        item = self.items[self.selected] if self.items else None
        if item is None or not item.enabled:
            return
        if isinstance(item.action, Menu):
            self.add_child(item.action)
            return
        if item.closes or item.action is None:
            self.close()
        if item.action:
            item.action()
            self.__tidy()

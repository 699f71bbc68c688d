"""Menu: a list to choose from, by keyboard, pad or mouse."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from functools import partial

from floptle_arcade.contexts.audience import Audience
from floptle_arcade.contexts.menu_items import Dial, MenuItem, Scale, change, knob_of
from floptle_arcade.contexts.menu_panel import MenuPanel
from floptle_arcade.contexts.menu_row import MenuRow
from floptle_arcade.contexts.modal import Command, Modal
from floptle_arcade.contexts.sideways import Sideways
from floptle_arcade.contexts.steps import Notches, Step
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.submenu import Submenu
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.router import PointerEvent
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.style import Style


def _item(item: MenuItem | tuple[str, Callable[[], object] | InputNode | None] | str) -> MenuItem:
    return item if isinstance(item, MenuItem) else MenuItem(item) if isinstance(item, str) else MenuItem(*item)


class Menu(MenuNode, Widget, Submenu):
    """Add it to a View to open it. It pauses the View while it is open, and can be added again once closed.

    An item is a MenuItem, MenuSlider, MenuToggle or MenuChoice, a (label, action) pair, or a label alone.
    With `closable=False`, Cancel does nothing.
    """

    def __init__(
        self,
        title: str,
        items: Iterable[MenuItem | tuple[str, Callable[[], object] | InputNode | None] | str],
        *,
        text: str = "",
        pauses: bool = True,
        closable: bool = True,
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        self._node_modal = Modal(self, style, self.__obey, self.__each_frame, lambda point: self.__panel.covers(point))
        self.__audience = Audience(self._node_modal)
        self.__panel = MenuPanel(self, self._node_modal, self.__audience)
        self.title = title
        self.text = text
        self.items = [_item(each) for each in listed(items)]
        """The list may be changed while the menu is open."""
        self.selected = 0
        self.__pauses, self.__closable, self.__on_close = pauses, closable, on_close
        self.__wheel = Notches()
        self.__sideways = Sideways(self._node_modal, self.__turn)
        self.__dragged: MenuRow | None = None
        self.__own_style = style is not None

    def close(self) -> None:
        """Close this menu, and any that it opened."""
        if self.parent is None:
            return
        with contextlib.ExitStack() as steps:  # last to first, and all of them even if a callback raises
            if self.__on_close:
                steps.callback(self.__on_close)
            steps.callback(setattr, self, "selected", 0)
            steps.callback(self._node_modal.leave)
            for child in reversed(self.children):
                if isinstance(child, Submenu):
                    steps.callback(child.close)

    def on_pointer_move(self, event: PointerEvent) -> None:
        self.__tidy()
        if not self.__dragged and (index := self.__panel.index_at(event.position)) is not None:
            self.__select(index)

    def on_pointer_press(self, event: PointerEvent) -> bool:
        self.__tidy()
        if event.button is MouseButton.RIGHT and self.__closable:
            self.close()
        elif event.button is MouseButton.LEFT and (index := self.__panel.index_at(event.position)) is not None:
            self.__select(index)
            row, knob = self.__panel.rows()[index], knob_of(self.items[index])
            if isinstance(knob, Scale) and row.is_on_track(event.position.x):
                self.__dragged = row
                self.__slide(event.position.x)
            elif isinstance(knob, Dial) and row.is_on_left_arrow(event.position.x):
                self.__turn(-1)
            else:
                self.__choose()
        return True

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is MouseButton.LEFT:
            self.__slide(event.position.x)

    def on_pointer_release(self, event: PointerEvent) -> None:
        if event.button is MouseButton.LEFT:
            self.__dragged = None

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        self.__tidy()
        notches = self.__wheel.add(event.delta.y)
        for _ in range(abs(notches) % max(1, sum(item.enabled for item in self.items))):
            self.__move(-1 if notches > 0 else 1)
        return True

    def on_draw(self) -> None:
        if not any(isinstance(child, Submenu) for child in self.children):
            self.__tidy()
            self.__panel.draw()

    def _node_entered(self) -> None:
        if isinstance(self.parent, Menu) and not self.__own_style:
            self.style = self.parent.style
        if self.__pauses and not isinstance(self.parent, Menu):
            self._node.home().pause(self._node.stay, True)
        self.__wheel, self.__dragged = Notches(), None
        self.__tidy()
        self.__move(0)
        super()._node_entered()
        self.__sideways.opened()

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, Submenu) and self._node.home().is_shown():
                self.remove_child(child)
        self.__sideways.closed()
        self.__audience.forget()
        super()._node_left()

    def __each_frame(self, seconds: float) -> None:
        self.__tidy()
        self.__audience.watch()
        self.__audience.check([self.title, self.text, *(item.label for item in self.items)])

    def __obey(self, command: Command) -> None:
        self.__tidy()
        if isinstance(command, Step):
            before = self.selected
            self.__move(command.down)
            if command.right and not command.down and self.selected == before:
                self.__sideways.step(command.right)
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
            try:
                self.close()
            finally:
                if isinstance(parent, Menu):
                    Menu.__close_all(parent)

    def __cancel_too(self) -> bool:
        """Escape is both Pause and Cancel, and goes back only one menu."""
        return any(self.input.player(each).just_pressed("Cancel") for each in self._node_modal.players())

    def __move(self, step: int) -> None:
        """Wraps round, and passes over disabled items."""
        count = len(self.items)
        candidates = ((self.selected + step + (step or 1) * skipped) % count for skipped in range(count))
        self.__select(next((index for index in candidates if self.items[index].enabled), 0))

    def __select(self, index: int) -> None:
        if index != self.selected:
            self.__sideways.forget()
        self.selected = index

    def __current(self) -> MenuItem | None:
        self.__tidy()
        return self.items[self.selected] if self.items and self.items[self.selected].enabled else None

    def __turn(self, direction: int) -> None:
        if (item := self.__current()) and (knob := knob_of(item)) and self._node_modal.users():
            self.__change(item, partial(knob.turn, direction))

    def __slide(self, x: float) -> None:
        """A drag ends when its slider is no longer the one in use, whatever took its place."""
        row = self.__dragged
        if row is None or row.item is not self.__current() or not self._node_modal.users():
            self.__dragged = None
        elif isinstance(knob := knob_of(row.item), Scale):
            self.__change(row.item, partial(knob.slide_to, row.share_at(x)))

    def __change(self, item: MenuItem, how: Callable[[], None]) -> None:
        """At once, and not in the frame pass: `on_change` may alter the rows that the next step meets."""
        with self._node.home().running_a_pass():
            change(item, how)
        self.__tidy()

    def __choose(self) -> None:
        item = self.__current()
        if item is None:
            return
        if knob := knob_of(item):
            self.__change(item, knob.press)
            return
        if isinstance(item.action, Submenu):
            self.add_child(item.action)
            return
        if item.closes or item.action is None:
            self.close()
        if callable(item.action):
            item.action()
            self.__tidy()

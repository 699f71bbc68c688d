"""Menu: a list or a grid to choose from, by keyboard, pad or mouse. The node acts, and its panel lays out and draws."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.keyboard import TextEntry
from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.menu_items import (
    ChoiceModel,
    Draft,
    MenuItem,
    MenuText,
    SliderModel,
    change,
    model_of,
)
from floptle_arcade.contexts.widgets.menu_panel import MenuPanel, MenuRow
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.errors import brief, log
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.style import Style

_MOST_COLUMNS = 32


class Menu(MenuNode, Widget):
    """Add it to a View to open it. It pauses the View while it is open, and can be added again once closed.

    An item is a MenuItem, MenuSlider, MenuToggle, MenuChoice or MenuText, a (label, action) pair, or a label alone.
    With `closable=False`, Cancel does nothing. With `columns`, it is a grid, in which an item with a value has a row.
    `text` is a line under the title, and `closes_on` one more action that closes it.
    """

    def __init__(
        self,
        title: str,
        items: Iterable[MenuItem | tuple[str, Callable[[], object] | InputNode | None] | str],
        *,
        text: str = "",
        columns: int = 1,
        pauses: bool = True,
        closable: bool = True,
        closes_on: str | None = None,
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        if type(columns) is not int or not 1 <= columns <= _MOST_COLUMNS:
            raise ValueError(f"columns must be a whole number from 1 to {_MOST_COLUMNS}, not {brief(columns)}.")
        if isinstance(items, Mapping) and any(items.values()):
            raise TypeError(
                f"The items of {brief(title)} are a dict. Pass its .items(), which are (label, action) pairs."
            )
        super().__init__(pauses=pauses, on_close=on_close, style=style)
        if not isinstance(closes_on, str | None):
            raise TypeError(f'closes_on must be the name of one action, such as "Bag", not {brief(closes_on)}.')
        self._node_closable, self.closes_on = closable, closes_on or self.closes_on
        self.title = title
        self.text = text
        self.items = [_item(each) for each in listed(items)]
        """The list may be changed while the menu is open."""
        rows = (lambda: self.__panel.lines()) if columns > 1 else None
        self.__list = ListModel(lambda: self.items, lambda item: item.enabled, rows=rows)
        self.__panel: MenuPanel = MenuPanel(self, self.__list, columns)
        self.__dragged: MenuRow | None = None

    @property
    def selected(self) -> int:
        """The index of the item that is highlighted. Assign to move it."""
        return self.__list.selected

    @selected.setter
    def selected(self, index: int) -> None:
        self.__list.selected = index

    def on_navigate(self, direction: Vec2) -> bool | None:
        self.__sync_items()
        right, down = int(direction.x), -int(direction.y)
        if self.__list.move_on(0) and not down:
            return self.__moved(True)
        if not down and model_of(self.__current()):
            self._node_modal.adjust(right)
            return False
        return self.__moved(self.__list.move(down, right))

    def on_confirm(self) -> bool | None:
        return self.__choose(by_pad=self._node_user.is_on_pad())

    def on_cancel(self) -> bool | None:
        return super().on_cancel() if self._node_closable else False

    def on_pointer_move(self, event: PointerEvent) -> None:
        self.__sync_items()
        if not self.__dragged and self.__select(self.__panel.index_at(event.position)):
            self.play_cue("move")

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        self.__sync_items()
        if event.button is MouseButton.LEFT and (index := self.__panel.index_at(event.position)) is not None:
            self.__select(index)
            row, model = self.__panel.rows()[index], model_of(self.items[index])
            if not row.item.enabled:
                self.play_cue("error")
            elif isinstance(model, SliderModel) and row.is_on_track(event.position.x):
                self.__dragged = row
                self.__slide(event.position.x)
            elif isinstance(model, ChoiceModel) and row.is_on_left_arrow(event.position.x):
                self._node_adjust(-1)
            else:
                self._node_act("confirm", partial(self.__choose, False) if model else self.on_confirm)
        return super().on_pointer_press(event)

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if event.button is MouseButton.LEFT:
            self.__slide(event.position.x)

    def on_pointer_release(self, event: PointerEvent) -> None:
        if event.button is MouseButton.LEFT:
            self.__dragged = None

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        self.__sync_items()
        if self.__moved(self.__list.move_by_wheel(event.delta.y)):
            self.play_cue("move")
        return True

    def on_draw(self) -> None:
        opened = [child for child in self.children if isinstance(child, Widget)]
        if all(isinstance(child, TextEntry) for child in opened):
            self.__sync_items()
            self.__panel.draw(next((child.field.shown() for child in opened if isinstance(child, TextEntry)), None))

    def _node_layout(self) -> Rect:
        self.__sync_items()
        return self.__panel.layout()[0]

    def _node_pauses_world(self) -> bool:
        return self._node_pauses and not isinstance(self.parent, Menu)

    def _node_entered(self) -> None:
        self.__dragged = None
        self.__list.reset_wheel()
        self.__sync_items()
        self.__list.move_on(0)
        super()._node_entered()

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, Widget) and self._node.home().is_shown():
                self.remove_child(child)
        super()._node_left()

    def _node_closed(self) -> None:
        super()._node_closed()
        self.selected = 0

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        self.__sync_items()
        self._node_user.check([self.title, self.text, *(item.label for item in self.items)])

    def _node_adjust(self, direction: int) -> None:
        if (item := self.__current()) and (model := model_of(item)) and self._node_modal.users():
            self.__change("move", item, partial(model.step, direction))

    def __sync_items(self) -> None:
        """The game may have changed the items."""
        if not all(isinstance(item, MenuItem) for item in self.items):
            self.items[:] = map(_item, self.items)
        self.__list.selected = min(self.__list.selected, max(0, len(self.items) - 1))

    def __stay_on(self, item: MenuItem) -> bool:
        """While it is typed in, others may come and go. False if it has gone itself."""
        if is_there := item.enabled and item in self.items:
            self.__list.selected = self.items.index(item)
        return is_there

    def __moved(self, moved: bool) -> bool:
        if moved:
            self._node_modal.cancel_adjust()
        return moved

    def __select(self, index: int | None) -> bool:
        return index is not None and self.items[index].enabled and self.__moved(self.__list.select(index))

    def __current(self) -> MenuItem | None:
        self.__sync_items()
        item = self.items[self.__list.selected] if self.items else None
        return item if item is not None and item.enabled else None

    def __slide(self, x: float) -> None:
        """A drag ends when its slider is no longer the one in use, whatever took its place."""
        row = self.__dragged
        if row is None or row.item is not self.__current() or not self._node_modal.users():
            self.__dragged = None
        elif isinstance(model := model_of(row.item), SliderModel):
            self.__change("move", row.item, partial(model.slide_to, row.share_at(x)))

    def __change(self, cue: str, item: MenuItem, how: Callable[[], None]) -> None:
        """At once, and not in the frame pass: `on_change` may alter the rows that the next step meets."""
        self._node_act(cue, change, item, how, partial(self.play_cue, cue))
        self.__sync_items()

    def __choose(self, by_pad: bool) -> bool:
        item = self.__current()
        if item is None:
            self.play_cue("error")
        elif isinstance(item, MenuText):
            self.add_child(TextEntry(Draft(item, partial(self.__stay_on, item)), by_pad))
        elif model := model_of(item):
            self.__change("confirm", item, model.press)
            return False
        elif isinstance(item.action, Widget):
            self.add_child(item.action)
        else:
            if item.closes or item.action is None:
                self.close()
            if callable(item.action):
                item.action()
                self.__sync_items()
        return True


def _item(item: MenuItem | tuple[str, Callable[[], object] | InputNode | None] | str) -> MenuItem:
    if isinstance(item, MenuItem | str):
        return MenuItem(item) if isinstance(item, str) else item
    if not isinstance(item, tuple | list) or not 1 <= len(item) <= 2:
        raise TypeError(f"A menu's item is a label, a (label, action) pair or a MenuItem, not {brief(item)}.")
    if len(item) == 2 and item[1] is None:
        log.warning(
            "The action of %r is None, so it only closes the menu. Pass a function as `save`, not as `save()`. "
            "If it is meant to close, write the label alone.", item[0],
        )  # fmt: skip
    return MenuItem(*item)

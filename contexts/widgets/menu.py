"""Menu: a list to choose from, by keyboard, pad or mouse. The node acts, and its panel lays out and draws."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from functools import partial

from arcade.types import LBWH, LRBT, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import GAMEPLAY, MENU, MenuNode
from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.menu_items import ChoiceModel, MenuItem, SliderModel, ToggleModel, change, model_of
from floptle_arcade.contexts.widgets.widget import LastUser, Modal, Submenu, Widget
from floptle_arcade.errors import log
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.translation import Translator
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import state_of
from floptle_arcade.state.input import hints_of
from floptle_arcade.state.navigation import Command, Step, is_pause_pressed
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style
from floptle_arcade.window import current_window


class Menu(MenuNode, Widget, Submenu):
    """Add it to a View to open it. It pauses the View while it is open, and can be added again once closed.

    An item is a MenuItem, MenuSlider, MenuToggle or MenuChoice, a (label, action) pair, or a label alone.
    With `closable=False`, Cancel does nothing.
    """

    _node_was_left = False  # its View was hidden while it was open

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
        modal = self._node_modal = Modal(
            self,
            style,
            on_command=self.__on_command,
            on_frame=self.__on_frame,
            on_adjust=self.__step_value,
            covers=lambda at: self.__panel.covers(at),
            closable=closable,
        )
        self.__list = ListModel(lambda: self.items, lambda item: item.enabled)
        self.__last_user = LastUser(modal)
        self.__panel = _MenuPanel(self, modal, self.__last_user, self.__list)
        self.title = title
        self.text = text
        self.items = [_item(each) for each in listed(items)]
        """The list may be changed while the menu is open."""
        self.__pauses, self.__closable, self.__on_close = pauses, closable, on_close
        self.__is_pause_menu = False
        self.__dragged: _MenuRow | None = None
        self.__own_style = style is not None

    @property
    def selected(self) -> int:
        """The index of the item that is highlighted. Assign to move it."""
        return self.__list.selected

    @selected.setter
    def selected(self, index: int) -> None:
        self.__list.selected = index

    def close(self) -> None:
        """Close this menu, and any that it opened."""
        if self.parent is None:
            return
        with contextlib.ExitStack() as steps:  # last to first, and all of them even if a callback raises
            if self.__on_close:
                steps.callback(self.__on_close)
            steps.callback(setattr, self, "selected", 0)
            steps.callback(setattr, self, "_node_was_left", False)
            steps.callback(self._node_modal.leave)
            for child in reversed(self.children):
                if isinstance(child, Submenu):
                    steps.callback(child.close)

    def on_pointer_move(self, event: PointerEvent) -> None:
        self.__sync_items()
        if not self.__dragged and (index := self.__panel.index_at(event.position)) is not None:
            self.__select(index)

    def on_pointer_press(self, event: PointerEvent) -> bool:
        self.__sync_items()
        if event.button is MouseButton.RIGHT and self.__closable:
            self.close()
        elif event.button is MouseButton.LEFT and (index := self.__panel.index_at(event.position)) is not None:
            self.__select(index)
            row, model = self.__panel.rows()[index], model_of(self.items[index])
            if isinstance(model, SliderModel) and row.is_on_track(event.position.x):
                self.__dragged = row
                self.__slide(event.position.x)
            elif isinstance(model, ChoiceModel) and row.is_on_left_arrow(event.position.x):
                self.__step_value(-1)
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
        self.__sync_items()
        notches = self.__list.turn_wheel(event.delta.y)
        for _ in range(abs(notches) % max(1, sum(item.enabled for item in self.items))):
            self.__move(-1 if notches > 0 else 1)
        return True

    def on_draw(self) -> None:
        if not any(isinstance(child, Submenu) for child in self.children):
            self.__sync_items()
            self.__panel.draw()

    def _node_entered(self) -> None:
        if isinstance(self.parent, Menu) and not self.__own_style:
            self.style = self.parent.style
        if self.__pauses and not isinstance(self.parent, Menu):
            self._node.home().pause_world(self._node.tree_entry)
        self.__dragged = None
        self.__list.reset_wheel()
        self.__sync_items()
        self.__move(0)
        tree = self._node.home()
        if self.__closable and not isinstance(self.parent, Menu) and is_pause_pressed(tree.engine):
            tree.trees.set_opened_by_pause(self._node, True)
        if not self._node_was_left:
            held = tree.root.tree_entry.held if tree.root.tree_entry else ()
            over_a_game = MENU not in held and (GAMEPLAY in held or tree.shown_at != tree.engine.frame.passes)
            self.__is_pause_menu = over_a_game and self.__pauses and self.__closable
        self._node_was_left = False
        super()._node_entered()

    def _node_left(self) -> None:
        tree = self._node.home()
        for child in self.children:
            if isinstance(child, Submenu) and tree.is_shown():
                self.remove_child(child)
        self._node_was_left = not tree.is_shown()
        if self._node_was_left and self.__is_pause_menu and not isinstance(self.parent, Menu):
            tree.before_showing.append(self.__close_if_left_behind)
        tree.trees.set_opened_by_pause(self._node, False)
        self.__last_user.forget()
        super()._node_left()

    def __close_if_left_behind(self) -> None:
        """A game that was left through its pause menu is not paused when it is shown again. A title keeps its menu."""
        if self._node_was_left:
            self.close()

    def __leave_with_the_view(self) -> None:
        """An item of a menu in the window's own tree has shown another View, which the menu must not pause."""
        if isinstance(self.parent, Menu):
            self.parent.__leave_with_the_view()  # noqa: SLF001
            return
        tree = self._node.home()
        comes_back = any(each.root.tree_entry in tree.stage.pauses for each in tree.trees.shown)  # a ControlsView
        if self.is_open and self.__pauses and not comes_back:
            self.close()

    def __on_frame(self, seconds: float) -> None:
        self.__sync_items()
        self.__last_user.watch()
        self.__last_user.check([self.title, self.text, *(item.label for item in self.items)])

    def __on_command(self, command: Command) -> None:
        self.__sync_items()
        if isinstance(command, Step):
            if not self.__move(command.down) and command.right and not command.down:
                self._node_modal.adjust(command.right)
        elif command.action == "Confirm":
            self.__choose()
        elif command.action == "Cancel" and self.__closable:
            self.close()
        elif command.action == "Pause" and not self.__cancel_too():
            self.__close_all()

    def __sync_items(self) -> None:
        """The game may have changed the items."""
        if not all(isinstance(item, MenuItem) for item in self.items):
            self.items[:] = map(_item, self.items)
        self.__list.selected = min(self.__list.selected, max(0, len(self.items) - 1))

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

    def __move(self, step: int) -> bool:
        if moved := self.__list.move(step):
            self._node_modal.cancel_adjust()
        return moved

    def __select(self, index: int) -> None:
        if index != self.__list.selected:
            self._node_modal.cancel_adjust()
        self.__list.selected = index

    def __current(self) -> MenuItem | None:
        self.__sync_items()
        item = self.items[self.__list.selected] if self.items else None
        return item if item is not None and item.enabled else None

    def __step_value(self, direction: int) -> None:
        if (item := self.__current()) and (model := model_of(item)) and self._node_modal.users():
            self.__change(item, partial(model.step, direction))

    def __slide(self, x: float) -> None:
        """A drag ends when its slider is no longer the one in use, whatever took its place."""
        row = self.__dragged
        if row is None or row.item is not self.__current() or not self._node_modal.users():
            self.__dragged = None
        elif isinstance(model := model_of(row.item), SliderModel):
            self.__change(row.item, partial(model.slide_to, row.share_at(x)))

    def __change(self, item: MenuItem, how: Callable[[], None]) -> None:
        """At once, and not in the frame pass: `on_change` may alter the rows that the next step meets."""
        with self._node.home().running_a_pass():
            change(item, how)
        self.__sync_items()

    def __choose(self) -> None:
        item = self.__current()
        if item is None:
            return
        if model := model_of(item):
            self.__change(item, model.press)
            return
        if isinstance(item.action, Submenu):
            self.add_child(item.action)
            return
        if item.closes or item.action is None:
            self.close()
        if callable(item.action):
            view = getattr(window := current_window(), "current_view", None)
            item.action()
            if view is not getattr(window, "current_view", None):
                self.__leave_with_the_view()
            self.__sync_items()


def _item(item: MenuItem | tuple[str, Callable[[], object] | InputNode | None] | str) -> MenuItem:
    if isinstance(item, MenuItem | str):
        return MenuItem(item) if isinstance(item, str) else item
    if len(item) == 2 and item[1] is None:
        log.warning(
            "The action of %r is None, so it only closes the menu. Pass a function as `save`, not as `save()`. "
            "If it is meant to close, write the label alone.", item[0],
        )  # fmt: skip
    return MenuItem(*item)


def keep_menus_open(view: InputNode) -> None:
    """The player is coming back to this hidden View from a screen that one of its menus opened."""
    for state in state_of(view).walk():
        if isinstance(state.node, Menu):
            state.node._node_was_left = False  # noqa: SLF001


class _MenuPanel:
    """Where a Menu's rows lie, and their drawing."""

    def __init__(self, menu: Menu, modal: Modal, last_user: LastUser, rows: ListModel[MenuItem]) -> None:
        self._menu, self._modal, self._last_user, self._list = menu, modal, last_user, rows

    def covers(self, point: Vec2) -> bool:
        return self.layout()[0].point_in_rect(point)

    def index_at(self, point: Vec2) -> int | None:
        rows = self.layout()[1].items()
        return next(
            (index for index, row in rows if self._menu.items[index].enabled and row.point_in_rect(point)), None
        )

    def rows(self) -> dict[int, _MenuRow]:
        menu = self._menu
        return {index: _MenuRow(menu.items[index], rect, menu.style) for index, rect in self.layout()[1].items()}

    def layout(self) -> tuple[Rect, dict[int, Rect]]:
        """The panel, and the rows that fit on the screen."""
        menu, screen, width = self._menu, self._modal.screen(), self._width()
        unit, text_rows = menu.style.font_size, len(self._text_rows())
        head, foot, pitch = (4.4 + 1.4 * text_rows + 0.5 * bool(text_rows)) * unit, 1.2 * unit, 3.1 * unit
        shown = self._list.reveal(max(1, int((screen.height - 16 - head - foot) // pitch)))
        panel = XYWH(screen.x, screen.y, width, head + foot + pitch * len(shown))
        margin = (1.5 if width >= 27 * unit else 0.75) * unit
        left, top = panel.left + margin, panel.top - head + 0.45 * unit
        return panel, {
            index: LBWH(left, top - pitch * (row + 1), width - 2 * margin, 2.65 * unit)
            for row, index in enumerate(shown)
        }

    def draw(self) -> None:
        menu, style, unit = self._menu, self._menu.style, self._menu.style.font_size
        gettext = hints_of(menu.input).labels.gettext
        with self._modal.painter as paint:
            panel, rows = self.layout()[0], self.rows()
            room, y = panel.width - 3 * unit, panel.top - 2.4 * unit
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.box(XYWH(panel.x, panel.y, panel.width + 4, panel.height + 4), style.cell, style.corner_radius * 2)
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            title = self._last_user.with_glyphs(menu.title)
            paint.text_box(title, XYWH(panel.x, y, room, 3.2 * unit), style.text, 1.4, bold=True)
            for count, text in enumerate(self._text_rows()):
                paint.text(text, panel.x, y - (2.2 + 1.4 * count) * unit, style.muted, scale=0.85, align="center")
            for index, row in rows.items():
                row.draw(paint, index == self._list.selected, self._last_user.with_glyphs, gettext)
            if len(rows) < len(menu.items):
                place = f"{self._list.selected + 1} / {len(menu.items)}"
                paint.text(place, panel.x, panel.bottom + 0.9 * unit, style.muted, scale=0.65, align="center")

    def _text_rows(self) -> list[str]:
        if not self._modal.can_measure_text():
            return []
        text = self._last_user.with_glyphs(self._menu.text)
        return self._modal.painter.wrap(text, self._width() - 3 * self._menu.style.font_size, 0.85)

    def _width(self) -> float:
        units = 36 if any(map(model_of, self._menu.items)) else 27
        return min(self._menu.style.font_size * units, self._modal.screen().width - 16)


class _MenuRow:
    """One item on the screen.

    No part's place depends on the width of any text, so a Playtest with no window clicks as a player does.
    """

    def __init__(self, item: MenuItem, rect: Rect, style: Style) -> None:
        self.item, self._rect, self._style, self._unit = item, rect, style, style.font_size
        self._inside = self._span(rect.left + 0.9 * self._unit, rect.right - 0.9 * self._unit)
        self._control = self._span(self._inside.right - 0.54 * self._inside.width, self._inside.right)
        self._number = self._span(
            self._control.right - min(3.2 * self._unit, self._control.width / 3), self._control.right
        )
        self._track = self._span(self._control.left + 0.5 * self._unit, self._number.left - 0.8 * self._unit)

    def is_on_track(self, x: float) -> bool:
        return self._control.left - 0.3 * self._unit <= x <= self._number.left

    def share_at(self, x: float) -> float:
        return (x - self._track.left) / self._track.width

    def is_on_left_arrow(self, x: float) -> bool:
        return self._control.left - self._unit <= x <= self._control.left + self._control.width / 3

    def draw(self, paint: Painter, selected: bool, with_glyphs: Callable[[str], str], gettext: Translator) -> None:
        style, unit, inside, item = self._style, self._unit, self._inside, self.item
        chosen = selected and item.enabled
        ink = style.on_accent if chosen else style.text if item.enabled else style.muted
        fill = style.on_accent if chosen else style.accent if item.enabled else style.muted
        paint.box(self._rect, style.accent if chosen else style.cell)
        label, label_end = with_glyphs(item.label), self._control.left
        match model := model_of(item):
            case SliderModel():
                self._draw_slider(paint, model.share, with_glyphs(model.text), ink, fill)
            case ChoiceModel():
                self._draw_choice(paint, with_glyphs(model.text), ink, fill)
            case ToggleModel():
                pill_left = self._draw_toggle(paint, model, ink, fill, style.accent if chosen else style.cell)
                label_end = self._draw_on_or_off(paint, model, gettext, ink, pill_left - 0.6 * unit)
            case _:
                paint.text_box(label, self._span(inside.left + 0.6 * unit, inside.right - 0.6 * unit), ink, bold=chosen)
                if isinstance(item.action, Submenu):
                    paint.text("\u203a", self._rect.right - unit, inside.y, ink, scale=1.3, align="center")
                return
        paint.text_box(label, self._span(inside.left, label_end - 0.5 * unit), ink, align="left")

    def _draw_slider(self, paint: Painter, share: float, text: str, ink: Color, fill: Color) -> None:
        track, half = self._track, 0.19 * self._unit
        x = track.left + track.width * share
        paint.box(LRBT(track.left, track.right, track.y - half, track.y + half), _faint(ink))
        paint.box(LRBT(track.left, x, track.y - half, track.y + half), fill)
        paint.disc(x, track.y, 0.55 * self._unit, fill)
        paint.text_box(text, self._number, ink, 0.9, align="right")

    def _draw_choice(self, paint: Painter, text: str, ink: Color, fill: Color) -> None:
        control, unit = self._control, self._unit
        paint.text("\u2039", control.left, control.y + 0.15 * unit, fill, scale=1.4, bold=True)
        paint.text("\u203a", control.right, control.y + 0.15 * unit, fill, scale=1.4, bold=True, align="right")
        paint.text_box(text, self._span(control.left + unit, control.right - unit), ink, 0.9)

    def _draw_toggle(self, paint: Painter, toggle: ToggleModel, ink: Color, fill: Color, ground: Color) -> float:
        """Returns its left edge."""
        unit, on = self._unit, toggle.value
        pill = XYWH(self._inside.right - 1.35 * unit, self._inside.y, 2.7 * unit, 1.4 * unit)
        paint.box(pill, fill if on else _faint(ink), radius=pill.height / 2)
        paint.disc(pill.x + (0.65 if on else -0.65) * unit, pill.y, 0.5 * unit, ground if on else ink)
        return pill.left

    def _draw_on_or_off(
        self, paint: Painter, toggle: ToggleModel, gettext: Translator, ink: Color, right: float
    ) -> float:
        """Returns the left edge of the longer word, so that the label stays put when it flips."""
        on, off = gettext("On"), gettext("Off")
        left = max(self._control.left, right - max(paint.width(on, 0.9), paint.width(off, 0.9)) - 1)
        paint.text_box(on if toggle.value else off, self._span(left, right), ink, 0.9, align="right")
        return left

    def _span(self, left: float, right: float) -> Rect:
        return LRBT(left, max(right, left + 1), self._rect.bottom, self._rect.top)


def _faint(color: Color) -> Color:
    return (*color[:3], 60)

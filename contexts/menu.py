"""Menu: a list to choose from, by keyboard, pad or mouse."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import attrs
from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.contexts.modal import Command, Modal, Step, first_shown
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.node import PointerEvent
from floptle_arcade.ui.style import Style


@attrs.define(eq=False)
class MenuItem:
    """`action` is a function to call or a Menu to open. An item with none closes its menu; so does `closes=True`."""

    label: str
    action: Callable[[], object] | Menu | None = attrs.field(default=None)
    enabled: bool = attrs.field(default=True, kw_only=True)
    closes: bool = attrs.field(default=False, kw_only=True)

    @action.validator
    def _check_action(self, _: object, action: object) -> None:
        if not (action is None or callable(action) or isinstance(action, Menu)):
            raise TypeError(f"The action of {self.label!r} must be a function or a Menu. Pass `quit`, not `quit()`.")


class Menu(MenuNode, Modal):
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
        super().__init__(style)
        self.title = title
        self.text = text
        self.items = [
            each if isinstance(each, MenuItem) else MenuItem(each) if isinstance(each, str) else MenuItem(*each)
            for each in listed(items)
        ]
        self.selected = 0
        self._pauses, self._closable, self._on_close = pauses, closable, on_close
        self._own_style = style is not None
        self._first_row = 0
        self._text_rows: list[str] = []

    def close(self) -> None:
        """Close this menu, and any that it opened."""
        if self.parent is not None:
            for child in self.children:
                if isinstance(child, Menu):
                    child.close()
            self._leave()
            self.selected = 0
            if self._on_close:
                self._on_close()

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self._index_at(event)) is not None:
            self.selected = index

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if event.button is MouseButton.RIGHT and self._closable:
            self.close()
        elif event.button is MouseButton.LEFT and (index := self._index_at(event)) is not None:
            self.selected = index
            self._choose()
        return True

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        if event.delta.y:
            self._move(-1 if event.delta.y > 0 else 1)
        return True

    def on_draw(self) -> None:
        if any(isinstance(child, Menu) for child in self.children):
            return
        style = self.style
        with self._painter as paint:
            self._text_rows = paint.wrap(self.text, self._panel_width() - 3 * style.font_size, 0.85)
            panel, rows = self._layout()
            room, y = panel.width - 3 * style.font_size, panel.top - 2.4 * style.font_size
            paint.box(self._screen(), style.backdrop, radius=0)
            paint.box(XYWH(panel.x, panel.y, panel.width + 4, panel.height + 4), style.cell, style.corner_radius * 2)
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            paint.text(self.title, panel.x, y, scale=1.4, bold=True, align="center", room=room)
            for count, text in enumerate(self._text_rows):
                paint.text(
                    text, panel.x, y - (2.2 + 1.4 * count) * style.font_size, style.muted, scale=0.85, align="center"
                )
            for index, row in rows.items():
                item, chosen = self.items[index], index == self.selected and self.items[index].enabled
                color = style.on_accent if chosen else style.text if item.enabled else style.muted
                paint.box(row, style.accent if chosen else style.cell)
                paint.text(
                    item.label, row.x, row.y, color, bold=chosen, align="center", room=room - 3 * style.font_size
                )
                if isinstance(item.action, Menu):
                    paint.text("\u203a", row.right - style.font_size, row.y, color, scale=1.3, align="center")
            if len(rows) < len(self.items):
                count_text = f"{self.selected + 1} / {len(self.items)}"
                paint.text(
                    count_text, panel.x, panel.bottom + 0.9 * style.font_size, style.muted, scale=0.65, align="center"
                )

    def _node_entered(self) -> None:
        if isinstance(self.parent, Menu) and not self._own_style:
            self.style = self.parent.style
        if self._pauses and not isinstance(self.parent, Menu):
            self._node.home().pause(self._node.stay, True)
        self._move(0)
        super()._node_entered()

    def _node_left(self) -> None:
        for child in self.children:
            if isinstance(child, Menu) and self._node.home().is_shown():
                self.remove_child(child)
        super()._node_left()

    def _obey(self, command: Command) -> bool:
        if isinstance(command, Step):
            self._move(command.down)
        elif command == "Confirm":
            self._choose()
        elif command == "Cancel" and self._closable:
            self.close()
        elif command == "Pause" and not self._cancel_too():
            menu: object = self
            while isinstance(menu, Menu) and menu._closable:
                parent = menu.parent
                menu.close()
                menu = parent
        return True

    def _cancel_too(self) -> bool:
        """Escape is both Pause and Cancel, and goes back only one level."""
        return any(self.input.player(each).just_pressed("Cancel") for each in self._players())

    def _move(self, step: int) -> None:
        """Wraps round, and passes over disabled items."""
        count = len(self.items)
        candidates = ((self.selected + step + (step or 1) * skipped) % count for skipped in range(count))
        self.selected = next((index for index in candidates if self.items[index].enabled), 0)

    def _choose(self) -> None:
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

    def _index_at(self, event: PointerEvent) -> int | None:
        rows = self._layout()[1].items()
        return next(
            (index for index, row in rows if self.items[index].enabled and row.point_in_rect(event.position)), None
        )

    def _panel_width(self) -> float:
        return min(self.style.font_size * 27, self._screen().width - 16)

    def _layout(self) -> tuple[Rect, dict[int, Rect]]:
        """The panel, and the rows that fit in the window."""
        screen, unit, width = self._screen(), self.style.font_size, self._panel_width()
        head, foot, pitch = (
            (4.4 + 1.4 * len(self._text_rows) + 0.5 * bool(self._text_rows)) * unit,
            1.2 * unit,
            3.1 * unit,
        )
        count = min(len(self.items), max(1, int((screen.height - 16 - head - foot) // pitch)))
        self._first_row = first_shown(self._first_row, self.selected, count, len(self.items))
        panel = XYWH(screen.x, screen.y, width, head + foot + pitch * count)
        return panel, {
            self._first_row + row: LBWH(
                panel.left + 1.5 * unit,
                panel.top - head - pitch * (row + 1) + 0.45 * unit,
                width - 3 * unit,
                2.65 * unit,
            )
            for row in range(count)
        }

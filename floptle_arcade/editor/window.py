"""The editor's window: the toolbar, and the commands behind every button."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import arcade
import arcade.gui as gui
from arcade import key
from pyglet.event import EVENT_HANDLE_STATE

from floptle_arcade.devices.attach import attach
from floptle_arcade.editor.binder import Binder
from floptle_arcade.editor.dialogs import Dialog, Picker, Question, Settings
from floptle_arcade.editor.document import ChangedOnDisk, Document
from floptle_arcade.editor.forms import Form, new_entry
from floptle_arcade.editor.listing import AREA, LINES, Listing
from floptle_arcade.editor.tester import Tester
from floptle_arcade.editor.widgets import BACKGROUND, HEIGHT, STYLE, WIDTH, Action, Layer
from floptle_arcade.errors import MapError
from floptle_arcade.maps.checks import MAX_PLAYERS
from floptle_arcade.maps.entries import KINDS, Entry, Motion

_HELP = "Click a binding to remove it. Right-click it to give it to one player. Ctrl+S saves, and Ctrl+Z undoes."


class Editor(arcade.Window):
    def __init__(self, document: Document) -> None:
        super().__init__(WIDTH, HEIGHT, "floptle-arcade: edit input", antialiasing=False)
        self.background_color = arcade.types.Color(*BACKGROUND)
        self.document = document
        self.system = attach(self, document.map)
        self.page, self.overlay = Layer(), Layer()
        self.listing = Listing(document, self.page, self)
        self.tester = Tester(self.system)
        self.dialog: Dialog | None = None
        self.status, self._status_is_bad = _HELP, False
        self._stale = True
        self._pointer = (0.0, 0.0)
        self._on_scroll_bar = False
        self._manager = gui.UIManager(self)
        self._manager.enable()
        self.push_handlers(
            on_text=self._on_text, on_key_press=self._on_shortcut, on_mouse_press=self._catch_up
        )  # above the widgets

    def edit(self, change: Action, done: str = _HELP) -> bool:
        """Make a change, or show why it cannot be made."""
        self.refresh()
        try:
            change()
        except (MapError, OSError) as error:
            self.status, self._status_is_bad = str(error), True
            if self.dialog:
                self.dialog.problem = str(error)
            return False
        self.status, self._status_is_bad = done, False
        return True

    def refresh(self) -> None:
        self._stale = True

    def open_settings(self, entry: Entry | Motion, is_new: bool = False) -> None:
        form, document = Form(entry), self.document
        if is_new:
            form.field("name").text = ""

        def put() -> None:
            result = form.result()
            document.add(result) if is_new else document.replace(entry, result)
            self.listing.reveal(result)
            self._open(None)

        title = f"Add {KINDS[type(entry)]}" if is_new else f"Edit {entry.name}"
        self._open(Settings(title, form, partial(self.edit, put), partial(self._open, None), self.refresh))

    def open_picker(self, entry: Entry) -> None:
        self._open(Picker(Binder(self.system, entry), self._take_binding, partial(self._open, None), self.refresh))

    def save(self, then: Callable[[], object] = lambda: None, overwrite: bool = False) -> None:
        self._open(None)
        try:
            if self.edit(partial(self.document.save, overwrite), f"Saved {self.document.path}."):
                then()
        except ChangedOnDisk:
            answers: dict[str, Action] = {"Reload theirs": self._reload, "Overwrite": partial(self.save, then, True)}
            self._ask("The file has changed on disk", "Something else wrote to it after it was opened here.", answers)

    def on_close(self) -> None:
        self._unless_unsaved(super().on_close, offer_save=True)

    def on_activate(self) -> None:
        self.document.rescan()  # the scripts may have changed meanwhile
        self.refresh()

    def on_update(self, delta_time: float) -> None:
        if isinstance(self.dialog, Picker) and self.dialog.binder.poll():
            self._take_binding()
        if not self.system.rebinding and self.system.map is not self.document.map:
            self.system.map = self.document.map
        self.tester.update(delta_time)
        self._catch_up()

    def on_draw(self) -> None:
        self.clear()
        self.page.draw(None if self.dialog else self._pointer)
        self.tester.draw(self.listing.lights)
        self.overlay.draw(self._pointer)
        if self._text_fields():
            self._manager.draw()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._pointer = (x, y)
        if self._on_scroll_bar:
            self.listing.scroll_to_share(y)
            self.refresh()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> EVENT_HANDLE_STATE:
        self._on_scroll_bar = not self.dialog and AREA.right - 16 <= x <= AREA.right and AREA.bottom <= y <= AREA.top
        self.on_mouse_motion(x, y, 0, 0)
        return self._on_scroll_bar or None

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._on_scroll_bar = False

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> EVENT_HANDLE_STATE:
        if self.system.rebinding or not (self.dialog or AREA.point_in_rect((x, y))):
            return None
        self._scroll(-2 if scroll_y > 0 else 2 if scroll_y else 0)
        return True

    def _catch_up(self, *_: object) -> None:
        """Also before each press, so that a quick second click does not meet the widgets of a moment ago."""
        if self._stale:
            self._rebuild()

    def _scroll(self, lines: int) -> None:
        (self.dialog or self.listing).first += lines
        self.refresh()

    def _on_shortcut(self, symbol: int, modifiers: int) -> bool:
        self._catch_up()
        shortcuts: dict[int, Action] = {
            key.PAGEUP: partial(self._scroll, -LINES),
            key.PAGEDOWN: partial(self._scroll, LINES),
        }
        if self.dialog:
            shortcuts = {key.ESCAPE: self.dialog.close, key.ENTER: self.dialog.accept, key.TAB: self._next_field}
            if modifiers & key.MOD_ACCEL:
                shortcuts[key.A] = self._select_all
        elif modifiers & key.MOD_ACCEL:
            undo, redo = (partial(self.edit, step) for step in (self.document.undo, self.document.redo))
            shortcuts = {key.S: self.save, key.Z: redo if modifiers & key.MOD_SHIFT else undo, key.Y: redo}
        if self.system.rebinding or symbol not in shortcuts:
            return False
        shortcuts[symbol]()
        return True

    def _on_text(self, text: str) -> bool:
        self._catch_up()
        return not text.isprintable()  # a field would take Enter as a line break

    def _select_all(self) -> None:
        for field in self._text_fields():
            if field.active:
                field.caret.mark, field.caret.position = 0, len(field.text)
                field.trigger_full_render()

    def _text_fields(self) -> list[gui.UIInputText]:
        return [widget for widget in self.overlay.widgets if isinstance(widget, gui.UIInputText)]

    def _next_field(self) -> None:
        if fields := self._text_fields():
            current = next((index for index, field in enumerate(fields) if field.active), -1)
            fields[current].deactivate()
            fields[(current + 1) % len(fields)].activate()

    def _open(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        self.refresh()

    def _ask(self, title: str, text: str, answers: dict[str, Action]) -> None:
        self.system.cancel_rebind()
        self._open(Question(title, text, answers, partial(self._open, None), self.refresh))

    def _unless_unsaved(self, go_on: Callable[[], object], offer_save: bool = False) -> None:
        if not self.document.dirty:
            go_on()
            return
        answers: dict[str, Action] = {"Discard": go_on} | ({"Save": partial(self.save, go_on)} if offer_save else {})
        self._ask("There are unsaved changes", f"They are not in {self.document.path.name} yet.", answers)

    def _reload(self) -> None:
        self._open(None)
        self.edit(self.document.reload, "Reloaded.")

    def _take_binding(self) -> None:
        assert isinstance(self.dialog, Picker)
        binder = self.dialog.binder
        binding, binder.result = binder.result, None
        if binding and self.edit(partial(self.document.add_binding, binder.name, binding)):
            self._open(None)
        self.refresh()

    def _rebuild(self) -> None:
        self._stale = False
        self.page.clear()
        self.overlay.clear()
        self._build_toolbar()
        if self.document.error:
            self._build_error(self.document.error)
        else:
            self.listing.build()
        if self.dialog:
            self.dialog.build(self.overlay)
        self._manager.clear()
        for widget in (self.overlay if self.dialog else self.page).widgets:
            self._manager.add(widget)
        if self.dialog and self.dialog.focus and not self.dialog.focus.active:
            self.dialog.focus.activate()

    def _build_toolbar(self) -> None:
        page, document, y = self.page, self.document, HEIGHT - 30
        page.text(document.path.name + (" (unsaved)" if document.dirty else ""), 18, y, scale=1.5, bold=True)
        page.text(f"in {document.path.resolve().parent.name}", 250, y - 2, STYLE.muted, room=520)
        buttons: dict[str, Action | None] = {
            "Undo": partial(self.edit, document.undo) if document.can_undo else None,
            "Redo": partial(self.edit, document.redo) if document.can_redo else None,
            "Reload": partial(self._unless_unsaved, self._reload),
            "Save": None if document.error else self.save,
        }
        page.buttons_from_right(WIDTH - 16, y, buttons, "Save" if document.dirty else "")
        page.text(self.status, 18, 18, STYLE.warning if self._status_is_bad else STYLE.muted, room=WIDTH - 36)
        if document.error:
            return
        x, y, players = 16.0, HEIGHT - 76, document.map.players
        for kind, name in KINDS.items():
            x = page.button(f"Add {name}", x, y, partial(self.open_settings, new_entry(kind, "new"), True))
        page.button("Add missing starter bindings", x + 12, y, partial(self.edit, document.add_starter_bindings))
        page.buttons_from_right(
            WIDTH - 16, y, {"Delete unreferenced": partial(self.edit, document.delete_unreferenced)}
        )
        page.text(f"Players: {players}", AREA.right - 72, y, align="right")
        for label, x, count in (("\u2212", AREA.right - 62, players - 1), ("+", AREA.right - 28, players + 1)):
            page.button(
                label,
                x,
                y,
                partial(self.edit, partial(document.set_players, count)) if 1 <= count <= MAX_PLAYERS else None,
                width=28,
            )

    def _build_error(self, error: MapError) -> None:
        page, self.listing.lights = self.page, []
        page.box(AREA, STYLE.panel, 8)
        page.text(
            "This file cannot be read, so it is left as it is",
            AREA.left + 24,
            AREA.top - 36,
            STYLE.warning,
            scale=1.3,
            bold=True,
        )
        rows = page.painter.wrap(f"Line {error.line}, column {error.column}: {error.cause}", AREA.width - 48)
        rows += ["Mend it in a text editor, then press Reload.", ""]
        for count, row in enumerate(rows):
            page.text(row, AREA.left + 24, AREA.top - 74 - 22 * count)
        for count, (number, text) in enumerate(self.document.lines_around_error(), len(rows)):
            y, color = AREA.top - 74 - 22 * count, STYLE.accent if number == error.line else STYLE.muted
            page.text(str(number), AREA.left + 56, y, color, align="right")
            page.text(text, AREA.left + 72, y, color, room=AREA.width - 96)


def main(folder: Path) -> None:
    Editor(Document(folder)).run()

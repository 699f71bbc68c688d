"""The editor's window: its events, and the commands behind every button."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import arcade
from arcade import key
from pyglet.event import EVENT_HANDLE_STATE

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import KINDS, Entry, Motion
from floptle_arcade.tools.editor.binder import Binder, recaptured
from floptle_arcade.tools.editor.dialogs import ConfirmDialog, Dialog, Picker, Settings
from floptle_arcade.tools.editor.document import ChangedOnDisk, Document
from floptle_arcade.tools.editor.forms import Form, chip_label
from floptle_arcade.tools.editor.listing import AREA, LINES
from floptle_arcade.tools.editor.page import EditorPage
from floptle_arcade.tools.editor.tester import Tester
from floptle_arcade.tools.editor.widgets import HEIGHT, WIDTH, Action, Layer
from floptle_arcade.window import attach

_SCAN_SECONDS = 0.008  # of each frame
_HELP = "Click a binding to remove it. Right-click it to give it to one player. Ctrl+S saves, and Ctrl+Z undoes."


class Editor(arcade.Window):
    def __init__(self, document: Document) -> None:
        super().__init__(WIDTH, HEIGHT, "floptle-arcade: edit input", antialiasing=False)
        self.document = document
        self.system = attach(self, document.map)
        self.below, self.above = Layer(self), Layer(self)
        self.page = self.below.add(EditorPage(document, self))
        self.listing = self.page.listing
        self.tester = Tester(self.system)
        self.dialog: Dialog | None = None
        self.status, self._status_is_bad = _HELP, False
        self._stale = True
        self.push_handlers(on_key_press=self._on_shortcut, on_mouse_press=self._catch_up)  # above the widgets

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

    def open_settings(self, entry: Entry | Motion, is_new: bool = False, draft: Entry | None = None) -> None:
        """`draft` is the entry with changes that are not applied yet."""
        form, document = Form(draft or entry), self.document
        if is_new:
            form.field("name").text = ""

        def recapture(index: int) -> None:
            typed = form.result()
            assert not isinstance(typed, Motion)
            back = partial(self.open_settings, entry, is_new)
            title = f"Replace {chip_label(typed.bindings[index])} in {typed.name}"
            self._pick(title, typed, lambda binding: back(recaptured(typed, index, binding)), partial(back, typed))

        def put() -> None:
            result = form.result()
            document.add(result) if is_new else document.replace(entry, result)
            self.listing.reveal(result)
            self._open(None)

        title = f"Add {KINDS[type(entry)]}" if is_new else f"Edit {entry.name}"
        apply, close = partial(self.edit, put), partial(self._open, None)
        self._open(
            Settings(title, form, apply, lambda index: self.edit(partial(recapture, index)), close, self.refresh)
        )

    def open_picker(self, entry: Entry) -> None:
        def add(binding: AnyBinding) -> None:
            self.document.add_binding(entry.name, binding)
            self._open(None)

        self._pick(f"Add a binding to {entry.name}", entry, add, partial(self._open, None))

    def save(self, then: Callable[[], object] = lambda: None, overwrite: bool = False) -> None:
        self._open(None)
        try:
            if self.edit(partial(self.document.save, overwrite), f"Saved {self.document.path}."):
                then()
        except ChangedOnDisk:
            answers: dict[str, Action] = {"Reload theirs": self._reload, "Overwrite": partial(self.save, then, True)}
            self._ask("The file has changed on disk", "Something else wrote to it after it was opened here.", answers)

    def ask_to_reload(self) -> None:
        self._unless_unsaved(self._reload)

    def on_close(self) -> None:
        self._unless_unsaved(super().on_close, offer_save=True)

    def on_activate(self) -> None:
        self.document.project_scan.start()  # the scripts may have changed meanwhile

    def on_update(self, delta_time: float) -> None:
        if isinstance(self.dialog, Picker) and self.dialog.binder.poll():
            self.dialog.hand_over()
        if not self.system.rebinding and self.system.map is not self.document.map:
            self.system.map = self.document.map
        if self.document.project_scan.work(_SCAN_SECONDS):
            self.refresh()
        self.tester.update(delta_time)
        self._catch_up()

    def on_draw(self) -> None:
        self._catch_up()
        self.clear()
        self.below.draw()
        self.tester.draw(self.listing.lights)
        if self.dialog:
            self.above.draw()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> EVENT_HANDLE_STATE:
        if self.system.rebinding or not (self.dialog or AREA.point_in_rect((x, y))):
            return None
        self._scroll(-2 if scroll_y > 0 else 2 if scroll_y else 0)
        return True

    def _catch_up(self, *_: object) -> None:
        """Also before each press, so that a quick second click does not meet the widgets of a moment ago."""
        if self._stale:
            self._stale = False
            self._show()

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
            shortcuts = {key.ESCAPE: self.dialog.close, key.ENTER: self.dialog.accept, key.TAB: self.dialog.next_field}
            shortcuts[key.NUM_ENTER] = self.dialog.accept
            if modifiers & key.MOD_ACCEL:
                shortcuts[key.A] = self.dialog.select_all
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

    def _open(self, dialog: Dialog | None) -> None:
        self.dialog = dialog
        # Only dialogs have fields. A text handler keeps Windows' input method on, which would spoil trying the keys.
        (self.set_handler if dialog else self.remove_handler)("on_text", self._on_text)
        self.refresh()

    def _ask(self, title: str, text: str, answers: dict[str, Action]) -> None:
        self.system.cancel_rebind()
        self._open(ConfirmDialog(title, text, answers, partial(self._open, None), self.refresh))

    def _unless_unsaved(self, go_on: Callable[[], object], offer_save: bool = False) -> None:
        if not self.document.dirty:
            go_on()
            return
        answers: dict[str, Action] = {"Discard": go_on} | ({"Save": partial(self.save, go_on)} if offer_save else {})
        self._ask("There are unsaved changes", f"They are not in {self.document.path.name} yet.", answers)

    def _reload(self) -> None:
        self._open(None)
        self.edit(self.document.reload, "Reloaded.")

    def _pick(self, title: str, entry: Entry, take: Callable[[AnyBinding], object], close: Action) -> None:
        binder = Binder(self.system, entry)
        self._open(Picker(title, binder, lambda binding: self.edit(partial(take, binding)), close, self.refresh))

    def _show(self) -> None:
        self.page.show(self.status, self._status_is_bad)
        self.below.covered = self.dialog is not None
        self.below.lay_out()
        if not self.dialog or self.dialog.parent is not self.above:
            self.above.discard()
        if self.dialog:
            if not self.dialog.parent:
                self.above.add(self.dialog)
            self.dialog.show()
            self.above.lay_out()


def main(folder: Path) -> None:
    Editor(Document(folder)).run()

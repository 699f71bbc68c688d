"""The editor's page: the toolbar, the list or the error, and the status line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Protocol

import arcade
import arcade.gui as gui

from floptle_arcade.errors import MapError
from floptle_arcade.maps.checks import MAX_PLAYERS
from floptle_arcade.maps.entries import KINDS
from floptle_arcade.tools.editor.document import Document
from floptle_arcade.tools.editor.forms import new_entry
from floptle_arcade.tools.editor.listing import AREA, Commands, Listing
from floptle_arcade.tools.editor.widgets import (
    BACKGROUND,
    RULER,
    STYLE,
    WIDTH,
    Action,
    Column,
    Command,
    Gap,
    Panel,
    Part,
    Row,
    TextCell,
    commands,
)

_ROOM = AREA.width - 48


class ErrorPage(Panel):
    """In place of the list, when the file does not parse."""

    def __init__(self) -> None:
        super().__init__(AREA)
        self._column = self.add(Column(_ROOM, 22), anchor_y="top", align_y=-24)

    def show(self, error: MapError, source: Iterable[tuple[int, str]]) -> None:
        cause = RULER.wrap(f"Line {error.line}, column {error.column}: {error.cause}", _ROOM)
        lines: list[Sequence[Part]] = [
            [TextCell("This file cannot be read, so it is left as it is", STYLE.warning, 1.3, bold=True, drop=0.5)],
            [],
            *([TextCell(row)] for row in cause),
            [TextCell("Mend it in a text editor, then press Reload.")],
            [],
        ]
        for number, text in source:
            color = STYLE.accent if number == error.line else STYLE.muted
            count = TextCell(str(number), color)
            lines.append([Gap(max(1, 30 - count.width)), count, Gap(2), TextCell(text, color, room=_ROOM - 56)])
        self._column.show(lines)


class PageCommands(Commands, Protocol):
    def save(self) -> None: ...
    def ask_to_reload(self) -> None: ...


class EditorPage(gui.UIAnchorLayout):
    def __init__(self, document: Document, editor: PageCommands) -> None:
        super().__init__()
        self._document, self._editor = document, editor
        self.with_background(color=arcade.types.Color(*BACKGROUND))
        row = partial(Row, behind=BACKGROUND)
        self._title = self.add(row(WIDTH - 34), anchor_x="right", align_x=-16, anchor_y="top", align_y=-17)
        self._adding = self.add(row(AREA.width), anchor_x="left", align_x=AREA.left, anchor_y="top", align_y=-63)
        self._tidying = self.add(row(240), anchor_x="right", align_x=-16, anchor_y="top", align_y=-63)
        self._status = self.add(row(WIDTH - 36), anchor_y="bottom", align_y=5)
        self.listing, self._error_page = Listing(document, editor), ErrorPage()
        for panel in (self.listing, self._error_page):
            self.add(panel, anchor_x="left", align_x=AREA.left, anchor_y="bottom", align_y=AREA.bottom)

    def show(self, status: str, is_bad: bool) -> None:
        document = self._document
        self._title.show(*self._title_parts())
        self._status.show(TextCell(status, STYLE.warning if is_bad else STYLE.muted, room=WIDTH - 38))
        self._error_page.visible = document.error is not None
        self.listing.visible = self._adding.visible = self._tidying.visible = document.error is None
        if document.error:
            self._error_page.show(document.error, document.lines_around_error())
            return
        self._adding.show(*self._adding_parts())
        tidy = {"Delete unreferenced": self._edit(document.delete_unreferenced)}
        self._tidying.show(*commands(tidy if document.project_scan.scan else {"Reading the scripts\u2026": None}))
        self.listing.show()

    def _edit(self, change: Action) -> Action:
        return partial(self._editor.edit, change)

    def _title_parts(self) -> list[Part]:
        document = self._document
        actions = {
            "Undo": self._edit(document.undo) if document.can_undo else None,
            "Redo": self._edit(document.redo) if document.can_redo else None,
            "Reload": self._editor.ask_to_reload,
            "Save": None if document.error else self._editor.save,
        }
        name = document.path.name + (" (unsaved)" if document.dirty else "")
        return [
            TextCell(name, scale=1.5, bold=True, room=226, column=True),
            TextCell(f"in {document.path.resolve().parent.name}", STYLE.muted, room=520, drop=2),
            *commands(actions, "Save" if document.dirty else ""),
        ]

    def _adding_parts(self) -> list[Part]:
        document, players = self._document, self._document.map.players

        def step(text: str, count: int) -> Command:
            change = partial(document.set_players, count)
            return Command(text, self._edit(change) if 1 <= count <= MAX_PLAYERS else None, most=28)

        return [
            *(
                Command(f"Add {name}", partial(self._editor.open_settings, new_entry(kind, "new"), True))
                for kind, name in KINDS.items()
            ),
            Gap(6),
            Command("Add missing starter bindings", self._edit(document.add_starter_bindings)),
            Gap(),
            TextCell(f"Players: {players}"),
            step("\u2212", players - 1),
            step("+", players + 1),
        ]

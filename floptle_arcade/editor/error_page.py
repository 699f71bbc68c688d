"""What the editor shows in place of the list when the file does not parse."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from floptle_arcade.editor.listing import AREA
from floptle_arcade.editor.look import RULER, STYLE
from floptle_arcade.editor.rows import Column, Gap, Part, Text
from floptle_arcade.editor.widgets import Panel
from floptle_arcade.errors import MapError

_ROOM = AREA.width - 48


class ErrorPage(Panel):
    def __init__(self) -> None:
        super().__init__(AREA)
        self._column = self.add(Column(_ROOM, 22), anchor_y="top", align_y=-24)

    def show(self, error: MapError, source: Iterable[tuple[int, str]]) -> None:
        cause = RULER.wrap(f"Line {error.line}, column {error.column}: {error.cause}", _ROOM)
        lines: list[Sequence[Part]] = [
            [Text("This file cannot be read, so it is left as it is", STYLE.warning, 1.3, bold=True)],
            [],
            *([Text(row)] for row in cause),
            [Text("Mend it in a text editor, then press Reload.")],
            [],
        ]
        for number, text in source:
            color = STYLE.accent if number == error.line else STYLE.muted
            count = Text(str(number), color)
            lines.append([Gap(max(1, 30 - count.width)), count, Gap(2), Text(text, color, room=_ROOM - 56)])
        self._column.show(lines)

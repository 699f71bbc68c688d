"""A menu that the controls screen opens over itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from floptle_arcade.contexts.controls.wording import Words
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuItem
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.system import parts_of

Answer = tuple[Words, Callable[[], object]]


class Question(Menu):
    """Its last answer is Cancel. An answer is carried out before `on_close` is called."""

    def __init__(
        self,
        page: Widget,
        title: Words,
        answers: Iterable[Answer],
        text: Words = str,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        gettext = parts_of(page.input_system).engine.gettext
        self._title, self._text = title, text
        self._answers = [*answers, (lambda: gettext("Cancel"), lambda: None)]
        items = [MenuItem(words(), partial(self._answer, action)) for words, action in self._answers]
        super().__init__(title(), items, text=text(), on_close=on_close, style=page.style)

    def on_late_update(self, delta_time: float) -> None:
        self.title, self.text = self._title(), self._text()
        for item, (words, _) in zip(self.items, self._answers, strict=True):
            item.label = words()

    def _answer(self, action: Callable[[], object]) -> None:
        action()
        self.close()

"""What a player sees round a Match that an OnlineLobby made: who has joined, a way to leave, and how it ended.

MatchScreens is the Match's sibling, and so no part of the simulation. The Match's signals come in the middle of a tick,
so they are only noted, and the next frame acts on them.
"""

from __future__ import annotations

from collections.abc import Callable

from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.contexts.local_addresses import local_addresses
from floptle_arcade.contexts.match_notices import MatchNotices
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuItem
from floptle_arcade.contexts.widgets.modal import stack_of
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.maps.translation import Translator
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.udp import DEFAULT_PORT
from floptle_arcade.nodes.match import Match
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.state.navigation import Command
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style

_GAMES_TURN = 12  # ticks in which the game may answer Pause itself. Its world hears the press after the input delay
_DEAF_SECONDS = 0.75  # for a player to see that the match has ended, and to stop pressing its buttons
_MOST_ADDRESSES = 3
# In font sizes.
_WIDTH, _CARD_HEIGHT, _SEAT_HEIGHT = 42, 18.5, 2.6
_MENU_HEIGHT, _ITEM_HEIGHT = 5.7, 3.1


class MatchScreens(InputNode):
    """`code` is None for a guest. `come_back(problem)` is called once the player is out of the match."""

    process_mode = ProcessMode.ALWAYS

    def __init__(
        self,
        match: Match,
        code: str | None,
        style: Style,
        on_start: Callable[[Match], object] | None,
        come_back: Callable[[str | None], None],
    ) -> None:
        self.shown_match: Match | None = match
        self.widget_style = style
        self._code, self._on_start, self._come_back = code, on_start, come_back
        self._page: Menu | None = None
        self._is_waiting, self._is_new_round, self._has_ended, self._wants_rematch = True, False, False, False
        self._pause_due: int | None = None  # the tick
        self._ticks, self._was_paused = 0, False
        match.started.connect(self._note_start)
        match.ended.connect(self._note_end)

    def leave(self, problem: str | None = None) -> None:
        if (match := self.shown_match) is None:
            return
        self.shown_match = None
        self._close_widgets()
        match.close()
        for node in (match, self):
            if node.parent:
                node.parent.remove_child(node)
        self._come_back(problem)

    def on_ready(self) -> None:
        if self.shown_match:
            self.add_child(MatchNotices(self.shown_match))
        self.on_update(0)

    def on_fixed_update(self, delta_time: float) -> None:
        self._ticks += 1

    def on_update(self, delta_time: float) -> None:
        if (match := self.shown_match) is None:
            return
        gettext = self._node.home().engine.gettext
        if match.parent is None or match.has_left:
            self.leave()
        elif self._is_new_round:
            self._is_new_round = self._is_waiting = self._wants_rematch = False
            self._close_page()
            if self._on_start:
                self._on_start(match)
        elif self._is_waiting and _is_final(match):
            self.leave(match.problem)
        elif self._is_waiting:
            self._show_waiting(match, gettext)
        elif self._has_ended:
            self._show_ending(match, gettext)
        else:
            self._answer_pause(gettext)

    def _node_left(self) -> None:
        super()._node_left()
        self._pause_due = None  # the game has answered with a View of its own

    def _note_start(self) -> None:
        self._is_new_round, self._has_ended = True, False

    def _note_end(self) -> None:
        self._has_ended = True

    def _show_waiting(self, match: Match, gettext: Translator) -> None:
        if self._page is None and self._code:
            early = [MenuItem(gettext("Start now"), match.start, enabled=False)] if match.players > 2 else []
            items = [*early, MenuItem(gettext("Stop hosting"), self.leave)]
            self._page = self.add_child(_HostPage(match, self._code, items, self.leave))
        elif self._page is None:
            self._page = self.add_child(_MatchPage([MenuItem(gettext("Leave"), self.leave)], self.leave))
        page = self._page
        if match.player is None:
            page.title, page.text = gettext("Calling the host"), match.address
            return
        page.title = gettext("Waiting for players: {joined} of {players}", joined=match.joined, players=match.players)
        if not self._code:
            page.text = gettext("You are player {number}.", number=match.player)
        elif len(page.items) > 1 and page.items[0].enabled != (match.joined > 1):
            page.items[0].enabled = match.joined > 1
            page.selected = 0 if match.joined > 1 else 1

    def _show_ending(self, match: Match, gettext: Translator) -> None:
        if not isinstance(self._page, _EndPage):
            self._close_widgets()
            items = [MenuItem(gettext("Rematch"), self._ask_for_rematch), MenuItem(gettext("Leave"), self.leave)]
            self._page = self.add_child(_EndPage(items))
        page, is_asking = self._page, self._wants_rematch and match.can_rematch
        page.title = match.result if isinstance(match.result, str) else gettext("The match has ended")
        page.text = gettext("Waiting for the others to choose Rematch.") if is_asking else match.problem or ""
        page.items[0].enabled = match.can_rematch
        if not match.can_rematch:
            page.selected = 1

    def _ask_for_rematch(self) -> None:
        """It stays the selected item, so that a second press does not leave."""
        if self.shown_match and not self._wants_rematch:
            self._wants_rematch = True
            self.shown_match.rematch()

    def _answer_pause(self, gettext: Translator) -> None:
        tree = self._node.home()
        was_paused, self._was_paused = self._was_paused, tree.is_paused
        if any(modal.widget is not self._page and modal.closable for modal in stack_of(tree).modals):
            self._pause_due = None
            self._close_page()
        elif was_paused != tree.is_paused:
            self._pause_due = None
        elif self._pause_due is not None and self._ticks >= self._pause_due:
            self._pause_due = None
            self._close_page()
            items = [MenuItem(gettext("Resume")), MenuItem(gettext("Leave the match"), self.leave)]
            text = gettext("The game goes on meanwhile.")
            self._page = self.add_child(Menu(gettext("Online match"), items, text=text, pauses=False))
        elif self._pause_due is None:
            players = range(1, tree.engine.map.players + 1)
            if any(self.input.player(number).just_pressed("Pause") for number in players):
                self._pause_due = self._ticks + _GAMES_TURN

    def _close_page(self) -> None:
        page, self._page = self._page, None
        if page:
            page.close()

    def _close_widgets(self) -> None:
        """Ours, and a pause menu of the game's."""
        self._close_page()
        self._pause_due, tree = None, self._node.home()
        for modal in list(stack_of(tree).modals) if tree.is_shown() else ():
            if modal.closable and isinstance(modal.widget, Widget):
                modal.widget.close()


def _is_final(match: Match) -> bool:
    return match.status not in (SessionStatus.CONNECTING, SessionStatus.RUNNING)


class _MatchPage(Menu):
    """Cancel calls `back`."""

    def __init__(self, items: list[MenuItem], back: Callable[[], None]) -> None:
        super().__init__("", items, closable=False)
        self._back = back

    def on_cancel(self) -> bool:
        self._back()
        return True


class _EndPage(Menu):
    """A player who is still pressing the game's buttons chooses nothing by them."""

    def __init__(self, items: list[MenuItem]) -> None:
        super().__init__("", items, pauses=False, closable=False)
        self._age = 0.0

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        return self._age < _DEAF_SECONDS or super().on_pointer_press(event)

    def _node_obey(self, command: Command) -> None:
        if self._age >= _DEAF_SECONDS:
            super()._node_obey(command)

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        self._age += seconds


class _HostPage(_MatchPage):
    """Over the menu is a card, with what the host tells the others and a seat for each player."""

    def __init__(self, match: Match, code: str, items: list[MenuItem], back: Callable[[], None]) -> None:
        super().__init__(items, back)
        self._match, self.code, self._painter = match, code, Painter(self.style)
        bound, _, self.port = match.address.rpartition(":")
        found = (local_addresses() or ["127.0.0.1"]) if bound == "0.0.0.0" else [bound]
        self.addresses = [f"{each}:{self.port}".removesuffix(f":{DEFAULT_PORT}") for each in found[:_MOST_ADDRESSES]]

    def on_draw(self) -> None:
        card = self._lay_out()
        super().on_draw()
        with self._node_modal.fitted(self._painter) as paint:
            self._draw_card(paint, card)

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        self._lay_out()

    def _lay_out(self) -> Rect:
        """Places the menu, and gives the card's place."""
        screen, unit = self._node_modal.screen(), self.font_size
        width, menu = min(_WIDTH * unit, screen.width - unit), (_MENU_HEIGHT + _ITEM_HEIGHT * len(self.items)) * unit
        wanted = (_CARD_HEIGHT + _SEAT_HEIGHT) * unit
        height = max(unit, min(wanted, screen.height - menu - 1.5 * unit))
        self.rect = below = LBWH(screen.x - width / 2, screen.y - (height + menu + unit / 2) / 2, width, menu)
        return LBWH(below.left, below.top + unit / 2, width, height)

    def _draw_card(self, paint: Painter, card: Rect) -> None:
        style, gettext, players = paint.style, self._node_modal.gettext, self._match.players
        unit = card.height / (_CARD_HEIGHT + _SEAT_HEIGHT)
        zoom, width = min(1, unit / style.font_size), card.width - 3 * style.font_size

        def line(text: str, down: float, height: float, color: Color, scale: float, bold: bool = False) -> None:
            paint.text_box(text, XYWH(card.x, card.top - down * unit, width, height * unit), color, scale * zoom, bold)

        paint.panel(card, style.cell)
        line(gettext("Tell your friends this code"), 1.9, 1.8, style.muted, 0.9)
        line(self.code, 4.6, 3.8, style.accent, 2.1, bold=True)
        where = gettext("and one of these addresses") if self.addresses[1:] else gettext("and this address")
        line(where, 7.6, 1.8, style.muted, 0.9)
        line("    ".join(self.addresses), 10.2, 3.4, style.text, 1.25, bold=True)
        advice = gettext(
            "To play over the internet, forward UDP port {port} on your router to this computer, and give your "
            "public address instead.",
            port=self.port,
        )
        if not all(each.startswith("127.") for each in self.addresses):  # which no other machine can reach
            line(advice, 14.2, 4.2, style.muted, 0.85)
        pitch = (width + 0.5 * unit) / players
        for index in range(players):
            x = card.x + pitch * (index - (players - 1) / 2)
            y = card.top - (_CARD_HEIGHT - 1.2 + _SEAT_HEIGHT / 2) * unit
            seat = XYWH(x, y, pitch - 0.7 * unit, (_SEAT_HEIGHT - 0.4) * unit)
            is_taken = index < self._match.joined
            name = gettext("Player {number}", number=index + 1) if index else gettext("You")
            paint.panel(seat, style.accent if is_taken else style.cell)
            paint.text_box(
                name if is_taken else gettext("Empty"), seat, style.text if is_taken else style.muted, 0.9 * zoom
            )

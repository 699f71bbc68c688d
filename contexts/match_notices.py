"""The lines at the top of the screen that say who holds up a Match, and who has left it."""

from __future__ import annotations

from collections import deque

from arcade.types import XYWH

from floptle_arcade.nodes.match import Match
from floptle_arcade.nodes.screen_node import ScreenNode
from floptle_arcade.nodes.tree.settings import ProcessMode

# In seconds. Waits are added up, so that a player who slows the game by many short ones is named too.
_REMEMBERED, _NOTICEABLE, _LINGERS = 2.0, 0.35, 0.5
_LEFT_SHOWN = 4.0


class MatchNotices(ScreenNode):
    process_mode = ProcessMode.ALWAYS

    def __init__(self, match: Match) -> None:
        self.lines: list[str] = []
        self._match, self._session, self._now = match, match.session, 0.0
        self._waits: deque[tuple[float, float, int]] = deque()  # when, how long and for whom
        self._left_at: dict[int, float] = {}

    def on_fixed_update(self, delta_time: float) -> None:
        match, gettext = self._match, self._node.home().engine.gettext
        if match.session is not self._session:  # a rematch numbers its players anew
            self._session, self._waits, self._left_at = match.session, deque(), {}
        self._now += delta_time
        self.lines = []
        if not match.session or match.problem:
            return
        self._waits.extend((self._now, delta_time, player) for player in match.waiting_for if match.world is not None)
        while self._waits and self._waits[0][0] < self._now - _REMEMBERED:
            self._waits.popleft()
        for player in range(1, match.players + 1):
            if player not in match.session.left:
                if self._holds_up(player):
                    self.lines.append(gettext("Waiting for player {number}", number=player))
            elif self._now - self._left_at.setdefault(player, self._now) < _LEFT_SHOWN:
                self.lines.append(gettext("Player {number} has left", number=player))

    def on_draw(self) -> None:
        screen, unit = self.rect, self.font_size
        width = min(20 * unit, screen.width - unit)
        for row, line in enumerate(self.lines):
            y = screen.top - (0.14 * screen.height + 3.2 * unit * row)  # under the place of most games' scores
            self.draw_panel(XYWH(screen.x, y, width, 2.8 * unit))
            self.draw_text(line, XYWH(screen.x, y, width - 2 * unit, 2.4 * unit))

    def _holds_up(self, player: int) -> bool:
        waits = [(when, seconds) for when, seconds, who in self._waits if who == player]
        return sum(seconds for _, seconds in waits) >= _NOTICEABLE and self._now - waits[-1][0] < _LINGERS

"""Whose controls a widget shows: those of its own player, or of whoever used it last."""

from __future__ import annotations

from collections.abc import Iterable

from floptle_arcade.contexts.modal import Modal
from floptle_arcade.contexts.steps import NAVIGATE
from floptle_arcade.domains.input import Input
from floptle_arcade.nodes.tree.state import state_of
from floptle_arcade.routing.edges import PRESS
from floptle_arcade.ui.hinted import names_in


class Audience:
    def __init__(self, modal: Modal) -> None:
        self._modal, self._state = modal, state_of(modal.widget)
        self._last_user: int | None = None

    @property
    def me(self) -> Input | None:
        """None while the widget is in no View."""
        if self._state.tree is None:
            return None
        me = self._modal.widget.input
        return me.player(self._last_user) if self._last_user and self._last_user in self._modal.players() else me

    def watch(self) -> None:
        """Each frame. A key that several players share changes nothing if it is this one's too."""
        active = [player for player in self._modal.users() if self._is_active(player)]
        if active and (self._last_user or self._modal.widget.player_number) not in active:
            self._last_user = active[0]

    def forget(self) -> None:
        self._last_user = None

    def spell(self, text: str) -> str:
        return self._modal.painter.spell(text, self.me)

    def check(self, texts: Iterable[str]) -> None:
        """So that a wrong name is found before it is drawn, and in a Playtest, which draws nothing."""
        for text in texts:
            for name in names_in(text):
                self._state.home().engine.names.check(name)

    def _is_active(self, player: int) -> bool:
        sample = self._state.home().engine.vantage(player, self._state.within()).scope.now.sample
        pressed = any(edge[1] == PRESS for edge in sample.edges)
        return pressed or bool(sample.strokes) or sample.axes.get(NAVIGATE, 0) not in (0, (0, 0))

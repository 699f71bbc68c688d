"""The same game over UDP. Each side plays with its own player 1 controls, and the host is the fighter on the left."""

from __future__ import annotations

from collections.abc import Sequence

import arcade

from floptle_arcade import Menu, MenuItem, NetInput, PadEvent, RollbackSession, SessionStatus
from floptle_arcade.demos.fighter.link import UdpLink
from floptle_arcade.demos.fighter.state import Match
from floptle_arcade.demos.fighter.versus import Versus


class OnlineVersus(Versus):
    def __init__(self, link: UdpLink) -> None:
        super().__init__(local_players=1)
        self._link, self._side = link, 1 if link.hosting else 2
        self._seats = {self._side: 1}
        self.arena.restarts = False  # a rematch takes both players
        self.ending = Menu(
            "", [MenuItem("Rematch", self._rematch, closes=True), ("Quit", arcade.exit)], pauses=False, closable=False
        )
        self._waiting_for = f"Waiting for a player on {link.address}" if link.hosting else f"Calling {link.address}"
        link.start(self._new_session)

    def tick_inputs(self, local: list[NetInput]) -> Sequence[NetInput] | None:
        self._link.receive()
        inputs = self._link.session.advance(self.window.fixed_delta_time, local[0])
        self._link.send()
        return inputs

    def on_update(self, delta_time: float) -> None:
        session, hud = self._link.session, self.hud
        if session.tick % 30 == 0:  # or the figure would flicker
            ping = session.ping()
            you, them = "You", "Rival" if ping is None else f"Rival, {ping * 1000:.0f} ms"
            hud.names = [you, them] if self._side == 1 else [them, you]
        if session.status is SessionStatus.CONNECTING:
            hud.notice = self._waiting_for
        elif session.problem or self._winner:
            self._offer_a_rematch(session.problem)

    def on_pad_event(self, event: PadEvent) -> None:
        if event.player == 1 and not event.connected:
            self.pause.open("Your pad is unplugged.")
        elif event.connected:
            self.pause.menu.text = ""

    def on_hide_view(self) -> None:
        arcade.schedule(self._keep_alive, 0.25)  # the other player waits while the controls screen is up

    def on_show_view(self) -> None:
        arcade.unschedule(self._keep_alive)

    def _offer_a_rematch(self, problem: str | None) -> None:
        verdict = "You win" if self._winner == self._side else "You lose"
        self.ending.title, self.ending.text = verdict if self._winner else "The match has ended", problem or ""
        if not self.ending.is_open:
            self.hud.notice = ""
            self.add_child(self.ending)
            print(problem or verdict, flush=True)

    def _rematch(self) -> None:
        self._waiting_for = "Waiting for the other player"
        self._link.start(self._new_session)

    def _keep_alive(self, delta_time: float) -> None:
        self._link.receive()
        self._link.send()

    def _hear(self, what: str, player: int) -> None:
        self.hud.notice = "Waiting for the other player" if what == "interrupted" else ""

    def _new_session(self) -> RollbackSession[Match]:
        self._reported: tuple[int, int] | None = None
        self._winner: int | None = None
        self.arena.load(Match())
        for fighter, body in zip(self.arena.fighters, self.arena.match.bodies, strict=True):
            self.input.player(fighter.player_number).set_facing(body.facing)
        return RollbackSession(
            self.input_system, self._side, save=self.arena.save, load=self.arena.load, step=self.step_tick,
            checksum=self._checksum, on_event=self._hear,
        )  # fmt: skip

    def _checksum(self, match: Match) -> int:
        """The session asks only about states that are final, so this is the place to report a result."""
        if match.phase == "match over":
            self._winner = 1 if match.wins[0] > match.wins[1] else 2
        elif match.phase == "round over" and self._reported != match.wins:
            self._reported, score = match.wins, f"{match.wins[0]}-{match.wins[1]}"
            print(f"Round {match.round} over, {score}, checksum {match.checksum():08x}", flush=True)
        return match.checksum()

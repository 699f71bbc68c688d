"""A versus game for two, on one machine or over UDP with rollback."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import arcade

from floptle_arcade import GameplayView, Lobby, Menu, MenuItem, NetInput, PadEvent, RollbackSession, SessionStatus
from floptle_arcade.demos.common import PauseButton, open_window
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import Stage
from floptle_arcade.demos.fighter.hud import Hud
from floptle_arcade.demos.fighter.link import UdpLink
from floptle_arcade.demos.fighter.opponents import Cpu, Dummy, Opponent
from floptle_arcade.demos.fighter.state import FULL_HEALTH, Match

MAP = Path(__file__).with_name("input.ron")


class Versus(GameplayView):
    def __init__(self, local_players: int = 2) -> None:
        super().__init__(MAP, game="floptle-arcade fighter")
        self.arena = self.add_child(Arena())
        self.add_child(Stage(self.arena))
        self.hud = self.add_child(Hud(self.arena, local_players))
        self._opponent: Opponent | None = None
        self._change_opponent = MenuItem("Opponent", self._ask_for_opponent, closes=True)
        restart, players = (
            MenuItem("Restart", self._restart, closes=True),
            MenuItem("Players", self._gather, closes=True),
        )
        extras = [restart, self._change_opponent, players]
        self.pause = self.add_child(PauseButton(*extras) if local_players == 2 else PauseButton(pauses=False))
        if local_players == 2:
            self._gather()
        self._felt = [FULL_HEALTH, FULL_HEALTH]
        self._seats = {1: 1, 2: 2}  # which local player feels each fighter's hits

    def _gather(self) -> None:
        self.remove_child(self.hud)
        self.add_child(Lobby(self._seat_players))

    def _seat_players(self, players: list[int]) -> None:
        self.hud.people, self._seats = players, {player: player for player in players}
        self._change_opponent.enabled = len(players) == 1
        if len(players) == 1:
            self._ask_for_opponent()
        else:
            self._play_against(None)

    def _ask_for_opponent(self) -> None:
        items = [
            MenuItem("The CPU", lambda: self._play_against(Cpu), closes=True),
            MenuItem("A training dummy", lambda: self._play_against(Dummy), closes=True),
        ]
        self.add_child(Menu("Choose your opponent", items, closable=False))

    def _play_against(self, kind: type[Opponent] | None) -> None:
        if self._opponent:
            self.remove_child(self._opponent)
        side = 3 - self.hud.people[0]
        self._opponent = self.add_child(kind(self.arena, side)) if kind else None
        self.hud.names = ["Player 1", "Player 2"]
        if kind:
            self.hud.names[side - 1] = "CPU" if kind is Cpu else "Dummy"
        self._restart()

    def _restart(self) -> None:
        if self.hud.parent is None:
            self.add_child(self.hud)
        self.arena.load(Match(training=isinstance(self._opponent, Dummy)))

    def on_late_update(self, delta_time: float) -> None:
        """Rumble is an effect, so it belongs to frames: a rollback must not repeat it."""
        for index, body in enumerate(self.arena.match.bodies):
            if body.health < self._felt[index] and index + 1 in self._seats:
                self.input.player(self._seats[index + 1]).rumble(0.7, 0.15)
            self._felt[index] = body.health


class OnlineVersus(Versus):
    """Each side plays with its own player 1 controls. The host is the fighter on the left."""

    def __init__(self, link: UdpLink) -> None:
        super().__init__(local_players=1)
        self._link = link
        self._side = 1 if link.hosting else 2
        self._seats = {self._side: 1}
        self._reported: tuple[int, int] | None = None
        self._ended = False
        link.start(self._new_session)

    def tick_inputs(self, local: list[NetInput]) -> Sequence[NetInput] | None:
        self._link.receive()
        inputs = self._link.session.advance(self.window.fixed_delta_time, local[0])
        self._link.send()
        return inputs

    def on_update(self, delta_time: float) -> None:
        session, address = self._link.session, self._link.address
        waiting = f"Waiting for a player on {address}" if self._link.hosting else f"Calling {address}"
        self.hud.notice = waiting if session.status is SessionStatus.CONNECTING else ""
        if session.problem and not self._ended:
            self._ended = True
            print(session.problem, flush=True)
            self.add_child(Menu("The match has ended", [("Quit", arcade.exit)], text=session.problem, closable=False))

    def on_pad_event(self, event: PadEvent) -> None:
        if event.player == 1 and not event.connected:
            self.pause.open("Your pad is unplugged.")
        elif event.connected:
            self.pause.menu.text = ""

    def on_hide_view(self) -> None:
        arcade.schedule(self._keep_alive, 0.25)  # the other player waits while the controls screen is up

    def on_show_view(self) -> None:
        arcade.unschedule(self._keep_alive)

    def _keep_alive(self, delta_time: float) -> None:
        self._link.receive()
        self._link.send()

    def _new_session(self) -> RollbackSession[Match]:
        arena = self.arena
        return RollbackSession(
            self.input_system,
            self._side,
            save=arena.save,
            load=arena.load,
            step=self.step_tick,
            checksum=self._checksum,
        )

    def _checksum(self, match: Match) -> int:
        """The session asks only about states that are final, so this is the place to report a result."""
        if match.phase != "round over":
            self._reported = None
        elif self._reported != match.wins:
            self._reported = match.wins
            print(
                f"Round {match.round} over, {match.wins[0]}-{match.wins[1]}, checksum {match.checksum():08x}",
                flush=True,
            )
        return match.checksum()


def main(host: str | None = None, join: str | None = None) -> None:
    link = (
        UdpLink(host, hosting=True) if host is not None else UdpLink(join, hosting=False) if join is not None else None
    )
    window = open_window("fighter")
    if link and link.hosting:
        print(f"Listening on {link.address}", flush=True)
    window.run(OnlineVersus(link) if link else Versus())

"""A two-player rollback session, after GGPO's published design. It has no socket and no clock."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Generic, TypeVar

from floptle_arcade.maps import checks
from floptle_arcade.netplay.handshake import HandshakeError
from floptle_arcade.netplay.peer import Peer
from floptle_arcade.netplay.queue import InputQueue
from floptle_arcade.netplay.timeline import Timeline, remember
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.system import InputSystem, parts_of

S = TypeVar("S")


class SessionStatus(Enum):
    """Where a RollbackSession stands. The last three are final, and `problem` then says why."""

    CONNECTING = "Connecting"
    RUNNING = "Running"
    REFUSED = "Refused"
    DESYNCED = "Desynced"
    TIMED_OUT = "TimedOut"


class RollbackSession(Generic[S]):
    """Each tick: `receive` what arrived, `advance`, send `outgoing()`, then run the tick if it gave inputs.

    `save()` returns the game's state and `load(state)` puts it back; `step(dt, inputs)` simulates one tick, as
    `InputView.step_tick` does; `checksum(state)` gives a number that is equal for equal states on both machines.
    """

    def __init__(
        self,
        system: InputSystem,
        player: int,
        *,
        save: Callable[[], S],
        load: Callable[[S], object],
        step: Callable[[float, Sequence[NetInput]], object],
        checksum: Callable[[S], int],
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
    ) -> None:
        if system.map.players != 2 or player not in (1, 2):
            raise ValueError("A session joins two players: give the map players: 2, and each side player 1 or 2.")
        if input_delay not in range(61) or max_rollback not in range(1, 61):
            raise ValueError("input_delay counts 0 to 60 ticks, and max_rollback 1 to 60.")
        self.status = SessionStatus.CONNECTING
        self.problem: str | None = None
        """Why the session ended, in words for the player."""
        self.tick = 0
        """How many ticks have been simulated."""
        self.rollbacks = 0
        self.checksums: dict[int, int] = {}
        """The latest checksums of this side's state, by tick. They cover only ticks that can no longer change."""
        self._system, self._ticks = system, parts_of(system).ticks
        self._max_rollback, self._timeout = max_rollback, checks.seconds(timeout, "timeout")
        queues = {number: InputQueue(self._ticks.idle(), input_delay if number == player else 0) for number in (1, 2)}
        (other,) = queues.keys() - {player}
        self._local, self._remote = queues[player], queues[other]
        self._peer = Peer(other, player, queues, system.map)
        self._timeline = Timeline(self._ticks, list(queues.values()), save, load, step, checksum)

    @property
    def confirmed_tick(self) -> int:
        """How many ticks have been simulated on real input only."""
        return self._timeline.confirmed(self.tick)

    def receive(self, data: bytes) -> bool:
        """Take a packet. False, and nothing changes, if it is malformed or not from a peer of this session."""
        connecting = self.status is SessionStatus.CONNECTING
        try:
            packet, inputs = self._peer.read(bytes(data), self._system.map, self.tick, connecting)
        except HandshakeError as error:
            if connecting:
                self._end(SessionStatus.REFUSED, str(error))
            return self.status is SessionStatus.REFUSED
        except ValueError:
            return False
        if connecting:
            self.status = SessionStatus.RUNNING
            self._ticks.restart()
        self._peer.take(packet, inputs)
        self._compare(packet.checked_tick)
        return True

    def outgoing(self) -> bytes:
        """The packet to send now. It repeats every input that the other side has not acknowledged."""
        return self._peer.packet(self.status is SessionStatus.RUNNING, self.checksums)

    def advance(self, dt: float, local: NetInput | None) -> list[NetInput] | None:
        """Correct any wrong guess, then give both players' inputs for the next tick, which the game must now run.

        None means wait: `local` was not used, so hand it back with `defer_tick` (an InputView does that itself).
        With `local=None` the session only catches up, as at the end of a match.
        """
        if self.status is not SessionStatus.RUNNING:
            return None
        if not isinstance(local, NetInput | None):
            raise TypeError("advance() takes this machine's one NetInput, such as local[0].")
        self._peer.silence += checks.seconds(dt, "dt")
        if self._peer.silence > self._timeout:
            self._end(SessionStatus.TIMED_OUT, f"Nothing has come from the other player for {self._timeout:g} seconds.")
            return None
        self.rollbacks += self._timeline.correct(dt, self.tick)
        self._retire()
        if (
            local is None
            or self.status is not SessionStatus.RUNNING
            or self._peer.must_wait(self.tick, self._max_rollback)
        ):
            return None
        self._local.add(local)
        self.tick += 1
        return self._timeline.begin(self.tick - 1)

    def _retire(self) -> None:
        for tick, checksum in self._timeline.retire(self.tick).items():
            remember(self.checksums, tick, checksum)
            self._compare(tick)
        self._remote.forget_before(self._timeline.retired)
        self._local.forget_before(min(self._timeline.retired, self._peer.acknowledged))

    def _compare(self, tick: int) -> None:
        mine, theirs = self.checksums.get(tick), self._peer.checksums.get(tick)
        if self.status is SessionStatus.RUNNING and None not in (mine, theirs) and mine != theirs:
            self._end(SessionStatus.DESYNCED, f"The two games' states differ at tick {tick}.")

    def _end(self, status: SessionStatus, problem: str) -> None:
        self.status, self.problem = status, problem

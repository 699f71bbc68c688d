"""A two-player rollback session, after GGPO's published design. It has no socket and no clock."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Generic, TypeVar

from floptle_arcade.maps import checks
from floptle_arcade.netplay.handshake import HandshakeError, check_handshake, handshake
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.system import InputSystem

S = TypeVar("S")

_CHECK_EVERY = 30  # ticks
_KEPT_CHECKSUMS = 32
_PACKET_BYTES = 1100  # of inputs: under the usual MTU
_MAX_LEAD = 256  # ticks that a peer's inputs can honestly be ahead
_YIELD_EVERY = 12  # the side that runs ahead waits one tick in this many


class SessionStatus(Enum):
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
        self._system, self._player = system, player
        self._save, self._load, self._step, self._checksum = save, load, step, checksum
        self._max_rollback, self._timeout = max_rollback, checks.seconds(timeout, "timeout")
        self._hello = handshake(system.map)
        self._local = dict.fromkeys(range(input_delay), system._idle_input())
        self._local_count = input_delay
        self._remote = {-1: system._idle_input()}
        self._remote_count = self._acknowledged = self._forgotten = 0
        self._guesses: dict[int, NetInput] = {}
        self._saved: dict[int, tuple[object, S]] = {}  # the state before each tick
        self._their_checksums: dict[int, int] = {}
        self._their_advantage = self._last_yield = 0
        self._silence = 0.0

    @property
    def confirmed_tick(self) -> int:
        """How many ticks have been simulated on real input only."""
        return min(self.tick, *self._guesses) if self._guesses else self.tick

    def receive(self, data: bytes) -> bool:
        """Take a packet. False, and nothing changes, if it is malformed or not from a peer of this session."""
        try:
            packet = Packet.from_bytes(bytes(data))
            if packet.hello or self.status is SessionStatus.CONNECTING:
                check_handshake(packet.hello, self._system.map)
                if packet.player == self._player:
                    raise HandshakeError(
                        f"Both sides are player {self._player}. One must be player {3 - self._player}."
                    )
            inputs = [NetInput.from_bytes(each, self._system.map) for each in packet.inputs]
        except HandshakeError as error:
            if self.status is SessionStatus.CONNECTING:
                self._end(SessionStatus.REFUSED, str(error))
            return self.status is SessionStatus.REFUSED
        except ValueError:
            return False
        impossible = packet.first > self._remote_count or packet.first + len(inputs) > self.tick + _MAX_LEAD
        if impossible or packet.received > self._local_count or packet.player != 3 - self._player:
            return False
        if self.status is SessionStatus.CONNECTING:
            self.status = SessionStatus.RUNNING
            self._system._restart_ticks()
        self._take(packet, inputs)
        return True

    def outgoing(self) -> bytes:
        """The packet to send now. It repeats every input that the other side has not acknowledged."""
        inputs, size = list[bytes](), 0
        for tick in range(self._acknowledged, self._local_count) if self.status is SessionStatus.RUNNING else ():
            size += len(data := self._local[tick].to_bytes()) + 2
            if inputs and size > _PACKET_BYTES:
                break
            inputs.append(data)
        checked = max(self.checksums, default=0)
        return Packet(
            self._player, self._remote_count, self._acknowledged, self._advantage(), checked,
            self.checksums.get(checked, 0), b"" if self._acknowledged else self._hello, inputs,
        ).to_bytes()  # fmt: skip

    def advance(self, dt: float, local: NetInput | None) -> list[NetInput] | None:
        """Correct any wrong guess, then give both players' inputs for the next tick, which the game must now run.

        None means wait: `local` was not used, so hand it back with `defer_tick` (an InputView does that itself).
        With `local=None` the session only catches up, as at the end of a match.
        """
        if self.status is not SessionStatus.RUNNING:
            return None
        if not isinstance(local, NetInput | None):
            raise TypeError("advance() takes this machine's one NetInput, such as local[0].")
        self._silence += checks.seconds(dt, "dt")
        if self._silence > self._timeout:
            self._end(SessionStatus.TIMED_OUT, f"Nothing has come from the other player for {self._timeout:g} seconds.")
            return None
        self._correct(dt)
        self._retire()
        if local is None or self.status is not SessionStatus.RUNNING or self._must_wait():
            return None
        self._local[self._local_count] = local
        self._local_count += 1
        self.tick += 1
        return self._begin(self.tick - 1)

    def _take(self, packet: Packet, inputs: list[NetInput]) -> None:
        self._silence = 0.0
        self._acknowledged = max(self._acknowledged, packet.received)
        if packet.first + len(inputs) >= self._remote_count:
            self._their_advantage = packet.advantage
        for net in inputs[self._remote_count - packet.first :]:
            self._remote[self._remote_count] = net
            self._remote_count += 1
        if packet.checked_tick:
            _remember(self._their_checksums, packet.checked_tick, packet.checksum)
            self._compare(packet.checked_tick)

    def _advantage(self) -> int:
        return self._local_count - self._remote_count

    def _must_wait(self) -> bool:
        unsent = self._local_count - self._acknowledged
        if unsent >= _MAX_LEAD // 2 or self.tick - self._remote_count >= self._max_rollback:
            return True
        if self._advantage() - self._their_advantage >= 4 and self.tick - self._last_yield >= _YIELD_EVERY:
            self._last_yield = self.tick
            return True
        return False

    def _begin(self, tick: int) -> list[NetInput]:
        self._saved[tick] = (self._system.snapshot(), self._save())
        remote = self._remote.get(tick)
        if remote is None:
            remote = self._guesses[tick] = self._remote[self._remote_count - 1].predicted()
        return [self._local[tick], remote] if self._player == 1 else [remote, self._local[tick]]

    def _correct(self, dt: float) -> None:
        answered = [tick for tick in self._guesses if tick < self._remote_count]
        wrong = [tick for tick in answered if self._guesses.pop(tick) != self._remote[tick]]
        if self._system._tick.passes != self.tick:  # another View ran ticks of its own, such as the controls screen
            if self.tick:
                wrong.append(self.tick - 1)
            else:
                self._system._restart_ticks()
        if wrong:
            self.rollbacks += 1
            snapshot, state = self._saved[min(wrong)]
            self._system.restore(snapshot)
            self._load(state)
            for tick in range(min(wrong), self.tick):
                self._step(dt, self._begin(tick))

    def _retire(self) -> None:
        """Check and forget the ticks that no rollback can reach."""
        while self._forgotten < min(self.confirmed_tick, self.tick - 1):
            tick = self._forgotten
            _, state = self._saved.pop(tick)
            del self._remote[tick - 1]
            if tick and tick % _CHECK_EVERY == 0:
                _remember(self.checksums, tick, self._checksum(state) % 2**64)
                self._compare(tick)
            self._forgotten += 1
        for tick in [tick for tick in self._local if tick < min(self._forgotten, self._acknowledged)]:
            del self._local[tick]

    def _compare(self, tick: int) -> None:
        mine, theirs = self.checksums.get(tick), self._their_checksums.get(tick)
        if self.status is SessionStatus.RUNNING and None not in (mine, theirs) and mine != theirs:
            self._end(SessionStatus.DESYNCED, f"The two games' states differ at tick {tick}.")

    def _end(self, status: SessionStatus, problem: str) -> None:
        self.status, self.problem = status, problem


def _remember(checksums: dict[int, int], tick: int, checksum: int) -> None:
    checksums[tick] = checksum
    if len(checksums) > _KEPT_CHECKSUMS:
        del checksums[min(checksums)]

"""Network: a made-up network for matches in tests."""

# ruff: noqa: SLF001
from __future__ import annotations

import errno
import heapq
import itertools
import random
import weakref
from collections.abc import Hashable

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.udp import Address, Socket
from floptle_arcade.testing.playtest import Playtest

_MOST_WAITING = 4096  # datagrams for one socket. A real one's buffer fills up too
_FIRST_FREE_PORT = 49152
_NEARLY = 1e-9


class Network:
    """Give it to `Match.host` and `Match.join`. It opens no socket, and the same seed plays out the same way.

    A datagram takes `lag` seconds one way, and up to `jitter` more. `loss` is the share that never arrive, from 0 to 1.
    All three can be changed at any time. Only an address's port counts.
    """

    def __init__(self, lag: float = 0.05, jitter: float = 0, loss: float = 0, seed: int = 0) -> None:
        if type(seed) is not int:
            raise ValueError(f"seed must be a whole number, not {brief(seed)}.")
        self.lag, self.jitter, self.loss = lag, jitter, loss
        self._chance, self._secrets = random.Random(seed), random.Random(f"secrets {seed}")
        self._sockets: dict[Hashable, _MemorySocket] = {}  # by port
        self._free_ports, self._order = itertools.count(_FIRST_FREE_PORT), itertools.count()
        self._now, self._is_running = 0.0, False
        self._ahead: weakref.WeakKeyDictionary[Playtest, float] = weakref.WeakKeyDictionary()  # by part of a frame

    @property
    def lag(self) -> float:
        """Seconds, one way."""
        return self._lag

    @lag.setter
    def lag(self, seconds: float) -> None:
        self._lag = checks.seconds(seconds, "lag")

    @property
    def jitter(self) -> float:
        """Up to this many seconds more, so that datagrams overtake each other."""
        return self._jitter

    @jitter.setter
    def jitter(self, seconds: float) -> None:
        self._jitter = checks.seconds(seconds, "jitter")

    @property
    def loss(self) -> float:
        """The share of datagrams that are lost. 1 cuts the network."""
        return self._loss

    @loss.setter
    def loss(self, share: float) -> None:
        if isinstance(share, bool) or not isinstance(share, int | float) or not 0 <= share <= 1:
            raise ValueError(f"loss is a share from 0 to 1, such as 0.2 for one in five, not {brief(share)}.")
        self._loss = share

    def run(self, *playtests: Playtest, seconds: float = 1) -> Network:
        """Run these in step, each at its own frame rate. One that is left out is frozen meanwhile."""
        if odd := [each for each in playtests if not isinstance(each, Playtest)]:
            raise TypeError(f"Write run(host, guest, seconds=1), with Playtests, not {brief(odd[0])}.")
        start, seconds = self._now, checks.seconds(seconds, "seconds")
        reached = {each: self._ahead.get(each, 0.0) for each in playtests}
        self._is_running = True
        try:
            while due := [each for each, at in reached.items() if at < seconds - _NEARLY and not each.has_quit]:
                playtest = min(due, key=lambda each: round(reached[each] + 1 / each._game.fps, 9))
                reached[playtest] += 1 / playtest._game.fps
                self._now = max(self._now, start + min(reached[playtest], seconds))
                playtest.run(frames=1)
        finally:
            self._is_running = False
        self._now = start + seconds
        self._ahead.update({each: max(at - seconds, 0.0) for each, at in reached.items()})
        return self

    def _open_socket(self, address: Address, listens: bool) -> Socket:
        """A Match calls this."""
        port = address.port if listens else 0
        if port in self._sockets:
            raise OSError(errno.EADDRINUSE, "Address already in use")
        port = port or next(each for each in self._free_ports if each not in self._sockets)
        self._sockets[port] = _MemorySocket(self, address._replace(port=port) if listens else address, port, listens)
        return self._sockets[port]

    def _carry(self, data: bytes, sender: int, to: Hashable) -> None:
        is_lost, delay = self._chance.random() < self._loss, self._lag + self._jitter * self._chance.random()
        if not is_lost and (socket := self._sockets.get(to)) and len(socket.waiting) < _MOST_WAITING:
            heapq.heappush(socket.waiting, (self._now + delay, next(self._order), data, sender))


class _MemorySocket:
    is_unreachable = False

    def __init__(self, network: Network, address: Address, port: int, listens: bool) -> None:
        self.address = address
        self.waiting: list[tuple[float, int, bytes, int]] = []
        self._network, self._port, self._listens, self._now = network, port, listens, network._now

    def send(self, data: bytes, to: Hashable) -> None:
        self._network._carry(data, self._port, to if self._listens else self.address.port)

    def receive(self, dt: float, most: int) -> list[tuple[bytes, Hashable]]:
        network = self._network
        if not network._is_running:  # a test that runs its Playtests by itself moves time on too
            network._now = max(network._now, self._now + dt)
        self._now = network._now
        datagrams: list[tuple[bytes, Hashable]] = []
        while self.waiting and self.waiting[0][0] <= self._now + _NEARLY and len(datagrams) < most:
            datagrams.append(heapq.heappop(self.waiting)[2:])
        return datagrams

    def random_bytes(self, count: int) -> bytes:
        return self._network._secrets.randbytes(count)

    def close(self) -> None:
        del self._network._sockets[self._port]

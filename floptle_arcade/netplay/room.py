"""A Room: the players who have met at one address with one code, and the sessions that they play there, one a round.

Only the host needs an open port, so it passes the guests' packets on to each other as they come. It is player 1, and
decides who is in and when a round begins. It says so in a RoomState, which it repeats, since any datagram can be lost.
joining.py is how a guest gets in. All time is counted from `dt`.
"""

from __future__ import annotations

import errno
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.translation import Translator, gettext_noop
from floptle_arcade.netplay.datagrams import Channel, Greeting, GreetingStep, Message, MessageKind, RoomState
from floptle_arcade.netplay.handshake import Hello, version_bytes
from floptle_arcade.netplay.joining import Caller, Gate
from floptle_arcade.netplay.packets import body_of, with_frame
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.session import RollbackSession
from floptle_arcade.netplay.signing import key_of, new_code
from floptle_arcade.netplay.udp import Address, Socket, SocketSource, UdpSocket
from floptle_arcade.system import InputSystem, parts_of

__all__ = ["Room", "new_code"]

S = TypeVar("S")

_MOST_DATAGRAMS = 256  # read in a tick
_MOST_POST_BYTES, _MOST_POSTS = 1000, 256
_GOODBYES = 5  # copies
_TIMEOUT = 5.0  # seconds of silence, unless the session's is longer
_TO_START = 15.0  # seconds for everyone to make a session, since a game may load its level first
_TO_PLAY_OUT = 0.25  # seconds after the host has left, to run the last ticks that it saw
_STATE_EVERY, _STATE_EVERY_IN_PLAY = 0.1, 0.25
_THIS_MACHINE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_DROPPED = b"\1"  # in a goodbye: it is the guest who has to go


class _RoomSession(RollbackSession[S]):
    """With what only a Room may do to a session."""

    def __init__(self, random_bytes: Callable[[int], bytes], *arguments: Any, **options: Any) -> None:
        self._random_bytes = random_bytes
        super().__init__(*arguments, **options)

    @property
    def timeout(self) -> float:
        return self._timeout

    def end(self, status: SessionStatus, problem: str) -> None:
        self._end(status, problem)

    def go_on_without(self, absent: set[int], is_late: bool) -> None:
        """By itself, a session would wait for them: for ever to start, and after that until its timeout."""
        for peer in self._mesh.present:
            if self.status is SessionStatus.RUNNING and peer.player in absent:
                self._mesh.hear_goodbye(peer, self.confirmed_tick)
            elif peer.player in absent or (is_late and not peer.link.their_nonce):
                self._lose(peer, SessionStatus.CLOSED, self._gettext("The other player has left."))

    def _new_nonce(self) -> int:
        return self._player


class Room(ABC):
    """Each real tick: `receive`; `new_session` if `round` has changed; the session's `advance`; `send`."""

    def __init__(self, address: str, code: str, game_version: str) -> None:
        version_bytes(game_version)
        self.address = address
        self.player: int | None = None
        self.players = 0
        """How many the round has, or waits for."""
        self.round = 0
        self.settings = b""
        """What the host sets here, every guest has before the first round."""
        self._key, self._game_version = key_of(code), game_version
        self._socket: Socket | None = None  # None once the room has ended
        self._hello: Hello | None = None
        self._gettext: Callable[..., str] = Translator()
        self._session: _RoomSession[Any] | None = None
        self._ending: tuple[SessionStatus, str, dict[str, object]] | None = None
        self._present: frozenset[int] = frozenset()
        self._posts: deque[tuple[int, bytes]] = deque(maxlen=_MOST_POSTS)
        self._wants_rematch = False
        self._round_age = self._state_due = 0.0

    @staticmethod
    def host(
        address: str, *, players: int, code: str, game_version: str = "", network: SocketSource | None = None
    ) -> Room:
        """Binds that address at once. If it cannot, the room is REFUSED."""
        if type(players) is not int or players not in (2, 3, 4):
            raise ValueError(f"players is how many play, with the host: 2 to 4, not {brief(players)}.")
        return _HostRoom(Address.parse(address), players, code, game_version, network)

    @staticmethod
    def join(address: str, *, code: str, game_version: str = "", network: SocketSource | None = None) -> Room:
        where = Address.parse(address)
        if not where.port:
            raise ValueError(f"Nobody listens on port 0, as in {brief(address)}. Use the port in the host's address.")
        where = where._replace(host=_THIS_MACHINE.get(where.host, where.host))
        return _GuestRoom(address.strip(), where, code, game_version, network)

    @property
    def status(self) -> SessionStatus:
        if self._session:
            return self._session.status
        return self._ending[0] if self._ending else SessionStatus.CONNECTING

    @property
    def problem(self) -> str | None:
        if self._session:
            return self._session.problem
        return self._gettext(self._ending[1], **self._ending[2]) if self._ending else None

    @property
    def joined(self) -> int:
        """How many are here, with this machine's player."""
        return len(self._present)

    @property
    def can_rematch(self) -> bool:
        return self._ending is None and self.round > 0 and self.joined > 1

    def receive(self, system: InputSystem, dt: float) -> None:
        self._gettext, dt = parts_of(system).engine.gettext, checks.seconds(dt, "dt")
        if not self._socket:
            return
        if not self._hello:
            if self.players > system.map.players:
                raise ValueError(f"players is {self.players}, but the map has players: {system.map.players}. Raise it.")
            self._hello = Hello(system.map, self._game_version)
        self._hello.dt = self._hello.dt or dt
        self._round_age, self._state_due = self._round_age + dt, self._state_due - dt
        for data, sender in self._socket.receive(dt, _MOST_DATAGRAMS):
            if self._socket:
                self._read(data, sender, self._hello)
        if self._socket:
            self._wait(dt, self._hello)
        if self._session and not self.problem:
            self._session.go_on_without(set(range(1, self.players + 1)) - self._present, self._round_age > _TO_START)

    def new_session(self, system: InputSystem, **options: Any) -> RollbackSession[Any]:
        """This round's. It takes a RollbackSession's options."""
        if not self.round or self._session:
            raise RuntimeError("Make one session for each round, once `round` has changed.")
        random_bytes = self._socket.random_bytes if self._socket else lambda count: b"\1" * count
        options |= {"players": self.players, "game_version": self._game_version}
        session: _RoomSession[Any] = _RoomSession(random_bytes, system, self.player, **options)
        if self._ending:  # in the very tick in which the round began
            session.end(self.status, self.problem or "")
        self._session = session
        return session

    def send(self) -> None:
        if not self._socket:
            return
        if self._state_due <= 0:
            self._state_due = _STATE_EVERY if self.status is SessionStatus.CONNECTING else _STATE_EVERY_IN_PLAY
            self._send_state()
        self._send_packets()

    def post(self, data: bytes) -> None:
        """To all the other players of this round. It may be lost or overtaken, but never comes twice."""
        if not isinstance(data, bytes) or len(data) > _MOST_POST_BYTES:
            raise ValueError(f"A post is at most {_MOST_POST_BYTES} bytes, not {brief(data)}.")
        for player in self._others():
            self._send_to(player, MessageKind.POST, data)

    def take_posts(self) -> list[tuple[int, bytes]]:
        """Each with the player who sent it."""
        posts = list(self._posts)
        self._posts.clear()
        return posts

    def rematch(self) -> None:
        """Ask for another round. It begins when all who are here have asked."""
        if self.can_rematch and not self._wants_rematch:
            self._wants_rematch, self._state_due = True, 0.0

    @abstractmethod
    def start(self) -> None:
        """For the host: begin with those who have joined. With nobody, or once begun, it does nothing."""

    def close(self) -> None:
        self._end(SessionStatus.CLOSED, gettext_noop("You have left the match."))

    def refuse_to_replay(self) -> None:
        """Or watching a recording would call a stranger's machine."""
        self._end(SessionStatus.REFUSED, gettext_noop("A replay cannot go online."))

    def _end(self, status: SessionStatus, text: str, **blanks: object) -> None:
        """The text is translated when it is read, since a room can end before it has met a system."""
        if self._ending:
            return
        self._ending = (status, text, blanks)
        if self._session:
            self._session.end(status, self._gettext(text, **blanks))
        if self._socket:
            for _ in range(_GOODBYES):
                self._send_packets()
                self._say_goodbye()
            self._socket.close()
            self._socket = None

    def _begin_round(self, number: int) -> None:
        if self._session:
            self._session.close()
        self.round, self._session, self._wants_rematch = number, None, False
        self._round_age = self._state_due = 0.0
        self._posts.clear()

    def _others(self) -> list[int]:
        return sorted(self._present - {self.player}) if self._socket else []

    def _send_packets(self) -> None:
        if self._session:
            for player in self._others():
                self._send_to(player, MessageKind.PACKET, body_of(self._session.outgoing(player)))

    def _take(self, message: Message, sender: int) -> None:
        if message.kind == MessageKind.POST and len(message.body) <= _MOST_POST_BYTES:
            self._posts.append((sender, message.body))
        elif message.kind == MessageKind.PACKET and self._session and self.player:
            self._session.receive(with_frame(message.body, sender, self.player))

    def _is_silent(self, channel: Channel) -> bool:
        """A little after the session has noticed, so that its words are the ones that the player reads."""
        if self.round and self.status is SessionStatus.CONNECTING:
            return channel.silence > _TO_START
        return channel.silence > max(_TIMEOUT, self._session.timeout + 0.25 if self._session else 0)

    @abstractmethod
    def _read(self, data: bytes, sender: Hashable, hello: Hello) -> None: ...

    @abstractmethod
    def _wait(self, dt: float, hello: Hello) -> None: ...

    @abstractmethod
    def _send_to(self, player: int, kind: MessageKind, body: bytes) -> None: ...

    @abstractmethod
    def _send_state(self) -> None: ...

    @abstractmethod
    def _say_goodbye(self) -> None: ...


@attrs.define(eq=False)
class _Guest:
    welcome: Greeting
    channel: Channel
    address: Hashable
    wants_rematch: bool = False


class _HostRoom(Room):
    def __init__(self, at: Address, players: int, code: str, game_version: str, network: SocketSource | None) -> None:
        super().__init__(str(at), code, game_version)
        self.player, self.players, self._places = 1, players, players
        self._guests: dict[int, _Guest] = {}
        try:
            self._socket = _open_socket(network, at, True)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                text = gettext_noop("Cannot host on {address}: another program is using that port.")
            elif error.errno == errno.EACCES or isinstance(error, PermissionError):
                text = gettext_noop("Cannot host on {address}: that port is taken or not allowed. Try another.")
            else:
                text = gettext_noop("Cannot host on {address}: it is not an address of this computer.")
            self._end(SessionStatus.REFUSED, text, address=self.address)
            return
        self.address, self._gate = str(self._socket.address), Gate(self._socket, self._key)
        self._seat(self._guests)

    def start(self) -> None:
        if self._socket and self._guests and not self.round:
            self._next_round()

    def _read(self, data: bytes, sender: Hashable, hello: Hello) -> None:
        if request := Greeting.from_bytes(data):
            self._greet(request, data, sender, hello)
            return
        for player, guest in self._guests.items():
            if message := guest.channel.read(data):
                if guest.channel.was_newest:  # a router may give a guest another port at any time
                    guest.address = sender
                self._hear(message, player)
                return

    def _greet(self, request: Greeting, data: bytes, sender: Hashable, hello: Hello) -> None:
        answer = next((each.welcome for each in self._guests.values() if each.welcome.nonce == request.nonce), None)
        if self.round and not answer:
            answer = Greeting(GreetingStep.FULL if self.joined == self._places else GreetingStep.PLAYING, request.nonce)
        if welcome := self._gate.hear(request, data, sender, hello, answer):
            channel = Channel(self._key, welcome.nonce, welcome.cookie, is_host=True)
            self._seat({**self._guests, self.joined + 1: _Guest(welcome, channel, sender)})
            if self.joined == self.players:
                self._next_round()

    def _hear(self, message: Message, player: int) -> None:
        if message.kind == MessageKind.GOODBYE:
            self._remove(self._guests[player])
        elif message.round != self.round % 256:
            return
        elif message.kind == MessageKind.STATE:
            self._guests[player].wants_rematch = message.body == b"\1"
        elif message.player == 1:
            self._take(message, player)
        elif message.player != player and message.player in self._guests:
            self._write(self._guests[message.player], message._replace(player=player))

    def _wait(self, dt: float, hello: Hello) -> None:
        self._gate.wait(dt)
        for guest in list(self._guests.values()):
            guest.channel.silence += dt
            if self._is_silent(guest.channel):
                for _ in range(_GOODBYES):
                    self._write(guest, Message(MessageKind.GOODBYE, 1, self.round, _DROPPED))
                self._remove(guest)
        if self._wants_rematch and self._guests and all(guest.wants_rematch for guest in self._guests.values()):
            self._next_round()

    def _remove(self, guest: _Guest) -> None:
        self._gate.expire_cookies()  # or a copy of their request would let them in again
        rest = {player: each for player, each in self._guests.items() if each is not guest}
        self._seat(rest if self.round else dict(enumerate(rest.values(), 2)))

    def _next_round(self) -> None:
        self._seat(dict(enumerate(self._guests.values(), 2)))
        self.players = self.joined
        for guest in self._guests.values():
            guest.wants_rematch = False
        self._begin_round(self.round + 1)

    def _seat(self, guests: dict[int, _Guest]) -> None:
        self._guests, self._present, self._state_due = guests, frozenset({1, *guests}), 0.0

    def _send_to(self, player: int, kind: MessageKind, body: bytes) -> None:
        self._write(self._guests[player], Message(kind, 1, self.round, body))

    def _send_state(self) -> None:
        for player in self._guests:
            self._send_to(
                player,
                MessageKind.STATE,
                RoomState(self.round, player, self.players, self._present, self.settings).to_bytes(),
            )

    def _say_goodbye(self) -> None:
        for player in self._guests:
            self._send_to(player, MessageKind.GOODBYE, b"")

    def _write(self, guest: _Guest, message: Message) -> None:
        if self._socket:
            self._socket.send(guest.channel.write(message), guest.address)


class _GuestRoom(Room):
    def __init__(self, typed: str, at: Address, code: str, game_version: str, network: SocketSource | None) -> None:
        super().__init__(typed, code, game_version)
        self._socket = _open_socket(network, at, False)
        self._caller = Caller(self._socket, self._key, typed, self._end)
        self._since_host_left: float | None = None

    @property
    def can_rematch(self) -> bool:
        return super().can_rematch and self._since_host_left is None

    def start(self) -> None:
        raise RuntimeError("Only the host can start the match.")

    def _read(self, data: bytes, sender: Hashable, hello: Hello) -> None:
        if not self._caller.channel:
            self._caller.hear(data, hello)
        elif message := self._caller.channel.read(data):
            if message.kind == MessageKind.GOODBYE and message.body == _DROPPED:
                self._end(SessionStatus.TIMED_OUT, gettext_noop("The host could not hear you."))
            elif message.kind == MessageKind.GOODBYE:
                self._since_host_left = self._since_host_left or 0.0
            elif message.kind == MessageKind.STATE:
                self._follow(RoomState.from_bytes(message.body), hello)
            elif message.round == self.round % 256:
                self._take(message, message.player)

    def _follow(self, roster: RoomState | None, hello: Hello) -> None:
        if not roster or roster.players > hello.map.players or roster.round < self.round:
            return
        if roster.round > self.round:
            self._begin_round(roster.round)
        elif self.round and (roster.player, roster.players) != (self.player, self.players):
            return
        _, self.player, self.players, self._present, self.settings = roster

    def _wait(self, dt: float, hello: Hello) -> None:
        if not (channel := self._caller.channel):
            self._caller.wait(dt, hello)
            return
        channel.silence += dt
        if self._since_host_left is not None:
            self._since_host_left += dt
            if self._since_host_left > _TO_PLAY_OUT or self.status is not SessionStatus.RUNNING:
                self._end(SessionStatus.CLOSED, gettext_noop("The host has left."))
        elif self._is_silent(channel):
            self._end(SessionStatus.TIMED_OUT, gettext_noop("The connection to the host was lost."))

    def _send_to(self, player: int, kind: MessageKind, body: bytes) -> None:
        if self._socket and self._caller.channel:
            self._socket.send(self._caller.channel.write(Message(kind, player, self.round, body)), None)

    def _send_state(self) -> None:
        self._send_to(1, MessageKind.STATE, bytes([self._wants_rematch]))

    def _say_goodbye(self) -> None:
        self._caller.assume_welcome()
        self._send_to(1, MessageKind.GOODBYE, b"")


def _open_socket(network: SocketSource | None, address: Address, listens: bool) -> Socket:
    if network is None:
        return UdpSocket(address, listens)
    if not hasattr(network, "_open_socket"):
        raise TypeError(f"network must be a testing.Network, or None for the real one, not {brief(network)}.")
    return network._open_socket(address, listens)  # noqa: SLF001

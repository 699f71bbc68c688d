"""How a guest gets into a Room: a Caller at its end, and the Gate at the host's.

The caller sends a request with a nonce. The gate answers with a cookie, which holds for that nonce, that address and a
few seconds. A request that brings the cookie back is no old copy, and is welcomed. Until then the gate keeps nothing.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable

from floptle_arcade.errors import log
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.netplay.datagrams import TOKEN_BYTES, Channel, Greeting, GreetingStep
from floptle_arcade.netplay.handshake import PROTOCOL, HandshakeError, Hello, MismatchError
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.signing import derive, verify
from floptle_arcade.netplay.udp import Socket

_REQUEST_EVERY = 0.1  # seconds
_GIVE_UP = 15.0
_DOUBT = 1.0  # seconds for which a refusal that anyone could have sent must be the only answer
_COOKIE_LIFE = 5.0
_REPLY_PERIOD = 0.1
_REPLIES_TO_ONE, _REPLIES_TO_ALL = 2, 8  # in a period. Callers without the code have a share of their own


class Gate:
    def __init__(self, socket: Socket, key: bytes) -> None:
        self._socket, self._key, self._secret = socket, key, socket.random_bytes(32)
        self._cookie_age = self._period = 0.0
        self._replies: dict[bool, Counter[Hashable]] = {False: Counter(), True: Counter()}

    def wait(self, dt: float) -> None:
        self._cookie_age, self._period = self._cookie_age + dt, self._period + dt
        if self._cookie_age > _COOKIE_LIFE:
            self.expire_cookies()
        if self._period >= _REPLY_PERIOD:
            self._period, self._replies = 0.0, {False: Counter(), True: Counter()}

    def expire_cookies(self) -> None:
        self._secret, self._cookie_age = derive(self._secret, b"next"), 0.0

    def hear(
        self, request: Greeting, data: bytes, sender: Hashable, hello: Hello, answer: Greeting | None
    ) -> Greeting | None:
        """The welcome, if this lets a caller in. `answer` is for one who is in already, or who has no place."""
        if request.step != GreetingStep.REQUEST:
            return None
        if request.protocol != PROTOCOL or verify(self._key, data) is None:
            # Not signed with our key, or anyone could get a sample to try codes against.
            self._reply(Greeting(GreetingStep.UNVERIFIED, request.nonce).to_bytes(b""), data, sender, False)
            return None
        try:
            hello.read(request.hello)
        except HandshakeError:
            answer = Greeting(GreetingStep.DIFFERS, request.nonce, hello=hello.to_bytes())
        except ValueError:
            return None
        cookie = derive(self._secret, request.nonce + repr(sender).encode())[:TOKEN_BYTES]
        if not answer and request.cookie == cookie:
            welcome = Greeting(GreetingStep.WELCOME, request.nonce, cookie)
            self._socket.send(welcome.to_bytes(self._key), sender)
            return welcome
        self._reply(
            (answer or Greeting(GreetingStep.CHALLENGE, request.nonce, cookie)).to_bytes(self._key), data, sender, True
        )
        return None

    def _reply(self, reply: bytes, request: bytes, to: Hashable, has_code: bool) -> None:
        """A sender's address can be forged, so the host must be of no use for flooding somebody else."""
        sent = self._replies[has_code]
        if len(reply) <= len(request) and sent[to] < _REPLIES_TO_ONE and sent.total() < _REPLIES_TO_ALL:
            sent[to] += 1
            self._socket.send(reply, to)


class Caller:
    def __init__(self, socket: Socket, key: bytes, address: str, end: Callable[..., None]) -> None:
        """`end(status, text, **blanks)` gives up."""
        self.channel: Channel | None = None  # once it is in
        self._socket, self._key, self._address, self._end = socket, key, address, end
        self._request = Greeting(GreetingStep.REQUEST, socket.random_bytes(TOKEN_BYTES))
        self._cookies: deque[bytes] = deque(maxlen=32)  # that the host has given
        self._refusal: tuple[float, int] | None = None  # an unverified one: when it came, and the host's protocol
        self._age = self._request_due = 0.0

    def hear(self, data: bytes, hello: Hello) -> None:
        reply = Greeting.from_bytes(data)
        if not reply or reply.nonce != self._request.nonce:
            return
        if reply.step == GreetingStep.UNVERIFIED:
            self._refusal = self._refusal or (self._age, reply.protocol)
        elif verify(self._key, data) is None:
            return
        elif reply.step == GreetingStep.CHALLENGE and reply.cookie not in self._cookies:
            self._cookies.append(reply.cookie)
            self._request, self._request_due = self._request._replace(cookie=reply.cookie), 0.0
        elif reply.step == GreetingStep.WELCOME:
            self.channel = Channel(self._key, reply.nonce, reply.cookie, is_host=False)
        elif reply.step == GreetingStep.FULL:
            self._end(SessionStatus.REFUSED, gettext_noop("The match is full."))
        elif reply.step == GreetingStep.PLAYING:
            self._end(SessionStatus.REFUSED, gettext_noop("The match has already started."))
        elif reply.step == GreetingStep.DIFFERS:
            self._explain(reply.hello, hello)

    def wait(self, dt: float, hello: Hello) -> None:
        self._age, self._request_due = self._age + dt, self._request_due - dt
        if self._socket.is_unreachable:
            text = gettext_noop("Cannot find {address}. Check the address, and that you are online.")
            self._end(SessionStatus.REFUSED, text, address=self._address)
        elif self._refusal and not self._cookies and self._age - self._refusal[0] > _DOUBT:
            self._end(SessionStatus.REFUSED, _unverified(self._refusal[1]))
        elif self._age > _GIVE_UP:
            text = gettext_noop(
                "No answer from {address}. Check the address, that the host is waiting, and that the host's firewall "
                "and router let UDP port {port} in."
            )
            self._end(SessionStatus.TIMED_OUT, text, address=self._address, port=self._socket.address.port)
        elif self._request_due <= 0 and hello.dt:
            self._request_due = _REQUEST_EVERY
            self._socket.send(self._request._replace(hello=hello.to_bytes()).to_bytes(self._key), None)

    def assume_welcome(self) -> None:
        """For a goodbye. A welcome may be on its way, and the host would then wait for us."""
        if self._cookies and not self.channel:
            self.channel = Channel(self._key, self._request.nonce, self._request.cookie, is_host=False)

    def _explain(self, theirs: bytes, hello: Hello) -> None:
        try:
            hello.read(theirs)
        except MismatchError as error:
            log.info("The host refused us. %s", error)
            self._end(SessionStatus.REFUSED, error.text, **error.blanks)
        except ValueError:
            return


def _unverified(protocol: int) -> str:
    if protocol < PROTOCOL:
        return gettext_noop("The host has an older version of the game. You both need the same one.")
    if protocol > PROTOCOL:
        return gettext_noop("The host has a newer version of the game. You both need the same one.")
    return gettext_noop("That is not the host's code.")

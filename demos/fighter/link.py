"""Carries a session's packets over UDP."""

from __future__ import annotations

import contextlib
import socket
from collections.abc import Callable
from typing import Any

from floptle_arcade import RollbackSession, SessionStatus

DEFAULT_PORT = 47474

_MOST_PACKETS_A_TICK = 128


def parse_address(text: str) -> tuple[str, int]:
    host, colon, port = text.partition(":")
    if colon and not (port.isascii() and port.isdigit() and int(port[:6]) < 65536):
        raise ValueError(f"{text!r} is not an address. Write HOST or HOST:PORT, such as 127.0.0.1:{DEFAULT_PORT}.")
    return host or "127.0.0.1", int(port) if colon else DEFAULT_PORT


class UdpLink:
    """A host plays the first peer whose handshake fits, and hears nobody else until the next match."""

    def __init__(self, address: str, hosting: bool) -> None:
        self.hosting = hosting
        host, port = parse_address(address)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.setblocking(False)
            self._peer: Any = None if hosting else (socket.gethostbyname(host), port)
            (self._socket.bind if hosting else self._socket.connect)((host, port))
        except OSError as error:
            self._socket.close()
            raise OSError(f"Cannot {'listen on' if hosting else 'reach'} {host}:{port}: {error.strerror}.") from None
        self.address = f"{host}:{self._socket.getsockname()[1] if hosting else port}"

    def start(self, new_session: Callable[[], RollbackSession[Any]]) -> None:
        self._new_session = new_session
        self.session = new_session()

    def receive(self) -> None:
        for _ in range(_MOST_PACKETS_A_TICK):
            try:
                data, sender = self._socket.recvfrom(65536)
            except BlockingIOError:
                return
            except OSError:  # an earlier packet found nobody listening
                continue
            is_open = self.hosting and self.session.status is SessionStatus.CONNECTING
            if (is_open or sender == self._peer) and self.session.receive(data) and is_open:
                self._peer = sender
                if self.session.status is SessionStatus.REFUSED:  # tell them why, and go on waiting
                    self.send()
                    self._peer, self.session = None, self._new_session()

    def send(self) -> None:
        if self._peer:
            with contextlib.suppress(OSError):  # a lost packet is normal
                packet = self.session.outgoing()
                self._socket.sendto(packet, self._peer) if self.hosting else self._socket.send(packet)

    def close(self) -> None:
        self.session.close()
        for _ in range(3):  # one may be lost
            self.send()
        self._socket.close()

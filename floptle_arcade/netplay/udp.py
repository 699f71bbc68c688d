"""The socket under a Room, and addresses as people type them.

All that a Room learns from outside comes through a Socket, random numbers too, so another can stand in for it.
"""

from __future__ import annotations

import contextlib
import ipaddress
import os
import re
import socket
import sys
import threading
from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from floptle_arcade.errors import brief

DEFAULT_PORT = 47474

_MOST_BYTES = 8192  # Windows refuses a longer datagram, and others cut it short, which breaks its signature
_ADDRESS = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<host>[^:\[\]]*))(?::(?P<port>[0-9]{1,5}))?")
_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        """Raises ValueError. With no host it is this machine, and with no port the default one."""
        typed = re.sub(r"\s*([.:\[\]])\s*", r"\1", text.strip()) if isinstance(text, str) and len(text) < 300 else ""
        if _is_numeric(typed):
            return cls(typed, DEFAULT_PORT)
        if typed and (parts := _ADDRESS.fullmatch(typed)):
            host, port = parts["bracketed"] or parts["host"] or "127.0.0.1", int(parts["port"] or DEFAULT_PORT)
            is_name = not parts["bracketed"] and _NAME.fullmatch(host) and not host.replace(".", "").isdigit()
            if port < 2**16 and (is_name or _is_numeric(host)):
                return cls(host, port)
        raise ValueError(
            f"{brief(text)} is not an address. Write HOST or HOST:PORT, such as 192.168.1.5:{DEFAULT_PORT} "
            f"or [::1]:{DEFAULT_PORT}."
        )

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Socket(Protocol):
    address: Address  # as bound, or where it sends
    is_unreachable: bool  # the name has no address, or there is no route to it

    def send(self, data: bytes, to: Hashable) -> None:
        """`to` is a sender that `receive` gave. A socket that does not listen has one peer, and ignores it."""

    def receive(self, dt: float, most: int) -> list[tuple[bytes, Hashable]]:
        """What has come in the last `dt` seconds, each with its sender."""

    def random_bytes(self, count: int) -> bytes: ...

    def close(self) -> None: ...


class SocketSource(Protocol):
    def _open_socket(self, address: Address, listens: bool) -> Socket:
        """Raises OSError if it cannot listen there."""


class UdpSocket:
    def __init__(self, address: Address, listens: bool) -> None:
        self.address, self.is_unreachable = address, False
        self._listens = listens
        self._socket: socket.socket | None = None
        self._found: list[tuple[int, Any]] | None = None  # the lookup's thread sets this, and touches nothing else
        if listens:
            self._socket = _open(*_look_up(address)[0], listens)
            self.address = address._replace(port=self._socket.getsockname()[1])
        elif _is_numeric(address.host):
            self._find()
        else:
            threading.Thread(target=self._find, name="floptle-arcade name lookup", daemon=True).start()

    def send(self, data: bytes, to: Any) -> None:
        if self._socket:
            with contextlib.suppress(OSError):  # a lost datagram is normal
                self._socket.sendto(data, to) if self._listens else self._socket.send(data)

    def receive(self, dt: float, most: int) -> list[tuple[bytes, Hashable]]:
        if self._found is not None:
            self._connect(self._found)
        datagrams: list[tuple[bytes, Hashable]] = []
        for _ in range(most):
            try:
                if self._socket:
                    datagrams.append(self._socket.recvfrom(_MOST_BYTES))
            except BlockingIOError:
                break
            except OSError:  # one that we sent found nobody listening, or on Windows this one was too long
                continue
        return datagrams

    def random_bytes(self, count: int) -> bytes:
        return os.urandom(count)

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = self._found = None

    def _find(self) -> None:
        try:
            self._found = _look_up(self.address)
        except OSError:
            self._found = []

    def _connect(self, found: list[tuple[int, Any]]) -> None:
        self._found = None
        for family, where in found:
            with contextlib.suppress(OSError):
                self._socket = _open(family, where, False)
                return
        self.is_unreachable = True


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _look_up(address: Address) -> list[tuple[int, Any]]:
    """IPv4 first, since that is where a host usually listens."""
    flags = socket.AI_NUMERICHOST if _is_numeric(address.host) else 0
    try:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_DGRAM, flags=flags)
    except UnicodeError as error:
        raise OSError(str(error)) from None
    return sorted(((each[0], each[4]) for each in found), key=lambda each: each[0] != socket.AF_INET)


def _open(family: int, where: Any, listens: bool) -> socket.socket:
    opened = socket.socket(family, socket.SOCK_DGRAM)
    try:
        opened.setblocking(False)
        if listens and sys.platform == "win32":  # or another program could bind the same port, and take our datagrams
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        if listens and family == socket.AF_INET6:
            opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        (opened.bind if listens else opened.connect)(where)
    except OSError:
        opened.close()
        raise
    return opened

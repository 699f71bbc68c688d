"""The real socket, on loopback only, and addresses and codes as people type them."""

import contextlib
import errno
import socket
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from floptle_arcade import InputMap, SessionStatus
from floptle_arcade.netplay.room import Room, new_code
from floptle_arcade.netplay.signing import key_of
from floptle_arcade.netplay.udp import Address, UdpSocket
from floptle_arcade.testing import Playtest

CODE = "plum-otter"


@pytest.fixture
def host():
    with contextlib.closing(Room.host("127.0.0.1:0", players=2, code=CODE)) as room:
        yield room


def test_a_guest_gets_in_over_loopback_in_spite_of_junk(host):
    system = Playtest(InputMap.starter(players=2)).system
    with socket.socket(type=socket.SOCK_DGRAM) as stranger:
        for junk in (b"", b"FLAR", b"FLAR" + bytes(60), bytes(9000)):
            stranger.sendto(junk, Address.parse(host.address))
    with contextlib.closing(Room.join(host.address, code=CODE)) as guest:
        for _ in range(500):
            for room in (guest, host):
                room.receive(system, 1 / 60)
                room.send()
            if guest.round:
                break
            time.sleep(0.01)
        assert (host.joined, guest.player, guest.round) == (2, 2, 1)


def test_a_port_that_is_in_use_is_named_and_is_free_again_after_closing(host):
    second = Room.host(host.address, players=2, code=CODE)
    assert second.status is SessionStatus.REFUSED and host.address in second.problem and "port" in second.problem
    host.close()
    with contextlib.closing(Room.host(host.address, players=2, code=CODE)) as third:
        assert third.problem is None


def test_a_name_that_cannot_be_found_is_reported(monkeypatch):
    def not_found(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    guest = Room.join("127.0.0.1", code=CODE)
    guest.receive(Playtest(InputMap.starter(players=2)).system, 1 / 60)
    assert guest.problem.startswith("Cannot find 127.0.0.1.")


class WindowsSocket:
    """Gives each of `coming` in turn, or raises it."""

    def __init__(self, *coming):
        self.coming, self.calls = iter(coming), []

    def recvfrom(self, size):
        if isinstance(each := next(self.coming, BlockingIOError()), OSError):
            raise each
        return each

    def getsockname(self):
        return ("127.0.0.1", 47474)

    def __getattr__(self, name):
        return lambda *arguments: self.calls.append((name, *arguments))


def listen_on_windows(monkeypatch, fake):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(socket, "SO_EXCLUSIVEADDRUSE", -5, raising=False)
        patch.setattr(socket, "socket", lambda *arguments: fake)
        return UdpSocket(Address("127.0.0.1", 47474), listens=True)


def test_on_windows_a_guest_who_quit_or_a_huge_datagram_does_not_deafen_the_host(monkeypatch):
    fake = WindowsSocket(ConnectionResetError(), OSError(errno.EMSGSIZE, "Too long"), (b"hello", "a guest"))
    assert listen_on_windows(monkeypatch, fake).receive(1 / 60, 256) == [(b"hello", "a guest")]


def test_on_windows_the_host_has_its_port_to_itself(monkeypatch):
    listen_on_windows(monkeypatch, fake := WindowsSocket())
    assert fake.calls[-2:] == [("setsockopt", socket.SOL_SOCKET, -5, 1), ("bind", ("127.0.0.1", 47474))]


@pytest.mark.parametrize("each", [(b"junk", "a stranger"), ConnectionResetError()])
def test_a_tick_reads_only_so_much_of_a_flood(monkeypatch, each):
    fake = WindowsSocket(*[each] * 300)
    listen_on_windows(monkeypatch, fake).receive(1 / 60, 256)
    assert len(list(fake.coming)) == 44


@pytest.mark.parametrize(("typed", "meant"), [
    ("192.168.1.5", "192.168.1.5:47474"), (" 192.168. 1.5 : 9 ", "192.168.1.5:9"), (":9", "127.0.0.1:9"),
    ("::1", "[::1]:47474"), ("[::1]:9", "[::1]:9"), ("my-pc.local", "my-pc.local:47474"),
])  # fmt: skip
def test_an_address_is_read_as_people_type_it(typed, meant):
    assert str(Address.parse(typed)) == meant


@pytest.mark.parametrize("typed", ["", "192.168.1", "my pc", "pc:99999", "pc:port", "http://pc", None])
def test_what_is_no_address_is_refused_with_an_example(typed):
    with pytest.raises(ValueError, match="such as"):
        Address.parse(typed)


@given(st.text("0129af.:[]% -\0é", max_size=20))
def test_any_text_is_an_address_or_a_value_error(typed):
    with contextlib.suppress(ValueError):
        address = Address.parse(typed)
        assert address.host and 0 <= address.port < 2**16


def test_a_code_is_new_each_time_and_its_case_spaces_and_dashes_do_not_count():
    code = new_code()
    assert key_of(code) == key_of(code.upper().replace("-", " ")) != key_of(new_code())
    with pytest.raises(ValueError, match="code must be"):
        key_of(" - ")

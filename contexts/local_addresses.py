"""This machine's own IPv4 addresses, for a host to read out. The system is asked, and no packet is sent."""

from __future__ import annotations

import contextlib
import ipaddress
import socket
import struct
import sys


def local_addresses() -> list[str]:
    """Those that another machine could reach, the likeliest first."""
    try:
        found = [ipaddress.IPv4Address(each) for each in dict.fromkeys(_ask_the_system())]
    except OSError:
        return []
    usable = [each for each in found if not (each.is_loopback or each.is_link_local or each.is_unspecified)]
    # Home routers hand out 192.168.*, and virtual machines' adapters mostly take 172.*.
    return [str(each) for each in sorted(usable, key=lambda each: (each.packed[0] != 192, each.packed[0] == 172))]


def _ask_the_system() -> list[str]:
    if sys.platform == "win32":  # where an empty name stands for all of them, and is never looked up
        return [str(each[4][0]) for each in socket.getaddrinfo("", None, socket.AF_INET)]
    else:
        import fcntl

        get_address, found = 0x8915 if sys.platform == "linux" else 0xC0206921, []  # SIOCGIFADDR
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unbound:
            for _, name in socket.if_nameindex():
                with contextlib.suppress(OSError):  # it has no address
                    answer = fcntl.ioctl(unbound, get_address, struct.pack("40s", name.encode()))
                    found.append(socket.inet_ntoa(answer[20:24]))
        return found

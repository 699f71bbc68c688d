"""Linux's /dev/input, made of sockets. Everything above the system calls is real. Install it before pyglet loads."""

import builtins
import errno
import fcntl
import io
import itertools
import os
import pathlib  # noqa: F401  (Python 3.10's keeps os.stat, and must get the real one)
import socket
import struct
import termios
import threading
import time
from types import SimpleNamespace

EVENT = struct.Struct("llHHi")
KEY, ABS, FF = 1, 3, 0x15
STICK, PULL, HAT = (-32768, 32767), (0, 255), (-1, 1)
XBOX_KEYS = {
    "South": 0x130, "East": 0x131, "West": 0x133, "North": 0x134, "LeftBumper": 0x136, "RightBumper": 0x137,
    "Select": 0x13A, "Start": 0x13B, "Mode": 0x13C, "LeftStick": 0x13D, "RightStick": 0x13E,
}  # fmt: skip
XBOX_AXES = {"LeftStickX": 0, "LeftStickY": 1, "LeftZ": 2, "RightStickX": 3, "RightStickY": 4, "RightZ": 5}


def _waiting(file, ioctl=fcntl.ioctl):
    return struct.unpack("i", ioctl(file, termios.FIONREAD, bytes(4)))[0] // EVENT.size


class Node:
    """`axes` gives each code its value, least and greatest."""

    def __init__(self, linux, ids, keys, axes, name="Test device", serial="port", motors=False):
        self.linux, self.ids, self.name, self.serial, self.motors = linux, ids, name, serial, motors
        self.keys, self.axes = dict.fromkeys(keys, 0), {code: list(span) for code, span in axes.items()}
        self.inode, self.readers, self.allowed = next(linux.inodes), [], True
        self.opened = 0  # times, while the game waited
        self.effect, self.playing = (0, 0), False
        self.room = None  # how many events the kernel keeps for a reader, if that is to be faked
        self.path = next(path for count in itertools.count() if (path := f"/dev/input/event{count}") not in linux.nodes)
        linux.nodes[self.path] = self

    def send(self, *changes, lost=False):
        """One report. With `lost`, the kernel's queue was full."""
        for kind, code, value in changes:
            self.keys.update({code: value}) if kind == KEY else self.axes[code].__setitem__(0, value)
        seconds, fraction = divmod(time.time(), 1)
        for theirs, ours in self.readers:
            is_full = self.room is not None and _waiting(theirs) >= self.room
            events = [*([(0, 3, 0)] if lost or is_full else changes), (0, 0, 0)]
            ours.sendall(b"".join(EVENT.pack(int(seconds), int(fraction * 1e6), *event) for event in events))

    def wait_until_read(self, seconds):
        deadline = time.monotonic() + seconds
        while any(_waiting(theirs) for theirs, _ in self.readers) and time.monotonic() < deadline:
            time.sleep(0.002)

    def unplug(self):
        del self.linux.nodes[self.path]
        for _, ours in self.readers:
            ours.close()

    def answer(self, number):
        def bits(codes):
            return sum(1 << code for code in codes).to_bytes(96, "little")

        return {
            0x02: struct.pack("4H", *self.ids), 0x06: self.name.encode(), 0x07: self.serial.encode(), 0x08: b"",
            0x18: bits(code for code, down in self.keys.items() if down), 0x20: bits([0, KEY, ABS, *[FF] * self.motors]),
            0x20 + KEY: bits(self.keys), 0x20 + ABS: bits(self.axes), 0x20 + FF: bits([0x50]),
            **{0x40 + code: struct.pack("3i", *span) for code, span in self.axes.items()},
        }[number]  # fmt: skip


class XboxPad(Node):
    def __init__(self, linux, serial, ids=(3, 0x045E, 0x028E, 0x0114)):
        axes = {code: (0, *(PULL if name.endswith("Z") else STICK)) for name, code in XBOX_AXES.items()}
        super().__init__(linux, ids, XBOX_KEYS.values(), axes | {16: (0, *HAT), 17: (0, *HAT)}, "Pad", serial, True)

    def button(self, name, down):
        self.send((KEY, XBOX_KEYS[name], int(down)))

    def axis(self, name, value):
        value = -value if name.endswith("Y") else value
        self.send((ABS, XBOX_AXES[name], round(value * (255 if name.endswith("Z") else 32767))))

    def dpad(self, x, y):
        self.send((ABS, 16, x), (ABS, 17, -y))

    def strength(self):
        return self.effect[0] / 0xFFFF * self.playing


class Joystick(Node):
    """24 buttons. Its axes are x, y and a throttle, and `rests` says where they are."""

    def __init__(self, linux, rests):
        self._keys, self._codes = [*range(0x120, 0x130), *range(0x2C0, 0x2C8)], (0, 1, 6)
        axes = {
            code: (round(512 + 511.5 * rest - 0.01), 0, 1023) for code, rest in zip(self._codes, rests, strict=True)
        }
        super().__init__(linux, (3, 0x1234, 0x5678, 1), self._keys, axes | {16: (0, *HAT), 17: (0, *HAT)}, "Stick")

    def button(self, number, down):
        self.send((KEY, self._keys[number], int(down)))

    def axis(self, number, value):
        self.send((ABS, self._codes[number], round(512 + 511.5 * value - 0.01)))

    dpad = XboxPad.dpad


class Linux:
    IDS = (0x045E, 0x028E)

    def __init__(self):
        self.nodes, self.inodes, self._open_files = {}, itertools.count(1), {}
        for module, name in ((os, "listdir"), (os, "stat"), (os, "open"), (builtins, "open")):
            self._stand_in(module, name, getattr(self, f"_{name}" if module is os else "_open_list"), self._is_ours)
        for module, name in ((os, "readv"), (os, "write"), (os, "close"), (fcntl, "ioctl")):
            self._stand_in(module, name, getattr(self, f"_{name}"), self._open_files.__contains__)

    def pad(self, serial):
        return XboxPad(self, serial, (3, *self.IDS, 0x0114))

    def joystick(self, rests):
        return Joystick(self, rests)

    def clear(self):
        for node in list(self.nodes.values()):
            node.unplug()

    def _stand_in(self, module, name, ours, applies):
        real = getattr(module, name)

        def call(*args, **more):
            return (
                ours(real, *args, **more)
                if args and isinstance(args[0], str | int) and applies(args[0])
                else real(*args, **more)
            )

        setattr(module, name, call)

    def _is_ours(self, path):
        return str(path).startswith(("/dev/input", "/proc/bus/input", "/sys/dev/char/13:"))

    def _node(self, path):
        if path not in self.nodes:
            raise FileNotFoundError(errno.ENOENT, "No such file", path)
        return self.nodes[path]

    def _plugged(self, file):
        node, *_ = self._open_files[file]
        if self.nodes.get(node.path) is not node:
            raise OSError(errno.ENODEV, "No such device")
        return node

    def _open_list(self, real, path, **_):
        if path.startswith("/proc"):
            return real(os.devnull)
        node = self._node(f"/dev/input/event{int(path.split('/')[4][3:]) - 64}")
        bits = sum(1 << code for code in (node.keys if path.endswith("key") else node.axes))
        words = [f"{bits >> at & 2**64 - 1:x}" for at in range(0, bits.bit_length() or 1, 64)]
        return io.StringIO(" ".join(reversed(words)) + "\n")

    def _listdir(self, real, path):
        return [os.path.basename(each) for each in self.nodes]

    def _stat(self, real, path, **_):
        return SimpleNamespace(st_ino=self._node(path).inode, st_rdev=os.makedev(13, 64 + int(path[16:])))

    def _open(self, real, path, flags):
        if not (node := self._node(path)).allowed:
            raise PermissionError(errno.EACCES, "Permission denied", path)
        node.opened += threading.current_thread() is threading.main_thread()
        theirs, ours = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        theirs.setblocking(not flags & os.O_NONBLOCK)
        node.readers.append(reader := (theirs.detach(), ours))
        self._open_files[reader[0]] = (node, reader)
        return reader[0]

    def _close(self, real, file):
        node, reader = self._open_files.pop(file)
        node.readers.remove(reader)
        reader[1].close()
        real(file)

    def _readv(self, real, file, buffers):
        self._plugged(file)
        return real(file, buffers)

    def _write(self, real, file, data):
        self._plugged(file).playing = bool(EVENT.unpack(bytes(data))[4])

    def _ioctl(self, real, file, request, buffer):
        node, view = self._plugged(file), memoryview(buffer).cast("B")
        if request & 0xFF == 0x80:  # an effect, which is given an id
            node.effect = (struct.unpack_from("H", view, 16)[0], struct.unpack_from("H", view, 10)[0])
            struct.pack_into("h", view, 2, 0)
        else:
            view[:] = node.answer(request & 0xFF).ljust(len(view), b"\0")[: len(view)]

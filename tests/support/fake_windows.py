"""Windows' two pad systems. DirectInput is COM objects with real tables of methods, and XInput a stand-in DLL."""

import ctypes
import itertools
import struct
import threading
import time
import zlib
from pathlib import Path

import hid_pads

AXIS, BUTTON, HAT, HAS_A_MOTOR = 0x02, 0x04, 0x10, 0x01000000
INPUT_LOST, FAILED = -0x7FF8FFE2, -0x7FFFBFFB
kernel32 = ctypes.WinDLL("kernel32")
_alive = []  # pyglet releases a device whenever it likes


def com_object(methods):
    """Its address. Each method is at its place in the table, and any other succeeds."""

    def entry(place):
        count = methods[place].__code__.co_argcount - 1 if place in methods else 0
        prototype = ctypes.WINFUNCTYPE(ctypes.c_long, *[ctypes.c_size_t] * (count + 1))
        _alive.append(prototype(lambda this, *args: (place in methods and methods[place](*args)) or 0))
        return ctypes.cast(_alive[-1], ctypes.c_void_p)

    table = (ctypes.c_void_p * 32)(*map(entry, range(32)))
    _alive.extend([table, made := ctypes.c_void_p(ctypes.addressof(table))])
    return ctypes.addressof(made)


class ComDevice:
    def __init__(self, system, ids, serial, buttons, rests, kind=0x15, suffix=""):
        self.path = f"\\\\?\\hid#vid_{ids[0]:04x}&pid_{ids[1]:04x}{suffix}#{serial}"
        self.must_be_polled, self.unpolled, self.is_broken = False, [], False
        self.system, self.dinput, self.event, self.queue, self.acquired = system, system.dinput, None, [], False
        self.about = self.dinput.DIDEVICEINSTANCE(dwDevType=kind, tszInstanceName="Test", tszProductName="Test")
        self.about.guidProduct.Data1, self.about.guidInstance.Data1 = ids[1] << 16 | ids[0], zlib.crc32(serial.encode())
        self.motor = HAS_A_MOTOR * (kind == 0x14)  # a joystick with force feedback
        self.values = {
            AXIS | index << 8 | self.motor * (index == 0): round(32767.6 + 32767.4 * rest)
            for index, rest in enumerate(rests)
        }
        self.values |= {BUTTON | index << 8: 0 for index in range(buttons)} | {HAT: 0xFFFFFFFF}
        self.offsets = {}
        self.address = com_object({
            4: self._objects, 5: self._property, 7: self._acquire, 8: self._unacquire, 9: self._state,
            10: self._data, 11: self._format, 12: self._notify, 15: self._info, 25: self._poll,
        })  # fmt: skip
        system.change(system.attached.append, self)

    def button(self, number, down):
        self._send(BUTTON | number << 8, 0x80 * down)

    def axis(self, number, value):
        self._send(AXIS | number << 8 | self.motor * (number == 0), round(32767.6 + 32767.4 * value))

    def hat(self, eighths):
        self._send(HAT, 0xFFFFFFFF if eighths is None else eighths * 4500)

    def unplug(self):
        self.system.change(self.system.attached.remove, self)

    def _send(self, kind, value):
        self.values[kind] = value
        if self.must_be_polled:
            self.unpolled.append((self.offsets[kind], value, 0))
        elif self.acquired:
            self.queue.append((self.offsets[kind], value, kernel32.GetTickCount() & 0xFFFFFFFF))
            kernel32.SetEvent(ctypes.c_void_p(self.event))

    def _poll(self):
        self.queue, self.unpolled = self.queue + self.unpolled, []

    def _property(self, which, address):
        if which == 12:  # the class and the path
            assert struct.unpack("4I", ctypes.string_at(address, 16)) == (552, 16, 0, 0)
            ctypes.memmove(address + 32, path := (self.path + "\0").encode("utf-16-le"), len(path))

    def _objects(self, callback, argument, flags):
        for kind in self.values:
            found = self.dinput.DIDEVICEOBJECTINSTANCE(dwType=kind, tszName=hex(kind))
            self.dinput.LPDIENUMDEVICEOBJECTSCALLBACK(callback)(ctypes.pointer(found), None)

    def _format(self, address):
        if self.is_broken:
            return FAILED
        form = self.dinput.DIDATAFORMAT.from_address(address)
        self.offsets = {form.rgodf[index].dwType: form.rgodf[index].dwOfs for index in range(form.dwNumObjs)}

    def _acquire(self):
        self.acquired = self in self.system.attached
        return not self.acquired and INPUT_LOST

    def _unacquire(self):
        self.acquired = False

    def _notify(self, event):
        self.event = event

    def _info(self, address):
        ctypes.memmove(address, ctypes.byref(self.about), ctypes.sizeof(self.about))

    def _state(self, size, address):
        for kind, value in self.values.items():
            ctypes.c_uint32.from_address(address + self.offsets[kind]).value = value

    def _data(self, size, address, count, flags):
        if not (self.acquired and self in self.system.attached):
            return INPUT_LOST
        count = ctypes.c_uint32.from_address(count)
        events, self.queue = self.queue[: count.value], self.queue[count.value :]
        for place, event in enumerate(events):
            ctypes.memmove(address + place * (size & 0xFFFFFFFF), struct.pack("3I", *event), 12)
        count.value = len(events)


class DirectInput:
    IDS = (0x054C, 0x05C4)

    def __init__(self):
        import arcade  # noqa: F401  (it tells pyglet to open no hidden window)
        from pyglet.input.win32 import directinput
        from pyglet.libs.win32 import _ole32, dinput

        self.searches, self.wmi_calls, self.is_failing, self.answering = [], [], False, threading.Event()
        self.answering.set()
        create = _ole32.CoCreateInstance
        _ole32.CoCreateInstance = lambda kind, *more: self._wmi() if kind.Data1 == 0x4590F811 else create(kind, *more)
        self.dinput, self.attached, self._manager = dinput, [], directinput._di_manager
        ctypes.c_void_p.from_buffer(directinput._i_dinput).value = com_object({3: self._create, 4: self._list})

    def pad(self, serial):
        return hid_pads.SonyPad(ComDevice(self, self.IDS, serial, 14, hid_pads.SonyPad.RESTS))

    def joystick(self, rests):
        return hid_pads.Joystick(ComDevice(self, (0x1234, 0x5678), f"stick{len(self.attached)}", 24, rests, 0x14))

    def xbox_pad(self):
        """As DirectInput sees one."""
        return ComDevice(self, (0x045E, 0x028E), "xbox", 10, (0, 0, 0, 0, 0), suffix="&ig_00")

    def clear(self):
        self.attached.clear()
        self.is_failing = False
        self.answering.set()

    def change(self, how, device):
        how(device)
        if self._manager.registered and self._manager.window._hwnd:
            about = struct.pack("3I", 12, 5, 0)  # a device interface has arrived or gone
            ctypes.WinDLL("user32").SendMessageW(ctypes.c_void_p(self._manager.window._hwnd), 0x219, 0x8000, about)

    def _wmi(self):
        self.wmi_calls.append(1)
        raise OSError("The RPC server is unavailable")

    def _list(self, kind, callback, argument, flags):
        self.searches.append(threading.current_thread())
        self.answering.wait(30)
        if self.is_failing:
            return FAILED
        for device in list(self.attached):
            lent = self.dinput.DIDEVICEINSTANCE.from_buffer_copy(device.about)
            self.dinput.LPDIENUMDEVICESCALLBACK(callback)(ctypes.pointer(lent), None)
            _alive.append(lent)
            ctypes.memset(ctypes.byref(lent), 0xEE, ctypes.sizeof(lent))  # it is valid only during the call

    def _create(self, guid, out, outer):
        wanted = ctypes.string_at(guid, 16)
        device = next((each for each in self.attached if bytes(each.about.guidInstance) == wanted), None)
        if device is None:
            return FAILED
        ctypes.c_void_p.from_address(out).value = device.address


class XboxPad:
    BITS = {"Start": 4, "Select": 5, "LeftStick": 6, "RightStick": 7, "LeftBumper": 8, "RightBumper": 9, "Mode": 10, "South": 12, "East": 13, "West": 14, "North": 15}  # noqa: RUF012  # fmt: skip
    AXES = ("LeftZ", "RightZ", "LeftStickX", "LeftStickY", "RightStickX", "RightStickY")
    _packets = itertools.count(1)

    def __init__(self, port, ids):
        with open("C:/pads.bin", "r+b") as file:
            file.seek(80 + 4 * port)
            file.write(struct.pack("<2H", *ids))
        self.port, self.buttons, self.axes = port, 0, [0] * 6
        self._write()

    def button(self, name, down):
        self.buttons = self.buttons & ~(1 << self.BITS[name]) | down << self.BITS[name]
        self._write()

    def axis(self, name, value):
        self.axes[self.AXES.index(name)] = round(value * (255 if name.endswith("Z") else 32767))
        self._write()

    def dpad(self, x, y):
        self.buttons = self.buttons & ~15 | (y > 0) | (y < 0) << 1 | (x < 0) << 2 | (x > 0) << 3
        self._write()

    def unplug(self):
        self._write(plugged=False)

    def strength(self):
        lines = [line.split() for line in Path("C:/rumble.txt").read_text().splitlines()]
        return next((int(line[2]) / 0xFFFF for line in reversed(lines) if int(line[1]) == self.port), 0)

    def _write(self, plugged=True):
        with open("C:/pads.bin", "r+b") as file:
            file.seek(20 * self.port)
            file.write(struct.pack("<IIHBB4h", plugged, next(self._packets), self.buttons, *self.axes))
        time.sleep(0.04)  # no thumb is quicker


class XInput:
    IDS = (0x045E, 0x028E)

    def __init__(self):
        Path("C:/rumble.txt").write_text("")
        Path("C:/pads.bin").write_bytes(bytes(96))

    def pad(self, serial):
        return XboxPad("abcd".index(serial), self.IDS)

    def clear(self):
        with open("C:/pads.bin", "r+b") as file:
            file.write(bytes(80))

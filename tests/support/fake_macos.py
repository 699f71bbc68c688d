"""IOKit's HID calls and as much of Core Foundation as they need, under pyglet's real macOS back end."""

import contextlib
import ctypes
import importlib
import itertools
import sys
from types import SimpleNamespace
from unittest import mock

import hid_pads

DEVICE, ELEMENT, VALUE = 1, 2, 3
_things, _addresses = {}, itertools.count(0x1000)


def ref(thing):
    _things[address := next(_addresses)] = thing
    return address


def at(reference):
    return _things.get(getattr(reference, "value", reference))


class HidDevice:
    def __init__(self, mac, ids, serial, buttons, rests, usage, primary=None):
        self.mac, self.usage, self.type_id, self.callback, self.is_open = mac, usage, DEVICE, None, False
        self.properties = {"Transport": "Bluetooth", "VendorID": ids[0], "ProductID": ids[1], "VersionNumber": 0x100, "Product": "Test", "SerialNumber": serial}  # fmt: skip
        self.properties |= {"PrimaryUsagePage": 1, "PrimaryUsage": primary or usage}
        self.buttons = [self._element(2, 9, number + 1, 1, 0) for number in range(buttons)]
        self.axes = [
            self._element(1, 1, 0x30 + number, 255, round(127.6 + 127.4 * rest)) for number, rest in enumerate(rests)
        ]
        self._hat, self.vendors = self._element(1, 1, 0x39, 7, 8), self._element(1, 0xFF00, 0x20, 255, 0)
        self.elements = [self.vendors, self._hat, *reversed(self.axes), *self.buttons]
        self.address, self.twin = ref(self), None
        mac.devices.append(self)
        mac.callbacks["matching"](None, 0, None, self.address)

    def button(self, number, down):
        self._send(self.buttons[number], int(down))
        if self.twin:
            self.twin.button(hid_pads.SONY_BUTTONS[number], down)

    def axis(self, number, value):
        self._send(self.axes[number], round(127.6 + 127.4 * value))

    def hat(self, eighths):
        self._send(self._hat, 8 if eighths is None else eighths)
        if self.twin:
            self.twin.button("DPadRight", eighths == 2)

    def unplug(self):
        self.mac.devices.remove(self)
        if self.twin:
            self.twin.unplug()
        self.mac.callbacks["removal"](None, 0, None, self.address)

    def _element(self, kind, page, usage, most, value):
        element = SimpleNamespace(type_id=ELEMENT, Type=kind, UsagePage=page, Usage=usage, LogicalMax=most, value=value)
        element.Cookie = ref(element)
        return element

    def _send(self, element, value):
        element.value = value
        for each in (self.vendors, element) if self.is_open else ():
            self.callback(None, 0, None, _value_of(each))


def _value_of(element):
    return ref(SimpleNamespace(type_id=VALUE, Element=element.Cookie, IntegerValue=element.value, Length=1))


class Apple:
    """As much of Objective-C as pyglet 3 needs to hear Apple's GameController, which shows the same pads again."""

    def __init__(self, cocoapy):
        class NSObject:
            alloc = classmethod(lambda kind: kind())

            def associate(self, name, value):
                setattr(self, name, value)

        self.observers = {}
        centre = SimpleNamespace(addObserver_selector_name_object_=lambda who, name, *_: self.observers.update({name: who}))  # fmt: skip
        classes = {"NSObject": NSObject, "NSNotificationCenter": SimpleNamespace(defaultCenter=lambda: centre)}
        darwin = SimpleNamespace(
            cocoapy=cocoapy, ObjCClass=lambda name: classes.get(name, mock.Mock()), ObjCInstance=lambda each: each,
            ns_to_py=lambda each: each, send_super=lambda each, _: each, objc_method=lambda _: lambda method: method,
            get_selector=str, AutoReleasePool=contextlib.nullcontext, PyObjectEncoding=b"@",
        )  # fmt: skip
        runtime = SimpleNamespace(get_callback_block=lambda callback, encoding: callback)
        self.modules = {"pyglet.libs.darwin": darwin, "pyglet.libs.darwin.cocoapy": cocoapy}
        self.modules["pyglet.libs.darwin.cocoapy.runtime"] = runtime

    def post(self, name, controller):
        getattr(self.observers[f"{name}:"], f"{name}_")(SimpleNamespace(object=lambda: controller))


class GameController:
    NAMES = {"South": "Button A", "East": "Button B", "DPadRight": "Direction Pad Right"}  # noqa: RUF012

    def __init__(self, apple):
        self._apple, self._controller = apple, mock.Mock(**{"haptics.return_value": None})
        self._buttons = {name: mock.Mock() for name in self.NAMES.values()}
        self._controller.physicalInputProfile.return_value = SimpleNamespace(
            buttons=self._buttons.copy, axes=dict, dpads=dict
        )
        apple.post("controllerConnected", self._controller)

    def button(self, name, down):
        if button := self._buttons.get(self.NAMES.get(name)):
            button.setValueChangedHandler_.call_args[0][0](button.ptr.value, float(down))

    def unplug(self):
        self._apple.post("controllerDisconnected", self._controller)


class Mac:
    IDS = (0x054C, 0x0CE6)  # a DualSense, which pyglet lists on Bluetooth only

    def __init__(self):
        import arcade  # while this is still Linux, for the window's sake
        import pyglet.input
        import pyglet.window.xlib
        from arcade.experimental import controller_window

        self.devices, self.callbacks, known = [], {}, {}

        def to_value(reference):
            thing = at(reference)
            return known[thing.type_id](reference) if hasattr(thing, "type_id") else thing

        def to_list(reference):
            return [to_value(ctypes.c_void_p(each)) for each in at(reference)]

        cocoapy = SimpleNamespace(
            CFSTR=ref, CFIndex=ctypes.c_long, CFTypeID=ctypes.c_ulong, CFAllocatorRef=ctypes.c_void_p,
            known_cftypes=known, kCFRunLoopDefaultMode=None, cftype_to_value=to_value, cfarray_to_list=to_list,
            cfset_to_set=lambda reference: set(to_list(reference)),
            cf=SimpleNamespace(CFRelease=id, CFRunLoopGetCurrent=lambda: 1, CFGetTypeID=lambda each: at(each).type_id),
        )  # fmt: skip
        self.apple = Apple(cocoapy)
        sys.modules |= self.apple.modules
        with (
            mock.patch("pyglet.lib.load_library", lambda **_: self._iokit()),
            mock.patch.object(ctypes.c_void_p, "in_dll", lambda library, name: name),
        ):
            controller_window.ControllerManager = importlib.import_module("pyglet.input.macos").ControllerManager
        pyglet.app.platform_event_loop  # noqa: B018
        pyglet.compat_platform = "darwin"
        arcade.Window.__init__ = mock.patch("pyglet.compat_platform", "linux")(arcade.Window.__init__)
        pyglet.input.controller.mapping_list = importlib.reload(pyglet.input.controller_db).mapping_list

    def pad(self, serial):
        pad = hid_pads.SonyPad(HidDevice(self, self.IDS, serial, 14, hid_pads.SonyPad.RESTS, 5))
        pad.device.twin = self.apple.observers and GameController(self.apple)
        return pad

    def joystick(self, rests):
        return hid_pads.Joystick(HidDevice(self, (0x1234, 0x5678), f"stick{len(self.devices)}", 24, rests, 4))

    def mouse_with_a_gamepad_mode(self):
        return HidDevice(self, (0x1234, 0x0002), "mouse", 5, (0, 0), 5, primary=2)

    def clear(self):
        for device in list(self.devices):
            device.unplug()

    def _iokit(self):
        def get_value(device, element, out):
            out._obj.value = _value_of(at(element))

        calls = {
            "DeviceGetTypeID": lambda: DEVICE, "ElementGetTypeID": lambda: ELEMENT, "ValueGetTypeID": lambda: VALUE,
            "ManagerCopyDevices": lambda _: ref([device.address for device in self.devices]),
            "ManagerRegisterDeviceMatchingCallback": lambda _, callback, __: self.callbacks.update(matching=callback),
            "ManagerRegisterDeviceRemovalCallback": lambda _, callback, __: self.callbacks.update(removal=callback),
            "DeviceGetProperty": lambda device, name: ref(at(device).properties.get(at(name))),
            "DeviceCopyMatchingElements": lambda device, *_: ref([each.Cookie for each in at(device).elements]),
            "DeviceConformsTo": lambda device, page, usage: (page, usage) == (1, at(device).usage),
            "DeviceRegisterInputValueCallback": lambda device, callback, _: setattr(at(device), "callback", callback),
            "DeviceOpen": lambda device, _: setattr(at(device), "is_open", True),
            "DeviceClose": lambda device, _: setattr(at(device), "is_open", False),
            "DeviceGetValue": get_value,
        }  # fmt: skip

        class IoKit:
            def __getattr__(self, name):
                short = name.removeprefix("IOHID")

                def call(*args):
                    return (
                        calls[short](*args)
                        if short in calls
                        else getattr(at(args[0]), short.partition("Get")[2] or "-", 0)
                    )

                setattr(self, name, call)
                return call

        return IoKit()

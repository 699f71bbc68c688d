"""SDL's own virtual pads."""

import ctypes
import importlib
import sys
import time
import warnings

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import sdl2

BUTTONS = ["South", "East", "West", "North", "Select", "Mode", "Start", "LeftStick", "RightStick", "LeftBumper", "RightBumper"]  # fmt: skip
AXES = ["LeftStickX", "LeftStickY", "RightStickX", "RightStickY", "LeftZ", "RightZ"]
RUMBLE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint16)


class Joystick:
    def __init__(self, sdl, rests, kind=sdl2.SDL_JOYSTICK_TYPE_FLIGHT_STICK, buttons=24, hats=1):
        self._sdl, self._speed = sdl, 0
        self._motors = RUMBLE(lambda _, strong, weak: setattr(self, "_speed", strong) or 0)
        about = sdl2.SDL_VirtualJoystickDesc(version=1, type=kind, naxes=len(rests), nbuttons=buttons, nhats=hats)
        about.vendor_id, about.product_id = sdl.IDS if kind == sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER else (0, 0)
        about.Rumble = ctypes.cast(self._motors, type(about.Rumble))
        sdl2.SDL_LockJoysticks()
        index = sdl2.SDL_JoystickAttachVirtualEx(about)
        self.handle = sdl2.SDL_JoystickOpen(index)
        for number, rest in enumerate(rests):
            sdl2.SDL_JoystickSetVirtualAxis(self.handle, number, round(32767 * rest))
        # Only an open one can be set. Afresh, it is a device that was resting there all along.
        sdl2.SDL_JoystickClose(self.handle)
        sdl2.SDL_FlushEvent(sdl2.SDL_JOYAXISMOTION)
        self.handle = sdl2.SDL_JoystickOpen(index)
        sdl2.SDL_UnlockJoysticks()
        sdl.attached.append(self)

    def button(self, number, down):
        sdl2.SDL_JoystickSetVirtualButton(self.handle, number, int(down))
        time.sleep(0.03)  # no thumb is quicker

    def axis(self, number, value):
        sdl2.SDL_JoystickSetVirtualAxis(self.handle, number, round(32767 * value) - (value == -1))

    def dpad(self, x, y):
        sdl2.SDL_JoystickSetVirtualHat(self.handle, 0, (y > 0) | (x > 0) << 1 | (y < 0) << 2 | (x < 0) << 3)

    def unplug(self):
        self._sdl.attached.remove(self)
        ids = [sdl2.SDL_JoystickGetDeviceInstanceID(index) for index in range(sdl2.SDL_NumJoysticks())]
        sdl2.SDL_JoystickDetachVirtual(ids.index(sdl2.SDL_JoystickInstanceID(self.handle)))
        sdl2.SDL_JoystickClose(self.handle)

    def strength(self):
        return self._speed / 0xFFFF


class Pad(Joystick):
    def __init__(self, sdl):
        super().__init__(sdl, [0, 0, 0, 0, -1, -1], sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 15, 0)

    def button(self, name, down):
        super().button(BUTTONS.index(name), down)

    def axis(self, name, value):
        super().axis(AXES.index(name), 2 * value - 1 if name.endswith("Z") else -value if name.endswith("Y") else value)

    def dpad(self, x, y):
        sdl2.SDL_LockJoysticks()
        for number, down in enumerate((y > 0, y < 0, x < 0, x > 0), 11):
            sdl2.SDL_JoystickSetVirtualButton(self.handle, number, down)
        sdl2.SDL_UnlockJoysticks()


class Sdl:
    IDS = (0x1234, 0x0003)

    def __init__(self):
        self.attached = []
        if sys.platform == "linux":  # a ControllerWindow needs a /dev/input
            importlib.import_module("fake_linux").Linux()
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_THREAD", b"1")
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def pad(self, serial):
        return Pad(self)

    def joystick(self, rests):
        return Joystick(self, rests)

    def clear(self):
        for each in list(self.attached):
            each.unplug()

"""Simulated devices under pyglet's real Controller and Joystick."""

import arcade  # noqa: F401  (it tells pyglet to open no hidden window)
from pyglet.input import base, controller

GUID = "030000005e040000aaaa000010010000"
LAYOUT = "a:b0,b:b1,x:b2,y:b3,leftx:a0,lefty:a1,dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8"


class Device(base.Device):
    connected = True

    def __init__(self, serial, trigger_range=(0, 255), guid=GUID):
        super().__init__(None, "Test pad")
        self.uniq, self.guid, self._event_queue = serial, guid, []
        self.buttons = [base.Button(None) for _ in range(6)]
        ranges = {"x": (-100, 100), "y": (-100, 100), "z": trigger_range, "hat_x": (-1, 1), "hat_y": (-1, 1)}
        self.axes = {name: base.AbsoluteAxis(name, *span, inverted=name == "hat_y") for name, span in ranges.items()}

    def get_controls(self):
        return [*self.buttons, *self.axes.values()]

    def get_guid(self):
        return self.guid


class Manager(base.ControllerManager):
    def __init__(self):
        self.controllers, self.joysticks = [], []

    def get_controllers(self):
        return list(self.controllers)

    def plug(self, serial, triggers="righttrigger:a2", **options):
        controller.add_mappings_from_string(f"{GUID},Test pad,{LAYOUT},{triggers},")
        self.controllers.append(pad := base.Controller(Device(serial, **options), controller.get_mapping(GUID)))
        self.dispatch_event("on_connect", pad)
        return pad.device

    def unplug(self, device):
        pad = next(pad for pad in self.controllers if pad.device is device)
        self.controllers.remove(pad)
        self.dispatch_event("on_disconnect", pad)

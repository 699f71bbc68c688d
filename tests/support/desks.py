"""A real window that the test drives event by event. It is in the test's own process, so it is cheap."""

import pytest

SYMBOLS = {"Down": "DOWN", "Up": "UP", "Left": "LEFT", "Right": "RIGHT", "Enter": "ENTER", "Escape": "ESCAPE", " ": "SPACE"}  # fmt: skip


class Desk:
    def __init__(self):
        import arcade

        from floptle_arcade import InputMap, attach

        self.window = arcade.Window(640, 480, visible=False, antialiasing=False, resizable=True)
        self.window._enable_event_queue = False
        self.system = attach(self.window, InputMap.starter())
        self.send = self.window.dispatch_event
        self.slow = False  # True to put no frame between events

    def show(self, view):
        self.window.show_view(view)
        self.frames()
        return view

    def frames(self, count=1, draw=False):
        for _ in range(count):
            self.send("on_fixed_update", 1 / 60)
            self.send("on_update", 1 / 60)
            if draw:
                self.window.switch_to()
                self.send("on_draw")
        return self

    def do(self, *event):
        self.send(*event)
        return self if self.slow else self.frames(2)

    def keys(self, *keys):
        from arcade import key as symbols

        for key in keys:
            symbol = getattr(symbols, SYMBOLS.get(key, key.upper()))
            self.do("on_key_press", symbol, 0)
            if len(key) == 1 or key == "Enter":
                self.do("on_text", key.replace("Enter", "\r"))
            self.do("on_key_release", symbol, 0)
        return self

    def point(self, x, y):
        return self.do("on_mouse_motion", x, y, 1, 1)

    def click(self, x, y):
        return self.do("on_mouse_press", x, y, 1, 0).do("on_mouse_release", x, y, 1, 0)

    def pad(self, *buttons, pad="1"):
        from floptle_arcade import PadButton

        self.system.raw.connect_pad(pad)
        for button in buttons:
            for change in (self.system.raw.press, self.system.raw.release):
                change(PadButton(button), pad)
                self.frames()
        return self

    def tilt(self, axis, value, pad="1"):
        from floptle_arcade import PadAxis

        self.system.raw.connect_pad(pad)
        self.system.raw.move_axis(PadAxis(axis), value, pad)
        return self

    def colour_at(self, x, y):
        import arcade

        self.frames(draw=True)
        return tuple(arcade.get_pixel(round(x), round(y)))[:3]


@pytest.fixture
def desk(display):
    made = Desk()
    yield made
    made.window.close()

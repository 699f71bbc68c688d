"""A game in a real window that binds every control of a pad, for the tests that are marked `back_ends`."""

import time
import warnings

import arcade
import pyglet
import pytest
from back_ends import SYSTEM

from floptle_arcade import Action, Axis1, Axis2, InputMap, InputView, PadAxis, PadButton, Stick
from floptle_arcade.window import hook_of

DPAD = {"DPadUp": (0, 1), "DPadDown": (0, -1), "DPadLeft": (-1, 0), "DPadRight": (1, 0)}
BUTTONS = [each.value for each in PadButton if each.value not in DPAD and "Trigger" not in each.value]
MAP = InputMap(
    [Action(each.value, [f"Pad:{each.value}"]) for each in PadButton],
    [Axis1(each.value, [f"Pad:{each.value}"]) for each in PadAxis],
    [Axis2("Move", [Stick(None, "LeftStickX", "LeftStickY", deadzone=0.02)])],
    players=2,
)
PATIENCE = 30  # seconds, before a test is given up


class Game(InputView):
    def __init__(self, kind=arcade.Window, **options):
        self.presses, self.releases = {1: [], 2: []}, []
        super().__init__(MAP, window=kind(64, 64, visible=False, antialiasing=False), **options)
        self.window._enable_event_queue = False
        self.window.show_view(self)
        self.system = self.input_system

    def on_fixed_update(self, delta_time):
        for number, presses in self.presses.items():
            presses += self.input.player(number).presses()
        names = [name for name in BUTTONS if self.input.just_released(name)]
        self.releases += [(name, "cut" if self.input.interrupted(name) else "up") for name in names]

    def frame(self):
        pyglet.app.platform_event_loop.step(0.002)
        for event in ("on_update", "on_fixed_update"):
            self.window.dispatch_event(event, 1 / 60)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while self.frame() or not condition():
            assert time.monotonic() < deadline, (
                f"Held: {self.held()}. Presses: {self.presses}. Pads: {self.system.pads}"
            )
            time.sleep(0.002)
        return self

    def search(self):
        """Until all that is plugged in has been found. Gives the pads that Steam hides."""
        self.frame()
        hidden = hook_of(self.window).pads.finish_searching()
        self.frame()
        return hidden

    def held(self, player=1):
        me = self.input.player(player)
        tilts = {each.value: round(me.axis1(each.value), 1) for each in PadAxis}
        return {each.value: 1 for each in PadButton if me.pressed(each.value)} | {k: v for k, v in tilts.items() if v}

    def holds(self, player=1, **controls):
        return self.until(lambda: self.held(player) == controls)

    def plug(self, serial="a"):
        return self._plugged(lambda: SYSTEM.pad(serial))

    def plug_joystick(self, rests=(0, 0, 1)):
        return self._plugged(lambda: SYSTEM.joystick(rests))

    def unplug(self, pad):
        self._plugged(pad.unplug, -1)

    def _plugged(self, change, more=1):
        count, pad = len(self.system.pads), change()
        self.until(lambda: len(self.system.pads) == count + more)
        return pad


@pytest.fixture
def start(caplog):
    games = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pyglet's, about devices that it cannot map
        yield lambda *args, **options: games.append(Game(*args, **options)) or games[-1]
    for game in games:
        game.window.close()
    SYSTEM.clear()


@pytest.fixture
def game(start):
    return start()

import pytest

from floptle_arcade import MENU, Device, InputNode
from floptle_arcade.testing import Playtest


class Watcher(InputNode):
    """Notes the time of each frame in which a gesture is true."""

    def __init__(self, read):
        self.read, self.times, self.clock = read, [], 0

    def on_update(self, delta_time):
        self.clock += delta_time
        if self.read(self.input):
            self.times.append(round(self.clock, 2))


def watch(read, fps=100):
    game = Playtest(fps=fps)
    return game, game.add(Watcher(read)).times


@pytest.mark.parametrize(("held", "taps"), [(0, 1), (0.25, 1), (0.26, 0)])
def test_a_tap_is_a_short_hold(held, taps):
    game, times = watch(lambda me: me.tapped("Jump"))
    game.press("Space").run(held).release("Space").run(1)
    assert len(times) == taps


@pytest.mark.parametrize("fps", [10, 100, 500])
def test_a_long_press_fires_once_at_any_frame_rate(fps):
    game, times = watch(lambda me: me.long_pressed("Jump"), fps)
    assert game.press("Space").run(0.2).input.long_press_progress("Jump") == pytest.approx(0.5)
    game.run(2)
    assert times == [0.4]


def test_forty_quick_taps_are_twenty_double_taps_and_slow_ones_none():
    game, times = watch(lambda me: me.double_tapped("Jump"))
    for gap in [0.1] * 39 + [0.31] * 4:
        game.tap("Space").run(gap)
    assert times == [round(0.11 + 0.2 * count, 2) for count in range(20)]


@pytest.mark.parametrize("read", [lambda me: me.repeated("Jump"), lambda me: me.repeated_direction("Fly").x == 1])
def test_repeat_comes_at_once_after_half_a_second_and_then_ten_times_a_second(read):
    game, times = watch(read)
    game.press("Space").run(0.75).release("Space").run(1)
    assert times == [0.01, 0.5, 0.6, 0.7]


def test_a_wobbling_stick_is_one_step():
    game, times = watch(lambda me: me.repeated_direction("Navigate").y)
    for tilt in (0.6, 0.55, 0.6, 0.55, 0.6):
        game.tilt("Pad:LeftStickY", tilt).run(0.02)
    assert len(times) == 1


def test_toggle_and_the_length_of_a_hold():
    game = Playtest(fps=100)
    assert game.press("KeyC").run(0.3).input.toggled("Crouch") and game.input.released_after("Crouch") is None
    assert game.release("KeyC").press("KeyC").run(frames=1).input.released_after("Crouch") == pytest.approx(0.3)
    assert not game.input.toggled("Crouch")


@pytest.mark.parametrize(
    "end",
    [Playtest.lose_focus, lambda game: game.system.contexts.push(MENU), lambda game: game.input.cancel_gestures()],
)
def test_an_interrupted_or_cancelled_hold_completes_nothing(end):
    reads = ("tapped", "double_tapped", "long_pressed", "released_after")
    game, times = watch(lambda me: any(getattr(me, read)("Jump") for read in reads))
    end(game.press("Space").run(0.05))
    game.run(0.05).system.contexts.pop("menu")
    game.release("Space").run(0.05).press("Space").run(0.05)
    end(game)
    game.run(1)
    assert times == []


def test_cancelling_in_a_frame_reaches_the_tick_that_has_yet_to_see_the_press():
    game = Playtest(fps=240)
    game.press("Space").run(frames=1).input.cancel_gestures("Jump")
    game.run(1).system.resolve_tick(1 / 60)
    assert game.input.pressed("Jump") and game.input.long_press_progress("Jump") == 0


def test_drift_and_a_nudge_do_not_change_the_last_device():
    game = Playtest()
    assert game.tilt("Pad:LeftStickX", 0.2).run(frames=1).input.last_device is Device.KEYBOARD
    assert game.tilt("Pad:LeftStickX", 0.9).move_mouse(1, 0).run(frames=1).input.last_device is Device.PAD
    assert game.move_mouse(30, 0).tilt("Pad:LeftStickX", 0.88).run(frames=1).input.last_device is Device.KEYBOARD


@pytest.mark.parametrize(("vendor", "hints"), [("5e04", ["A", "RT"]), ("4c05", ["Cross", "R2"]), ("7e05", ["B", "ZR"])])
def test_hints_use_the_names_on_the_players_pad(vendor, hints):
    game = Playtest().plug(model=f"03000000{vendor}0000c405000011010000").tap("Pad:North").run(frames=1)
    assert [game.input.hint(name) for name in ("Jump", "Fire", "Move")] == [*hints, "Left Stick"]
    assert game.input.hint("Move", Device.KEYBOARD) == "W A S D"

import logging
import math
import tracemalloc

import pytest
from words import Listener, passthrough, state

from floptle_arcade import (
    MENU,
    Accel,
    Action,
    Analog,
    Axis1,
    Axis2,
    Binding,
    GameplayNode,
    InputMap,
    InputSystem,
    Key,
    Keys1,
    Keys2,
    MouseMotion,
    PadAxis,
    UnknownNameError,
)  # fmt: skip
from floptle_arcade.testing import Playtest

WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")


@pytest.mark.parametrize("fps", [7, 30, 144, 1000])
def test_taps_are_counted_in_both_domains_at_any_frame_rate(fps):
    game = Playtest(fps=fps)
    listener = game.add(Listener())
    for _ in range(20):
        game.tap("KeyC", "KeyC").run(frames=1)
    game.run(0.2)
    assert listener.ticked.count("Crouch") == listener.framed.count("Crouch") == 40


def test_losing_focus_in_a_chord_does_not_press_the_plain_action():
    game = Playtest(InputMap([Action("Next", ["Tab"]), Action("Previous", ["Shift+Tab"])]))
    game.press("ShiftLeft").release("ShiftLeft").press("Tab", "ShiftLeft").run(ticks=1).lose_focus().run(ticks=1)
    assert (state(game.input, "Next"), state(game.input, "Previous")) == ("", "release interrupted")


def test_ctrl_and_the_wheel_is_not_also_the_wheel():
    game = Playtest(InputMap([Action("Bigger", ["Control+Mouse:WheelUp"])], [Axis1("Zoom", ["Mouse:ScrollY"])]))
    game.press("ControlLeft").scroll(2).release("ControlLeft").scroll(1).run(ticks=1)
    assert (game.input.presses(), game.input.axis1("Zoom")) == (["Bigger", "Bigger"], 1)


def test_a_triggers_button_and_axis_serve_one_context():
    game = Playtest(InputMap([Action("Fire", ["Pad:RightZ"]), Action("Page", ["Pad:RightTrigger"])]))
    game.system.contexts.push(passthrough("hud", 1, "Page"))
    assert game.press("Pad:RightZ", "Pad:RightTrigger").run(ticks=1).input.presses() == ["Page"]


def test_a_trigger_from_code_obeys_contexts():
    game = Playtest()
    game.system.trigger("Jump")
    assert state(game.run(ticks=1).input, "Jump") == "press release"
    game.system.contexts.push(MENU)
    game.system.trigger("Jump")
    assert state(game.run(ticks=1).input, "Jump") == ""


def test_keys_speed_up_once_held_and_a_stick_does_not():
    keys = Keys1("KeyA", "KeyD", accel=Accel(after=0.2, factor=3))
    game = Playtest(InputMap(axes1=[Axis1("Run", [keys, Analog("Pad:LeftStickX")])]))
    assert [game.press("KeyD").run(ticks=count).input.axis1("Run") for count in (11, 1)] == [1, 3]
    assert game.release("KeyD").press("KeyD").run(ticks=1).input.axis1("Run") == 1
    assert game.release("KeyD").tilt("Pad:LeftStickX", 1).run(1).input.axis1("Run") == 1


@pytest.mark.parametrize("fps", [20, 60, 500])
def test_smoothing_is_the_same_at_any_frame_rate_and_comes_to_rest(fps):
    game = Playtest(InputMap(axes2=[Axis2("Move", [WASD], smoothing=0.2)]), fps=fps)
    assert game.press("KeyD").run(0.2).input.axis2("Move").x == pytest.approx(1 - 1 / math.e)
    assert game.release("KeyD").run(4).input.axis2("Move") == (0, 0)


@pytest.mark.parametrize("smoothing", [0, 0.1])
@pytest.mark.parametrize("fps", [30, 144])
def test_offset_and_velocity_add_up_for_mouse_and_keys_together(fps, smoothing):
    game = Playtest(InputMap(axes2=[Axis2("Look", [MouseMotion(0.5), WASD], smoothing=smoothing)]), fps=fps)
    game.move_mouse(40, 0).press("KeyD")
    total = 0
    for frame in range(3 * fps):
        offset, velocity = (
            (game.release("KeyD") if frame == fps else game).run(frames=1).input.offset_and_velocity("Look")
        )
        total += offset.x + velocity.x / fps
    assert total == pytest.approx(21, abs=1e-3)


def test_the_pointer_beats_keys_once_it_has_a_place_even_in_the_centre():
    game = Playtest(InputMap(axes1=[Axis1("Paddle", [Keys1("KeyA", "KeyD"), "Pointer:X"])]), size=(200, 100))
    assert (game.press("KeyD").run(frames=1).input.axis1("Paddle"), game.input.pointer) == (1, None)
    assert (game.point_at(100, 75).run(frames=1).input.axis1("Paddle"), game.input.pointer_moved) == (0, True)
    game.point_at(110, 75).lose_focus().run(frames=2)
    assert (game.input.axis1("Paddle"), game.input.pointer.y, game.input.pointer_moved) == (
        pytest.approx(0.1),
        0.5,
        False,
    )


def test_raw_polls_ignore_contexts_and_take_short_names():
    game = Playtest()
    hero = game.add(GameplayNode())
    game.system.contexts.push(MENU)
    game.press("KeyW", "ShiftRight").tap("Mouse:Left").run(ticks=1)
    assert hero.input.key("w") and hero.input.key(Key.SHIFT) and hero.input.key_just_released("Mouse:Left")
    assert not game.run(ticks=1).input.key_just_pressed("w")


def test_a_name_of_the_wrong_kind_says_how_to_read_it(caplog):
    with pytest.raises(UnknownNameError, match=r"2D axis.*axis2\(\)"):
        Playtest().input.pressed("Move")
    lenient = InputSystem(InputMap(), strict=False).player(1)
    with caplog.at_level(logging.WARNING):
        assert [lenient.axis2("Aim") for _ in range(3)] == [(0, 0)] * 3
    assert len(caplog.records) == 1


def test_a_devices_nonsense_reads_as_something_sane():
    game = Playtest().tilt("Pad:LeftStickX", math.nan).tilt("Pad:LeftStickY", 7).tilt("Pad:RightZ", -3)
    game.move_mouse(math.inf, math.nan).run(ticks=1)
    assert (game.input.axis2("Move"), game.input.axis2("LookFree"), game.input.pressed("Fire")) == (
        (0, 1),
        (0, 0),
        False,
    )


@pytest.mark.parametrize(("mistake", "error", "says"), [
    (lambda system: system.resolve_tick(-1), ValueError, "0 or more"),
    (lambda system: system.resolve_frame(math.nan), ValueError, "0 or more"),
    (lambda system: system.player(0), ValueError, "count from 1"),
    (lambda system: system.player(2), ValueError, "no player 2"),
    (lambda system: system.raw.press(32), TypeError, r"Key\.SPACE"),
    (lambda system: system.player(1).key(32), TypeError, r"Key\.SPACE"),
    (lambda system: system.raw.move_axis(PadAxis.LEFT_Z, "far", "pad"), TypeError, "number"),
    (lambda system: system.contexts.push("menu"), TypeError, "takes a Context"),
    (lambda system: system.contexts.push(passthrough("hud", 1, "Puase")), UnknownNameError, "Pause"),
    (lambda system: setattr(system, "map", "input.ron"), TypeError, r"InputMap\.load"),
    (lambda system: Binding("Ctrl+S"), ValueError, "Control"),
])  # fmt: skip
def test_a_mistake_says_what_to_do_and_the_system_plays_on(mistake, error, says):
    game = Playtest()
    with pytest.raises(error, match=says):
        mistake(game.system)
    assert state(game.press("Space").run(ticks=1).input, "Jump") == "press held"


def test_memory_is_flat_while_ticks_never_resolve_and_edges_still_balance():
    system = InputSystem(InputMap([Action("Jump", ["Space"])]))

    def tap(times):
        for _ in range(times):
            system.raw.press(Key.SPACE)
            system.raw.release(Key.SPACE)
            system.resolve_frame(0.01)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        assert -tap(3000) + tap(20_000) < 30_000
    finally:
        tracemalloc.stop()
    system.raw.press(Key.SPACE)
    system.resolve_tick(0.01)
    assert state(system.player(1), "Jump") == "press held release"

"""Corners of the rules that ordinary play does not reach."""

import gc
import weakref

import pytest
from bare_game import DT, map_of, play

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, DebugOverlay, Key, Motion, NetInput
from floptle_arcade.system import parts_of
from floptle_arcade.testing import Playtest
from tests.rules.test_rules_of_rollback import IDLE, MAP, Side


@pytest.mark.parametrize("key", [Key.A, Key.B, Key.F24])
def test_a_polled_release_shows_in_one_pass_only(key):
    game = play().press(key.value).tick(3).release(key.value)
    assert [game.tick().me.key_just_released(key) for _ in range(3)] == [True, False, False]


def test_a_stopped_clock_makes_up_no_polled_press():
    game = play(Jump="Space").tap("Space")
    engine = parts_of(game.system).engine
    engine.forget_unpublished(engine.tick)
    assert game.tick().me.presses() == [] and not any(map(game.me.key_just_pressed, Key))


@pytest.mark.parametrize("version", [0, 3])
def test_any_other_wire_version_is_named(version):
    with pytest.raises(ValueError, match=f"wire version {version}"):
        NetInput.from_bytes(bytes([version]) + IDLE[1:], MAP)


def test_the_overlay_lists_a_name_once_though_it_binds_the_key_twice():
    game = Playtest(map_of(Action("Jump", ["Space", Binding("Space", threshold=0.7)])))
    overlay = game.add(DebugOverlay())
    assert game.press("Space").run(frames=1) and overlay.lines().count("Jump: read") == 1


def test_the_last_of_several_bindings_keeps_its_travel_when_it_is_retuned():
    def zoom(sensitivity):
        return Axis1("Zoom", ["Pad:LeftZ", "Pad:RightZ", Analog("Mouse:ScrollY", sensitivity=sensitivity)])

    game = play(zoom(1))
    game.raw.scroll(0, 3)
    game.system.map = map_of(zoom(2))
    assert game.tick().me.axis1("Zoom") == 6


@pytest.mark.parametrize("notches", [-1, 1])
def test_smoothed_travel_is_paid_out_in_full_and_then_stops(notches):
    game, paid = play(Axis1("Zoom", ["Mouse:ScrollY"], smoothing=DT / 4)), []
    game.raw.scroll(0, notches)
    for _ in range(20):
        paid.append(game.tick().me.offset_and_velocity("Zoom")[0])
    assert sum(paid) == pytest.approx(notches) and paid[-1] == 0


@pytest.mark.parametrize("ticks", [4, 5])
def test_a_player_who_joins_late_has_no_directions_from_before(ticks):
    game = play().tick(ticks)
    game.system.map = map_of(Axis2("Move"), Motion("wait", [5, 5], 9), players=2)
    assert [game.tick().me.player(2).motion("wait") for _ in range(2)] == [False, True]


def test_a_session_keeps_no_state_that_a_rollback_cannot_reach():
    class State(tuple):
        def __new__(cls, story):
            made = super().__new__(cls, story)
            made.mark = type("Mark", (), {})()
            marks.add(made.mark)
            return made

    side, marks = Side().meet(), weakref.WeakSet()
    for _ in range(40):
        side.story = State(side.story)
        side.keep_step(1)
    gc.collect()
    assert len(marks) <= 3

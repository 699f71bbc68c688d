"""What a game can show of a hold, and the times that a player can choose."""

import arcade
import pytest
from pytest import approx

from floptle_arcade import (
    Action,
    Binding,
    GameplayNode,
    GameplayView,
    InputMap,
    InputSystem,
    MapError,
    Menu,
    NetInput,
    PlayerSettings,
    Profiles,
    Prompt,
    Style,
)
from floptle_arcade.testing import Playtest
from tests.rebinding.test_rebinding import Player

MAP = InputMap([
    Action("Use", [Binding("KeyX", press="Long"), "KeyU", Binding("Control+KeyB", press="Long")]),
    Action("Reload", [Binding("KeyX", press="Tap")]),
    Action("Shoot", [Binding("KeyT", press="Turbo")]),
], players=2).with_defaults(InputMap.starter())  # fmt: skip


class Watcher(GameplayNode):
    def on_ready(self):
        self.progress, self.longs, self.presses = [], 0, []

    def on_fixed_update(self, delta_time):
        self.progress.append(self.input.long_press_progress("Use"))
        self.longs += self.input.long_pressed("Use")
        self.presses += self.input.presses()


def watched(settings=None, **options):
    game = Playtest(MAP, **options)
    game.system.set_settings(settings or PlayerSettings())
    return game, game.add(Watcher())


@pytest.mark.parametrize("fps", [7, 60, 144])
@pytest.mark.parametrize(("control", "hold", "ticks"), [("KeyX", 0.4, 24), ("KeyX", 1, 60), ("Control+KeyB", 0.2, 12), ("KeyU", 1, 24)])  # fmt: skip
def test_the_progress_fills_evenly_stays_full_and_is_one_long_press(fps, control, hold, ticks):
    game, watcher = watched(PlayerSettings(hold_time=hold), fps=fps)
    game.press(control).run(ticks=100).release(control).run(ticks=1)
    assert watcher.progress == approx([*(min(1, tick / ticks) for tick in range(1, 101)), 0], abs=1e-6)
    assert (watcher.longs, watcher.presses.count("Use")) == (1, 1)


def test_a_hold_that_is_under_way_is_no_press_and_has_no_strength_and_a_menu_empties_it():
    game, watcher = watched()
    me = watcher.input
    game.press("KeyX").run(0.2)
    assert (me.long_press_progress("Use"), me.pressed("Use"), me.strength("Use")) == (approx(0.5), False, 0)
    assert me.long_press_progress("Use", after=1) == 0
    menu = game.add(Menu("Paused", ["Resume"]))
    assert game.run(1) and me.long_press_progress("Use") == 0
    menu.close()
    assert game.run(1) and (me.long_press_progress("Use"), watcher.longs) == (0, 0)
    assert game.release("KeyX").press("KeyX").run(1) and me.strength("Use") == 1


def test_a_long_press_that_begins_and_ends_within_one_frame_still_counts_in_it():
    game = Playtest(MAP, fps=1)
    game.press("KeyX").run(ticks=30).release("KeyX").run(frames=1)
    assert game.input.long_pressed("Use") and not game.run(frames=1).input.long_press_progress("Use")


def test_a_peer_with_another_hold_time_sees_the_same_progress():
    game, peer = Playtest(MAP).press("KeyX"), InputSystem(MAP)
    peer.set_settings(PlayerSettings(hold_time=3))
    for _ in range(12):
        peer.apply_tick(1 / 60, [NetInput.from_bytes(each.to_bytes(), MAP) for each in game.system.sample_tick(1 / 60)])
    assert peer.player(1).long_press_progress("Use") == approx(0.5)


@pytest.mark.parametrize(("hold", "seconds", "press"), [(1, 0.5, "Reload"), (1, 1.1, "Use"), (0.1, 0.2, "Use"), (0.1, 0.05, "Reload")])  # fmt: skip
def test_at_any_hold_time_a_press_is_a_tap_or_a_hold_and_never_both(hold, seconds, press):
    game, watcher = watched(PlayerSettings(hold_time=hold))
    game.press("KeyX").run(seconds).release("KeyX").run(1)
    assert watcher.presses == [press]


def test_each_player_has_their_own_turbo_rate():
    game, first = watched(PlayerSettings(turbo_rate=4))
    second = game.add(Watcher(), 2)
    game.press("KeyT").run(1.95)
    assert (len(first.presses), len(second.presses)) == (8, 20)


def test_the_player_sets_both_on_the_controls_screen_and_has_them_after_a_restart(tmp_path):
    player = Player("pad", InputMap(MAP.actions).with_defaults(InputMap.starter()))
    Profiles(player.game.system, "Game", folder=tmp_path)
    player.choose("Settings").choose("+", "Hold time").choose("-", "Turbo rate")
    Profiles(restarted := InputSystem(MAP), "Game", folder=tmp_path)
    assert restarted.settings() == PlayerSettings(hold_time=0.5, turbo_rate=9)
    for wrong in ({"hold_time": 0}, {"turbo_rate": 1000}):
        with pytest.raises(MapError, match="must be from"):
            PlayerSettings(**wrong)


def test_a_prompt_has_a_ring_that_fills_clockwise(desk):
    desk.system.defaults = MAP
    prompt = desk.show(GameplayView()).add_child(Prompt("Use", x=100, y=100, align="center"))
    radius, accent = prompt.width / 2 - 2, Style().accent

    def lit():
        return [desk.colour_at(100 + way * radius, 100) == accent for way in (1, -1)]

    assert lit() == [False, False]
    desk.do("on_key_press", arcade.key.X, 0).frames(8)
    assert lit() == [True, False]
    assert desk.frames(20) and lit() == [True, True]
    assert desk.do("on_key_release", arcade.key.X, 0) and lit() == [False, False]

"""Choosing and deleting profiles, files that were typed by hand, and updates that meet the player's changes."""

import re
import shutil
from pathlib import Path

import pytest
from bare_game import WASD, map_of

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, InputSystem, Keys2, PlayerSettings, Press, Profiles
from floptle_arcade.rebinding.profiles import ScriptProfiles

MAP = map_of(Jump="Space", Fire="KeyF")


@pytest.fixture
def start(tmp_path):
    def start(input_map=MAP):
        Profiles(system := InputSystem(input_map), "Game", folder=tmp_path)
        return system

    return start


def test_deleting_a_profile_changes_the_one_in_use_only_if_it_is_that_one(start):
    profiles = start().profiles
    for name in ("Zed", "Amy", "Bob"):
        profiles.use(name)
    for name, left, current in (
        ("zed", ["Amy", "Bob"], "Bob"),
        ("Nobody", ["Amy", "Bob"], "Bob"),
        ("Bob", ["Amy"], "Default"),
    ):
        profiles.delete(name)
        assert (profiles.names, profiles.current, start().profiles.current) == (["Default", *left], current, current)


@pytest.mark.parametrize(
    ("text", "current"), [("Amy\r\n", "Amy"), (" amy ", "Amy"), ("Gone", "Default"), ("", "Default")]
)
def test_the_game_starts_in_the_last_profile_however_its_name_was_typed(start, tmp_path, text, current):
    start().profiles.use("Amy")
    (tmp_path / "current.txt").write_bytes(text.encode())
    assert start().profiles.current == current


def test_a_name_may_have_64_bytes(start):
    start().profiles.use("é" * 32)
    with pytest.raises(ValueError, match="1 to 64 bytes"):
        start().profiles.use("é" * 32 + "a")


def test_changing_the_profile_ends_a_rebind_and_a_choice_that_cannot_be_saved_is_told(start, tmp_path):
    system = start()
    system.start_rebind("Jump")
    (tmp_path / "current.txt").mkdir()
    system.profiles.use("Amy")
    assert (system.rebinding, system.profiles.current) == (False, "Amy")
    assert "could not be saved" in system.profiles.problem


def test_the_game_may_put_its_own_words_in_the_problem_or_dismiss_it(start, tmp_path):
    (tmp_path / "Default.ron").write_text("Profile(settings: 5)")
    profiles = start().profiles
    assert "could not be read" in profiles.problem
    for words in ("Ask a grown-up.", None):
        profiles.problem = words
        assert profiles.problem == words


def test_damage_is_told_even_if_a_save_comes_first_and_then_no_more(start, tmp_path):
    (tmp_path / "Default.ron").write_text("Profile(")
    system = start()
    for told in (True, False):
        system.profiles.save()
        assert bool(system.profiles.problem) == told


@pytest.mark.parametrize(("version", "is_sound"), [(0, False), (1, True), (2, True)])
def test_a_version_that_never_was_is_damage_and_the_players_comments_outlive_a_save(start, tmp_path, version, is_sound):
    (file := tmp_path / "Default.ron").write_text(f"// Mine\nProfile(version: {version})")
    system = start()
    assert (system.profiles.problem is None) == is_sound
    system.set_settings(PlayerSettings(rumble=0.5))
    assert file.read_text().startswith("// Mine\nProfile(\n    version: 2,")


@pytest.mark.parametrize(
    "slip", [("Profile(", "Profile(("), ("version: 2", "version 2"), ("settings: [", "settings: [[")]
)
def test_a_slip_outside_the_entries_costs_no_player_their_controls_or_their_updates(start, tmp_path, slip):
    system = start(map_of(players=3, Jump="Space"))
    system.set_binding("Jump", 0, Binding("KeyJ"), 2)
    system.set_settings(PlayerSettings(rumble=0.5), 3)
    (file := tmp_path / "Default.ron").write_text(file.read_text().replace(*slip))
    system = start(map_of(players=3, Jump="Space Pad:South"))
    keys = [[str(each) for each in system.bindings("Jump", player)] for player in (1, 2, 3)]
    assert keys == [["Space", "Pad:South"], ["KeyJ", "Pad:South"], ["Space", "Pad:South"]]
    assert [system.settings(player).rumble for player in (1, 2, 3)] == [1, 1, 0.5]


def after_update(before, mine, after):
    """Jump's controls, once the player has made the first into the second and the game has made it the third."""
    system = InputSystem(map_of(Jump=before))
    for slot, control in enumerate(mine.split()):
        system.set_binding("Jump", slot, Binding(control))
    for _ in before.split()[len(mine.split()) :]:
        system.clear_binding("Jump", len(mine.split()))
    system.defaults = map_of(Jump=after)
    return " ".join(map(str, system.bindings("Jump")))


@pytest.mark.parametrize(("before", "mine", "after", "result"), [
    ("KeyA KeyB", "KeyJ KeyB", "KeyB KeyA", "KeyB KeyJ"), ("KeyA KeyB", "KeyA KeyJ", "KeyX KeyY", "KeyX KeyJ"),
    ("KeyA KeyB", "KeyB KeyA", "KeyA KeyB KeyC", "KeyB KeyA KeyC"), ("KeyA KeyB", "KeyA", "KeyA KeyY KeyZ", "KeyA KeyZ"),
    ("KeyA", "KeyJ", "KeyA KeyJ", "KeyJ"), ("KeyA", "KeyA KeyJ", "KeyJ", "KeyJ"), ("KeyA", "KeyJ", "Pad:South", "Pad:South KeyJ"),
    ("KeyA KeyB", "KeyA KeyB KeyJ", "KeyB", "KeyB KeyJ"), ("KeyA", "Pad:West", "KeyB Pad:South", "Pad:West Pad:South"),
    ("Control+KeyA", "Control+KeyJ", "Alt+KeyA", "Control+KeyJ"),
])  # fmt: skip
def test_an_update_and_the_player_each_keep_their_own_changes_and_no_control_is_doubled(before, mine, after, result):
    assert after_update(before, mine, after) == result


def test_an_update_keeps_the_players_smoothing_or_else_brings_its_own():
    def axes(seconds):
        return map_of(*(Axis1(name, [Analog("Pad:LeftZ")], smoothing=seconds) for name in ("Mine", "Theirs")))

    system = InputSystem(axes(0.1))
    system.set_smoothing("Mine", 0.5)
    system.set_binding("Theirs", 0, Analog("Pad:RightZ"))
    system.defaults = axes(0.2)
    assert [axis.smoothing for axis in system.map.axes1] == [0.5, 0.2]


def test_a_name_that_has_become_an_axis_has_its_default_and_the_rebind_waits_for_the_action_to_return(start):
    start().set_binding("Jump", 0, Binding("KeyJ"))
    system = start(changed := map_of(Axis2("Jump", [WASD]), Fire="KeyF"))
    assert system.map == changed
    system.set_press("Fire", Press.TOGGLE)
    assert start().bindings("Jump") == [Binding("KeyJ")]


def test_a_direction_does_not_get_a_new_key_that_the_player_uses_for_another_and_they_are_told(start):
    start(map_of(Axis2("Move", [WASD]))).set_binding("Move", 0, Keys2("KeyX", "KeyS", "KeyA", "KeyD"))
    system = start(map_of(Axis2("Move", [Keys2("KeyW", "KeyX", "KeyA", "KeyD")])))
    assert system.profiles.problem == "Move did not get its new control, as you already use that."


def test_a_new_action_loses_each_of_the_players_keys_and_keeps_its_others(start):
    system = start()
    for name, key in (("Jump", "KeyA"), ("Fire", "KeyB")):
        system.set_binding(name, 0, Binding(key))
    system = start(map_of(Action("Dash", ["KeyA", "KeyB", "KeyC", "Shift+KeyA"]), Jump="Space", Fire="KeyF"))
    assert [str(each) for each in system.bindings("Dash")] == ["KeyC", "Shift+KeyA"]


def test_a_player_who_comes_back_with_a_larger_map_has_their_settings(start):
    start(two := map_of(players=2, Jump="Space")).set_settings(PlayerSettings(rumble=0.5), 2)
    system = start()
    system.defaults = two
    assert [system.settings(player).rumble for player in (1, 2)] == [1, 0.5]


@pytest.mark.parametrize(("how", "follows"), [(shutil.move, True), (shutil.copy2, False)])
def test_the_controls_of_a_game_with_no_name_follow_its_script_when_it_is_moved_but_not_a_copy(tmp_path, how, follows):
    def start_at(script):
        ScriptProfiles(system := InputSystem(MAP), script, False)
        return system

    (script := tmp_path / "game.py").write_text("pass")
    start_at(script).set_binding("Jump", 0, Binding("KeyJ"))
    (tmp_path / "elsewhere").mkdir()
    moved = start_at(Path(how(script, tmp_path / "elsewhere")))
    assert moved.bindings("Jump") == [Binding("KeyJ" if follows else "Space")]


def test_a_menus_name_that_has_another_key_does_not_get_the_players_either(start):
    start(map_of(Jump="Space", Pause="Escape")).set_binding("Jump", 0, Binding("KeyP"))
    assert start(map_of(Jump="Space", Pause="Escape KeyP")).bindings("Pause") == [Binding("Escape")]


@pytest.mark.parametrize(("players", "second"), [("", "Space"), ("players: 999,", "Space"), ("players: 2,", "KeyJ")])
def test_what_is_left_of_a_damaged_file_is_for_as_many_players_as_it_says(start, tmp_path, players, second):
    start().set_binding("Jump", 0, Binding("KeyJ"))
    text = re.sub(r"players: \d+,", "", (file := tmp_path / "Default.ron").read_text())
    file.write_text(text.replace("actions: [", f"{players} actions: [Action(name: 5),"))
    system = start(map_of(players=2, Jump="Space", Fire="KeyF"))
    assert [str(system.bindings("Jump", player)[0]) for player in (1, 2)] == ["KeyJ", second]

"""Saved controls beside a map that the game assigns, a damaged file, a full disk and a virus scanner."""

import errno
import os
import shutil
from types import SimpleNamespace

import pytest
from attrs import evolve

from floptle_arcade import (
    MENU,
    Action,
    Binding,
    Context,
    ControlsScreen,
    InputMap,
    InputSystem,
    MapReloader,
    PlayerSettings,
    Profiles,
)
from floptle_arcade.testing import Playtest

MAP = InputMap([Action("Jump", ["Space"]), Action("Fire", ["KeyF"]), Action("Use", ["KeyE"])])
MINI = InputMap([Action("Jump", ["KeyK"]), Action("Use", ["KeyE"]), Action("Reel", ["KeyR"])])


@pytest.fixture
def launch(tmp_path):
    def launch(input_map=MAP, **rebinds):
        system = InputSystem(input_map)
        Profiles(system, "Game", folder=tmp_path)
        return put(system, **rebinds)

    return launch


def put(system, **rebinds):
    for name, key in rebinds.items():
        system.set_binding(name, 0, Binding(key))
    return system


def keys(system):
    return " ".join(str(action.bindings[0]) for action in system.map.actions)


def spoil(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


@pytest.mark.parametrize("way_back", ["the usual map", "the defaults", "new defaults"])
@pytest.mark.parametrize(("meanwhile", "during", "after"), [
    (lambda system: system.set_settings(PlayerSettings(rumble=0.5)), "KeyK KeyE KeyR", "KeyG KeyH KeyE"),
    (lambda system: put(system, Jump="KeyL", Reel="KeyM"), "KeyL KeyE KeyM", "KeyG KeyH KeyE"),
    (lambda system: put(system, Use="KeyU"), "KeyK KeyU KeyR", "KeyG KeyH KeyU"),
    (lambda system: put(system, Jump="KeyL", Use="KeyU").reset_bindings(), "KeyK KeyE KeyR", "KeyG KeyH KeyE"),
    (lambda system: system.profiles.use("Ann"), "KeyK KeyE KeyR", "Space KeyF KeyE"),
])  # fmt: skip
def test_a_mini_games_map_is_not_the_players_change(launch, meanwhile, during, after, way_back):
    system = launch(Jump="KeyG", Fire="KeyH")
    usual, system.map = system.map, MINI
    meanwhile(system)
    assert (keys(system), keys(launch())) == (during, after)
    if way_back == "new defaults":
        system.defaults = MAP
    else:
        system.map = usual if way_back == "the usual map" else evolve(MAP)
    assert keys(system) == after
    assert keys(put(system, Jump="KeyZ")) == keys(launch())


def test_a_tutorial_on_the_default_keys_loses_no_rebind(launch):
    system = launch(Jump="KeyG")
    for _ in range(2):
        system.map = MAP
    assert (keys(put(system, Fire="KeyH")), keys(launch())) == ("Space KeyH KeyE", "KeyG KeyH KeyE")


def test_menu_rebinds_that_do_not_suit_one_views_map_come_back_after_it(launch):
    usual, other = (InputMap([Action("Confirm", [key]), Action("Cancel", ["Escape"])]) for key in ("Enter", "KeyZ"))
    system = launch(usual, Cancel="KeyZ")
    system.defaults = other
    system.set_settings(PlayerSettings(rumble=0))
    assert keys(system) == "KeyZ Escape"
    system.defaults = usual
    assert keys(system) == keys(launch(usual)) == "Enter KeyZ"
    launch(other).reset_bindings()
    assert launch(other).profiles.problem is None


def test_a_reloaded_file_leaves_the_mini_game_its_map(tmp_path):
    MAP.save(path := tmp_path / "input.ron")
    game = Playtest(path)
    game.add(MapReloader(path))
    usual, game.system.map = put(game.system, Jump="KeyG").map, MINI
    evolve(MAP, actions=[*MAP.actions[:2], Action("Use", ["Enter"])]).save(path)
    assert keys(game.run(1).system) == "KeyK Enter KeyR"
    game.system.map = usual
    assert keys(game.system) == "KeyG KeyF Enter"


SLIPS = [(b"KeyH", b"KeyHH"), (b"KeyH)", b"KeyH"), (b"KeyH)", b"KeyH]"), (b'"Fire"', b'"Fire'), (b"KeyH", b"Key\xe9")]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_costs_its_own_entry_and_the_controls_screen_says_so(launch, tmp_path, slip):
    launch(Jump="KeyG", Fire="KeyH", Use="KeyU").set_settings(PlayerSettings(rumble=0.5))
    spoil(path := tmp_path / "Default.ron", *slip)
    damaged, game = path.read_bytes(), Playtest(MAP.with_defaults(InputMap.starter()))
    Profiles(game.system, "Game", folder=tmp_path)
    game.system.profiles.save()  # before the player has had a chance to look
    assert "could not be read" in game.add(ControlsScreen()).children[0].message
    assert (keys(later := launch()), later.settings().rumble) == ("KeyG KeyF KeyU", 0.5)
    assert (tmp_path / "Default.ron.bak").read_bytes() == damaged
    game.system.profiles.save()
    assert game.system.profiles.problem is None


@pytest.mark.parametrize("failing", [(os, "fsync"), (shutil, "copyfile")])
def test_a_bad_entry_on_a_full_disk_costs_no_more(launch, tmp_path, monkeypatch, failing):
    def full(*_):
        raise OSError(errno.ENOSPC, "No room")

    (system := launch()).profiles.use("Ann")
    put(system, Jump="KeyG", Fire="KeyH")
    spoil(tmp_path / "Ann.ron", b"KeyH", b"KeyHH")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with monkeypatch.context() as patch:
        patch.setattr(*failing, full)
        system = launch(Use="KeyU")
        assert "could not be read" in system.profiles.problem and "No room" in system.profiles.problem
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    system.profiles.save()
    assert (keys(later := launch()), later.profiles.current) == ("KeyG KeyF KeyU", "Ann")


@pytest.mark.parametrize("slip", SLIPS)
def test_a_bad_entry_does_not_cost_what_a_second_game_saved(launch, tmp_path, slip):
    first = launch()
    launch(Jump="KeyG", Fire="KeyH")
    spoil(tmp_path / "Default.ron", *slip)
    assert "could not be read" in put(first, Use="KeyU").profiles.problem
    assert keys(launch()) == "KeyG KeyF KeyU"


@pytest.mark.parametrize("slip", [(b"KeyH", b"KeyHH"), None])
def test_a_running_game_puts_back_what_it_still_knows(launch, tmp_path, slip):
    system, path = launch(Jump="KeyG", Fire="KeyH"), tmp_path / "Default.ron"
    spoil(path, *slip) if slip else path.write_bytes(bytes(99))
    put(system, Use="KeyU")
    assert keys(launch()) == "KeyG KeyH KeyU"


@pytest.mark.parametrize("version", [b'"2"', b"0", b"-1", b"two", b"2.5", b"[2]", b"", b"2 2"])
def test_a_mistyped_version_costs_nothing(launch, tmp_path, version):
    launch(Jump="KeyG")
    spoil(tmp_path / "Default.ron", b"version: 2", b"version: " + version)
    assert "later version" not in launch().profiles.problem
    launch(Fire="KeyH")
    assert keys(launch()) == "KeyG KeyH KeyE"


@pytest.mark.parametrize("name", ["Ann\n", "\rAnn", "\ufeffAnn", "A\udcffn", " ", "x" * 65])
def test_a_profile_name_that_would_not_come_back_is_refused(launch, tmp_path, name):
    with pytest.raises(ValueError, match="name"):
        (system := launch()).profiles.use(name)
    assert (system.profiles.names, list(tmp_path.iterdir())) == (["Default"], [])


@pytest.mark.parametrize("name", [" Ann ", "A\nnn", "Ann\t", "%41", "Zoe\u0308", "\u2028A", "?" * 64])
def test_other_odd_names_come_back(launch, name):
    launch().profiles.use(name)
    assert launch().profiles.current == name


def test_a_game_name_that_no_folder_can_have_is_refused():
    with pytest.raises(ValueError, match="Retype"):
        Profiles(InputSystem(MAP), "A\ud800")


@pytest.mark.parametrize(("denials", "saved"), [(3, "KeyJ"), (99, "KeyG")])
def test_saving_waits_for_a_virus_scanner_but_not_for_ever(launch, tmp_path, monkeypatch, denials, saved):
    system, replace, waits = launch(Jump="KeyG"), os.replace, []

    def scanned(*paths):
        if len(waits) < denials:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", scanned)
    monkeypatch.setattr("floptle_arcade.maps.files.time", SimpleNamespace(sleep=waits.append))  # threads sleep too
    assert (put(system, Jump="KeyJ").profiles.problem is None) == (saved == "KeyJ")
    assert keys(launch()).startswith(saved) and sum(waits) < 2
    assert [path.name for path in tmp_path.iterdir()] == ["Default.ron"]


def test_a_playtest_keeps_away_from_the_players_own_controls():
    Profiles(real := InputSystem(MAP), "Game")
    put(real, Jump="KeyG")
    Profiles(tested := Playtest(MAP).system, "Game")
    Profiles(later := InputSystem(MAP), put(tested, Fire="KeyH").profiles.game)
    assert (keys(tested), keys(later)) == ("Space KeyH KeyE", "KeyG KeyF KeyE")


BAG = Context("bag", 150, ["Navigate", "Confirm", "Cancel", "Bag", "Drop"])


@pytest.mark.parametrize(("context", "name", "key", "rivals"), [
    (BAG, "Bag", "KeyC", {"Crouch", "Drop"}),
    (BAG, "Bag", "Enter", {"Confirm"}),
    (BAG, "Jump", "KeyI", {"Bag"}),
    (BAG, "Jump", "KeyC", {"Crouch"}),  # the game itself put Drop on Crouch's key
    (BAG, "Confirm", "KeyC", {"Drop"}),
    (Context("map", 150, ["Bag"]), "Jump", "KeyI", {"Bag"}),
    (Context("driving", 5, ["Bag"]), "Jump", "KeyI", set()),
    (MENU, "Jump", "Escape", {"Pause"}),
])  # fmt: skip
def test_a_key_that_opens_and_closes_a_screen_conflicts_on_both_sides(context, name, key, rivals):
    game = Playtest(InputMap([Action("Bag", ["KeyI"]), Action("Drop", ["KeyC"])]).with_defaults(InputMap.starter()))
    game.system.start_rebind(name, cancel_on=[])
    found = game.tap(key).system.rebind_conflicts([context])
    assert {each.name for each in found} - {"Advance"} == rivals


SCANNED = """
import tempfile, threading
from floptle_arcade import Binding, InputMap, InputSystem, Profiles
profiles = Profiles(system := InputSystem(InputMap.starter()), "Game", folder=tempfile.mkdtemp())
profiles.save()
threading.Timer(0.3, open(profiles.folder / "Default.ron").close).start()
system.set_binding("Jump", 0, Binding("KeyG"))
assert profiles.problem is None and "KeyG" in (profiles.folder / "Default.ron").read_text(), profiles.problem
print("saved")
"""


def test_on_windows_a_file_that_is_held_open_for_a_moment_is_still_saved(wine):
    assert "saved" in wine.run("-c", SCANNED).stdout

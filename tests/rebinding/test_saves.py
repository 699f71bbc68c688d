"""A player's changes outlive updates, a second running game, and whatever happens to the folder."""

import errno
import os
import random
import threading
from pathlib import Path

import pytest
from attrs import evolve
from words import seeds

from floptle_arcade import (
    Action,
    Axis2,
    Binding,
    Context,
    InputMap,
    InputSystem,
    Key,
    Keys2,
    LockoutError,
    OnConflict,
    PlayerSettings,
    Press,
    Profiles,
    Stick,
)
from floptle_arcade.testing import Playtest

STARTER = InputMap.starter()
WASD, STICK = Keys2("KeyW", "KeyS", "KeyA", "KeyD"), Stick(None, "LeftStickX", "LeftStickY")
JUMP, CROUCH = Action("Jump", ["Space", "Pad:South"]), Action("Crouch", ["KeyC"])
GRENADE = Action("Grenade", ["KeyG", "Pad:North"], label="Throw grenade")


def game(*entries, players=1):
    actions, axes = ([each for each in entries if isinstance(each, kind)] for kind in (Action, Axis2))
    return InputMap(actions, axes2=axes, players=players)


@pytest.fixture
def launch(tmp_path):
    def launch(*entries, players=1, folder=tmp_path):
        system = InputSystem(entries[0] if isinstance(entries[0], InputMap) else game(*entries, players=players))
        Profiles(system, "Game", folder=folder)
        return system

    return launch


@pytest.fixture(params=["restart", "live", "live, with no profile"])
def updated(request, launch):
    """Make a change in one version of a game, and give the system once it has the next version."""

    def updated(old, change, new):
        system = InputSystem(old) if "no profile" in request.param else launch(old)
        change(system)
        if request.param == "restart":
            return launch(new)
        system.defaults = new
        return system

    return updated


def put(system, name, control, slot=0, player=1):
    system.set_binding(name, slot, Binding(control), player=player)


def rebind(system, name, key, choice=OnConflict.KEEP_BOTH, **place):
    system.start_rebind(name, **place)
    system.raw.press(key)
    system.raw.release(key)
    assert system.confirm_rebind(choice)


def controls(system, name, player=1):
    return [str(each) for each in system.bindings(name, player)]


@pytest.mark.parametrize(("slot", "control", "new", "result"), [
    (0, "KeyV", ["KeyX", "Pad:West", "Mouse:Left"], ["KeyV", "Pad:West", "Mouse:Left"]),
    (0, "KeyV", ["Pad:West", "KeyX"], ["Pad:West", "KeyV"]),
    (0, "KeyV", ["KeyZ", "KeyX", "Pad:West"], ["KeyZ", "KeyV", "Pad:West"]),
    (0, "KeyV", ["KeyZ", "Pad:North"], ["KeyV", "Pad:North"]),
    (0, "KeyV", ["Pad:West"], ["Pad:West", "KeyV"]),
    (0, "KeyV", ["KeyX"], ["KeyV"]),
    (0, "KeyV", ["KeyX", "KeyV"], ["KeyV"]),
    (0, "Pad:North", ["KeyX", "Pad:East"], ["Pad:North", "Pad:East"]),
    (2, "KeyV", ["KeyZ", "Pad:West"], ["KeyZ", "Pad:West", "KeyV"]),
    (0, None, ["Pad:North", "KeyX", "KeyZ"], ["Pad:North", "KeyZ"]),
    (0, None, ["KeyZ", "Pad:West"], ["Pad:West"]),
])  # fmt: skip
def test_an_update_reaches_every_binding_but_the_one_that_the_player_changed(updated, slot, control, new, result):
    def change(system):
        put(system, "Dash", control, slot) if control else system.clear_binding("Dash", slot)

    system = updated(game(Action("Dash", ["KeyX", "Pad:West"])), change, game(Action("Dash", new)))
    assert controls(system, "Dash") == result


def test_an_update_reaches_the_fields_that_the_player_left_alone(updated):
    def change(system):
        rebind(system, "Move", Key.I, part="up")
        system.set_binding("Move", 1, evolve(STICK, sensitivity=2, snap=8, snap_back=True, invert_x=True))

    keys, stick = evolve(WASD, left="KeyQ", up="KeyZ"), evolve(STICK, deadzone=0.3, sensitivity=1.5)
    system = updated(game(Axis2("Move", [WASD, STICK])), change, game(Axis2("Move", [stick, keys], smoothing=0.1)))
    tuned = evolve(stick, sensitivity=2, snap=8, snap_back=True, invert_x=True)
    assert system.map.axes2 == (Axis2("Move", [tuned, evolve(keys, up="KeyI")], smoothing=0.1),)


def test_a_toggle_stays_a_toggle_on_the_new_controls(updated):
    old, new = game(Action("Sprint", ["KeyR"])), game(Action("Sprint", ["KeyT", "Pad:West"]))
    system = updated(old, lambda system: system.set_press("Sprint", Press.TOGGLE), new)
    assert system.bindings("Sprint") == [Binding("KeyT", press="Toggle"), Binding("Pad:West", press="Toggle")]


def test_a_player_that_the_game_gains_has_the_defaults(updated):
    two = game(Action("Jump", [Binding("Space", player=1), Binding("Enter", player=2), "Pad:South"]), players=2)
    system = updated(game(JUMP), lambda system: put(system, "Jump", "KeyJ"), two)
    assert system.map.actions[0].bindings == (Binding("KeyJ", player=1), *two.actions[0].bindings[1:])


def test_what_a_smaller_version_lacks_stays_in_the_file(launch):
    large = launch(JUMP, CROUCH, players=2)
    put(large, "Jump", "KeyK", player=2)
    put(large, "Crouch", "KeyL")
    large.set_settings(PlayerSettings(rumble=0), player=2)
    put(small := launch(JUMP), "Jump", "KeyJ")
    small.defaults = large.defaults
    for system in (small, launch(JUMP, CROUCH, players=2)):
        found = [controls(system, name, player)[0] for player in (1, 2) for name in ("Jump", "Crouch")]
        assert (found, system.settings(2).rumble) == (["KeyJ", "KeyL", "KeyK", "KeyC"], 0)


def test_settings_go_with_the_profile(launch):
    system, quiet = launch(JUMP, players=2), PlayerSettings(0.25, "Nintendo")
    system.set_settings(quiet, player=2)
    system.profiles.use("Guest")
    assert system.settings(2) == PlayerSettings()
    system.profiles.use("Default")
    assert system.settings(2) == launch(JUMP, players=2).settings(2) == quiet


def test_a_new_action_keeps_off_the_players_key_and_they_are_told_in_their_language(launch):
    put(launch(JUMP), "Jump", "KeyG")
    put(launch(JUMP, CROUCH, GRENADE), "Crouch", "KeyV")
    Profiles((played := Playtest(game(JUMP, GRENADE))).system, "Game", folder=launch(JUMP).profiles.folder)
    assert played.tap("KeyG", "Pad:North").run(ticks=1).input.presses() == ["Jump", "Grenade"]
    profiles = played.system.profiles
    assert profiles.problem == "Throw grenade did not get its new control, as you use that for Jump."
    played.system.translate = lambda text: text.replace("Throw grenade", "Granate").replace("new", "neue")
    assert profiles.problem.startswith("Granate did not get its neue")
    profiles.problem = None
    assert profiles.problem is None
    profiles.problem = "Ours"
    assert profiles.problem == "Ours"


@pytest.mark.parametrize(("settle", "jump", "grenade"), [
    (lambda system: put(system, "Grenade", "KeyH", 1), "KeyG", ["Pad:North", "KeyH"]),
    (lambda system: put(system, "Grenade", "KeyG", 1), "KeyG", ["Pad:North", "KeyG"]),
    (lambda system: system.reset_bindings("Grenade"), "KeyG", ["KeyG", "Pad:North"]),
    (lambda system: system.reset_bindings(), "Space", ["KeyG", "Pad:North"]),
    (lambda system: put(system, "Jump", "KeyJ"), "KeyJ", ["KeyG", "Pad:North"]),
])  # fmt: skip
def test_the_player_can_settle_it_for_good(launch, settle, jump, grenade):
    put(launch(JUMP), "Jump", "KeyG")
    settle(running := launch(JUMP, GRENADE))
    for system in (running, launch(JUMP, GRENADE)):
        assert (controls(system, "Jump")[0], controls(system, "Grenade")) == (jump, grenade)
        assert system.profiles.problem is None


def test_a_key_that_the_player_chose_to_share_stays_shared_but_not_with_a_newcomer(updated):
    new = game(JUMP, CROUCH, Axis2("Move", [evolve(WASD, down="KeyC")]))
    system = updated(game(JUMP, CROUCH), lambda system: put(system, "Jump", "KeyC"), new)
    assert (controls(system, "Crouch"), system.bindings("Move")[0].down) == (["KeyC"], Key.UNIDENTIFIED)


@pytest.mark.parametrize("newcomer", [
    Action("Confirm", ["KeyG"]), Action("Honk", ["KeyG"]), Action("Use", [Binding("KeyG", press="Long")]),
    Action("Go", ["Control+KeyG"]),
], ids=lambda action: action.name)  # fmt: skip
def test_names_that_do_not_get_in_each_others_way_may_share(launch, tmp_path, newcomer):
    launch(JUMP).set_binding("Jump", 0, Binding("KeyG", press="Tap"))
    system = InputSystem(game(JUMP, newcomer), strict=False)
    system.contexts.push(Context("driving", 5, ["Honk"]))
    assert Profiles(system, "Game", folder=tmp_path).problem is None and system.map.actions[1] == newcomer


def test_the_only_key_for_pause_is_not_withheld(launch):
    put(launch(JUMP), "Jump", "KeyP")
    system = launch(JUMP, Action("Pause", ["KeyP"]))
    assert (controls(system, "Pause"), system.profiles.problem) == (["KeyP"], "Pause now shares a control with Jump.")


@pytest.mark.parametrize(("change", "confirm"), [
    (lambda system: put(system, "Cancel", "KeyZ"), ["KeyZ"]),
    (lambda system: system.clear_binding("Confirm", 1), ["Space"]),
])  # fmt: skip
def test_an_update_cannot_lock_the_player_out_of_the_menus(launch, change, confirm):
    cancel = Action("Cancel", ["Escape"])
    change(launch(Action("Confirm", ["Enter", "Space"]), cancel))
    system = launch(Action("Confirm", confirm), cancel)
    assert system.map == system.defaults and "menu controls" in system.profiles.problem


def test_a_lockout_is_refused_in_the_players_language():
    system = InputSystem(game(Axis2("Navigate", [WASD], label="Steer")))
    system.translate = {"Steer": "Lenken", "{name} up": "{name} hoch"}.get
    with pytest.raises(LockoutError, match="a key of its own for Lenken hoch,"):
        system.clear_binding("Navigate", part="up", keep_menus=True)


def test_two_running_games_each_save_only_what_they_changed(launch):
    put(launch(JUMP, CROUCH), "Crouch", "KeyV")
    first, second = launch(JUMP, CROUCH), launch(JUMP, CROUCH)
    put(first, "Jump", "KeyJ")
    first.reset_bindings("Crouch")
    first.set_settings(PlayerSettings(rumble=0))
    put(second, "Jump", "Pad:North", 1)
    second.set_settings(PlayerSettings(prompts="Xbox"))
    first.profiles.save()
    third = launch(JUMP, CROUCH)
    assert (controls(third, "Jump"), controls(third, "Crouch")) == (["KeyJ", "Pad:North"], ["KeyC"])
    assert third.settings(1) == PlayerSettings(0, "Xbox")


def test_games_that_save_at_the_same_moment_lose_nothing(launch):
    actions = [Action(f"Spell{number}") for number in range(12)]

    def play(system, own):
        for action in own:
            put(system, action.name, "KeyK")

    games = [threading.Thread(target=play, args=(launch(*actions), actions[start::2])) for start in (0, 1)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, games))
    assert [len(action.bindings) for action in launch(*actions).map.actions] == [1] * 12


ODD_NAMES = ["100%.ron", "100%25.ron", "a%41.ron", "aA.ron", "Loud.RON", " .ron", "x" * 80 + ".ron", "default.ron"]


@pytest.mark.parametrize(
    "names", [ODD_NAMES, pytest.param(["Bo.ron", "bo.ron", "a?.ron", "\udcff.ron"], marks=pytest.mark.linux)]
)
def test_every_profile_on_offer_loads_and_is_saved_where_it_was(launch, tmp_path, names):
    for number, name in enumerate(names, 1):
        game(Action("Jump", [f"F{number}"])).save(tmp_path / name)
    (tmp_path / "A folder.ron").mkdir()
    system, found = launch(JUMP), set()
    for name in system.profiles.names:
        system.profiles.use(name)
        system.profiles.save()
        assert (system.profiles.problem, launch(JUMP).map) == (None, system.map)
        found.add(controls(system, "Jump")[0])
    assert found - {"Space"} == {f"F{number}" for number in range(1, len(names) + 1)}
    assert {path.name for path in tmp_path.iterdir()} - {"Default.ron"} == {*names, "A folder.ron", "current.txt"}


def test_a_file_that_another_program_holds_is_left_alone_until_it_lets_go(launch, tmp_path, monkeypatch):
    put(launch(JUMP, CROUCH), "Jump", "KeyJ")
    before, real_open = (tmp_path / "Default.ron").read_bytes(), Path.open

    def held(path, *args, **options):
        if path.suffix == ".ron":
            raise PermissionError(errno.EACCES, "In use")
        return real_open(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", held)
        system = launch(JUMP, CROUCH)
        assert "could not be opened: In use" in system.profiles.problem
        put(system, "Crouch", "KeyK")
        assert "could not be saved" in system.profiles.problem
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
    system.profiles.save()
    assert [controls(launch(JUMP, CROUCH), name)[0] for name in ("Jump", "Crouch")] == ["KeyJ", "KeyK"]


def test_leftovers_are_cleared_but_not_what_is_being_written(launch, tmp_path):
    killed, old, fresh, notes = (
        tmp_path / name for name in (f".{'a' * 32}.turn.tmp", f".{'b' * 32}.tmp", f".{'c' * 32}.tmp", "notes.tmp")
    )
    for path in (killed, old, fresh, notes):
        path.touch()
    for path in (old, notes):
        os.utime(path, (1e9, 1e9))
    launch(JUMP)
    assert set(tmp_path.iterdir()) == {fresh, notes}


@pytest.mark.parametrize("text", ["Profile(version: 3, layers: [])", "Profile(\n  version: 12,\n  keys: {1: 2})"])
@pytest.mark.parametrize("while_running", [False, True])
def test_a_file_from_a_later_version_is_never_touched(launch, tmp_path, text, while_running):
    system = launch(JUMP)
    (tmp_path / "Default.ron").write_text(text)
    if not while_running:
        system = launch(JUMP)
        assert "later version" in system.profiles.problem
    put(system, "Jump", "KeyJ")
    assert "later version" in system.profiles.problem and controls(system, "Jump")[0] == "KeyJ"
    with pytest.raises(OSError, match="later version"):
        system.profiles.save()
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_a_version_1_file_opens_whole_and_takes_updates_once_it_is_saved(launch, tmp_path):
    (tmp_path / "Default.ron").write_text('// Mine\nInputMap(actions: [(name: "Jump", bindings: [KeyC])])')
    system = launch(JUMP, CROUCH)
    assert (controls(system, "Jump"), controls(system, "Crouch"), system.profiles.problem) == (["KeyC"], ["KeyC"], None)
    system.profiles.save()
    assert (tmp_path / "Default.ron").read_text().startswith("// Mine\nProfile(\n    version: 2,")
    system = launch(Action("Jump", ["Space", "Pad:South", "Mouse:Left"]), CROUCH)
    assert (controls(system, "Jump"), controls(system, "Crouch")) == (["KeyC", "Mouse:Left"], ["KeyC"])


def test_one_bad_setting_loses_only_itself(launch, tmp_path):
    put(system := launch(JUMP), "Jump", "KeyJ")
    system.set_settings(PlayerSettings(rumble=0.5))
    path = tmp_path / "Default.ron"
    path.write_text(path.read_text().replace("0.5", "50"))
    system = launch(JUMP)
    assert (controls(system, "Jump")[0], system.settings(1)) == ("KeyJ", PlayerSettings())
    assert ".bak" in system.profiles.problem


NAMES = ["Jump", "Fire", "Sprint", "Crouch", "Turn", "Move"]
KEYS = [Key.J, Key.K, Key.C, Key.W, Key.SPACE, Key.E]


def small(players):
    kept = (
        [each for each in section if each.name in NAMES] for section in (STARTER.actions, STARTER.axes1, STARTER.axes2)
    )
    return InputMap(*kept, players=players)


def meddle(system, rng):
    name, player = rng.choice(NAMES), rng.randint(1, system.map.players)
    bindings = system.bindings(name, player)
    slot, roll = rng.randint(0, len(bindings)), rng.random()
    old = bindings[slot] if slot < len(bindings) else None
    if roll < 0.1:
        system.reset_bindings(name, rng.choice([None, player]))
    elif roll < 0.25:
        system.clear_binding(name, slot, player)
    elif isinstance(old, Stick):
        system.set_binding(name, slot, evolve(old, sensitivity=rng.random(), snap=4), player=player)
    elif name not in ("Turn", "Move") and roll < 0.4:
        system.set_press(name, rng.choice(list(Press)), player)
    else:
        part = rng.choice({"Turn": ["minus", "plus"], "Move": ["up", "left"]}.get(name, [None]))
        rebind(system, name, rng.choice(KEYS), rng.choice(list(OnConflict)), slot=slot, part=part, player=player)


@pytest.mark.parametrize("seed", seeds(12))
def test_any_changes_come_back_and_outlive_an_update(launch, seed):
    rng = random.Random(seed)
    system = launch(old := small(rng.randint(1, 3)))
    for _ in range(rng.randint(1, 12)):
        meddle(system, rng)
    again = launch(old)
    assert (again.map, again.profiles.problem) == (system.map, None)

    # An update that shuffles the defaults, and adds to each action a control that nobody uses.
    def next_version(action, number):
        return evolve(action, bindings=rng.sample([*action.bindings, f"Pad:Button{number}"], len(action.bindings) + 1))

    actions = [next_version(action, number) for number, action in enumerate(old.actions, 20)]
    later = launch(new := evolve(old, actions=actions, players=old.players + rng.randint(0, 1)))
    again.defaults = new
    assert later.map == again.map
    assert later.profiles.problem is None or new.players > old.players  # a new player's keys may be taken
    for player in range(1, old.players + 1):
        for number, action in enumerate(old.actions, 20):
            expected = [*controls(system, action.name, player), f"Pad:Button{number}"]
            assert sorted(controls(later, action.name, player)) == sorted(expected)

    # An update that puts a new action on keys that may be taken, and more changes after it.
    later = launch(new := evolve(new, actions=[*new.actions, Action("Grenade", ["KeyJ", "KeyK"])]))
    for _ in range(3):
        meddle(later, rng)
        again = launch(new)
        assert (again.map, again.profiles.problem) == (later.map, later.profiles.problem)

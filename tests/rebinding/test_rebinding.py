import errno
import os
import subprocess
import sys

import attrs
import pytest

from floptle_arcade import (
    DIALOGUE,
    MENU,
    Action,
    Axis2,
    Binding,
    Conflict,
    InputMap,
    InputSystem,
    Key,
    OnConflict,
    PadAxis,
    Profiles,
    Stick,
)  # fmt: skip
from floptle_arcade.contexts.controls.table import ControlsTable
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.testing import Playtest

STARTER = InputMap.starter()


def bindings(system, name):
    return [str(binding) for binding in by_name(system.map)[name].bindings]


def rebind(system, name, key, **where):
    system.start_rebind(name, **where)
    system.raw.press(key)
    system.raw.release(key)
    return system.confirm_rebind()


def test_a_whole_stick_is_rebound_and_keeps_its_tuning():
    game = Playtest()
    game.system.start_rebind("Look", slot=1)
    game.tap("KeyJ", "Pad:South").tilt("Pad:LeftStickY", -1).system.confirm_rebind()
    assert game.system.map.axes2[1].bindings[1] == attrs.evolve(
        STARTER.axes2[1].bindings[1], x=PadAxis.LEFT_STICK_X, y=PadAxis.LEFT_STICK_Y
    )


def test_the_key_just_bound_to_a_direction_does_not_walk_until_pressed_again():
    game = Playtest()
    game.system.start_rebind("Move", part="up")
    game.press("KeyI").system.confirm_rebind()
    assert game.run(ticks=1).input.axis2("Move") == (0, 0)
    assert game.release("KeyI").press("KeyI").run(ticks=1).input.axis2("Move") == (0, 1)


def test_letting_a_stick_go_or_losing_focus_binds_nothing():
    game = Playtest().tilt("Pad:LeftStickX", 1)
    game.system.start_rebind("Jump")
    game.tilt("Pad:LeftStickX", 0.5).tilt("Pad:LeftStickX", 0).press("ShiftLeft").lose_focus()
    assert game.system.rebinding and game.system.pending_rebind() is None


def test_only_names_that_can_be_live_together_conflict():
    game = Playtest()
    game.system.start_rebind("Crouch")
    game.tap("Space")
    assert game.system.rebind_conflicts([MENU, DIALOGUE]) == [Conflict("Jump", 0), Conflict("Fly", 0, "plus")]


@pytest.mark.parametrize(
    ("choice", "crouch"),
    [("KEEP_BOTH", ["KeyC", "Pad:East"]), ("SWAP", ["Space", "Pad:East"]), ("REPLACE", ["Pad:East"])],
)
def test_a_conflict_is_settled_as_the_player_chooses(choice, crouch):
    game = Playtest()
    game.system.start_rebind("Jump")
    game.tap("KeyC").system.confirm_rebind(OnConflict[choice])
    assert (bindings(game.system, "Jump"), bindings(game.system, "Crouch")) == (["KeyC", "Pad:South"], crouch)


def test_a_swap_hands_over_a_stick_that_is_made_of_a_joysticks_further_axes():
    mini, left = Stick(None, "Axis7", "Axis8"), Stick(None, "LeftStickX", "LeftStickY", deadzone=0.3)
    game = Playtest(InputMap(axes2=[Axis2("Look", [mini]), Axis2("Move", [left])]))
    game.system.start_rebind("Look")
    game.tap("Pad:LeftStickX+").system.confirm_rebind(OnConflict.SWAP)
    assert game.system.map.axes2[1].bindings == (attrs.evolve(mini, deadzone=0.3),)


def test_a_joysticks_further_controls_are_saved_and_work_at_the_next_start(tmp_path):
    game = Playtest()
    Profiles(game.system, "Game", folder=tmp_path)
    for name, control in (("Jump", "Pad:Button20"), ("Crouch", "Pad:Axis3-")):
        game.system.start_rebind(name, slot=1)
        game.tap(control).system.confirm_rebind()
    game = Playtest()
    Profiles(game.system, "Game", folder=tmp_path)
    me = game.press("Pad:Button20").press("Pad:Axis3-").run(frames=1).system.player(1)
    assert (me.pressed("Jump"), me.pressed("Crouch")) == (True, True)
    assert (me.hint("Jump"), me.hint("Crouch")) == ("Button 20", "Axis 3 -")


def test_resetting_one_player_leaves_the_others_rebinds():
    system = InputSystem(base := InputMap([Action("Jump", ["Space"])], players=2))
    rebind(system, "Jump", Key.A, player=1)
    rebind(system, "Jump", Key.B, player=2)
    system.reset_bindings("Jump", player=1)
    assert system.map.actions[0].bindings == (Binding("Space", player=1), Binding("KeyB", player=2))
    system.reset_bindings(player=2)
    assert system.map == base


@pytest.fixture
def launch(tmp_path):
    def launch(input_map=STARTER):
        system = InputSystem(input_map)
        Profiles(system, "Game", folder=tmp_path)
        return system

    return launch


def test_a_new_version_keeps_rebinds_cleared_bindings_and_its_own_new_defaults(launch):
    old = launch(InputMap([Action("Jump", ["Space"]), Action("Fire", ["KeyF"]), Action("Gone", ["KeyG"])]))
    rebind(old, "Jump", Key.J)
    rebind(old, "Gone", Key.H)
    old.clear_binding("Fire")
    new = launch()
    found = [bindings(new, name) for name in ("Jump", "Fire", "Crouch")]
    assert found == [["KeyJ", "Pad:South"], ["Pad:RightZ"], ["KeyC", "Pad:East"]]
    rebind(new, "Crouch", Key.X)
    assert bindings(launch(old.defaults), "Gone") == ["KeyH"]


def test_a_map_that_gains_a_name_while_the_game_runs_gets_its_saved_rebind(launch):
    rebind(launch(), "Crouch", Key.Q)
    system = launch(InputMap([Action("Jump", ["Space"])]))
    system.defaults = STARTER
    rebind(system, "Jump", Key.J)
    assert bindings(system, "Crouch")[0] == bindings(launch(), "Crouch")[0] == "KeyQ"


def test_one_bad_entry_loses_only_itself(launch, tmp_path):
    text = '(actions: [(name: "Jump", bindings: [Spcae]), (name: "Fire", bindings: [KeyF])])'
    (tmp_path / "Default.ron").write_text(text)
    for system in (launch(), launch()):
        assert (bindings(system, "Jump")[0], bindings(system, "Fire")) == ("Space", ["KeyF"])
    assert [each.read_text() for each in tmp_path.glob("*.bak")] == [text]


def test_each_corrupt_file_is_set_aside_with_a_warning(launch, tmp_path, caplog):
    for junk in (b"\xff\x00", b"InputMap(actions: ["):
        (tmp_path / "Default.ron").write_bytes(junk)
        system = launch()
        assert system.map == STARTER and ".bak" in system.profiles.problem
        rebind(system, "Jump", Key.J)
    assert {each.read_bytes() for each in tmp_path.glob("*.bak")} == {b"\xff\x00", b"InputMap(actions: ["}
    assert len(caplog.records) == 2


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_cannot_be_written_is_reported_and_the_old_file_survives(launch, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    system = launch()
    rebind(system, "Jump", Key.J)
    monkeypatch.setattr(os, "fsync", fail)
    assert rebind(system, "Jump", Key.K) and os.strerror(code) in system.profiles.problem
    assert (bindings(system, "Jump")[0], bindings(launch(), "Jump")[0]) == ("KeyK", "KeyJ")


@pytest.mark.parametrize("name", ["../up", "CON", "a/b: 50%.", "\u5de6\u624b"])
def test_any_profile_name_stays_a_name(launch, tmp_path, name):
    system = launch()
    system.profiles.use(name)
    rebind(system, "Jump", Key.J)
    again = launch()
    assert (again.profiles.names, bindings(again, "Jump")[0], len(list(tmp_path.glob("*.ron")))) == (
        ["Default", name],
        "KeyJ",
        1,
    )
    again.profiles.delete(name)
    assert again.map == STARTER


KILLED_SAVER = """
import os, sys
from floptle_arcade import InputMap, InputSystem, Key, Profiles
from floptle_arcade.maps import files
system = InputSystem(InputMap.starter())
Profiles(system, "Game", folder=sys.argv[1])
system.start_rebind("Jump")
system.raw.press(Key.K)
steps = int(sys.argv[2])

def die_at_a_step(frame, event, function):
    global steps
    if event == "c_return" and function.__name__ in ("open", "write", "flush", "fsync", "chmod", "replace"):
        if (steps := steps - 1) < 0:
            os._exit(9)

write = files.write_atomically
files.write_atomically = lambda *args: (sys.setprofile(die_at_a_step), write(*args))
system.confirm_rebind()
"""


def test_a_game_killed_at_any_step_of_saving_leaves_the_old_or_the_new_file(launch, tmp_path):
    rebind(launch(), "Jump", Key.J)
    seen = []
    for step in range(20):
        code = subprocess.run([sys.executable, "-c", KILLED_SAVER, tmp_path, str(step)], cwd=tmp_path).returncode
        seen.append((code, bindings(system := launch(), "Jump")[0], system.profiles.problem))
        if code == 0:
            break
    assert set(seen) == {(9, "KeyJ", None), (9, "KeyK", None), (0, "KeyK", None)}


class Player:
    """Uses the controls screen with one device only."""

    def __init__(self, device, input_map=STARTER):
        self.game, self.device, self.left = Playtest(input_map).plug(), device, []
        self.table = self.game.add(ControlsTable(lambda: self.left.append(True)))

    def press(self, keyboard, pad=None):
        assert self.game.frames < 5000, "This player is lost."
        self.game.tap(pad if self.device == "pad" and pad else keyboard).run(frames=2)

    def choose(self, label, row=None):
        page = self.table._node.home().stage.widgets.modals[-1].widget
        if hasattr(page, "items"):
            index = [item.label for item in page.items].index(label)
            place = page._Menu__panel.layout()[1][index].center
            while self.device != "mouse" and page.selected != index:
                self.press("ArrowDown", "Pad:DPadDown")
        else:
            number, cell = next(
                (number, cell) for number, cells in enumerate(page._page().rows) for cell in cells
                if cell.label == label and cell.action and row in (None, cells[0].label)
            )  # fmt: skip
            while self.device != "mouse" and page.focused is not cell:
                self.press(
                    *(
                        ("ArrowRight", "Pad:DPadRight")
                        if page._nearest(*page._focus)[0] == number
                        else ("ArrowDown", "Pad:DPadDown")
                    )
                )
            while not (places := [rect.center for _, each, rect in page._cells() if each is cell]):
                self.game.point_at(1, 1).scroll(-1 if number > page._list.scrolled else 1)
            place = places[0]
        if self.device == "mouse":
            self.game.point_at(*place).tap("Mouse:Left").run(frames=2)
        else:
            self.press("Enter", "Pad:South")
        return self


@pytest.mark.parametrize(("device", "cell", "control", "crouch"), [
    ("keyboard", "C", "KeyX", ["KeyX", "Pad:East"]),
    ("pad", "B", "Pad:North", ["KeyC", "Pad:North"]),
    ("mouse", "C", "Mouse:Middle", ["Mouse:Middle", "Pad:East"]),
])  # fmt: skip
def test_one_device_alone_can_rebind_tune_reset_and_leave(device, cell, control, crouch):
    player = Player(device).choose(cell, "Crouch")
    system = player.game.system
    player.press(control)
    assert bindings(system, "Crouch") == crouch
    player.choose("More", "Move").choose("Sensitivity and feel")
    player.choose("+", "Deadzone").choose("+", "Sensitivity").choose("Off").choose("+", "Smoothing").choose("Back")
    stick = attrs.evolve(STARTER.axes2[0].bindings[1], deadzone=0.16, sensitivity=1.1, invert_y=True)
    assert system.map.axes2[0] == Axis2("Move", [STARTER.axes2[0].bindings[0], stick], smoothing=0.02)
    player.choose("Reset all").choose("Reset").choose("Back")
    assert (system.map, player.left) == (STARTER, [True])


def test_the_screen_offers_a_swap_and_times_out():
    player = Player("keyboard").choose("Space", "Jump")
    player.press("KeyC")
    system = player.choose("Swap").choose("C", "Jump").game.run(5.1).system
    assert (system.rebinding, bindings(system, "Jump")[0], bindings(system, "Crouch")[0]) == (False, "KeyC", "Space")


def test_the_player_cannot_unbind_their_way_out_of_the_menu():
    player = Player("pad").choose("More", "Confirm").choose("Clear A")
    assert "pad control" in player.table.message
    player.choose("B", "Cancel").press("Pad:South")
    for choice in ("Replace", "Keep both"):
        assert player.choose(choice).table.message and player.game.system.map == STARTER
        player.choose("B", "Cancel").press("Pad:South")


def test_each_player_has_a_tab():
    player = Player("keyboard", InputMap(players=2).with_defaults(STARTER)).choose("Player 2").choose("C", "Crouch")
    player.press("KeyX")
    assert [player.game.system.player(number).hint("Crouch") for number in (1, 2)] == ["C", "X"]

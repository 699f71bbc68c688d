"""What version 0.1.0 wrote must always open, and mean the same."""

import shutil

import attrs
import pytest
from bare_game import ARROWS, DT, WALL, WASD, Game
from words import RELEASED

from floptle_arcade import (
    Accel,
    Action,
    Analog,
    Axis1,
    Axis2,
    Binding,
    HandshakeError,
    HeadlessView,
    InputMap,
    InputSystem,
    Keys1,
    Keys2,
    Motion,
    MouseMotion,
    NetInput,
    PlayerSettings,
    Press,
    Profiles,
    Stick,
    VirtualStick,
    check_handshake,
)
from floptle_arcade.testing import Playtest

AWKWARD = 'con. 50% "a/b"?'

MAP = InputMap(
    actions=[
        Action("Jump", [Binding("Space", player=1), Binding("Enter", player=2), "Pad:South"]),
        Action("Fire", ["Mouse:Left", Binding("Pad:RightZ", threshold=0.25)], group="Combat"),
        Action("Save", ["Control+Shift+KeyS", "Pad2:Select+Pad2:Start"]),
        Action("Sprint", ["ShiftRight", "Pad:RightStickY+"], resume=True),
        Action("Duck", ["Pad:RightStickY-"]),
        Action("Next", ["Alt+Mouse:WheelUp", "Super+Mouse:WheelDown"]),
        Action("Shake", [Binding("Mouse:MotionX", threshold=400)]),
        Action("Unbound"),
        Action("Sauté", ['Virtual:"big pan"']),
    ],
    axes1=[
        Axis1("Turn", [Keys1("KeyQ", "KeyE", player=1, accel=Accel(0.03125, 3))], socd="Positive", group="Camera"),
        Axis1("Zoom", [Analog("Mouse:ScrollY", player=1, sensitivity=0.5, invert=True, gate=["Control"])]),
        Axis1("Brake", [Analog("Pad:LeftZ", deadzone=0.5, curve="Expo")], socd="Negative"),
        Axis1("Paddle", [Analog("Pointer:X", player=1), Analog("Pointer:Y", player=2)]),
        Axis1("Drift", [Analog("Mouse:ScrollX")], smoothing=0.25),
    ],
    axes2=[
        Axis2(
            "Move",
            [
                attrs.evolve(WASD, player=1),
                attrs.evolve(ARROWS, player=2, accel=Accel(1, 1.5)),
                Stick(None, "LeftStickX", "LeftStickY", deadzone=0),
                VirtualStick("thumb", player=2),
            ],
            socd="LastWins",
        ),
        Axis2(
            "Look",
            [
                MouseMotion(0.5, invert_y=True, rate=False, gate=["Mouse:Right"], player=1),
                Stick(2, "RightStickX", "RightStickY", 2, 0.5, 2, invert_y=True, curve="Expo", gate=["Pad:LeftBumper"]),
            ],
            group="Camera",
        ),
        Axis2("Pan", [MouseMotion(gate=["Mouse:Middle"])], smoothing=0.125),
    ],
    motions=[Motion("qcf", [2, 3, 6], 12, strict=True), Motion("boom", [4, 6], 10, charge=40, diagonal_charge=True)],
    players=2,
    motion_axis="Move",
)


def short_play():
    """Both players' bytes for each tick. Nothing here is smoothed, as the last digit of that can vary by machine."""
    game = Game(MAP).plug(1, 2)
    moves = [
        lambda: game,
        lambda: game.press("Space", "KeyW", "KeyD").tap("Pad2:RightZ", "Enter", "Pad2:RightZ"),
        lambda: game.press("KeyA", "KeyE").release("KeyW").tilt("Pad2:LeftStickY", -0.75).tilt("Pad2:LeftZ", 0.75),
        lambda: game.press("Mouse:Right", "ControlLeft").mouse(10, 4).scroll(3).point(0.5, -0.25),
        lambda: game.release("Space").press("Pad2:LeftBumper", "Pad2:RightStickY+").touch("big pan", True),
        lambda: game.unplug(2).touch("thumb", (0.5, 0)),
        lambda: game.push(WALL),
    ]
    return [[net.to_bytes() for net in move().system.sample_tick(DT)] for move in moves]


def recorded():
    return [list(map(bytes.fromhex, line.split())) for line in (RELEASED / "ticks.txt").read_text().splitlines()]


def summary(me):
    """All that is not neutral."""
    reads = {"held": me.pressed, "released": me.just_released, "cut": me.interrupted}
    said = {word: [action.name for action in MAP.actions if read(action.name)] for word, read in reads.items()}
    said |= {"presses": me.presses()} | {axis.name: me.axis1(axis.name) for axis in MAP.axes1}
    said |= {axis.name: tuple(me.axis2(axis.name)) for axis in MAP.axes2}
    return {name: value for name, value in said.items() if value not in ([], 0, (0, 0))}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "released")


def test_the_map_reads_as_it_was_written():
    assert InputMap.load(RELEASED / "input.ron") == MAP
    assert MAP.hash() == 0xA29BC6A4CC919741


def test_saving_the_map_again_changes_no_line_and_keeps_its_comments(folder):
    text = (RELEASED / "input.ron").read_text(encoding="utf-8")
    MAP.save(folder / "input.ron")
    assert (folder / "input.ron").read_text(encoding="utf-8") == text and "// under the thumb" in text


def test_the_profile_last_used_is_loaded_and_the_others_are_listed(folder):
    profiles = Profiles(system := InputSystem(MAP), "Released", folder=folder / "profiles")
    assert (profiles.current, profiles.problem) == (AWKWARD, None)
    assert profiles.names == ["Default", "Left-handed", "Untouched", AWKWARD]
    assert system.map.diff(MAP).actions[0].bindings[-1] == Binding("Pad:West", player=2)


@pytest.mark.parametrize(("name", "changes"), [
    ("Untouched", {}),
    ("Default", {"Jump": [Binding("KeyJ", player=1), Binding("Enter", player=2), Binding("Pad:South")]}),
    ("Left-handed", {
        "Fire": [Binding("Mouse:Left"), Binding("Pad:RightZ", [], 0.25, 1), Binding("Pad:LeftZ", [], 0.25, 2)],
        "Save": [Binding("Control+Shift+KeyS", player=2), Binding("Pad2:Select+Pad2:Start")],
        "Move": [Keys2("KeyI", "KeyS", "KeyA", "KeyD", player=1), *MAP.axes2[0].bindings[1:]],
    }),
    (AWKWARD, {
        "Jump": [*MAP.actions[0].bindings[:2], Binding("Pad:South", player=1), Binding("Pad:West", player=2)],
        "Save": [Binding("Control+Shift+KeyS", player=1), Binding("Alt+KeyP", player=2), Binding("Pad2:Select+Pad2:Start")],
    }),
], ids=["untouched", "default", "left-handed", "awkward"])  # fmt: skip
def test_each_profile_gives_its_rebinds(folder, name, changes):
    profiles = Profiles(system := InputSystem(MAP), "Released", folder=folder / "profiles")
    profiles.use(name)
    overlay = system.map.diff(MAP)
    assert {entry.name: list(entry.bindings) for entry in (*overlay.actions, *overlay.axes1, *overlay.axes2)} == changes
    assert profiles.problem is None


@pytest.mark.parametrize("name", ["Untouched", "Default", "Left-handed", AWKWARD], ids=range(4))
def test_each_profile_means_the_same_once_it_is_saved_as_version_2(folder, name):
    profiles = Profiles(system := InputSystem(MAP), "Released", folder=folder / "profiles")
    profiles.use(name)
    profiles.save()
    assert Profiles(again := InputSystem(MAP), "Released", folder=folder / "profiles").problem is None
    assert again.map == system.map
    assert sum("version: 2" in path.read_text(encoding="utf-8") for path in profiles.folder.glob("*.ron")) == 1


def change_as_in_version_2(system):
    system.set_binding("Jump", 0, Binding("Mouse:Left"))
    system.set_press("Sprint", Press.TOGGLE, player=2)
    system.clear_binding("Duck")
    system.set_binding("Move", 1, attrs.evolve(system.bindings("Move")[1], snap=8, snap_back=True, invert_x=True))
    system.set_smoothing("Turn", 0.5)
    system.set_settings(PlayerSettings(0.25, "PlayStation"), player=2)


def test_a_version_2_profile_gives_its_rebinds_and_settings(folder):
    change_as_in_version_2(expected := InputSystem(MAP))
    assert Profiles(system := InputSystem(MAP), "Released", folder=folder / "profiles-2").problem is None
    assert (system.map, system.settings(1), system.settings(2)) == (
        expected.map,
        PlayerSettings(),
        expected.settings(2),
    )


def test_the_same_play_gives_the_same_bytes_but_for_an_order_that_version_1_lost():
    played, stored = short_play(), recorded()
    stored = [[NetInput.from_bytes(data, MAP).to_bytes() for data in tick] for tick in stored]
    for tick, player in ((1, 1), (4, 0)):  # three taps; a release and then a press
        ordered = played[tick][player]
        assert ordered != stored[tick][player]
        played[tick][player] = ordered[: len(stored[tick][player]) - 4] + bytes(4)
    assert played == stored


def test_the_bytes_read_as_that_play():
    game, seen, buffered = Game(MAP), [], []
    for tick in recorded():
        game.apply([NetInput.from_bytes(data, MAP) for data in tick])
        seen.append((summary(game.me), summary(game.me.player(2))))
        buffered.append(game.me.buffered("Jump", 60))
    diagonal, walking, pan = 0.7071067690849304, {"Turn": 3, "Paddle": 0.5, "Move": (-1, 0)}, ["Sauté"]
    braking = {"Brake": 0.25, "Move": (0, -0.75)}
    assert seen == [
        ({}, {}),
        (
            {"held": ["Jump"], "presses": ["Jump"], "Move": (diagonal, diagonal)},
            {"released": ["Jump", "Fire"], "presses": ["Fire", "Jump", "Fire"]},
        ),
        ({"held": ["Jump"], "Turn": 1, "Move": (-1, 0)}, braking),
        ({"held": ["Jump"], "Zoom": -1.5, "Look": (5, -2), **walking}, {"Paddle": -0.25, **braking}),
        (
            {"held": pan, "released": ["Jump"], "presses": pan, **walking},
            {"held": ["Sprint", *pan], "presses": ["Sprint", *pan], "Paddle": -0.25, "Look": (0, -2), **braking},
        ),
        (
            {"held": pan, **walking},
            {"held": pan, "released": ["Sprint"], "cut": ["Sprint"], "Paddle": -0.25, "Move": (0.5, 0)},
        ),
        ({"released": pan, "cut": pan}, {"released": pan, "cut": pan}),
    ]
    assert buffered == [False, True, True, True, True, True, False]


def test_the_bytes_tell_mouse_travel_from_keys():
    game = Game(MAP).apply([NetInput.from_bytes(data, MAP) for data in recorded()[3]])
    assert [game.me.offset_and_velocity(name) for name in ("Zoom", "Turn")] == [(-1.5, 0), (0, 3)]
    assert game.me.offset_and_velocity("Look") == ((5, -2), (0, 0))


def test_its_handshake_is_refused_by_its_version():
    with pytest.raises(HandshakeError, match="version differs: 4 here, 1 there"):
        check_handshake((RELEASED / "handshake.bin").read_bytes(), MAP)


def test_a_recording_on_the_starter_of_its_day_replays_as_it_was_played():
    """A walk and a tap, a stick's rebound, and the numpad's Enter: today's starter takes each otherwise."""
    game = Playtest.replay(RELEASED / "starter.rec", InputMap.starter())
    me = game.input
    seen = [game.run(ticks=1) and (me.motion("ff"), me.axis2("Move").x < 0, me.pressed("Confirm")) for _ in range(99)]
    assert [[tick for tick, each in enumerate(column) if each] for column in zip(*seen, strict=True)] == [
        [*range(44, 53)],
        [85],
        [],
    ]


def test_a_profile_on_the_starter_of_its_day_keeps_its_changes_and_gains_the_new_defaults(folder):
    profiles = Profiles(system := InputSystem(InputMap.starter()), "Released", folder=folder / "profiles-starter")
    assert list(map(str, system.bindings("Confirm"))) == ["KeyJ", "Space", "Pad:South", "NumpadEnter"]
    assert system.bindings("Move")[1] == Stick(None, "LeftStickX", "LeftStickY", deadzone=0.25, snap_back=True)
    assert str(system.bindings("Skip")[0]) == "NumpadEnter" and "you use that for Skip" in profiles.problem
    assert [(str(each), each.press) for each in system.bindings("Advance")] == [
        (each, Press.TURBO) for each in ("Space", "Enter", "KeyE", "Mouse:Left", "Pad:South")
    ]


def test_a_players_input_state_still_loads():
    """Jump has been held for four ticks of a quarter of a second."""
    state = bytes.fromhex(
        "01f8f43a63040000000000000000000000000000000100000000000000000000000000d03f78da558cb10dc0400c0277714d"
        "f196922623fc0a880d3e519aaf2cef1ebb0c87a04190e40997e04564db416108b4e1c54f86b0b9efd72e86551ceafd281ccf"
        "5e0bacafec83487551fa0027961b3295cae71b"
    )
    view = HeadlessView(InputMap([Action("Jump", ["Space"])]))
    view.load_input(1, state)
    view.step_tick(0.25, [NetInput.from_bytes(bytes([1, 1, 0, 0, 0, 0, 0, 0, 0]), view.input_system.map)])
    assert view.input_system.player().held_secs("Jump") == 1.25

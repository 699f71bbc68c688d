"""`always`, `strength`, raw polls, sums, stick options, settings, and which device prompts show."""

import math

import pytest
from words import Listener, passthrough, state

from floptle_arcade import (
    GAMEPLAY,
    Action,
    Axis2,
    Binding,
    Context,
    Device,
    InputMap,
    InputSystem,
    Key,
    Keys2,
    Menu,
    NetInput,
    PlayerSettings,
    PredictedNode,
    ProcessMode,
    Stick,
)  # fmt: skip
from floptle_arcade.testing import Playtest

FULLSCREEN = InputMap([Action("Fullscreen", ["Alt+Enter", "F11"], always=True)]).with_defaults(InputMap.starter())
WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")
DIAGONAL = pytest.approx((math.sqrt(0.5), math.sqrt(0.5)))


def test_every_running_reader_sees_an_always_action_once_blocked_or_not():
    game, chosen = Playtest(FULLSCREEN), []
    world, paused = game.add(Listener(GAMEPLAY)), game.add(Listener(GAMEPLAY))
    world.process_mode = ProcessMode.ALWAYS
    game.add(Menu("Title", [("Quit", lambda: chosen.append("Quit"))]))
    elsewhere = game.system.player(1, "never pushed")
    assert game.press("AltLeft+Enter").run(frames=1) and elsewhere.just_pressed("Fullscreen")
    game.release("AltLeft").run(frames=2).release("Enter").tap("Space").run(frames=2)
    assert (world.ticked, world.framed, paused.ticked, chosen) == (["Fullscreen"], ["Fullscreen"], [], ["Quit"])


def test_an_always_action_is_held_through_a_switch_but_not_heard_by_a_rebind_or_when_disabled():
    game = Playtest(FULLSCREEN)
    me = game.add(Listener(GAMEPLAY)).input
    game.press("F11").run(frames=1).system.contexts.push(Context("menu", 9, ["Fullscreen"]))
    assert game.run(frames=1) and state(me, "Fullscreen") == "held"
    game.release("F11").system.start_rebind("Confirm")
    assert game.tap("F11").run(frames=1) and me.presses() == []
    assert [each.name for each in game.system.rebind_conflicts()] == ["Fullscreen"]
    game.system.cancel_rebind()
    game.system.set_enabled("Fullscreen", False)
    assert game.tap("F11").run(frames=1) and me.presses() == []


def test_strength_is_the_strongest_pull_or_one_for_a_button():
    game = Playtest(InputMap([Action("Gas", ["KeyW", "Pad:RightZ", "Pad:LeftStickY-"])]))

    def gas():
        return pytest.approx(game.run(frames=1).input.strength("Gas"))

    assert game.tilt("Pad:LeftStickY", -0.05) and gas() == 0
    assert game.tilt("Pad:RightZ", 0.3) and gas() == 0.3 and not game.input.pressed("Gas")
    assert game.tilt("Pad:LeftStickY", -0.7) and gas() == 0.7
    assert game.press("KeyW") and gas() == 1
    assert game.release("KeyW").tilt("Pad:LeftStickY", 0.9) and gas() == 0.3
    assert game.tilt("Pad:RightZ", 1) and gas() == 1
    assert game.unplug() and gas() == 0


def test_strength_obeys_contexts_and_chords():
    game = Playtest(InputMap([Action("Gas", ["Pad:RightZ"]), Action("Boost", ["Pad:LeftBumper+Pad:RightZ"])]))
    me = game.add(Listener(GAMEPLAY)).input
    assert game.tilt("Pad:RightZ", 0.75).run(frames=1) and (me.strength("Gas"), me.strength("Boost")) == (0.75, 0)
    assert game.press("Pad:LeftBumper").run(frames=1) and (me.strength("Gas"), me.strength("Boost")) == (0, 0.75)
    game.system.contexts.push(passthrough("above", 5, "Boost"))
    assert game.run(frames=1) and me.strength("Boost") == game.input.strength("Boost") == 0


def test_strength_crosses_the_wire_and_a_full_pull_is_the_same_as_a_click():
    def sent(game):
        return game.system.sample_tick(1 / 60)[0].to_bytes()

    peer, data = InputSystem(InputMap.starter()), sent(Playtest().tilt("Pad:RightZ", 0.25))
    peer.apply_tick(1 / 60, [NetInput.from_bytes(data, peer.map).predicted()])
    assert peer.player().strength("Fire") == 0.25 and data[0] == 2
    only_fire = InputMap([Action("Fire", ["Mouse:Left", "Pad:RightZ"])])
    assert sent(Playtest(only_fire).tilt("Pad:RightZ", 1)) == sent(Playtest(only_fire).press("Mouse:Left"))
    with pytest.raises(ValueError, match="strength"):
        NetInput.from_bytes(data[:-4] + b"\0\0\0\x40", peer.map)


def test_raw_polls_of_the_pad_and_the_wheel_hold_for_one_pass_and_one_player():
    game = Playtest(InputMap(players=2)).press("Pad2:North").tilt("Pad2:LeftStickX", -0.05).scroll(2).scroll(-0.5)
    one, two, predicted = game.input, game.input.player(2), game.add(PredictedNode(), 2).input

    def polls(me):
        return me.pad_button("North"), me.pad_axis("LeftStickX"), me.wheel, me.any_just_pressed()

    game.run(frames=1).release("Pad2:North")
    assert [polls(me) for me in (one, two, predicted)] == [
        (False, 0, 1.5, False),
        (True, -0.05, 1.5, True),
        (False, 0, 0, False),
    ]
    assert game.run(frames=1) and polls(two) == (False, -0.05, 0, False)
    assert game.unplug(2).tap("F9").run(frames=1) and polls(two) == (False, 0, 0, True)
    with pytest.raises(ValueError, match="Did you mean 'South'"):
        one.pad_button("Sout")


def test_a_name_can_be_turned_off_for_one_player():
    game = Playtest(InputMap([Action("Jump", ["Space"])], players=2))

    def jumpers():
        return [
            number for number in (1, 2) if game.tap("Space").run(frames=1).input.player(number).just_pressed("Jump")
        ]

    game.system.set_enabled("Jump", False, player=2)
    assert jumpers() == [1]
    game.system.set_enabled("Jump", False)
    game.system.set_enabled("Jump", True, player=2)
    assert jumpers() == [2]
    game.system.set_enabled("Jump", True)
    assert jumpers() == [1, 2]


def summing(**options):
    none = Key.UNIDENTIFIED
    bindings = [WASD, Keys2("Space", none, none, none), Stick(None, "LeftStickX", "LeftStickY", deadzone=0)]
    return Playtest(InputMap(axes2=[Axis2("Move", bindings, combine="Sum", **options)]))


def move(game):
    return tuple(game.run(ticks=1).input.axis2("Move"))


@pytest.mark.parametrize(("keys", "options", "expected"), [
    ("Space KeyD", {}, DIAGONAL), ("Space KeyW KeyD", {}, DIAGONAL), ("Space KeyW KeyS", {}, (0, 0)),
    ("Space KeyS KeyA KeyD", {"socd_y": "Positive"}, (0, 1)), ("Space KeyS", {"socd": "LastWins"}, (0, -1)),
    ("KeyS KeyW KeyA KeyD", {"socd": "Negative", "socd_y": "Neutral"}, (-1, 0)), ("KeyS Space", {"socd": "LastWins"}, (0, 1)),
])  # fmt: skip
def test_a_sum_adds_directions_then_settles_opposites_then_keeps_to_the_disk(keys, options, expected):
    assert move(summing(**options).press(*keys.split())) == expected


def test_a_sum_takes_sticks_and_taps():
    game = summing().tilt("Pad:LeftStickX", 0.75)
    assert move(game.tap("Space")) == pytest.approx((0.6, 0.8)) and move(game) == (0.75, 0)


def test_up_and_down_may_have_their_own_socd_with_no_sum():
    game = Playtest(InputMap(axes2=[Axis2("Move", [WASD], socd_y="Positive")]))
    assert move(game.press("KeyW", "KeyS", "KeyA", "KeyD")) == (0, 1)


def stick(**options):
    return Playtest(InputMap(axes2=[Axis2("Move", [Stick(None, "LeftStickX", "LeftStickY", deadzone=0, **options)])]))


@pytest.mark.parametrize(
    ("snap", "degrees", "expected"), [(4, 44, 0), (4, 46, 90), (8, 22, 0), (8, 23, 45), (8, -160, 180)]
)
def test_a_stick_snaps_in_equal_sectors_and_keeps_its_length(snap, degrees, expected):
    def at(degrees):
        return 0.5 * math.cos(math.radians(degrees)), 0.5 * math.sin(math.radians(degrees))

    x, y = at(degrees)
    result = move(stick(snap=snap).tilt("Pad:LeftStickX", x).tilt("Pad:LeftStickY", y))
    assert result == pytest.approx(at(expected)) and (0 in result) == (expected % 90 == 0)


def test_a_stick_can_be_mirrored():
    assert move(stick(invert_x=True).tilt("Pad:LeftStickX", 0.5).tilt("Pad:LeftStickY", 0.25)) == (-0.5, 0.25)


@pytest.mark.parametrize(("snap_back", "tilts", "expected"), [
    (False, [1, -0.5, 0], [1, -0.5, 0]),
    (True, [1, 0.25, -0.5, -0.25, 0], [1, 0.25, 0, 0, 0]),
    (True, [1, -0.5, -1], [1, 0, -1]),
    (True, [1, *[-0.5] * 8], [1, *[0] * 6, -0.5, -0.5]),
    (True, [0.25, -0.5], [0.25, -0.5]),
])  # fmt: skip
def test_snap_back_ignores_a_rebound_but_not_a_turn(snap_back, tilts, expected):
    game = stick(snap_back=snap_back)
    assert [move(game.tilt("Pad:LeftStickX", tilt))[0] for tilt in tilts] == expected


def test_a_players_settings_scale_rumble_and_choose_the_prompts():
    game, felt = Playtest(), []
    game.system.raw.connect_pad("pad", rumble=lambda strength, seconds: felt.append(strength))
    for settings in (PlayerSettings(), PlayerSettings(0.5, "PlayStation"), PlayerSettings(0, "Nintendo")):
        game.system.set_settings(settings)
        game.input.rumble(0.5)
        felt.append(game.input.hint("Jump"))
    assert felt == [0.5, "Space", 0.25, "Cross", 0, "B"] and game.input.hints("Jump") == ["Space", "B"]


@pytest.mark.parametrize("tilt", [0, 1])
def test_aiming_by_mouse_on_a_pad_settles_on_the_pad_until_it_is_put_down(tilt):
    game, shown = Playtest().tilt("Pad:LeftStickX", tilt), []
    for frame in range(300):
        game.move_mouse(9, 0).tap("Pad:South" if frame % 30 == 0 else "Mouse:Left")
        shown.append(game.run(frames=1).input.last_device)
    assert set(shown[60:]) == {Device.PAD}
    assert game.tilt("Pad:LeftStickX", 0).run(3).move_mouse(9, 0).run(frames=1).input.last_device is Device.KEYBOARD


def test_a_worn_stick_that_trembles_does_not_take_the_prompts_back():
    game = Playtest().tilt("Pad:LeftStickX", 0.31).tap("Space")
    assert game.tilt("Pad:LeftStickX", 0.28).tilt("Pad:LeftStickX", 0.32).run(frames=1).input.hint("Jump") == "Space"


def test_an_on_screen_control_shows_no_pads_button():
    game = Playtest(InputMap([Action("Jump", ["Pad:South", "Space", Binding("Virtual:jump")])]))
    assert game.tap("Pad:South", "Virtual:jump").run(frames=1).input.hint("Jump") == "Space"


def test_an_always_toggle_stays_on_while_a_menu_opens_and_closes():
    talk = Action("Talk", [Binding("KeyT", press="Toggle")], always=True)
    game = Playtest(InputMap([talk]).with_defaults(InputMap.starter())).tap("KeyT").run(frames=2)
    menu = game.add(Menu("Paused", ["Resume"]))
    assert state(game.run(frames=1).input, "Talk") == "held"
    menu.close()
    assert state(game.run(frames=1).input, "Talk") == "held"
    assert state(game.tap("KeyT").run(frames=1).input, "Talk") == "release"

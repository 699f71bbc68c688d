"""The rebind prompt, and overlays."""

import pytest
from bare_game import WASD, map_of, play, stick

from floptle_arcade import Action, Axis1, Axis2, BindFilter, Binding, InputMap, Key, Keys1, Keys2


@pytest.fixture
def game():
    axes = Axis2("Move", [WASD, stick()]), Axis1("Turn", [Keys1("KeyQ", "KeyE")])
    return play(*axes, Jump="Space Pad:South", Fire="KeyF").plug()


def ask(game, name="Jump", **options):
    game.system.start_rebind(name, **options)
    return game


def pending(game):
    binding = game.system.pending_rebind()
    return binding and str(binding)


def confirm(game):
    assert game.system.confirm_rebind() and not game.system.rebinding
    return game


def jump(game):
    return [(str(binding), binding.player) for binding in game.system.map.actions[0].bindings]


@pytest.mark.parametrize(("slot", "bindings"), [
    (0, ["KeyJ", "Pad:South"]), (1, ["Space", "KeyJ"]), (2, ["Space", "Pad:South", "KeyJ"]),
])  # fmt: skip
def test_a_slot_is_replaced_and_one_past_the_end_appends(game, slot, bindings):
    assert jump(confirm(ask(game, slot=slot).tap("KeyJ"))) == [(binding, None) for binding in bindings]
    assert game.tap("KeyJ").tick().presses() == ["Jump"]


@pytest.mark.parametrize("slot", [-1, 3])
def test_any_other_slot_is_refused(game, slot):
    with pytest.raises(ValueError, match="Use 0 to 2"):
        ask(game, slot=slot)
    assert not game.system.rebinding


def test_a_part_is_one_key_of_an_axis(game):
    confirm(ask(game, "Move", part="up").tap("KeyI"))
    confirm(ask(game, "Turn", part="minus").tap("KeyU"))
    assert game.system.map.axes2[0].bindings == (Keys2("KeyI", "KeyS", "KeyA", "KeyD"), stick())
    assert game.system.map.axes1[0].bindings == (Keys1("KeyU", "KeyE"),)


def test_it_is_rebinding_until_confirmed_and_the_first_press_is_the_answer(game):
    before = game.system.map
    assert (game.system.rebinding, pending(game)) == (False, None)
    assert (ask(game).system.confirm_rebind(), game.system.rebinding, pending(game)) == (False, True, None)
    assert (pending(game.tap("KeyJ", "KeyK")), game.system.rebinding, game.system.map) == ("KeyJ", True, before)
    assert pending(confirm(game)) is None


def test_until_a_binding_is_pending_every_name_reads_neutral(game):
    ask(game.press("KeyF", "KeyD").tick(), filter=BindFilter.PAD_ONLY).tap("Space").tick()
    assert (game.state("Fire"), game.presses(), game.axis()) == ("release interrupted", [], (0, 0))
    assert (game.press("Pad:South").tick().presses(), game.axis()) == ([], (1, 0))
    assert game.release("Pad:South").tap("Pad:South").tick().presses() == ["Jump"]


def test_a_trigger_that_stirs_during_the_prompt_must_rest_before_it_fires():
    for stir, rest, fires in ((0.099, 0.099, True), (0.1, 0.1, False), (0.3, 0.07, True), (0.3, 0.09, False)):
        game = ask(play(Jump="Space", Fire="Pad:RightZ").plug()).tilt("Pad:RightZ", stir).tap("KeyJ")
        assert game.tilt("Pad:RightZ", rest).press("Pad:RightZ").tick().me.pressed("Fire") is fires


def test_only_a_press_that_arrives_after_the_start_counts(game):
    ask(game.press("Enter", "ShiftLeft", "Pad:East").tap("KeyX"))
    assert pending(game.press("Enter").release("Enter", "ShiftLeft", "Pad:East").mouse(90, 90).frame()) is None
    assert pending(game.press("Enter")) == "Enter"


@pytest.mark.parametrize(("axis", "start", "short", "enough", "binding"), [
    ("LeftStickX", 0, 0.49, 0.5, "Pad:LeftStickX+"),
    ("LeftStickY", -0.25, -0.74, -0.75, "Pad:LeftStickY-"),
    ("RightZ", 0.5, 0.99, 1, "Pad:RightZ"),
])  # fmt: skip
def test_a_stick_or_trigger_must_move_a_half_from_where_it_was(game, axis, start, short, enough, binding):
    ask(game.tilt(f"Pad:{axis}", start))
    assert [pending(game.tilt(f"Pad:{axis}", value)) for value in (short, enough)] == [None, binding]


@pytest.mark.parametrize(("kind", "answers"), [
    (BindFilter.ANY_BUTTON, ["KeyJ", "Mouse:Left", "Mouse:WheelDown", "Pad:North", "Pad:LeftZ"]),
    (BindFilter.KEYBOARD_ONLY, ["KeyJ"]),
    (BindFilter.PAD_ONLY, ["Pad:North", "Pad:LeftZ"]),
    (BindFilter.AXIS_ONLY, ["Mouse:WheelDown", "Pad:LeftZ"]),
])  # fmt: skip
def test_a_filter_says_what_may_answer(game, kind, answers):
    controls = ["KeyJ", "Mouse:Left", "Mouse:WheelDown", "Pad:North", "Pad:LeftZ"]
    assert [each for each in controls if pending(ask(game, filter=kind).tap(each)) == each] == answers


def test_modifiers_pressed_first_make_an_either_side_chord(game):
    assert pending(ask(game).press("ShiftRight", "ControlLeft")) is None
    assert pending(game.press("KeyJ")) == "Control+Shift+KeyJ"
    assert confirm(game).lose_focus().press("ShiftLeft", "ControlRight", "KeyJ").tick().presses() == ["Jump"]


def test_a_modifier_pressed_and_released_alone_binds_itself(game):
    assert pending(ask(game).tap("ShiftRight")) == "ShiftRight"


def test_with_several_players_only_their_pad_answers_and_the_others_keep_what_they_had():
    game = play(Action("Jump", [Binding("Space", player=1), "Pad:South"]), players=3).plug(1, 2, 3)
    assert pending(ask(game, player=2).tap("Pad1:North", "Pad3:North")) is None
    confirm(game.tap("Pad2:West"))
    assert jump(game) == [("Space", 1), ("Pad:South", 1), ("Pad:West", 2), ("Pad:South", 3)]


@pytest.mark.parametrize("end", [
    lambda game: ask(game).tap("Escape"),
    lambda game: ask(game, cancel_on=["Pad:Start"]).tap("Pad:Start"),
    lambda game: ask(game).frame(5, 1),
    lambda game: ask(game).system.cancel_rebind(),
    lambda game: ask(game).tap("KeyJ").system.cancel_rebind(),
])  # fmt: skip
def test_a_cancelled_rebind_leaves_the_map_as_it_was_and_the_game_live(game, end):
    before = game.system.map
    end(game)
    assert (game.system.rebinding, pending(game), game.system.confirm_rebind()) == (False, None, False)
    assert game.system.map == before and game.tap("Space").tick().presses() == ["Jump"]


def test_escape_can_be_bound_when_it_does_not_cancel(game):
    assert pending(ask(game, cancel_on=[Key.F1]).tap("Escape")) == "Escape"


def test_the_timeout_runs_on_frames_and_only_until_a_binding_is_pending(game):
    assert ask(game).tick(9, 1).frame(19, 0.25).system.rebind_seconds_left == 0.25
    assert not game.frame(dt=0.25).system.rebinding
    assert pending(ask(game, timeout=1).frame(dt=0.9).tap("KeyJ").frame(9, 1)) == "KeyJ"


def test_an_overlay_has_only_the_changed_entries_and_puts_them_back():
    game = play(Axis2("Move", [WASD]), Jump="Space", Fire="KeyF", Duck="KeyC", players=2)
    base = game.system.map
    assert base.diff(base) == InputMap(players=2)
    confirm(ask(game, player=2).tap("KeyJ"))
    confirm(ask(game, "Move", part="up").tap("KeyI")).system.clear_binding("Duck")
    overlay = game.system.map.diff(base)
    assert ([entry.name for entry in (*overlay.actions, *overlay.axes2)], overlay.players) == (
        ["Jump", "Duck", "Move"],
        2,
    )
    assert base.merged(overlay) == base.merged(InputMap.parse(overlay.dumps())) == game.system.map


def test_merging_replaces_only_bindings_and_smoothing_of_names_that_the_base_has():
    base = map_of(Action("Jump", ["Space"], resume=True), Axis2("Move", [WASD], socd="LastWins"), Fire="KeyF")
    merged = base.merged(map_of(Axis2("Move", [stick()], smoothing=0.5), Taunt="KeyT", Jump="KeyJ"))
    assert merged == map_of(
        Action("Jump", ["KeyJ"], resume=True), Axis2("Move", [stick()], socd="LastWins", smoothing=0.5), Fire="KeyF"
    )
    assert merged.hash() == base.hash()

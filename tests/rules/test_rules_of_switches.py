"""What becomes of holds, taps and travel when a name changes owner, goes dead or loses its binding."""

import attrs
import pytest
from bare_game import ARROWS, WALL, WASD, play, stick
from words import passthrough

from floptle_arcade import Action, Analog, Axis1, Axis2, Context, Keys1, MouseMotion, UnknownNameError

MOVE, LOOK = Axis2("Move", [WASD, stick()]), Axis2("Look", [MouseMotion(rate=False)])
MENU = Context("menu", 100, ["Confirm"])


def off_and_on(game):
    for enabled in (False, True):
        for name in ("Jump", "Move", "Look"):
            game.system.set_enabled(name, enabled)
    return game


def new_owner(game):
    return game.push(passthrough("car", 5, "Jump", "Move", "Look"))


def a_wall_comes_and_goes(game):
    return game.push(WALL).pop()


def key_taken(game):
    return game.push(passthrough("hud", 5, "Confirm"))


def key_unbound(game):
    return game.swap(MOVE, LOOK, Jump="KeyJ", Confirm="Space")


NAME_SWITCHES = [off_and_on, new_owner, a_wall_comes_and_goes]


@pytest.fixture
def game():
    return play(MOVE, LOOK, Jump="Space KeyJ", Confirm="Space").plug()


@pytest.mark.parametrize("switch", [*NAME_SWITCHES, key_taken, key_unbound])
def test_a_switch_interrupts_a_hold_at_each_domains_next_pass_and_needs_a_fresh_press(game, switch):
    assert switch(game.press("Space").tick().frame(2)).state("Jump") == "held"
    assert game.tick().state("Jump") == game.frame().state("Jump") == "release interrupted"
    assert game.tick().state("Jump") == game.release("Space").tick().state("Jump") == ""
    assert game.press("KeyJ").tick().state("Jump") == "press held"


@pytest.mark.parametrize("switch", NAME_SWITCHES)
def test_a_switch_drops_the_presses_taps_and_travel_that_a_domain_has_not_shown(game, switch):
    game.tap("KeyJ", "KeyD").mouse(3, 4).press("KeyJ").frame()
    assert (game.presses(), game.axis(), game.axis("Look")) == (["Jump", "Jump"], (1, 0), (3, 4))
    assert (switch(game).tick().state("Jump"), game.axis(), game.axis("Look")) == ("", (0, 0), (0, 0))
    assert game.frame().state("Jump") == "release interrupted"


@pytest.mark.parametrize("switch", NAME_SWITCHES)
def test_a_switch_keeps_the_release_of_a_hold_that_was_shown_and_what_comes_after_it(game, switch):
    assert switch(game.press("KeyJ").tick().release("KeyJ").tap("KeyJ")).tick().state("Jump") == "release"
    assert switch(game.pop("car") if switch is new_owner else game).tap("KeyJ").tick().presses() == ["Jump"]


@pytest.mark.parametrize("switch", NAME_SWITCHES)
def test_a_switch_spends_a_buffered_press_and_frames_hide_it_until_the_tick(game, switch):
    assert switch(game.tick(3).tap("KeyJ").tick()).me.buffered("Jump", 60)
    assert not game.frame().me.buffered("Jump", 60)
    assert not game.tick().me.buffered("Jump", 60)
    assert game.tap("KeyJ").tick().me.buffered("Jump") and game.frame().me.buffered("Jump")


@pytest.mark.parametrize("switch", [key_taken, key_unbound])
def test_losing_only_a_binding_drops_and_spends_nothing(game, switch):
    assert switch(game.tap("Space")).tick().state("Jump") == "press release"
    assert game.push(passthrough("other", 1)).tick().me.buffered("Jump")


def test_an_action_that_loses_one_of_two_held_keys_is_held_by_the_other(game):
    assert key_taken(game.press("Space", "KeyJ").tick()).tick().state("Jump") == "held"
    assert game.release("KeyJ").tick().state("Jump") == "release"


def test_a_context_that_only_changes_height_is_still_the_same_owner(game):
    game.push(passthrough("car", 5, "Jump")).press("KeyJ").tick()
    assert game.push(passthrough("below", 1), passthrough("car", 7, "Jump")).tick().state("Jump", "car") == "held"


def test_a_switch_leaves_the_taps_and_travel_of_other_names(game):
    game.tap("KeyJ", "KeyD").mouse(3, 4)
    assert (key_taken(game).tick().presses(), game.axis(), game.axis("Look")) == (["Jump"], (1, 0), (3, 4))


def test_part_of_a_notch_outlives_a_switch_of_other_names():
    game = play(Next="Mouse:WheelUp").scroll(0.5).push(passthrough("hud", 1))
    assert game.scroll(0.5).tick().presses() == ["Next"]


def test_a_switch_for_one_player_interrupts_nobody_else():
    game = play(Jump="Space", players=2).press("Space").tick().push(Context("menu", player=2)).tick()
    assert (game.state("Jump"), game.state("Jump", player=2)) == ("held", "release interrupted")


def test_the_key_that_opens_a_menu_does_nothing_in_it(game):
    game.system.set_enabled("Confirm", False)
    game.press("Space").tick().push(MENU).system.set_enabled("Confirm", True)
    assert game.tick().held() == [] and game.release("Space").press("Space").tick().held() == ["Confirm"]


@pytest.mark.parametrize("hold", [lambda game: game.press("KeyD"), lambda game: game.lean(1, 0)])
def test_held_movement_survives_a_menu_and_may_begin_in_one(game, hold):
    assert hold(game).tick().push(MENU).tick().axis() == (0, 0)
    assert game.pop("menu").tick().axis() == (1, 0)
    assert new_owner(game).tick().axis() == (1, 0)
    assert hold(game.lose_focus().pop("car").push(MENU)).tick().pop("menu").tick().axis() == (1, 0)


def test_a_key_that_resumed_and_was_let_go_before_the_pass_is_no_tap(game):
    assert game.push(MENU).press("KeyD").pop("menu").release("KeyD").tick().axis() == (0, 0)


def test_an_action_with_resume_shows_a_new_press_after_a_menu():
    game = play(Action("Sprint", ["ShiftLeft"], resume=True), Confirm="Enter").press("ShiftLeft").tick()
    assert game.push(MENU).tick().state("Sprint") == "release interrupted"
    assert game.pop("menu").tick().state("Sprint") == "press held"
    assert game.push(passthrough("car", 5, "Sprint")).tick().state("Sprint") == "press held release interrupted"
    assert game.release("ShiftLeft").tick().state("Sprint") == "release"


@pytest.mark.parametrize("key", ["Space", "Pad:RightZ"])
def test_the_key_that_closed_the_menu_does_nothing_else_until_it_is_pressed_again(key):
    game = play(Action("Glide", [key], resume=True), Axis1("Fly", [Keys1("KeyC", key)]), Confirm=key).plug()
    game.tap(key).push(MENU).press(key).tick().pop("menu")
    assert (game.tick().held(), game.axis("Fly")) == ([], 0)
    assert (game.push(WALL).pop().tick().held(), game.axis("Fly")) == ([], 0)
    assert (game.release(key).press(key).tick().held(), game.axis("Fly")) == (["Glide", "Confirm"], 1)
    assert (game.push(WALL).tick().pop().tick().held(), game.axis("Fly")) == (["Glide"], 1)


def test_a_key_that_only_steered_a_menu_walks_on_after_it():
    game = play(MOVE, Axis2("Navigate", [WASD])).push(Context("menu", 9, ["Navigate"])).press("KeyD").tick()
    assert game.pop("menu").tick().axis() == (1, 0)


def test_a_new_map_releases_only_what_lost_its_binding(game):
    game.press("Space", "KeyD").tick().swap(MOVE, Confirm="Enter", Jump="KeyK Space", Duck="Space").tick()
    assert [game.state(name) for name in ("Jump", "Confirm", "Duck")] == ["held", "release interrupted", ""]
    assert game.axis() == (1, 0)
    with pytest.raises(UnknownNameError):
        game.me.axis2("Look")


def test_a_name_that_leaves_the_map_or_changes_kind_keeps_nothing():
    game = play(MOVE, Jump="Space").press("Space", "KeyD").tick()
    game.swap(Axis1("Move", [Keys1("KeyA", "KeyD")]), Axis1("Jump")).tick()
    assert (game.axis(), game.axis("Jump")) == (1, 0)
    with pytest.raises(UnknownNameError):
        game.me.just_pressed("Jump")
    assert game.swap().tick().swap(Axis1("Move"), Jump="Space").tick().axis() == 0 and game.state("Jump") == ""


def test_a_new_map_retunes_a_held_stick_and_held_keys_at_once(game):
    assert game.lean(0.5, 0).tick().swap(Axis2("Move", [stick(sensitivity=4)])).tick().axis() == (2, 0)
    game.swap(MOVE).lean(0, 0).press("KeyA", "KeyD").tick()
    assert game.swap(attrs.evolve(MOVE, socd="Negative")).tick().axis() == (-1, 0)


@pytest.mark.parametrize(("part", "key", "way"), [
    ("up", "KeyW", (0, 1)), ("down", "KeyS", (0, -1)), ("left", "KeyA", (-1, 0)), ("right", "KeyD", (1, 0)),
])  # fmt: skip
def test_a_tap_outlives_the_rebinding_of_any_key_but_its_own(part, key, way):
    for edited in ("up", "down", "left", "right"):
        game = play(Axis2("Move", [ARROWS, WASD])).tap(key)
        game.swap(Axis2("Move", [ARROWS, attrs.evolve(WASD, **{edited: "KeyX"})]))
        assert game.tick().axis() == ((0, 0) if edited == part else way)


def test_a_tap_on_a_two_key_axis_outlives_the_rebinding_of_the_other_key():
    for tapped, keys, value in (("KeyQ", ("KeyQ", "KeyX"), -1), ("KeyE", ("KeyX", "KeyE"), 1)):
        game = play(Axis1("Move", [Keys1("KeyQ", "KeyE")])).tap(tapped)
        assert game.swap(Axis1("Move", [Keys1(*keys)])).tick().axis() == value


def test_travel_passes_to_a_retuned_binding_but_not_to_one_of_another_source():
    game = play(Axis1("Move", [Analog("Mouse:ScrollY")])).scroll(3)
    assert game.swap(Axis1("Move", [Analog("Mouse:ScrollY", sensitivity=2)])).tick().axis() == 6
    game.scroll(3)
    assert game.swap(Axis1("Move", [Analog("Mouse:MotionX")])).tick().axis() == 0


def test_a_binding_put_in_front_does_not_take_the_travel_of_the_one_that_stayed():
    game = play(Axis1("Move", [Analog("Mouse:ScrollY")])).scroll(3)
    assert (
        game.swap(Axis1("Move", [Analog("Mouse:ScrollY", sensitivity=5), Analog("Mouse:ScrollY")])).tick().axis() == 3
    )


def test_smoothed_travel_that_is_still_owed_is_dropped_by_a_switch():
    game = play(attrs.evolve(LOOK, smoothing=1)).mouse(100, 0).tick().push(passthrough("car", 5, "Look")).tick()
    assert (game.axis("Look"), game.me.offset_and_velocity("Look")) == ((0, 0), ((0, 0), (0, 0)))


def test_a_reader_outlives_a_map_with_fewer_players():
    game = play(Jump="Space", players=2).press("Space").tick()
    second = game.within(None, 2)
    assert game.swap(Jump="Space").tick() and second.interrupted("Jump")
    assert game.release("Space").tap("Space").tick() and second.presses() == []
    assert game.swap(Jump="Space", players=2).tap("Space").tick() and second.presses() == ["Jump"]

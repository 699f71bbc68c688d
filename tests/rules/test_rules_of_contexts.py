"""Who owns a name or a control, and what a reader within a context sees."""

import pytest
from bare_game import WALL, WASD, Game, map_of, play, stick
from words import passthrough

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, Context, MouseMotion, UnknownNameError, VirtualStick

WORLD = passthrough("world", 0)


@pytest.fixture
def game():
    return play(Axis2("Move", [WASD]), Jump="Space", Confirm="Space", Map="KeyM", Use="KeyE")


def test_the_stack_sorts_by_priority_and_the_later_push_wins_a_tie(game):
    game.push(
        passthrough("a", 5, "Jump"), passthrough("b", 5, "Confirm"), passthrough("low", -1), passthrough("top", 9)
    )
    assert [context.name for context in game.system.contexts] == ["top", "b", "a", "low"]
    assert game.tap("Space").tick().presses() == ["Confirm"]
    assert game.push(passthrough("a", 5, "Jump")).tap("Space").tick().presses() == ["Jump"]


def test_pushing_the_same_name_and_player_again_replaces_it(game):
    stack = game.push(WALL, passthrough("wall", 1), passthrough("wall", 2, player=1)).system.contexts
    assert len(stack) == 2 and game.tap("KeyM").tick().presses() == ["Map"]
    assert ("wall" in stack, passthrough("wall", 1) in stack, WALL in stack, "menu" in stack) == (1, 1, 0, 0)
    assert [stack.pop("wall"), stack.pop("wall"), stack.pop("wall", player=1), len(stack)] == [True, False, True, 0]


def test_a_context_consumes_at_priority_zero_unless_told_otherwise(game):
    game.push(passthrough("above", 0.5, "Map"), passthrough("below", -0.5, "Use"), Context("plain"))
    assert game.tap("KeyM", "KeyE").tick().presses() == ["Map"]


def test_a_context_for_one_player_leaves_the_others_alone():
    game = play(Jump="Space", Confirm="Space", players=2).push(Context("menu", 9, ["Confirm"], player=2))
    game.tap("Space").tick()
    assert (game.presses(), game.presses(player=2)) == (["Jump", "Confirm"], ["Confirm"])
    assert (game.presses("menu"), game.within("menu").player(2).presses()) == ([], ["Confirm"])


def test_with_no_context_everything_is_live(game):
    assert (game.press("Space", "KeyM", "KeyW").tick().held(), game.axis()) == (["Jump", "Confirm", "Map"], (0, 1))


def test_names_owned_below_the_highest_consuming_context_read_neutral(game):
    game.push(Context("low", 1, ["Jump", "Use"]), Context("menu", 5, ["Use"]), passthrough("hud", 9, "Map"))
    assert (game.press("Space", "KeyM", "KeyE", "KeyW").tick().held(), game.axis()) == (["Map", "Use"], (0, 0))


def test_unlisted_names_are_below_even_the_lowest_context(game):
    assert game.push(passthrough("cellar", -1000, "Confirm")).tap("Space", "KeyM").tick().presses() == [
        "Confirm",
        "Map",
    ]


def test_a_disabled_name_reads_neutral_and_leaves_its_control_to_those_below(game):
    game.push(passthrough("menu", 5, "Confirm"))
    for name in ("Confirm", "Confirm", "Move"):
        game.system.set_enabled(name, False)
    assert (game.tap("Space", "KeyW").tick().presses(), game.axis()) == (["Jump"], (0, 0))
    for name in ("Confirm", "Confirm", "Move"):
        game.system.set_enabled(name, True)
    assert (game.tap("Space", "KeyW").tick().presses(), game.axis()) == (["Confirm"], (0, 1))


def test_a_control_belongs_to_the_highest_owner_and_other_controls_pass():
    game = play(Axis2("Move", [WASD]), Jump="Space KeyJ", Confirm="Space KeyW").push(passthrough("hud", 5, "Confirm"))
    assert (game.tap("Space", "KeyJ", "KeyW", "KeyD").tick().presses(), game.axis()) == (
        ["Confirm", "Jump", "Confirm"],
        (1, 0),
    )


@pytest.mark.parametrize(("binding", "use"), [
    (WASD, lambda game: game.press("KeyD")),
    (stick(), lambda game: game.lean(1, 0)),
    (MouseMotion(rate=False), lambda game: game.mouse(1, 0)),
    (VirtualStick("pad"), lambda game: game.touch("pad", (1, 0))),
])  # fmt: skip
def test_an_axis_takes_its_controls_from_those_below(binding, use):
    game = play(Axis2("Move", [binding]), Axis2("Cursor", [binding])).plug().push(passthrough("map", 5, "Cursor"))
    assert (use(game).tick().axis("Cursor"), game.axis()) == ((1, 0), (0, 0))


def test_each_way_of_a_stick_or_wheel_is_a_control_of_its_own():
    game = play(Axis2("Move", [stick()]), Axis1("Zoom", ["Mouse:ScrollY"]), Up="Pad:LeftStickY+ Mouse:WheelUp").plug()
    game.push(passthrough("list", 5, "Up"))
    assert (game.lean(0.6, 0.8).scroll(1).tick().axis(), game.axis("Zoom")) == ((0.6, 0), 0)
    assert (game.lean(0.6, -0.8).scroll(-1).tick().axis(), game.axis("Zoom")) == ((0.6, -0.8), -1)


def test_a_gated_wheel_on_top_leaves_the_plain_wheel_alone_but_a_gated_stick_is_owned():
    axes = [
        Axis1(name, [Analog("Mouse:ScrollY", gate=gate), Analog("Pad:LeftZ", gate=gate)])
        for name, gate in (("Zoom", []), ("Brush", ["Control"]))
    ]
    game = play(*axes).plug().push(passthrough("paint", 5, "Brush"))
    assert [game.scroll(2).tick().axis("Zoom"), game.press("Pad:LeftZ").tick().axis("Zoom")] == [2, 0]


@pytest.mark.parametrize("hard", [Binding("Pad:RightZ", threshold=0.9), Binding("Pad:RightTrigger")])
def test_one_pull_of_a_trigger_serves_one_owner_whatever_the_thresholds(hard):
    game = play(Action("Confirm", [Binding("Pad:RightZ", threshold=0.2)]), Action("Fire", [hard])).plug()
    assert game.push(Context("menu", 9, ["Confirm"])).tilt("Pad:RightZ", 0.3).tick().presses() == ["Confirm"]
    assert game.pop("menu").tilt("Pad:RightZ", 0.4).press("Pad:RightZ", "Pad:RightTrigger").tick().presses() == []
    game.release("Pad:RightZ", "Pad:RightTrigger").press("Pad:RightZ", "Pad:RightTrigger")
    assert game.tick().held() == ["Confirm", "Fire"]


def test_a_reader_sees_its_own_names_and_those_below_but_none_above(game):
    game.push(WORLD, passthrough("bag", 5, "Use"), passthrough("hud", 9, "Map", "Move"))
    for run in (game.tap("KeyM", "KeyE", "Space").press("KeyW").tick, game.frame):
        assert run().presses("world") == ["Jump", "Confirm"]
        assert game.presses("bag") == ["Use", "Jump", "Confirm"]
        assert game.presses("hud") == game.presses() == ["Map", "Use", "Jump", "Confirm"]
        assert [game.axis(context=name) for name in ("world", "bag", "hud")] == [(0, 0), (0, 0), (0, 1)]


def test_a_reader_sees_nothing_while_it_is_blocked_or_off_the_stack(game):
    hero, absent = game.within(WORLD), game.within("absent")
    game.push(WORLD, Context("dialogue", 100, ["Use", "Move"])).press("KeyE", "KeyW").tick()
    assert game.held("dialogue") == ["Use"]
    for reader in (hero, absent):
        assert (reader.presses(), reader.axis2("Move"), reader.buffered("Use"), reader.dir()) == ([], (0, 0), False, 5)
        assert reader.key("e")


def test_mouse_travel_is_hidden_from_a_reader_below_its_owner():
    game = play(Axis1("Zoom", ["Mouse:ScrollY"])).push(WORLD, passthrough("map", 5, "Zoom")).scroll(2).tick()
    assert [game.within(name).offset_and_velocity("Zoom") for name in ("world", "map")] == [(0, 0), (2, 0)]


def test_a_reader_sees_a_hold_only_if_it_saw_the_press(game):
    game.press("KeyM").tick().push(WORLD)
    assert (game.tick().state("Map"), game.state("Map", "world")) == ("held", "")
    assert game.release("KeyM").tick().state("Map", "world") == ""
    assert game.press("KeyM").tick().state("Map", "world") == "press held"
    assert game.tick().within("world").held_secs("Map") == game.me.held_secs("Map")
    assert game.release("KeyM").tick().state("Map", "world") == "release"


def test_a_reader_misses_the_presses_from_before_it_came_and_hears_those_after(game):
    game.tap("KeyM", "KeyM", "KeyE").push(WORLD).tap("KeyM")
    for run in (game.tick, game.frame):
        assert (run().presses(), game.presses("world")) == (["Map", "Map", "Use", "Map"], ["Map"])
    assert game.tap("KeyE").tick().presses("world") == ["Use"]


def test_a_reader_does_not_miss_a_press_in_place_of_one_that_a_switch_dropped(game):
    game.tap("KeyM").push(WORLD).push(passthrough("world", 0, "Map")).tap("KeyM")
    assert game.tick().presses("world") == ["Map"]


def test_a_reader_that_loses_sight_of_a_hold_gets_one_interrupted_release(game):
    hero = game.within("world")
    game.push(WORLD).press("KeyM").tick().frame().pop("world")
    for run in (game.tick, game.frame):
        assert (run().state("Map", "world"), game.state("Map")) == ("release interrupted", "held")
        assert run().state("Map", "world") == ""
    assert not game.push(WORLD).tick().within("world").pressed("Map") and not hero.buffered("Map", 60)


def test_a_reader_that_leaves_and_returns_between_passes_has_lost_its_hold(game):
    game.push(WORLD).press("KeyM").tick().pop("world").push(WORLD)
    assert [game.tick().state("Map", "world") for _ in range(2)] == ["release interrupted", ""]


def test_a_reader_kept_across_many_visits_hears_each_one(game):
    menu = game.within("menu")
    for _ in range(3):
        game.push(Context("menu", 9, ["Use"])).press("KeyE").tick().frame()
        assert menu.presses() == ["Use"]
        game.pop("menu").push(WORLD).pop("world").tick()
        assert menu.interrupted("Use")
        game.frame().push(WORLD).pop("world").release("KeyE").tick().frame()
        assert not menu.just_released("Use")
        game.push(WORLD).pop("world")


def test_a_mistake_with_a_context_is_named_and_pushes_nothing(game):
    stack = game.system.contexts
    with pytest.raises(UnknownNameError, match=r"In the context 'menu': .*'Jupm'.*'Jump'"):
        stack.push(Context("menu", 1, ["Jupm"]))
    with pytest.raises(ValueError, match="no player 2"):
        stack.push(Context("menu", player=2))
    with pytest.raises(TypeError, match=r"takes a Context.*not 'menu'"):
        stack.push("menu")
    with pytest.raises(TypeError, match="takes a context's name"):
        stack.pop(WALL)
    with pytest.raises(UnknownNameError, match="'Jupm'"):
        game.system.set_enabled("Jupm", False)
    assert len(stack) == 0


def test_a_lenient_game_keeps_the_rest_of_a_context_with_an_unknown_name():
    game = Game(map_of(Jump="Space"), strict=False).push(Context("menu", 1, ["Jupm", "Jump"]))
    assert game.tap("Space").tick().presses("menu") == ["Jump"]

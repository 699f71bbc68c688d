"""Which pad is whose, joining, and the device that each player last used."""

import pytest
from bare_game import play, stick

from floptle_arcade import Action, Axis2, Binding, Device, Key, MouseButton, VirtualStick


def table(players):
    return play(Axis2("Move", [stick(), VirtualStick("pad")]), Jump="Pad:South", players=players)


def slots(game):
    return {pad.id: pad.slot for pad in game.system.pads}


def events(game):
    return [(event.pad.id, event.pad.slot, event.player, event.connected) for event in game.frame().system.pad_events()]


def jumpers(game):
    game.tick()
    return [player for player in range(1, game.system.map.players + 1) if game.presses(player=player)]


def on_pad(game, player=1):
    return game.frame().within(None, player).last_device is Device.PAD


def test_a_pad_returns_to_the_slot_that_it_had_before_one_that_its_model_had():
    assert slots(table(3).plug("a", "b").unplug("a", "b").plug("b")) == {"b": 2}


def test_a_pad_whose_slot_was_taken_finds_another():
    assert slots(table(2).plug("a").unplug("a").plug("b", "a")) == {"b": 1, "a": 2}


def test_a_new_pad_takes_the_lowest_slot_that_its_model_left():
    game = table(4).plug("a", model="xbox").plug("b", "c", model="switch").unplug("c", "b", "a")
    assert slots(game.plug("d", model="switch")) == {"d": 2}


def test_a_strange_pad_takes_a_slot_never_taken_then_the_lowest_vacant_then_a_new_one():
    game = table(3).plug("a", "b", model="xbox").unplug("b", "a").plug("c", "d", "e", "f", model="switch")
    assert slots(game) == {"c": 3, "d": 1, "e": 2, "f": 4}


def test_a_slot_is_remembered_for_the_latest_sixty_four_pads():
    for visitors, slot in ((63, 2), (64, 1)):
        game = table(2).plug("b", "a").unplug("a", "b")
        for visitor in range(visitors):
            game.plug(f"visitor {visitor}").unplug(f"visitor {visitor}")
        assert slots(game.plug("a")) == {"a": slot}


def test_a_pad_that_keeps_coming_back_is_never_forgotten():
    game = table(2).plug("b", "a").unplug("a", "b")
    for visitor in range(70):
        game.plug(f"visitor {visitor}").unplug(f"visitor {visitor}")
        assert slots(game.plug("a")) == {"a": 2} and game.unplug("a")


def test_unplugging_renumbers_nobody_and_the_empty_slot_reads_neutral():
    game = table(2).plug(1, 2).press("Pad1:South", "Pad2:South").lean(1, 0).tick().unplug(1).tick()
    assert (slots(game), game.state("Jump"), game.state("Jump", player=2)) == ({"2": 2}, "release interrupted", "held")
    assert (game.tap("Pad1:South").lean(1, 0).tick().presses(), game.axis(), game.me.pad) == ([], (0, 0), None)


def test_a_repeated_connect_and_an_unknown_disconnect_are_ignored():
    game = table(2).plug(1).press("Pad1:South").frame()
    assert (events(game.plug(1, model="other").unplug(9)), slots(game), game.state("Jump")) == ([], {"1": 1}, "held")


def test_pad_events_come_in_order_for_one_frame_and_a_spare_pad_is_nobodys():
    game = table(2).frame(2).plug(1, 2, 3).unplug(2).tick()
    assert events(game) == [("1", 1, 1, True), ("2", 2, 2, True), ("3", 3, None, True), ("2", 2, 2, False)]
    assert events(game) == []
    assert events(table(1).plug(1, 2)) == [("1", 1, 1, True), ("2", 2, 1, True)]


def test_a_lone_player_has_every_pad_and_the_strongest_wins():
    game = table(1).plug(1, 2, 3).lean(0.5, 0).tilt("Pad3:LeftStickY", -0.75)
    assert (game.tap("Pad2:South", "Pad3:South").tick().presses(), game.axis()) == (["Jump", "Jump"], (0, -0.75))


def test_with_more_players_any_pad_is_only_ones_own():
    game = table(2).plug(1, 2, 3).tilt("Pad2:LeftStickX", 1)
    assert [jumpers(game.tap(f"Pad{pad}:South")) for pad in (1, 2, 3)] == [[1], [2], []]
    assert (game.axis(), game.axis(player=2)) == ((0, 0), (1, 0))


@pytest.mark.parametrize("players", [1, 2])
def test_a_numbered_pad_is_that_pad_for_everyone(players):
    game = play(Axis2("Move", [stick(2)]), Jump="Pad2:South", players=players).plug(1, 2)
    assert jumpers(game.tap("Pad1:South").lean(1, 0)) == [] and game.axis() == (0, 0)
    assert jumpers(game.tap("Pad2:South").tilt("Pad2:LeftStickY", 1)) == [1, 2][:players] and game.axis() == (0, 1)


def test_a_binding_with_a_player_serves_them_alone_and_one_without_serves_all():
    game = play(Action("Jump", [Binding("KeyF", player=1), Binding("KeyJ", player=2), "Space"]), players=2)
    assert [jumpers(game.tap(key)) for key in ("KeyF", "KeyJ", "Space")] == [[1], [2], [1, 2]]


def test_one_players_chord_silences_nobody_elses_key():
    game = play(Action("Save", [Binding("Control+KeyS", player=1)]), Back="KeyS", players=2)
    assert (game.press("ControlLeft", "KeyS").tick().held(), game.held(player=2)) == (["Save"], ["Back"])


def test_joining_unseats_every_player_and_seats_them_in_the_order_that_they_press():
    game = table(2).plug(1, 2, 3).press("Pad1:South").frame().tick()
    game.system.start_joining()
    assert events(game) == [("1", 1, 1, False), ("1", 4, None, True), ("2", 2, 2, False), ("2", 5, None, True)]
    assert game.tick().state("Jump") == "release interrupted"
    assert jumpers(game.lean(1, 0).tap("Pad3:South", "Pad1:South", "Pad2:South")) == []
    assert slots(game) == {"3": 1, "1": 2, "2": 5} and on_pad(game) and on_pad(game, 2)
    assert jumpers(game.tap("Pad1:South")) == [2]


def test_while_joining_a_new_pad_waits_and_one_that_had_joined_gets_its_seat_back():
    game = table(2).plug(1).unplug(1)
    game.system.start_joining()
    assert slots(game.plug(1, 2)) == {"1": 3, "2": 4}
    assert slots(game.tap("Pad2:Start").unplug(2).plug(3, 2)) == {"2": 1, "1": 3, "3": 4}


def test_a_lone_players_waiting_pad_is_nobodys():
    game = table(1)
    game.system.start_joining()
    assert events(game.plug(1)) == [("1", 2, None, True)]
    assert events(game.tap("Pad:Start"))[-1] == ("1", 1, 1, True)


@pytest.mark.parametrize(("use", "counts"), [
    (lambda game: game.tap("Pad:North"), True),
    (lambda game: game.lean(-0.5, 0), True),
    (lambda game: game.lean(0.3, 0), True),
    (lambda game: game.lean(0.299, 0), False),
    (lambda game: game.lean(0.22, 0.22), True),
    (lambda game: game.touch("pad", (0, -1)), False),
    (lambda game: game.tap("Pad:North").touch("pad", (0, -0.5)), False),
    (lambda game: game.tap("Pad:North").touch("pad", (0.499, 0)), True),
])  # fmt: skip
def test_a_button_or_a_deliberate_tilt_makes_the_pad_the_last_device(use, counts):
    assert on_pad(use(table(1).plug().frame(2))) is counts


@pytest.mark.parametrize(("use", "counts"), [
    (lambda game: game.raw.press(Key.F9), True),
    (lambda game: game.raw.press(MouseButton.LEFT), True),
    (lambda game: game.scroll(0.1), True),
    (lambda game: game.mouse(0, 4).mouse(0, 4), True),
    (lambda game: game.mouse(7.9, 0), False),
    (lambda game: game.mouse(5, 5).mouse(-5, -5).mouse(5, 5), False),
    (lambda game: game.mouse(7, 0).tap("Pad:North").mouse(7, 0), False),
    (lambda game: game.point(1, 1).scroll(0), False),
])  # fmt: skip
def test_a_key_the_wheel_or_eight_pixels_make_the_keyboard_the_last_device(use, counts):
    game = table(1).plug().tap("Pad:North").frame(3)
    use(game)
    assert game.me.last_device is Device.PAD and on_pad(game) is not counts


def test_a_stick_that_stays_pushed_does_not_take_the_prompts_back():
    assert not on_pad(table(1).plug().lean(0.5, 0).tap("KeyA").lean(1, 0))


def test_a_key_is_the_last_device_only_of_the_players_who_have_it_bound():
    game = play(Action("Jump", [Binding("KeyJ", player=2)]), players=2).plug(1, 2).tap("Pad1:North", "Pad2:North")
    assert (on_pad(game.tap("KeyX")), on_pad(game, 2)) == (True, True)
    assert (on_pad(game.tap("KeyJ")), on_pad(game, 2)) == (True, False)


def test_a_lone_players_pad_is_the_one_last_used_or_else_the_first():
    game = table(1)
    assert game.me.pad is None and game.plug(1, 2).me.pad.id == "1"
    assert game.tap("Pad2:North").me.pad.id == "2" and game.unplug(2).me.pad.id == "1"


def test_rumble_is_kept_within_what_a_pad_can_do():
    game, felt = table(1), []
    game.plug("no motor").me.rumble()
    game.unplug("no motor")
    game.raw.connect_pad("a", rumble=lambda *shake: felt.append(shake))
    game.me.rumble()
    for strength in (0.25, 7, 0, -1, float("nan")):
        game.me.rumble(strength, 1)
    assert felt == [(1, 0.2), (0.25, 1), (1, 1), (0, 1), (0, 1), (0, 1)]
    with pytest.raises(ValueError, match="seconds"):
        game.me.rumble(1, -1)


def test_a_hint_is_ones_own_binding_on_the_device_in_hand_and_an_on_screen_one_last():
    jump = Action("Jump", ["Virtual:jump", Binding("KeyJ", player=2), "Space", "Pad:South"])
    game = play(jump, Duck="Virtual:duck KeyC", Idle="", players=2).plug()
    assert [game.me.hint("Jump"), game.me.player(2).hint("Jump"), game.me.hint("Idle")] == ["Space", "J", ""]
    assert [game.tap("Pad:North").frame().me.hint("Jump"), game.me.hint("Duck")] == ["A", "C"]

"""Events wait for their tick, or for a widget. What may pass them, and when they stop waiting."""

import attrs
import pytest
from scenes import Hero, Scene
from words import passthrough

from floptle_arcade import (
    Action,
    Binding,
    InputMap,
    InputNode,
    Key,
    Menu,
    MouseButton,
    PadAxis,
    PadButton,
    PointerNode,
    ProcessMode,
    Virtual,
)
from floptle_arcade.events.queue import LIMIT
from floptle_arcade.events.types import (
    CursorLeft,
    FocusLost,
    KeyEdge,
    MouseEdge,
    MouseMove,
    PadEdge,
    PadMove,
    PadUnplugged,
    Scroll,
    Taken,
)
from floptle_arcade.testing import Playtest

TWO = InputMap.starter(players=2)


def rows(**options):
    return Menu("List", [(str(row), lambda: None) for row in range(9)], **options)


def queue_of(game):
    """Where a window's devices put their events, each with its time if the system gave it one."""
    return game._game.loop.queue


@pytest.mark.parametrize(("first", "then"), [
    (PadEdge("pad 1", PadButton.SOUTH, True), PadEdge("pad 1", PadButton.SOUTH, False)),
    (PadMove("pad 1", PadAxis.LEFT_STICK_X, 1), PadMove("pad 1", PadAxis.LEFT_STICK_X, 0)),
    (PadEdge("pad 1", PadButton.SOUTH, True), PadUnplugged("pad 1")),
])  # fmt: skip
def test_a_pads_event_with_no_time_does_not_overtake_its_own_earlier_one(first, then):
    game = Playtest().plug()
    queue_of(game).put(first, 5)
    queue_of(game).put(then)
    queue_of(game).advance()
    game.run(frames=1)
    assert (game.input.pressed("Jump"), game.input.axis2("Move")) == (False, (0, 0))


def test_a_menu_still_hears_after_a_stray_key_while_no_ticks_run():
    game = Playtest(tick_rate=0.001)
    menu = game.add(rows())
    game.tap("KeyP", "ArrowDown").run(0.1)
    assert (game.ticks, menu.selected) == (0, 1)


def test_a_pads_event_with_no_time_passes_another_pads_but_no_event_passes_while_a_menu_is_open():
    game = Playtest().plug(2)
    queue_of(game).put(PadEdge("pad 1", PadButton.SOUTH, True), 5)
    assert game.press("Pad2:West").run(frames=1).input.presses() == ["Interact"]
    menu = game.add(rows())
    queue_of(game).put(KeyEdge(Key.ARROW_DOWN, True), 6)
    assert game.press("Pad2:North").run(frames=1) and menu.selected == 1


def test_an_event_belongs_to_the_tick_that_ends_at_its_very_time():
    game = Playtest()
    queue_of(game).put(KeyEdge(Key.C, True), 5)
    queue_of(game).advance(5)
    assert game.run(frames=1).input.pressed("Crouch")


def test_events_that_no_tick_comes_for_wait_in_bounded_memory_and_the_oldest_goes_ahead():
    game = Playtest()
    queue_of(game).put(KeyEdge(Key.C, True), 5)
    for _ in range(LIMIT - 1):
        queue_of(game).put(MouseMove(1, 0), 6)
    assert not game.run(frames=1).input.pressed("Crouch")
    queue_of(game).put(MouseMove(1, 0), 6)
    assert game.run(frames=1).input.pressed("Crouch")


def test_a_menu_that_opens_in_a_slow_frames_first_tick_gets_the_keys_of_its_later_ticks():
    game = Playtest()
    queue_of(game).put(KeyEdge(Key.ARROW_DOWN, True), 5)
    queue_of(game).advance(1)
    menu = game.add(rows())
    queue_of(game).advance()
    assert game.run(frames=1) and menu.selected == 1


def test_after_a_frame_a_waiting_key_is_the_worlds_again_and_not_the_next_menus():
    game = Playtest()
    queue_of(game).advance()
    queue_of(game).put(KeyEdge(Key.ARROW_DOWN, True), 5)
    menu = game.add(rows())
    queue_of(game).advance()
    assert game.run(frames=1) and menu.selected == 0


class Closer(InputNode):
    """Closes the menu in a tick, on something that the menu does not obey."""

    input_context = passthrough("hud", 300, "Crouch")

    def __init__(self, menu, when):
        self.menu, self.when = menu, when

    def on_fixed_update(self, delta_time):
        if self.when(self.input):
            self.menu.close()


@pytest.mark.parametrize(("control", "when"), [
    ("KeyC", lambda me: me.just_pressed("Crouch")), ("KeyP", lambda me: me.key("KeyP")),
    ("Pad:North", lambda me: me.pad_button("North")),
])  # fmt: skip
def test_what_follows_a_press_that_only_the_games_tick_reads_waits_for_that_tick(control, when):
    game = Playtest(fps=240).plug()
    hero, menu = game.add(Hero()), game.add(rows(pauses=False))
    game.add(Closer(menu, when))
    assert game.press(control).tap("Space").run(0.1) and "Jump" in hero.ticked


@pytest.mark.parametrize("first", ["KeyP", "Pad:North"])
def test_the_wait_for_a_tick_ends_with_the_tick(first):
    game = Playtest().plug()
    menu = game.add(rows())
    assert game.tap(first, "ArrowDown").run(frames=2) and menu.selected == 1


@pytest.mark.parametrize("harmless", [
    lambda game: game.release("KeyP", "Pad:North"), lambda game: game.move_mouse(3, 3), lambda game: game.plug(2),
    lambda game: game.unplug(), lambda game: game.tap("ArrowUp", "ArrowDown"), lambda game: game.lose_focus(),
    lambda game: game.scroll(0.1), lambda game: queue_of(game).put(Taken(Key.P)),
])  # fmt: skip
def test_what_cannot_open_or_close_a_menu_holds_up_nothing(harmless):
    game = Playtest().point_at(5, 5).press("KeyP", "Pad:North")
    menu = game.add(rows())
    harmless(game.run(frames=1))
    assert game.tap("ArrowDown") and menu.selected == 1


def busy_second_player(input_map=TWO):
    """Their menu has presses waiting for several frames, while the first player plays on."""
    game = Playtest(input_map).plug(2).point_at(5, 5)
    scene = Scene(game.view, "menu", player=2)
    game.run(frames=1).tap(*["Pad2:South"] * 3)
    return game, scene


def test_an_on_screen_button_waits_only_if_it_is_the_waiting_players():
    buttons = [
        Action("Mine", [Binding(Virtual("mine"), player=1)]),
        Action("Theirs", [Binding(Virtual("theirs"), player=2)]),
    ]
    game, scene = busy_second_player(attrs.evolve(TWO, actions=(*TWO.actions, *buttons)))
    game.press(Virtual("theirs"), Virtual("mine")).run(frames=1)
    scene.widget.close()
    assert scene.heroes[0].ticked == ["Mine"] and game.run(frames=3) and "Theirs" in scene.heroes[1].ticked


def test_a_pad_that_is_pulled_out_behind_its_own_presses_still_makes_them():
    game, scene = busy_second_player()
    assert game.unplug(2).run(frames=5) and (scene.log, len(game.system.pads)) == (["Save"] * 3, 1)


def test_a_players_keys_wait_behind_their_pad_and_the_other_players_do_not():
    game, scene = busy_second_player()
    game.tap("ArrowUp").press("KeyD").run(frames=1)
    assert (scene.widget.selected, scene.heroes[0].input.axis2("Move")) == (0, (1, 0))
    assert game.run(frames=3) and (scene.log, scene.widget.selected) == (["Save"] * 3, 4)


def test_the_mouse_over_a_players_menu_waits_behind_that_players_presses():
    game = Playtest(TWO).plug(2)
    scene = Scene(game.view, "menu", player=2)
    game.view.paused, scene.widget.process_mode = True, ProcessMode.ALWAYS
    game.run(frames=1).tap("Pad2:South", "Pad2:South").point_at(640, 360).scroll(-1).run(frames=4)
    assert scene.log == ["Save"] * 2 and scene.widget.selected != 0


def test_a_key_of_both_players_that_is_pressed_twice_over_is_one_press_for_each():
    shared = attrs.evolve(InputMap.starter(), players=2)
    game = Playtest(shared).plug(2)
    heroes = [game.add(Hero(), number) for number in (1, 2)]
    game.add(Menu("Bag", ["Close"], pauses=False), 2)
    game.tap("Pad2:South").press("KeyC").press("KeyC").release("KeyC").release("KeyC").run(frames=4)
    assert [(hero.ticked.count("Crouch"), hero.input.pressed("Crouch")) for hero in heroes] == [(1, False)] * 2


# What an event does when its turn comes


class Sheet(PointerNode):
    """It lies under the whole window, and takes everything."""

    def __init__(self):
        self.heard = []

    def contains_point(self, point):
        return True

    def on_pointer_press(self, event):
        return self.heard.append("press") or True

    def on_pointer_release(self, event):
        self.heard.append("cut" if event.interrupted else "release")

    def on_pointer_scroll(self, event):
        return self.heard.append(tuple(event.delta)) or True

    def on_pointer_exit(self):
        self.heard.append("exit")


@pytest.mark.parametrize("locked", [True, False])
def test_a_locked_mouse_clicks_and_scrolls_in_the_game_and_not_on_the_node_that_it_was_left_over(locked):
    game = Playtest().point_at(5, 5)
    sheet = game.add(Sheet())
    for event in (MouseEdge(MouseButton.LEFT, True, locked), Scroll(1, 2, locked)):
        queue_of(game).put(event)
    game.run(frames=1)
    expected = ([], True, 2) if locked else (["press", (1, 2)], False, 0)
    assert (sheet.heard, game.input.pressed("Fire"), game.input.wheel) == expected


def test_a_locked_mouse_looks_even_while_a_node_holds_the_pointer():
    game = Playtest().point_at(5, 5)
    game.add(Sheet()).capture_pointer()
    queue_of(game).put(MouseMove(5, 0, None, True))
    assert game.run(frames=1).input.axis2("LookFree").x > 0


def test_a_cursor_that_leaves_the_window_hovers_nothing_until_it_is_back():
    game = Playtest()
    sheet = game.add(Sheet())
    queue_of(game.point_at(5, 5)).put(CursorLeft())
    assert sheet.heard == ["exit"] and game.run(frames=1) and not sheet.hovered
    assert game.point_at(6, 6) and sheet.hovered


@pytest.mark.parametrize("pads_too", [True, False])
def test_losing_the_focus_cuts_a_drag_and_lets_go_of_pads_only_if_it_says_so(pads_too):
    game = Playtest().point_at(5, 5)
    sheet = game.add(Sheet())
    queue_of(game.press("Mouse:Left", "Pad:South")).put(FocusLost(pads_too))
    assert (sheet.heard, game.run(frames=1).input.pressed("Jump")) == (["press", "cut"], not pads_too)


@pytest.mark.parametrize(("size", "place", "pointer"), [
    ((200, 100), (50, 100), (-0.5, 1)), ((200, 100), (200, 25), (1, -0.5)), ((0, 0), (0.25, 0.75), (-0.5, 0.5)),
])  # fmt: skip
def test_the_pointer_goes_from_minus_1_to_1_across_the_window_even_if_that_is_minimised(size, place, pointer):
    game = Playtest(size=size).point_at(*place)
    assert game.view.pointer_position() == place and game.run(frames=1).input.pointer == pointer


@pytest.mark.parametrize("beside_it", [True, False])
def test_a_move_onto_a_players_menu_waits_behind_their_presses_though_the_mouse_is_the_other_players(beside_it):
    game = Playtest(TWO).plug(2).point_at(5, 5)
    game.system.clear_binding("Fire", 1, 1)
    scene = Scene(game.view, "menu", player=2)
    for name in ("Look", "LookFree", "LookEnable", "Zoom", "Advance"):
        game.system.set_enabled(name, False, 1)
    game.run(frames=1).tap("Pad2:South", "Pad2:South").point_at(*((6, 6) if beside_it else (640, 290)))
    assert game.run(frames=3) and (scene.log, scene.widget.selected) == (["Save"] * 2, 0 if beside_it else 3)


def test_a_node_with_no_context_that_comes_or_goes_between_frames_hurries_no_waiting_key():
    game = Playtest()
    queue_of(game).put(KeyEdge(Key.C, True), 5)
    game.view.remove_child(game.add(InputNode()))
    assert not game.run(frames=1).input.pressed("Crouch")

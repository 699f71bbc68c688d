"""A slow frame may change when something happens, never what."""

import random
from collections import Counter

import attrs
import pytest
from scenes import TWO, WIDGETS, Hero, Scene, play, script
from words import passthrough, seeds

from floptle_arcade import (
    Action,
    Axis2,
    DialogueBox,
    InputMap,
    InputNode,
    Key,
    Keys2,
    Menu,
    MenuItem,
    MenuNode,
    MouseMotion,
    OnScreenStick,
    PredictedNode,
    ProcessMode,
)  # fmt: skip
from floptle_arcade.events.queue import LIMIT
from floptle_arcade.events.types import KeyEdge, PadEdge
from floptle_arcade.maps.sources import PadButton
from floptle_arcade.testing import Playtest

DOWN, ENTER = "ArrowDown", "Enter"


def rows(count=9, **options):
    return Menu("List", [(str(row), lambda: None) for row in range(count)], **options)


@pytest.mark.parametrize(("widget", "input_map", "player", "devices"), [
    *(pytest.param(widget, None, None, {}, id=f"{widget} alone") for widget in WIDGETS),
    *(pytest.param(widget, TWO, None, {"pads": (1, 2)}, id=f"{widget} shared") for widget in WIDGETS),
    *(pytest.param(widget, TWO, 2, {"pads": (1, 2), "keys": False}, id=f"{widget} of one player") for widget in ("menu", "dialogue")),
    *(pytest.param(widget, TWO, 2, {"pads": (1, 2), "mouse": False}, id=f"{widget} of one, keys of both") for widget in ("menu", "dialogue")),
])  # fmt: skip
def test_any_chunking_of_events_into_frames_comes_to_the_same(widget, input_map, player, devices):
    def outcome(steps, ends_frame):
        game = Playtest(input_map).plug(2)
        scene = Scene(game.view, widget, player)
        play(game.run(frames=1), steps, ends_frame)
        return scene.outcome()

    for seed in seeds(8 if widget == "controls" else 20):
        steps, chance = script(seed, 50, **devices), random.Random(seed)
        cuts = {index for index in range(len(steps)) if chance.random() < 0.2}
        slowly = outcome(steps, lambda index: True)
        assert outcome(steps, cuts.__contains__) == slowly == outcome(steps, lambda index: False), seed


def test_keys_typed_through_a_hitch_choose_what_they_would_have():
    game = Playtest()
    scene = Scene(game.view, "menu")
    game.tap(DOWN, ENTER, DOWN, ENTER).run(frames=2)
    assert scene.log == ["Hard"]


def test_the_mouse_does_not_overtake_a_key_and_the_presses_after_the_last_reach_the_world():
    game, quit = Playtest(), []
    hero, menu = game.add(Hero()), game.add(Menu("Paused", ["Resume", ("Quit", lambda: quit.append(1))]))
    over_quit = menu._Menu__panel.layout()[1][1].center
    game.point_at(0, 0).tap(ENTER).point_at(*over_quit).tap("Mouse:Left", "Space").run(frames=2)
    assert quit == [] and hero.ticked == hero.framed
    assert Counter(hero.ticked)["Fire"] == Counter(hero.ticked)["Jump"] == 1


def test_a_menu_that_the_game_opens_over_a_dialogue_gets_the_presses_that_follow():
    class Hud(InputNode):
        input_context = passthrough("hud", 150, "Pause")

        def on_update(self, delta_time):
            if self.input.just_pressed("Pause"):
                scenes.append(Scene(game.view, "menu"))

    game, scenes = Playtest(), []
    game.add(Hud())
    box = game.add(DialogueBox(["One", "Two"], letters_per_second=0))
    game.tap("Escape", ENTER).run(frames=3)
    assert (scenes[0].log, box.line.text) == (["Save"], "One")


def test_another_players_play_is_not_delayed_by_a_backlog_and_their_mouse_stays_theirs():
    game = Playtest(TWO).plug(2)
    scene = Scene(game.view, "menu", player=2)
    game.tap(*["Pad2:South"] * 5, "Pad1:West", "KeyC").tilt("Pad1:LeftStickX", 1).point_at(5, 5).tap("Mouse:Left")
    hero = scene.heroes[0]
    assert game.run(frames=1) and hero.input.axis2("Move") == (1, 0)
    assert {"Interact", "Crouch", "Fire"} <= set(hero.ticked) and scene.log == ["Save"]
    assert game.run(frames=4) and scene.log == ["Save"] * 5


def test_a_key_of_both_players_reaches_the_one_at_once_and_the_other_after_their_menu_has_closed():
    game = Playtest(TWO)
    first, second = (game.add(Hero(), number) for number in (1, 2))
    game.add(Menu("Bag", ["Close"], pauses=False), 2)
    game.tap(ENTER, "KeyC").run(frames=1)
    assert ("Crouch" in first.ticked, second.ticked) == (True, [])
    assert game.run(frames=1) and (first.ticked.count("Crouch"), second.ticked) == (1, ["Crouch"])


def test_a_shared_key_that_waits_for_one_player_does_not_stick_if_raw_lets_go_of_it():
    game = Playtest(TWO)
    hero = game.add(Hero(), 2)
    game.add(Menu("Bag", ["Close"], pauses=False), 2)
    game.tap(ENTER).press("KeyC").system.raw.release_all()
    assert game.run(frames=3) and not hero.input.pressed("Crouch")


def test_a_player_waits_for_the_widget_that_covers_one_they_share():
    game = Playtest(TWO).plug(2)
    scene = Scene(game.view, "menu")
    game.add(Menu("Bag", ["Close"], pauses=False), 2)
    assert game.tap("Pad2:South", "Pad2:South", "Pad1:DPadDown").run(frames=4) and scene.log == ["Save"]


def test_a_menu_that_a_tick_opens_over_a_dialogue_gets_the_presses_that_follow_at_a_high_frame_rate():
    class Hud(InputNode):
        input_context = passthrough("hud", 150, "Pause")

        def on_fixed_update(self, delta_time):
            if self.input.just_pressed("Pause"):
                scenes.append(Scene(game.view, "menu"))

    game, scenes = Playtest(fps=240), []
    game.add(Hud())
    game.add(DialogueBox(["One", "Two"], letters_per_second=0))
    assert game.tap("Escape", ENTER).run(0.2) and scenes[0].log == ["Save"]


def test_the_press_after_the_release_on_which_the_game_closes_a_menu_reaches_the_world():
    class Hud(InputNode):
        input_context = passthrough("hud", 300, "Crouch")

        def on_update(self, delta_time):
            if self.input.just_released("Crouch"):
                bag.close()

    game = Playtest()
    hero, bag = game.add(Hero()), game.add(rows(pauses=False))
    game.add(Hud())
    assert game.press("KeyC").run(frames=1).release("KeyC").tap("Space").run(frames=2) and "Jump" in hero.ticked


def test_mouse_travel_that_is_bound_to_navigate_moves_a_menu():
    game = Playtest(InputMap(axes2=[Axis2("Navigate", [MouseMotion(rate=False)])]).with_defaults(InputMap.starter()))
    menu = game.add(rows())
    assert game.run(frames=1).move_mouse(0, -5).run(frames=2) and menu.selected == 1


def test_what_a_predicted_node_has_heard_rolls_back():
    game, heard = Playtest(), []
    game.add(type("Bow", (PredictedNode,), {"on_input": lambda self, event: heard.append(event) and None})())
    before = game.system.snapshot()
    inputs = [change("KeyC").system.sample_tick(1 / 60) for change in (game.press, game.release)]
    game.view.step_tick(1 / 60, inputs[0])
    between = game.system.snapshot()
    for saved, tick in ((between, 1), (between, 1), (before, 0), (before, 0)):
        game.system.restore(saved)
        game.view.step_tick(1 / 60, inputs[tick])
    assert [(event.pressed, event.interrupted) for event in heard] == [(down, False) for down in (1, 0, 0, 1, 1)]


def test_one_players_dialogue_leaves_the_others_press_alone():
    class Talker(Hero):
        def on_fixed_update(self, delta_time):
            if self.input.just_pressed("Interact"):
                self.add_child(DialogueBox(["Hello"]))

    game = Playtest(TWO).plug(2)
    talker, jumper = game.add(Talker(), 1), game.add(Hero(), 2)
    game.tap("Pad2:South", "Pad1:West").run(0.2)
    assert [(each.name, each.player) for each in game.system.contexts] == [("dialogue", 1), ("gameplay", None)]
    assert jumper.framed.count("Jump") == 1 and talker.children[0].is_open


def test_a_widgets_context_follows_its_player():
    game = Playtest(TWO).plug(2)
    menu = game.add(rows(pauses=False), 1)
    menu.player_number = 2
    game.tap("Pad1:DPadDown", "Pad2:DPadUp").run(frames=1)
    assert ([each.player for each in game.system.contexts], menu.selected) == ([2], 8)


def test_a_direction_that_one_player_holds_does_not_deafen_a_menu_to_the_other():
    game, chosen = Playtest(TWO, fps=30).plug(2), []
    game.add(Menu("List", [(str(row), lambda: chosen.append(1)) for row in range(9)]))
    game.press("Pad1:DPadDown").run(1)
    for _ in range(30):
        game.tap("Pad2:South").run(0.23)
    assert len(chosen) == 30


def test_flicks_of_a_stick_inside_one_frame_each_count():
    game = Playtest()
    menu = game.add(rows())
    for _ in range(3):
        game.tilt("Pad:LeftStickY", -1).tilt("Pad:LeftStickY", 0)
    assert game.run(frames=1) and menu.selected == 3


@pytest.mark.parametrize("held", [(1, 0), (0, -0.5), (0, -1)])
def test_a_stick_held_as_a_menu_opens_is_not_heard_until_it_has_been_centred_but_keys_are(held):
    game = Playtest().tilt("Pad:LeftStickX", held[0]).tilt("Pad:LeftStickY", held[1]).run(0.1)
    menu = game.add(rows())
    game.tilt("Pad:LeftStickY", -1).tilt("Pad:LeftStickX", 0).run(1)
    assert menu.selected == 0 and game.tap(DOWN).run(frames=1) and menu.selected == 1
    assert game.tilt("Pad:LeftStickY", 0).tilt("Pad:LeftStickY", -1).run(frames=1) and menu.selected == 2


def test_a_stick_held_as_a_covering_screen_closes_is_not_heard_either():
    game = Playtest()
    menu, cover = game.add(rows()), game.add(type("Cover", (MenuNode,), {})())
    cover.input_context = attrs.evolve(cover.input_context, name="cover", priority=300)
    game.tilt("Pad:LeftStickY", -0.9).run(0.1)
    cover.queue_free()
    assert game.tilt("Pad:LeftStickY", -1).run(1) and menu.selected == 0


@pytest.mark.parametrize(
    ("turns", "selected"), [([-1 / 16] * 16, 1), ([-0.1] * 9, 0), ([-3], 3), ([-0.9, 0.2, -0.9], 0)]
)
def test_fractions_of_a_notch_add_up_to_rows(turns, selected):
    game = Playtest().point_at(5, 5)
    menu = game.add(rows())
    for turn in turns:
        game.scroll(turn).run(frames=1)
    assert menu.selected == selected


def test_each_notch_of_a_wheel_that_is_bound_to_navigate_is_a_step():
    wheel = InputMap(axes2=[Axis2("Navigate", [Keys2("Mouse:WheelUp", "Mouse:WheelDown", "KeyA", "KeyD")])])
    game = Playtest(wheel.with_defaults(InputMap.starter()))
    menu = game.add(rows())
    assert game.scroll(-3).run(frames=1) and menu.selected == 3


def test_a_menus_items_may_go_and_come_while_it_is_open():
    game, menu = Playtest(), Menu("Bag", [])
    menu.items = [MenuItem(name, lambda: menu.items.pop(menu.selected)) for name in ("Apple", "Bread", "Cheese")]
    game.add(menu)
    game.tap("ArrowUp", ENTER, ENTER).run(frames=2)
    assert [item.label for item in menu.items] == ["Apple"]
    game.tap(ENTER, ENTER, DOWN).point_at(640, 360).scroll(1).tap("Mouse:Left").run(frames=4)
    menu.items.append("Close")
    assert not game.tap(ENTER).run(frames=1).view.paused


def test_what_is_written_straight_to_raw_counts_at_once_and_in_order():
    game = Playtest()
    scene = Scene(game.view, "menu")
    for key in (Key.ENTER, Key.ARROW_UP, Key.ARROW_UP, Key.ENTER):
        game.system.raw.press(key)
        game.system.raw.release(key)
    assert game.run(frames=1) and scene.log == ["Save", "Map"]


def test_a_flood_of_events_waits_in_bounded_memory_and_no_release_is_dropped():
    game = Playtest()
    hero, menu = game.add(Hero()), game.add(rows(pauses=False))
    game.press("KeyW").tap(*[ENTER] * LIMIT).release("KeyW").tap(*[ENTER] * LIMIT)
    assert len(game._game.loop.queue.waiting) == LIMIT
    menu.close()
    game.run(frames=3)
    assert (game.input.key("w"), game.input.key("enter"), hero.input.axis2("Move")) == (False, False, (0, 0))


def test_losing_focus_behind_a_backlog_releases_only_what_was_pressed_before_it():
    game = Playtest(TWO).plug(2)
    hero = Scene(game.view, "menu", player=2).heroes[0]
    game.press("Pad1:South").tap("Pad2:South").lose_focus().press("Pad1:East").run(frames=3)
    assert (hero.input.pressed("Jump"), hero.input.pressed("Crouch")) == (False, True)


def test_an_action_that_raises_loses_none_of_the_events_behind_it():
    game = Playtest()
    menu = game.add(Menu("List", [("Bad", lambda: 1 / 0), "Close"]))
    with pytest.raises(ZeroDivisionError):
        game.tap(ENTER, DOWN, ENTER).run(frames=1)
    assert game.run(frames=2) and not menu.is_open


def test_dragging_an_on_screen_stick_is_not_looking():
    game = Playtest()
    game.add(OnScreenStick("stick", 100, 100))
    game.point_at(100, 100).press("Mouse:Left").move_mouse(30, 0).run(frames=1)
    assert game.input.axis2("LookFree") == (0, 0)


class Timed:
    """Events that carry their time, as a window's do."""

    def __init__(self, input_map=None):
        self.game = Playtest(input_map).plug()
        self.queue = self.game._game.loop.queue

    def tap(self, key, time):
        for down in (True, False):
            self.queue.put(KeyEdge(key, down), time)

    def tick(self, *until):
        self.queue.advance(*until)
        self.game.system.resolve_tick(1 / 60)
        return self.game.input.presses()


LETTERS = InputMap([Action("A", ["KeyA"]), Action("B", ["KeyB"]), Action("Pad", ["Pad:South"])])


def test_each_tick_gets_the_events_of_its_own_time_and_the_last_takes_the_rest():
    timed = Timed(LETTERS)
    for key, time in ((Key.A, 1), (Key.B, 2.5), (Key.A, 9)):
        timed.tap(key, time)
    assert [timed.tick(1), timed.tick(2), timed.tick(3), timed.tick()] == [["A"], [], ["B"], ["A"]]


def test_an_event_with_no_time_counts_at_once_and_only_a_pads_may_pass_the_keys_before_it():
    timed = Timed(LETTERS)
    timed.tap(Key.A, 5)
    timed.queue.put(PadEdge("pad 1", PadButton.SOUTH, True))
    assert timed.tick(1) == ["Pad"]
    timed.tap(Key.B, None)
    assert timed.tick(2) == ["A", "B"]


@pytest.mark.parametrize("switch", [
    lambda game: game.add(rows()), lambda game: game.system.start_rebind("Jump"),
    lambda game: game.system.contexts.push(MenuNode.input_context),
])  # fmt: skip
def test_a_press_that_waits_for_its_tick_does_not_leak_into_what_opens_between_frames(switch):
    timed = Timed()
    timed.tap(Key.SPACE, 5)
    switch(timed.game)
    assert timed.tick() == [] and timed.game.system.pending_rebind() is None


class Hearer(InputNode):
    def __init__(self, chance):
        self.chance, self.down, self.heard = chance, set(), 0

    def on_input(self, event):
        assert ((event.player, event.action) in self.down) != event.pressed, event
        self.down ^= {(event.player, event.action)}
        self.heard += 1
        if self.chance.random() < 0.05:
            self.player_number = self.chance.choice([1, 2])
        if self.chance.random() < 0.03:
            self.get_view().paused = True
        return self.chance.random() < 0.3


@pytest.mark.parametrize("seed", range(40))
def test_on_input_gives_a_node_a_release_if_and_only_if_it_gave_it_the_press(seed):
    chance, game = random.Random(seed), Playtest(TWO).plug(2)
    controls = ["Space", "KeyC", "ShiftLeft", "Pad1:South", "Pad2:South", "Pad2:East"]
    nodes = [game.add(Hearer(chance)) for _ in range(3)]
    changes = [
        lambda node: nodes.append(game.add(Hearer(chance), chance.choice([1, 2]))),
        lambda node: setattr(node, "player_number", chance.choice([1, 2])),
        lambda node: setattr(game.view, "paused", chance.random() < 0.3),
        lambda node: setattr(node, "process_mode", chance.choice(list(ProcessMode))),
        lambda node: node.pop_context() or node.push_context(passthrough("own", 5, "Jump")),
        lambda node: game.view.remove_child(node) if node.parent else game.add(node),
        lambda node: game.lose_focus(),
    ]
    for _ in range(200):
        roll = chance.random()
        if roll < 0.6:
            chance.choice([game.press, game.release, game.tap])(chance.choice(controls))
        elif roll < 0.75:
            chance.choice(changes)(chance.choice(nodes))
        else:
            game.run(frames=1)
    for node in nodes:
        node.process_mode = ProcessMode.ALWAYS
        if not node.parent:
            game.add(node)
    game.release(*controls).run(frames=2)
    assert [node.down for node in nodes] == [set()] * len(nodes) and sum(node.heard for node in nodes) > 0


SHARED = InputMap(
    [Action("Run", ["KeyG"], resume=True), Action("Grab", ["KeyH"]), Action("Save", ["Alt+KeyH", "Alt+KeyG"])],
    players=2,
).with_defaults(InputMap.starter(players=2))


@pytest.mark.parametrize("with_menus", [(1,), (2,), (1, 2)], ids=["the first's menu", "the second's", "one each"])
def test_any_chunking_comes_to_the_same_for_two_players_who_share_keys_and_chords(with_menus):
    class Player(Hero):
        def on_update(self, delta_time):
            super().on_update(delta_time)
            if self.input.just_pressed("Pause") and self.player_number in with_menus:
                items = [("Use", lambda: self.framed.append("used")), "Close"]
                self.add_child(Menu("Bag", items, pauses=False)).repeat_delay = 1e6

    def outcome(steps, ends_frame):
        game = Playtest(SHARED).plug(2)
        players = [game.add(Player(), number) for number in (1, 2)]
        play(game.run(frames=1), steps, ends_frame)
        seen = [(each.framed, [menu.selected for menu in each.children], each.input.pressed("Run")) for each in players]
        game.release(*keys).run(frames=9)
        assert not any(each.input.pressed(action.name) for each in players for action in SHARED.actions)
        return seen

    keys = ["KeyG", "KeyH", "AltLeft", "KeyQ", "KeyS", "Space", "Enter", "ArrowDown", "Backspace"]
    buttons = [f"Pad{pad}:{button}" for pad in (1, 2) for button in ("Start", "Start", "South", "East", "DPadDown")]
    for seed in seeds(60):
        chance, held, steps = random.Random(seed), set(), []
        while len(steps) < 60:
            if chance.random() < 0.3:
                steps.append(("tap", chance.choice(buttons)))
            else:
                held ^= {key := chance.choice(keys[:3] * 2 + keys)}
                steps.append(("press" if key in held else "release", key))
        cuts = {index for index in range(len(steps)) if chance.random() < 0.2}
        slowly = outcome(steps, lambda index: True)
        assert outcome(steps, cuts.__contains__) == slowly == outcome(steps, lambda index: False), seed

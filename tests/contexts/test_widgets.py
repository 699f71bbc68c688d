import arcade
import pytest
from words import Listener

from floptle_arcade import (
    GAMEPLAY,
    Action,
    DialogueBox,
    DialogueChoice,
    DialogueLine,
    InputMap,
    Menu,
    MenuItem,
    MenuNode,
    OnScreenButton,
    PointerNode,
)  # fmt: skip
from floptle_arcade.testing import Playtest


@pytest.fixture
def game():
    return Playtest()


def keys(game, *controls):
    for control in controls:
        game.tap(control).run(frames=1)
    return game


def test_a_menu_wraps_round_skips_disabled_items_and_repeats(game):
    menu = game.add(Menu("Title", ["a", MenuItem("b", enabled=False), "c", "d"]))
    assert [keys(game, key) and menu.selected for key in ("ArrowUp", "Pad:DPadDown", "KeyS")] == [3, 0, 2]
    game.run(frames=1).press("ArrowDown").run(0.45)
    assert menu.selected == 0


def test_a_menu_loses_no_quick_tap_at_a_low_frame_rate():
    game = Playtest(fps=5)
    menu = game.add(Menu("Title", list("abcdefg")))
    game.tap("ArrowDown", "ArrowDown").run(frames=1).tap("ArrowDown").run(frames=1).press("ArrowDown").run(frames=1)
    assert menu.selected == 4


@pytest.mark.parametrize(("taps", "ran", "selected"), [
    (["Enter", "ArrowDown"], ["a"], 1), (["ArrowDown", "Enter"], ["b"], 1), (["Escape", "Enter"], [], 0), (["ArrowDown", "ArrowUp"], [], 0),
])  # fmt: skip
def test_a_menu_follows_the_order_of_one_frames_presses_even_if_a_subclass_has_its_own_update(
    game, taps, ran, selected
):
    done, kind = [], type("Mine", (Menu,), {"on_update": lambda self, dt: None})
    menu = game.add(kind("Title", [(name, lambda name=name: done.append(name)) for name in "abcd"]))
    game.tap(*taps).run(frames=1)
    assert (done, menu.selected) == (ran, selected)


def test_a_freed_menu_reopens_at_its_top_level(game):
    inner = Menu("Inner", ["Back"])
    outer = game.add(Menu("Outer", [("More", inner)]))
    keys(game, "Enter")
    outer.queue_free()
    assert game.add(outer).is_open and not inner.is_open


def test_a_long_list_of_choices_holds_still_under_the_mouse(game):
    box = game.add(
        DialogueBox(
            [DialogueLine("", text, list("abcdefghijklmnopq")) for text in ("One?", "Two?")], letters_per_second=0
        )
    )
    game.tap("Space").run(frames=1)
    box.selected = 16
    index, row = min(box._DialogueBox__panel.choice_rows().items())
    game.point_at(0, 0).point_at(*row.center).point_at(row.x + 1, row.y)
    assert (box.line.text, box.selected) == ("Two?", index) and index > 0


def test_a_direction_held_as_a_menu_opens_does_not_move_it(game):
    menu = game.press("KeyS").run(0.1).add(Menu("Title", ["a", "b", "c"]))
    assert game.run(2) and menu.selected == 0
    assert game.release("KeyS").run(frames=1).press("KeyS").run(frames=1) and menu.selected == 1


def test_one_press_serves_one_level_of_a_nested_menu_over_a_paused_world(game):
    hero, inner = game.add(Listener(GAMEPLAY)), Menu("Inner", ["Back"])
    outer = game.add(Menu("Outer", [("More", inner)]))
    assert [keys(game, key) and inner.is_open for key in ("Enter", "Enter", "Enter", "Escape")] == [
        True,
        False,
        True,
        False,
    ]
    assert outer.is_open and game.view.paused
    keys(game, "Enter", "Pad:Start").run(1)
    assert (outer.is_open, game.view.paused, hero.ticked, hero.framed) == (False, False, [], [])


def test_of_two_menus_only_the_newer_hears(game):
    older, newer = (game.add(Menu("Title", ["Close"])) for _ in range(2))
    newer.process_priority = -1
    keys(game, "Escape")
    assert (older.is_open, newer.is_open, game.view.paused) == (True, False, True)


def test_the_mouse_chooses_and_fires_nothing(game):
    hero, chosen = game.add(Listener()), []
    menu = game.add(Menu("Title", ["a", MenuItem("b", lambda: chosen.append("b"), closes=True)]))
    game.point_at(0, 0).point_at(*menu._Menu__panel.layout()[1][1].center)
    assert menu.selected == 1
    keys(game, "Mouse:Left").run(frames=2)
    assert (chosen, hero.ticked) == (["b"], [])


def test_any_player_can_use_a_menu_and_a_shared_key_moves_it_once():
    game = Playtest(InputMap(players=2).with_defaults(InputMap.starter()))
    menu = game.add(Menu("Title", list("abcd")))
    keys(game, "Pad2:DPadDown", "ArrowDown")
    assert menu.selected == 2


def test_dialogue_types_advances_and_branches(game):
    ends = []
    choices = ["Yes", DialogueChoice("No", ["A pity."])]
    box = game.add(
        DialogueBox(
            ["Hello there", DialogueLine("Host", "Tea?", choices), "Bye"],
            letters_per_second=10,
            on_finish=lambda: ends.append(1),
        )
    )
    assert game.run(0.55) and box.shown_text == "Hello"
    assert keys(game, "Space") and box.shown_text == "Hello there"
    assert keys(game, "Tab", "Tab", "ArrowDown", "Enter") and box.line.text == "A pity."
    keys(game, "Tab")
    assert (box.is_open, ends, list(game.system.contexts)) == (False, [1], [])


def test_a_menu_over_a_dialogue_holds_its_typing_and_its_key(game):
    box = game.add(DialogueBox(["Hello"], letters_per_second=10))
    game.add(Menu("Paused", ["Resume"], pauses=False))
    keys(game.run(1), "Space").run(frames=1)
    assert box.shown_text == ""


class Tile(PointerNode, arcade.SpriteSolidColor):
    def __init__(self, handles):
        super().__init__(40, 40, 100, 100)
        self.handles, self.heard = handles, []

    def on_pointer_enter(self):
        self.heard.append("enter")

    def on_pointer_exit(self):
        self.heard.append("exit")

    def on_pointer_press(self, event):
        self.heard.append("press")
        return self.handles

    def on_pointer_release(self, event):
        self.heard.append("interrupted" if event.interrupted else "release")


def test_the_pointer_goes_topmost_first_and_only_an_unhandled_press_fires(game):
    lowest, middle, top = (game.add(Tile(handles)) for handles in (True, True, False))
    game.point_at(100, 100).tap("Mouse:Left").point_at(0, 0).run(ticks=1)
    assert (lowest.heard, middle.heard, top.heard) == ([], ["press", "release"], ["enter", "press", "release", "exit"])
    assert not game.input.just_pressed("Fire")
    lowest.handles = middle.handles = False
    assert game.point_at(100, 100).tap("Mouse:Left").run(ticks=1).input.just_pressed("Fire")


def test_a_node_that_captures_the_pointer_hears_it_anywhere(game):
    tile = game.add(Tile(True))
    tile.capture_pointer()
    game.point_at(500, 500).tap("Mouse:Left")
    tile.release_pointer()
    game.tap("Mouse:Left")
    assert tile.heard.count("press") == 1


def test_a_consume_context_blocks_the_pointer_and_interrupts_a_drag(game):
    tile = game.add(Tile(True))
    game.point_at(100, 100).press("Mouse:Left").add(MenuNode())
    game.run(frames=1).release("Mouse:Left").tap("Mouse:Left")
    assert tile.heard == ["enter", "press", "interrupted", "exit"]


@pytest.mark.parametrize("end", [lambda game, button: game.lose_focus(), lambda game, button: button.queue_free()])
def test_an_on_screen_button_does_not_stick(end):
    game = Playtest(InputMap([Action("Jump", ["Virtual:jump"])]))
    button = game.add(OnScreenButton("jump", 50, 50))
    assert game.point_at(50, 50).press("Mouse:Left").run(ticks=1).input.pressed("Jump")
    end(game, button)
    assert not game.run(ticks=2).input.pressed("Jump")

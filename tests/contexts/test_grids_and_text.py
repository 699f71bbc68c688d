import arcade
import pytest

from floptle_arcade import (
    Action,
    DialogueBox,
    GameplayNode,
    GameplayView,
    Hinted,
    InputMap,
    Menu,
    MenuItem,
    MenuSlider,
    MenuText,
    Style,
)
from floptle_arcade.testing import Playtest
from tests.contexts.test_own_widgets import Hero

WAYS = {"u": "ArrowUp", "d": "ArrowDown", "l": "ArrowLeft", "r": "ArrowRight"}


def walk(game, menu, ways):
    return [game.tap(WAYS[way]).run(frames=1) and menu.selected for way in ways]


def test_a_grid_goes_round_its_rows_and_columns_and_keeps_its_column_past_a_short_row():
    game = Playtest()
    bag = game.add(Menu("Bag", [str(number) for number in range(10)], columns=4))
    assert walk(game, bag, "rrlllddd") == [1, 2, 1, 0, 3, 7, 9, 3]


def test_a_grid_passes_over_grey_items_and_gives_a_slider_its_own_row():
    game, slider = Playtest(), MenuSlider("How many", 50)
    items = [MenuItem(str(number), enabled=number not in (1, 3, 4, 5)) for number in range(6)]
    bag = game.add(Menu("Bag", [*items, slider, "Back"], columns=3))
    assert walk(game, bag, "rdrdd") == [2, 6, 6, 7, 2] and slider.value == 55


def test_every_item_of_a_long_grid_can_be_seen_and_clicked_on_a_tiny_screen():
    game, used = Playtest(size=(320, 180)), []
    icon = arcade.make_soft_square_texture(16, (255, 0, 0))
    bag = game.add(Menu("Bag", [MenuItem(str(n), lambda n=n: used.append(n), icon=icon) for n in range(40)], columns=4))
    game.tap("ArrowUp").run(frames=1).point_at(bag.rect.right - 30, bag.rect.bottom + 30).tap("Mouse:Left").run(
        frames=1
    )
    assert used == [39] and bag.rect.bottom >= 0 and bag.rect.top <= 180


@pytest.mark.parametrize(("make", "error", "words"), [
    (lambda: Menu("Bag", [], columns=0), ValueError, "columns must be"),
    (lambda: Menu("Bag", [{"label": "Key"}]), TypeError, "A menu's item is"),
    (lambda: Menu("Bag", {"Key": print}), TypeError, r"\.items\(\)"),
    (lambda: MenuItem("Key", icon="key.png"), TypeError, "The icon of 'Key'"),
    (lambda: MenuText("Name", "Ada Lovelace King"), ValueError, "Raise its max_length"),
    (lambda: Menu("Bag", [], closes_on=["Bag"]), TypeError, "the name of one action"),
    (lambda: Style(font_size=0), ValueError, "font_size must be a number above 0"),
    (lambda: Style(accent="red"), TypeError, "accent must be a colour"),
    (lambda: setattr(DialogueBox(["Hi"]), "selected", 5), ValueError, "one of the 0 choices"),
    (lambda: MenuText("Name", 5), TypeError, "must be text"),
])  # fmt: skip
def test_a_slip_is_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


def asking(game, player=None, **options):
    changes = []
    name = MenuText("Name", "Ada", on_change=changes.append, **options)
    return game.add(Menu("New game", [name, "Start"], pauses=not player), player), name, changes


@pytest.mark.parametrize("fps", [2, 60])
def test_keys_that_would_move_or_confirm_only_type_and_enter_keeps_what_escape_drops(fps):
    game = Playtest(fps=fps)
    menu, name, changes = asking(game)
    game.tap("Space", "Space", "Shift+KeyW", "KeyS", "KeyE", "ArrowLeft", "Backspace", "Home", "Delete", "Enter")
    game.tap("Enter").type("xyz").tap("Escape", "Enter", "Enter").run(frames=8)
    assert (name.value, changes, menu.selected, menu.is_open, menu.children) == ("da We", ["da We"], 0, True, ())


def test_a_name_stops_at_its_limit_and_braces_in_it_stay_braces():
    game = Playtest()
    _, name, _ = asking(game, max_length=9)
    game.tap("Enter").type("\n{Jump}\u00e9!").tap("Enter").run(frames=2)
    assert name.value == "Ada{Jump}"
    name.value = Hinted("{Jump}")
    assert type(name.value) is str


def test_a_pad_alone_spells_a_name_with_capitals_and_signs():
    game = Playtest()
    menu, name, changes = asking(game)
    (keyboard,) = game.tap("Pad:South").run(frames=2) and menu.children
    for label in ("q", "Shift", "W", "!?#", "?", "Delete", "Space", "@", "Done"):
        for _ in range(60):
            if keyboard.key.label != label:
                game.tap("Pad:DPadRight" if _ % 11 < 10 else "Pad:DPadDown")
        game.tap("Pad:South").run(frames=2)
    assert changes == ["AdaqW @"] and name.value == "AdaqW @"
    game.tap("Pad:South", "Pad:South", "Pad:East", "Pad:South", "Pad:South", "Pad:Start").run(frames=8)
    assert changes == ["AdaqW @", "AdaqW @q"]


def test_a_translation_gives_the_keyboard_its_own_letters():
    game = Playtest()
    game.system.translate = lambda text: "123 \u0439\u0446\u0443" if "qwerty" in text else text
    _, name, _ = asking(game)
    assert game.tap("Pad:South", "Pad:South", "Pad:Start").run(frames=4) and name.value == "Ada\u0439"


def test_a_player_who_spells_by_pad_leaves_the_keyboard_to_the_one_who_plays_on():
    game = Playtest(InputMap.starter(players=2)).plug(2)
    hero, (_, name, _) = game.add(Hero(), 1), asking(game, 2)
    game.tap("Pad2:South").run(frames=2).tap("Space", "Pad2:South", "Pad2:Start").run(frames=4)
    assert name.value == "Adaq" and "Jump" in hero.presses


def test_an_always_action_passes_unless_its_key_types():
    game = Playtest(InputMap([Action("Full", ["F11", "KeyM"], always=True)]).with_defaults(InputMap.starter()))
    _, name, _ = asking(game)
    game.tap("Enter").run(frames=1)
    assert [game.tap(key).run(frames=1).input.just_pressed("Full") for key in ("KeyM", "F11")] == [False, True]
    assert game.tap("Enter").run(frames=1) and name.value == "Adam"


def test_typing_ends_with_nothing_kept_if_the_item_goes_or_the_menu_closes():
    game = Playtest()
    menu, name, changes = asking(game)
    for end in (lambda: setattr(name, "enabled", False), menu.close):
        name.enabled, menu.selected = True, 0
        game.tap("Enter").type("x").run(frames=2)
        end()
        assert game.run(frames=2) and (menu.children, changes) == ((), [])


@pytest.mark.parametrize("slow", [False, True])
def test_in_a_window_the_key_that_starts_typing_types_nothing_and_the_game_hears_none_of_it(desk, slow):
    class Level(GameplayView):
        def on_text(self, text):
            heard.append(text)

        def on_key_release(self, symbol, modifiers):
            heard.append(symbol)

    heard, name = [], MenuText("Name", secret=True)
    menu = desk.show(Level()).add_child(Menu("New game", [name]))
    desk.frames().slow = slow
    desk.keys(" ", "w", " ", "e").do("on_text", "\u00e9x").do("on_text_motion", arcade.key.MOTION_BACKSPACE)
    desk.frames(3, draw=True).click(5, 5).frames(3)
    assert (name.value, heard, menu.is_open) == ("w e\u00e9", [], True)


@pytest.mark.parametrize("fps", [20, 60, 240])
@pytest.mark.parametrize("callback", ["on_update", "on_fixed_update"])
@pytest.mark.parametrize("key", ["KeyI", "Backspace"], ids=["its own", "also Cancel"])
def test_the_key_that_opens_a_bag_closes_it_and_nothing_under_it(fps, callback, key):
    names = InputMap([Action("Bag", [key]), Action("Cancel", ["Backspace"])]).with_defaults(InputMap.starter())
    game, closed = Playtest(names, fps=fps), []
    bag = Menu("Bag", ["Key"], closes_on="Bag", on_close=lambda: closed.append(1))

    def open_it(node, _):
        if node.input.just_pressed("Bag"):
            node.add_child(bag)

    game.add(type("Opener", (GameplayNode,), {callback: open_it})())
    assert [game.tap(key).run(0.2) and bag.is_open for _ in range(4)] == [True, False, True, False]
    under = game.add(Menu("Paused", [("Bag", bag)]))
    assert game.tap("Enter").run(0.2) and bag.is_open
    assert game.tap(key).run(0.2) and under.is_open and not bag.is_open and len(closed) == 3


def test_a_bags_key_closes_it_from_a_menu_inside_it_and_a_dialogue_may_have_one_too():
    game = Playtest(InputMap([Action("Bag", ["KeyI"])]).with_defaults(InputMap.starter()))
    bag = Menu("Bag", [("Key", Menu("Key", ["Drop"]))], closes_on="Bag")
    under = game.add(Menu("Paused", [("Bag", bag)]))
    assert game.tap("Enter", "Enter", "KeyI").run(frames=5) and under.is_open and not bag.is_open
    box = DialogueBox(["Hi"])
    box.closes_on = "Bag"
    under.close()
    assert game.add(box).is_open and game.tap("KeyI").run(frames=2) and not box.is_open


def test_a_pad_gets_its_keyboard_while_another_player_holds_a_key():
    game = Playtest(InputMap.starter(players=2))
    menu, name, _ = asking(game)
    game.plug(2).press("KeyD").run(frames=5).tap("Pad2:South", "Pad2:South", "Pad2:Start").run(frames=6)
    assert name.value == "Adaq" and menu.is_open


def test_a_name_keeps_the_spaces_and_joiners_of_any_script_though_an_item_arrives_above_it():
    game = Playtest()
    menu, name, _ = asking(game)
    game.tap("Enter").run(frames=2).type("\u200c\u3000\t").run(frames=1)
    menu.items.insert(0, "Continue")
    game.run(frames=1).type("x").tap("Enter").run(frames=2)
    assert name.value == "Ada\u200c\u3000x" and menu.is_open and menu.selected == 1

"""A game's own Widget, the style that every widget inherits, and its sounds."""

import arcade
import pytest
from arcade import LBWH
from scenes import TWO

from floptle_arcade import (
    ControlsScreen,
    ControlsView,
    DialogueBox,
    DialogueLine,
    GameplayNode,
    GameplayView,
    GuiNavigator,
    Hinted,
    InputNode,
    Lobby,
    Menu,
    MenuItem,
    MenuSlider,
    MenuText,
    MenuToggle,
    Style,
    Widget,
    get_root,
)
from floptle_arcade.testing import Playtest
from floptle_arcade.ui.style import CUES


class Bag(Widget):
    def __init__(self, **options):
        super().__init__(**options)
        self.log = []

    def on_navigate(self, direction):
        self.log.append(tuple(direction))

    def on_confirm(self):
        self.log.append("confirm")


class Hero(GameplayNode):
    ticks = 0

    def on_ready(self):
        self.presses = []

    def on_fixed_update(self, delta_time):
        self.ticks += 1
        self.presses += self.input.presses()


class Sound:
    def __init__(self, name, heard):
        self.play = lambda: heard.append(name)


def with_sounds(game):
    game.heard = []
    game.view.widget_style = Style(sounds={cue: Sound(cue, game.heard) for cue in CUES})
    return game


def cues(game, *controls):
    game.heard.clear()
    game.tap(*controls).run(frames=len(controls) + 2)
    return game.heard.copy()


def test_every_stock_screen_is_a_widget():
    assert all(issubclass(kind, Widget) for kind in (Menu, DialogueBox, ControlsScreen, Lobby, GuiNavigator))


@pytest.mark.parametrize("fps", [5, 60])
def test_a_games_widget_hears_its_player_in_order_and_stops_the_world_until_it_closes(fps):
    game, closed = Playtest(fps=fps), []
    hero, bag = game.add(Hero()), game.add(Bag(on_close=lambda: closed.append(True)))
    game.tap("ArrowUp", "Space", "ArrowLeft", "Pad:South", "Mouse:Left", "Escape", "Space").run(frames=2)
    assert hero.ticks == 0
    game.run(frames=8)
    assert bag.log == [(0, 1), "confirm", (-1, 0), "confirm"] and closed == [True] and not bag.is_open
    assert [each for each in hero.presses if each in ("Jump", "Fire")] == ["Jump"]


def test_a_held_direction_repeats_and_a_widget_needs_no_super_init():
    class Dial(Widget):
        def __init__(self):
            self.turns = 0

        def on_navigate(self, direction):
            self.turns += direction.x

    game = Playtest()
    dial = game.add(Dial())
    assert game.press("ArrowRight").run(0.75) and dial.turns == 5 and game.view.paused


def test_one_players_widget_leaves_the_other_playing_and_knows_who_pressed():
    game = Playtest(TWO).plug(2)
    hero, bag = game.add(Hero(), 1), game.add(Bag(pauses=False), 2)
    bag.on_press = lambda action, players: bag.log.append((action, players))
    game.tap("Pad1:South", "Pad2:South").run(frames=3)
    assert bag.log == [("Confirm", [2])] and "Jump" in hero.presses


@pytest.mark.parametrize("kind", [Bag, lambda: DialogueBox(["Hello"], letters_per_second=0), ControlsScreen, Lobby])
def test_any_widget_is_a_menus_item_again_and_again(kind):
    game, widget = Playtest(), kind()
    menu = game.add(Menu("Paused", [("Open", widget)]))
    for _ in range(2):
        assert game.tap("Enter").run(frames=2) and widget.is_open
        game.tap("Enter" if isinstance(widget, DialogueBox) else "Escape").run(frames=2)
        assert menu.is_open and not widget.is_open


def test_start_closes_every_level_down_to_one_that_must_be_answered():
    class Riddle(Bag):
        def on_cancel(self):
            return False

    game = Playtest()
    riddle = game.add(Menu("Paused", [])).add_child(Riddle())
    bag = riddle.add_child(Menu("Hints", [])).add_child(Bag())
    assert game.tap("Pad:Start").run(frames=2) and (bag.is_open, riddle.children, riddle.is_open) == (False, (), True)


def test_a_widget_draws_in_the_style_among_what_the_game_draws_and_can_be_placed(desk):
    class Sign(Widget):
        def on_draw(self):
            self.draw_panel()
            arcade.draw_rect_filled(LBWH(100, 100, 50, 50), (255, 0, 0))
            self.draw_row(LBWH(140, 100, 100, 50), Hinted("{Jump}"), selected=True)
            self.draw_text("Hello", LBWH(100, 200, 100, 50))

    sign = desk.show(GameplayView()).add_child(Sign(style=Style(panel=(0, 0, 255))))
    assert sign.rect == LBWH(0, 0, 640, 480)
    sign.rect = LBWH(50, 50, 300, 300)
    seen = [desk.colour_at(*place) for place in ((500, 400), (70, 70), (120, 120), (146, 120))]
    assert seen == [(0, 0, 0), (0, 0, 255), (255, 0, 0), Style().accent]


def test_the_nearest_style_wins_and_every_view_has_the_roots(desk):
    roots, views, own = (Style(font_size=size) for size in (11, 12, 13))
    view = desk.show(GameplayView())
    menu = view.add_child(InputNode()).add_child(Menu("Paused", []))
    get_root().widget_style = roots
    assert menu.style is view.widget_style is roots
    view.widget_style = views
    assert menu.style is views and ControlsView().children[0].style is views
    menu.style = own
    assert menu.add_child(Bag()).style is own
    with pytest.raises(TypeError, match="must be a Style"):
        view.widget_style = {"font_size": 3}


@pytest.mark.parametrize(("fields", "error", "words"), [
    ({"sounds": {"mvoe": None}}, ValueError, "Did you mean 'move'"),
    ({"sounds": {"move": "tick.wav"}}, TypeError, "arcade.load_sound"),
    ({"glyphs": {"Pad:Suoth": None, "Space": "space.png"}}, TypeError, "arcade.load_texture"),
    ({"glyphs": {"Pad:Suoth": arcade.make_soft_square_texture(4, (0, 0, 0))}}, ValueError, "South"),
    ({"panel_texture": "panel.png"}, TypeError, "panel_texture"),
])  # fmt: skip
def test_a_wrong_style_is_refused_by_name(fields, error, words):
    with pytest.raises(error, match=words):
        Style(**fields)


def test_a_menu_has_one_cue_for_each_thing_that_the_player_did():
    game = with_sounds(Playtest(TWO))  # both players have Escape and the pad is the first's
    items = [MenuSlider("Volume", 95), MenuToggle("Music"), MenuText("Name", "Ad", max_length=3), ("More", Menu("More", ["Back"]))]  # fmt: skip
    menu = game.add(Menu("Options", [*items, MenuItem("Load", enabled=False)]))
    assert cues(game, "ArrowRight", "ArrowRight", "Enter") == ["move"]  # it is at its end, and has no use for Confirm
    assert cues(game, "ArrowDown", "Enter", "ArrowLeft") == ["move", "confirm", "move"]
    assert cues(game, "ArrowDown", "Enter", "KeyA", "KeyA", "Backspace", "Enter") == ["move", "confirm", "letter", "error", "letter", "confirm"]  # fmt: skip
    assert cues(game, "ArrowDown", "Enter", "ArrowDown", "Enter", "Enter", "Escape") == [
        "move",
        *["confirm"] * 3,
        "cancel",
    ]
    game.point_at(0, 0).point_at(menu.rect.x, menu.rect.bottom + 40)
    assert cues(game, "Mouse:Left") == ["error"]
    assert cues(game, "Enter", "Pad1:Start") == ["confirm", "cancel"] and not menu.is_open


def test_a_games_widget_has_the_cues_too_unless_it_says_otherwise():
    game = with_sounds(Playtest())
    bag = game.add(Bag())
    assert cues(game, "ArrowUp", "Enter") == ["move", "confirm"]
    bag.on_navigate, bag.on_confirm = lambda direction: False, lambda: bag.play_cue("error")
    assert cues(game, "ArrowUp", "Enter", "Escape") == ["error", "cancel"]


def test_a_dialogue_ticks_as_it_types_and_not_when_hurried():
    game = with_sounds(Playtest())
    game.add(DialogueBox(["a b c", DialogueLine("", "x" * 500, ["Yes", "No"])], letters_per_second=20))
    assert game.run(1) and game.heard == ["letter"] * 3
    assert [cue for cue in cues(game, "Space", "Space", "ArrowDown") if cue != "letter"] == [
        "confirm",
        "confirm",
        "move",
    ]
    assert game.heard.count("letter") <= 1


def test_the_controls_screen_and_the_lobby_have_their_cues():
    game = with_sounds(Playtest())
    game.add(ControlsScreen())
    assert cues(game, "ArrowDown", "Enter", "KeyP") == ["move", "confirm", "confirm"]
    assert cues(game, "Enter", "Escape", "Enter", "Space", "Escape") == [
        "confirm",
        "cancel",
        "confirm",
        "error",
        "cancel",
    ]
    assert cues(game, "Enter") + (game.run(6) and game.heard[1:]) == ["confirm"]  # it timed out
    game = with_sounds(Playtest(TWO))
    game.add(Lobby(min_players=2))
    assert [cues(game, f"Pad:{each}") for each in ("South", "South", "South", "East")] == [["confirm"], ["confirm"], [], ["cancel"]]  # fmt: skip


def test_a_cue_that_is_chosen_after_closing_is_still_the_inherited_styles():
    game = with_sounds(Playtest())
    shop = game.add(Menu("Shop", [MenuItem("Buy", lambda: shop.play_cue("error"), closes=True)]))
    assert cues(game, "Enter") == ["error"]


def test_skip_is_silent_on_a_question_that_is_already_there():
    game = with_sounds(Playtest())
    game.add(DialogueBox([DialogueLine("Mira", "Well?", ["Yes", "No"])], letters_per_second=0))
    assert cues(game, "Tab") == []

"""Sliders, toggles and choices, as a player works them."""

import math
import random

import pytest
from scenes import NEVER, TWO, Hero, play, script
from words import seeds

from floptle_arcade import ControlsScreen, Menu, MenuChoice, MenuItem, MenuSlider, MenuToggle
from floptle_arcade.testing import Playtest

LEFT, RIGHT, DOWN, ENTER = "ArrowLeft", "ArrowRight", "ArrowDown", "Enter"
X, Y = "Pad:LeftStickX", "Pad:LeftStickY"


def opened(*items, **options):
    game = Playtest(**options)
    return game, game.add(Menu("Options", items))


def on_track(menu, index, share):
    track = menu._Menu__panel.rows()[index]._track
    return track.left + share * track.width, track.y


@pytest.mark.parametrize(("left", "right", "down", "confirm"), [
    (LEFT, RIGHT, DOWN, ENTER), ("Pad:DPadLeft", "Pad:DPadRight", "Pad:DPadDown", "Pad:South"),
])  # fmt: skip
def test_keys_alone_or_a_pad_alone_work_every_kind_and_only_changes_are_told(left, right, down, confirm):
    heard = []
    game, menu = opened(
        MenuSlider("Music", 95, on_change=heard.append),
        MenuToggle("Subtitles", on_change=heard.append),
        MenuChoice("Size", {"Small": 1, "Medium": 2, "Large": 3}, on_change=heard.append),
    )
    game.tap(right, right, confirm, left, down, right, right, confirm, left, down, left, right, confirm).run(frames=5)
    assert heard == [100, 95, True, False, 3, 1, 2] and menu.is_open
    assert [item.value for item in menu.items] == [95, False, 2]


@pytest.mark.parametrize(("options", "stops"), [
    ({"max_value": 1, "step": 0.1}, [count / 10 for count in range(11)]),
    ({"max_value": 1}, [count / 20 for count in range(21)]),
    ({"max_value": 1, "step": 1 / 3}, [0.0, 1 / 3, 2 / 3, 1.0]),
    ({"min_value": -0.3, "max_value": 0.1, "step": 0.1}, [-0.3, -0.2, -0.1, 0.0, 0.1]),
    ({"max_value": 10, "step": 4}, [0, 4, 8, 10]),
    ({"max_value": 255}, [*range(0, 255, 20), 255]),
])  # fmt: skip
def test_a_slider_meets_the_same_exact_stops_both_ways(options, stops):
    heard = []
    game, _ = opened(MenuSlider("Level", stops[0], on_change=heard.append, **options))
    game.tap(*([RIGHT] * 25 + [LEFT] * 25) * 3).run(frames=1)
    assert repr(heard) == repr((stops[1:] + stops[-2::-1]) * 3)


@pytest.mark.parametrize(
    ("value", "key", "then"), [(0.33, RIGHT, 0.4), (0.33, LEFT, 0.3), (0.1 + 0.2, LEFT, 0.2), (7, LEFT, 0.9)]
)
def test_a_slider_steps_on_from_what_the_game_set_which_calls_nothing(value, key, then):
    heard = []
    game, menu = opened(MenuSlider("Level", 0, max_value=1, step=0.1, on_change=heard.append))
    menu.items[0].value = value
    assert game.tap(key).run(frames=1) and heard == [then]


@pytest.mark.parametrize("hold", [lambda game: game.press("Pad:DPadRight"), lambda game: game.tilt(X, 1)])
def test_a_held_direction_repeats(hold):
    game, menu = opened(MenuSlider("Level", 0, step=1))
    assert hold(game).run(0.3) and menu.items[0].value == 1
    assert game.run(0.65) and menu.items[0].value == 7


def push(game, degrees, strides, order, frames=1):
    """Out from the centre, held, and back. 0 degrees is down, and 90 is right."""
    ends = {X: math.sin(math.radians(degrees)), Y: -math.cos(math.radians(degrees))}
    for stride in [*range(1, strides + 1), *range(strides - 1, -1, -1)]:
        for axis in order:
            game.tilt(axis, ends[axis] * stride / strides)
        game.run(frames=frames if stride == strides else 1)


@pytest.mark.parametrize("order", [(X, Y), (Y, X)])
@pytest.mark.parametrize("strides", [1, 2, 9])
def test_a_slanted_stick_either_moves_the_selection_or_changes_the_value(order, strides):
    for degrees in (0, 15, -30, 35, -40, 44):
        game, menu = opened(*(MenuSlider("Level", 50) for _ in range(9)))
        push(game, degrees, strides, order, frames=45)
        assert menu.selected > 1 and {item.value for item in menu.items} == {50}, degrees
    for degrees in (90, 65, 110, -75):
        game, menu = opened(*(MenuSlider("Level", 50) for _ in range(9)))
        push(game, degrees, strides, order)
        assert (menu.selected, menu.items[0].value) == (0, 55 if degrees > 0 else 45), degrees


def test_a_leaning_stick_costs_no_key_press_and_owes_the_next_row_nothing():
    game, menu = opened(MenuSlider("One", 50), MenuSlider("Two", 50))
    game.tilt(X, 0.65).tap(RIGHT).tilt(X, 0).tilt(X, 0.65).tap(DOWN).tilt(X, 1).run(frames=1)
    assert [item.value for item in menu.items] == [55, 50]


def test_a_stick_held_as_the_menu_opens_changes_nothing():
    game = Playtest().tilt(X, 0.65).run(0.1)
    menu = game.add(Menu("Options", [MenuSlider("Level", 50)]))
    assert game.tilt(X, 1).run(1) and menu.items[0].value == 50


@pytest.mark.parametrize("size", [(1280, 720), (400, 300)])
def test_a_drag_keeps_to_its_slider_wherever_the_mouse_goes(size):
    game, menu = opened(MenuSlider("One", 50), MenuSlider("Two", 50), size=size)
    hero, (one, two) = game.add(Hero()), menu.items
    game.point_at(*on_track(menu, 0, -0.5)).tap("Mouse:Left").run(frames=1)
    assert one.value == 50, "a click on the label"
    assert game.point_at(*on_track(menu, 0, 0.21)).press("Mouse:Left").run(frames=1) and one.value == 20
    assert game.point_at(*on_track(menu, 1, 0.69)) and (one.value, two.value, menu.selected) == (70, 50, 0)
    assert game.point_at(size[0], 0) and one.value == 100
    game.release("Mouse:Left").point_at(*on_track(menu, 1, 0)).run(frames=2)
    assert (one.value, two.value, menu.selected, hero.ticked) == (100, 50, 1, [])


@pytest.mark.parametrize("end", [
    lambda game, menu: game.lose_focus(), lambda game, menu: game.tap(DOWN), lambda game, menu: menu.items.pop(0),
    lambda game, menu: setattr(menu.items[0], "enabled", False), lambda game, menu: game.add(Menu("Over", ["Back"])),
    lambda game, menu: menu.close() or game.add(menu),
])  # fmt: skip
def test_a_drag_does_not_stick(end):
    game, menu = opened(one := MenuSlider("One", 50), two := MenuSlider("Two", 50))
    far = on_track(menu, 0, 1)
    game.point_at(*on_track(menu, 0, 0)).press("Mouse:Left").run(frames=1)
    end(game, menu)
    assert game.run(frames=1).point_at(*far).run(frames=1) and (one.value, two.value) == (0, 50)


def test_clicks_flip_a_toggle_and_turn_a_choice_either_way():
    game, menu = opened(MenuToggle("Subtitles"), MenuChoice("Size", list("abc")))
    game.point_at(*on_track(menu, 0, 0.5)).tap("Mouse:Left")
    game.point_at(*on_track(menu, 1, 0)).tap("Mouse:Left").run(frames=2)
    assert [item.value for item in menu.items] == [True, "c"]
    assert game.point_at(*on_track(menu, 1, 1)).tap("Mouse:Left").run(frames=1) and menu.items[1].value == "a"


def test_a_disabled_item_does_not_change_and_passes_no_step_on():
    game, menu = opened(MenuSlider("One", 50), MenuSlider("Two", 50))
    menu.items[0].enabled = False
    game.point_at(*on_track(menu, 0, 1)).tap("Mouse:Left", RIGHT).run(frames=2)
    assert [item.value for item in menu.items] == [50, 50]


def test_on_change_may_close_the_menu_or_raise_and_no_press_is_lost():
    game, menu = opened(
        MenuToggle("Bad", on_change=lambda on: 1 / 0), MenuToggle("Go", on_change=lambda on: menu.close())
    )
    hero = game.add(Hero())
    with pytest.raises(ZeroDivisionError):
        game.tap(RIGHT)
    game.release(RIGHT).tap(DOWN, RIGHT, "Space").run(frames=3)
    assert not menu.is_open and hero.ticked.count("Jump") == 1


@pytest.mark.parametrize(("make", "words"), [
    (lambda: MenuSlider("Music", "loud"), "value of 'Music' must be a number"),
    (lambda: MenuSlider("Music", math.nan), "finite"),
    (lambda: MenuSlider("Music", 1, min_value=5, max_value=5), "must be above its min_value"),
    (lambda: MenuSlider("Music", 1, step=0), "above 0"),
    (lambda: MenuSlider("Music", 1, format="{volume}"), "format of 'Music'"),
    (lambda: MenuSlider("Music", 1, on_change=3), "must be a function"),
    (lambda: MenuToggle("Music", print), "on_change="),
    (lambda: MenuChoice("Size", []), "no options"),
    (lambda: MenuChoice("Size", ["Small"], "small"), "Use one of: 'Small'"),
    (lambda: MenuItem("Controls", ControlsScreen), "with the brackets"),
])  # fmt: skip
def test_a_mistake_is_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()


@pytest.mark.parametrize(("input_map", "player", "devices"), [
    (None, None, {}), (TWO, None, {"pads": (1, 2)}), (TWO, 2, {"pads": (1, 2), "keys": False}),
    (TWO, 2, {"pads": (1, 2), "mouse": False}),
])  # fmt: skip
def test_any_chunking_of_events_into_frames_comes_to_the_same(input_map, player, devices):
    def outcome(steps, ends_frame):
        game, log = Playtest(input_map).plug(2), []
        heroes = [game.add(Hero(), number + 1) for number in range(game.system.map.players)]

        def lock(on):
            log.append(on)
            items[2].enabled = not on

        items = [
            MenuSlider("Music", 50, on_change=log.append),
            MenuToggle("Mute", on_change=lock),
            MenuSlider("Sounds", 0.5, max_value=1, on_change=log.append),
            MenuChoice("Size", list("abc"), on_change=log.append),
            MenuItem("Reset", lambda: setattr(items[0], "value", 50)),
            MenuChoice("Leave", ["No", "Not yet", "Yes"], on_change=lambda word: word == "Yes" and menu.close()),
        ]
        menu = game.add(Menu("Options", items, pauses=False), player)
        menu.repeat_delay = NEVER
        play(game.run(frames=1), steps, ends_frame)
        return log, menu.is_open, menu.selected, items[0].value, [(hero.ticked, hero.framed) for hero in heroes]

    changes = 0
    for seed in seeds(20):
        chance, steps = random.Random(seed), []
        for step in script(seed, 60, **devices):
            if step[0] == "point_at" and chance.random() < 0.6:
                drag = [("point_at", chance.randrange(600, 900), chance.randrange(200, 500)) for _ in range(3)]
                steps += [drag[0], ("press", "Mouse:Left"), *drag[1:], ("release", "Mouse:Left")]
            elif chance.random() < 0.1:
                steps.append(
                    ("tilt", f"Pad{chance.choice(devices.get('pads', [1]))}:LeftStickX", chance.uniform(-1, 1))
                )
            steps.append(step)
        cuts = {index for index in range(len(steps)) if chance.random() < 0.2}
        slowly = outcome(steps, lambda index: True)
        assert outcome(steps, cuts.__contains__) == slowly == outcome(steps, lambda index: False), seed
        changes += len(slowly[0])
    assert changes > (20 if len(seeds(20)) == 20 else 0)

"""Where the focus and the pad's cursor go on an arcade.gui screen, and how far things scroll."""

import pytest
from arcade import gui
from arcade.gui.experimental import UIScrollArea

from floptle_arcade import GameplayView, GuiNavigator, PadButton, PadCursor, PointerNode
from floptle_arcade.testing import Playtest


class Key(gui.UIInteractiveWidget):
    """A button with nothing to draw."""

    def __init__(self, x=0, y=0, width=40, height=20):
        super().__init__(x=x, y=y, width=width, height=height)


@pytest.fixture
def navigate(desk):
    def navigate(*widgets, **options):
        manager = gui.UIManager()
        for widget in widgets:
            manager.add(widget)
        return desk.show(GameplayView()).add_child(GuiNavigator(manager, **options))

    return navigate


@pytest.mark.parametrize(("key", "wanted", "other"), [
    pytest.param("Down", (200, 130), (270, 170), id="sideways counts double"),
    pytest.param("Down", (260, 170), (200, 120), id="but no more"),
    pytest.param("Up", (200, 300), (200, 100), id="up"),
    pytest.param("Right", (500, 200), (250, 170), id="its own row first"),
    pytest.param("Right", (500, 219), (250, 220), id="touching is not in line"),
    pytest.param("Left", (100, 200), (20, 200), id="the nearer"),
    pytest.param("Right", (220, 100), (219, 170), id="half a width on is to the right"),
    pytest.param("Down", (400, 190), (250, 191), id="half a height on is below"),
    pytest.param("Down", (205, 170), (180, 170), id="the better centred"),
])  # fmt: skip
def test_a_step_goes_to_the_nearest_widget_that_way(desk, navigate, key, wanted, other):
    start, wanted = Key(200, 200), Key(*wanted)
    navigator = navigate(Key(*other), start, wanted)
    navigator.focused = start
    assert desk.keys(key) and navigator.focused is wanted


def scroller(content, width=100, height=100):
    area = UIScrollArea(x=100, y=100, width=width, height=height)
    area.add(content)
    return area


def test_an_area_with_nothing_to_press_scrolls_40_pixels_a_step_to_its_edges_and_then_lets_the_focus_go(desk, navigate):
    area, beside = scroller(gui.UIBoxLayout(children=[gui.UIWidget(width=190, height=150)])), Key(300, 140)
    navigator = navigate(area, beside)
    navigator.focused = area
    keys = ("Down", "Down", "Up", "Right", "Left", "Left", "Right", "Right", "Right")
    places = [desk.keys(key) and (-area.scroll_x, -area.scroll_y) for key in keys]
    assert places == [(0, 40), (0, 50), (0, 10), (40, 10), (0, 10), (0, 10), (40, 10), (80, 10), (90, 10)]
    assert navigator.focused is area and desk.keys("Right") and navigator.focused is beside


@pytest.mark.parametrize(("vertical", "on", "back"), [(True, "Down", "Up"), (False, "Right", "Left")])
def test_a_list_scrolls_as_little_as_shows_the_focus_and_is_read_to_its_end_before_it_is_left(
    desk, navigate, vertical, on, back
):
    keys, small_print = [Key(width=40, height=40) for _ in range(4)], gui.UIWidget(width=100, height=100)
    area = scroller(gui.UIBoxLayout(children=[*keys, small_print], vertical=vertical))
    after = Key(130, 20) if vertical else Key(300, 140)
    navigator = navigate(area, after)
    navigator.focused = keys[0]
    places = [desk.keys(key) and -(area.scroll_x + area.scroll_y) for key in (on, on, on, back, back, on, on, on, on)]
    assert places == [0, 28, 68, 68, 32, 32, 68, 108, 148] and navigator.focused is keys[-1]
    assert desk.keys(on) and navigator.focused is after


def test_a_slider_with_no_step_is_crossed_in_twenty_and_tells_only_of_changes(desk, navigate):
    slider, changes = gui.UISlider(value=55, min_value=20, max_value=60), []
    slider.on_change = lambda event: changes.append((event.old_value, event.new_value))
    navigate(slider)
    assert desk.keys("Left", *["Right"] * 5) and changes == [(55, 53), (53, 55), (55, 57), (57, 59), (59, 60)]


def test_confirm_is_a_plain_left_click_in_the_middle_of_the_widget(desk, navigate):
    key, clicks = Key(100, 200), []
    key.on_click = lambda event: clicks.append((event.x, event.y, event.button, event.modifiers))
    navigate(key)
    assert desk.keys("Enter") and clicks == [(120, 210, 1, 0)]


def test_a_manager_that_the_game_has_disabled_hears_no_step_and_no_press(desk, navigate):
    first, clicks = Key(100, 200), []
    first.on_click = clicks.append
    navigator = navigate(first, Key(100, 100))
    navigator.manager.disable()
    assert desk.keys("Enter", "Down") and (navigator.focused, clicks) == (first, [])


def test_moving_the_focus_ends_the_typing(desk, navigate):
    field, key = gui.UIInputText(x=100, y=300), Key(100, 100)
    navigator = navigate(field, key)
    assert desk.keys("Enter", "Down") and field.active and navigator.focused is field
    navigator.focused = key
    assert not field.active and navigator.focused is key


class Board(PointerNode):
    def __init__(self):
        self.heard = []

    def contains_point(self, point):
        return True

    def on_pointer_press(self, event):
        self.heard.append(("press", *event.position))

    def on_pointer_release(self, event):
        self.heard.append(("cut" if event.interrupted else "release", *event.position))


@pytest.mark.parametrize(("tilt", "moved"), [((1, 0), (400, 0)), ((0, -0.575), (0, -100)), ((-0.6, 0.8), (-240, 320))])
def test_the_cursor_crosses_800_pixels_a_second_and_half_a_tilt_is_a_quarter_as_fast(tilt, moved):
    game = Playtest()
    cursor = game.add(PadCursor())
    game.tilt("Pad:LeftStickX", tilt[0]).tilt("Pad:LeftStickY", tilt[1]).run(0.5)
    assert (cursor.position.x - 640, cursor.position.y - 360) == pytest.approx(moved, abs=0.5)


def test_the_game_can_place_the_cursor_and_it_keeps_its_place_and_no_click_while_it_is_out_of_the_tree():
    game, cursor = Playtest(), PadCursor()
    board, cursor.position = game.add(Board()), (10, 20)
    assert game.add(cursor).position == (10, 20) and not cursor.is_shown
    cursor.position = (5000, -5)
    assert cursor.position == (1279, 0) and game.view.pointer_position() == (1279, 0)
    cursor.position = (-5, 5000)
    game.press("Pad:South").run(frames=1).view.remove_child(cursor)
    assert board.heard == [("press", 0, 719), ("cut", 0, 719)] and not cursor.is_shown
    assert cursor.position == game.add(cursor).position == (0, 719)


def test_the_windows_handlers_hear_the_cursor_as_they_would_the_mouse(desk):
    heard, names = [], ("motion", "press", "drag", "release")
    cursor = desk.show(GameplayView()).add_child(PadCursor())
    desk.pad("North").window.push_handlers(**{f"on_mouse_{name}": lambda *event, name=name: heard.append((name, *event)) for name in names})  # fmt: skip
    cursor.position = (300.5, 250)
    desk.system.raw.press(PadButton.SOUTH, "1")
    desk.frames()
    cursor.position = (310.5, 245)
    desk.system.raw.release(PadButton.SOUTH, "1")
    desk.frames()
    assert heard == [("motion", 300, 250, -19.5, 10), ("press", 300, 250, 1, 0), ("drag", 310, 245, 10, -5, 1, 0), ("release", 310, 245, 1, 0)]  # fmt: skip

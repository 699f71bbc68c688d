"""Message boxes, dropdowns, sliders, Tab, the hover and the ring, under a navigator."""

import arcade
import pytest
from arcade import gui
from arcade.gui.experimental import UIScrollArea
from arcade.gui.experimental.focus import UIFocusGroup
from options_screen import Options

from floptle_arcade import Binding, GuiNavigator, PadCursor
from tests.contexts.test_gui_navigator import ACCENT, Screen, resize

WORDS = {"Cancel": "Abbrechen", "No": "Hay\u0131r", "Close": "Schlie\u00dfen", "back": "Retour"}
SIZES = [f"size {number}" for number in range(24)]


@pytest.fixture
def screen(desk):
    view = desk.show(Screen())
    view.navigator = view.add_child(GuiNavigator(view.ui))
    return view


def shift_tab(desk):
    return desk.do("on_key_press", arcade.key.TAB, arcade.key.MOD_SHIFT).do("on_key_release", arcade.key.TAB, 0)


def ring_rows(desk, x):
    """The heights at which the ring crosses this column of pixels."""
    desk.frames(draw=True)
    column = arcade.get_image(x, 0, 1, desk.window.height).convert("RGB")
    return [column.height - 1 - y for y in range(column.height) if column.getpixel((0, y)) == ACCENT]


@pytest.mark.parametrize("way_out", ["Abbrechen", "HAYIR", "SCHLIESSEN", "retour", "cancel"])
def test_cancel_finds_the_way_out_of_a_message_box_in_the_players_language(desk, screen, way_out):
    desk.system.translate = lambda text: WORDS.get(text, text)
    box = screen.ui.add(gui.UIMessageBox(width=300, height=200, message_text="?", buttons=("Ja", way_out)))
    box.on_action = lambda event: screen.clicks.append(event.action)
    assert desk.pad("East") and screen.clicks == [way_out]


def test_cancel_does_not_answer_no_to_saving_when_it_can_cancel(desk, screen):
    box = screen.ui.add(gui.UIMessageBox(width=400, height=200, message_text="Save?", buttons=("Yes", "No", "Cancel")))
    box.on_action = lambda event: screen.clicks.append(event.action)
    assert desk.keys("Escape") and screen.clicks == ["Cancel"]


@pytest.mark.parametrize(("height", "count"), [(480, 4), (480, 24), (180, 12)])
def test_each_option_of_a_dropdown_is_seen_as_it_is_reached(desk, screen, height, count):
    resize(desk, 640, height)
    dropdown = screen.ui.add(gui.UIDropdown(x=20, y=40, default=SIZES[0], options=SIZES[:count]))
    desk.pad("South")
    for option in SIZES[:count]:
        rows = ring_rows(desk, 25)
        assert screen.navigator.focused.text == option and rows[0] - rows[-1] > 30
        desk.pad("DPadDown")
    assert desk.pad("South") and dropdown.value == SIZES[count - 1]
    rows = desk.pad("South") and ring_rows(desk, 25)  # it opens at what is chosen
    assert desk.pad("DPadUp", "DPadUp").click(90, (rows[0] + rows[-1]) // 2) and dropdown.value == SIZES[count - 1]


def test_a_dropdown_at_the_foot_of_a_scrolling_list_shows_its_options(desk, screen):
    dropdown = gui.UIDropdown(default=SIZES[0], options=SIZES[:8])
    area = screen.ui.add(UIScrollArea(x=20, y=200, width=200, height=100))
    area.add(gui.UIBoxLayout(children=[gui.UIWidget(width=150, height=300), dropdown]))
    desk.frames(draw=True).pad("South")
    for _ in range(8):
        assert ring_rows(desk, 100)
        desk.pad("DPadDown")
    assert desk.pad("South") and dropdown.value == SIZES[7]


def test_the_wheel_reaches_the_end_of_a_long_dropdown(desk, screen):
    dropdown = screen.ui.add(gui.UIDropdown(x=20, y=40, default=SIZES[0], options=SIZES))
    desk.click(90, 50).point(90, 20)
    down = -5 if arcade.__version__.startswith("3") else 5  # arcade 4 scrolls the list itself, the other way round
    for _ in range(8):
        desk.do("on_mouse_scroll", 90, 20, 0, down)
    assert desk.click(90, 20) and dropdown.value == SIZES[-1]


def test_the_pads_cursor_reaches_the_end_of_a_long_dropdown(desk, screen):
    dropdown = screen.ui.add(gui.UIDropdown(x=20, y=40, default=SIZES[0], options=SIZES))
    cursor = screen.add_child(PadCursor())
    cursor.position = (90, 50)
    desk.pad("South").tilt("LeftStickY", -1).frames(60).tilt("LeftStickY", 0).frames()
    cursor.position = (90, 20)
    assert desk.pad("South") and dropdown.value == SIZES[-1]


def test_tab_goes_round_every_kind_of_widget_and_shift_tab_goes_back(desk):
    view = desk.show(Options())
    order = ["music", "level", "name", *(f"Map {number}" for number in range(1, 7)), "reset", "back", "volume"]
    assert [desk.keys("Tab") and view.at for _ in order] == order
    assert [shift_tab(desk) and view.at for _ in order[1:]] == order[-2::-1]
    assert desk.do("on_key_press", arcade.key.TAB, arcade.key.MOD_ALT) and (view.at, view.log) == ("music", [])


def test_tab_goes_as_a_page_is_read_and_through_a_focus_group(desk, screen):
    screen.grid()
    group = screen.ui.add(UIFocusGroup(width=200, height=100, size_hint=None))
    screen.button("g", 0, 0, into=group)
    group.detect_focusable_widgets()
    assert [desk.keys("Tab") and screen.navigator.focused.text for _ in range(7)] == list("bcdefga")


def test_tab_goes_on_typing_in_the_next_field(desk, screen):
    name, town = (screen.ui.add(gui.UIInputText(y=y)) for y in (300, 200))
    shift_tab(desk.keys("Enter", "a", "Tab", "b")).keys("c")
    assert (name.text, town.text, town.active) == ("ac", "b", False)


def test_tab_is_left_to_a_menu_action_that_is_bound_to_it(desk):
    view = desk.show(Options())
    desk.system.set_binding("Cancel", 0, Binding("Tab"))
    assert desk.keys("Tab") and (view.at, view.log) == ("volume", ["cancel"])


def test_a_clicked_field_has_a_caret_and_is_typed_in_at_its_end(desk, screen):
    first, second = (screen.ui.add(gui.UIInputText(y=y, text="ab")) for y in (300, 200))
    assert desk.click(90, 310) and first.caret.visible
    assert desk.click(90, 210).keys("c") and (first.caret.visible, second.text) == (False, "abc")
    assert screen.navigator.focused is second


@pytest.mark.parametrize("by", ["keys", "pad", "mouse"])
@pytest.mark.parametrize(("values", "top"), [([1, 3, 5, 7, 9], 9), ([0, 3, 6, 9], 11), ([-0.25, 0.05, 0.35], 0.35)])
def test_a_slider_keeps_to_its_range_and_its_steps(desk, screen, values, top, by):
    step, seen = round(values[1] - values[0], 2), []
    slider = screen.ui.add(gui.UISlider(x=100, y=100, value=values[0], min_value=values[0], max_value=top, step=step))
    slider.on_change = lambda event: seen.append(event.new_value)
    if by == "mouse":
        desk.do("on_mouse_press", 105, 110, 1, 0)
        for x in [*range(110, 450, 30), *range(450, 50, -30)]:
            desk.do("on_mouse_drag", x, 110, 1, 0, 1, 0)
        desk.do("on_mouse_release", 101, 110, 1, 0)
    elif by == "keys":
        desk.keys(*["Right"] * 6, *["Left"] * 6)
    else:
        desk.pad(*["DPadRight"] * 6, *["DPadLeft"] * 6)
    assert (sorted(set(seen)), slider.value) == (values, values[0])


def test_a_slider_between_two_steps_goes_to_the_next(desk, screen):
    slider = screen.ui.add(gui.UISlider(value=57, step=10))
    assert desk.keys("Right") and slider.value == 60


@pytest.mark.parametrize("move", ["Down", "Tab", "DPadDown"])
@pytest.mark.parametrize("in_a_list", [False, True])
def test_keys_and_the_pad_take_the_hover_from_a_resting_mouse(desk, move, in_a_list):
    view = desk.show(Options())
    desk.frames(draw=True)
    under = view.maps[0] if in_a_list else view.music
    place = (view.list.center_x, view.list.top - 10) if in_a_list else view.music.center
    assert desk.point(*place) and under.hovered
    (desk.pad if move.startswith("DPad") else desk.keys)(move)
    assert not under.hovered and view.navigator.focused is not under
    assert desk.point(*place) and under.hovered and view.navigator.focused is under


@pytest.mark.parametrize(("size", "thickness"), [((320, 180), 2), ((640, 480), 3), ((3840, 2160), 9)])
def test_the_ring_suits_the_screen_and_is_whole_at_its_edge(desk, screen, size, thickness):
    resize(desk, *size)
    screen.button("Play", 0, 0)
    assert len(ring_rows(desk, 20)) == 2 * thickness

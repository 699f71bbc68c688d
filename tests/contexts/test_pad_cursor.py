import arcade
import pytest
from arcade import gui
from arcade.gui.experimental import UIScrollArea

from floptle_arcade import GuiNavigator, InputMap, Menu, PadButton, PadCursor, PointerNode, UnknownNameError
from tests.contexts.test_gui_navigator import ACCENT, Screen, resize


class Crate(PointerNode, arcade.SpriteSolidColor):
    def on_ready(self):
        self.heard = []

    def on_pointer_press(self, event):
        self.heard.append("press")
        return True

    def on_pointer_drag(self, event):
        self.position += event.delta

    def on_pointer_release(self, event):
        self.heard.append("cut" if event.interrupted else "release")


@pytest.fixture
def screen(desk):
    return desk.show(Screen(gui_on_top=True))


def steer(desk, cursor, x, stick="LeftStickX"):
    desk.tilt(stick, 1 if x > cursor.position.x else -1)
    for _ in range(100):
        if desk.frames() and abs(cursor.position.x - x) < 10:
            break
    desk.tilt(stick, 0).frames()


def test_it_clicks_gui_buttons_and_pointer_nodes_and_neither_click_is_a_jump(desk, screen):
    screen.button("Buy", 450, 220)
    screen.ui.enable()
    crate, cursor = screen.add_child(Crate(60, 60, 150, 240)), screen.add_child(PadCursor())
    steer(desk, cursor, 500)
    assert (
        desk.colour_at(cursor.position.x + 4, cursor.position.y - 13) == ACCENT
    )  # though the gui is drawn after the tree
    desk.pad("South")
    steer(desk, cursor, 150)
    assert crate.hovered
    desk.pad("South")
    assert (screen.clicks, crate.heard, screen.heard) == (["Buy"], ["press", "release"], [])
    steer(desk, cursor, 300)
    assert desk.pad("South") and "Jump" in screen.heard and "Fire" not in screen.heard and not crate.hovered


def test_it_drags_and_an_unplugged_pad_or_a_menu_calls_the_click_off(desk, screen):
    crate, cursor = screen.add_child(Crate(60, 60, 320, 240)), screen.add_child(PadCursor())
    desk.pad("North").system.raw.press(PadButton.SOUTH, "1")
    desk.frames()
    steer(desk, cursor, 500)
    desk.system.raw.disconnect_pad("1")
    assert desk.frames() and (crate.heard, crate.center_x) == (["press", "cut"], pytest.approx(cursor.position.x))
    desk.pad("North").frames()
    menu = screen.add_child(Menu("Paused", ["Resume"]))
    desk.pad("South").frames(3)
    assert (menu.is_open, crate.heard, cursor.is_shown) == (False, ["press", "cut"], True)


@pytest.mark.parametrize(("names", "stick", "button"), [
    ((), "LeftStickX", "South"), (("Look", "Jump"), "RightStickX", "South"), (("Move", "Interact"), "LeftStickX", "West"),
])  # fmt: skip
@pytest.mark.parametrize("cursor_first", [False, True])
def test_beside_a_navigator_one_press_is_one_click(desk, screen, names, stick, button, cursor_first):
    for text, x in (("left", 20), ("middle", 270), ("right", 520)):
        screen.button(text, x, 220)
    cursor, navigator = PadCursor(*names), GuiNavigator(screen.ui)
    for node in (cursor, navigator)[:: 1 if cursor_first else -1]:
        screen.add_child(node)
    desk.frames().pad("South")
    steer(desk, cursor, 570, stick)
    desk.pad(button)
    steer(desk, cursor, 450, stick)
    desk.pad(button)  # on nothing
    desk.pad("DPadLeft", "South")
    assert not cursor.is_shown and cursor.position == (320, 240)
    desk.keys("Enter")
    assert (screen.clicks, screen.heard) == (["left", "right", "middle", "middle"], [])


def test_a_field_that_the_cursor_opened_gets_the_keyboard_and_start_submits(desk, screen):
    field, sent = screen.ui.add(gui.UIInputText(x=400, y=230, text="Hero")), []
    screen.add_child(GuiNavigator(screen.ui, on_submit=sent.append))
    steer(desk, screen.add_child(PadCursor()), 450)
    assert desk.pad("South") and field.active
    assert desk.pad("South", "Start") and (field.active, field.text, sent) == (False, "Heroq", [field])


def test_a_slow_click_on_a_field_gets_the_keyboard_too(desk, screen):
    field = screen.ui.add(gui.UIInputText(x=400, y=230))
    screen.add_child(GuiNavigator(screen.ui))
    steer(desk, screen.add_child(PadCursor()), 450)
    for change in (desk.system.raw.press, desk.system.raw.release):
        change(PadButton.SOUTH, "1")
        desk.frames(5)
    assert desk.pad("South") and field.text == "q"


def test_a_field_that_it_clicks_has_a_caret_with_no_navigator(desk, screen):
    field = screen.ui.add(gui.UIInputText(x=400, y=230, text="Hero"))
    screen.ui.enable()
    steer(desk, screen.add_child(PadCursor()), 450)
    assert desk.pad("South") and (field.caret.visible, field.caret.position) == (True, 4)


@pytest.mark.parametrize("is_shown", [True, False])
def test_it_stays_in_a_window_that_shrinks_and_can_be_seen_in_the_corner(desk, screen, is_shown):
    cursor = screen.add_child(PadCursor())
    cursor.position = (600, 400)
    desk.pad("North")
    if not is_shown:
        desk.keys("x")
    resize(desk, 320, 180)
    assert (cursor.position, cursor.is_shown) == ((319, 179), is_shown)
    desk.tilt("LeftStickY", -1).frames(60)
    assert cursor.position == (319, 0) and desk.colour_at(317, 7) == ACCENT


def test_it_stays_in_its_players_area_when_the_screen_is_split(desk, screen):
    desk.system.map = InputMap.starter(players=2)
    cursor = screen.add_child(PadCursor())
    cursor.player_number, cursor.position = 1, (630, 470)
    screen.split_screen(arcade.Camera2D(), arcade.Camera2D())
    area = desk.frames(2) and screen.player_area(1)
    assert cursor.position.x < area.width and cursor.position.y < area.height


@pytest.mark.parametrize("size", [(320, 180), (3840, 2160)])
def test_it_crosses_any_screen_in_about_the_same_time(desk, screen, size):
    resize(desk, *size)
    cursor = screen.add_child(PadCursor())
    cursor.position = (0, 90)
    desk.tilt("LeftStickX", 1).frames(30)
    assert 0.25 < cursor.position.x / size[0] < 0.75


def test_the_mouse_takes_over_where_it_is_and_keys_click_nothing(desk, screen):
    crate, cursor = screen.add_child(Crate(60, 60, 500, 240)), screen.add_child(PadCursor())
    desk.point(50, 50)
    steer(desk, cursor, 500)
    assert desk.click(50, 50) and (crate.heard, cursor.is_shown, cursor.position) == ([], False, (50, 50))
    assert desk.point(500, 240).keys("Enter", "d") and crate.heard == []


def test_it_stays_in_the_window_and_a_hitch_does_not_throw_it(desk, screen):
    cursor = screen.add_child(PadCursor())
    desk.tilt("LeftStickY", 1).send("on_update", 5.0)
    assert cursor.position == (320, 320)
    assert desk.frames(30) and cursor.position == (320, 479)


def test_a_wrong_name_is_named(screen):
    with pytest.raises(UnknownNameError, match=r"PadCursor.*Confirm"):
        screen.add_child(PadCursor(click="Confrim"))
    assert screen.children == ()


@pytest.mark.parametrize("on", ["list", "message box", "nothing, to close a dropdown"])
def test_a_click_that_the_gui_keeps_is_no_jump(desk, screen, on):
    if on == "list":
        screen.button("Buy", 0, 0, into=screen.ui.add(UIScrollArea(x=300, y=200, width=200, height=80)))
    elif on == "message box":
        screen.ui.add(gui.UIMessageBox(width=300, height=200, message_text="Hello"))
    else:
        screen.ui.add(gui.UIDropdown(x=0, y=400, options=["Easy"]))
    screen.ui.enable()
    cursor = screen.add_child(PadCursor())
    desk.frames(draw=True)
    if on.startswith("nothing"):
        desk.click(9, 410)
    steer(desk, cursor, 350)
    assert desk.pad("South") and screen.heard == []


def test_a_button_is_not_left_lit_when_the_d_pad_puts_the_cursor_away(desk, screen):
    screen.button("left", 0, 220)
    right = screen.button("right", 450, 220)
    screen.add_child(GuiNavigator(screen.ui))
    steer(desk, screen.add_child(PadCursor()), 500)
    assert right.hovered
    assert desk.pad("DPadLeft") and not right.hovered

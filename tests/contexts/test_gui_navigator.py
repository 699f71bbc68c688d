import random

import arcade
import pytest
from arcade import gui
from arcade.gui.experimental import UIScrollArea
from arcade.gui.experimental.focus import UIFocusGroup
from options_screen import Options
from words import seeds

from floptle_arcade import Binding, Device, DialogueBox, GameplayView, GuiNavigator, Menu, MenuView, Style

ACCENT = Style().accent


class Screen(GameplayView):
    def __init__(self, gui_on_top=False):
        super().__init__()
        self.ui, self.clicks, self.heard, self.gui_on_top = gui.UIManager(), [], [], gui_on_top

    def button(self, text, x, y, width=100, height=40, into=None):
        made = (into or self.ui).add(gui.UIFlatButton(text=text, x=x, y=y, width=width, height=height))
        made.on_click = lambda event: self.clicks.append(text)
        return made

    def grid(self):
        """Added in another order than it is read in."""
        return {text: self.button(text, 100 + 100 * (at % 3), 300 - 40 * (at // 3)) for at, text in reversed(list(enumerate("abcdef")))}  # fmt: skip

    def on_fixed_update(self, delta_time):
        self.heard += self.input.presses()

    def on_draw(self):
        self.clear()
        for draw in (self.ui.draw, self.draw_tree)[:: -1 if self.gui_on_top else 1]:
            draw()


@pytest.fixture
def screen(desk):
    return desk.show(Screen())


def resize(desk, width, height):
    desk.window.set_size(width, height)
    desk.do("on_resize", width, height)


def test_the_focus_starts_top_left_and_goes_by_place_unless_a_neighbour_is_named(desk, screen):
    buttons, navigator = screen.grid(), screen.add_child(GuiNavigator(screen.ui))
    path = [desk.keys(key) and navigator.focused.text for key in ("Up", "Right", "Down", "Right", "Right", "Down")]
    assert path == list("abefff")
    buttons["f"].neighbor_down = buttons["a"]
    assert desk.keys("Down", "Enter") and screen.clicks == ["a"]
    buttons["a"].neighbor_right, buttons["f"].disabled = buttons["f"], True
    assert desk.keys("Right") and navigator.focused.text == "b"


def test_the_ring_shows_whichever_is_drawn_first_and_goes_with_the_navigator(desk, screen):
    screen.grid()
    navigator = screen.add_child(GuiNavigator(screen.ui))
    for screen.gui_on_top in (False, True):
        assert desk.colour_at(150, 343) == ACCENT != desk.colour_at(250, 343)
    navigator.queue_free()
    assert desk.colour_at(150, 343) != ACCENT and vars(screen.ui).keys().isdisjoint({"draw", "dispatch_ui_event"})
    assert desk.click(150, 320) and (screen.clicks, screen.heard) == ([], ["Fire", "Advance"])


def test_it_follows_a_rebind_and_the_press_that_closes_it_does_not_jump(desk, screen):
    screen.button("Resume", 0, 0).on_click = lambda event: navigator.queue_free()
    navigator = screen.add_child(GuiNavigator(screen.ui))
    desk.system.set_binding("Confirm", 0, Binding("KeyJ"))
    assert desk.keys("Enter") and navigator.is_open
    assert desk.keys("j") and not navigator.is_open
    screen.add_child(navigator)
    desk.slow = True
    desk.keys(" ", "c").frames(8)
    assert (navigator.is_open, screen.heard) == (False, ["Crouch"])


def test_the_focus_survives_widgets_coming_and_going(desk, screen):
    navigator = screen.add_child(GuiNavigator(screen.ui))
    assert desk.keys("Down", "Enter", "Escape").frames(draw=True) and navigator.focused is None
    buttons = screen.grid()
    navigator.focused = buttons["f"]
    screen.ui.remove(buttons["f"])
    assert navigator.focused.text == "c"
    buttons["c"].visible = False
    assert navigator.focused.text == "b"
    screen.ui.clear()
    screen.grid()
    assert navigator.focused.text == "a"  # another page
    desk.keys("Down", "Right")
    screen.ui.clear()
    screen.grid()
    assert navigator.focused.text == "e"  # the same page, built again


def test_the_focus_follows_the_mouse_also_through_the_managers_camera(desk, screen):
    screen.grid()
    screen.add_child(GuiNavigator(screen.ui))
    screen.ui.camera.position += (100, 0)
    desk.point(250, 280).point(600, 20).keys("Enter").click(150, 320).click(600, 20)
    assert (screen.clicks, screen.heard) == (["f", "b"], [])


def test_a_panel_that_stops_clicks_stops_the_focus_and_gives_it_back(desk, screen):
    buttons, navigator = screen.grid(), screen.add_child(GuiNavigator(screen.ui))
    navigator.focused = buttons["e"]
    panel = screen.ui.add(type("Panel", (gui.UIMouseFilterMixin, gui.UIWidget), {})(width=640, height=480))
    screen.button("Done", 500, 50, into=panel).on_click = lambda event: screen.ui.remove(panel)
    assert desk.keys("Up", "Left") and navigator.focused.text == "Done"
    with pytest.raises(ValueError, match="cannot take the focus"):
        navigator.focused = buttons["a"]
    assert desk.keys("Enter") and navigator.focused.text == "e"


@pytest.mark.parametrize(("buttons", "answers"), [(["Ok"], ["Ok"]), (["Save", "Cancel"], ["Cancel"]), (["Red", "Blue"], [])])  # fmt: skip
def test_cancel_answers_a_message_box_only_where_it_has_a_way_out(desk, screen, buttons, answers):
    screen.add_child(GuiNavigator(screen.ui, on_cancel=lambda: screen.clicks.append("left")))
    box = screen.ui.add(gui.UIMessageBox(width=300, height=200, message_text="Well?", buttons=buttons))
    box.on_action = lambda event: screen.clicks.append(event.action)
    assert desk.keys("Escape") and screen.clicks == answers


def test_a_slider_stops_at_its_ends_and_confirm_reaches_what_is_beside_it(desk, screen):
    slider, changes = screen.ui.add(gui.UISlider(value=0.2, min_value=0.1, max_value=0.3, x=0, y=100)), []
    slider.on_change = lambda event: changes.append(event.new_value)
    screen.button("Mute", 320, 95)
    screen.add_child(GuiNavigator(screen.ui))
    desk.keys(*["Right"] * 12, "Enter", "Enter")
    assert (changes, screen.clicks) == ([round(0.21 + count / 100, 2) for count in range(10)], ["Mute"])


def test_a_list_scrolls_to_show_the_focus_and_is_entered_at_what_shows(desk):
    view = desk.show(Options())
    view.navigator.focused = view.maps[-1]
    assert desk.colour_at(view.list.center_x, view.list.bottom + 33) == ACCENT
    assert desk.point(view.list.center_x, view.list.bottom + 50) and view.at == "Map 5"
    view.navigator.focused = view.name
    assert desk.keys("Down") and view.at == "Map 4"
    assert desk.keys("Up", "Up", "Up") and (view.at, view.list.scroll_y) == ("Map 1", 0)


@pytest.mark.parametrize("kind", ["text area", "scroll area"])
def test_long_text_scrolls_to_its_end_and_then_the_focus_goes_on(desk, screen, kind):
    text = "\n".join(map(str, range(20)))
    if kind == "text area":
        area = screen.ui.add(gui.UITextArea(x=0, y=200, width=200, height=100, text=text))
    else:
        area = screen.ui.add(UIScrollArea(x=0, y=200, width=200, height=100))
        area.add(gui.UILabel(text, multiline=True, width=180))
    screen.button("Agree", 0, 100)
    navigator = screen.add_child(GuiNavigator(screen.ui))
    assert desk.keys("Down", "Down") and navigator.focused is area
    assert desk.keys(*["Down"] * 10, "Enter") and screen.clicks == ["Agree"]
    assert (area.layout.view_y if kind == "text area" else area.scroll_y) < -200


def test_arcades_own_focus_is_taken_over_so_space_clicks_once(desk, screen):
    group = screen.ui.add(UIFocusGroup(size_hint=(1, 1)))
    first, second = (screen.button(text, 0, 0, into=gui.UIWidget()) for text in ("first", "second"))
    group.add(gui.UIBoxLayout(children=[first, second]))
    group.detect_focusable_widgets()
    group.set_focus(second)
    screen.add_child(GuiNavigator(screen.ui))
    assert desk.frames(draw=True).keys(" ", "Up", " ") and screen.clicks == ["second", "first"]


def test_the_key_that_opens_a_field_types_nothing_though_it_repeats(desk):
    view = desk.show(Options())
    view.navigator.focused = view.name
    desk.do("on_key_press", arcade.key.SPACE, 0).do("on_text", " ").do("on_text", " ")
    desk.do("on_key_release", arcade.key.SPACE, 0).keys("s", " ").do("on_text", "\u00e9").keys("Escape", "Escape")
    assert (view.name.text, view.log) == ("s \u00e9", ["cancel"])


@pytest.mark.parametrize("seed", seeds(25))
def test_one_slow_frame_ends_as_one_event_a_frame_does(desk, seed):
    def play(slow):
        view, chance = desk.show(Options()), random.Random(seed)
        desk.frames(draw=True)
        desk.slow = slow
        for _ in range(30):
            place = (chance.randrange(220, 420), chance.randrange(50, 430))
            move = chance.choice([*"sw x", *["Down", "Enter"] * 4, "Up", "Left", "Right", "Escape", "point", "click"])
            getattr(desk, move)(*place) if move in ("point", "click") else desk.keys(move)
        desk.frames(200)
        return view.outcome

    assert play(slow=True) == play(slow=False)


def test_a_menu_covers_the_gui_under_it_and_nothing_stays_pressed_or_hovered(desk, screen):
    button, field = screen.button("covered", 0, 0), screen.ui.add(gui.UIInputText(x=0, y=400))
    screen.ui.enable()
    desk.point(9, 9).do("on_mouse_press", 9, 9, 1, 0)
    field.activate()
    menu = screen.add_child(Menu("Paused", ["Resume", "Other"]))
    desk.frames(draw=True).keys("s").point(8, 8).do("on_mouse_release", 9, 9, 1, 0).click(9, 9)
    assert (screen.clicks, button.pressed, button.hovered, field.text, menu.selected) == ([], False, False, "", 1)
    desk.slow = True
    desk.keys("Escape").click(9, 9).frames(5)
    assert (screen.clicks, screen.heard) == (["covered"], [])


def test_a_menu_covers_even_a_gui_that_is_drawn_after_the_tree_and_a_dialogue_covers_only_its_panel(desk):
    screen = desk.show(Screen(gui_on_top=True))
    screen.button("top", 0, 440), screen.button("low", 200, 40)
    screen.ui.enable()
    menu = screen.add_child(Menu("Paused", ["Resume"]))
    assert desk.frames(draw=True).click(9, 450) and screen.clicks == []
    menu.close()
    screen.gui_on_top = False
    screen.add_child(DialogueBox(["Hello."] * 9))
    assert desk.frames(draw=True).click(9, 450).click(210, 50) and screen.clicks == ["top"]


def test_a_menu_that_opens_a_gui_screen_gives_way_and_comes_back(desk, screen):
    screen.button("Apply", 270, 220)
    navigator = GuiNavigator(screen.ui, on_cancel=lambda: navigator.queue_free())
    menu = screen.add_child(Menu("Paused", [("Options", lambda: screen.add_child(navigator))]))
    shown = desk.colour_at(150, 215)
    desk.slow = True
    desk.keys("Enter", "Enter").click(320, 240).frames(9)
    assert screen.clicks == ["Apply"] * 2 and desk.colour_at(150, 215) != shown
    assert desk.keys("Escape").frames(4) and (navigator.is_open, menu.is_open) == (False, True)
    assert desk.colour_at(150, 215) == shown


def test_a_click_or_a_key_that_the_gui_took_still_tells_the_device(desk, screen):
    screen.button("button", 0, 0)
    field = screen.ui.add(gui.UIInputText(x=0, y=400))
    screen.ui.enable()
    assert desk.pad("North").click(9, 9) and screen.input.last_device is Device.KEYBOARD
    field.activate()
    assert desk.pad("North").keys("w") and screen.input.last_device is Device.KEYBOARD


def test_an_old_handler_hears_in_order_the_keys_that_follow_the_one_that_closes_a_menu(desk, screen):
    keys = []
    desk.window.push_handlers(on_key_press=lambda symbol, _: keys.append(symbol))
    screen.add_child(Menu("Paused", ["Resume"]))
    desk.slow = True
    desk.keys("x", "Enter", "y").do("on_key_press", arcade.key.Z, 0).do("on_deactivate").frames(12)
    assert keys == [arcade.key.Y, arcade.key.Z]
    assert not desk.window.keyboard[arcade.key.Z]


def test_wrong_arguments_are_named(desk):
    view = MenuView()
    with pytest.raises(TypeError, match="UIManager"):
        GuiNavigator(view)
    with pytest.raises(TypeError, match="on_cancel must be a function"):
        GuiNavigator(gui.UIManager(), on_cancel="back")


@pytest.mark.parametrize("how", ["disabled", "hidden", "removed"])
def test_a_field_that_goes_while_it_is_typed_in_lets_go_of_the_keys(desk, screen, how):
    field = screen.ui.add(gui.UIInputText(x=0, y=400))
    screen.button("Next", 0, 100)
    screen.add_child(GuiNavigator(screen.ui))
    desk.keys("Enter", "x")
    field.disabled, field.visible = how == "disabled", how != "hidden"
    if how == "removed":
        screen.ui.remove(field)
    desk.keys(" ", "y", "Enter")
    assert (screen.clicks, field.text) == (["Next"] * 2, "x")


def test_a_click_on_a_disabled_field_starts_no_typing(desk, screen):
    field = screen.ui.add(gui.UIInputText(x=0, y=400))
    field.disabled = True
    screen.button("Next", 0, 100)
    screen.add_child(GuiNavigator(screen.ui))
    assert desk.click(9, 410).keys("x", "Enter") and (screen.clicks, field.text) == (["Next"], "")


def test_a_manager_that_the_game_enables_too_outlives_the_navigator(desk):
    class Shop(Screen):
        def on_show_view(self):
            self.ui.enable()

    view = Shop()
    view.button("Buy", 0, 0)
    navigator = view.add_child(GuiNavigator(view.ui))
    desk.show(view).remove_child(navigator)
    assert desk.click(9, 9) and view.clicks == ["Buy"]


def test_one_navigator_may_take_a_manager_over_from_another(desk, screen):
    screen.button("Buy", 0, 0)
    old, new = (screen.add_child(GuiNavigator(screen.ui)) for _ in range(2))
    screen.remove_child(old)
    assert desk.keys("Enter") and screen.clicks == ["Buy"]
    screen.remove_child(new)
    assert desk.click(9, 9) and screen.clicks == ["Buy"]


def test_the_focus_does_not_start_on_a_widget_that_waits_outside_the_window(desk, screen):
    screen.button("parked", -500, 300), screen.button("Play", 0, 0)
    assert screen.add_child(GuiNavigator(screen.ui)).focused.text == "Play"


def test_a_form_in_a_focus_group_starts_typing_and_keeps_its_tab_key(desk, screen):
    name, locked, password = (gui.UIInputText() for _ in range(3))
    locked.disabled = True
    group = screen.ui.add(UIFocusGroup(size_hint=(1, 1)))
    screen.button("Log in", 0, 0, into=group.add(gui.UIBoxLayout(children=[name, locked, password])))
    group.detect_focusable_widgets()
    group.set_focus(name)
    screen.add_child(GuiNavigator(screen.ui))
    desk.frames(draw=True).slow = True
    desk.keys("a", " ", "Tab", "s", "Tab", "Enter").do("on_key_press", arcade.key.TAB, arcade.key.MOD_SHIFT)
    desk.keys("d").frames(20)
    assert (name.text, password.text, screen.clicks) == ("a ", "sd", ["Log in"])


def test_a_side_panel_that_claimed_the_focus_gives_it_back_to_its_opener(desk, screen):
    buttons, navigator = screen.grid(), screen.add_child(GuiNavigator(screen.ui))
    assert navigator.focused is buttons["a"]
    panel = screen.ui.add(UIFocusGroup(x=450, width=190, height=480, size_hint=None))
    screen.button("Close", 0, 0, into=panel).on_click = lambda event: screen.ui.remove(panel)
    panel.detect_focusable_widgets()
    panel.set_focus()
    assert navigator.focused.text == "Close"
    assert desk.keys("Enter") and navigator.focused is buttons["a"]

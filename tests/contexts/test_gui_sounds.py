"""One cue for each thing that the player did on an arcade.gui screen, and none when nothing happened."""

from functools import partial
from types import SimpleNamespace

import arcade
import pytest
from arcade import gui
from arcade.gui.experimental.restricted_input import UIIntInput
from options_screen import Options

from floptle_arcade import PadCursor, Style


@pytest.fixture
def view(desk):
    view, played = desk.show(Options()), []
    cues = ("move", "confirm", "cancel", "error", "letter")
    view.widget_style = Style(sounds={cue: SimpleNamespace(play=partial(played.append, cue)) for cue in cues})

    def sound(after):
        heard, played[:] = " ".join(played), []
        return heard

    view.sound = sound
    desk.frames(draw=True)
    return view


@pytest.mark.parametrize("by", ["keys", "pad"])
def test_by_keys_and_by_pad(desk, view, by):
    buttons = {"Enter": "South", "Escape": "East"}
    view.volume.value = 90
    for key, cue in [
        ("Up", ""), ("Right", "move"), ("Right", ""), ("Enter", ""), ("Down", "move"), ("Enter", "confirm"),
        ("Down", "move"), ("Enter", "confirm"), ("Down", "move"), ("Escape", "cancel"), ("Down", "move"),
        ("Enter", "confirm"), ("Escape", "cancel"), ("Escape", "cancel"),
    ]:  # fmt: skip
        done = desk.keys(key) if by == "keys" else desk.pad(buttons.get(key, f"DPad{key}"))
        assert view.sound(done) == cue, key


def test_typing(desk, view):
    view.navigator.focused = view.column.add(UIIntInput())
    assert view.sound(desk.keys("Enter")) == "confirm"
    assert view.sound(desk.do("on_text", "1").keys("x")) == "letter error"
    assert [view.sound(desk.do("on_text_motion", arcade.key.MOTION_BACKSPACE)) for _ in "12"] == ["letter", ""]
    assert view.sound(desk.keys("Enter", "x")) == "confirm"
    assert view.sound(desk.pad("South", "South", "DPadUp", "South", "Start")) == "confirm error move letter confirm"
    assert view.sound(desk.keys("Tab")) == "move"


def test_by_mouse(desk, view):
    assert view.sound(desk.point(5, 5).click(5, 5).click(*view.locked.center)) == ""
    assert view.sound(desk.point(*view.music.center).point(*view.music.center)) == "move"
    assert view.sound(desk.click(*view.music.center)) == "confirm"
    assert view.sound(desk.do("on_mouse_press", *view.music.center, 1, 0).do("on_mouse_release", 5, 5, 1, 0)) == ""
    assert view.sound(desk.click(*view.level.center).click(5, 5)) == "confirm cancel"
    assert view.sound(desk.click(*view.name.center).click(5, 5)) == "confirm cancel"
    assert view.sound(desk.click(*view.name.center).click(*view.music.center)) == "confirm confirm"
    assert view.sound(desk.click(*view.level.center).click(view.level.center_x, view.level.bottom - 15)) == "confirm confirm"  # fmt: skip
    assert view.sound(desk.click(*view.volume.center)) == ""
    assert view.sound(desk.click(view.volume.right - 2, view.volume.center_y)) == "move"
    assert [view.sound(desk.do("on_mouse_scroll", *view.list.center, 0, way)) for way in (-1, 1)] == ["", "move"]


@pytest.mark.parametrize(("click", "button"), [("Confirm", "South"), ("Interact", "West")])
def test_by_the_pads_cursor(desk, view, click, button):
    cursor = view.add_child(PadCursor(click=click))
    desk.frames().pad("North")
    cursor.position = view.music.center
    assert view.sound(desk.frames().pad(button)) == "move confirm"
    cursor.position = (5, 5)
    assert view.sound(desk.frames().pad(button)) == ""
    assert view.sound(desk.pad("DPadDown", button)) == "move confirm"


def test_cancel_is_silent_in_a_message_box_with_no_way_out(desk, view):
    view.ui.add(gui.UIMessageBox(width=300, height=200, message_text="Well?", buttons=("Red", "Blue")))
    assert view.sound(desk.keys("Escape")) == ""


def test_a_button_may_choose_its_own_cue(desk, view):
    view.back.on_click = lambda event: view.navigator.play_cue("error")
    assert view.sound(desk.click(*view.back.center).keys("Enter")) == "error error"


@pytest.mark.parametrize("removal", ["none", "at once", "queued"])
def test_a_button_that_leaves_the_screen_still_sounds(desk, view, removal):
    def leave(event):
        if removal != "none":
            view.remove_child(view.navigator) if removal == "at once" else view.navigator.queue_free()
        desk.window.show_view(arcade.View())

    view.back.on_click = leave
    assert view.sound(desk.click(*view.back.center)) == "confirm"

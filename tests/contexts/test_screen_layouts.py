"""Where each stock screen puts its boxes, text and pictures, against screen_layouts.txt.

After changing a screen on purpose, run this file with REDRAW=some/folder. That rewrites the text file, and saves a
picture of each screen in the folder. Look at them before you commit.
"""

import os
import re
from pathlib import Path

import arcade
import pyglet
import pytest
from arcade import gui

from floptle_arcade import (
    ControlsScreen,
    DialogueBox,
    DialogueLine,
    GameplayView,
    GuiNavigator,
    Hinted,
    InputMap,
    Lobby,
    Menu,
    MenuChoice,
    MenuItem,
    MenuSlider,
    MenuToggle,
    PadCursor,
    Profiles,
    Style,
)

pytestmark = pytest.mark.linux

LAYOUTS = Path(__file__).with_name("screen_layouts.txt")
LARGE, SMALL = (1100, 640), (420, 360)
LONG = "The road to the north is closed until the snow has gone, so you had better stay the night. "
FEW = ["Look", "LookFree", "LookEnable", "ShiftLock", "Sprint", "Crouch", "Interact", "Turn", "Fly", "Advance", "Skip"]


def players(desk, count):
    desk.system.defaults = InputMap.starter(players=count)


def menu(desk, view):
    items = [
        "Resume",
        ("Options", Menu("Options", [])),
        MenuItem("Load", enabled=False),
        LONG[:48],
        LONG[:75],
        LONG * 3,
    ]
    view.add_child(Menu("Paused", items, text=LONG))


def options(desk, view):
    items = [
        MenuToggle("Music", True),
        MenuSlider("Volume", 30),
        MenuToggle("Subtitles for every word that anyone in the game ever says"),
        MenuChoice("Difficulty", ["Easy", "Hard"]),
        MenuSlider("Gamma", 70, enabled=False),
    ]
    view.add_child(Menu("Options", items))


def dialogue(desk, view):
    choices = ["Yes", Hinted("Press {Jump} and see whether the old innkeeper minds"), "No", "Ask the way", "Leave"]
    view.add_child(DialogueBox([DialogueLine("Innkeeper", "A room?", choices)], letters_per_second=0))
    desk.keys("Up")


def long_dialogue(desk, view):
    view.add_child(DialogueBox([("The keeper of the last inn before the mountains", LONG * 8)], letters_per_second=60))
    desk.frames(2).keys("Enter", "Enter").frames(70)


def controls(desk, view):
    players(desk, 2)
    Profiles(desk.system, "Test")
    view.add_child(ControlsScreen(hide=FEW))
    desk.point(5, 5).do("on_mouse_scroll", 5, 5, 0, -1)


def controls_of(desk, view, *shown):
    names = [each.name for each in (*desk.system.map.actions, *desk.system.map.axes1, *desk.system.map.axes2)]
    view.add_child(ControlsScreen(hide=[name for name in names if name not in shown]))
    return desk.frames()


def rebind_prompt(desk, view):
    controls_of(desk, view, "Jump").keys("Enter").frames(70)


def long_words(desk, view):
    """As in a language that needs more room, so that each text shows how much it has."""
    desk.system.translate = lambda text: f"{text} {LONG}"
    rebind_prompt(desk, view)


def long_words_in_a_lobby(desk, view):
    desk.system.translate = lambda text: f"{text} {LONG}"
    players(desk, 2)
    view.add_child(Lobby())
    desk.frames().pad("South")


def long_words_in_a_menu(desk, view):
    desk.system.translate = lambda text: f"{text} {LONG[:12]}"
    items = [MenuSlider(LONG, 30, format="{} parts in a hundred"), MenuToggle(LONG), MenuChoice(LONG, [LONG])]
    view.add_child(Menu(LONG * 2, items, style=Style(panel=(1, 2, 3), text=(250, 250, 250, 200))))
    desk.keys("Down")


def lockout(desk, view):
    controls_of(desk, view, "Pause").keys("Left", "Enter", "Down", "Down", "Enter")


def settings(desk, view):
    view.add_child(ControlsScreen())
    desk.frames().click(desk.window.width / 2, 36)


def tuning(desk, view):
    controls_of(desk, view, "Look").keys("Enter").tilt("RightStickX", 0.6).tilt("RightStickY", 0.5)


def lobby(desk, view):
    players(desk, 4)
    view.add_child(Lobby(min_players=3))
    desk.frames().pad("South", "South").keys(" ").pad("South", pad="2").system.raw.disconnect_pad("2")


def big_lobby(desk, view):
    players(desk, 6)
    view.add_child(Lobby(title="Crew"))
    desk.frames().pad("South", "South")


def ring_and_cursor(desk, view):
    manager = gui.UIManager()
    manager.add(gui.UIInteractiveWidget(x=100, y=100, width=120, height=40))
    view.add_child(GuiNavigator(manager))
    desk.window.push_handlers(on_draw=lambda: (view.on_draw(), manager.draw()))
    view.add_child(PadCursor())
    desk.tilt("LeftStickX", 0.7).frames(5)


SCREENS = [
    menu, options, dialogue, long_dialogue, controls, rebind_prompt, lockout, settings, tuning, lobby, big_lobby,
    ring_and_cursor, long_words, long_words_in_a_lobby, long_words_in_a_menu,
]  # fmt: skip


def colour(rgba):
    return "#" + bytes((*rgba, 255)[:4]).hex()


def describe(thing):
    """Its place across and its width come first, since only they may depend on the machine's rendering of the font."""
    if isinstance(thing, pyglet.text.Label):
        look = f"{thing.font_size:g}pt {thing.weight} {thing.anchor_x} {colour(thing.color)}"
        return f"text {thing.x:.0f} 0 y={thing.y:.0f} {look} {thing.text!a}"
    if isinstance(thing, pyglet.sprite.Sprite):
        return f"glyph {thing.x:.0f} {thing.width:.0f} y={thing.y:.0f} h={thing.height:.0f}"
    if isinstance(thing, pyglet.shapes.Circle):
        return f"disc {thing.x:.0f} 0 y={thing.y:.0f} r={thing.radius:.0f} {colour(thing.color)}"
    if isinstance(thing, pyglet.shapes.Polygon):
        return f"arrow {thing.x:.0f} 0 y={thing.y:.0f} {colour(thing.color)}"
    radius = getattr(thing, "radius", [[0]])[0][0]
    return (
        f"box {thing.x:.0f} {thing.width:.0f} y={thing.y:.0f} h={thing.height:.0f} r={radius:.0f} {colour(thing.color)}"
    )


@pytest.fixture
def drawn(monkeypatch):
    """What pyglet and arcade have been asked to draw. They still draw it."""
    alive, lines = {}, []

    def after(owner, name, note):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, **more: (original(*args, **more), note(*args))[0])

    def outline(kind):
        def note(shape, ink, width=0):
            corners = [shape.bottom_left, shape.top_right] if kind == "ring" else shape
            lines.append(f"{kind} 0 0 {' '.join(f'{x:.0f},{y:.0f}' for x, y in corners)} {colour(ink)} {width:g}")

        return note

    shapes = pyglet.shapes
    kinds = (shapes.Rectangle, shapes.RoundedRectangle, shapes.Circle, shapes.Polygon)
    for kind in (pyglet.text.Label, pyglet.sprite.Sprite, *kinds):
        after(kind, "__init__", lambda thing, *_: alive.__setitem__(id(thing), thing))
        after(kind, "delete", lambda thing: alive.pop(id(thing), None))
    after(
        pyglet.graphics.Batch,
        "draw",
        lambda batch: lines.extend(
            describe(each) for each in list(alive.values()) if each.batch is batch and each.y > -9999
        ),
    )
    after(
        arcade,
        "draw_texture_rect",
        lambda _, at: lines.append(f"picture {at.left:.0f} {at.width:.0f} y={at.bottom:.0f} h={at.height:.0f}"),
    )
    for name, kind in {"rect_outline": "ring", "polygon_filled": "shape", "polygon_outline": "edge"}.items():
        after(arcade, f"draw_{name}", outline(kind))
    return lines


def is_alike(line, other):
    (kind, x, width, rest), (same_kind, near_x, near_width, same_rest) = line.split(" ", 3), other.split(" ", 3)
    slack = max(abs(int(x) - int(near_x)), abs(int(width) - int(near_width)))
    return (kind, rest) == (same_kind, same_rest) and slack <= 2


@pytest.mark.parametrize("size", [LARGE, SMALL], ids=["large", "small"])
@pytest.mark.parametrize("screen", SCREENS)
def test_a_stock_screen_looks_as_it_did(desk, drawn, screen, size):
    desk.window.set_size(*size)
    desk.window.flip()
    desk.window.dispatch_events()
    screen(desk, desk.show(GameplayView()))
    desk.frames(2, draw=True)  # a key cap's picture is made once, unless another test has made it
    drawn.clear()
    desk.frames(draw=True)
    name, text = f"{screen.__name__} at {size[0]}x{size[1]}", LAYOUTS.read_text()
    known = {title: body.splitlines() for title, body in re.findall(r"\[(.*)\]\n((?:.+\n)*)", text)}
    if folder := os.environ.get("REDRAW"):
        known[name] = drawn
        LAYOUTS.write_text("\n".join("\n".join([f"[{title}]", *lines, ""]) for title, lines in sorted(known.items())))
        Path(folder).mkdir(exist_ok=True)
        arcade.get_image().convert("RGB").save(Path(folder, f"{name}.png"))
    near = [
        next((each for each in known[name] if is_alike(line, each) and line not in known[name]), line) for line in drawn
    ]
    assert drawn and near == known[name]

"""While a widget is open, a window's own handlers hear each event at its place in the queue."""

import arcade
import attrs
import pytest
from arcade import gui
from scenes import Hero

from floptle_arcade import Device, GameplayView, GuiNavigator, InputMap, InputSystem, Menu, MenuView
from floptle_arcade.events.delivery import Observer
from floptle_arcade.events.loop import Loop
from floptle_arcade.events.types import KeyEdge
from floptle_arcade.maps.keys import Key


def rows(log, **options):
    return Menu("List", [(str(row), lambda row=row: log.append(row)) for row in range(9)], **options)


EVENTS = [
    ("on_key_press", arcade.key.P, 0), ("on_text", "p"), ("on_key_release", arcade.key.P, 0), ("on_mouse_motion", 3, 4, 1, 1),
    ("on_mouse_press", 3, 4, 1, 0), ("on_mouse_drag", 4, 5, 1, 1, 1, 0), ("on_mouse_release", 4, 5, 1, 0),
    ("on_mouse_scroll", 4, 5, 0, 0.5), ("on_deactivate",), ("on_activate",),
]  # fmt: skip


def test_they_hear_each_once_and_only_after_the_menu_has_acted_on_the_press_before(desk):
    log = []
    handlers = {name: lambda self, *args, name=name: log.append((name, *args)) for name, *_ in EVENTS}
    desk.show(type("Title", (MenuView,), handlers)()).add_child(rows(log))
    desk.frames().slow = True
    desk.keys("Enter")
    for event in EVENTS:
        desk.send(*event)
    desk.frames(8)
    assert log[1:] == [0, ("on_text", "\r"), ("on_key_release", arcade.key.ENTER, 0), *EVENTS]


@pytest.mark.parametrize("handled", [True, False])
def test_a_key_or_a_notch_that_one_takes_does_not_move_the_menu_but_tells_the_device(desk, handled):
    title = type("Title", (MenuView,), dict.fromkeys(("on_key_press", "on_mouse_scroll"), lambda *_: handled))()
    menu = desk.show(title).add_child(rows([]))
    desk.pad("North")
    assert desk.keys("Down").system.player(1).last_device is Device.KEYBOARD
    assert desk.do("on_mouse_scroll", 5, 5, 0, -1) and menu.selected == (0 if handled else 2)


@pytest.mark.parametrize("handled", [True, False])
def test_a_key_of_both_players_that_one_takes_reaches_neither_though_one_of_them_waits(desk, handled):
    view, heard = desk.show(GameplayView(attrs.evolve(InputMap.starter(), players=2))), []
    heroes = [view.add_child(Hero(), number) for number in (1, 2)]
    view.add_child(Menu("Bag", ["Close"], pauses=False), 2)
    desk.window.push_handlers(
        on_key_press=lambda symbol, _: handled and symbol == arcade.key.C,
        on_key_release=lambda symbol, _: heard.append(symbol),
    )
    desk.frames().slow = True
    desk.keys("Enter", "c").frames(6)
    assert [hero.ticked.count("Crouch") for hero in heroes] == [int(not handled)] * 2
    assert sorted(heard) == [arcade.key.C, arcade.key.ENTER]


def test_a_gui_buttons_click_has_its_frame_before_the_next_key_is_routed(desk):
    view, manager = desk.show(GameplayView()), gui.UIManager()
    hero, button = view.add_child(Hero()), manager.add(gui.UIInteractiveWidget(width=50, height=50))
    navigator = view.add_child(GuiNavigator(manager))
    clicks = []
    button.on_click = clicks.append
    desk.window.push_handlers(on_update=lambda dt: navigator.queue_free() if clicks else None)
    desk.frames().slow = True
    assert desk.click(20, 20).keys("c").frames(6) and hero.ticked == ["Crouch"]


@pytest.fixture
def field(desk):
    manager = gui.UIManager()
    made = manager.add(gui.UIInputText(x=100, y=100))
    desk.show(GameplayView()).add_child(GuiNavigator(manager))
    desk.frames()
    return made


@pytest.mark.parametrize(("meanwhile", "typed"), [
    ([], "a"), ([("on_key_release", arcade.key.SPACE, 0)], " a"), ([("on_key_press", arcade.key.B, 0)], " a"),
])  # fmt: skip
def test_the_key_that_opened_a_field_types_only_once_it_is_up_or_another_is_down(desk, field, meanwhile, typed):
    for event in (("on_key_press", arcade.key.SPACE, 0), *meanwhile, ("on_text", " "), ("on_text", "a")):
        desk.do(*event)
    assert field.text == typed


@pytest.mark.parametrize(("players", "pauses", "covers"), [(1, False, True), (2, False, False), (2, True, True)])
def test_a_menu_takes_the_keys_from_a_text_field_unless_another_player_is_playing_on(desk, players, pauses, covers):
    view, manager = desk.show(GameplayView(InputMap.starter(players))), gui.UIManager()
    chat = manager.add(gui.UIInputText(x=100, y=100))
    manager.enable()
    chat.activate()
    view.add_child(rows([], pauses=pauses), players)
    assert desk.frames().keys("x") and chat.text == ("" if covers else "x")


def test_an_observer_that_overrides_nothing_changes_nothing(tmp_path):
    passes, observer = [], Observer()
    loop = Loop(InputSystem(InputMap.starter()), lambda: (10, 10), observer)
    loop.showing = type("Game", (), {"tick": lambda _, *times: passes.append(times), "frame": lambda _, *times: passes.append(times)})()  # fmt: skip
    loop.queue.put(KeyEdge(Key.C, True), 5)
    loop.queue.advance(5)
    loop.tick(1)
    loop.frame(2, 3, False)
    observer.draw(lambda: passes.append("drawn"))
    loop.system.resolve_tick(1)
    assert passes == [(1,), (2, 3), "drawn"] and loop.system.player(1).pressed("Crouch")
    assert loop.profile_folder(tmp_path, True) == tmp_path
    with pytest.raises(RuntimeError, match="Nothing is being recorded"):
        loop.system.save_recording(tmp_path / "game.rec")

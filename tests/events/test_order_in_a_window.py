import pytest
from scenes import WIDGETS, Scene, play, script
from words import seeds

from floptle_arcade.testing import Playtest

pytestmark = pytest.mark.on("linux", "windows")

SIZE = (900, 600)
X_NAMES = {"Enter": "Return", "Space": "space", "KeyS": "s", "KeyC": "c"}


def typed(game, call, *arguments):
    """A Playtest's call, in xdotool's words."""
    if call == "point_at":
        return f"mousemove --window {game.window} {arguments[0]} {SIZE[1] - 1 - arguments[1]}"
    if call == "scroll":
        return f"click --delay 0 {4 if arguments[0] > 0 else 5}"
    way, control = "down" if call == "press" else "up", arguments[0]
    return (
        f"mouse{way} 1"
        if control == "Mouse:Left"
        else f"key{way} --delay 0 {X_NAMES.get(control, control.removeprefix('Arrow'))}"
    )


@pytest.mark.parametrize("widget", WIDGETS)
def test_a_playtest_and_a_real_window_agree_on_the_same_script(start, widget):
    game = start("widgets.py", 0.03)
    for seed in seeds(3):
        steps, playtest = script(seed, 40, pads=(), size=SIZE), Playtest(size=SIZE).point_at(1, 1)
        scene = Scene(playtest.view, widget)
        play(playtest, steps, lambda index: True)
        game.send(typed(game, "point_at", 1, 1))
        game("[view.remove_child(node) for node in view.children]; view.input_system.reset_bindings()")
        game(f"scene = scenes.Scene(view, {widget!r})")
        game.send(" ".join(typed(game, *step) for step in steps))
        game.until("not win._floptle_hook.queue.stopped")
        assert game("scene.outcome()") == scene.outcome(), seed


@pytest.mark.parametrize("cap", [None, 7])
def test_quarter_circles_typed_at_five_frames_a_second_come_out(start, cap):
    game = start("widgets.py", 0.2)
    game(f"win._fixed_frame_cap = {cap}")
    game("""
from floptle_arcade import InputNode, Motion
import attrs
view.input_system.map = attrs.evolve(InputMap.starter(), motions=[Motion("qcf", [2, 3, 6], 40)])
class Fighter(InputNode):
    specials = 0
    def on_fixed_update(self, delta_time):
        if self.input.just_pressed("Crouch") and self.input.motion("qcf"):
            self.input.consume_motion()
            self.specials += 1
fighter = view.add_child(Fighter())
""")
    game.send("key --delay 20" + " z" * 20)  # Wine sets its stamps' clock by the first events
    one = "keydown --delay 0 s sleep 0.05 keydown --delay 0 d sleep 0.05 keyup --delay 0 s sleep 0.05 key --delay 0 c"
    game.send(f"{one} sleep 0.05 keyup --delay 0 d sleep 0.07 " * 10)
    assert game("fighter.specials") == 10


def test_on_draw_sees_each_edge_once_however_rare_or_many_the_draws_are(start):
    game = start("world.py", 120)
    game("""
seen = Counter()
class Flash(InputNode):
    def on_draw(self):
        seen.update(self.input.presses())
        seen["released"] += self.input.just_released("Interact") or self.input.just_released("LookEnable")
        seen["polled"] += self.input.key_just_pressed("mouse:right")
view.add_child(Flash())
win.push_handlers(on_update=lambda dt: win.draw(0) or win.draw(0) if twice else None)
twice = False
""")
    game.click(5, 5).send("key --delay 30" + " c" * 20 + " click 3")("win.draw(0); twice = True")
    game.send("key --delay 30" + " c" * 20 + " click 3")("win.draw(0)")
    assert game("seen['Crouch'], seen['released'], seen['polled']") == (40, 2, 2)


@pytest.mark.parametrize("change", [
    "win.set_mouse_position(400, 300)", "win.set_fullscreen(True)", "win.set_exclusive_mouse(True)",
])  # fmt: skip
def test_a_cursor_that_was_moved_for_the_player_has_not_travelled(start, change):
    game = start("world.py", 60).click(100, 100)
    game(f"hero.looked = 0; {change}")
    game.focus().send("mousemove_relative 0 -1").send("mousemove_relative 12 0")  # a grab's first delta is 0
    assert game("hero.looked") == pytest.approx(12, abs=0.01)
    game("win.set_exclusive_mouse(False); win.set_fullscreen(False); win.set_mouse_position(50, 50)")
    game.focus().send("mousemove_relative 5 0")
    assert game("hero.looked") == pytest.approx(17, abs=0.01)


def test_leaving_exclusive_mode_in_the_middle_of_a_move_does_not_take_the_move_back(start):
    game = start("world.py", 60).click(100, 100)
    game("win.set_exclusive_mouse(True)")
    game.send("mousemove_relative 0 -1")
    game("hero.looked = 0; win.push_handlers(on_mouse_motion=lambda *_: win.set_exclusive_mouse(False))")
    assert game.send("mousemove_relative 40 0")("hero.looked") == pytest.approx(40, abs=0.01)


@pytest.mark.parametrize("raising", ["windowfocus {} mousedown 1 mouseup 1", "mousedown 1 windowfocus {} mouseup 1"])
def test_the_click_that_brings_the_window_forward_presses_no_action(start, raising):
    game = start("world.py", 60).click(100, 100)
    game.blur().send(raising.format(game.window))
    assert game("hero.ticked['Fire']") == 1
    assert game.send("sleep 0.1 click 1")("hero.ticked['Fire']") == 2


def test_an_old_handler_finds_the_pointer_where_the_click_was(start):
    game = start("world.py", 60).click(100, 100)
    game(
        "places = []; win.push_handlers(on_mouse_press=lambda x, y, *_: places.append(view.pointer_position() == (x, y)))"
    )
    assert game.click(300, 200)("places") == [True]


def test_a_new_views_draw_sees_none_of_the_old_views_presses(start):
    game = start("world.py", 60)
    assert (
        game("""
from floptle_arcade import InputView, Key
seen = []
view.input_system.raw.press(Key.C)
for _ in range(2):
    win.dispatch_event("on_update", 0)
win.show_view(type("Next", (InputView,), {"on_draw": lambda self: seen.extend(self.input.presses())})())
win.dispatch_event("on_update", 0)
win.draw(0)
seen
""")
        == []
    )


def test_no_pass_runs_after_a_click_has_closed_the_window(start):
    game = start("world.py", 60)
    game("""
def close():
    win.close()
    hero.on_update = hero.on_fixed_update = lambda dt: print("too late")
    hero.process_priority = 1
    print("closed")
quitting = view.add_child(Menu("Paused", [("Quit", close)], pauses=False))
""")
    x, y = game("x, y = quitting._Menu__panel.layout()[1][0].center; round(x), round(win.height - y)")
    game.screen.run("xdotool", "mousemove", "--window", game.window, x, y, "click", 1)
    game._process.wait(60)
    assert game.log.split() == ["closed"]

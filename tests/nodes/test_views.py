import pytest

pytestmark = pytest.mark.on("linux", "windows")

RATES_AND_DOMAINS = pytest.mark.parametrize(
    ("fps", "domain"), [(30, "tick"), (30, "frame"), (144, "tick"), (144, "frame")]
)


@RATES_AND_DOMAINS
def test_menus_and_dialogue_leak_no_press_and_held_movement_resumes(start, fps, domain):
    game = start("world.py", fps, domain).send("keydown w")
    for count in (1, 2, 3):
        assert game.keys("Escape")("menu.is_open, menu.selected, opened['menu'], move()") == (True, 0, count, (0, 0))
        assert game.keys("Escape")("menu.is_open, opened['menu'], move()") == (False, count, (0, 1))
    for count, closer in enumerate(["space", "e", "space"], 1):
        assert game.keys("e")("box.is_open, move()") == (True, (0, 0))
        game.send(f"keydown {closer}")
        assert game("box.is_open, opened['dialogue'], move()") == (False, count, (0, 1))
        game.send(f"keyup {closer}")
    assert game("hero.ticked['Jump'], hero.framed['Jump']") == (0, 0)


def test_a_menu_and_a_dialogue_survive_a_resize_and_the_mouse_still_finds_the_menu(start):
    game = start("world.py", 60).keys("e")
    game("_ = view.add_child(menu)")
    for size in ("120 90", "900 700"):
        game.send(f"windowsize --sync {game.window} {size}")
        game("win.draw(0)")
    game.click(*game("tuple(menu._Menu__panel.layout()[1][0].center)"))
    assert game("win.size, menu.is_open, box.is_open, hero.ticked['Fire']") == ((900, 700), False, True, 0)


@pytest.mark.linux  # slow under Wine, and no system has a part in it
def test_after_a_thousand_view_switches_nothing_has_leaked(start):
    game = start("world.py", 60)
    leaked = game("""
import gc, weakref
from floptle_arcade import InputView, MenuView
handlers, made = len(win._event_stack), []
for count in range(1000):
    other = [GameplayView, MenuView, InputView][count % 3]()
    other.add_child(Menu("Menu", ["Item"]))
    win.show_view(other)
    made.append(weakref.ref(other))
win.show_view(view)
del other
gc.collect()
sum(ref() is not None for ref in made), len(win._event_stack) - handlers, [each.name for each in view.input_system.contexts]
""")
    assert leaked == (0, 0, ["gameplay"])


def test_a_hidden_view_hears_nothing_and_a_view_that_raises_holds_no_context(start):
    game = start("world.py", 60)
    game("from floptle_arcade import InputView, MenuView; plain = InputView(); win.show_view(plain)")
    game.send("keydown space")
    assert game("hero.ticked['Jump'], hero.input.pressed('Jump'), plain.input.pressed('Jump')") == (0, False, True)
    assert (
        game("""
class Broken(MenuView):
    def on_show_view(self):
        raise KeyError
try:
    win.show_view(Broken())
except KeyError:
    stack = list(view.input_system.contexts)
win.show_view(view)
stack
""")
        == []
    )


def test_the_key_that_an_old_handler_opens_a_menu_with_does_not_close_it(start):
    game = start("world.py", 60)
    game(
        "opens_in = None; win.push_handlers(on_key_press=lambda *_: None if menu.is_open else view.add_child(menu) and None)"
    )
    assert game.keys("Escape")("menu.is_open")
    assert not game.keys("Escape")("menu.is_open")


def test_the_tree_draws_in_order_and_leaves_out_what_the_game_draws(start):
    game = start("world.py", 60, pixels=True)
    assert game("""
class Box(InputNode, arcade.SpriteSolidColor):
    pass
def colour():
    view.on_draw()
    return tuple(arcade.get_pixel(200, 200))[:3]
red, green = (view.add_child(Box(40, 40, 200, 200, color)) for color in ((255, 0, 0), (0, 255, 0)))
seen = [colour()]
red.screen_space = True
seen.append(colour())
red.drawn_by_tree = False
seen.append(colour())
green.kill()
[*seen, colour()]
""") == [(0, 255, 0), (255, 0, 0), (0, 255, 0), (0, 0, 0)]


def test_jump_is_rebound_with_real_keys_and_still_is_after_a_restart(start):
    game = start("world.py", 60).keys("Escape", "Down", "Return")
    for _ in range(40):
        if game("win.current_view.children[0].focused.label") == "Space":
            break
        game.keys("Left" if game("win.current_view.children[0]._focus[1] > 0.4") else "Down")
    game.keys("Return", "j", "Escape")
    assert game("win.current_view is view, menu.is_open") == (True, True)
    game.close()
    game = start("world.py", 60)
    assert game.keys("space")("hero.ticked['Jump']") == 0
    assert game.keys("j")("hero.ticked['Jump']") == 1


def test_a_long_line_of_dialogue_is_shown_whole_a_page_at_a_time(start):
    game, pages = start("world.py", 60), []
    game("text = ' '.join(map(str, range(100, 160))); box = view.add_child(DialogueBox([text], letters_per_second=0))")
    while game("box.is_open") and len(pages) < 20:
        pages.append(game("win.draw(0); ''.join(row for _, row in box._DialogueBox__panel.page_rows())"))
        game.keys("space")
    assert len(pages) > 1 and "".join(pages) == game("text")


def test_showing_a_view_from_inside_a_view_switch_leaks_nothing(start):
    game = start("world.py", 60)
    game("""
from floptle_arcade import MenuView
calls = []
class Meddler(InputNode):
    def on_exit_tree(self):
        win.show_view(MenuView())
class Redirect(MenuView):
    def on_ready(self):
        win.show_view(view)
    def on_show_view(self):
        calls.append("show")
    def on_hide_view(self):
        calls.append("hide")
for target in (arcade.View(), Redirect()):
    win.show_view(GameplayView())
    win.current_view.add_child(Meddler())
    win.show_view(target)
""")
    assert game("win.current_view is view, [each.name for each in view.input_system.contexts], calls") == (
        True,
        ["gameplay"],
        [],
    )

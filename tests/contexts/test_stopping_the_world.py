"""A widget stops the world, in a game that was written with no thought of us."""

import random

import arcade
import pytest
from arcade import gui
from words import seeds

from floptle_arcade import (
    Action,
    ControlsScreen,
    ControlsView,
    DialogueBox,
    DialogueChoice,
    DialogueLine,
    GameplayNode,
    GameplayView,
    GuiNavigator,
    InputMap,
    InputNode,
    InputView,
    Menu,
    MenuView,
    PointerNode,
    ProcessMode,
    Style,
    get_root,
)
from floptle_arcade.testing import Playtest

RED = (255, 0, 0)
SPACE, D, ENTER = arcade.key.SPACE, arcade.key.D, arcade.key.ENTER
SHORTCUTS = InputMap([Action("Full", ["F11"], always=True), Action("Save", ["Control+KeyS"], always=True),
                      Action("Map", ["KeyM"], always=True), Action("Duck", ["ControlLeft"])]).with_defaults(InputMap.starter())  # fmt: skip


class Old:
    """The handlers of an ordinary arcade game."""

    updates = ticks = 0
    takes = None

    @property
    def heard(self):
        return vars(self).setdefault("_heard", [])

    def on_update(self, delta_time):
        self.updates += 1

    def on_fixed_update(self, delta_time):
        self.ticks += 1

    def on_key_press(self, symbol, modifiers):
        return self.heard.append(("down", symbol)) or self.takes

    def on_key_release(self, symbol, modifiers):
        self.heard.append(("up", symbol))

    def on_text(self, text):
        self.heard.append(("text", text))

    def on_mouse_press(self, x, y, button, modifiers):
        return self.heard.append(("down", button)) or self.takes

    def on_mouse_release(self, x, y, button, modifiers):
        self.heard.append(("up", button))

    def on_mouse_drag(self, x, y, dx, dy, buttons, modifiers):
        self.heard.append(("drag", buttons))

    def on_mouse_scroll(self, x, y, dx, dy):
        self.heard.append(("wheel", dy))


def old(base, *arguments):
    return type("Game", (Old, base), {})(*arguments)


class Counter(InputNode):
    def __init__(self):
        self.updates, self.ticked, self.events = 0, [], []

    def on_update(self, delta_time):
        self.updates += 1

    def on_fixed_update(self, delta_time):
        self.ticked += self.input.presses()

    def on_input(self, event):
        self.events.append((event.action, event.pressed))


class Box(InputNode, arcade.SpriteSolidColor):
    pass


def resume(**options):
    return Menu("Paused", ["Resume"], **options)


@pytest.fixture(params=["GameplayView", "InputView", "plain View", "Section", "Window"])
def world(request, desk):
    """Old handlers in each place that a game may have them, and the node that takes its menus."""
    if request.param in ("GameplayView", "InputView"):
        view = desk.show(old(GameplayView if request.param == "GameplayView" else InputView))
        return view, view
    if request.param == "Window":
        game = Old()
        vars(desk.window).update({name: getattr(game, name) for name in vars(Old) if name.startswith("on_")})
    elif request.param == "Section":
        view = desk.show(arcade.View())
        view.sections = arcade.SectionManager(view)
        view.sections.add_section(game := old(arcade.Section, 0, 0, 640, 480))
        view.sections.enable()
    else:
        game = desk.show(old(arcade.View))
    return game, get_root()


def test_under_a_menu_the_world_neither_moves_nor_hears_and_afterwards_it_does_both(desk, world):
    game, parent = world
    game.takes = True
    menu = parent.add_child(Menu("Paused", [("Save", lambda: None), "Resume"]))
    before = game.updates, game.ticks
    desk.keys("d", "Enter").point(5, 5).click(5, 5).do("on_mouse_scroll", 5, 5, 0, -1)
    assert (game.updates, game.ticks, menu.selected) == (*before, 1)
    assert desk.keys(" ") and not menu.is_open and game.heard == [] and game.updates > before[0]
    assert desk.keys("d") and game.heard[0] == ("down", D)


def test_an_old_handler_gets_a_release_if_and_only_if_it_got_the_press(desk, world):
    game, parent = world
    desk.do("on_key_press", D, 0).do("on_mouse_press", 5, 5, 1, 0)
    menu = parent.add_child(resume())
    desk.do("on_key_release", D, 0).do("on_mouse_release", 5, 5, 1, 0).do("on_mouse_press", 5, 5, 4, 0)
    assert not menu.is_open
    desk.do("on_mouse_drag", 6, 6, 1, 1, 4, 0).do("on_mouse_release", 6, 6, 4, 0)
    assert game.heard == [("down", D), ("down", 1), ("up", D), ("up", 1)]


def test_a_menu_is_drawn_over_whatever_the_game_draws(desk, world):
    desk.window.on_draw = lambda: desk.window.clear(color=RED)
    desk.window.push_handlers(on_draw=lambda: desk.window.clear(color=RED))
    menu = world[1].add_child(resume())
    assert desk.colour_at(320, 240) != RED
    menu.close()
    assert desk.colour_at(320, 240) == RED


def test_a_menu_that_does_not_pause_lets_the_world_move_but_not_hear(desk):
    game = desk.show(old(GameplayView))
    game.add_child(Menu("Bag", ["Close"], pauses=False))
    before = game.updates
    assert desk.keys("d") and game.heard == [] and game.updates > before


def test_pausing_from_code_stops_only_nodes(desk):
    game = desk.show(old(GameplayView))
    node, before, game.paused = game.add_child(Counter()), game.updates, True
    assert desk.keys("d") and node.updates == 0 and game.updates > before and game.heard[0] == ("down", D)


@pytest.mark.parametrize("kind", [MenuView, GameplayView])
def test_a_title_screen_and_a_view_that_always_runs_are_not_the_world(desk, kind):
    view = desk.show(old(kind))
    if kind is GameplayView:
        view.process_mode = ProcessMode.ALWAYS
    view.add_child(resume())
    before = view.updates
    assert desk.keys("d") and view.updates > before and view.heard == [("down", D), ("text", "d"), ("up", D)]


def test_one_players_menu_leaves_the_old_handlers_to_the_other(desk):
    game = old(GameplayView, InputMap.starter(players=2))
    desk.show(game).add_child(Menu("Bag", ["Close"], pauses=False), 2)
    assert desk.keys("d") and game.heard[0] == ("down", D)


@pytest.mark.parametrize("kind", [GameplayView, MenuView])
def test_a_rebind_prompts_key_reaches_nobody_else(desk, kind):
    view = desk.show(old(kind))
    view.takes = True
    desk.system.start_rebind("Jump")
    assert desk.keys("j") and str(desk.system.pending_rebind()) == "KeyJ" and view.heard == []


def test_the_controls_view_stops_a_game_that_is_its_window(desk):
    game = Old()
    desk.window.on_update, desk.window.on_draw = game.on_update, lambda: desk.window.clear(color=RED)
    desk.show(ControlsView())
    assert desk.colour_at(320, 240) != RED and game.updates == 0
    assert desk.keys("Escape") and game.updates > 0


def test_any_chunking_of_events_comes_to_the_same_for_old_handlers(desk):
    class Game(Old, InputView):
        def on_update(self, delta_time):
            if self.input.just_pressed("Pause"):
                self.add_child(Menu("Paused", [("Save", lambda: self.heard.append("saved")), "Resume"]))

    def outcome(steps, share, seed):
        game, chance = desk.show(Game()), random.Random(seed)
        desk.send("on_mouse_motion", 5, 5, 0, 0)
        for step in steps:
            desk.send(*step)
            desk.frames(int(chance.random() < share))
        desk.frames(len(steps))
        return game.heard, [each.selected for each in game.children]

    keys = [arcade.key.ESCAPE, arcade.key.DOWN, ENTER, ENTER, SPACE, D, arcade.key.KEY_1, 1]
    for seed in seeds(30):
        chance, steps = random.Random(seed), []
        for _ in range(12):
            pair = chance.sample(sorted(set(keys)), 2) if chance.random() < 0.3 else [chance.choice(keys)]
            for edge in ("press", "release"):
                steps += [(f"on_mouse_{edge}", 5, 5, 1, 0) if key == 1 else (f"on_key_{edge}", key, 0) for key in pair]
        slowly = outcome(steps, 1, seed)
        assert outcome(steps, 0.2, seed) == slowly == outcome(steps, 0, seed), seed
        edges = [each for each in slowly[0] if each != "saved"]
        assert all(edges.count(("down", key)) == edges.count(("up", key)) for key in keys)


def test_a_reader_with_no_context_is_blocked_as_the_hero_is_and_sees_each_edge_once():
    game = Playtest()
    plain, hero = game.add(Counter()), game.add(GameplayNode()).add_child(Counter())
    for _ in range(2):
        game.press("KeyC").run(0.1)
        menu = game.add(Menu("Bag", [("Use", lambda: None)], pauses=False))
        assert not game.release("KeyC").press("Enter", "KeyD").run(0.1).input.pressed("Confirm")
        assert game.input.axis2("Navigate") == (0, 0)
        game.tap("Escape").run(0.1).release("Enter", "KeyD").tap("Space").run(0.1)
        assert not menu.is_open
    assert (plain.events, plain.ticked) == (hero.events, hero.ticked) and plain.ticked.count("Jump") == 2


def test_in_netplay_a_view_with_no_context_simulates_the_same_under_a_menu():
    game, peer = Playtest(), Playtest()
    node = game.add(Counter())
    game.add(Menu("Bag", ["Close"], pauses=False))
    game.run(frames=1).view.step_tick(1 / 60, peer.press("KeyC").system.sample_tick(1 / 60))
    assert node.ticked == ["Crouch"]
    assert game.tap("Enter").run(0.1) and node.ticked == ["Crouch"] and not game.input.pressed("Crouch")


@pytest.mark.parametrize("callback", ["on_update", "on_fixed_update"])
@pytest.mark.parametrize("fps", [20, 60, 240])
def test_what_follows_pause_in_one_frame_reaches_the_menu_that_it_opens(callback, fps):
    def pause(self, delta_time):
        if self.input.just_pressed("Pause"):
            game.add(Menu("Paused", ["Resume", ("Quit", lambda: chosen.append("Quit"))]))

    game, chosen = Playtest(fps=fps), []
    hero = game.add(type("Hero", (Counter,), {})())
    game.add(type("Pauser", (InputNode,), {callback: pause})())
    game.run(0.1).tap("Escape", "ArrowDown", "Space").run(0.5)
    assert chosen == ["Quit"] and "Jump" not in hero.ticked


def test_a_tap_of_pause_is_whole_in_one_frame_and_delays_no_other_player():
    game = Playtest(InputMap.starter(players=2)).plug(2)
    game.tap("Pad1:Start", "Pad1:South", "Pad2:South").run(frames=1)
    assert game.input.tapped("Pause") and not game.input.just_pressed("Jump")
    assert game.input.player(2).just_pressed("Jump") and game.run(frames=1).input.just_pressed("Jump")


def test_lost_focus_releases_at_once_for_all_and_the_presses_that_wait_neither_vanish_nor_stick():
    game, used = Playtest(InputMap([Action("Run", ["KeyG"], resume=True)], players=2).with_defaults(InputMap.starter(players=2))), []  # fmt: skip
    game.plug(2).add(Menu("Bag", [("Use", lambda: used.append(1))], pauses=False), 2)
    game.press("KeyW").tap(*["Pad2:South"] * 5, "Pad2:East").press("KeyG", "Pad2:West").lose_focus().run(frames=1)
    assert (game.input.axis2("Move"), game.input.pressed("Run")) == ((0, 0), False)
    second = game.run(1).input.player(2)
    assert len(used) == 5 and not second.pressed("Run") and not second.pressed("Interact")


def test_a_paused_node_hears_always_actions_and_no_others():
    game = Playtest(SHORTCUTS)
    node, off = game.add(Counter()), game.add(Counter())
    off.process_mode, game.view.paused = ProcessMode.DISABLED, True
    game.tap("F11", "Space").run(0.1).add(resume())
    game.press("F11").run(0.1).release("F11").run(0.1)
    assert (node.events, off.events) == ([("Full", True), ("Full", False)] * 2, [])


def test_a_text_field_lets_always_actions_through_unless_the_key_types(desk):
    view = desk.show(InputView(SHORTCUTS))
    node, manager = view.add_child(Counter()), gui.UIManager()
    manager.enable()
    field = manager.add(gui.UIInputText(x=10, y=10))
    field.activate()
    desk.keys("m", "F11", "s", " ").do("on_key_press", arcade.key.LCTRL, 0).do("on_key_press", arcade.key.S, 2)
    desk.do("on_key_release", arcade.key.S, 2).do("on_key_release", arcade.key.LCTRL, 0)
    assert (field.text, [action for action, down in node.events if down]) == ("ms ", ["Full", "Save"])
    assert not view.input.key("ControlLeft")


def test_a_dialogue_goes_on_in_a_paused_view_and_waits_under_a_menu():
    game = Playtest()
    game.view.paused = True
    box = game.add(DialogueBox(["A long enough line", "Bye"], letters_per_second=10))
    typed = game.run(0.5) and box.shown_text
    game.add(resume())
    assert typed and game.run(1) and box.shown_text == typed
    assert game.tap("Enter").run(0.1).tap("Space", "Space", "Space", "Space").run(0.2) and not box.is_open


def test_instant_text_has_its_choices_for_the_very_next_step():
    game, chosen = Playtest(), []
    choices = [DialogueChoice(word, action=lambda word=word: chosen.append(word)) for word in ("Yes", "No")]
    game.add(DialogueBox(["Hi.", DialogueLine("", "Sell?", choices)], letters_per_second=1e9))
    assert game.run(frames=1).tap("Enter", "ArrowDown", "Enter").run(frames=5) and chosen == ["No"]


def test_a_menu_shows_the_cursor_and_then_does_as_the_game_last_asked(desk):
    window = desk.window
    name = "set_mouse_visible" if hasattr(window, "set_mouse_visible") else "set_mouse_cursor_visible"
    getattr(window, name)(False)
    menu = get_root().add_child(resume())
    assert window._mouse_visible
    menu.close()
    assert not window._mouse_visible
    getattr(window, name)(True)
    get_root().add_child(menu)
    getattr(window, name)(False)
    assert window._mouse_visible
    menu.close()
    assert not window._mouse_visible


def test_the_top_widget_is_drawn_last_whichever_opened_first(desk):
    view = desk.show(GameplayView())
    view.add_child(Menu("Paused", ["Resume"], style=Style(backdrop=(*RED, 255))))
    view.add_child(DialogueBox(["Hello"]))
    view.add_child(Box(640, 480, 320, 240)).screen_space = True
    assert desk.colour_at(320, 40) == RED


def test_a_gui_screen_that_the_game_does_not_draw_is_drawn_for_its_navigator(desk):
    view, manager = desk.show(GameplayView()), gui.UIManager()
    manager.add(gui.UISpace(x=0, y=0, width=100, height=100, color=RED))
    navigator = view.add_child(GuiNavigator(manager))
    assert desk.colour_at(50, 50) == RED
    navigator.queue_free()
    assert desk.colour_at(50, 50) != RED


def test_the_roots_children_outlive_views_and_are_drawn_and_clicked_over_them(desk):
    class Button(PointerNode, arcade.SpriteSolidColor):
        def on_pointer_press(self, event):
            return clicked.append(self) or True

    clicked, counter = [], get_root().add_child(Counter())
    over = get_root(desk.window).add_child(Button(50, 50, 100, 100, RED))
    for view in (GameplayView(), arcade.View(), None):
        desk.window.hide_view() if view is None else desk.show(view)
        if isinstance(view, InputView):
            view.add_child(Button(50, 50, 100, 100))
        assert desk.colour_at(100, 100) == RED
        desk.keys("c").point(100, 100).click(100, 100)
    assert clicked == [over] * 3 and counter.ticked == ["Crouch"] * 3 and len(counter.events) == 6


def test_a_menu_in_either_tree_pauses_both_and_the_newer_is_on_top():
    game = Playtest()
    nodes = game.add(Counter()), get_root().add_child(Counter())
    for first, second in ((game.view, get_root()), (get_root(), game.view)):
        menus = first.add_child(resume()), second.add_child(resume())
        before = [each.updates for each in nodes]
        game.tap("Enter").run(0.1)
        assert [each.is_open for each in menus] == [True, False] and [each.updates for each in nodes] == before
        assert game.view.paused and not game.tap("Enter").run(0.1).view.paused and nodes[1].updates > before[1]


def test_a_node_of_the_root_can_take_a_press_from_the_views_and_each_playtest_has_its_own_root():
    class Taker(InputNode):
        def on_input(self, event):
            return get_root() is self.parent

    first = Playtest()
    get_root().add_child(Taker())
    second = Playtest()
    heard = [game.add(Counter()) for game in (first, second)]
    for game in (first, second):
        game.tap("KeyC").run(0.1)
    assert [len(each.events) for each in heard] == [0, 2]


def test_a_hidden_view_can_be_a_backdrop_without_its_menu(desk):
    game = desk.show(GameplayView())
    game.add_child(Box(640, 480, 320, 240, RED))
    game.add_child(resume())
    over = arcade.View()
    over.on_draw = game.on_draw
    assert desk.show(over) and desk.colour_at(320, 240) == RED


def test_a_game_that_was_left_through_its_pause_menu_is_not_paused_on_return_and_a_title_keeps_its_menu(desk):
    game, title, closed = GameplayView(), InputView(), []
    title.add_child(Menu("Title", [("Play", lambda: desk.window.show_view(game))]))
    desk.show(title)
    for _ in range(2):
        assert desk.keys("Enter").window.current_view is game and not game.paused and not game.children
        sure = Menu("Sure?", [("Yes", lambda: desk.window.show_view(title))])
        game.add_child(Menu("Paused", [("Quit", sure)], on_close=lambda: closed.append(1)))
        assert desk.keys("Enter", "Enter").window.current_view is title
    assert closed == [1]


def test_back_from_the_controls_view_is_the_pause_menu(desk):
    game = desk.show(GameplayView())
    menu = game.add_child(Menu("Paused", [("Controls", lambda: desk.window.show_view(ControlsView()))]))
    assert desk.keys("Enter", "Escape").window.current_view is game and menu.is_open and game.paused


def test_a_game_that_wants_to_stay_paused_adds_its_menu_again_when_it_is_shown(desk):
    class Game(GameplayView):
        def on_show_view(self):
            was_paused.append(self.paused)
            self.add_child(menu)

    was_paused, options = [], MenuView()
    menu = Menu("Paused", [("Options", lambda: desk.window.show_view(options))])
    game = desk.show(Game())
    options.add_child(Menu("Options", [("Back", lambda: desk.window.show_view(game))]))
    assert desk.keys("Enter", "Enter").window.current_view is game and menu.is_open and was_paused == [False, False]


def test_a_menu_of_the_root_closes_when_it_quits_to_the_title_but_waits_for_the_controls_view(desk):
    game, title = desk.show(arcade.View()), old(arcade.View)
    sure = Menu("Sure?", [("Yes", lambda: desk.window.show_view(title))])
    menu = get_root().add_child(Menu("Paused", [("Controls", lambda: desk.window.show_view(ControlsView())), ("Quit", sure)]))  # fmt: skip
    assert desk.keys("Enter", "Escape").window.current_view is game and menu.is_open
    desk.keys("Down", "Enter", "Enter", "d")
    assert not menu.is_open and title.updates and title.heard[0] == ("down", D)


@pytest.mark.parametrize("callback", ["on_update", "on_key_press"])
@pytest.mark.parametrize("kind", [InputView, GameplayView, MenuView])
@pytest.mark.parametrize("mode", [ProcessMode.INHERIT, ProcessMode.ALWAYS])
def test_escape_closes_the_menu_that_escape_opened_in_any_view(desk, kind, callback, mode):
    def pause(self, first, *others):
        if first == arcade.key.ESCAPE if others else self.input.just_pressed("Pause"):
            self.add_child(resume())

    view = desk.show(type("Game", (kind,), {callback: pause, "process_mode": mode})())
    assert [desk.keys("Escape") and len(view.children) for _ in range(4)] == [1, 0, 1, 0]


def test_a_key_that_is_let_go_on_the_controls_view_is_let_go_in_the_game(desk):
    game = desk.show(old(GameplayView))
    desk.do("on_key_press", D, 0)
    game.add_child(Menu("Paused", [("Controls", lambda: desk.window.show_view(ControlsView()))]))
    desk.keys("Enter").do("on_key_release", D, 0).keys("Escape", "Escape")
    assert game.heard == [("down", D), ("up", D)] and not game.paused


@pytest.mark.parametrize("closes", [False, True])
def test_what_went_down_under_a_menu_has_no_drag_and_no_release_even_after_lost_focus(desk, world, closes):
    game, parent = world
    menu = parent.add_child(resume(closable=False))
    desk.do("on_key_press", D, 0).do("on_mouse_press", 5, 5, 1, 0).do("on_mouse_press", 5, 5, 2, 0)
    if closes:
        menu.close()
    desk.do("on_mouse_drag", 6, 6, 1, 1, 3, 0).do("on_deactivate").do("on_activate")
    desk.do("on_key_release", D, 0).do("on_mouse_release", 5, 5, 1, 0).do("on_mouse_release", 5, 5, 2, 0)
    assert game.heard == []
    menu.close()
    assert desk.do("on_key_press", D, 0).do("on_key_release", D, 0) and game.heard == [("down", D), ("up", D)]


def test_a_widgets_own_handler_hears_and_so_does_a_title_screens_keyboard(desk):
    class Name(Menu):
        typed = ""

        def hear(self, text):
            self.typed += text

    menu = desk.show(GameplayView()).add_child(Name("Name?", ["OK"]))
    desk.window.push_handlers(on_text=menu.hear)
    assert desk.keys("x").do("on_key_press", D, 0) and menu.typed == "x" and not desk.window.keyboard[D]
    desk.do("on_key_release", D, 0).show(MenuView()).add_child(resume())
    assert desk.do("on_key_press", D, 0).window.keyboard[D]


def test_a_cameras_scissor_does_not_clip_the_menu(desk):
    corner = arcade.LBWH(0, 0, 100, 100)
    view = desk.show(type("Game", (GameplayView,), {"on_draw": lambda self: camera.use()})())
    camera = arcade.Camera2D(viewport=corner, scissor=corner)
    view.add_child(resume(style=Style(backdrop=(*RED, 255))))
    assert desk.colour_at(600, 5) == RED


class TestASlipIsNamed:
    @pytest.mark.parametrize("draws", [lambda view: None, InputView.draw_screen])
    def test_an_undrawn_sprite_that_is_in_a_list_for_collisions(self, desk, caplog, draws):
        view, walls = desk.show(type("Game", (GameplayView,), {"on_draw": draws})()), arcade.SpriteList()
        walls.append(view.add_child(Box(8, 8)))
        assert desk.frames(130, draw=True) and len(caplog.messages) == 1 and "A Box is never drawn" in caplog.text

    def test_a_menu_that_is_only_stored_on_a_press_of_pause(self, caplog):
        class Pauser(InputNode):
            def on_update(self, delta_time):
                if self.input.just_pressed("Pause"):
                    self.menu = Menu("Paused", ["Resume"])

        game = Playtest()
        game.add(Pauser())
        game.tap("Escape").run(0.1).tap("Escape").run(0.1)
        assert len(caplog.messages) == 1 and "never added" in caplog.text

    def test_an_on_draw_that_never_draws_the_nodes(self, desk, caplog):
        own = arcade.SpriteList()
        view = desk.show(type("Game", (GameplayView,), {"on_draw": lambda self: own.draw()})())
        own.append(view.add_child(Box(8, 8)))
        view.add_child(resume())
        assert desk.frames(61, draw=True) and caplog.messages == []
        view.add_child(Box(8, 8))
        desk.frames(130, draw=True)
        assert len(caplog.messages) == 1 and "End Game.on_draw with self.draw_tree()" in caplog.text

    def test_a_widget_that_is_made_and_never_added_but_not_one_that_is_kept(self, caplog):
        class Pauser(InputNode):
            def on_update(self, delta_time):
                self.kept = DialogueBox(["Later"])
                Menu("Paused", [("Controls", ControlsScreen())])

        game = Playtest()
        game.add(Pauser())
        game.run(frames=3)
        assert len(caplog.messages) == 1 and "self.add_child(Menu(...))" in caplog.text and __file__ in caplog.text

    @pytest.mark.parametrize(("name", "fix"), [
        ("on_key_press", "on_input"), ("on_mouse_press", "PointerNode"), ("on_fixedupdate", "on_fixed_update?"),
        ("on_updat", "on_update?"), ("on_hit", None), ("on_ground", None), ("on_enter_room", None), ("on_drag", None),
        ("on_darw", "on_draw?"), ("on_imput", "on_input?"), ("on_keypress", "on_input"), ("on_pointer_press", "PointerNode"),
    ])  # fmt: skip
    def test_a_callback_that_nothing_calls(self, caplog, name, fix):
        game, kind = Playtest(), type("Hero", (InputNode,), {name: lambda self: None})
        game.add(kind()), game.add(kind())
        assert len(caplog.messages) == bool(fix) and (fix or "") in caplog.text

    def test_but_not_an_old_handler_that_its_parent_calls(self, caplog):
        class Level(InputNode):
            def hear(self):
                self.children[0].on_key_press()

        Playtest().add(Level()).add_child(type("Hero", (InputNode,), {"on_key_press": lambda self: None})())
        assert caplog.messages == []

    def test_an_item_whose_function_was_called(self, caplog):
        Menu("Paused", ["Resume", ("Save", None)])
        assert len(caplog.messages) == 1 and "'Save'" in caplog.text and "not as `save()`" in caplog.text

    @pytest.mark.parametrize("init", [lambda self: None, lambda self: setattr(self, "center_x", 5)])
    def test_a_sprite_with_no_super_init(self, init):
        with pytest.raises(TypeError, match=r"Hero.__init__ must call super"):
            Playtest().add(type("Hero", (InputNode, arcade.Sprite), {"__init__": init})())

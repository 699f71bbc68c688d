"""Adding, removing and moving nodes, their contexts, and the pointer's dealings with them."""

import arcade
import pytest
from words import Listener, passthrough

from floptle_arcade import Context, GameplayView, HeadlessView, InputMap, InputNode, PadCursor, PointerNode, ProcessMode
from floptle_arcade.testing import Playtest


class Noter(InputNode):
    def __init__(self, log, name, **on):
        self.log, self.name, self.on = log, name, on

    def note(self, what):
        self.log.append(f"{self.name} {what}")
        self.on.pop(what, lambda: None)()

    def on_enter_tree(self):
        self.note("enter")

    def on_ready(self):
        self.note("ready")

    def on_exit_tree(self):
        self.note("exit")


def test_a_child_that_its_sibling_removes_on_the_way_in_never_enters_and_one_that_it_adds_enters_once():
    log, parent = [], InputNode()
    parent.add_child(Noter(log, "a", enter=lambda: (parent.remove_child(b), parent.add_child(Noter(log, "c")))))
    b = parent.add_child(Noter(log, "b"))
    Playtest().add(parent)
    assert log == ["a enter", "c enter", "c ready", "a ready"]


def test_the_children_of_a_node_that_removes_itself_on_the_way_in_never_enter():
    log, game = [], Playtest()
    parent = Noter(log, "parent", enter=lambda: game.view.remove_child(parent))
    parent.add_child(Noter(log, "child"))
    assert game.add(parent) and log == ["parent enter", "parent exit"]


def test_a_node_that_is_added_to_one_that_is_leaving_waits_for_it_to_come_back():
    log, game = [], Playtest()
    parent = game.add(Noter([], "parent", exit=lambda: parent.add_child(Noter(log, "late"))))
    game.view.remove_child(parent)
    assert log == [] and game.add(parent) and log == ["late enter", "late ready"]


def test_a_node_whose_entry_raises_is_not_left_as_a_child():
    log, game = [], Playtest()
    with pytest.raises(ZeroDivisionError):
        game.add(Noter(log, "a", ready=lambda: 1 / 0))
    assert (log, game.view.children) == (["a enter", "a ready", "a exit"], ())


@pytest.mark.parametrize(("mistake", "error", "words"), [
    (lambda game: game.add(InputNode), TypeError, r"add_child\(InputNode\(\)\)"),
    (lambda game: game.add(5), TypeError, "A int is not an InputNode"),
    (lambda game: game.add(game.add(InputNode())), ValueError, "already has a parent"),
    (lambda game: InputNode().add_child(game.view), ValueError, "root of its own tree"),
    (lambda game: (node := InputNode()).add_child(InputNode()).add_child(node), ValueError, "its own descendant"),
    (lambda game: game.view.remove_child(InputNode()), ValueError, "is not a child"),
    (lambda game: game.add(InputNode()).push_context("menu"), TypeError, "takes a Context"),
    (lambda game: game.add(InputNode()).get_view(GameplayView), TypeError, "not in a GameplayView"),
    (lambda game: game.add(type("Odd", (InputNode,), {"process_mode": "Always"})()), TypeError, "must be a ProcessMode"),
    (lambda game: game.add(InputNode(), 2), ValueError, "2"),
])  # fmt: skip
def test_a_mistake_in_building_the_tree_is_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(Playtest())


def test_pop_context_takes_the_latest_or_the_one_that_is_named_and_says_whether_it_did():
    game, (first, second, third) = Playtest(), (passthrough(name, 1) for name in "abc")
    node = game.add(InputNode())
    for context in (first, second, third, first):
        node.push_context(context)
    for which, popped, left in (
        (None, True, "cb"),
        (second, True, "c"),
        ("a", False, "c"),
        ("c", True, ""),
        (None, False, ""),
    ):
        assert (node.pop_context(which), "".join(each.name for each in game.system.contexts)) == (popped, left)


def test_a_context_that_is_refused_leaves_the_node_with_those_that_it_had():
    game = Playtest()
    node = game.add(Listener())
    node.push_context(Context("mine", 1, ["Jump"]))
    with pytest.raises(KeyError):
        node.push_context(Context("mine", 1, ["Jmup"]))
    assert game.tap("Space", "KeyC").run(frames=1) and node.ticked == ["Jump"]
    assert node.pop_context() and not len(game.system.contexts)


class Hearer(InputNode):
    def __init__(self, log):
        self.log = log

    def on_input(self, event):
        self.log.append((event.action, event.player, event.pressed, event.interrupted))

    def on_pad_event(self, event):
        self.log.append(event.connected)


def test_on_input_hears_the_first_player_first_and_is_told_of_an_interruption():
    game, log = Playtest(InputMap.starter(2)), []
    game.add(Hearer(log), 1), game.add(Hearer(log), 2)
    game.press("KeyM", "KeyC").run(frames=1).release("KeyC").lose_focus().run(frames=1)
    assert log == [("Crouch", 1, True, False), ("Crouch", 2, True, False), ("Crouch", 1, False, False), ("Crouch", 2, False, True)]  # fmt: skip


def test_a_paused_node_hears_of_a_pad_but_one_that_has_just_been_removed_does_not():
    game, paused, removed = Playtest(), [], []
    game.add(Hearer(paused))
    remover, last = game.add(InputNode()), game.add(Hearer(removed))
    remover.on_pad_event = lambda event: last.parent and game.view.remove_child(last)
    remover.process_mode, game.view.paused = ProcessMode.ALWAYS, True
    assert game.plug().run(frames=1) and (paused, removed) == ([True], [])


class Tile(PointerNode):
    def __init__(self, left, handles=False):
        self.left, self.handles, self.heard = left, handles, []

    def contains_point(self, point):
        return self.left <= point.x < self.left + 100

    def on_pointer_press(self, event):
        self.heard.append(f"{event.button.value} down")
        return self.handles

    def on_pointer_drag(self, event):
        self.heard.append(f"{event.button.value} by {event.delta.x:g},{event.delta.y:g}")

    def on_pointer_release(self, event):
        self.heard.append(f"{event.button.value} {'cut' if event.interrupted else 'up'}")

    def on_pointer_scroll(self, event):
        self.heard.append(f"wheel {event.delta.y:g}")
        return self.handles


def test_each_button_drags_and_is_released_by_itself():
    game = Playtest().point_at(10, 10)
    tile = game.add(Tile(0))
    game.press("Mouse:Left", "Mouse:Right").point_at(500, 30).release("Mouse:Left").point_at(490, 30).lose_focus()
    assert tile.heard == ["Left down", "Right down", "Left by 490,20", "Right by 490,20", "Left up", "Right by -10,0", "Right cut"]  # fmt: skip


@pytest.mark.parametrize("handles", [True, False])
def test_only_a_node_that_handled_the_press_keeps_the_wheel_and_the_other_buttons(handles):
    game = Playtest().point_at(10, 10)
    first, second = game.add(Tile(0, handles)), game.add(Tile(200))
    game.press("Mouse:Left").point_at(210, 10).scroll(1).press("Mouse:Right")
    assert (first if handles else second).heard[-2:] == ["wheel 1", "Right down"] and bool(second.heard) != handles


@pytest.mark.parametrize("end", [
    lambda game, first, second: first.release_pointer(), lambda game, first, second: game.lose_focus(),
    lambda game, first, second: (game.view.remove_child(first), game.add(first)),
    lambda game, first, second: (setattr(game.view, "paused", True), game.run(frames=1), setattr(game.view, "paused", False)),
])  # fmt: skip
def test_a_captured_pointer_is_freed_by_its_captor_or_by_an_interruption_and_not_by_another_node(end):
    game = Playtest().point_at(210, 10)
    first, second = game.add(Tile(0)), game.add(Tile(200))
    first.capture_pointer()
    second.release_pointer()
    end(game.scroll(1), first, second)
    assert game.scroll(2) and (first.heard, second.heard) == (["wheel 1"], ["wheel 2"])


def test_a_release_that_comes_after_the_game_was_paused_is_an_interruption():
    game = Playtest().point_at(10, 10)
    tile = game.add(Tile(0))
    game.press("Mouse:Left").view.paused = True
    assert game.release("Mouse:Left") and tile.heard == ["Left down", "Left cut"]


def test_the_screen_is_above_the_world_whatever_the_order_in_the_tree():
    game, button = Playtest().point_at(10, 10), Tile(0, True)
    button.screen_space = True
    _, ground = game.add(button), game.add(Tile(0, True))
    assert game.tap("Mouse:Left") and (button.heard, ground.heard) == (["Left down", "Left up"], [])


def test_an_invisible_sprite_is_not_under_the_pointer():
    game = Playtest().point_at(10, 10)
    coin = game.add(type("Coin", (PointerNode, arcade.SpriteSolidColor), {})(40, 40))
    assert game.run(frames=1) and coin.hovered
    coin.visible = False
    assert game.run(frames=1) and not coin.hovered


@pytest.mark.parametrize(("count", "areas"), [
    (1, [(0, 640, 0, 480)]), (2, [(0, 320, 0, 480), (320, 640, 0, 480)]),
    (3, [(0, 320, 240, 480), (320, 640, 240, 480), (0, 320, 0, 240)]),
    (5, [(0, 213, 240, 480), (213, 426, 240, 480), (426, 640, 240, 480), (0, 213, 0, 240), (213, 426, 0, 240)]),
])  # fmt: skip
def test_a_split_screen_is_a_grid_that_is_read_as_a_page_is(desk, count, areas):
    view = desk.show(GameplayView(InputMap.starter(6)))
    view.split_screen(*(arcade.Camera2D() for _ in range(count)))
    assert [view.player_area(player).lrbt for player in (*range(1, count + 1), 6)] == [*areas, (0, 640, 0, 480)]


@pytest.mark.parametrize(("place", "player"), [((319, 0), 1), ((0, 479), 1), ((320, 5), 2), ((640, 480), 2)])
def test_a_pixel_on_the_border_between_two_players_is_one_of_theirs(desk, place, player):
    view = desk.show(GameplayView(InputMap.starter(2)))
    view.split_screen(arcade.Camera2D(), arcade.Camera2D())
    panels = [Tile(0), Tile(0)]
    for number, panel in enumerate(panels, 1):
        panel.screen_space, panel.contains_point = True, lambda point: True
        view.add_child(panel, number)
    assert desk.click(*place) and [bool(panel.heard) for panel in panels] == [player == 1, player == 2]


def test_a_view_that_is_made_wrongly_says_how(desk):
    with pytest.raises(TypeError, match="as window="):
        GameplayView(desk.window)
    with pytest.raises(RuntimeError, match="must begin by calling super"):
        _ = type("Hasty", (GameplayView,), {"__init__": lambda self: None})().window
    with pytest.raises(ValueError, match="one camera twice"):
        GameplayView().split_screen(*[arcade.Camera2D()] * 2)
    with pytest.raises(ValueError, match="2"):
        GameplayView().player_area(2)
    with pytest.raises(TypeError, match="input_context must be a Context"):
        Playtest().add(Listener("menu"))


def test_a_server_has_the_usual_size_and_refuses_a_map_that_is_not_there(tmp_path):
    with pytest.raises(FileNotFoundError):
        HeadlessView(tmp_path / "input.ron")
    view, size = HeadlessView(InputMap.starter()), Playtest().add(PadCursor()).position * 2
    assert view.add_child(PadCursor()).position * 2 == size == (1280, 720)


def test_a_node_that_an_earlier_one_removes_while_drawing_is_not_drawn(desk):
    view, drawn = desk.show(GameplayView()), []
    first, second = InputNode(), InputNode()
    first.on_draw, second.on_draw = lambda: view.remove_child(second), lambda: drawn.append("second")
    view.add_child(first), view.add_child(second)
    assert desk.frames(draw=True) and drawn == [] and view.children == (first,)


def test_a_node_that_was_paused_for_a_release_gets_it_as_an_interruption_before_the_next_press():
    game, log = Playtest(), []
    node = game.add(Hearer(log))
    switch = game.add(InputNode())
    switch.on_input = lambda event: event.action == "Crouch" and setattr(game.view, "paused", not event.pressed)
    switch.process_mode = ProcessMode.ALWAYS
    game.press("KeyC").run(frames=1).release("KeyC").press("KeyC").run(frames=1)
    assert [each[2:] for each in node.log] == [(True, False), (False, True), (True, False)]


def test_a_bot_that_was_stopped_cannot_stop_the_next_and_one_below_it_keeps_its_node():
    game = Playtest()
    parent = game.add(Listener())
    child = parent.add_child(Listener())
    own, first = child.drive(), parent.drive()
    first.stop()
    second = parent.drive()
    first.stop()
    own.tap("Fire"), second.tap("Jump")
    assert game.tap("KeyC").run(frames=2) and (parent.ticked, child.ticked) == (["Jump"], ["Fire"])


def test_a_drag_ends_at_the_next_move_once_its_node_has_been_paused_and_the_node_below_is_hovered():
    game = Playtest().point_at(10, 10)
    below, tile = game.add(Tile(0)), game.add(Tile(0, True))
    below.process_mode = ProcessMode.ALWAYS
    game.press("Mouse:Left").view.paused = True
    assert game.move_mouse(5, 0).point_at(20, 10) and (tile.heard, below.hovered) == (["Left down", "Left cut"], True)


def test_queue_free_waits_in_a_pass_and_not_after_one_that_freed_something():
    game, left = Playtest(), []
    nodes = [game.add(InputNode()) for _ in range(3)]
    for node in nodes[:2]:
        node.on_update = lambda dt, node=node: (node.queue_free(), left.append(len(game.view.children)))
        node.process_priority = 1
        assert game.run(frames=1) and left.pop() == len(game.view.children) + 1
    nodes[2].queue_free()
    assert game.view.children == ()


def test_a_shown_views_passes_go_through_the_windows_handlers_and_a_hidden_one_can_still_be_stepped(desk):
    heard, shown, hidden = [], desk.show(GameplayView()), GameplayView()
    desk.window.push_handlers(on_fixed_update=lambda dt: heard.append("handler"))
    for name, view in (("shown", shown), ("hidden", hidden)):
        view.on_fixed_update = lambda dt, name=name: heard.append(name)
        view.step_tick(1 / 60, desk.system.sample_tick(1 / 60))
    assert heard.count("handler") == 1 and heard[0] == "handler" and heard[-1] == "hidden"


def test_a_setting_that_is_refused_is_as_it_was_and_a_parents_own_property_is_inherited():
    game = Playtest(InputMap.starter(2))
    child = game.add(type("Second", (InputNode,), {"player_number": property(lambda _: 2)})()).add_child(Listener())
    with pytest.raises(ValueError, match="3"):
        child.player_number = 3
    assert game.tap("KeyC", "KeyM").run(frames=1) and (child.player_number, child.ticked) == (2, ["Crouch"])


def test_a_node_that_is_removed_forgets_the_contexts_that_it_pushed():
    game = Playtest()
    node = game.add(InputNode())
    node.add_child(InputNode()).push_context(Context("aiming"))
    game.view.remove_child(node)
    assert game.add(node) and "aiming" not in game.system.contexts

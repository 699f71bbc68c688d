import arcade
import arcade.gui
import pytest
from words import Listener, passthrough

from floptle_arcade import (
    GAMEPLAY,
    MENU,
    Context,
    DialogueNode,
    GameplayNode,
    InputEvent,
    InputMap,
    InputNode,
    MenuNode,
    PredictedNode,
    ProcessMode,
)  # fmt: skip
from floptle_arcade.testing import Playtest


class Diarist(InputNode):
    def __init__(self, name, diary, *children):
        self.name, self.diary = name, diary
        for child in children:
            self.add_child(child)

    def on_enter_tree(self):
        self.diary.append(f"enter {self.name}")

    def on_ready(self):
        self.diary.append(f"ready {self.name}")

    def on_exit_tree(self):
        self.diary.append(f"exit {self.name}")


class Doer(InputNode):
    def __init__(self, deed):
        self.deed = deed

    def on_fixed_update(self, delta_time):
        self.deed()


@pytest.fixture
def game():
    return Playtest()


def stack(game):
    return [context.name for context in game.system.contexts]


def test_the_life_cycle_is_godots(game):
    diary = []
    parent = game.add(Diarist("parent", diary, Diarist("a", diary), Diarist("b", diary)))
    game.view.remove_child(parent)
    assert (
        ", ".join(diary)
        == "enter parent, enter a, enter b, ready a, ready b, ready parent, exit b, exit a, exit parent"
    )
    diary.clear()
    game.add(parent)
    assert diary == ["enter parent", "enter a", "enter b"]


def test_priority_comes_before_tree_order_and_can_change(game):
    order = []
    first, _ = (game.add(Doer(lambda name=name: order.append(name))) for name in "ab")
    game.run(ticks=1)
    first.process_priority = 1
    game.run(ticks=1)
    assert order == ["a", "b", "b", "a"]


def test_in_a_pass_an_added_node_waits_a_removed_one_is_skipped_and_a_freed_one_finishes(game):
    ran = []
    added, removed, moved, freed = (
        Doer(lambda name=name: ran.append(name)) for name in ("added", "removed", "moved", "freed")
    )

    def meddle():
        game.add(added)
        game.view.remove_child(removed)
        game.view.remove_child(moved)
        game.add(moved)
        freed.queue_free()
        meddler.queue_free()

    meddler, *_ = map(game.add, (Doer(meddle), removed, moved, freed))
    game.run(ticks=2)
    assert ran == ["freed", "added", "moved"]


@pytest.mark.parametrize(
    ("mode", "runs"),
    [("INHERIT", [1, 0]), ("PAUSABLE", [1, 0]), ("WHEN_PAUSED", [0, 1]), ("ALWAYS", [1, 1]), ("DISABLED", [0, 0])],
)
def test_process_modes_are_inherited(game, mode, runs):
    parent, seen = game.add(InputNode()), []
    parent.add_child(Doer(lambda: seen.append(game.view.paused)))
    parent.process_mode = ProcessMode[mode]
    game.run(ticks=1).view.paused = True
    game.run(ticks=1)
    assert [seen.count(False), seen.count(True)] == runs


def test_on_input_goes_last_node_first_until_handled_and_polling_is_not_affected(game):
    class Hearer(Listener):
        def on_input(self, event):
            heard.append((self, event))
            return self is second and event.pressed

    heard, first, second = [], game.add(Hearer()), game.add(Hearer(GAMEPLAY))
    game.tap("KeyC").run(frames=1)
    down, up = InputEvent("Crouch", 1, True), InputEvent("Crouch", 1, False)
    assert heard == [(second, down), (second, up)] and first.framed == ["Crouch"]
    game.press("KeyC").run(frames=1).add(MenuNode())
    game.run(frames=1)
    assert heard[-2:] == [(second, down), (second, InputEvent("Crouch", 1, False, interrupted=True))]


@pytest.mark.parametrize("bases", [(InputNode, arcade.SpriteSolidColor), (arcade.SpriteSolidColor, InputNode)])
def test_kill_and_queue_free_clear_both_the_tree_and_the_sprite_lists(game, bases):
    kind, sprites = type("Thing", bases, {"input_context": MENU}), arcade.SpriteList(lazy=True)
    killed, freed = game.add(kind(4, 4)), game.add(kind(4, 4))
    sprites.extend([killed, freed, killed.add_child(kind(4, 4))])
    killed.kill()
    freed.queue_free()
    assert (game.view.children, len(sprites), stack(game)) == ((), 0, [])


def test_on_input_hears_the_end_of_a_hold_that_ended_while_it_was_paused(game):
    heard, hero = [], game.add(GameplayNode())
    hero.on_input = heard.append
    game.press("KeyC").run(frames=1).view.paused = True
    game.release("KeyC").run(frames=3).view.paused = False
    game.run(frames=3)
    assert heard == [InputEvent("Crouch", 1, True), InputEvent("Crouch", 1, False, interrupted=True)]


def test_a_setting_can_come_from_a_later_mixin_or_be_assigned_to_the_class(game):
    kind = type("Mixed", (InputNode, type("Mixin", (), {"input_context": MENU})), {})
    kind.process_mode = ProcessMode.ALWAYS
    node = game.add(kind())
    node.process_mode = ProcessMode.DISABLED
    assert stack(game) == ["menu"] and not node._node.tree_entry.running


def test_queue_free_waits_for_the_end_of_on_ready(game):
    class Spawner(InputNode):
        def on_ready(self):
            self.queue_free()
            self.spawned = self.parent.add_child(InputNode())

    spawner = game.add(Spawner())
    assert game.view.children == (spawner.spawned,)


def test_player_number_is_inherited_and_can_change():
    game = Playtest(InputMap.parse('(actions: [(name: "Jump", bindings: ["Pad:South"])], players: 2)'))
    parent = game.add(InputNode(), player_number=2)
    child = parent.add_child(Listener())
    game.tap("Pad2:South").run(frames=1)
    parent.player_number = 1
    game.tap("Pad2:South").run(frames=1)
    assert (child.ticked, child.player_number) == (["Jump"], 1)
    with pytest.raises(ValueError, match="no player 3"):
        parent.player_number = 3
    assert child.player_number == 1


def test_two_holders_of_a_context_do_not_pop_each_other_nor_one_pushed_by_hand(game):
    first, second = game.add(MenuNode()), game.add(InputNode()).add_child(MenuNode())
    first.queue_free()
    assert stack(game) == ["menu"]
    second.parent.queue_free()
    assert stack(game) == []
    game.system.contexts.push(MENU)
    game.add(MenuNode()).queue_free()
    assert stack(game) == ["menu"]


@pytest.mark.parametrize("callback", ["on_enter_tree", "on_ready", "on_exit_tree", "on_fixed_update", "on_update"])
def test_an_exception_leaks_no_context_and_leaves_the_game_playable(game, callback):
    def fail(self, *_):
        self.queue_free()
        raise KeyError

    broken, hero = type("Broken", (DialogueNode,), {callback: fail})(), game.add(Listener(GAMEPLAY))
    broken.add_child(MenuNode())
    with pytest.raises(KeyError):
        game.add(broken)
        game.run(frames=1)
        broken.queue_free()
    assert (stack(game), broken.parent) == (["gameplay"], None)
    game.tap("KeyC").run(frames=2)
    assert hero.ticked == hero.framed == ["Crouch"]


def test_a_node_reads_within_a_context_that_it_pushes_for_a_while(game):
    hero, turret = game.add(Listener(GAMEPLAY)), game.add(Listener(GAMEPLAY))
    turret.push_context(Context("aiming", 10, ["Crouch"]))
    game.tap("KeyC").run(frames=1)
    assert turret.pop_context() and not turret.pop_context()
    game.tap("KeyC").run(frames=1)
    assert (len(hero.ticked), len(turret.ticked), stack(game)) == (1, 2, ["gameplay"])


def test_the_press_that_opens_a_passthrough_panel_in_the_tick_is_not_the_panels_in_the_frame(game):
    game.press("KeyC").system.resolve_tick(1 / 60)
    panel = game.add(Listener(passthrough("panel", 5)))
    game.release("KeyC").tap("KeyC").run(frames=1)
    assert panel.framed == ["Crouch"]


def test_a_predicted_node_updates_on_ticks_and_has_no_raw_polls():
    class Ghost(PredictedNode):
        def on_update(self, delta_time):
            seen.append((delta_time, self.input.just_pressed("Jump"), self.input.key("space")))

    game, seen = Playtest(fps=240), []
    game.add(GameplayNode()).add_child(Ghost())
    game.press("Space").run(frames=8)
    assert seen == [(1 / 60, True, False), (1 / 60, False, False)]


def test_a_games_own_private_names_do_not_clash_with_a_nodes():
    from floptle_arcade import InputView

    private = {
        name for name in set(dir(InputView)) - set(dir(arcade.View)) if name.startswith("_") and not name.endswith("__")
    }
    assert private and all(name.startswith("_node") for name in private)


@pytest.mark.parametrize(("mistake", "says"), [
    (lambda game: type("Both", (InputNode, arcade.gui.UIFlatButton), {}), "owns the widget"),
    (lambda game: game.add(arcade.SpriteSolidColor(1, 1)), "Mix one in"),
    (lambda game: game.add(InputNode), "not a class"),
    (lambda game: game.add(game.add(InputNode())), "already has a parent"),
    (lambda game: InputNode().input, "not in a View yet"),
    (lambda game: Playtest(InputMap()).add(MenuNode()), "with_defaults"),
])  # fmt: skip
def test_a_mistake_says_how_to_mend_it(game, mistake, says):
    with pytest.raises(Exception, match=says):
        mistake(game)

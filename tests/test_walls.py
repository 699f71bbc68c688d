"""What a game may count on when it builds on our classes."""

import gc
import re
import weakref

import attrs
import pytest
from _pytest.assertion import rewrite

import floptle_arcade as fa
from floptle_arcade import Binding, InputMap, InputNode, InputSystem, Key, LockoutError, Profiles, UnknownNameError
from floptle_arcade.testing import Playtest, PlaytestView

NODES = [
    each for each in (getattr(fa, name) for name in fa.__all__)
    if isinstance(each, type) and issubclass(each, InputNode)
]  # fmt: skip


@pytest.mark.parametrize("kind", NODES, ids=lambda kind: kind.__name__)
def test_a_stock_node_leaves_every_plain_private_name_to_its_subclasses(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("floptle_arcade")]
    functions = [each for base in ours for each in vars(base).values() if hasattr(each, "__code__")]
    functions = [each for each in functions if each.__module__.startswith("floptle_arcade")]
    names = {name for base in ours for name in vars(base)}
    names |= {name for each in functions for name in each.__code__.co_names if name not in each.__globals__}
    names -= vars(rewrite).keys()  # pytest rewrites the asserts of a package that has a plugin
    assert [name for name in names if re.match(r"_(?!node|_|[A-Z])", name)] == []


def test_a_menu_works_though_a_subclass_has_private_names_of_its_own():
    shop = type("Shop", (fa.Menu,), dict.fromkeys(["_move", "_obey", "_painter", "_panel"]))("Shop", ["Buy", "Sell"])
    game = Playtest()
    game.add(shop)
    assert game.tap("ArrowDown").run(frames=1) and shop.selected == 1


def test_a_finished_game_is_freed():
    game = Playtest()
    game.add(fa.GameplayNode()).add_child(fa.Menu("Paused", ["Resume"]))
    system = weakref.ref(game.run(frames=1).system)
    del game
    gc.collect()
    assert system() is None


def test_a_node_can_ask_for_its_view_by_class():
    game = Playtest()
    node = game.add(InputNode())
    assert node.get_view(PlaytestView) is node.get_view() is game.view
    with pytest.raises(TypeError, match="is in a PlaytestView, not in a MenuView"):
        node.get_view(fa.MenuView)


def test_a_games_own_screen_can_list_name_and_tune_one_players_bindings_and_they_are_saved(tmp_path):
    def start():
        system = InputSystem(InputMap(players=2).with_defaults(InputMap.starter()))
        Profiles(system, "Game", folder=tmp_path)
        return system

    system = start()
    keys, stick = system.bindings("Move", player=2)
    assert (system.player(2).label(keys), keys.parts["up"], system.player(2).label(stick)) == (
        "W A S D",
        Key.W,
        "Left Stick",
    )
    system.set_binding("Move", 1, attrs.evolve(stick, deadzone=0.3), player=2)
    system.set_smoothing("Move", 0.1)
    system = start()
    assert [system.bindings("Move", player)[1].deadzone for player in (1, 2)] == [stick.deadzone, 0.3]
    assert system.map.axes2[0].smoothing == 0.1


@pytest.mark.parametrize(("change", "error", "words"), [
    (lambda system: system.set_binding("Jump", 0, "Space"), TypeError, r'such as Binding\("Space"\)'),
    (lambda system: system.set_binding("Move", 0, Binding("Space")), fa.MapError, "Keys2 or Stick"),
    (lambda system: system.set_binding("Jump", 7, Binding("Space")), ValueError, "no slot 7"),
    (lambda system: system.set_smoothing("Jump", 0.1), UnknownNameError, "not an axis"),
    (lambda system: system.set_smoothing("Move", -1), fa.MapError, "0 or more"),
    (lambda system: system.bindings("Jmp"), UnknownNameError, "Did you mean 'Jump'"),
    (lambda system: system.clear_binding("Pause", 0, keep_menus=True), LockoutError, "a key of its own for Pause"),
])  # fmt: skip
def test_a_wrong_change_of_the_bindings_is_refused_and_changes_nothing(change, error, words):
    system = InputSystem(InputMap.starter())
    with pytest.raises(error, match=words):
        change(system)
    assert system.map == InputMap.starter()

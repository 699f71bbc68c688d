import random

import arcade
import pytest
from scenes import TWO
from words import passthrough

from floptle_arcade import (
    DIALOGUE,
    GAMEPLAY,
    DialogueBox,
    GameplayNode,
    InputNode,
    ProcessMode,
    Targeter,
    TargetNode,
)
from floptle_arcade.nodes.tree.root import runner_of
from floptle_arcade.testing import Playtest


class Ears:
    takes = False

    def on_input(self, event):
        if event.action == "Interact":
            self.log.append(f"{'press' if event.pressed else 'cut' if event.interrupted else 'release'} {event.player}")
            return self.takes
        return None

    def heard(self):
        heard, self.log = ", ".join(self.log), []
        return heard


class Chest(Ears, TargetNode):
    takes = True

    def __init__(self, x):
        self.position, self.log = (x, 0), []

    def on_target_enter(self, targeter, player):
        self.log.append(f"enter {player}")

    def on_target_exit(self, targeter, player):
        self.log.append(f"exit {player}")


class Hero(Ears, GameplayNode):
    def __init__(self, x=0):
        self.position, self.log = (x, 0), []
        self.targeter = self.add_child(Targeter(reach=100))


def walk(game, hero, *places):
    picked = []
    for x in places:
        hero.position = x, 0
        game.run(frames=1)
        picked.append(hero.targeter.target)
    return picked


def test_the_nearest_in_reach_is_picked_and_does_not_flicker():
    game = Playtest()
    left, right, hero = game.add(Chest(0)), game.add(Chest(100)), game.add(Hero())
    assert walk(game, hero, -101, -100, -103, -99, -112, -113, -103) == [None, left, left, left, left, None, None]
    assert walk(game, hero, 49, 51, 48, 56, 57, 49, 44, 43) == [left] * 4 + [right] * 3 + [left]
    assert (left.targeters, right.targeters) == ((hero.targeter,), ())


def test_either_of_two_that_almost_touch_can_be_picked():
    game = Playtest()
    left, right, hero = game.add(Chest(0)), game.add(Chest(8)), game.add(Hero())
    assert walk(game, hero, 0, 5, 8, 3, 0) == [left, left, right, right, left]


def test_only_the_picked_one_hears_and_it_is_first_in_line():
    game = Playtest()
    near, far, hero = game.add(Chest(10)), game.add(Chest(40)), game.add(Hero())
    game.tap("KeyE").run(frames=1)
    assert (near.heard(), far.heard(), hero.heard()) == ("enter 1, press 1, release 1", "", "")
    near.takes = False
    game.tap("KeyE").run(frames=1)
    assert (near.heard(), far.heard(), hero.heard()) == ("press 1, release 1", "", "press 1, release 1")


def test_two_players_hold_one_target_and_let_go_apart():
    game = Playtest(TWO)
    chest, one, two = game.add(Chest(0)), game.add(Hero(500), 1), game.add(Hero(), 2)
    game.tap("Pad1:West").press("Pad2:West").run(frames=1)
    assert (chest.heard(), one.heard()) == ("enter 2, press 2", "press 1, release 1")
    walk(game.press("Pad1:West"), one, 0)
    assert (chest.heard(), chest.targeters) == ("enter 1, press 1", (one.targeter, two.targeter))
    walk(game, two, 500)
    game.release("Pad1:West", "Pad2:West").run(frames=1)
    assert (chest.heard(), two.heard()) == ("cut 2, exit 2, release 1", "")


ENDINGS = {
    "walking off": lambda game, hero, chest: setattr(hero, "position", (500, 0)),
    "target freed": lambda game, hero, chest: chest.queue_free(),
    "hero freed": lambda game, hero, chest: hero.queue_free(),
    "targeter removed": lambda game, hero, chest: hero.remove_child(hero.targeter),
    "target invisible": lambda game, hero, chest: setattr(chest, "visible", False),
    "hero invisible": lambda game, hero, chest: setattr(hero, "visible", False),
    "target disabled": lambda game, hero, chest: setattr(chest, "process_mode", ProcessMode.DISABLED),
    "hero disabled": lambda game, hero, chest: setattr(hero, "process_mode", ProcessMode.DISABLED),
    "pause": lambda game, hero, chest: setattr(game.view, "paused", True),
    "dialogue": lambda game, hero, chest: game.add(DialogueBox(["Hello"])),
    "refusal": lambda game, hero, chest: setattr(chest, "accepts_targeter", lambda targeter: False),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_hold_is_cut_and_the_exit_follows(ending):
    game = Playtest()
    chest, hero = game.add(Chest(0)), game.add(Hero())
    game.press("KeyE").run(frames=2)
    ENDINGS[ending](game, hero, chest)
    game.run(frames=1).release("KeyE").tap("Pad:West").run(frames=2)
    assert (chest.heard(), hero.targeter.target) == ("enter 1, press 1, cut 1, exit 1", None)


def test_hiding_the_view_lets_go_at_once():
    game = Playtest()
    chest, _ = game.add(Chest(0)), game.add(Hero())
    game.press("KeyE").run(frames=1)
    runner_of(game.view).hide()
    assert chest.heard() == "enter 1, press 1, cut 1, exit 1"
    game.run(frames=1).release("KeyE").run(frames=1)
    assert chest.heard() == "enter 1"


def test_a_hero_who_changes_hands_leaves_as_one_player_and_comes_as_the_other():
    game = Playtest(TWO)
    chest, hero = game.add(Chest(0)), game.add(Hero())
    game.press("Pad1:West").run(frames=1)
    hero.player_number = 2
    game.release("Pad1:West").tap("Pad2:West").run(frames=1)
    assert chest.heard() == "enter 1, press 1, cut 1, exit 1, enter 2, press 2, release 2"


def test_a_context_that_takes_the_action_cuts_it_and_keeps_the_target():
    game = Playtest()
    chest, _ = game.add(Chest(0)), game.add(Hero())
    game.press("KeyE").run(frames=1).system.contexts.push(passthrough("hud", 5, "Interact"))
    game.run(frames=1).release("KeyE").tap("KeyE").run(frames=1)
    assert chest.heard() == "enter 1, press 1, cut 1"
    chest.input_context = passthrough("chest", 9, "Interact")
    game.tap("KeyE").run(frames=1)
    assert chest.heard() == "press 1, release 1"


def test_one_players_dialogue_leaves_the_other_their_target():
    game = Playtest(TWO)
    chest = game.add(Chest(0))
    game.add(Hero(), 1), game.add(Hero(), 2), game.run(frames=1).add(DialogueBox(["Hello"]), 1)
    game.tap("Pad1:West", "Pad2:West").run(frames=3)
    assert chest.heard() == "enter 1, enter 2, exit 1, press 2, release 2"


def test_a_double_tap_opens_one_dialogue_and_the_same_target_returns_after_it():
    class Villager(Chest):
        def on_input(self, event):
            if event.action == "Interact" and event.pressed:
                self.get_view().add_child(DialogueBox(["Hello"], letters_per_second=0))

    game = Playtest()
    villager, _, hero = game.add(Villager(0)), game.add(Chest(100)), game.add(Hero())
    walk(game, hero, 0, 54)
    game.tap("KeyE", "KeyE").run(frames=1)
    assert (len(game.view.children), villager.heard()) == (4, "enter 1, exit 1")
    game.tap("KeyE").run(frames=3)
    assert (len(game.view.children), hero.targeter.target) == (3, villager)


@pytest.mark.parametrize("going", ["queue_free", "kill"])
def test_each_press_of_a_frame_takes_its_own_coin(going):
    taken = []

    class Coin(TargetNode, arcade.SpriteSolidColor):
        def on_input(self, event):
            if event.pressed:
                taken.append((self.center_x, event.player))
                getattr(self, going)()

    game = Playtest(TWO)
    game.add(Hero(), 1), game.add(Hero(), 2), [game.add(Coin(4, 4, center_x=x)) for x in (30, 10, 20, 40)]
    game.tap("Pad1:West", "Pad1:West", "Pad2:West").run(frames=1)
    assert taken == [(10, 1), (20, 1), (30, 2)]


@pytest.mark.parametrize("order", [1, -1])
def test_heroes_that_are_sprites_targeters_and_targets_pick_each_other(order):
    class Friend(Ears, *(Targeter, TargetNode, arcade.SpriteSolidColor)[::order]):
        hears_own_player = True
        reach = 50

    game = Playtest(TWO)
    one, two = game.add(Friend(8, 8, center_x=0), 1), game.add(Friend(8, 8, center_x=50), 2)
    one.log, two.log = [], []
    game.tap("Pad2:West").run(frames=1)
    assert (one.target, two.target, one.heard(), two.heard()) == (two, one, *["press 2, release 2"] * 2)


def test_a_press_comes_once_by_however_many_ways():
    game = Playtest()
    chest = Chest(0)
    chest.hears_own_player, chest.takes = True, False
    _, first, second = game.add(chest), game.add(Hero()), game.add(Hero())
    walk(game.press("KeyE"), first, 0, 500)
    walk(game.release("KeyE"), second, 0)
    assert chest.heard() == "enter 1, enter 1, press 1, exit 1, release 1"


def test_targets_out_of_reach_are_not_even_asked():
    asked = set()

    class Pebble(Chest):
        def accepts_targeter(self, targeter):
            return not asked.add(self.position[0])

    game = Playtest()
    game.add(Hero()), [game.add(Pebble(x)) for x in range(0, 20000, 40)]
    game.tap("KeyE").run(frames=3)
    assert asked == {0}


def test_mistakes_are_named():
    with pytest.raises(TypeError, match=r"Targeter\(reach="):
        Targeter(100)
    game = Playtest()
    game.add(InputNode()).add_child(Targeter())
    with pytest.raises(TypeError, match="no position"):
        game.run(frames=1)
    game = Playtest()
    game.add(Hero()).targeter.reach = "far"
    with pytest.raises(ValueError, match="reach must be a number of pixels"):
        game.run(frames=1)


@pytest.mark.parametrize("seed", range(40))
def test_whatever_happens_everything_is_paired(seed):
    chance, game = random.Random(seed), Playtest(TWO)
    game.view.input_context = chance.choice([None, GAMEPLAY])

    def stir():
        node, hero = chance.choice(chests + heroes), chance.choice(heroes)
        chance.choice([
            lambda: setattr(node, "position", (chance.uniform(0, 200), 0)),
            lambda: node.queue_free() if node.parent else game.add(node),
            lambda: game.view.remove_child(node) if node.parent else game.add(node),
            lambda: setattr(node, "visible", chance.random() < 0.8),
            lambda: setattr(hero, "player_number", chance.choice([1, 2])),
            lambda: setattr(game.view, "paused", chance.random() < 0.2),
            lambda: game.view.push_context(DIALOGUE) if chance.random() < 0.2 else game.view.pop_context(),
        ])()  # fmt: skip

    class Restless(Chest):
        def on_input(self, event):
            super().on_input(event)
            if event.pressed and chance.random() < 0.3:
                stir()

    chests, heroes = [game.add(Restless(x)) for x in (0, 60, 120)], [game.add(Hero(), n) for n in (1, 2, 2)]
    for _ in range(400):
        button = f"Pad{chance.choice('12')}:West"
        step = chance.choice(["stir", "press", "release", "run"])
        stir() if step == "stir" else game.run(frames=1) if step == "run" else getattr(game, step)(button)
    runner_of(game.view).hide()
    assert any("press" in line for chest in chests for line in chest.log)
    for chest in chests:
        for player in "12":
            inside = down = 0
            for word in (line.split()[0] for line in chest.log if line.endswith(player)):
                inside += {"enter": 1, "exit": -1}.get(word, 0)
                down += {"press": 1, "release": -1, "cut": -1}.get(word, 0)
                assert 0 <= down <= min(1, inside)
            assert inside == down == 0

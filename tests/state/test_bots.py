"""A bot plays a node as a player would."""

import dataclasses
import gc
import math
import random
import weakref

import pytest

from floptle_arcade import (
    Context,
    InputMap,
    InputNode,
    Menu,
    PredictedNode,
    Targeter,
    TargetNode,
    UnknownNameError,
)
from floptle_arcade.nodes.tree.root import runner_of
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.scanner import scan

KEYS = {"Jump": "Space", "Crouch": "KeyC"}
WAYS = {"KeyD": (1, 0), "KeyA": (-1, 0), "KeyW": (0, 1), "KeyS": (0, -1)}
READS = [
    "pressed",
    "just_pressed",
    "just_released",
    "interrupted",
    "held_secs",
    "strength",
    "tapped",
    "double_tapped",
    "long_pressed",
    "repeated",
    "toggled",
    "released_after",
    "buffered",
]


class Reader(InputNode):
    def __init__(self):
        self.ticks, self.frames, self.heard = [], [], []

    def read(self):
        me = self.input
        actions = {(read, name): getattr(me, read)(name) for read in READS for name in KEYS}
        move = tuple(round(each, 5) for each in me.axis2("Move"))
        return actions, move, me.repeated_direction("Move"), me.dir(), me.motion("ff"), me.motion("dd")

    def on_fixed_update(self, dt):
        self.ticks.append(self.read())

    def on_update(self, dt):
        self.frames.append(self.read())

    def on_input(self, event):
        if event.action in KEYS:
            self.heard.append((event.action, event.player, event.pressed, event.interrupted))

    def edges(self, name="Jump"):
        """How many presses, releases and interruptions it saw, which ticks and frames must agree on."""
        ticks, frames = (
            tuple(sum(each[0][read, name] for each in log) for read in READS[1:4]) for log in (self.ticks, self.frames)
        )
        assert ticks == frames
        return ticks


class Predicted(Reader, PredictedNode):
    pass


@pytest.mark.parametrize("seed", range(12))
def test_a_bot_and_a_player_given_the_same_script_read_the_same(seed):
    dice = random.Random(seed)
    game, kind = Playtest(fps=dice.choice([11, 60, 144])), dice.choice([Reader, Predicted])
    human, cpu, way = game.add(kind()), game.add(kind()), None
    bot = cpu.drive()
    for _ in range(150):
        name, order = dice.choice(list(KEYS)), dice.choice(["press", "release", "move", "move", "face", "run", "run"])
        if order == "run":
            game.run(frames=dice.choice([1, 1, 2, 9]))
        elif order == "face":
            facing = dice.choice([1, -1])
            human.input.set_facing(facing)
            cpu.input.set_facing(facing)
        elif order == "move":
            game.release(way) if way else game.press(new := dice.choice(list(WAYS)))
            way = None if way else new
            bot.set_axis("Move", WAYS.get(way, (0, 0)))
        else:
            getattr(game, order)(KEYS[name])
            getattr(bot, order)(name)
    assert human.heard
    assert (cpu.heard, cpu.ticks, cpu.frames) == (human.heard, human.ticks, human.frames)


@pytest.mark.parametrize("kind", [Reader, Predicted])
@pytest.mark.parametrize("fps", [20, 60, 144])
def test_changing_hands_interrupts_and_a_key_still_held_is_no_press(kind, fps):
    game = Playtest(fps=fps)
    hero, other = game.add(kind()), game.add(Reader())
    child = hero.add_child(Reader())
    game.press("Space").run(0.1)
    bot = hero.drive()
    bot.press("Jump")
    game.run(0.1)
    assert hero.edges() == child.edges() == (2, 1, 1)
    bot.stop()
    bot.tap("Jump")
    game.run(0.1)
    assert not hero.input.pressed("Jump")
    game.release("Space").run(0.1).tap("Space").run(0.1)
    assert hero.edges() == child.edges() == (3, 3, 2)
    assert [each[2:] for each in hero.heard] == [(True, False), (False, True)] * 2 + [(True, False), (False, False)]
    assert other.edges() == (2, 2, 0)


def test_the_press_that_skips_a_cutscene_does_not_reach_the_hero():
    game = Playtest()
    hero = game.add(Reader())
    bot = hero.drive()
    game.press("Space")
    bot.stop()
    game.run(0.1).release("Space").run(0.1)
    assert hero.edges() == (0, 0, 0)


def test_contexts_do_not_block_a_bot_and_pausing_does():
    game = Playtest()
    hero = game.add(Reader())
    bot = hero.drive()
    game.system.contexts.push(Context("cutscene"))
    bot.tap("Jump")
    game.run(0.1).view.paused = True
    bot.tap("Jump")
    game.run(0.1).view.paused = False
    game.run(0.1)
    assert hero.edges() == (1, 1, 0)


def test_the_nearest_bot_drives_and_orders_wait_for_the_tree():
    game, parent = Playtest(), Reader()
    outer = parent.drive()
    outer.tap("Jump")
    child, later = parent.add_child(Reader()), Reader()
    inner = child.drive()
    assert parent.drive() is outer
    game.add(parent).add_child(later)
    game.run(0.1)
    inner.stop()
    outer.tap("Jump")
    game.run(0.1)
    assert (parent.edges(), later.edges(), child.edges()) == ((2, 2, 0), (2, 2, 0), (1, 1, 0))


def test_a_bot_keeps_its_holds_while_its_node_is_away_and_is_freed_with_it():
    game = Playtest()
    hero = game.add(Reader())
    hero.drive().press("Jump")
    game.run(frames=1).view.remove_child(hero)
    game.run(0.1).add(hero)
    assert not hero.input.just_pressed("Jump")
    game.run(0.1)
    assert hero.input.pressed("Jump")
    assert hero.edges() == (1, 0, 0)
    gone = weakref.ref(hero.drive())
    hero.queue_free()
    del hero
    game.run(0.1)
    gc.collect()
    assert gone() is None


def test_a_bot_has_no_devices_but_can_ask_about_a_player():
    game = Playtest()
    hero = game.add(Reader())
    hero.drive()
    game.press("Space", "Pad:West").run(frames=1)
    me = hero.input
    assert not any([me.key("Space"), me.pad_button("West"), me.any_just_pressed(), me.pad, me.pressed("Jump")])
    assert me.player(1).pressed("Jump")
    assert me.hint("Jump") == game.input.hint("Jump")


def test_a_new_map_releases_only_what_it_lacks():
    game = Playtest()
    hero = game.add(InputNode())
    bot = hero.drive()
    bot.press("Jump")
    bot.press("Fire")
    game.run(0.1).system.map = InputMap(actions=[each for each in game.system.map.actions if each.name != "Fire"])
    game.run(0.1).system.map = InputMap.starter()
    game.run(0.1)
    assert hero.input.pressed("Jump")
    assert not hero.input.pressed("Fire")


@pytest.mark.parametrize(
    ("order", "arguments", "error", "words"),
    [
        ("press", ["Jmup"], UnknownNameError, "Jump"),
        ("tap", ["Move"], UnknownNameError, "set_axis"),
        ("set_axis", ["Jump", 1], UnknownNameError, "bot.press"),
        ("set_axis", ["Move", 1], TypeError, "2D axis"),
        ("set_axis", ["Turn", (1, 0)], TypeError, "1D axis"),
        ("set_axis", ["Move", (math.nan, 0)], ValueError, "finite"),
        ("set_axis", ["Move", "up"], TypeError, "number"),
    ],
)
def test_a_wrong_order_says_what_to_do(order, arguments, error, words):
    with pytest.raises(error, match=words):
        getattr(Playtest().add(InputNode()).drive(), order)(*arguments)


def test_a_bot_uses_its_own_target_and_not_the_players():
    class Chest(TargetNode, Reader):
        pass

    game, chests, walkers = Playtest(), [], []
    for x in (0, 900):
        chests.append(game.add(Chest()))
        walkers.append(game.add(Targeter()))
        chests[-1].position = walkers[-1].position = (x, 0)
    bot = walkers[1].drive()
    bot.press("Jump")
    game.tap("KeyC").run(0.1)
    bot.stop()
    game.run(0.1)
    assert chests[0].heard == [("Crouch", 1, True, False), ("Crouch", 1, False, False)]
    assert chests[1].heard == [("Jump", 1, True, False), ("Jump", 1, False, True)]


def test_a_menu_under_a_bot_is_still_the_players():
    game, chosen = Playtest(), []
    game.view.drive().tap("Confirm")
    menu = game.add(Menu("Title", [("Start", lambda: chosen.append("Start"))]))
    game.run(0.1)
    assert not chosen
    game.tap("Enter").run(0.1)
    assert chosen == ["Start"]
    with pytest.raises(TypeError, match="belongs to the players"):
        menu.drive()


@pytest.mark.parametrize("seed", range(4))
def test_a_bot_steered_in_the_simulation_rolls_back(seed):
    class Cpu(Predicted):
        tick = 0

        def on_fixed_update(self, dt):
            super().on_fixed_update(dt)
            self.tick += 1
            dice, bot = random.Random(seed * 1000 + self.tick), self.drive()
            for _ in range(dice.randrange(3)):
                dice.choice([bot.press, bot.release, bot.tap])(dice.choice(list(KEYS)))
                bot.set_axis("Move", dice.choice([(0, 0), *WAYS.values()]))

    def play(rolls_back):
        game = Playtest()
        cpu = game.add(Cpu())
        watcher, idle = cpu.add_child(Reader()), game.system.sample_tick(0)
        cpu.drive()
        for _ in range(12):
            saved = game.system.snapshot(), cpu.tick, len(cpu.ticks), len(cpu.heard)
            for again in range(1 + rolls_back):
                if again:
                    game.system.restore(saved[0])
                    cpu.tick = saved[1]
                    del cpu.ticks[saved[2] :], cpu.heard[saved[3] :]
                for _ in range(4):
                    game.view.step_tick(1 / 60, idle)
            game.run(frames=1)
        return cpu.ticks, cpu.heard, watcher.heard

    assert play(rolls_back=False)[1]
    assert play(rolls_back=True) == play(rolls_back=False)


def test_a_game_may_have_its_own_drive():
    class Vehicle:
        def drive(self):
            return "vroom"

    class Geared:
        drive = property(lambda self: self.gear, lambda self, gear: setattr(self, "gear", gear))

    class Car(Vehicle, InputNode):
        pass

    class Truck(Geared, InputNode):
        pass

    @dataclasses.dataclass(eq=False)
    class Robot(InputNode):
        drive: float = dataclasses.field()
        name: str

    car, truck = Playtest().add(Car()), Truck()
    truck.drive = 4
    assert (car.drive(), truck.gear, Robot(2, "Bob").drive) == ("vroom", 4, 2)
    assert InputNode.drive(car) is InputNode.drive(car)
    game = Playtest()
    for node in (game.add(truck), game.add(Robot(2, "Bob"))):
        InputNode.drive(node).press("Jump")
        game.run(0.1)
        assert node.input.pressed("Jump")


def test_check_sees_the_names_given_to_a_bot(tmp_path):
    game = tmp_path / "game.py"
    game.write_text('bot = hero.drive()\nbot.tap("Jump")\nbot.set_axis("Move", (1, 0))\ntest.press("Space")\n')
    assert [use.name for use in scan([game]).uses] == ["Jump", "Move"]
    game.write_text(game.read_text() + "class Car:\n    def drive(self): ...\n")
    assert not scan([game]).uses


def test_a_context_that_comes_and_goes_with_the_bot_does_not_hide_the_interruptions():
    game = Playtest()
    hero = game.add(Reader())
    game.press("Space").run(0.1)
    bot = hero.drive()
    hero.push_context(Context("cutscene"))
    bot.press("Crouch")
    game.run(0.1)
    bot.stop()
    hero.pop_context()
    game.run(0.1).release("Space").run(0.1)
    assert hero.edges("Jump") == hero.edges("Crouch") == (1, 1, 1)


@pytest.mark.parametrize("frames_a_draw", [0.5, 1, 3])
def test_draws_see_each_tap_once_also_after_the_view_was_hidden(frames_a_draw):
    game, seen = Playtest(), []
    hero, loop = game.add(InputNode()), runner_of(game.view)
    bot = hero.drive()
    for _ in range(2):
        bot.tap("Jump")
        for _ in range(4):
            game.run(frames=math.ceil(frames_a_draw))
            for _ in range(math.ceil(1 / frames_a_draw)):
                with loop.loop.draws.drawing():
                    seen += hero.input.presses()
        loop.hide()
    assert seen == ["Jump", "Jump"]

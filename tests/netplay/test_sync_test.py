import copy
import dataclasses
import itertools
import math
import random
from types import SimpleNamespace
from typing import NamedTuple

import arcade
import attrs
import pytest

from floptle_arcade import Action, InputMap, InputNode, PredictedNode, SyncError, SyncTest
from floptle_arcade.testing import Playtest


class Hero(PredictedNode):
    def __init__(self, jump=lambda hero: hero.state["jumps"].append(1)):
        self.state, self.jump = {"jumps": [], "nan": math.nan}, jump
        self.armed, self.luck, self.shadow = False, random.Random(1), arcade.Sprite()

    def on_fixed_update(self, delta_time):
        if self.input.just_pressed("Jump"):
            self.jump(self)

    def save(self):
        return copy.deepcopy(self.state)

    def load(self, saved):
        self.state = copy.deepcopy(saved)


def under_test(hero, **options):
    game = Playtest(InputMap(actions=[Action("Jump", ["Space"])]))
    game.add(hero)
    sync = SyncTest(game.system, **{"save": hero.save, "load": hero.load, "step": game.view.step_tick} | options)
    game.view.tick_inputs = lambda local: sync.advance(1 / 60, local)
    return game


def jump_on_tick_six(hero, **options):
    return under_test(hero, **options).run(ticks=5).tap("Space").run(ticks=10)


def fault(hero, **options):
    with pytest.raises(SyncError) as caught:
        jump_on_tick_six(hero, **options)
    assert caught.value.tick == 6
    return str(caught.value)


def test_a_sound_game_passes_and_each_press_counts_once():
    hero = Hero()
    hero.state["itself"] = hero.state
    jump_on_tick_six(hero)
    assert hero.state["jumps"] == [1]


@pytest.mark.parametrize(
    ("jump", "words"),
    [
        (lambda hero: setattr(hero, "armed", True), "Hero.armed was False, and then True"),
        (lambda hero: setattr(hero.shadow, "center_x", 5), "Hero.shadow.center_x was 0.0, and then 5"),
        (lambda hero: hero.add_child(InputNode()), "Hero.children[0] was missing"),
        (lambda hero: hero.luck.random(), "Hero.luck.getstate() was"),
        (lambda hero: random.random(), "random module"),
    ],
)
def test_what_save_leaves_out_is_named(jump, words):
    assert words in fault(Hero(jump))


def test_the_position_of_a_node_that_is_a_sprite_is_named():
    class Ball(Hero, arcade.Sprite):
        def __init__(self):
            arcade.Sprite.__init__(self)
            Hero.__init__(self, lambda ball: setattr(ball, "center_y", 7))

    assert "Ball.center_y was 0.0, and then 7" in fault(Ball())


def test_a_save_or_load_that_shares_or_skips_is_named():
    hero = Hero()
    assert "save() had returned: state['jumps'][0]" in fault(hero, save=lambda: dict(hero.state))
    hero = Hero()
    assert "load() was given: state['jumps'][0]" in fault(hero, load=lambda saved: setattr(hero, "state", saved))
    assert "did not put back" in fault(Hero(), load=lambda saved: None)


def test_the_path_leads_through_every_kind_of_object():
    class Pair(NamedTuple):
        left: object

    slotted, data = attrs.make_class("Slotted", ["a"], slots=True), dataclasses.make_dataclass("Data", ["b"])
    unsaved = iter([math.nan, 2.5])
    hero = Hero(lambda hero: hero.state.update(deep=slotted(data((0, Pair(SimpleNamespace(c=next(unsaved))))))))
    assert "ran differently: state['deep'].a.b[1].left.c was nan, and then 2.5" in fault(hero)


def test_an_unsteady_checksum_is_named():
    numbers = itertools.count()
    assert "checksums" in fault(Hero(), checksum=lambda state: next(numbers) if state["jumps"] else 0)


def test_frames_may_change_what_is_for_show_but_not_the_state():
    class Glow(InputNode):
        def on_update(self, delta_time):
            self.parent.shadow.angle += random.random()

    hero = Hero()
    hero.add_child(Glow())
    game = jump_on_tick_six(hero)
    hero.state["jumps"].clear()
    with pytest.raises(SyncError, match=r"Tick 16: The state changed between two ticks"):
        game.run(ticks=1)


def test_a_pause_and_ignored_things_are_no_fault():
    hero = Hero(lambda hero: (setattr(hero, "armed", random.random()), hero.state["jumps"].append(1)))
    game = under_test(hero, ignore=["Hero.armed", "random"]).tap("Space").run(ticks=1)
    game.view.paused = True
    game.tap("Space").run(ticks=5)
    assert hero.state["jumps"] == [1]

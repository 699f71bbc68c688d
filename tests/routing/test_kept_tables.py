"""A switch reuses tables and leaves other players alone, and nobody can tell."""

import gc
import random
from unittest import mock

import attrs
import pytest
from words import seeds

from floptle_arcade import Action, Analog, Axis1, Binding, Context, InputMap, OnConflict, Press
from floptle_arcade.routing import cache as reuse
from floptle_arcade.routing.router import Router
from floptle_arcade.routing.tables import Tables
from floptle_arcade.testing import Playtest
from tests.routing.test_properties import BASE, BUTTONS, CONTEXTS, MAPS, NAMES, PAD_AXES, do, everything, readers

STYLED = BASE.merged(
    InputMap(
        [
            Action("Jump", [Binding("Space", press=Press.TAP), Binding("Pad:South", press=Press.TOGGLE)]),
            Action("Advance", [Binding("Space", press=Press.DOUBLE), "Mouse:WheelUp"], always=True),
            Action("Sprint", [Binding("KeyW", press=Press.TURBO), "ControlLeft", "Pad:RightZ"], resume=True),
            Action("Aim", [Binding("Pad:RightZ", threshold=0.3, press=Press.LONG)]),
        ],
        [Axis1("Zoom", ["Mouse:ScrollY", Analog("Pad:RightZ", gate=["Pad:LeftBumper"])], smoothing=0.05)],
    )
)
MENUS = [*CONTEXTS, Context("bag", 7, ["Fire", "Move"], player=1)]
STEPS = [  # how often, what, and the choices for each argument
    (12, "press", BUTTONS),
    (9, "release", BUTTONS),
    (3, "tap", BUTTONS),
    (8, "tilt", PAD_AXES, [-1, 0, 0, 0.27, 0.35, 0.7, 1]),
    (9, "push", MENUS),
    (12, "pop", MENUS),
    (8, "tick"),
    (8, "frame"),
    (1, "run", [0.3]),
    (2, "move_mouse", [5], [0]),
    (2, "scroll", [0.6, -0.6]),
    (0.3, "swap", [*MAPS, STYLED]),
    (1, "enable", NAMES, [False, True, True]),
    (0.7, "rebind", [(name, None) for name in NAMES], [1, 2]),
    (1, "confirm", list(OnConflict)),
    (1, "tap", ["Escape"]),
    (0.5, "lose_focus"),
    (0.3, "unplug", [1, 2]),
    (0.5, "plug", [1, 2]),
]


def play(seed):
    chance, game, seen = random.Random(seed), Playtest([BASE, STYLED][seed % 2]), []
    watching = readers(game)
    for _, name, *choices in chance.choices(STEPS, [step[0] for step in STEPS], k=250):
        do(game, name, *map(chance.choice, choices))
        seen += [everything(me) for me in watching if name in ("tick", "frame", "run")]
    return seen


@pytest.mark.parametrize("seed", seeds(8))
def test_a_game_plays_the_same_if_every_switch_compiles_everyones_tables(seed):
    usual = play(seed)
    with mock.patch.object(reuse, "KEPT", 0), mock.patch.object(reuse, "is_settled", lambda tables: False):
        assert play(seed) == usual


def compiles():
    return mock.patch.object(Tables, "__init__", autospec=True, side_effect=Tables.__init__)


def test_a_menu_and_a_rebind_prompt_are_compiled_only_once():
    system = Playtest(BASE).system
    for expected in (True, False):
        with compiles() as compiled:
            system.contexts.push(Context("menu", enabled=["Jump"]))
            system.start_rebind("Jump")
            system.cancel_rebind()
            system.contexts.pop("menu")
        assert compiled.called == expected


def test_one_players_menu_is_no_switch_for_the_others():
    game = Playtest(attrs.evolve(BASE, players=16))
    with mock.patch.object(Router, "switch", autospec=True, side_effect=Router.switch) as switch:
        game.system.contexts.push(Context("bag", player=3))
    assert [call.args[0].player for call in switch.call_args_list] == [3]


def test_a_game_with_ever_new_contexts_keeps_few_tables():
    def tables():
        gc.collect()
        return sum(type(each) is Tables for each in gc.get_objects())

    contexts, before = Playtest(BASE).system.contexts, tables()
    for number in range(50):
        contexts.push(Context(f"room {number}", player=1))
        contexts.pop(f"room {number}", 1)
    assert tables() - before <= reuse.KEPT

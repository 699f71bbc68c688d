"""Nothing that a PredictedNode can read differs between machines."""

import inspect
import itertools
import random

import pytest

from floptle_arcade import (
    Action,
    Axis1,
    Axis2,
    Binding,
    Context,
    Input,
    InputMap,
    Key,
    Keys1,
    Keys2,
    Motion,
    MouseMotion,
    NetInput,
    PlayerSettings,
    PredictedNode,
    Press,
    Prompt,
    PromptFamily,
)
from floptle_arcade.system import parts_of
from floptle_arcade.testing import Playtest

DT = 1 / 60
ACTIONS, AXES = ["Jump", "Fire", "Duck"], ["Zoom", "Move", "Look"]
WALL = Context("wall", 5)


def map_with(jump="Space", fire="KeyF"):
    return InputMap(
        [Action("Jump", [jump, "Pad:South"]), Action("Fire", [fire, "Pad:RightZ"]), Action("Duck", ["KeyC"])],
        axes1=[Axis1("Zoom", [Keys1("KeyQ", "KeyE"), "Mouse:ScrollY"])],
        axes2=[
            Axis2("Move", [Keys2(up="KeyW", down="KeyS", left="KeyA", right="KeyD")]),
            Axis2("Look", [MouseMotion()]),
        ],
        motions=[Motion("slam", [8, 2], 12)],
        players=2,
    )


# What to pass for each required argument: by "read.argument", or else by "argument".
ARGUMENTS = {
    "origin": [None],
    "action": ACTIONS,
    "axis": AXES,
    "name": ACTIONS + AXES,
    "axis1.name": ["Zoom"],
    "axis2.name": ["Move", "Look"],
    "offset_and_velocity.name": AXES,
    "names": ["slam"],
    "freeze_buffers.ticks": [0, 4],
    "motion.name": ["slam"],
    "key": ["space", "KeyF"],
    "button": ["South"],
    "pad_axis.axis": ["RightZ"],
    "direction": [5, 6],
    "facing": [1, -1],
    "binding": [Binding("KeyW"), Binding("Space"), Binding("Pad:South")],
}
# These are called seldom.
CHANGERS = {"consume", "consume_motion", "set_facing", "reset_toggle", "cancel_gestures", "rumble", "freeze_buffers"}


def every_call():
    """(name, arguments) for all that is public on Input. A property's arguments are None."""
    yield from ((name, (ACTIONS[:2],)) for name in ("buffered", "consume"))
    for name, member in inspect.getmembers(Input):
        if name.startswith("_") or name == "player":  # both players are read through `player`
            continue
        if not callable(member):
            yield name, None
            continue
        needed = [each.name for each in inspect.signature(member).parameters.values() if each.default is each.empty][1:]
        choices = [ARGUMENTS.get(f"{name}.{each}") or ARGUMENTS.get(each) for each in needed]
        assert all(choices), (
            f"Input.{name} needs {needed}, and this test does not know what to pass. Add that to ARGUMENTS, and if "
            "the call changes anything, add it to CHANGERS."
        )
        yield from ((name, arguments) for arguments in itertools.product(*choices))


class Witness(PredictedNode):
    def __init__(self, calls):
        self.calls, self.ticks = calls, ()

    def on_fixed_update(self, delta_time):
        chance, seen = random.Random(len(self.ticks)), []
        for number, (name, arguments) in itertools.product((1, 2), self.calls):
            if name not in CHANGERS or chance.random() < 0.02:
                found = getattr(self.input.player(number), name)
                seen.append((number, name, arguments, found if arguments is None else found(*arguments)))
        seen += [self.input.buffered(action, 9, release=True) for action in ACTIONS]
        self.note([*seen, self.get_view().pointer_position()], new_tick=True)

    def note(self, seen, new_tick=False):
        self.ticks = (*self.ticks, seen) if new_tick else (*self.ticks[:-1], [*self.ticks[-1], *seen])


class Ear(PredictedNode):
    def on_input(self, event):
        self.parent.note([event])

    def on_pad_event(self, event):
        self.parent.note([event])


class Machine:
    """It hears of its peer's input late, guesses meanwhile, and goes back when a guess was wrong."""

    def __init__(self, player, fps, input_map, chance, remakes_nodes):
        self.game = game = Playtest(input_map, fps=fps)
        self.player, self.chance, self.remakes_nodes = player, chance, remakes_nodes
        self.ticks = parts_of(game.system).ticks
        self.witness = game.add(Witness(list(every_call())))
        self.make_ears()
        self.sent, self.came, self.used, self.saved, self.rollbacks = [], [], [], [], 0
        game.view.tick_inputs = lambda local: None
        game.tap("Space").press("KeyC").run(0.1)
        self.ticks.discard()
        self.ticks.restart()
        self.ticks.local_player = player
        game.view.tick_inputs = self.advance

    def make_ears(self):
        for ear in self.witness.children:
            ear.queue_free()
        for number in (1, 1, 2):
            self.witness.add_child(Ear(), number)

    def inputs(self, tick):
        theirs = self.came[tick] if tick < len(self.came) else (self.came or [self.ticks.idle()])[-1].predicted()
        return [self.sent[tick], theirs][:: 1 if self.player == 1 else -1]

    def begin(self, tick):
        self.saved[tick:] = [(self.ticks.snapshot(), self.witness.ticks)]
        self.used[tick:] = [self.inputs(tick)]
        return self.used[tick]

    def correct(self):
        count = len(self.used)
        if wrong := [tick for tick in range(count) if self.used[tick] != self.inputs(tick)]:
            self.rollbacks += 1
            self.ticks.resimulating = True
            snapshot, self.witness.ticks = self.saved[wrong[0]]
            self.ticks.restore(snapshot)
            if self.remakes_nodes:
                self.make_ears()
            for tick in range(wrong[0], count):
                self.game.view.step_tick(DT, self.begin(tick))
            self.ticks.resimulating = False

    def advance(self, local):
        self.correct()
        if self.chance.random() < 0.1:
            return None
        skipped = self.chance.random() < 0.05
        self.sent.append(self.sent[-1].predicted() if skipped and self.sent else local[0])
        return self.begin(len(self.sent) - 1)

    def hear(self, peer, lag):
        late = peer.sent[len(self.came) : max(0, len(peer.sent) - lag)]
        self.came += [NetInput.from_bytes(net.to_bytes(), self.game.system.map) for net in late]

    def fidget(self, controls):
        game, chance = self.game, self.chance
        for _ in range(chance.randrange(5)):
            chance.choice([game.press, game.release, game.tap])(chance.choice(controls))
        deeds = [
            lambda: game.move_mouse(chance.uniform(-9, 9), 0.1).scroll(1),
            lambda: game.point_at(chance.randrange(900), 9),
            lambda: game.tilt("Pad:RightZ", chance.random()),
            lambda: game.system.contexts.push(WALL),
            lambda: game.system.set_enabled("Fire", chance.random() < 0.8),
            lambda: game.run(frames=1).input.reset_toggle("Jump"),
            lambda: game.run(frames=1).input.cancel_gestures(),
            game.lose_focus,
        ]
        if chance.random() < 0.5:
            game.system.contexts.pop("wall")
            chance.choice(deeds)()


@pytest.mark.parametrize("seed", range(3))
def test_every_read_and_every_event_is_the_same_on_two_unlike_machines(seed):
    chance = random.Random(seed)
    here = Machine(1, 144, map_with(), chance, remakes_nodes=False)
    there = Machine(2, 25, map_with("KeyJ", "Mouse:Left"), chance, remakes_nodes=True)
    there.game.plug(model="DualSense").system.translate = str.upper
    there.game.system.set_settings(PlayerSettings(prompts=PromptFamily.PLAYSTATION))
    there.game.system.set_press("Duck", Press.TOGGLE)
    there.game.system.assign_keys(2, None)
    parts_of(there.game.system).engine.host.key_label = {Key("KeyW"): "Z"}.get
    shared = ["KeyC", "KeyW", "KeyS", "KeyD", "KeyQ"]
    for _ in range(45):
        here.fidget(["Space", "KeyF", *shared])
        there.fidget(["KeyJ", "Mouse:Left", "Pad:South", *shared])
        for machine, peer in ((here, there), (there, here)):
            machine.hear(peer, max(0, len(peer.sent) - len(machine.sent)) + chance.randrange(5))
            machine.game.run(0.04)
    for machine, peer in ((here, there), (there, here)):
        machine.hear(peer, 0)
        machine.correct()
    ticks = list(zip(here.witness.ticks, there.witness.ticks, strict=False))
    for tick, (mine, theirs) in enumerate(ticks):
        for pair in itertools.zip_longest(mine, theirs):
            assert pair[0] == pair[1], f"The machines differ in tick {tick}."
    assert len(ticks) > 60 and min(here.rollbacks, there.rollbacks) > 10
    assert {net.to_bytes().endswith(bytes(4)) for net in here.sent + there.sent} == {True, False}  # with an order too


class Diarist(PredictedNode):
    def __init__(self, heard):
        self.heard = heard

    def on_input(self, event):
        self.heard.append((event.action, event.pressed))


@pytest.mark.parametrize("anew", [False, True])
def test_a_node_that_a_load_brings_back_hears_the_release_of_its_press_and_no_other(anew):
    game, first, second = Playtest(map_with()), [], []
    nodes = [game.add(Diarist(first))]
    game.press("Space").run(ticks=1)
    nodes.append(game.add(Diarist(second)))
    saved = game.run(ticks=1).system.snapshot()
    game.system.restore(saved)
    for node in nodes:
        node.queue_free()
        game.add(Diarist(node.heard) if anew else node)
    game.release("Space").run(ticks=1)
    assert (first, second) == ([("Jump", True), ("Jump", False)], [])


@pytest.mark.parametrize("defers", [False, True])
def test_what_was_done_while_connecting_stays_out_but_facing_and_a_held_direction_hold(defers):
    game = Playtest(map_with())
    ticks, me = parts_of(game.system).ticks, game.add(PredictedNode()).input
    me.set_facing(-1)
    game.tap("KeyF", "KeyQ").press("Space", "KeyD").move_mouse(5, 5).system.sample_tick(DT)
    game.tap("KeyC", "KeyW").scroll(2)
    ticks.discard()
    if defers:
        ticks.defer()
    ticks.restart()
    game.run(ticks=1)
    assert (me.presses(), me.pressed("Jump"), me.axis1("Zoom"), me.axis2("Look"), me.dir()) == ([], False, 0, (0, 0), 4)
    assert game.release("Space").run(ticks=1) and not me.just_released("Jump")
    assert game.press("Space").run(ticks=1) and me.presses() == ["Jump"]


def test_a_predicted_node_knows_no_device_but_its_prompt_does():
    game = Playtest(map_with()).tap("Pad:South").run(frames=1)
    node = game.add(PredictedNode())
    me, prompt = node.input, node.add_child(Prompt("Jump"))
    assert (me.last_device.value, me.pad, me.keys, me.hint("Jump"), me.hints("Jump")) == (
        "Keyboard",
        None,
        None,
        "",
        [],
    )
    assert prompt.input.hint("Jump") == "A"


def test_a_peer_hears_presses_and_releases_in_the_order_that_they_were_made():
    game, peer, heard = Playtest(map_with()), Playtest(map_with()), []
    peer.add(Diarist(heard))
    for move in (lambda: game.press("Space", "KeyC"), lambda: game.release("Space").tap("KeyF").release("KeyC")):
        sent = move().system.sample_tick(DT)
        peer.view.step_tick(DT, [NetInput.from_bytes(net.to_bytes(), peer.system.map) for net in sent])
    assert heard[2:] == [("Jump", False), ("Fire", True), ("Fire", False), ("Duck", False)]

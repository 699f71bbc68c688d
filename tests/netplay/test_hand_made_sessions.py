"""The library's own parts under a RollbackSession with the game's own `save` and `load`."""

from collections import deque

import arcade
import pytest
from arena import arena_map

from floptle_arcade import (
    Context,
    ControlsScreen,
    InputNode,
    Menu,
    PredictedNode,
    Press,
    RollbackSession,
    SessionStatus,
    Targeter,
    TargetNode,
    Timer,
)
from floptle_arcade.state import input as input_module
from floptle_arcade.testing import Playtest

LAG = 5  # ticks


class World(PredictedNode):
    """Its state is a diary. `on_jump(world, player)` runs on each press, which the other machine meets in a rollback."""

    def __init__(self, on_jump=None):
        self.ticks, self.diary, self.on_jump = 0, (), on_jump

    def on_fixed_update(self, delta_time):
        self.ticks += 1
        for player in (1, 2):
            if self.input.player(player).just_pressed("Jump"):
                self.note(f"jump {player}")
                if self.on_jump:
                    self.on_jump(self, player)

    def note(self, what):
        self.diary += ((self.ticks, what),)

    def load(self, state):
        self.ticks, self.diary = state


class Machine:
    def __init__(self, player, world):
        self.game = game = Playtest(arena_map(2))
        self.world, self.sent = game.add(world), deque([None] * LAG)
        self.session = RollbackSession(
            game.system, player, save=lambda: (world.ticks, world.diary), load=world.load, step=game.view.step_tick,
            checksum=lambda state: hash(state) % 2**32,
        )  # fmt: skip
        game.view.tick_inputs = lambda local: self.session.advance(1 / 60, local[0])


class Pair:
    def __init__(self, make_world=World):
        self.machines = [Machine(player, make_world()) for player in (1, 2)]
        self.host, self.guest = (each.game for each in self.machines)
        self.worlds = [each.world for each in self.machines]
        self.run(40)

    def run(self, ticks=40):
        for _ in range(ticks):
            for sender, receiver in (self.machines, self.machines[::-1]):
                sender.sent.append(sender.session.outgoing())
                if packet := sender.sent.popleft():
                    receiver.session.receive(packet)
                receiver.game.run(ticks=1)
        return self

    def jump(self, times=1):
        for _ in range(times):
            self.guest.tap("Space")
            self.run(12)
        return self.run()

    def diary(self):
        self.run(90)
        assert [each.session.status for each in self.machines] == [SessionStatus.RUNNING] * 2
        assert self.worlds[0].diary == self.worlds[1].diary
        return [what for _, what in self.worlds[0].diary]


@pytest.mark.parametrize("widget", [lambda: Menu("Paused", ["Resume"]), ControlsScreen])
def test_a_widget_only_leaves_its_player_idle(widget):
    pair = Pair()
    pair.host.add(widget())
    pair.run(5).host.tap("KeyD")
    assert pair.jump(3).diary() == ["jump 2"] * 3


def test_an_unplugged_pad_stops_nobody():
    pair = Pair()
    pair.host.plug().tap("Pad:South")
    pair.run(5).host.unplug()
    assert pair.jump().diary() == ["jump 1", "jump 2"]


def test_each_machine_hears_all_20_sounds_of_the_other_player():
    heard = {}
    pair = Pair(lambda: World(lambda world, _: world.call_once(heard.setdefault(world, []).append, "boing")))
    pair.jump(20)
    assert list(heard.values()) == [["boing"] * 20] * 2


def test_a_timer_in_the_simulation_rolls_back_and_a_local_one_keeps_time():
    def make_world():
        world = World(lambda world, _: world.fuse.start())
        world.fuse = world.add_child(Timer(0.1, lambda: world.note("bang"), autostart=False))
        return world

    pair = Pair(make_world)
    local, before = pair.host.add(Timer(10)), pair.host.ticks
    assert pair.jump(3).diary() == ["jump 2", "bang"] * 3
    assert local.time_left == pytest.approx(10 - (pair.host.ticks - before) / 60, abs=0.02)


def test_the_guest_opens_a_chest():
    class Chest(TargetNode, arcade.SpriteSolidColor):
        def on_input(self, event):
            if event.action == "Interact" and event.pressed:
                self.parent.note(f"opened by {event.player}")

    def make_world():
        world, hero = World(), Targeter()
        hero.position, hero.player_number = (0, 0), 2
        world.add_child(hero), world.add_child(Chest(9, 9, 20, 0))
        return world

    pair = Pair(make_world)
    pair.guest.tap("KeyE")
    assert pair.diary() == ["opened by 2"]


def test_a_bot_rolls_back():
    class Pet(PredictedNode):
        def on_ready(self):
            self.bot = self.drive()

        def on_fixed_update(self, delta_time):
            if self.input.just_pressed("Crouch"):
                self.parent.note("sits")

    def make_world():
        world = World(lambda world, _: world.pet.bot.tap("Crouch"))
        world.pet = world.add_child(Pet())
        return world

    assert Pair(make_world).jump(2).diary() == ["jump 2", "sits"] * 2


def test_only_the_local_player_feels_a_rumble_and_only_once(monkeypatch):
    shaken = []
    monkeypatch.setattr(
        input_module, "shake", lambda pad, strength, seconds: shaken.append((pad.name or pad.model, strength))
    )
    pair = Pair(lambda: World(lambda world, player: world.input.player(3 - player).rumble(player / 10)))
    pair.host.plug(1, "host"), pair.guest.plug(1, "guest")
    pair.run(5).host.tap("Space")
    pair.jump()
    assert sorted(shaken) == [("guest", 0.1), ("host", 0.2)]


def test_reset_toggle_ends_only_that_players_toggle_and_only_once():
    pair = Pair(lambda: World(lambda world, _: world.input.player(1).reset_toggle("Crouch")))
    for game in (pair.host, pair.guest):
        game.system.set_press("Crouch", Press.TOGGLE)
        game.tap("KeyC")
    pair.run().jump()
    assert [pair.worlds[0].input.player(player).pressed("Crouch") for player in (1, 2)] == [False, True]
    pair.host.tap("KeyC")
    pair.run(3).guest.tap("KeyE")
    assert pair.diary() == ["jump 2"] and pair.worlds[1].input.pressed("Crouch")


@pytest.mark.parametrize("deed", [
    lambda node, _: node.push_context(Context("stun")),
    lambda node, _: node.input_system.set_enabled("Jump", False),
    lambda node, _: node.input_system.trigger("Fire"),
    lambda node, _: node.add_child(Menu("Won", ["Again"])),
])  # fmt: skip
def test_what_belongs_to_one_machine_raises_in_the_simulation_and_works_through_call_once(deed):
    with pytest.raises(RuntimeError, match=r"Online, a PredictedNode cannot.*call_once"):
        Pair(lambda: World(deed)).jump()
    once = lambda world, player: world.call_once(deed, world.parent.add_child(InputNode()), player)  # noqa: E731
    assert Pair(lambda: World(once)).jump().diary() == ["jump 2"]


@pytest.mark.parametrize("deed", [lambda reader: reader.consume("Jump"), lambda reader: reader.set_facing(-1)])
def test_a_frame_cannot_change_the_simulations_input(deed):
    pair = Pair()
    pair.host.add(type("Rash", (InputNode,), {"on_update": lambda self, dt: deed(self.input)})())
    with pytest.raises(RuntimeError, match="one machine only"):
        pair.jump()

"""The fighter and the co-op demo, as a Match."""

import functools
import random
from pathlib import Path

import arcade
import pytest

from floptle_arcade import Binding, DialogueBox, FollowCamera, Match, Menu, OnlineLobby, Prompt, SessionStatus, Widget
from floptle_arcade.demos import coop
from floptle_arcade.demos.coop import screens as coop_screens
from floptle_arcade.demos.coop.hunt import Gem, Hunt
from floptle_arcade.demos.coop.settings import Settings
from floptle_arcade.demos.fighter import screens as fighter_screens
from floptle_arcade.demos.fighter.fight import Fight
from floptle_arcade.testing import Network, Playtest

ADDRESS, CODE = "127.0.0.1:47474", "plum-otter"
FIGHTER, COOP = fighter_screens.MAP, Path(coop.__file__).with_name("input.ron")


class Machines:
    """One for each of these worlds, on a bad link. `heard` has the sounds that each has played."""

    def __init__(self, input_map, *worlds):
        self.network = Network(lag=0.05, jitter=0.02, loss=0.1, seed=1)
        self.games, self.heard = [Playtest(input_map) for _ in worlds], [[] for _ in worlds]
        self.matches = []
        for game, world in zip(self.games, worlds, strict=True):
            make = Match.join if self.matches else functools.partial(Match.host, players=len(worlds))
            self.matches.append(game.add(make(world, ADDRESS, code=CODE, network=self.network)))
        self.host, self.guest = self.games[:2]

    @property
    def worlds(self):
        return [match.world for match in self.matches]

    def run(self, seconds):
        self.network.run(*self.games, seconds=seconds)
        return self

    def until(self, is_done, step=lambda: None):
        for _ in range(150):
            if is_done():
                return self
            step()
            self.run(0.1)
        raise AssertionError([match.problem for match in self.matches])


@pytest.fixture
def window(display):
    """A camera needs one."""
    made = arcade.Window(320, 240, visible=False, antialiasing=False)
    yield made
    made.close()


@pytest.fixture
def online(monkeypatch):
    made, running = [], []
    run = Playtest.run
    monkeypatch.setattr(Playtest, "run", lambda game, *a, **k: (running.append(game), run(game, *a, **k))[1])

    def hear(sound, *how, **named):
        made[0].heard[made[0].games.index(running[-1])].append(Path(sound.file_name).stem)

    def start(input_map, *worlds):
        made.append(Machines(input_map, *worlds))
        return made[0].until(lambda: all(made[0].worlds))

    monkeypatch.setattr(arcade.Sound, "play", hear)
    yield start
    for match in made[0].matches if made else ():
        match.close()


def last_round(players):
    fight = Fight(players)
    bout = fight.arena.bout
    bout.wins, bout.clock, bout.bodies[0].x, bout.bodies[1].x, bout.bodies[0].health = (1, 1), 20, 60, 140, 18
    return fight


def short_hunt(players, **options):
    """Each player begins beside a gem, and there are no others."""
    hunt = Hunt(players, **options)
    hunt.gems_left = len(players)
    for gem, hunter in zip(hunt.find_children(Gem), hunt.hunters.values(), strict=False):
        gem.position = hunter.center_x + 10, hunter.center_y - 10
    return hunt


@pytest.mark.long
@pytest.mark.parametrize(
    ("input_map", "world", "players", "seconds"),
    [(FIGHTER, Fight, 2, 5), (FIGHTER, Fight, 1, 3), (COOP, short_hunt, 4, 1)],
    ids=["two fighters", "the CPU", "four hunters"],
)
def test_a_demo_passes_the_sync_test_under_the_masher(window, tmp_path, input_map, world, players, seconds):
    game = Playtest(input_map)
    match = game.add(Match.sync_test(world, players=players))
    game.run(ticks=2).tap("KeyE").mash(seconds, seed=1, skip=["Pause"], path=tmp_path / "mash.rec")
    if world is Fight:
        assert all(len(body.trail) > 3 for body in match.world.arena.bout.bodies)
    else:
        assert match.world.hunters[1].bag.total() == 1
    match.close()


def test_a_fight_ends_alike_on_both_machines_and_each_hears_each_blow_once(online):
    both = online(FIGHTER, last_round, last_round).run(0.5)
    for _ in range(3):
        both.guest.press("KeyA")
        both.run(0.4).guest.release("KeyA").tap("KeyF")
        both.run(0.5)
    both.until(lambda: all(match.result for match in both.matches))
    assert [match.result for match in both.matches] == ["Player 2 takes the match"] * 2
    assert both.worlds[0].arena.bout == both.worlds[1].arena.bout and both.matches[0].session.rollbacks
    assert both.heard == [["secret2", "hit1", "hit1", "hit1", "explosion2", "upgrade5"]] * 2


def test_mashing_fighters_stay_in_step(online):
    both, chance = online(FIGHTER, last_round, last_round), random.Random(2)

    def mash():
        for game in both.games:
            game.tap(chance.choice(["KeyF", "KeyG"]), chance.choice(["KeyA", "KeyS", "KeyD"]))

    both.until(lambda: all(match.result for match in both.matches), mash)
    assert both.worlds[0].arena.bout == both.worlds[1].arena.bout
    assert [match.problem for match in both.matches] == [None, None]


def test_the_guests_prompts_name_the_guests_keys(online):
    both = online(FIGHTER, Fight, Fight)
    both.guest.system.set_binding("Light", 0, Binding("KeyJ"), player=1)
    shown = [[each for each in world.find_children(Prompt) if each.name == "Light"] for world in both.run(0.1).worlds]
    assert [[(each.player_number, each.input.hint("Light")) for each in side] for side in shown] == [
        [(1, "F")],
        [(2, "J")],
    ]


def test_under_the_pause_menu_only_its_player_is_idle_and_they_can_leave(online):
    both = online(FIGHTER, Fight, Fight).run(1.3)
    both.guest.tap("Escape")
    both.run(0.1).guest.press("KeyA")
    both.host.press("KeyD")
    first, second = both.run(0.5).worlds[1].arena.bout.bodies
    assert first.x > 440 and second.x == 840 and not both.host.view.find_child(Menu)
    both.guest.tap("KeyS").run(frames=2).tap("KeyS").run(frames=2).tap("Space")
    both.until(lambda: both.matches[0].problem)
    assert both.matches[1].has_left and "left" in both.matches[0].problem


@pytest.mark.parametrize("players", [2, 4])
def test_hunters_find_the_gems_with_their_own_options_and_each_hears_each_once(online, window, players):
    options = [Settings(team=f"Team {each}", speed=160 + 40 * each, hero="Zombie") for each in range(players)]
    party = online(COOP, *(functools.partial(short_hunt, settings=each) for each in options)).run(0.2)
    for game, match in zip(party.games, party.matches, strict=True):
        assert game.view.world_camera.viewport.size == window.size
        assert [each.target for each in match.world.find_children(FollowCamera)] == [match.world.hunters[match.player]]
        game.tap("KeyE")
    party.until(lambda: all(match.result for match in party.matches))
    assert {(match.result, match.problem) for match in party.matches} == {("You found them all", None)}
    assert {hunter.bag.total() for world in party.worlds for hunter in world.hunters.values()} == {1}
    assert party.heard == [["coin1"] * players + ["upgrade5"]] * players


def test_a_sign_and_a_bag_open_only_for_whoever_asked(online, window):
    both = online(COOP, Hunt, Hunt).run(0.2)
    both.guest.tap("KeyE")
    both.host.tap("KeyQ")
    both.until(lambda: both.worlds[0].find_children(Menu)).run(0.3)
    shown = [[bool(game.view.find_children(kind)) for kind in (Menu, DialogueBox)] for game in both.games]
    assert shown == [[True, False], [False, True]]
    both.host.tap("KeyQ")
    both.guest.tap("KeyQ")  # each with player 1's keys
    assert not any(game.view.find_children(Widget) for game in both.run(0.4).games)


@pytest.mark.parametrize(
    ("demo", "screens", "input_map", "world"), [("fighter", fighter_screens, FIGHTER, Fight), ("coop", coop_screens, COOP, Hunt)]
)  # fmt: skip
def test_a_demo_goes_online_from_its_title_screen(display, monkeypatch, demo, screens, input_map, world):
    network, guest = Network(lag=0.02), Playtest(input_map)
    monkeypatch.setattr(
        screens, "OnlineLobby", functools.partial(OnlineLobby, network=network, address=ADDRESS, players=2)
    )
    with Playtest.launch("-m", "floptle_arcade", "demo", demo, fps=20) as host:
        for key in ("KeyS", "Space", "Space"):
            host.run(0.1).tap(key)
        (code,) = (each.code for each in host.run(0.2).view.find_children(Menu))
        joined = guest.add(Match.join(world, ADDRESS, code=code, network=network))
        network.run(host, guest, seconds=1)
        hosted = host.view.find_child(Match)
        assert (hosted.status, joined.status) == (SessionStatus.RUNNING,) * 2
        assert isinstance(hosted.world, world) and len(host.screenshot().getcolors(10**6)) > 100
        joined.close()

"""A local game, played online by a Match."""

import functools
import logging
import random

import arcade
import pytest
from arena import Arena, Coin, Pauser, arena_map

from floptle_arcade import (
    Binding,
    Context,
    ControlsScreen,
    DialogueBox,
    InputNode,
    Match,
    Menu,
    MenuItem,
    PointerNode,
    Prompt,
    SessionStatus,
    Signal,
    SyncError,
    Timer,
)
from floptle_arcade.testing import Network, Playtest

ADDRESS, CODE = "127.0.0.1:47474", "plum-otter"
KEYS = ["KeyW", "KeyA", "KeyS", "KeyD", "Space", "KeyE"]


class Online:
    """Several machines, each with a Match of this world. `make_world` may be a list, with one for each."""

    def __init__(self, make_world, players=2, fps=(60, 144, 30, 75), **link):
        self.network = Network(**{"lag": 0.08} | link)
        self.games = [Playtest(arena_map(), fps=rate) for rate in fps[:players]]
        worlds = make_world if isinstance(make_world, list) else [make_world] * players
        self.matches = [
            self.games[0].add(Match.host(worlds[0], ADDRESS, players=players, code=CODE, network=self.network))
        ]
        for game, world in zip(self.games[1:], worlds[1:], strict=True):
            self.matches.append(game.add(Match.join(world, ADDRESS, code=CODE, network=self.network)))
            self.run(0.4)
        self.host, self.guest = self.games[:2]
        self.run(1.5)

    @property
    def worlds(self):
        return [match.world for match in self.matches]

    def run(self, seconds=1):
        self.network.run(*self.games, seconds=seconds)
        return self

    def mash(self, seconds, seed=0):
        chance = random.Random(seed)
        for _ in range(round(seconds * 10)):
            for game in self.games:
                getattr(game, chance.choice(["press", "release", "tap"]))(chance.choice(KEYS))
            self.run(0.1)
        for game in self.games:
            game.release(*KEYS)
        return self

    def assert_in_step(self):
        assert [(match.status, match.problem) for match in self.matches] == [(SessionStatus.RUNNING, None)] * len(
            self.games
        )
        sums = [match.session.checksums for match in self.matches]
        tick = max(set.intersection(*map(set, sums)))
        assert len({each[tick] for each in sums}) == 1 and tick > self.matches[0].session.tick - 90


@pytest.fixture(autouse=True)
def closes_its_matches(monkeypatch):
    made, init = [], Match.__init__
    monkeypatch.setattr(Match, "__init__", lambda self, *a, **k: (made.append(self), init(self, *a, **k))[1])
    yield
    for match in made:
        match.close()


def ends_after(ticks, world=Arena):
    class Short(world):
        def on_fixed_update(self, delta_time):
            super().on_fixed_update(delta_time)
            if self.ticks == ticks:
                self.match.finish(self.summary())

    return Short


class World(InputNode):
    ticks = 0

    def __init__(self, players):
        self.players = players

    def on_fixed_update(self, delta_time):
        self.ticks += 1


class Watcher(InputNode):
    """Tells its parent of one player's presses."""

    def __init__(self, player, tell):
        self.player_number, self.tell = player, tell

    def on_input(self, event):
        if event.pressed and event.action in ("Jump", "Interact", "Crouch"):
            self.tell(event.action)


def when_the_guest_jumps(does):
    """The host only hears of it in a rollback."""

    class Jumpy(World):
        def on_ready(self):
            self.heard = []
            self.add_child(Watcher(2, self.hear))

        def hear(self, action):
            self.heard.append(action)
            if action == "Jump":
                does(self)

    return Jumpy


def test_the_arena_plays_alone_too():
    game = Playtest(arena_map())
    arena = game.add(Arena([1]))
    game.tap("Space").run(1)
    assert arena.match is None and arena.heroes[0].shots == 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_local_arena_ends_the_same_on_every_machine(players):
    online = Online(ends_after(400), players, jitter=0.03, loss=0.1).mash(6).run(3)
    results = [match.result for match in online.matches]
    assert results[0][0] == 400 and all(results[0][2]) and any(results[0][1].values())
    assert results == [results[0]] * players
    assert [world.summary() for world in online.worlds] == [online.worlds[0].summary()] * players
    assert all(match.session.rollbacks > 10 and match.problem is None for match in online.matches)
    assert [match.player for match in online.matches] == online.worlds[0].players == list(range(1, players + 1))


def test_each_machine_plays_each_sound_once_and_repeats_no_on_ready():
    sounds = [], []
    online = Online(
        [functools.partial(Arena, play=lambda *sound, to=to: to.append(sound), has_rival=False) for to in sounds]
    )
    for _ in range(20):
        online.host.tap("Space")
        online.guest.tap("Space")
        online.run(0.25)
    online.run().assert_in_step()
    assert [sorted(each) for each in sounds] == [[("shot", 1)] * 20 + [("shot", 2)] * 20] * 2
    assert {hero.readied for world in online.worlds for hero in world.heroes} == {1}


@pytest.mark.parametrize(
    "widget", [lambda: Menu("Paused", ["Resume"]), ControlsScreen, lambda: DialogueBox(["Hello."])]
)
def test_a_widget_only_leaves_its_player_idle(widget):
    online = Online(Arena)
    online.guest.press("KeyD")
    online.host.press("KeyA")
    online.run(0.2)
    online.guest.add(widget())
    online.run(0.3)
    before = [hero.center_x for hero in online.worlds[1].heroes], online.worlds[1].ticks
    online.host.release("KeyA").press("KeyD")
    online.run().assert_in_step()
    heroes = online.worlds[1].heroes
    assert heroes[0].center_x > before[0][0] and heroes[1].center_x == before[0][1]
    assert online.worlds[1].ticks - before[1] >= 58


def test_the_key_that_closes_a_menu_fires_no_shot():
    online = Online(Arena)
    pauser = online.guest.add(Pauser())
    online.guest.tap("Escape")
    online.run(0.5)
    assert pauser.find_child(Menu)
    online.guest.tap("Space")
    online.run().assert_in_step()
    assert not pauser.find_child(Menu) and [world.heroes[1].shots for world in online.worlds] == [0, 0]


def test_a_pause_menu_in_the_world_opens_once_and_for_whoever_pressed():
    class Pausing(Arena):
        def on_ready(self):
            super().on_ready()
            for player in self.players:
                self.add_child(Pauser()).player_number = player

    online = Online(Pausing)
    online.guest.tap("Escape")
    online.run().assert_in_step()
    assert [len(world.find_children(Menu)) for world in online.worlds] == [0, 1]
    online.guest.tap("Enter")
    online.run(0.5).guest.tap("Space")
    online.run().assert_in_step()
    assert [(world.find_children(Menu), world.heroes[1].shots) for world in online.worlds] == [([], 1)] * 2


def test_an_unplugged_pad_and_a_rebind_change_only_whose_buttons_they_are():
    online = Online(Arena)
    online.guest.plug().tap("Pad:South")
    online.run(0.3).guest.unplug()
    online.run(0.3).guest.tap("Enter").system.set_binding("Jump", 0, Binding("KeyJ"))
    online.run(0.3).guest.tap("KeyJ")
    online.run().assert_in_step()
    assert [world.heroes[1].shots for world in online.worlds] == [2, 2]


def test_a_node_outside_the_world_runs_once_for_each_real_tick():
    online = Online(Arena)
    outside, before = online.host.add(World([])), online.host.ticks
    online.mash(2)
    assert online.matches[0].session.rollbacks > 5 and outside.ticks == online.host.ticks - before


def test_the_mouse_aims_from_each_players_own_hero():
    online = Online(functools.partial(Arena, has_rival=False))
    online.host.point_at(220, 600)
    online.guest.point_at(40, 300)
    online.run().assert_in_step()
    assert [[tuple(hero.aim) for hero in world.heroes] for world in online.worlds] == [[(0, 1), (-1, 0)]] * 2


def test_a_prompt_under_a_hero_names_this_machines_keys():
    online = Online(Arena)
    online.guest.system.set_binding("Jump", 0, Binding("KeyJ"))
    online.run(0.1)
    hero = online.worlds[1].heroes[1]
    assert hero.add_child(Prompt("Jump", "Shoot")).input.hint("Jump") == hero.input.hint("Jump") == "J"
    online.mash(1).run().assert_in_step()


def test_a_pickup_goes_to_one_player_even_if_both_guessed_that_they_had_it():
    class OneCoin(Arena):
        def on_ready(self):
            super().on_ready()
            self.add_child(Coin(20, 20, 280, 300))

        def drop_a_coin(self):
            pass

    online = Online(functools.partial(OneCoin, has_rival=False))
    online.host.tap("KeyE")
    online.run(0.04).guest.tap("KeyE")
    online.run().assert_in_step()
    assert online.worlds[0].scores == online.worlds[1].scores and sorted(online.worlds[0].scores.values()) == [0, 5]


def test_a_context_pushed_from_a_tick_blocks_alike_on_both():
    stunned = Context("stunned", 5, player=2)

    def stun(world):
        blocker = world.add_child(InputNode())
        blocker.push_context(stunned)
        blocker.create_timer(0.5, blocker.queue_free)

    online = Online(when_the_guest_jumps(stun))
    for key, wait in [("Space", 0.2), ("KeyE", 0.6), ("KeyC", 1)]:
        online.guest.tap(key)
        online.run(wait)
    online.assert_in_step()
    assert [world.heard for world in online.worlds] == [["Jump", "Crouch"]] * 2


def test_a_menu_reaches_the_world_by_triggering_an_action():
    online = Online(when_the_guest_jumps(lambda world: None))
    online.guest.add(Menu("Shop", [MenuItem("Buy", lambda: online.guest.system.trigger("Interact"), closes=True)]))
    online.run(0.2).guest.tap("Enter")
    online.run().assert_in_step()
    assert [world.heard for world in online.worlds] == [["Interact"]] * 2


def test_what_a_wrong_guess_made_connected_or_grouped_is_gone():
    class Guessing(World):
        rang = Signal()

        def on_ready(self):
            self.rings, self.holder, self.pool = 0, self.add_child(Watcher(2, lambda action: None)), [InputNode()]

        def on_fixed_update(self, delta_time):
            super().on_fixed_update(delta_time)
            self.rang.emit()
            if self.holder.input.pressed("Jump"):
                self.add_child(InputNode()).add_to_group("made")
                self.rang.connect(functools.partial(self.ring))
                if self.pool:
                    self.add_child(self.pool.pop())

        def ring(self):
            self.rings += 1

    online = Online(Guessing)
    online.guest.press("Space")
    online.run(0.5).guest.release("Space")
    online.run().assert_in_step()
    made = [len(world.get_nodes_in_group("made")) for world in online.worlds]
    assert made[0] == made[1] and 28 <= made[0] <= 32


def test_random_is_the_matchs_own_and_the_games_is_left_alone():
    class Dice(World):
        def on_ready(self):
            self.rolls = [random.random()]

        def on_fixed_update(self, delta_time):
            self.rolls.append(random.random())

    random.seed(7)
    expected = random.random()
    random.seed(7)
    online = Online(Dice).mash(1)
    assert (
        online.worlds[0].rolls[:100] == online.worlds[1].rolls[:100] and len(set(online.worlds[0].rolls[:100])) == 100
    )
    assert random.random() == expected


def test_a_desync_names_the_node_and_the_attribute(caplog):
    online = Online(Arena)
    for _ in range(40):  # a rollback would undo it
        online.worlds[1].heroes[0].readied = 7
        online.run(0.05)
    online.run(2)
    assert [match.status for match in online.matches] == [SessionStatus.DESYNCED] * 2
    assert all("Arena/Hero.readied is" in match.problem for match in online.matches)
    assert any(record.levelno == logging.ERROR and "sync_test" in record.message for record in caplog.records)


def test_a_levels_tiles_roll_back_and_the_first_one_hit_is_the_same_everywhere():
    class Level(World):
        def on_ready(self):
            self.walls, self.drill = arcade.SpriteList(use_spatial_hash=True), arcade.SpriteSolidColor(400, 400)
            self.walls.extend([arcade.SpriteSolidColor(8, 8, 10 * x, 10 * y) for x in range(12) for y in range(12)])

        def on_fixed_update(self, delta_time):
            if self.input.player(2).pressed("Jump"):
                arcade.check_for_collision_with_list(self.drill, self.walls)[0].remove_from_sprite_lists()

    online = Online(Level)
    online.guest.press("Space")
    online.run(0.5).guest.release("Space")
    online.run().assert_in_step()
    here, there = ([wall.position for wall in world.walls] for world in online.worlds)
    assert here == there and 110 < len(here) < 120
    online.worlds[0].walls[5].center_x += 1
    assert "Level.walls.positions" in online.run(3).matches[1].problem


def test_what_cannot_be_saved_is_named_with_the_cure():
    class Scripted(World):
        def on_ready(self):
            self.add_child(InputNode()).script = {"steps": (each for each in range(9))}

    game = Playtest(arena_map())
    game.add(Match.sync_test(Scripted))
    with pytest.raises(TypeError, match=r"Scripted/InputNode\.script.*generator.*save_state.*load_state"):
        game.run(ticks=2)


def test_a_physics_space_goes_online_with_save_state_and_load_state():
    pymunk = pytest.importorskip("pymunk")

    class Falling(World):
        def on_ready(self):
            self.space, self.body = pymunk.Space(), pymunk.Body(1, 1)
            self.space.gravity = (0, -10)
            self.space.add(self.body)

        def on_fixed_update(self, delta_time):
            if self.input.just_pressed("Jump"):
                self.body.velocity = (0, 20)
            self.space.step(delta_time)

    class Saved(Falling):
        def save_state(self):
            return tuple(self.body.position), tuple(self.body.velocity)

        def load_state(self, state):
            self.body.position, self.body.velocity = state

    online = Online(Saved).mash(2).run()
    online.assert_in_step()
    assert online.worlds[1].body.position.y > 0
    game = Playtest(arena_map())
    game.add(Match.sync_test(Falling))
    with pytest.raises(TypeError, match=r"Falling\.space.*save_state"):
        game.run(ticks=2)


def test_the_sync_test_passes_the_arena_and_names_what_depends_on_a_global():
    game = Playtest(arena_map())
    match = game.add(Match.sync_test(Arena))
    game.mash(3)
    assert match.world.ticks >= 179 and match.world.heroes[0].shots
    counter = iter(range(1000))

    class Leaky(World):
        def on_fixed_update(self, delta_time):
            self.bag = {"coins": [next(counter)]}

    game.add(Match.sync_test(Leaky))
    with pytest.raises(SyncError, match=r"Leaky\.bag\['coins'\]\[0\]"):
        game.run(ticks=3)


def test_the_screens_nodes_are_local():
    class Hud(InputNode):
        screen_space, ticks = True, 0

        def on_fixed_update(self, delta_time):
            self.ticks += 1
            self.luck = random.random()

    class Shown(Arena):
        def on_ready(self):
            super().on_ready()
            self.hud = self.add_child(Hud())

    online = Online(Shown)
    before = online.worlds[0].hud.ticks, online.host.ticks
    online.mash(2).run().assert_in_step()
    assert online.worlds[0].hud.ticks - before[0] == online.host.ticks - before[1]


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.add_child(InputNode()),
        lambda world: world.heroes[0].queue_free(),
        lambda world: world.heroes[0].drive(),
        lambda world: world.heroes[0].input.consume("Jump"),
        lambda world: world.heroes[0].input.set_facing(-1),
        lambda world: world.heroes[0].push_context(Context("mine", 3)),
        lambda world: world.find_child(Timer).stop(),
    ],
)
def test_changing_the_world_from_one_machine_raises_with_the_cure(change):
    online = Online(Arena)
    with pytest.raises(RuntimeError, match=r"one machine only.*on_fixed_update"):
        change(online.worlds[0])
    online.run().assert_in_step()


def test_a_pointer_node_in_the_world_is_refused_with_the_cure():
    class Card(PointerNode, arcade.SpriteSolidColor):
        pass

    class Table(World):
        def on_ready(self):
            self.add_child(Card(9, 9))

    with pytest.raises(TypeError, match=r"Card is a PointerNode.*Cursor\(\)"):
        Playtest(arena_map()).add(Match.sync_test(Table))


def test_a_player_who_holds_up_the_match_is_named_and_then_left_behind():
    online = Online(Arena, players=3)
    online.games.pop()
    online.run(1)
    assert [match.waiting_for for match in online.matches[:2]] == [[3], [3]]
    online.matches.pop()
    online.run(7).mash(1).run().assert_in_step()
    assert [match.waiting_for for match in online.matches] == [[], []]


def test_a_rematch_makes_a_new_world_when_both_have_asked():
    online, ended = Online(ends_after(100)), []
    online.matches[1].ended.connect(lambda: ended.append(online.matches[1].result[0]))
    first = online.run(2).worlds
    online.matches[0].rematch()
    assert online.run().worlds == first and ended == [100]
    online.matches[1].rematch()
    online.run(1.2).assert_in_step()
    assert all(new is not old and 0 < new.ticks < 100 for new, old in zip(online.worlds, first, strict=True))
    assert first[0].parent is None and online.matches[1].result is None


def test_leaving_tells_the_other_player_and_local_play_goes_on():
    online, ended = Online(Arena), []
    online.matches[0].ended.connect(lambda: ended.append(online.matches[0].problem))
    online.matches[1].queue_free()
    online.run()
    assert len(ended) == 1 and "left" in ended[0]
    arena = online.guest.add(Arena([1]))
    online.guest.tap("Space").run(ticks=2)
    assert arena.heroes[0].shots == 1 and online.guest.input.hint("Jump") == "Space"


def test_the_host_can_start_with_those_who_have_come():
    network, host, guest = Network(), Playtest(arena_map()), Playtest(arena_map())
    hosted = host.add(Match.host(Arena, ADDRESS, players=4, code=CODE, network=network))
    joined = guest.add(Match.join(Arena, ADDRESS, code=CODE, network=network))
    network.run(host, guest)
    assert (hosted.joined, hosted.world) == (2, None)
    hosted.start()
    network.run(host, guest)
    assert hosted.world.players == joined.world.players == [1, 2]


def test_a_replay_never_goes_online(tmp_path):
    game = Playtest(arena_map())
    game.run(ticks=5)._game.save_recording(tmp_path / "a.floprec")
    network, host = Network(), Playtest(arena_map())
    hosted = host.add(Match.host(Arena, ADDRESS, code=CODE, network=network))
    replay = Playtest.replay(tmp_path / "a.floprec")
    match = replay.add(Match.join(Arena, ADDRESS, code=CODE, network=network))
    network.run(host, replay)
    assert (match.status, match.problem, hosted.joined) == (SessionStatus.REFUSED, "A replay cannot go online.", 1)


def test_mistakes_are_named_before_a_port_is_opened():
    with pytest.raises(TypeError, match=r"takes Arena and not Arena\(\.\.\.\)"):
        Match.host(Arena([1]), ADDRESS, code=CODE)
    with pytest.raises(ValueError, match="max_rollback"):
        Match.host(Arena, ADDRESS, code=CODE, max_rollback=0)


@pytest.mark.long
def test_four_players_on_a_bad_link_with_menus_rebinds_and_lost_pads_end_10000_ticks_equal():
    online, chance = Online(ends_after(10_000), 4, lag=0.05, jitter=0.04, loss=0.1, seed=3), random.Random(5)
    pausers, menus = [game.add(Pauser()) for game in online.games], 0
    for game in online.games:
        game.plug()
    for second in range(400):
        if all(match.result for match in online.matches):
            break
        game = chance.choice(online.games)
        game.system.set_binding("Jump", 0, Binding(chance.choice(["Space", "KeyE"])))
        if second % 3:
            game.tap("Escape")
        else:
            game.press("Pad:South").unplug()
        online.run(0.1)
        menus += sum(bool(each.find_child(Menu)) for each in pausers)
        online.mash(0.9, second)
        if not second % 3:
            game.plug()
    results = [match.result for match in online.matches]
    assert [match.problem for match in online.matches] == [None] * 4 and menus > 50
    assert results[0][0] == 10_000 and results == [results[0]] * 4 and min(results[0][2]) > 20


def test_a_hud_that_hears_a_signal_is_never_left_with_a_wrong_guess():
    class Hud(InputNode):
        screen_space, heard = True, ()

        def show(self, score):
            self.heard += (score,)

    class Counting(World):
        changed, score = Signal(), 0

        def on_ready(self):
            self.changed.connect(self.add_child(Hud()).show)

        def on_fixed_update(self, delta_time):
            if self.input.player(2).pressed("Jump"):
                self.score += 1
                self.changed.emit(self.score)

    online = Online(Counting)
    online.guest.press("Space")
    online.run(0.5).guest.release("Space")
    online.run().assert_in_step()
    assert online.matches[0].session.rollbacks and online.worlds[0].score > 25
    assert [world.find_child(Hud).heard for world in online.worlds] == [(*range(1, online.worlds[0].score + 1),)] * 2


class Timed(World):
    def __init__(self, players):
        self.clock = self.add_child(Timer(self.match.settings["seconds"]))


def test_everyone_plays_by_the_hosts_settings_also_on_a_bad_link():
    network, games = Network(loss=0.3), [Playtest(arena_map()) for _ in range(2)]
    settings = {"seconds": 60, "teams": ("Åsa", "王")}
    host = games[0].add(Match.host(Timed, ADDRESS, code=CODE, settings=settings, network=network))
    guest = games[1].add(Match.join(Timed, ADDRESS, code=CODE, network=network))
    network.run(*games, seconds=4)
    assert host.settings == guest.settings == {"seconds": 60, "teams": ["Åsa", "王"]}
    assert 55 < guest.world.clock.time_left < 60 and (host.problem, guest.problem) == (None, None)
    assert Playtest(arena_map()).add(Match.sync_test(Timed, settings=settings)).world.clock.time_left == 60


@pytest.mark.parametrize(
    ("settings", "said"), [({"hero": World}, "numbers, text and lists"), ({"map": "x" * 900}, "may take 800")]
)
def test_settings_that_cannot_be_sent_are_refused_at_once(settings, said):
    with pytest.raises((TypeError, ValueError), match=said):
        Match.host(World, ADDRESS, code=CODE, settings=settings, network=Network())


def test_a_desync_in_a_timer_is_named_in_plain_words():
    def lasting(seconds):
        return type("Duel", (World,), {"on_ready": lambda self: self.add_child(Timer(seconds))})

    assert "Duel/Timer.left is" in Online([lasting(60), lasting(30)]).run().matches[0].problem

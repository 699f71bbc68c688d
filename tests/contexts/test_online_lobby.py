"""Hosting, joining, playing and leaving through an OnlineLobby, by keyboard and by pad."""

import re
import socket

import arcade
import pytest
from arena import Arena, Pauser, arena_map

from floptle_arcade import GameplayView, InputMap, InputNode, Menu, MenuView, OnlineLobby, SessionStatus, Widget
from floptle_arcade.contexts.match_notices import MatchNotices
from floptle_arcade.testing import Network, Playtest

KEYS = {
    "down": "ArrowDown",
    "right": "ArrowRight",
    "confirm": "Enter",
    "cancel": "Escape",
    "pause": "Escape",
    "jump": "Space",
}
PAD = {
    "down": "Pad:DPadDown",
    "right": "Pad:DPadRight",
    "confirm": "Pad:South",
    "cancel": "Pad:East",
    "pause": "Pad:Start",
    "jump": "Pad:South",
}


class Duel(Arena):
    """The first to fire three shots wins."""

    def __init__(self, players):
        super().__init__(players, has_rival=False)

    def on_fixed_update(self, delta_time):
        super().on_fixed_update(delta_time)
        for hero in self.heroes:
            if hero.shots == 3:
                self.match.finish(f"Player {hero.player_number} wins")


def below(node):
    for child in node.children:
        yield child
        yield from below(child)


class Player:
    """Someone at one machine, who reads its screen and has only these controls."""

    def __init__(self, friends, game, lobby):
        self.friends, self.game, self.lobby, self.controls = friends, game, lobby, friends.controls

    @property
    def screen(self):
        return next((each for each in reversed(list(below(self.game.view))) if isinstance(each, Widget)), None)

    @property
    def labels(self):
        return [item.label for item in self.screen.items if item.enabled]

    @property
    def notices(self):
        return [line for each in below(self.game.view) if isinstance(each, MatchNotices) for line in each.lines]

    @property
    def match(self):
        return self.lobby.current_match

    @property
    def shots(self):
        return [hero.shots for hero in self.match.world.heroes]

    def press(self, what, wait=0.05):
        self.game.tap(self.controls.get(what, what))
        self.friends.wait(wait)
        return self

    def go_to(self, label):
        assert label in self.labels
        for _ in self.screen.items:
            if self.screen.items[self.screen.selected].label != label:
                self.press("down")
        return self

    def choose(self, *labels):
        for label in labels:
            self.go_to(label).press("confirm")
        return self

    def fill_in(self, label, text):
        self.choose(label)
        if not self.friends.spells:
            self.game.type(text)
            return self.press("Enter")
        for letter in text:
            if not self.find_key(letter):
                assert self.find_key("!?#") and self.press("confirm").find_key(letter)
            self.press("confirm")
        assert self.find_key("Done")
        return self.press("confirm")

    def find_key(self, label):
        keyboard = self.screen
        row = next((row for row in keyboard._keys() if label in [key.label for key in row]), None)
        for _ in range(30 if row else 0):
            if keyboard.key.label == label:
                return True
            self.press("right" if keyboard.key in row else "down", 0.02)
        return False

    def host(self):
        self.choose("Host a game")
        return self.screen.addresses[0], self.screen.code

    def join(self, address, code):
        self.choose("Join a game").fill_in("Address", address).fill_in("Code", code).choose("Join")
        self.friends.wait(1.5)
        return self

    def win(self):
        for _ in range(3):
            self.press("jump", 0.2)
        self.friends.wait(1.2)


class Friends:
    def __init__(self, controls):
        self.controls, self.network, self.players = controls, Network(lag=0.03), []
        self.spells = False  # on the screen's keyboard, which is slow

    def arrive(self, world=Duel, seats=2, game=None, add=True, **options):
        game = game or Playtest(arena_map(seats))
        player = Player(self, game, OnlineLobby(world, **{"network": self.network} | options))
        if self.controls is PAD:
            game.plug()
        if add:
            game.add(player.lobby)
        self.players.append(player)
        self.wait(0.1)
        return player

    def play(self, count=2, world=Duel, **options):
        host, *guests = [self.arrive(world, count, players=count, **options) for _ in range(count)]
        invitation = host.host()
        return [host, *(guest.join(*invitation) for guest in guests)]

    def wait(self, seconds, without=None):
        self.network.run(*(each.game for each in self.players if each is not without), seconds=seconds)


def meeting(controls):
    friends = Friends(controls)
    yield friends
    for player in friends.players:
        if player.match:
            player.match.close()


@pytest.fixture(params=[KEYS, PAD], ids=["keyboard", "pad"])
def friends(request):
    yield from meeting(request.param)


@pytest.fixture
def typists():
    yield from meeting(KEYS)


@pytest.fixture
def sockets(monkeypatch):
    """Every real one that is made."""
    made, init = [], socket.socket.__init__
    monkeypatch.setattr(socket.socket, "__init__", lambda self, *a, **k: (made.append(self), init(self, *a, **k))[1])
    return made


def test_two_friends_meet_play_have_a_rematch_and_leave(friends):
    rounds, friends.spells = [], friends.controls is PAD
    host, guest = friends.play(on_start=lambda match: rounds.append(match.player))
    assert (host.screen, guest.screen, sorted(rounds)) == (None, None, [1, 2])
    guest.win()
    assert host.screen.title == guest.screen.title == "Player 2 wins"
    host.choose("Rematch")
    friends.wait(1)
    assert host.screen.text == "Waiting for the others to choose Rematch."
    guest.choose("Rematch")
    friends.wait(1)
    assert (host.screen, guest.screen, host.shots, guest.shots, len(rounds)) == (None, None, [0, 0], [0, 0], 4)
    host.win()
    guest.choose("Leave")
    friends.wait(1)
    assert (host.screen.title, host.screen.text, host.labels) == (
        "Player 1 wins",
        "The other player has left.",
        ["Leave"],
    )
    host.choose("Leave")
    for player in (host, guest):
        assert player.screen is player.lobby and player.match is None and player.game.view.children == (player.lobby,)


def test_a_wrong_code_is_refused_and_can_be_put_right_while_the_host_waits_on(friends):
    friends.spells = friends.controls is PAD
    host, guest = friends.arrive(), friends.arrive()
    address, code = host.host()
    guest.join(address, code[:-1])
    assert (guest.screen.title, guest.screen.text) == ("Could not join", "That is not the host's code.")
    assert host.screen.title == "Waiting for players: 1 of 2"
    guest.choose("Back").fill_in("Code", code[-1].upper() if friends.controls is KEYS else code[-1]).choose("Join")
    friends.wait(1)
    assert host.match.status is guest.match.status is SessionStatus.RUNNING


@pytest.mark.parametrize(
    ("address", "code", "words"),
    [
        ("", "", "Type the address and the code"),
        ("1.2.3", "bcd", "That is not an address"),
        ("1.2.3.4:0", "bcd", "That is not an address"),
        ("127.0.0.1", "-", "That is not the host's code"),
    ],
)
def test_what_is_no_address_or_no_code_is_named(friends, address, code, words):
    friends.spells = friends.controls is PAD
    guest = friends.arrive().join(address, code)
    assert guest.screen.text.startswith(words) and guest.match is None
    assert guest.press("cancel").screen.title == "Join a game"


def test_a_call_that_nobody_answers_says_what_to_check(typists):
    guest = typists.arrive().join("127.0.0.1", "bcd")
    assert guest.screen.title == "Calling the host"
    typists.wait(15)
    assert guest.screen.text.startswith("No answer from 127.0.0.1.") and guest.match is None


def test_a_port_in_use_is_named_and_is_free_once_its_host_stops(friends):
    first, second = friends.arrive(), friends.arrive()
    _, code = first.host()
    second.choose("Host a game")
    assert second.screen.title == "Could not host" and "another program is using that port" in second.screen.text
    assert first.choose("Stop hosting").screen is first.lobby
    _, other = second.choose("Back").host()
    assert other != code and all(re.fullmatch("[a-z]{3}-[a-z]{3}-[a-z]{4}", each) for each in (code, other))


def test_a_guest_and_then_the_host_cancel_while_waiting(friends):
    host, guest = friends.arrive(seats=3, players=3), friends.arrive(seats=3)
    guest.join(*host.host())
    assert (host.screen.title, guest.screen.text) == ("Waiting for players: 2 of 3", "You are player 2.")
    assert guest.press("cancel", 0.5).screen is guest.lobby
    assert (host.screen.title, host.labels) == ("Waiting for players: 1 of 3", ["Stop hosting"])
    guest.choose("Join a game", "Join")
    friends.wait(1)
    assert host.press("cancel", 0.5).screen is host.lobby
    assert guest.screen.text == "The host has left."


def test_a_host_chooses_how_many_and_starts_with_fewer(friends):
    host, guest, late = (friends.arrive(seats=4) for _ in range(3))
    host.choose("Host a game").press("right", 0.3).press("right", 0.3).choose("Host")
    invitation = host.screen.addresses[0], host.screen.code
    guest.join(*invitation)
    assert host.screen.title == "Waiting for players: 2 of 4"
    host.choose("Start now")
    friends.wait(1)
    assert host.match.world.players == guest.match.world.players == [1, 2]
    assert host.shots == guest.shots == [0, 0]
    assert late.join(*invitation).screen.text == "The match has already started."


@pytest.mark.parametrize("leaver", [0, 1], ids=["host", "guest"])
def test_pause_is_a_way_out_of_a_game_with_no_menu_and_the_other_is_told(friends, leaver):
    players = friends.play()
    goes, stays = players[leaver], players[1 - leaver]
    goes.press("pause", 0.5).choose("Leave the match")
    friends.wait(1.5)
    assert goes.screen is goes.lobby and stays.labels == ["Leave"]
    assert re.fullmatch("The (host|other player) has left.", stays.screen.text)
    assert stays.press("confirm").screen is stays.lobby


def test_the_game_goes_on_under_the_menu_and_the_press_that_closes_it_does_no_more(friends):
    host, guest = friends.play()
    for way_back in ("confirm", "jump", "cancel", "pause"):
        ticks = guest.press("pause", 0.5).match.world.ticks
        assert guest.labels == ["Resume", "Leave the match"] and host.screen is None
        friends.wait(0.3)
        assert guest.match.world.ticks > ticks + 10
        guest.game.press(friends.controls[way_back])
        friends.wait(0.5)
        guest.game.release(friends.controls[way_back])
        friends.wait(0.3)
        assert (guest.screen, host.shots) == (None, [0, 0])


def test_the_press_that_starts_a_round_fires_no_shot_however_long_it_is_held(friends):
    host, guest = friends.play()
    host.win()
    for player in (host, guest):
        player.game.press(friends.controls["jump"])
    friends.wait(2)
    assert (host.screen, host.shots, guest.shots) == (None, [0, 0], [0, 0])


def test_a_player_who_is_still_firing_as_the_match_ends_chooses_nothing(friends):
    host, guest = friends.play()
    for _ in range(3):
        host.press("jump", 0.2)
    guest.press("down").press("jump").press("jump")
    friends.wait(1)
    assert (guest.press("cancel").screen.title, guest.screen.text) == ("Player 1 wins", "")


class PausingDuel(Duel):
    def on_ready(self):
        super().on_ready()
        for hero in self.heroes:
            hero.add_child(Pauser())


@pytest.mark.parametrize("is_in_the_world", [False, True])
def test_a_games_own_pause_menu_is_the_only_one(friends, is_in_the_world):
    host, guest = friends.play(world=PausingDuel if is_in_the_world else Duel)
    if not is_in_the_world:
        guest.game.add(Pauser())
    guest.press("pause", 0)
    titles = set()
    for _ in range(60):
        friends.wait(1 / 60)
        titles |= {each.title for each in below(guest.game.view) if isinstance(each, Menu)}
    assert titles == {"Paused"} and host.screen is None
    assert guest.press("pause", 1).screen is None


def test_a_games_own_menu_can_leave(typists):
    host, guest = typists.play()
    host.game.add(Menu("Paused", ["Resume"]))
    guest.game.add(Menu("Paused", [("Quit", guest.match.close)]))
    typists.wait(0.1)
    guest.choose("Quit")
    typists.wait(1)
    assert guest.screen is guest.lobby and host.screen.text == "The other player has left."
    host.lobby.leave()
    assert host.screen is host.lobby


def test_a_game_that_pauses_its_view_itself_gets_no_menu_over_it(typists):
    class Toggle(InputNode):
        process_mode = Widget.process_mode

        def on_input(self, event):
            if event.action == "Pause" and event.pressed:
                self.get_view().paused = not self.get_view().paused

    _, guest = typists.play()
    guest.game.add(Toggle())
    assert [(guest.press("pause", 1).screen, guest.game.view.paused) for _ in range(2)] == [(None, True), (None, False)]


def test_a_player_who_holds_up_the_match_is_named_while_it_lasts_and_the_others_can_leave(typists):
    host, second, third = typists.play(3)
    typists.wait(0.2, without=third)
    assert host.notices == []
    typists.wait(1, without=third)
    assert host.notices == second.notices == ["Waiting for player 3"]
    typists.wait(2)
    assert host.notices == second.notices == third.notices == []
    typists.wait(0.5, without=third)
    second.game.tap("Escape")
    typists.wait(0.5, without=third)
    assert "Leave the match" in second.labels


def test_a_player_who_slows_the_match_by_many_short_waits_is_named_too(typists):
    host, guest = typists.play()
    for _ in range(30):
        typists.wait(0.05, without=guest)
        typists.wait(0.05)
    assert host.notices == ["Waiting for player 2"]


def test_a_poor_link_names_nobody(typists):
    host, guest = typists.play()
    typists.network.lag, typists.network.jitter, typists.network.loss = 0.06, 0.03, 0.05
    for _ in range(50):
        typists.wait(0.1)
        assert host.notices == guest.notices == []


def test_two_play_on_when_the_third_has_left_and_have_a_rematch(typists):
    host, second, third = typists.play(3)
    second.press("pause", 0.5).choose("Leave the match")
    typists.wait(1)
    assert host.notices == third.notices == ["Player 2 has left"] and host.screen is None
    typists.wait(4)
    assert host.notices == []
    third.win()
    host.choose("Rematch"), third.choose("Rematch")
    typists.wait(1)
    assert (third.match.player, third.shots, third.notices) == (2, [0, 0], [])


def test_a_lost_connection_ends_the_match_with_the_reason(typists):
    host, guest = typists.play()
    typists.network.loss = 1
    typists.wait(7)
    for player in (host, guest):
        assert "Nothing has come from the other player" in player.screen.text and player.labels == ["Leave"]


def test_nothing_listens_until_the_player_hosts_and_nothing_does_afterwards(friends, sockets):
    host = friends.arrive(network=None, address="127.0.0.1:0")
    host.choose("Join a game").press("cancel")
    assert sockets == []
    address, _ = host.host()
    assert [":".join(map(str, each.getsockname())) for each in sockets] == [address]
    host.press("cancel")
    assert [each.fileno() for each in sockets] == [-1]


def test_a_playtest_with_no_network_calls_no_other_machine(typists, monkeypatch):
    calls = []
    monkeypatch.setattr(socket, "socket", lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: calls.append(arguments))
    guest = typists.arrive(network=None).join("friend.invalid", "bcd")
    assert guest.screen.text.startswith("A Playtest joins only 127.0.0.1") and calls == []


@pytest.mark.parametrize("who", [0, 1], ids=["host", "guest"])
def test_a_replay_opens_no_socket(typists, sockets, tmp_path, who):
    player = typists.arrive()
    player.join("127.0.0.1", "bcd") if who else player.host()
    player.game._game.save_recording(tmp_path / "a.floprec")
    sockets.clear()
    replay = Playtest.replay(tmp_path / "a.floprec")
    lobby = replay.add(OnlineLobby(Duel))
    assert Player(typists, replay.run(), lobby).screen.text == "A replay cannot go online."
    assert sockets == []


def test_a_lobby_in_a_menu_steps_aside_with_it_and_comes_back(friends):
    host, guest = friends.arrive(add=False), friends.arrive()
    title = host.game.add(Menu("Duel", [("Online", host.lobby), "Quit"], closable=False))
    friends.wait(0.1)
    guest.join(*host.choose("Online").host())
    assert host.match.parent is host.game.view and not title.is_open
    host.win()
    assert host.choose("Leave", "Back").screen is title


class Title(MenuView):
    def __init__(self, lobby):
        super().__init__(arena_map(2))
        self.menu = self.add_child(Menu("Duel", [("Online", lobby), "Quit"], closable=False))


@pytest.fixture
def at_the_title(display, friends):
    window, lobby = arcade.Window(320, 240), OnlineLobby(Duel, network=friends.network)
    window.show_view(Title(lobby))
    with Playtest(window=window) as game:
        player = friends.arrive(game=game, add=False)
        player.lobby = lobby
        yield player
    window.close()


def test_from_a_title_screen_the_match_gets_a_view_of_its_own(friends, at_the_title):
    guest, title, host = at_the_title, at_the_title.game.view, friends.arrive()
    address, code = host.host()
    guest.choose("Online").join(address, code[:-1])
    assert guest.game.view is title and guest.screen.title == "Could not join"
    guest.choose("Back").fill_in("Code", code[-1]).choose("Join")
    friends.wait(1)
    assert type(guest.game.view) is GameplayView and guest.match.parent is guest.game.view
    guest.win()
    assert host.screen.title == "Player 2 wins"
    assert guest.choose("Leave").screen is guest.lobby and guest.game.view is title
    assert guest.choose("Back").screen is title.menu


def test_a_game_that_shows_its_title_again_has_left_the_match(friends, at_the_title):
    host, title, guest = at_the_title, at_the_title.game.view, friends.arrive()
    guest.join(*host.choose("Online").host())
    host.game.window.show_view(title)
    friends.wait(1)
    assert (host.screen, host.match, guest.labels) == (host.lobby, None, ["Leave"])


@pytest.mark.parametrize(
    ("options", "words"),
    [({"players": 5}, "from 2 to 4"), ({"address": "a b"}, "not an address"), ({"on_start": 1}, "must be a function")],
)
def test_a_mistake_is_named_as_the_lobby_is_made(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        OnlineLobby(Duel, **options)


def test_a_map_for_one_player_is_named():
    with pytest.raises(ValueError, match=r"InputMap.starter\(players=2\)"):
        Playtest(InputMap.starter()).add(OnlineLobby(Duel))

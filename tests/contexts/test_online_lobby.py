"""Hosting, joining, playing and leaving through an OnlineLobby, by keyboard and by pad."""

import socket

import pytest
from arena import Arena, arena_map

from floptle_arcade import OnlineLobby, Widget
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
        if self.controls is KEYS:
            self.game.type(text)
            return self.press("confirm")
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
    rounds = []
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

"""OnlineLobby: the menus that make a Match, as its host or as a guest. match_screens.py takes over from there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from floptle_arcade.contexts.match_screens import MatchScreens
from floptle_arcade.contexts.stock import MENU, GameplayView
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuChoice, MenuItem, MenuText
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.errors import brief
from floptle_arcade.events.loop import playtest_loop
from floptle_arcade.netplay.handshake import version_bytes
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.room import new_code
from floptle_arcade.netplay.signing import key_of
from floptle_arcade.netplay.udp import Address
from floptle_arcade.nodes.match import Match, pack_settings
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.view import InputView
from floptle_arcade.ui.style import Style

_ALL_INTERFACES, _LOOPBACK = "0.0.0.0", "127.0.0.1"
_LONGEST_ADDRESS, _LONGEST_CODE = 260, 64
_MOST_PLAYERS = 4


class OnlineLobby(Menu):
    """Hosts or joins a Match of `make_world`. Add it to a View, or make it a Menu item's action.

    The match is played in that View, or in a new one if that is a MenuView. The lobby shows who has joined, calls
    `on_start(match)` as each round begins, offers a rematch at its end, and comes back when the player leaves.

    With no `players`, the host chooses how many. `address` is where hosting listens: by default port 47474 of every
    interface. A Playtest with no `network` stays on this machine, and a replay opens no socket. If the View begins with
    the lobby, Cancel closes it only if there is an `on_cancel` to call. `settings` is read when the player hosts, and
    is then `match.settings` on every machine.
    """

    def __init__(
        self,
        make_world: Callable[[list[int]], InputNode],
        *,
        players: int | None = None,
        address: str | None = None,
        settings: Mapping[str, object] | None = None,
        game_version: str = "",
        network: Any = None,
        on_start: Callable[[Match], object] | None = None,
        on_cancel: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        if not callable(make_world):
            raise TypeError(
                f"OnlineLobby takes the world's class, not {brief(make_world)}. Pass `Arena`, not `Arena()`."
            )
        for name, callback in (("on_start", on_start), ("on_cancel", on_cancel)):
            if not (callback is None or callable(callback)):
                raise TypeError(f"{name} must be a function. Pass `self.play`, not `self.play()`.")
        if players is not None and (type(players) is not int or not 2 <= players <= _MOST_PLAYERS):
            raise ValueError(f"players must be a whole number from 2 to {_MOST_PLAYERS}, not {brief(players)}.")
        if not isinstance(address, str | None):
            raise TypeError(f'address must be text, such as "0.0.0.0:47474", not {brief(address)}.')
        if not isinstance(game_version, str):
            raise TypeError(f'game_version must be text, such as "1.2", not {brief(game_version)}.')
        if address is not None:
            Address.parse(address)  # so that a mistake is found before a player chooses to host
        version_bytes(game_version)
        pack_settings(settings)
        super().__init__("", [], style=style)
        self.__make_world, self.__players, self.__address = make_world, players, address
        self.__options: dict[str, Any] = {"game_version": game_version, "network": network}
        self.__on_start, self.__on_cancel, self.__settings = on_start, on_cancel, settings
        self.__typed_address = MenuText("", max_length=_LONGEST_ADDRESS)
        self.__typed_code = MenuText("", max_length=_LONGEST_CODE)
        self.__screens: MatchScreens | None = None

    @property
    def current_match(self) -> Match | None:
        """From when the player hosts or joins, until they leave."""
        return self.__screens.shown_match if self.__screens else None

    def leave(self) -> None:
        """Leave the match, or stop waiting for it, and show the lobby again. With no match, it does nothing."""
        if self.__screens:
            self.__screens.leave()

    def on_cancel(self) -> bool | None:
        if super().on_cancel() is False:
            return False
        if self.__on_cancel:
            self.__on_cancel()
        return None

    def _node_entered(self) -> None:
        tree = self._node.home()
        most, least = tree.engine.map.players, self.__players or 2
        if most < least:
            raise ValueError(
                f"An online match needs {least} players, but the map has players: {most}. Write `players: {least},` "
                f"in input.ron, or use InputMap.starter(players={least})."
            )
        if not self.__screens:  # or else it is coming back
            is_first_screen = tree.shown_at == tree.engine.frame.passes and not isinstance(self.parent, Widget)
            self._node_closable = bool(self.__on_cancel) or not is_first_screen
            self.__build(min(most, _MOST_PLAYERS))
        super()._node_entered()

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        if self.is_open:
            self.leave()  # the game has shown its title again, in the middle of a match

    def __build(self, most: int) -> None:
        gettext = self._node.home().engine.gettext
        host: Menu | Callable[[], None] = partial(self.__host, self.__players or 2)
        if self.__players is None and most > 2:
            count = MenuChoice(gettext("Players"), range(2, most + 1))
            begin = MenuItem(gettext("Host"), lambda: self.__host(count.value))
            host = Menu(gettext("Host a game"), [count, begin, gettext("Back")])
        self.__typed_address.label, self.__typed_code.label = gettext("Address"), gettext("Code")
        join = Menu(
            gettext("Join a game"),
            [self.__typed_address, self.__typed_code, (gettext("Join"), self.__join), gettext("Back")],
            text=gettext("Ask the host for the address and the code."),
        )
        self.title = gettext("Play online")
        self.items = [MenuItem(gettext("Host a game"), host), MenuItem(gettext("Join a game"), join)]
        if self._node_closable:
            self.items.append(MenuItem(gettext("Back"), self.on_cancel))

    def __host(self, players: int) -> None:
        if self.__screens:
            return
        if self.__is_replay():
            self.__report(self._node.home().engine.gettext("A replay cannot go online."), hosting=True)
            return
        address, code = self.__address or (_LOOPBACK if self.__is_unattended() else _ALL_INTERFACES), new_code()
        match = Match.host(
            self.__make_world, address, players=players, code=code, settings=self.__settings, **self.__options
        )
        self.__hand_over(match, code)

    def __join(self) -> None:
        if self.__screens:
            return
        address, code = self.__typed_address.value.strip(), self.__typed_code.value.strip()
        if problem := self.__why_not_join(address, code):
            self.__report(problem, hosting=False)
        else:
            self.__hand_over(Match.join(self.__make_world, address, code=code, **self.__options), None)

    def __why_not_join(self, address: str, code: str) -> str | None:
        gettext = self._node.home().engine.gettext
        if self.__is_replay():  # or a recording could call anyone
            return gettext("A replay cannot go online.")
        if not (address and code):
            return gettext("Type the address and the code that are on the host's screen.")
        try:
            where = Address.parse(address)
        except ValueError:
            where = None
        if not (where and where.port):
            return gettext("That is not an address. One looks like {example}.", example="192.168.1.20")
        if self.__is_unattended() and where.host not in (_LOOPBACK, "localhost", "::1"):  # `mash` types at random
            return f"A Playtest joins only {_LOOPBACK}, unless the lobby is given a testing.Network."
        try:
            key_of(code)
        except ValueError:
            return gettext("That is not the host's code.")
        return None

    def __is_unattended(self) -> bool:
        observer = self._node.home().loop.observer
        is_test = playtest_loop(has_window=True) is not None or (observer is not None and observer.is_unattended)
        return is_test and self.__options["network"] is None

    def __is_replay(self) -> bool:
        return self._node.home().loop.is_replaying

    def __report(self, problem: str, hosting: bool) -> None:
        gettext = self._node.home().engine.gettext
        title = gettext("Could not host") if hosting else gettext("Could not join")
        self.__open_menus()[-1].add_child(Menu(title, [gettext("Back")], text=problem))
        self.play_cue("error")

    def __open_menus(self) -> list[Widget]:
        """From the first that led here, to the one on top."""
        menus: list[Widget] = [self]
        while isinstance(opener := menus[0].parent, Widget):
            menus.insert(0, opener)
        while page := next((each for each in menus[-1].children if isinstance(each, Widget)), None):
            menus.append(page)
        return menus

    def __hand_over(self, match: Match, code: str | None) -> None:
        """The menus step aside, and are put back as they were. They are not closed, so no `on_close` is called."""
        if match.status is not SessionStatus.CONNECTING:
            self.__report(match.problem or "", hosting=code is not None)
            return
        home, style = self.get_view(), self.style
        has_own_view = isinstance(home, InputView) and home.input_context == MENU
        view = GameplayView(window=home.window, background_color=home.background_color) if has_own_view else home
        menus = self.__open_menus()
        pages = menus[menus.index(self) + 1 :]
        # A title that is hidden keeps its menus, since the game may show it again by itself.
        places = [(menu.parent, menu) for menu in (pages if has_own_view else menus) if menu.parent]

        def come_back(problem: str | None) -> None:
            if has_own_view and not self.is_open:
                home.window.show_view(home)
            for parent, menu in places:
                if menu.parent is None and (problem or menu not in pages):
                    parent.add_child(menu)
            self.__screens = None
            if problem:
                self.__report(problem, hosting=code is not None)

        self.__screens = MatchScreens(match, code, style, self.__on_start, come_back)
        for parent, menu in reversed(places):
            parent.remove_child(menu)
        view.add_child(match)
        view.add_child(self.__screens)
        if has_own_view:
            view.widget_style = home.widget_style
            home.window.show_view(view)

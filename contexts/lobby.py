"""Lobby: players join, get ready and start."""

from __future__ import annotations

import math
from collections.abc import Callable

import arcade
from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.lost_pad import Dropouts, watched_by
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.fitting import fit_text
from floptle_arcade.contexts.widgets.widget import Modal, Submenu, Widget, stack_of
from floptle_arcade.errors import brief
from floptle_arcade.maps.bindings import AnyBinding, Binding
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.players.joining import Deal
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.input import Input
from floptle_arcade.ui.hinted import Hinted
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.pictures import glyph
from floptle_arcade.ui.style import Style

# Who is in a lobby, and who is ready.


class Party:
    def __init__(self, engine: Engine, least: int) -> None:
        self.least = least
        self.ready: set[int] = set()
        self.dropped: set[int] = set()  # their pad was unplugged, and nothing has taken its seat
        self._engine = engine
        self._devices: dict[int, tuple[str | None, int | None]] = {}

    @property
    def player_states(self) -> range:
        return range(1, self._engine.map.players + 1)

    @property
    def players(self) -> list[int]:
        return [player for player in self.player_states if self._engine.joining.has_device(player)]

    @property
    def can_start(self) -> bool:
        return len(self.players) >= self.least and self.ready == set(self.players)

    def look(self) -> None:
        """A seat whose device has changed is not ready."""
        hub, before = self._engine.hub, self._devices
        pads = {pad.slot: pad.id for pad in hub.pads.connected.values()}
        self._devices = {player: (pads.get(player), hub.key_sets.of(player)) for player in self.players}
        self.ready = {player for player in self.ready if self._devices.get(player) == before.get(player)}
        self.dropped |= {player for player, (pad, _) in before.items() if pad and pad not in hub.pads.connected}
        self.dropped -= self._devices.keys()


# How a lobby looks: a card for each seat.


class Cards:
    def __init__(self, modal: Modal, engine: Engine, party: Party) -> None:
        self._modal, self._engine, self._party = modal, engine, party
        self._pictures: list[tuple[arcade.Texture, Rect]] = []

    def player_at(self, point: Vec2) -> int | None:
        return next((player_state for player_state, card in self._cards().items() if card.point_in_rect(point)), None)

    def draw(self, title: str | None) -> None:
        screen, style, gettext = self._modal.screen(), self._modal.painter.style, self._engine.gettext
        unit, self._pictures = style.font_size, []
        with self._modal.painter as paint:
            paint.box(screen, style.backdrop, radius=0)
            head = XYWH(screen.x, screen.top - 3.5 * unit, screen.width - 2 * unit, 5 * unit)
            heading = gettext("Who is playing?") if title is None else paint.spell(title, self._reader(1))
            fit_text(paint, heading, head, style.text, 2, bold=True)
            for player_state, card in self._cards().items():
                self._draw_card(paint, player_state, card)
            paint.box(LBWH(0, 0, screen.width, 4 * unit), style.panel, radius=0)
            color = style.accent if self._party.can_start else style.muted
            fit_text(paint, self._advice(paint), XYWH(screen.x, 2 * unit, head.width, 4 * unit), color, 1.1)
        for texture, place in self._pictures:
            arcade.draw_texture_rect(texture, place)

    def _advice(self, paint: Painter) -> str:
        party, gettext = self._party, self._engine.gettext
        if party.can_start:
            return paint.spell(Hinted(gettext("Press {Confirm} to start")), self._reader(party.players[0]))
        if len(party.players) < party.least:
            return gettext("Players needed: {number}", number=party.least - len(party.players))
        return gettext("Waiting for everyone to be ready")

    def _cards(self) -> dict[int, Rect]:
        screen, unit, player_states = (
            self._modal.screen(),
            self._modal.painter.style.font_size,
            self._party.player_states,
        )
        rows = math.ceil(len(player_states) / 4)
        columns = math.ceil(len(player_states) / rows)
        width = min(21 * unit, (screen.width - unit) / columns)
        height = min(21 * unit, (screen.height - 11 * unit) / rows)
        left, top = screen.x - width * (columns - 1) / 2, screen.y - unit + height * (rows - 1) / 2
        places = {player_state: divmod(player_state - 1, columns) for player_state in player_states}
        return {
            player_state: XYWH(left + column * width, top - row * height, max(width - unit, 1), max(height - unit, 1))
            for player_state, (row, column) in places.items()
        }

    def _draw_card(self, paint: Painter, player_state: int, card: Rect) -> None:
        party, style, gettext, me = self._party, paint.style, self._engine.gettext, self._reader(player_state)
        joined, ready, radius = player_state in party.players, player_state in party.ready, style.corner_radius * 1.75
        zoom = max(0.6, min(1.0, card.height / (15 * style.font_size)))
        name, picture, device, state, hint = (
            XYWH(card.x, card.top - card.height * share, card.width - style.font_size, card.height * 0.2)
            for share in (0.13, 0.36, 0.56, 0.73, 0.89)
        )
        paint.box(
            XYWH(card.x, card.y, card.width + 6, card.height + 6), style.accent if ready else style.cell, radius + 3
        )
        paint.box(card, (*(style.cell if joined else style.panel)[:3], 255), radius)
        fit_text(
            paint,
            gettext("Player {number}", number=player_state),
            name,
            style.text if joined else style.muted,
            1.4 * zoom,
            True,
        )
        if not joined:
            self._show(me, self._ways_in(), picture)
            fit_text(paint, gettext("Press to join"), device, style.text, zoom)
            if player_state in party.dropped:
                fit_text(paint, gettext("Pad disconnected"), state, style.warning, zoom, bold=True)
                fit_text(paint, gettext("Plug it back in, or use another"), hint, style.muted, 0.85 * zoom)
            return
        self._show(me, self._movement(me.keys, on_pad=me.pad is not None)[:1], picture)
        fit_text(
            paint, (me.pad.name or gettext("Pad")) if me.pad else gettext("Keyboard"), device, style.muted, 0.9 * zoom
        )
        main = gettext("Ready!") if ready else paint.spell(Hinted(gettext("{Confirm} Get ready")), me)
        fit_text(paint, main, state, style.accent if ready else style.text, (1.3 if ready else 1) * zoom, bold=ready)
        back = gettext("{Cancel} Not ready") if ready else gettext("{Cancel} Leave")
        fit_text(paint, paint.spell(Hinted(back), me), hint, style.muted, 0.85 * zoom)

    def _ways_in(self) -> list[AnyBinding]:
        """A control of each device that could still join."""
        hub, confirm = self._engine.hub, self._engine.names.entries.get("Confirm")
        bindings: list[AnyBinding] = [*confirm.bindings] if confirm else []
        ways = [next((each for each in bindings if is_on_pad(each)), Binding("Pad:South"))]
        dealt = hub.key_sets.dealt
        for keys in (each for each in self._party.player_states if dealt is not None and each not in dealt.values()):
            sharers = (keys, None) if keys == 1 and not dealt else (keys,)
            own = [
                each for each in [*bindings, *self._movement(keys)] if each.player in sharers and not is_on_pad(each)
            ]
            ways += _own_first(own)[:1]
        return ways[:3]

    def _movement(self, keys: int | None, on_pad: bool = False) -> list[AnyBinding]:
        """What tells one device from another at a glance."""
        input_map = self._engine.map
        entries: list[Entry] = [*input_map.axes2, *input_map.axes1, *input_map.actions]
        bindings = [each for entry in entries for each in served(entry, keys or 1)]
        return _own_first([each for each in bindings if is_on_pad(each) == on_pad and not is_virtual(each)])

    def _show(self, me: Input, bindings: list[AnyBinding], box: Rect) -> None:
        style = self._modal.painter.style
        height = round(max(8, min(2.75 * style.font_size, box.height, 256)))
        wanted = sum(glyph(me, each, height, style=style).width + height / 3 for each in bindings)
        height = max(8, int(height * min(1, box.width / (wanted or 1))))
        textures = [glyph(me, each, height, style=style) for each in bindings]
        left = box.x - (sum(each.width + height / 3 for each in textures) - height / 3) / 2
        for texture in textures:
            self._pictures.append((texture, LBWH(round(left), round(box.y - height / 2), texture.width, height)))
            left += texture.width + height / 3

    def _reader(self, player: int) -> Input:
        return self._engine.reader(player, None)


def _own_first(bindings: list[AnyBinding]) -> list[AnyBinding]:
    """Keys that everyone shares, as a menu's often are, would make all sets of keys look alike."""
    return sorted(bindings, key=lambda each: each.player is None)


class Lobby(MenuNode, Widget, Submenu):
    """Add it to a View, or make it a Menu item's action. It pauses the View until the players start.

    It then removes itself, and calls `on_start` with their numbers. From then on a pad that drops out of play pauses
    the game with a prompt, unless `watch_pads` is False. With nobody in it, Cancel closes it if there is an `on_cancel`
    to call or a menu to go back to.
    """

    def __init__(
        self,
        on_start: Callable[[list[int]], object] | None = None,
        *,
        on_cancel: Callable[[], object] | None = None,
        min_players: int = 1,
        keyboard: bool = True,
        watch_pads: bool = True,
        title: str | None = None,
        style: Style | None = None,
    ) -> None:
        for name, callback in (("on_start", on_start), ("on_cancel", on_cancel)):
            if not (callback is None or callable(callback)):
                raise TypeError(f"{name} must be a function. Pass `self.play`, not `self.play()`.")
        if type(min_players) is not int or min_players < 1:
            raise ValueError(f"min_players must be a whole number, 1 or more, not {brief(min_players)}.")
        self._node_modal = Modal(self, style, lambda command: None, self.__each_frame, lambda point: True)
        self.__on_start, self.__on_cancel, self.__title = on_start, on_cancel, title
        self.__least, self.__keyboard, self.__watch_pads = min_players, keyboard, watch_pads
        self.__party: Party | None = None
        self.__before: Deal | None = None  # who had which device, until the players start
        self.__backed_out = False

    @property
    def players(self) -> list[int]:
        """The numbers of those who have joined."""
        return self.__party.players if self.__party else []

    @property
    def ready(self) -> list[int]:
        """The numbers of those who are ready."""
        return [player for player in self.players if self.__party and player in self.__party.ready]

    def close(self) -> None:
        """Close it without starting. Every device goes back to whoever had it."""
        self._node_modal.leave()

    def on_draw(self) -> None:
        if self.__party:
            self.__cards.draw(self.__title)

    def on_pointer_press(self, event: PointerEvent) -> bool:
        """The mouse goes with the first set of keys."""
        engine = self._node.home().engine
        player = next((player for player, keys in (engine.hub.key_sets.dealt or {}).items() if keys == 1), None)
        if event.button is MouseButton.RIGHT:
            self.__cancel([player] if player else [])
        elif event.button is MouseButton.LEFT and player:
            self.__confirm([player])
        elif event.button is MouseButton.LEFT and self.__keyboard and self.__cards.player_at(event.position):
            engine.joining.assign_keys(1, engine.joining.free_player())
        return True

    def _node_entered(self) -> None:
        tree = self._node.home()
        engine = tree.engine
        if self.__least > engine.map.players:
            raise ValueError(f"min_players is {self.__least}, but the map has players: {engine.map.players}. Raise it.")
        for modal in list(stack_of(tree).modals):
            if isinstance(modal.widget, Lobby):  # there is one set of seats
                modal.widget.close()
        if watcher := watched_by(tree):
            watcher.close()
        super()._node_entered()
        tree.pause(self._node.tree_entry, True)
        self.__party, self.__before = Party(engine, self.__least), engine.joining.deal()
        self.__cards = Cards(self._node_modal, engine, self.__party)
        self.__watcher = watcher
        if watcher:
            tree.loop.before_frame.remove(watcher)
        engine.joining.stranded = ()
        engine.joining.on_cancel.append(self.__back_out)
        engine.joining.start(self.__keyboard)

    def _node_left(self) -> None:
        super()._node_left()
        tree, party, self.__party = self._node.home(), self.__party, None
        if party:
            tree.engine.joining.on_cancel.discard(self.__back_out)
            tree.engine.joining.stop()
        if party and self.__before:
            tree.engine.joining.restore(self.__before)
            if self.__watcher:
                tree.loop.before_frame.append(self.__watcher)

    def __back_out(self) -> None:
        self.__backed_out = not self.players

    def __each_frame(self, seconds: float) -> None:
        readers = {player: self.input.player(player) for player in self._node_modal.users()}
        backed_out, self.__backed_out = self.__backed_out, False
        self.__confirm([player for player, me in readers.items() if me.just_pressed("Confirm")])
        if (cancelling := [player for player, me in readers.items() if me.just_pressed("Cancel")]) or backed_out:
            self.__cancel(cancelling)

    def __confirm(self, players: list[int]) -> None:
        if party := self.__party:
            party.look()
            if party.can_start and party.ready.intersection(players):
                self.__start(party.players)
            party.ready |= set(players) & set(party.players)

    def __cancel(self, players: list[int]) -> None:
        party = self.__party
        if party and not party.players and (self.__on_cancel or isinstance(self.parent, Submenu)):
            self.close()
            if self.__on_cancel:
                self.__on_cancel()
        elif party:
            for player in set(players) - party.ready:
                self._node.home().engine.joining.unseat(player)
            party.ready -= set(players)

    def __start(self, players: list[int]) -> None:
        tree, self.__before = self._node.home(), None
        outermost: Submenu = self
        while isinstance(outermost.parent, Submenu):  # the menus that led here
            outermost = outermost.parent
        outermost.close()
        if self.__watch_pads:
            tree.loop.before_frame.append(Dropouts(tree.engine, players, self.style))
        if self.__on_start:
            self.__on_start(list(players))

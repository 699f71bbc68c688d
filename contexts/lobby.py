"""Lobby: players join, get ready and start. The engine's joining hands out devices, and this is its screen."""

from __future__ import annotations

import math
from collections.abc import Callable

from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.lost_pad import LostPadWatcher, lobby_watcher
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.modal import Modal, stack_of
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.errors import brief
from floptle_arcade.maps.bindings import AnyBinding, Binding
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.players.joining import Assignments
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.input import Input
from floptle_arcade.ui.glyphs import glyph_for
from floptle_arcade.ui.hinted import Hinted
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style


class Lobby(MenuNode, Widget):
    """Add it to a View, or make it a Menu item's action. It pauses the View until the players start.

    It then removes itself, and calls `on_start` with their numbers. From then on a pad that drops out of play pauses
    the game with a prompt, unless `watch_pads` is False. With nobody in it, Cancel closes it if there is an `on_cancel`
    to call or a menu to go back to. To `close` it gives every device back to whoever had it.
    """

    _node_closable = False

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
        super().__init__(style=style)
        self.__style = style
        self.__on_start, self.__on_cancel, self.__title = on_start, on_cancel, title
        self.__min_players, self.__keyboard, self.__watch_pads = min_players, keyboard, watch_pads
        self.__roster: _Roster | None = None
        self.__before: Assignments | None = None  # who had which device, until the players start
        self.__backed_out = False

    @property
    def players(self) -> list[int]:
        """The numbers of those who have joined."""
        return self.__roster.players if self.__roster else []

    @property
    def ready(self) -> list[int]:
        """The numbers of those who are ready."""
        return [player for player in self.players if self.__roster and player in self.__roster.ready]

    def on_press(self, action: str, players: list[int]) -> None:
        if action == "Confirm":
            self._node_act("confirm", self.__confirm, players)
        elif action == "Cancel":
            self._node_act("cancel", self.__cancel, players)

    def on_draw(self) -> None:
        if self.__roster:
            self.__cards.draw(self.__title)

    def on_pointer_press(self, event: PointerEvent) -> bool:
        """The mouse goes with the first set of keys."""
        engine = self._node.home().engine
        player = next((player for player, keys in (engine.hub.key_sets.assigned or {}).items() if keys == 1), None)
        if event.button is MouseButton.RIGHT:
            self.on_press("Cancel", [player] if player else [])
        elif event.button is MouseButton.LEFT and player:
            self.on_press("Confirm", [player])
        elif event.button is MouseButton.LEFT and self.__keyboard and self.__cards.player_at(event.position):
            engine.joining.assign_keys(1, engine.joining.free_player())
        return True

    def _node_entered(self) -> None:
        tree = self._node.home()
        engine = tree.engine
        if self.__min_players > engine.map.players:
            raise ValueError(
                f"min_players is {self.__min_players}, but the map has players: {engine.map.players}. Raise it."
            )
        for modal in list(stack_of(tree).modals):
            if isinstance(modal.widget, Lobby):  # only one at a time can hand out devices
                modal.widget.close()
        if watcher := lobby_watcher(tree):
            watcher.close()
        super()._node_entered()
        self.__roster, self.__before = _Roster(engine, self.__min_players), engine.joining.assignments()
        self.__cards = _Cards(self._node_modal, engine, self.__roster)
        self.__watcher = watcher
        if watcher:
            tree.loop.before_frame.remove(watcher)
        engine.joining.stranded = ()
        engine.joining.on_cancel.append(self.__back_out)
        engine.joining.start(self.__keyboard)

    def _node_left(self) -> None:
        super()._node_left()
        tree, roster, self.__roster = self._node.home(), self.__roster, None
        if roster:
            tree.engine.joining.on_cancel.discard(self.__back_out)
            tree.engine.joining.stop()
        if roster and self.__before:
            tree.engine.joining.restore(self.__before)
            if self.__watcher:
                tree.loop.before_frame.append(self.__watcher)

    def __back_out(self) -> None:
        self.__backed_out = not self.players

    def _node_frame(self, seconds: float) -> None:
        backed_out, self.__backed_out = self.__backed_out, False
        if self.__roster and self.__roster.refresh():
            self.play_cue("confirm")
        if backed_out:
            self.on_press("Cancel", [])

    def __confirm(self, players: list[int]) -> bool:
        if not (roster := self.__roster):
            return False
        roster.refresh()
        newly_ready = (set(players) & set(roster.players)) - roster.ready
        if starts := roster.can_start and bool(roster.ready.intersection(players)):
            self.__start(roster.players)
        roster.ready |= newly_ready
        return starts or bool(newly_ready)

    def __cancel(self, players: list[int]) -> bool:
        roster = self.__roster
        if roster and not roster.players and (self.__on_cancel or isinstance(self.parent, Widget)):
            self.close()
            if self.__on_cancel:
                self.__on_cancel()
            return True
        if roster and (leaving := set(players) & set(roster.players)):
            for player in leaving - roster.ready:
                self._node.home().engine.joining.unassign(player)
            roster.ready -= leaving
            return True
        return False

    def __start(self, players: list[int]) -> None:
        tree, self.__before = self._node.home(), None
        outermost: Widget = self
        while isinstance(outermost.parent, Widget):  # the menus that led here
            outermost = outermost.parent
        outermost.close()
        if self.__watch_pads:
            tree.loop.before_frame.append(LostPadWatcher(tree.engine, players, self.__style))
        if self.__on_start:
            self.__on_start(list(players))


class _Roster:
    """Who is in a lobby, and who is ready."""

    def __init__(self, engine: Engine, min_players: int) -> None:
        self.min_players = min_players
        self.ready: set[int] = set()
        self.dropped: set[int] = set()  # their pad was unplugged, and nothing has taken its place
        self._engine = engine
        self._devices: dict[int, tuple[str | None, int | None]] = {}

    @property
    def numbers(self) -> range:
        """Every player of the map, joined or not."""
        return range(1, self._engine.map.players + 1)

    @property
    def players(self) -> list[int]:
        return [player for player in self.numbers if self._engine.joining.has_device(player)]

    @property
    def can_start(self) -> bool:
        return len(self.players) >= self.min_players and self.ready == set(self.players)

    def refresh(self) -> bool:
        """A player whose device has changed is not ready. True if someone has joined."""
        hub, before = self._engine.hub, self._devices
        pads = {pad.slot: pad.id for pad in hub.pads.connected.values()}
        self._devices = {player: (pads.get(player), hub.key_sets.of(player)) for player in self.players}
        self.ready = {player for player in self.ready if self._devices.get(player) == before.get(player)}
        self.dropped |= {player for player, (pad, _) in before.items() if pad and pad not in hub.pads.connected}
        self.dropped -= self._devices.keys()
        return bool(self._devices.keys() - before.keys())


class _Cards:
    """How a lobby looks: a card for each player."""

    def __init__(self, modal: Modal, engine: Engine, roster: _Roster) -> None:
        self._modal, self._engine, self._roster = modal, engine, roster

    def player_at(self, point: Vec2) -> int | None:
        return next((player for player, card in self._cards().items() if card.point_in_rect(point)), None)

    def draw(self, title: str | None) -> None:
        screen, style, gettext = self._modal.screen(), self._modal.painter.style, self._engine.gettext
        unit = style.font_size
        with self._modal.painter as paint:
            paint.box(screen, style.backdrop, radius=0)
            head = XYWH(screen.x, screen.top - 3.5 * unit, screen.width - 2 * unit, 5 * unit)
            heading = gettext("Who is playing?") if title is None else paint.with_glyphs(title, self._reader(1))
            paint.text_box(heading, head, style.text, 2, bold=True)
            for player, card in self._cards().items():
                self._draw_card(paint, player, card)
            foot = LBWH(0, 0, screen.width, 4 * unit)
            paint.box(foot, style.panel, radius=0)
            if style.panel_texture:
                paint.panel(foot)
            color = style.accent if self._roster.can_start else style.muted
            paint.text_box(self._advice(paint), XYWH(screen.x, 2 * unit, head.width, 4 * unit), color, 1.1)

    def _advice(self, paint: Painter) -> str:
        roster, gettext = self._roster, self._engine.gettext
        if roster.can_start:
            return paint.with_glyphs(Hinted(gettext("Press {Confirm} to start")), self._reader(roster.players[0]))
        if len(roster.players) < roster.min_players:
            return gettext("Players needed: {number}", number=roster.min_players - len(roster.players))
        return gettext("Waiting for everyone to be ready")

    def _cards(self) -> dict[int, Rect]:
        screen, unit, numbers = self._modal.screen(), self._modal.painter.style.font_size, self._roster.numbers
        rows = math.ceil(len(numbers) / 4)
        columns = math.ceil(len(numbers) / rows)
        width = min(21 * unit, (screen.width - unit) / columns)
        height = min(21 * unit, (screen.height - 11 * unit) / rows)
        left, top = screen.x - width * (columns - 1) / 2, screen.y - unit + height * (rows - 1) / 2
        places = {player: divmod(player - 1, columns) for player in numbers}
        return {
            player: XYWH(left + column * width, top - row * height, max(width - unit, 1), max(height - unit, 1))
            for player, (row, column) in places.items()
        }

    def _draw_card(self, paint: Painter, player: int, card: Rect) -> None:
        roster, style, gettext, me = self._roster, paint.style, self._engine.gettext, self._reader(player)
        joined, ready = player in roster.players, player in roster.ready
        zoom = max(0.6, min(1.0, card.height / (15 * style.font_size)))
        is_low = card.height < 7 * style.font_size  # so it has room for only one of the last three
        name, picture, device, state, hint = (
            XYWH(card.x, card.top - card.height * share, card.width - style.font_size / 2, card.height * 0.2)
            for share in ((0.2, 0.5, 0.8, 0.8, 0.8) if is_low else (0.13, 0.36, 0.56, 0.73, 0.89))
        )
        paint.panel(card, style.accent if ready else style.cell, (*(style.cell if joined else style.panel)[:3], 255))
        title = gettext("Player {number}", number=player)
        paint.text_box(title, name, style.text if joined else style.muted, 1.4 * zoom, bold=True)
        if not joined:
            self._draw_glyphs(paint, me, self._ways_in(), picture)
            if not (is_low and player in roster.dropped):
                paint.text_box(gettext("Press to join"), device, style.text, zoom)
            if player in roster.dropped:
                paint.text_box(gettext("Pad disconnected"), state, style.warning, zoom, bold=True)
            if player in roster.dropped and not is_low:
                paint.text_box(gettext("Plug it back in, or use another"), hint, style.muted, 0.85 * zoom)
            return
        self._draw_glyphs(paint, me, self._movement(me.keys, on_pad=me.pad is not None)[:1], picture)
        main = gettext("Ready!") if ready else paint.with_glyphs(Hinted(gettext("{Confirm} Get ready")), me)
        paint.text_box(main, state, style.accent if ready else style.text, (1.3 if ready else 1) * zoom, bold=ready)
        if not is_low:
            held = (me.pad.name or gettext("Pad")) if me.pad else gettext("Keyboard")
            paint.text_box(held, device, style.muted, 0.9 * zoom)
            back = gettext("{Cancel} Not ready") if ready else gettext("{Cancel} Leave")
            paint.text_box(paint.with_glyphs(Hinted(back), me), hint, style.muted, 0.85 * zoom)

    def _ways_in(self) -> list[AnyBinding]:
        """A control of each device that could still join."""
        hub, confirm = self._engine.hub, self._engine.names.entries.get("Confirm")
        bindings: list[AnyBinding] = [*confirm.bindings] if confirm else []
        ways = [next((each for each in bindings if is_on_pad(each)), Binding("Pad:South"))]
        dealt = hub.key_sets.assigned
        for keys in (each for each in self._roster.numbers if dealt is not None and each not in dealt.values()):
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

    def _draw_glyphs(self, paint: Painter, me: Input, bindings: list[AnyBinding], box: Rect) -> None:
        glyphs, height = [glyph_for(me, each) for each in bindings], min(2.75 * paint.style.font_size, box.height)

        def width() -> float:
            return sum(paint.glyph_width(each, height) + height / 3 for each in glyphs) - height / 3

        height *= min(1, box.width / max(1, width()))
        left = box.x - width() / 2
        for each in glyphs:
            paint.glyph(each, left, box.y, height)
            left += paint.glyph_width(each, height) + height / 3

    def _reader(self, player: int) -> Input:
        return self._engine.reader(player, None)


def _own_first(bindings: list[AnyBinding]) -> list[AnyBinding]:
    """Keys that everyone shares, as a menu's often are, would make all sets of keys look alike."""
    return sorted(bindings, key=lambda each: each.player is None)

"""How a lobby looks: a card for each seat."""

from __future__ import annotations

import math

import arcade
from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.contexts.lobby.party import Party
from floptle_arcade.contexts.modal import Modal
from floptle_arcade.domains.engine import Engine
from floptle_arcade.domains.input import Input
from floptle_arcade.maps.bindings import AnyBinding, Binding
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.ui.hinted import Hinted
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.pictures import glyph


class Cards:
    def __init__(self, modal: Modal, engine: Engine, party: Party) -> None:
        self._modal, self._engine, self._party = modal, engine, party
        self._pictures: list[tuple[arcade.Texture, Rect]] = []

    def seat_at(self, point: Vec2) -> int | None:
        return next((seat for seat, card in self._cards().items() if card.point_in_rect(point)), None)

    def draw(self, title: str | None) -> None:
        screen, style, say = self._modal.screen(), self._modal.painter.style, self._engine.say
        unit, self._pictures = style.font_size, []
        with self._modal.painter as paint:
            paint.box(screen, style.backdrop, radius=0)
            head = XYWH(screen.x, screen.top - 3.5 * unit, screen.width - 2 * unit, 5 * unit)
            heading = say("Who is playing?") if title is None else paint.spell(title, self._reader(1))
            fit_text(paint, heading, head, style.text, 2, bold=True)
            for seat, card in self._cards().items():
                self._draw_card(paint, seat, card)
            paint.box(LBWH(0, 0, screen.width, 4 * unit), style.panel, radius=0)
            color = style.accent if self._party.can_start else style.muted
            fit_text(paint, self._advice(paint), XYWH(screen.x, 2 * unit, head.width, 4 * unit), color, 1.1)
        for texture, place in self._pictures:
            arcade.draw_texture_rect(texture, place)

    def _advice(self, paint: Painter) -> str:
        party, say = self._party, self._engine.say
        if party.can_start:
            return paint.spell(Hinted(say("Press {Confirm} to start")), self._reader(party.players[0]))
        if len(party.players) < party.least:
            return say("Players needed: {number}", number=party.least - len(party.players))
        return say("Waiting for everyone to be ready")

    def _cards(self) -> dict[int, Rect]:
        screen, unit, seats = self._modal.screen(), self._modal.painter.style.font_size, self._party.seats
        rows = math.ceil(len(seats) / 4)
        columns = math.ceil(len(seats) / rows)
        width = min(21 * unit, (screen.width - unit) / columns)
        height = min(21 * unit, (screen.height - 11 * unit) / rows)
        left, top = screen.x - width * (columns - 1) / 2, screen.y - unit + height * (rows - 1) / 2
        places = {seat: divmod(seat - 1, columns) for seat in seats}
        return {
            seat: XYWH(left + column * width, top - row * height, max(width - unit, 1), max(height - unit, 1))
            for seat, (row, column) in places.items()
        }

    def _draw_card(self, paint: Painter, seat: int, card: Rect) -> None:
        party, style, say, me = self._party, paint.style, self._engine.say, self._reader(seat)
        joined, ready, radius = seat in party.players, seat in party.ready, style.corner_radius * 1.75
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
            paint, say("Player {number}", number=seat), name, style.text if joined else style.muted, 1.4 * zoom, True
        )
        if not joined:
            self._show(me, self._ways_in(), picture)
            fit_text(paint, say("Press to join"), device, style.text, zoom)
            if seat in party.dropped:
                fit_text(paint, say("Pad disconnected"), state, style.warning, zoom, bold=True)
                fit_text(paint, say("Plug it back in, or use another"), hint, style.muted, 0.85 * zoom)
            return
        self._show(me, self._movement(me.keys, on_pad=me.pad is not None)[:1], picture)
        fit_text(paint, (me.pad.name or say("Pad")) if me.pad else say("Keyboard"), device, style.muted, 0.9 * zoom)
        main = say("Ready!") if ready else paint.spell(Hinted(say("{Confirm} Get ready")), me)
        fit_text(paint, main, state, style.accent if ready else style.text, (1.3 if ready else 1) * zoom, bold=ready)
        back = say("{Cancel} Not ready") if ready else say("{Cancel} Leave")
        fit_text(paint, paint.spell(Hinted(back), me), hint, style.muted, 0.85 * zoom)

    def _ways_in(self) -> list[AnyBinding]:
        """A control of each device that could still join."""
        hub, confirm = self._engine.hub, self._engine.names.entries.get("Confirm")
        bindings: list[AnyBinding] = [*confirm.bindings] if confirm else []
        ways = [next((each for each in bindings if is_on_pad(each)), Binding("Pad:South"))]
        dealt = hub.key_sets.dealt
        for keys in (each for each in self._party.seats if dealt is not None and each not in dealt.values()):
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

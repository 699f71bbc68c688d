"""Input: what a node has as `self.input`."""

from __future__ import annotations

from floptle_arcade.domains.fighter import FighterReads
from floptle_arcade.domains.gestures import Gestures
from floptle_arcade.maps import checks, labels
from floptle_arcade.maps.bindings import AnyBinding, serves
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.routing.hub import Device
from floptle_arcade.routing.pads import PadInfo


class Input(Gestures, FighterReads):
    """One player's input, as of the pass that is running. Get one from `InputSystem.player`."""

    __slots__ = ("_context",)

    _context: object

    def player(self, number: int) -> Input:
        """The same reader for another player."""
        return self._system._reader(number, self._context)

    @property
    def last_device(self) -> Device:
        """What this player last used on purpose. Stick drift and a nudged mouse do not count."""
        return Device.PAD if self._seat.player in self._polled().last_pads else Device.KEYBOARD

    @property
    def pad(self) -> PadInfo | None:
        """This player's pad. A lone player's is the one that they last used."""
        hub, player = self._system._hub, self._seat.player
        if hub.players > 1:
            return hub.pads.in_slot(player)
        return hub.pads.in_slot(hub.last_pads.get(player, 0)) or next(iter(self._system.pads), None)

    def rumble(self, strength: float = 1.0, seconds: float = 0.2) -> None:
        """Shake this player's pad. Does nothing without one, and a strength of 0 stops it."""
        checks.seconds(seconds, "seconds")
        if (pad := self.pad) and pad._rumble:
            pad._rumble(min(strength, 1.0) if strength > 0 else 0.0, seconds)

    def hint(self, name: str, device: Device | None = None) -> str:
        """What to press for an action or axis, on the last device: "Space", "Z Q S D", "Cross". "" if unbound."""
        binding = self._hinted(name, device)
        return "" if binding is None else self._label(binding)

    def _hinted(self, name: str, device: Device | None = None) -> AnyBinding | None:
        entry = self._system._entries.get(name)
        if entry is None:
            self._names.unknown(name, Action, Axis1, Axis2)
            return None
        mine = [binding for binding in entry.bindings if serves(binding, self._seat.player)]
        on_pad = (device or self.last_device) is Device.PAD
        return min(
            mine, key=lambda binding: (labels.is_virtual(binding), labels.is_on_pad(binding) != on_pad), default=None
        )

    def _family(self) -> labels.Family:
        return labels.family_of(pad.model, pad.name) if (pad := self.pad) else labels.Family.XBOX

    def _label(self, binding: AnyBinding) -> str:
        return labels.binding_label(binding, self._family(), self._system._key_label)

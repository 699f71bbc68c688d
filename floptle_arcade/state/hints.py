"""Which bindings to show a player, and in whose words."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from floptle_arcade.maps import labels
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.labels import Family, Labels
from floptle_arcade.players.hub import Device
from floptle_arcade.players.settings import PromptFamily
from floptle_arcade.state.player import PlayerState

if TYPE_CHECKING:
    from floptle_arcade.state.engine import Engine

_CHOSEN = {
    PromptFamily.XBOX: Family.XBOX,
    PromptFamily.PLAYSTATION: Family.PLAYSTATION,
    PromptFamily.NINTENDO: Family.NINTENDO,
}


class Hints(NamedTuple):
    engine: Engine
    player_state: PlayerState

    @property
    def last_device(self) -> Device:
        return (
            Device.PAD
            if self.player_state.player in self.player_state.unscoped.now.domain.last_pads
            else Device.KEYBOARD
        )

    @property
    def device(self) -> Device:
        """The one that prompts show."""
        chosen = self.player_state.settings.prompts
        return (
            self.last_device
            if chosen is PromptFamily.AUTOMATIC
            else Device.PAD
            if chosen in _CHOSEN
            else Device.KEYBOARD
        )

    @property
    def family(self) -> Family:
        pad = self.engine.hub.pad_of(self.player_state.player)
        return _CHOSEN.get(self.player_state.settings.prompts) or (
            labels.family_of(pad.model, pad.name) if pad else Family.XBOX
        )

    @property
    def labels(self) -> Labels:
        return Labels(self.family, self.engine.host.key_label, self.engine.gettext)

    def bindings(self, name: str) -> list[AnyBinding]:
        names = self.engine.names
        return (
            self.engine.hub.key_sets.served(names.entries[name], self.player_state.player) if names.check(name) else []
        )

    def binding(self, name: str, device: Device | None = None) -> AnyBinding | None:
        """The first on that device, else the first on another. On-screen controls come last."""
        on_pad = (device or self.device) is Device.PAD
        return min(
            self.bindings(name),
            key=lambda binding: (labels.is_virtual(binding), labels.is_on_pad(binding) != on_pad),
            default=None,
        )

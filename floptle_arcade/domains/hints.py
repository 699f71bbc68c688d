"""Which binding to show a player, and in whose words."""

from __future__ import annotations

from floptle_arcade.maps import labels
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.routing.hub import Device
from floptle_arcade.routing.pads import PadInfo


def binding_to_show(entry: Entry, player: int, device: Device) -> AnyBinding | None:
    """The first on that device, else the first on another. On-screen controls come last."""
    return min(
        served(entry, player),
        key=lambda binding: (labels.is_virtual(binding), labels.is_on_pad(binding) != (device is Device.PAD)),
        default=None,
    )


def family_of(pad: PadInfo | None) -> labels.Family:
    return labels.family_of(pad.model, pad.name) if pad else labels.Family.XBOX

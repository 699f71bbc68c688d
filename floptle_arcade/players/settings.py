"""What a player can choose, apart from bindings."""

from __future__ import annotations

import attrs

from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Spelled


class PromptFamily(Spelled):
    """Whose buttons prompts show. AUTOMATIC follows the device that the player last used."""

    AUTOMATIC = "Automatic"
    KEYBOARD = "Keyboard"
    XBOX = "Xbox"
    PLAYSTATION = "PlayStation"
    NINTENDO = "Nintendo"


def _family(value: PromptFamily | str) -> PromptFamily:
    return checks.member(PromptFamily, value)


@attrs.frozen
class PlayerSettings:
    """One player's settings. `rumble` scales every rumble, and 0 turns it off."""

    rumble: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    prompts: PromptFamily = attrs.field(default=PromptFamily.AUTOMATIC, converter=_family)

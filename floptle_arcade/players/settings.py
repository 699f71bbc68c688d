"""What a player can choose, apart from bindings."""

from __future__ import annotations

import attrs

from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.routing.styles import HOLD_TIME, TURBO_RATE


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
    """One player's settings. `rumble` scales every rumble, and 0 turns it off.

    `hold_time` is how many seconds a Long binding takes, and `turbo_rate` how many taps a second a Turbo gives.
    """

    rumble: float = attrs.field(default=1.0, validator=checks.number(0, 1))
    prompts: PromptFamily = attrs.field(default=PromptFamily.AUTOMATIC, converter=_family)
    hold_time: float = attrs.field(default=HOLD_TIME, validator=checks.number(0.1, 5))
    turbo_rate: float = attrs.field(default=TURBO_RATE, validator=checks.number(1, 30))

"""What a raw poll may name."""

from __future__ import annotations

from floptle_arcade.domains.names import Names
from floptle_arcade.errors import suggest
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, EITHER_SIDE, Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.text import wrong_control
from floptle_arcade.routing.hub import POLL_BITS

_BY_NAME: dict[str, Key | MouseButton] = {**BY_SHORT_NAME, **BY_SPELLING}
_BY_NAME |= {f"mouse:{button.value.lower()}": button for button in MouseButton}


def poll_bits(key: Key | MouseButton | str, names: Names) -> int:
    if isinstance(key, str):
        if key.lower() not in _BY_NAME:
            names.complain(key, f"There is no key called {key!r}.{suggest(key, _BY_NAME)}")
            return 0
        key = _BY_NAME[key.lower()]
    if not isinstance(key, Key | MouseButton):
        raise wrong_control(key)
    sides = EITHER_SIDE.get(key, (key,)) if isinstance(key, Key) else (key,)
    return sum(POLL_BITS.get(side, 0) for side in sides)

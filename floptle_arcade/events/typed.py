"""Keys, while a text field has them: which still reach an action, and what they type when there is no window to ask."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

from floptle_arcade.events.types import Calls
from floptle_arcade.maps.keys import EITHER_SIDE, SYMBOLS, Key, types_text
from floptle_arcade.maps.sources import Source
from floptle_arcade.state.engine import Engine

SHIFTS = EITHER_SIDE[Key.SHIFT]
_COMMAND_KEYS = (Key.CONTROL_LEFT, Key.CONTROL_RIGHT, Key.ALT_LEFT, *EITHER_SIDE[Key.SUPER])  # with one, no key types

# pyglet's numbers for `on_text_motion`. To import them would load its windows.
LEFT, RIGHT, HOME, END, BACKSPACE, DELETE = 0xFF51, 0xFF53, 3, 4, 0xFF08, 0xFFFF
_MOTIONS = {
    Key("ArrowLeft"): LEFT, Key("ArrowRight"): RIGHT, Key.HOME: HOME, Key.END: END, Key.BACKSPACE: BACKSPACE,
    Key.DELETE: DELETE,
}  # fmt: skip


def calls_for(key: Key, held: Collection[object]) -> Calls:
    """As an American keyboard would give them, but with Shift only for capitals."""
    if key in _MOTIONS:
        return (("on_text_motion", _MOTIONS[key]),)
    letter = " " if key is Key.SPACE else SYMBOLS.get(key, "")
    return (("on_text", letter if any(each in held for each in SHIFTS) else letter.lower()),)


def is_letter(character: str) -> bool:
    """Unlike `isprintable`, this allows the spaces and joiners that other scripts need."""
    return unicodedata.category(character) not in ("Cc", "Cs", "Co", "Zl", "Zp")


def passes_typing(engine: Engine, key: Key) -> bool:
    """A text field has the keys. Is this one for an `always` action, and does it type nothing?"""
    hub = engine.hub
    commands = any(each in hub.values for each in _COMMAND_KEYS) and Key.ALT_RIGHT not in hub.values
    for binding in (each for action in engine.map.actions if action.always for each in action.bindings):
        modifiers = [_sides(each) for each in binding.requires]
        if any(key in sides for sides in modifiers):
            hub.hold_quietly(key)
            continue
        is_complete = key in _sides(binding.source) and all(hub.values.keys() & sides for sides in modifiers)
        if is_complete and (commands or not types_text(key)):
            return True
    return False


def _sides(source: Source) -> Collection[Source]:
    return EITHER_SIDE.get(source, (source,)) if isinstance(source, Key) else (source,)

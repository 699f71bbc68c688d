"""The map of `floptle-arcade init --minimal`: what a project's code uses, and the menu's names."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Any

from floptle_arcade.maps.bindings import Analog, Binding, Keys1, Keys2, Stick, changed
from floptle_arcade.maps.entries import KINDS, Action, Axis1, Axis2, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, with_entries
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK
from floptle_arcade.maps.stock_names import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.maps.text import source_text, to_source
from floptle_arcade.tools.scanner import Scan

_KEYS = ["Space", *(f"Key{letter}" for letter in "EFRQCXZVGTBHYNM"), *(f"Digit{digit}" for digit in "1234567890")]
_KEYS += ["Enter", "Slash", "Period", "Comma"]
_BUTTONS = ["South", "West", "North", "East", "RightBumper", "LeftBumper", "RightZ", "LeftZ", "LeftStick", "RightStick"]
_PAIRS = "KeyA KeyD, KeyS KeyW, ArrowLeft ArrowRight, ArrowDown ArrowUp, KeyJ KeyL, KeyK KeyI, KeyU KeyO"
_DIGIT_PAIRS = "Digit1 Digit2, Digit3 Digit4, Digit7 Digit8, Digit9 Digit0"
_CROSSES = "KeyW KeyS KeyA KeyD, ArrowUp ArrowDown ArrowLeft ArrowRight, KeyI KeyK KeyJ KeyL"
# Player 2's side, when two share the keyboard.
_RIGHT_SIDE = {
    *(to_source(f"Key{letter}") for letter in "YUIOHJKLNM"),
    *(to_source(f"Digit{digit}") for digit in "7890"),
    *map(to_source, ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Slash", "Period", "Comma")),
}

# For the game's own names: what to try on the keyboard, and on a pad.
_SPARE: dict[type, tuple[list[Any], list[Any]]] = {
    Action: ([Binding(to_source(key)) for key in _KEYS], [Binding(to_source(f"Pad:{each}")) for each in _BUTTONS]),
    Axis1: (
        [Keys1(minus, plus) for minus, plus in map(str.split, f"{_PAIRS}, {_DIGIT_PAIRS}".split(","))],
        [Analog(f"Pad:{side}Stick{way}") for side in ("Left", "Right") for way in "XY"],
    ),
    Axis2: (
        [Keys2(up, down, left, right) for up, down, left, right in map(str.split, _CROSSES.split(","))],
        [Stick(None, *axes, snap_back=True) for axes in (LEFT_STICK, RIGHT_STICK)],
    ),
}


def filled(old: InputMap, scan: Scan) -> tuple[InputMap, list[str]]:
    """The map with its gaps filled, and a sentence on each name that the starter map could not supply."""
    wanted = _wanted(old, scan)
    starter = InputMap.starter(old.players)
    used: list[Entry | Motion] = [
        each for each in (*entries_of(starter), *starter.motions) if type(each) in wanted.get(each.name, ())
    ]
    new = old.with_defaults(with_entries(InputMap(players=old.players), used))
    notes = []
    for name, kinds in wanted.items():
        known = [*by_name(new), *(motion.name for motion in new.motions)]
        if name in known:
            continue
        if meant := _slip_for(name, known):
            notes.append(f"Left out {name!r}. Did you mean {meant!r}? `floptle-arcade check` shows the line.")
        elif kinds[0] is Motion:
            notes.append(f"Left out the motion {name!r}. Give it its directions with `floptle-arcade edit`.")
        else:
            entry = kinds[0](name, _spare_bindings(new, kinds[0]))
            new = with_entries(new, [entry])
            controls = ", ".join(source_text(source) for binding in entry.bindings for source in binding.sources)
            notes.append(
                f"{name!r} is {KINDS[kinds[0]]} of your own, and got {controls or 'no control'}. "
                "Change that with `floptle-arcade edit`."
            )
    return new, notes


def _wanted(old: InputMap, scan: Scan) -> dict[str, tuple[type, ...]]:
    """Each name, and the kinds that would suit all of its uses."""
    needs = [(use.name, use.kinds) for use in scan.uses]
    needs += [(name, (kind,)) for name, kind in MENU_NAMES.items()]
    if scan.reads_directions:
        needs.append((old.motion_axis or "Move", (Axis2,)))
    wanted: dict[str, tuple[type, ...]] = {}
    for name, kinds in needs:
        before = wanted.get(name, kinds)
        wanted[name] = tuple(kind for kind in before if kind in kinds) or before
    return wanted


def _slip_for(name: str, known: Iterable[str]) -> str | None:
    """Stricter than a suggestion: "Jmup" is a slip for "Jump", but "Fire2" and "MoveY" are names."""
    word = name.lower()
    for other in known:
        meant = other.lower()
        one_letter_off = len(word) != len(meant) and difflib.SequenceMatcher(None, word, meant).ratio() > 0.85
        swapped = any(word[:at] + word[at : at + 2][::-1] + word[at + 2 :] == meant for at in range(len(word)))
        if swapped or (one_letter_off and word[0] == meant[0] and word[-1] == meant[-1]):
            return other
    return None


def _spare_bindings(input_map: InputMap, kind: type) -> list[Any]:
    """Menus and dialogue have contexts of their own, so their controls are free for play."""
    apart = {*MENU_NAMES, *DIALOGUE_NAMES} - {"Pause"}
    in_play = [entry for entry in entries_of(input_map) if entry.name not in apart]
    taken = {source for entry in in_play for binding in entry.bindings for source in binding.sources}
    keys, pad = ([each for each in choices if taken.isdisjoint(each.sources)] for choices in _SPARE[kind])
    if input_map.players == 1:
        return [*keys[:1], *pad[:1]]
    left = [changed(each, player=1) for each in keys if _RIGHT_SIDE.isdisjoint(each.sources)]
    right = [changed(each, player=2) for each in keys if _RIGHT_SIDE.issuperset(each.sources)]
    return [*left[:1], *right[:1], *pad[:1]]

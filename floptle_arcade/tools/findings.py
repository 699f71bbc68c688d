"""What is wrong between a map and the code that uses it. `check` prints these, and the editor shows them in place."""

from __future__ import annotations

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import AnyBinding, Binding, Press, serves, take_turns
from floptle_arcade.maps.entries import KINDS, Action, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, name_problem, with_entries
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import words
from floptle_arcade.maps.sources import WHEEL_SIGNS, MouseAxis
from floptle_arcade.maps.starter import ANYONES_ESCAPE
from floptle_arcade.rebinding.conflicts import controls_of, live_together
from floptle_arcade.routing.contexts import DIALOGUE_NAMES, MENU_NAMES, ConsumeMode, Context
from floptle_arcade.tools.scanner import Kinds, Scan, SourceLocation, Use

# Press styles, `always` actions and labels that load, but cannot work or would surprise a player.


Surprise = tuple[str, str, Entry]  # a finding's code, its message, and the entry that it is about

_TIMED = (Press.TAP, Press.LONG, Press.DOUBLE)
_SCREENS = {"menus": MENU_NAMES, "dialogue": DIALOGUE_NAMES}


def _surprises(input_map: InputMap, contexts: Iterable[Iterable[str]]) -> Iterator[Surprise]:
    """`contexts` has the names that each of the game's own contexts lists."""
    for action in input_map.actions:
        for binding in action.bindings:
            if problem := _press_problem(action, binding):
                yield "press-style", f"{action.name!r} has {binding.press.value} on {binding}, {problem}", action
    yield from _conflicts(input_map, contexts)
    yield from _shared_labels(input_map)


def _press_problem(action: Action, binding: Binding) -> str | None:
    if binding.source in WHEEL_SIGNS or isinstance(binding.source, MouseAxis):
        if binding.press is Press.LONG:
            return "which only taps, so it never goes down. Bind a key or a button."
        if binding.press is Press.TURBO:
            return "which only taps, so it never repeats. Use Hold, or bind a key or a button."
    if binding.press is Press.TOGGLE and any(action.name in names for names in _SCREENS.values()):
        return "so a menu or a dialogue can miss every second press. Use Hold."
    if binding.press is Press.TURBO and action.name in MENU_NAMES:
        return "so one slow press acts in a menu several times. Use Hold."
    return None


def _conflicts(input_map: InputMap, listings: Iterable[Iterable[str]]) -> Iterator[Surprise]:
    """Plain bindings often share a control on purpose, so only `always` and the timed styles are looked at."""
    if not any(action.always or each.press in _TIMED for action in input_map.actions for each in action.bindings):
        return
    contexts = [Context("listed", 1, list(names)) for names in (*_SCREENS.values(), *listings)]
    contexts.append(Context("play", 0, ["Pause"], mode=ConsumeMode.PASSTHROUGH))
    users: dict[object, list[tuple[Entry, AnyBinding]]] = defaultdict(list)
    for entry in entries_of(input_map):
        for each in entry.bindings:
            for control in _controls(each, input_map.players):
                users[control].append((entry, each))
    told: set[frozenset[str]] = set()
    for action in sorted(input_map.actions, key=lambda action: not action.always):
        for binding in (each for each in action.bindings if action.always or each.press in _TIMED):
            for other, theirs in (user for each in _controls(binding, input_map.players) for user in users[each]):
                pair = frozenset((action.name, other.name))
                if other is action or pair in told or take_turns(binding, theirs):
                    continue
                if action.always or (isinstance(other, Action) and live_together(action.name, other.name, contexts)):
                    told.add(pair)
                    yield "conflict", _conflict_message(action, binding, other), action
                    break  # one for each binding is enough to act on


def _controls(binding: AnyBinding, players: int) -> list[object]:
    served = [player for player in range(1, players + 1) if serves(binding, player)]
    return [control.chord for player in served for control in controls_of(binding, player)]


def _conflict_message(action: Action, binding: Binding, other: Entry) -> str:
    if not action.always:
        return (
            f"{action.name!r} has {binding.press.value} on {binding}, and the same press also sets off {other.name!r}. "
            "Give each a different one of Tap, Long and Double, or another control."
        )
    where = next((f" in {screen}" for screen, names in _SCREENS.items() if other.name in names), "")
    return (
        f"{action.name!r} is always heard, so it takes {binding} from {other.name!r}{where}. "
        "Give it a chord, or another control."
    )


def _shared_labels(input_map: InputMap) -> Iterator[Surprise]:
    seen: dict[object, Entry] = {}
    for entry in entries_of(input_map):
        title = entry.label or words(entry.name)
        first = seen.setdefault((entry.group, title), entry)
        if first is not entry and (entry.label or first.label):
            message = f"Players read both {first.name!r} and {entry.name!r} as {title!r}. Change a label or a group."
            yield "same-label", message, entry


ERRORS = ("bad-map", "missing", "wrong-kind")


@attrs.frozen
class Finding:
    """With no `spot`, it is about the map's entry `name`, of the class `kind`."""

    code: str
    message: str
    name: str | None = None
    kind: type | None = None
    spot: SourceLocation | None = None


def find(input_map: InputMap, scan: Scan) -> list[Finding]:
    unreadable = [Finding("unreadable", f"This file was skipped: {spot.text}.", spot=spot) for spot in scan.unreadable]
    polls = [
        Finding(
            "raw-poll",
            f"{spot.text} is a raw poll: it cannot be rebound, and reads neutral under prediction.",
            spot=spot,
        )
        for spot in scan.polls
    ]
    surprising = [
        Finding(code, message, entry.name, type(entry)) for code, message, entry in _surprises(input_map, scan.contexts)
    ]
    return [*_in_code(input_map, scan), *unreadable, *_in_map(input_map, scan), *surprising, *polls]


def _in_code(input_map: InputMap, scan: Scan) -> Iterator[Finding]:
    starter = InputMap.starter()
    if scan.adds_starter_defaults:
        input_map = input_map.with_defaults(starter)
    on_starter = (scan.starter_users | scan.playtesters) - scan.map_readers
    in_map, in_starter = _names(input_map), _names(starter)
    # A name that only a test makes up is still missing from the game.
    in_tests = {(each.name, each.kinds[0]) for each in scan.defined}
    in_game = {(each.name, each.kinds[0]) for each in scan.defined if not _is_test(each.spot.file)}

    def is_known(use: Use) -> bool:
        file, wanted = use.spot.file, {(use.name, kind) for kind in use.kinds}
        if wanted & in_map or wanted & (in_tests if _is_test(file) else in_game):
            return True
        return file in on_starter and bool(wanted & in_starter)

    whole = functools.cache(lambda: _with_names(input_map, in_game))
    reported, problem_of = set(), functools.cache(lambda name, *kinds: name_problem(whole(), name, *kinds))
    names = {name for name, _ in in_map | in_game}
    kinds_of: dict[str, dict[Kinds, None]] = {}
    for use in scan.uses:
        kinds_of.setdefault(use.name, {})[use.kinds] = None
    for use in scan.uses:
        if is_known(use):
            continue
        if use.spot.text and (use.name, use.spot.file, use.spot.text) in reported:
            continue  # a stock node's needs are said once a file
        reported.add((use.name, use.spot.file, use.spot.text))
        problem = problem_of(use.name, *use.kinds)
        code = "wrong-kind" if use.name in names else "missing"
        message = f"{use.spot.text} needs a name: {problem}" if use.spot.text else str(problem)
        kinds = min((each for each in kinds_of[use.name] if set(each) <= set(use.kinds)), key=len)
        yield Finding(code, message, use.name, kinds[0], use.spot)


def _names(input_map: InputMap) -> set[tuple[str, type]]:
    everything: list[Entry | Motion] = [*by_name(input_map).values(), *input_map.motions]
    return {(entry.name, type(entry)) for entry in everything}


def _with_names(input_map: InputMap, names: set[tuple[str, type]]) -> InputMap:
    """So that a slip in a name that the code defines gets its suggestion too."""
    for name, kind in sorted(names, key=str):
        with contextlib.suppress(MapError):  # such as a name that the map has for another kind
            input_map = with_entries(input_map, [Motion(name, [5], 1) if kind is Motion else kind(name)])
    return input_map


def _is_test(file: Path) -> bool:
    return file.stem.startswith("test_") or file.stem.endswith("_test") or file.stem == "conftest"


def _in_map(input_map: InputMap, scan: Scan) -> Iterator[Finding]:
    used = {use.name for use in scan.uses} | scan.welcome | (scan.texts if scan.has_unknown_name else set())
    if scan.reads_directions:
        used.add(input_map.motion_axis or "Move")
    everything: list[Entry | Motion] = [*by_name(input_map).values(), *input_map.motions]
    for entry in everything:
        name, kind = entry.name, type(entry)
        if name not in used:
            yield Finding("unreferenced", f"{name!r} is {KINDS[kind]} that no script uses.", name, kind)
        if isinstance(entry, Motion):
            continue
        if not entry.bindings:
            verb = "pressed" if isinstance(entry, Action) else "moved"
            yield Finding("unbound", f"{name!r} has no binding, so it can never be {verb}.", name, kind)
        shared = [each for each in entry.bindings if each.player is None]
        if name in ("Pause", "Cancel"):
            shared = [each for each in shared if each != ANYONES_ESCAPE]
        if isinstance(entry, Action) and entry.always:
            continue  # such as Fullscreen, which is nobody's own
        if input_map.players > 1 and any(isinstance(source, Key) for each in shared for source in each.sources):
            message = f"{name!r} has a keyboard binding with no player, so one key acts for all {input_map.players}."
            yield Finding("unscoped-keyboard", message, name, kind)

"""What is wrong between a map and the code that uses it. `check` prints these, and the editor shows them in place."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.entries import KINDS, Action, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, name_problem, with_entries
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.starter import ANYONES_ESCAPE
from floptle_arcade.tools import surprises
from floptle_arcade.tools.scanner import Scan, Spot, Use
from floptle_arcade.tools.vocabulary import Kinds

ERRORS = ("bad-map", "missing", "wrong-kind")


@attrs.frozen
class Finding:
    """With no `spot`, it is about the map's entry `name`, of the class `kind`."""

    code: str
    message: str
    name: str | None = None
    kind: type | None = None
    spot: Spot | None = None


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
        Finding(code, message, entry.name, type(entry))
        for code, message, entry in surprises.find(input_map, scan.contexts)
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
    used = {use.name for use in scan.uses} | scan.welcome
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

"""What is wrong between a map and the code that uses it. `check` prints these, and the editor shows them in place."""

from __future__ import annotations

import functools
from collections.abc import Iterator

import attrs

from floptle_arcade.maps.entries import KINDS, Action, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, name_problem
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.starter import ANYONES_ESCAPE
from floptle_arcade.tools import surprises
from floptle_arcade.tools.scanner import Scan, Spot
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
    if scan.adds_starter_defaults:
        input_map = input_map.with_defaults(InputMap.starter())
    entries, motions = by_name(input_map), {motion.name for motion in input_map.motions}
    reported, problem_of = set(), functools.cache(functools.partial(name_problem, input_map))
    kinds_of: dict[str, dict[Kinds, None]] = {}
    for use in scan.uses:
        kinds_of.setdefault(use.name, {})[use.kinds] = None
    for use in scan.uses:
        if type(entries.get(use.name)) in use.kinds or (Motion in use.kinds and use.name in motions):
            continue
        if use.spot.text and (use.name, use.spot.file, use.spot.text) in reported:
            continue  # a stock node's needs are said once a file
        reported.add((use.name, use.spot.file, use.spot.text))
        problem = problem_of(use.name, *use.kinds)
        code = "wrong-kind" if use.name in entries or use.name in motions else "missing"
        message = f"{use.spot.text} needs a name: {problem}" if use.spot.text else str(problem)
        kinds = min((each for each in kinds_of[use.name] if set(each) <= set(use.kinds)), key=len)
        yield Finding(code, message, use.name, kinds[0], use.spot)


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

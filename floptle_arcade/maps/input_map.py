"""InputMap: everything that a game names, as one immutable value, and the look-up of those names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from floptle_arcade.errors import MapError, UnknownNameError, brief, log, suggest
from floptle_arcade.maps import checks, script, starter
from floptle_arcade.maps.bindings import changed, serves
from floptle_arcade.maps.entries import KINDS, SECTIONS, Action, Axis1, Axis2, Entry, Motion
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, EITHER_SIDE, Key
from floptle_arcade.maps.sources import Pad, Source, Virtual

_FNV_OFFSET, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
_BOUND_SECTIONS = ("actions", "axes1", "axes2")


def _entries(values: Iterable[Any]) -> tuple[Any, ...]:
    return checks.listed(values)


def _section(kind: type) -> checks.Check:
    return checks.each(checks.instance(kind))


@attrs.frozen
class InputMap:
    """A game's actions, axes and motions, with their bindings. It never changes: its methods give new maps."""

    actions: tuple[Action, ...] = attrs.field(default=(), converter=_entries, validator=_section(Action))
    axes1: tuple[Axis1, ...] = attrs.field(default=(), converter=_entries, validator=_section(Axis1))
    axes2: tuple[Axis2, ...] = attrs.field(default=(), converter=_entries, validator=_section(Axis2))
    motions: tuple[Motion, ...] = attrs.field(default=(), converter=_entries, validator=_section(Motion))
    players: int = attrs.field(default=1, validator=checks.whole(1, checks.MAX_PLAYERS))
    motion_axis: str | None = attrs.field(default=None, validator=checks.optional_text)

    def __attrs_post_init__(self) -> None:
        _check_names(self)
        _check_players(self)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> InputMap:
        """Read a file. A missing file is an empty map; anything else wrong raises `MapError`.

        A relative path is looked for beside the script that was started, and then in the working folder.
        """
        from floptle_arcade.maps import files, reading  # late, here and below: cattrs is slow to import

        text = files.read_text(found := script.to_read(path))
        return cls() if text is None else reading.read(text, cls, file=str(found))

    @classmethod
    def parse(cls, text: str) -> InputMap:
        """Read the text of an `input.ron`. Anything wrong raises `MapError`."""
        from floptle_arcade.maps import reading

        return reading.read(text, cls)

    @classmethod
    def starter(cls, players: int = 1) -> InputMap:
        """A map that plays at once on keyboard, mouse or pad, with the names that the stock nodes use.

        With several `players`, the first has the left of the keyboard and the mouse, and the second has the right.
        Each can use a pad, and any further players need one.
        """
        if players == 1:
            return cls(starter.ACTIONS, starter.AXES1, starter.AXES2, starter.MOTIONS, players)
        return cls(
            [starter.shared(action) for action in starter.ACTIONS],
            [starter.shared(axis) for axis in starter.AXES1],
            [starter.shared(axis) for axis in starter.AXES2],
            starter.MOTIONS,
            players,
        )

    def dumps(self) -> str:
        """The map as the text of an `input.ron`."""
        from floptle_arcade.maps import writing

        return writing.write(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file atomically, keeping the comments of the one that it replaces.

        A relative path means the file that `load` reads. A new one goes beside the script.
        """
        from floptle_arcade.maps import writing

        writing.save(self, script.to_write(path))

    def hash(self) -> int:
        """Floptle's hash of the names and their order. Bindings do not count, so a rebind never changes it."""
        value = _FNV_OFFSET
        for tag, section in zip("A12", _BOUND_SECTIONS, strict=True):
            for entry in getattr(self, section):
                for byte in (tag + entry.name).encode():
                    value = (value ^ byte) * _FNV_PRIME % 2**64
        return value

    def diff(self, base: InputMap) -> InputMap:
        """An overlay of the entries whose bindings or smoothing differ from those of `base`."""
        before = by_name(base)

        def differs(entry: Entry) -> bool:
            return entry.name not in before or _tuning(before[entry.name]) != _tuning(entry)

        return with_entries(InputMap(players=self.players), [each for each in entries_of(self) if differs(each)])

    def merged(self, overlay: InputMap) -> InputMap:
        """This map with the overlay's bindings and smoothing. Names that this map lacks are ignored."""
        theirs = by_name(overlay)
        return with_entries(
            self,
            (
                _overlaid(entry, theirs[entry.name], self.players, overlay.players)
                for entry in entries_of(self)
                if type(theirs.get(entry.name)) is type(entry)
            ),
        )

    def with_defaults(self, other: InputMap) -> InputMap:
        """This map plus the entries of `other` that it lacks, and with their bindings for its unbound ones."""
        mine = by_name(self)
        filled = []
        for entry in entries_of(other):
            own = mine.get(entry.name, entry)
            if (own is entry and entry.name not in mine) or (type(own) is type(entry) and not own.bindings):
                filled.append(changed(own, bindings=_bindings_within(entry, self.players)))
        motions = {motion.name for motion in self.motions}
        new_motions = [motion for motion in other.motions if motion.name not in motions]
        return attrs.evolve(with_entries(self, filled), motions=(*self.motions, *new_motions))


class Names:
    """The names of the map in use by kind, and what happens when a game asks for another."""

    __slots__ = (
        "_logged",
        "actions",
        "always",
        "axes1",
        "axes2",
        "entries",
        "map",
        "motions",
        "pause_controls",
        "strict",
    )

    def __init__(self, input_map: InputMap, strict: bool) -> None:
        self.strict = strict
        self._logged: set[object] = set()
        self.actions: set[str] = set()  # changed in place, since every reader holds it
        self.use(input_map)

    def use(self, input_map: InputMap) -> None:
        self.map = input_map
        self.entries = by_name(input_map)
        self.actions.clear()
        self.actions.update(action.name for action in input_map.actions)
        self.always = frozenset(action.name for action in input_map.actions if action.always)
        pause = self.entries["Pause"].bindings if "Pause" in self.actions else ()
        self.pause_controls = {control for each in pause for source in each.sources for control in _controls(source)}
        self.axes1 = {axis.name for axis in input_map.axes1}
        self.axes2 = {axis.name for axis in input_map.axes2}
        self.motions: dict[str, Motion] = {motion.name: motion for motion in input_map.motions}

    def check(self, name: str, prefix: str = "") -> bool:
        """Is it an action or an axis? If not, complain."""
        if name not in self.entries:
            self.unknown(name, Action, Axis1, Axis2, prefix=prefix)
        return name in self.entries

    def unknown(self, name: object, *kinds: type, prefix: str = "") -> None:
        if self.strict or name not in self._logged:
            self.complain(name, f"{prefix}{name_problem(self.map, name, *kinds)}")

    def complain(self, name: object, problem: str) -> None:
        """Raise, or when not strict, log once."""
        if self.strict:
            raise UnknownNameError(problem)
        if name not in self._logged:
            self._logged.add(name)
            log.warning("%s", problem)


def entries_of(input_map: InputMap) -> Iterator[Entry]:
    yield from input_map.actions
    yield from input_map.axes1
    yield from input_map.axes2


def by_name(input_map: InputMap) -> dict[str, Entry]:
    return {entry.name: entry for entry in entries_of(input_map)}


def with_entries(input_map: InputMap, entries: Iterable[Entry | Motion]) -> InputMap:
    """The map with these entries in place of their namesakes, or added at the end."""
    sections = {section: {each.name: each for each in getattr(input_map, section)} for section in SECTIONS.values()}
    for entry in entries:
        sections[SECTIONS[type(entry)]][entry.name] = entry
    return changed(input_map, **{section: named.values() for section, named in sections.items()})  # type: ignore[no-any-return]


def name_problem(input_map: InputMap, name: object, *kinds: type) -> str | None:
    """Why `name` cannot be used as one of these kinds of entry, and what to do; None if it can."""
    everything: list[Entry | Motion] = [*entries_of(input_map), *input_map.motions]
    found = [entry for entry in everything if entry.name == name]
    if any(isinstance(entry, kinds) for entry in found):
        return None
    wanted = KINDS[kinds[0]] if len(kinds) == 1 else "an action or axis" if Action in kinds else "an axis"
    if found:
        reads = {Action: "pressed() or just_pressed()", Axis1: "axis1()", Axis2: "axis2()", Motion: "motion()"}
        return f"{name!r} is {KINDS[type(found[0])]}, not {wanted}. Read it with {reads[type(found[0])]}."
    if not isinstance(name, str):
        return f'{brief(name)} is not a name. Pass the name of {wanted}, such as "Jump"; key() polls a key.'
    known = [entry.name for entry in everything if isinstance(entry, kinds)]
    advice = suggest(name, known) or " Add it to the map, for instance with `floptle-arcade edit`."
    if any(entry.name == name for entry in (*starter.ACTIONS, *starter.AXES1, *starter.AXES2, *starter.MOTIONS)):
        advice = (
            " It is a starter name: run `floptle-arcade init` to add it to input.ron,"
            " or use your_map.with_defaults(InputMap.starter())."
        )
    elif name.lower() in BY_SPELLING | BY_SHORT_NAME and name.lower() not in map(str.lower, known):
        advice = " It is a key. Bind it to an action in the map, and read that action by its name."
    if not everything:
        advice = f" The map is empty: is the path of its file right?{advice}"
    return f"{brief(name)} is not {wanted} in the map.{advice}"


def entry_named(input_map: InputMap, name: str) -> Entry:
    if problem := name_problem(input_map, name, Action, Axis1, Axis2):
        raise UnknownNameError(problem)
    return by_name(input_map)[name]


def _tuning(entry: Entry) -> dict[str, object]:
    return {"bindings": entry.bindings} | ({} if isinstance(entry, Action) else {"smoothing": entry.smoothing})


def _bindings_within(entry: Entry, players: int) -> list[Any]:
    return [binding for binding in entry.bindings if (binding.player or 1) <= players]


def _overlaid(entry: Entry, theirs: Entry, players: int, their_players: int) -> Entry:
    bindings = _bindings_within(theirs, players)
    if their_players > 1:  # players that the game has gained since keep their defaults
        for player in range(their_players + 1, players + 1):
            defaults = [binding for binding in entry.bindings if serves(binding, player) and binding not in bindings]
            bindings += [changed(binding, player=player) for binding in defaults]
    return changed(entry, **{**_tuning(theirs), "bindings": bindings})  # type: ignore[no-any-return]


def _check_names(input_map: InputMap) -> None:
    count = 0
    for sections in (_BOUND_SECTIONS, ("motions",)):
        seen: set[str] = set()
        for section in sections:
            for index, entry in enumerate(getattr(input_map, section)):
                count += 1
                if count > checks.MAX_NAMES:
                    raise MapError(f"A map can have at most {checks.MAX_NAMES:,} names.", path=(section, index))
                if entry.name in seen:
                    cause = f"The name {brief(entry.name)} is used twice. Rename one, or merge the two."
                    raise MapError(cause, path=(section, index, "name"))
                seen.add(entry.name)
    if input_map.motion_axis and (problem := name_problem(input_map, input_map.motion_axis, Axis2)):
        raise MapError(f"motion_axis: {problem}", path=("motion_axis",))


def _check_players(input_map: InputMap) -> None:
    for section in _BOUND_SECTIONS:
        for index, entry in enumerate(getattr(input_map, section)):
            for place, binding in enumerate(entry.bindings):
                if (binding.player or 1) > input_map.players:
                    raise MapError(
                        f"{brief(entry.name)} has a binding for player {binding.player} (Some({binding.player - 1}) in "
                        f"a file), but the map has players: {input_map.players}. Raise players, or change the binding.",
                        path=(section, index, "bindings", place, "player"),
                    )


def _controls(source: Source) -> Iterable[object]:
    """What an event of this source would name."""
    if isinstance(source, Pad):
        return [getattr(source.ctrl, "axis", source.ctrl)]
    if isinstance(source, Key):
        return EITHER_SIDE.get(source, [source])
    return [source.id if isinstance(source, Virtual) else source]

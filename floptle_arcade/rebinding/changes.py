"""What a player has changed, kept apart from the defaults so that it can be applied to other ones.

A Change is an entry as the player left it, with the default that they began from. Applying it to a new default is a
three-need merge (`merged_entry`), binding by binding and field by field. The same merge joins what two running games
have saved.

An update may also put a new default on a control that the player chose for something else. That is a Clash, and the
new binding is withheld. What the player knowingly shared is stored as Shared, so that it is not mistaken for one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import AnyBinding, Binding, changed, take_turns
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, with_entries
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.maps.text import source_text
from floptle_arcade.players.settings import PlayerSettings
from floptle_arcade.rebinding import edits
from floptle_arcade.rebinding.conflicts import BoundControl, controls_of, live_together, lost_needs, with_the_world
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import DIALOGUE, MENU, MENU_NAMES, Context

_CONTROL = ("source", "modifiers", "id", "x", "y")  # together, these fields name one control
_STOCK = (MENU, DIALOGUE)  # a profile is loaded before any menu has opened, so these are not on the stack to be asked


@attrs.frozen(order=True)
class Shared:
    """The player put `name` on `control` while `other` was on it, so they know."""

    name: str
    control: str
    other: str


class Clash(NamedTuple):
    """A default binding of `name` is on a control that the player gave to `rival`."""

    name: str
    rival: str
    withheld: bool  # if not, the menus need it, and the control does both


class _ControlUse(NamedTuple):
    place: Place
    binding: AnyBinding
    control: BoundControl


class Change(NamedTuple):
    """An entry as the player left it, and the default that they began from. Version 1 files do not say that."""

    now: Entry
    was: Entry | None


class Outcome(NamedTuple):
    """Changes applied to defaults, and what the player should be told of it."""

    map: InputMap
    changes: Changes
    clashes: tuple[Clash, ...] = ()
    menus_reset: bool = False


@attrs.frozen
class Changes:
    """It may hold names and players that the running game lacks: those are for another map or version."""

    entries: Mapping[str, Change] = attrs.Factory(dict)
    players: int = 1
    shared: frozenset[Shared] = frozenset()
    settings: Mapping[int, PlayerSettings] = attrs.Factory(dict)

    def settings_of(self, player: int) -> PlayerSettings:
        return self.settings.get(player, PlayerSettings())

    def over(self, defaults: InputMap, contexts: Collection[Context]) -> Outcome:
        """The map that these changes make of these defaults."""
        own = self.migrated(defaults)
        input_map, found = _withhold(own.applied_to(defaults), defaults, own.shared, contexts)
        if own.locks_menus(defaults, input_map, found):
            # They are set aside and not forgotten, since these defaults may be one View's only.
            return own.without(MENU_NAMES).over(defaults, contexts)._replace(changes=own, menus_reset=True)
        return Outcome(input_map, own, tuple(found))

    def migrated(self, defaults: InputMap) -> Changes:
        """An entry that was saved whole counts as a change of these defaults, and gives just what it used to."""
        given = by_name(defaults)
        whole = [now for now, was in self.entries.values() if was is None and type(given.get(now.name)) is type(now)]
        if not whole:
            return self
        merged = defaults.merged(with_entries(InputMap(players=self.players), whole))
        own = self.holding([by_name(merged)[entry.name] for entry in whole], defaults, defaults.players)
        names = {entry.name for entry in whole}
        shared = {each for each in _shared_in(own.applied_to(defaults), defaults) if each.name in names}
        return attrs.evolve(own, shared=own.shared | shared)

    def noting(self, names: Collection[str], input_map: InputMap, defaults: InputMap) -> Changes:
        """These changes, with those names as they now stand in the map."""
        own = self.holding([each for each in entries_of(input_map) if each.name in names], defaults, input_map.players)
        still = {each for each in own.shared if each.control in own.source_texts(each.name)}
        return attrs.evolve(own, shared=frozenset(still | _shared_in(input_map, defaults)))

    def since(self, earlier: Changes, onto: Changes, defaults: InputMap) -> Changes:
        """`onto`, which another game may have saved, with what has changed here since `earlier`."""
        if onto == earlier:
            return self
        players = max(self.players, earlier.players, onto.players)
        mine, before, theirs = (each.widened(players) for each in (self, earlier, onto))
        entries, both, given = dict(theirs.entries), [], by_name(defaults)
        for name in {**before.entries, **mine.entries}:
            if mine.entries.get(name) == before.entries.get(name):
                continue
            if name in given and theirs.entries.get(name) != before.entries.get(name):
                was, now, new = (each.entry_over(given[name], defaults.players) for each in (before, mine, theirs))
                both.append(merged_entry(was, now, defaults.players, new, defaults.players))
            elif name in mine.entries:
                entries[name] = mine.entries[name]
            else:
                entries.pop(name, None)
        settings = {
            player: _merged_fields(*(each.settings_of(player) for each in (before, mine, theirs)))
            for player in {*mine.settings, *theirs.settings}
        }
        shared = theirs.shared - (before.shared - mine.shared) | (mine.shared - before.shared)
        return Changes(entries, players, shared, settings).holding(both, defaults, defaults.players)

    def applied_to(self, defaults: InputMap) -> InputMap:
        known = [entry for entry in entries_of(defaults) if entry.name in self.entries]
        return with_entries(defaults, [self.entry_over(entry, defaults.players) for entry in known])

    def entry_over(self, default: Entry, players: int) -> Entry:
        now, was = self.entries.get(default.name, (default, None))
        return merged_entry(was, now, self.players, default, players) if was and type(was) is type(default) else default

    def locks_menus(self, defaults: InputMap, input_map: InputMap, found: list[Clash]) -> bool:
        """Whether the update and the player's changes lock the menus together, where neither did alone."""
        own = [self.entries[name] for name in MENU_NAMES if name in self.entries]
        if not own:
            return False
        was, now = (
            with_entries(InputMap(players=self.players), entries)
            for entries in ([each.was or each.now for each in own], [each.now for each in own])
        )
        clashing = {each.name for each in found if each.rival in MENU_NAMES}
        already = lost_needs(defaults.merged(was), defaults.merged(now))
        updated = {each.was.name for each in own if each.was and self._is_outdated(each.was, defaults)}
        return any(
            need.name in clashing or (need.name in updated and need not in already)
            for need in lost_needs(defaults, input_map)
        )

    def _is_outdated(self, was: Entry, defaults: InputMap) -> bool:
        players = range(1, min(self.players, defaults.players) + 1)
        return _per_player(was, players) != _per_player(by_name(defaults).get(was.name, was), players)

    def without(self, names: Collection[str]) -> Changes:
        return attrs.evolve(self, entries={name: each for name, each in self.entries.items() if name not in names})

    def source_texts(self, name: str) -> set[str]:
        bindings = self.entries[name].now.bindings if name in self.entries else ()
        return {source_text(source) for binding in bindings for source in binding.sources}

    def holding(self, entries: Iterable[Entry], defaults: InputMap, players: int) -> Changes:
        """With these entries of a map for so many players. What further players did to them is kept."""
        own, given = self.widened(max(players, self.players)), by_name(defaults)
        changes, here, further = dict(own.entries), range(1, players + 1), range(players + 1, own.players + 1)
        for entry in entries:
            default, old = given.get(entry.name), changes.get(entry.name)
            now = _bare(entry, entry.bindings)
            if default is None or type(default) is not type(entry):
                changes[entry.name] = Change(now, None)
                continue
            was = _bare(default, [each for each in default.bindings if (each.player or 1) <= players])
            if further:
                now, was = _bare(now, _per_player(now, here)), _bare(was, _per_player(was, here))
                if old and type(old.now) is type(now):
                    now = _bare(now, [*now.bindings, *_per_player(old.now, further)])
                    was = _bare(was, [*was.bindings, *_per_player(old.was or was, further)])
            changes[entry.name] = Change(now, was)
        return attrs.evolve(own, entries={name: each for name, each in changes.items() if each.now != each.was})

    def widened(self, players: int) -> Changes:
        """The same changes among more players, who have changed nothing."""
        if players == self.players:
            return self
        old = range(1, self.players + 1)
        entries = {
            name: Change(_bare(now, _per_player(now, old)), _bare(was, _per_player(was, old)))
            if was
            else Change(now, None)
            for name, (now, was) in self.entries.items()
        }
        return attrs.evolve(self, entries=entries, players=players)


def merged_entry(was: Entry, now: Entry, changed_for: int, new: Entry, players: int) -> Entry:
    """`new`, with the changes that made `now` of `was` in a map of `changed_for` players."""
    bindings: Sequence[AnyBinding]
    if (was.bindings, changed_for) == (new.bindings, players):
        bindings = now.bindings
    else:
        theirs = [served(new, player) for player in range(1, players + 1)]
        own = [
            _merged_bindings(_without_player(was, player), _without_player(now, player), each)
            if player <= changed_for
            else each
            for player, each in enumerate(theirs, 1)
        ]
        bindings = new.bindings if own == theirs else _joined(own)
    smoothed = not isinstance(was, Action) and not isinstance(now, Action) and was.smoothing != now.smoothing
    tuning = {"smoothing": now.smoothing} if smoothed and not isinstance(now, Action) else {}
    return changed(new, bindings=bindings, **tuning)  # type: ignore[no-any-return]


def _merged_fields(was: Any, now: Any, new: Any) -> Any:
    """`new`, with the fields in which `now` differs from `was`."""
    names = [field.name for field in attrs.fields(type(now))]
    differing = {name for name in names if getattr(was, name) != getattr(now, name)}
    if differing.intersection(_CONTROL):
        differing |= set(names).intersection(_CONTROL)
    try:
        return changed(new, **{name: getattr(now, name) for name in differing})
    except MapError:  # such as the mouse's threshold on a trigger
        return now


def _without_player(entry: Entry, player: int) -> list[AnyBinding]:
    return [changed(binding, player=None) for binding in served(entry, player)]


def _merged_bindings(was: list[AnyBinding], now: list[AnyBinding], new: list[AnyBinding]) -> list[AnyBinding]:
    if was == now:
        return new
    became, came_from = _pairs(was, now, across_devices=True), _pairs(new, was, across_devices=False)
    placed: list[tuple[int | None, AnyBinding]] = []  # each with its index in `now`
    for index, binding in enumerate(new):
        if (old := came_from.get(index)) is None:
            placed.append((None, _styled(binding, was, now)))
        elif old in became:
            placed.append((became[old], _merged_fields(was[old], now[became[old]], binding)))
    # The game's own controls, however tuned, are the game's to remove. Those that the player chose are not.
    given = {at for old, at in became.items() if _identity(was[old]) == _identity(now[at])}
    chosen = set(range(len(now))) - given
    placed += [(at, now[at]) for at in sorted(chosen - {at for at, _ in placed})]
    order = [became[old] for old in sorted(became)] + sorted(set(range(len(now))) - set(became.values()))
    if order != sorted(order) or was == [changed(binding, player=None) for binding in new]:
        placed.sort(key=lambda each: len(now) if each[0] is None else each[0])
    taken = [_identity(binding) for at, binding in placed if at in chosen]
    known = [_identity(binding) for binding in now]
    return [
        binding
        for at, binding in placed
        if _identity(binding) not in taken or (at is not None and _identity(binding) == known[at]) or at in chosen
    ]


def _styled(binding: AnyBinding, was: list[AnyBinding], now: list[AnyBinding]) -> AnyBinding:
    """A player who made an action a toggle wants its new button to toggle too."""
    before, after = ({each.press for each in some if isinstance(each, Binding)} for some in (was, now))
    if isinstance(binding, Binding) and before == {binding.press} and len(after) == 1:
        return attrs.evolve(binding, press=after.pop())
    return binding


def _identity(binding: AnyBinding) -> object:
    """Equal for two bindings that differ only in their tuning."""
    return type(binding), binding.parts, [getattr(binding, name, None) for name in _CONTROL]


def _pairs(first: list[AnyBinding], second: list[AnyBinding], across_devices: bool) -> dict[int, int]:
    """Which of `second` is each of `first`, changed or not. Bindings have no names, so the most alike are paired."""
    candidates = []
    for left, one in enumerate(first):
        for right, other in enumerate(second):
            same_device = (is_on_pad(one), is_virtual(one)) == (is_on_pad(other), is_virtual(other))
            shared = len(set(one.sources) & set(other.sources))
            if type(one) is type(other) and (same_device or shared or (across_devices and left == right)):
                equal = changed(one, player=None) == changed(other, player=None)
                likeness = (equal, _identity(one) == _identity(other), shared, same_device, -abs(left - right))
                candidates.append((likeness, left, right))
    pairs: dict[int, int] = {}
    for _, left, right in sorted(candidates, key=lambda each: each[0], reverse=True):
        if left not in pairs and right not in pairs.values():
            pairs[left] = right
    return pairs


def _joined(own: list[list[AnyBinding]]) -> list[AnyBinding]:
    """One list that gives each player theirs, in order. What they all have stays one binding."""
    own, joined = [list(each) for each in own], []
    while any(own):
        heads = {player: each[0] for player, each in enumerate(own, 1) if each}
        alone = [player for player, head in heads.items() if head.player or not all(head in each for each in own)]
        if not alone and len(set(heads.values())) == 1:
            joined.append(heads[1])
            own = [each[1:] for each in own]
        else:
            joined += [changed(own[player - 1].pop(0), player=player) for player in alone or [1]]
    return joined


def _shared_in(input_map: InputMap, defaults: InputMap) -> set[Shared]:
    return {_shared(taken, other) for taken, other, _ in _overlaps(input_map, defaults)}


def _withhold(
    input_map: InputMap, defaults: InputMap, known: Collection[Shared], contexts: Collection[Context]
) -> tuple[InputMap, list[Clash]]:
    """The map without the default bindings that are now on the player's controls, and which those are."""
    contexts = with_the_world([*contexts, *_STOCK], defaults)
    always = {action.name for action in input_map.actions if action.always}
    rivals = {
        other.place: taken.place.name
        for taken, other, is_default in _overlaps(input_map, defaults)
        if is_default
        and _shared(taken, other) not in known
        and not take_turns(taken.binding, other.binding)
        and (
            always & {taken.place.name, other.place.name} or live_together(taken.place.name, other.place.name, contexts)
        )
    }
    found = []
    for place in sorted(rivals, key=lambda place: -place.position):  # so that a removal moves none still to come
        without = edits.rebound(input_map, place, None)
        needed = place.name in MENU_NAMES and lost_needs(input_map, without)
        input_map = input_map if needed else without
        found.append(Clash(place.name, rivals[place], withheld=not needed))
    return input_map, sorted(set(found))


def _shared(taken: _ControlUse, other: _ControlUse) -> Shared:
    return Shared(taken.place.name, source_text(taken.control.source), other.place.name)


def _overlaps(input_map: InputMap, defaults: InputMap) -> Iterator[tuple[_ControlUse, _ControlUse, bool]]:
    """Each control that the player chose, with each other use of it, and whether that one is a default."""
    given = by_name(defaults)
    by_chord, chosen = defaultdict(list), dict[_ControlUse, None]()
    if all(given.get(entry.name) == entry for entry in entries_of(input_map)):
        return
    for entry in entries_of(input_map):
        default = given.get(entry.name, entry)
        if default != entry:
            own = {(use.place.player, use.place.part, use.control.chord) for use in _uses(default, input_map.players)}
            uses = _uses(entry, input_map.players)
            chosen |= {use: None for use in uses if (use.place.player, use.place.part, use.control.chord) not in own}
    chords = {use.control.chord for use in chosen}
    for entry in entries_of(input_map):
        for use in _uses(entry, input_map.players, chords):
            by_chord[use.control.chord].append(use)
    entries = by_name(input_map)
    for taken in chosen:
        name, _, _, player = taken.place
        for other in by_chord[taken.control.chord]:
            same_action = isinstance(entries[name], Action) and (name, player) == (other.place.name, other.place.player)
            if other.place != taken.place and not same_action:
                yield taken, other, other not in chosen


def _uses(entry: Entry, players: int, only: Collection[object] | None = None) -> Iterator[_ControlUse]:
    for player in range(1, players + 1):
        for position, binding in enumerate(served(entry, player)):
            for control in controls_of(binding, player):
                if only is None or control.chord in only:
                    yield _ControlUse(Place(entry.name, position, control.part, player), binding, control)


def _per_player(entry: Entry, players: range) -> list[AnyBinding]:
    """A copy of each binding for each of these players that it serves."""
    return [changed(binding, player=player) for player in players for binding in served(entry, player)]


def _bare(entry: Entry, bindings: Iterable[AnyBinding]) -> Entry:
    """The entry with these bindings, and without what is not the player's to change."""
    smoothing = {} if isinstance(entry, Action) else {"smoothing": entry.smoothing}
    return changed(type(entry)(entry.name), bindings=bindings, **smoothing)  # type: ignore[no-any-return]

"""What a player has changed, kept apart from the defaults so that it can be laid over other ones."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import attrs

from floptle_arcade.domains.settings import PlayerSettings
from floptle_arcade.maps.bindings import AnyBinding, changed
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, with_entries
from floptle_arcade.maps.stock_names import MENU_NAMES
from floptle_arcade.maps.text import source_text
from floptle_arcade.rebinding import clashes, lockout
from floptle_arcade.rebinding.clashes import Clash, Shared
from floptle_arcade.rebinding.merging import carried, with_changed_fields
from floptle_arcade.routing.contexts import Context


class Change(NamedTuple):
    """An entry as the player left it, and the default that they began from. Version 1 files do not say that."""

    now: Entry
    was: Entry | None


class Outcome(NamedTuple):
    """Changes laid over defaults, and what the player should be told of it."""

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
        own = self.migrated(defaults)
        input_map, found = clashes.withhold(own.laid_over(defaults), defaults, own.shared, contexts)
        if own.spoils_menus(defaults, input_map, found):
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
        shared = {each for each in clashes.shared_in(own.laid_over(defaults), defaults) if each.name in names}
        return attrs.evolve(own, shared=own.shared | shared)

    def noting(self, names: Collection[str], input_map: InputMap, defaults: InputMap) -> Changes:
        """These changes, with those names as they now stand in the map."""
        own = self.holding([each for each in entries_of(input_map) if each.name in names], defaults, input_map.players)
        still = {each for each in own.shared if each.control in own.controls_of(each.name)}
        return attrs.evolve(own, shared=frozenset(still | clashes.shared_in(input_map, defaults)))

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
                both.append(carried(was, now, defaults.players, new, defaults.players))
            elif name in mine.entries:
                entries[name] = mine.entries[name]
            else:
                entries.pop(name, None)
        settings = {
            player: with_changed_fields(*(each.settings_of(player) for each in (before, mine, theirs)))
            for player in {*mine.settings, *theirs.settings}
        }
        shared = theirs.shared - (before.shared - mine.shared) | (mine.shared - before.shared)
        return Changes(entries, players, shared, settings).holding(both, defaults, defaults.players)

    def laid_over(self, defaults: InputMap) -> InputMap:
        known = [entry for entry in entries_of(defaults) if entry.name in self.entries]
        return with_entries(defaults, [self.entry_over(entry, defaults.players) for entry in known])

    def entry_over(self, default: Entry, players: int) -> Entry:
        now, was = self.entries.get(default.name, (default, None))
        return carried(was, now, self.players, default, players) if was and type(was) is type(default) else default

    def spoils_menus(self, defaults: InputMap, input_map: InputMap, found: list[Clash]) -> bool:
        """Whether the update and the player's changes lock the menus together, where neither did alone."""
        own = [self.entries[name] for name in MENU_NAMES if name in self.entries]
        if not own:
            return False
        was, now = (
            with_entries(InputMap(players=self.players), entries)
            for entries in ([each.was or each.now for each in own], [each.now for each in own])
        )
        clashing = {each.name for each in found if each.taker in MENU_NAMES}
        already = lockout.lost(defaults.merged(was), defaults.merged(now))
        updated = {each.was.name for each in own if each.was and self._is_outdated(each.was, defaults)}
        return any(
            way.name in clashing or (way.name in updated and way not in already)
            for way in lockout.lost(defaults, input_map)
        )

    def _is_outdated(self, was: Entry, defaults: InputMap) -> bool:
        players = range(1, min(self.players, defaults.players) + 1)
        return _seated(was, players) != _seated(by_name(defaults).get(was.name, was), players)

    def without(self, names: Collection[str]) -> Changes:
        return attrs.evolve(self, entries={name: each for name, each in self.entries.items() if name not in names})

    def controls_of(self, name: str) -> set[str]:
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
                now, was = _bare(now, _seated(now, here)), _bare(was, _seated(was, here))
                if old and type(old.now) is type(now):
                    now = _bare(now, [*now.bindings, *_seated(old.now, further)])
                    was = _bare(was, [*was.bindings, *_seated(old.was or was, further)])
            changes[entry.name] = Change(now, was)
        return attrs.evolve(own, entries={name: each for name, each in changes.items() if each.now != each.was})

    def widened(self, players: int) -> Changes:
        """The same changes among more players, who have changed nothing."""
        if players == self.players:
            return self
        old = range(1, self.players + 1)
        entries = {
            name: Change(_bare(now, _seated(now, old)), _bare(was, _seated(was, old))) if was else Change(now, None)
            for name, (now, was) in self.entries.items()
        }
        return attrs.evolve(self, entries=entries, players=players)


def _seated(entry: Entry, players: range) -> list[AnyBinding]:
    return [changed(binding, player=player) for player in players for binding in served(entry, player)]


def _bare(entry: Entry, bindings: Iterable[AnyBinding]) -> Entry:
    """The entry with these bindings, and without what is not the player's to change."""
    smoothing = {} if isinstance(entry, Action) else {"smoothing": entry.smoothing}
    return changed(type(entry)(entry.name), bindings=bindings, **smoothing)  # type: ignore[no-any-return]

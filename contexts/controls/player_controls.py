"""The bindings that one player really has. A lobby may have dealt them another player's keys, or none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.domains.input import Input
from floptle_arcade.maps.bindings import AnyBinding, Binding, Press, changed
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.maps.speech import Speech
from floptle_arcade.rebinding import edits, lockout
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.system import InputSystem, parts_of

STYLES = (Press.HOLD, Press.TOGGLE, Press.TURBO)  # the others are the game's way to share a control

Edit = tuple[Place, AnyBinding | None]


class PlayerControls(NamedTuple):
    """A `Place` here names the map's player who owns the binding, which is what InputSystem's calls take."""

    system: InputSystem
    player: int

    @property
    def me(self) -> Input:
        return self.system.player(self.player)

    @property
    def say(self) -> Speech:
        return parts_of(self.system).engine.say

    @property
    def _entries(self) -> Mapping[str, Entry]:
        return parts_of(self.system).engine.names.entries

    def owner(self, on_pad: bool) -> int | None:
        return self.player if on_pad else self.me.keys

    def user_of(self, owner: int, on_pad: bool) -> int | None:
        """The player who has that owner's bindings."""
        everyone = range(1, self.system.map.players + 1)
        return next((each for each in everyone if self._replace(player=each).owner(on_pad) == owner), None)

    def bindings(self, name: str) -> list[tuple[Place, AnyBinding]]:
        both = [each for on_pad in (False, True) for each in self._on_device(self._entries.get(name), on_pad)]
        return sorted(both, key=lambda each: each[0].position)

    def free_place(self, name: str, on_pad: bool, part: str | None = None) -> Place | None:
        owner = self.owner(on_pad)
        return None if owner is None else Place(name, len(served(self._entries[name], owner)), part, owner)

    def styles(self, entry: Entry) -> set[Press]:
        """Empty if the player has no say in it."""
        if entry.name in (*MENU.enabled, *DIALOGUE.enabled):
            return set()
        return {binding.press for _, binding in self._styled(entry.name)}

    def set_style(self, name: str, press: Press) -> None:
        styled = self._styled(name)
        if self.me.keys == self.player and len(styled) == len(self.bindings(name)):
            self.system.set_press(name, press, self.player)
        else:
            self.apply([(place, changed(binding, press=press)) for place, binding in styled])

    def reset(self, name: str | None) -> None:
        system = self.system
        if self.me.keys == self.player:
            system.reset_bindings(name, self.player, keep_menus=name is not None)
            return
        given = by_name(system.defaults)
        wanted = [given[each] for each in self._entries if name in (None, each) and each in given]
        steps = [step for each in wanted for on_pad in (False, True) for step in self._steps_to_default(each, on_pad)]
        if name is not None:
            after = system.map
            for place, binding in steps:
                after = edits.replaced(after, place, binding)
            lockout.check(system.map, after, parts_of(system).engine.say)
        self.apply(steps)

    def apply(self, steps: Iterable[Edit]) -> None:
        for place, binding in steps:
            if binding is None:
                self.system.clear_binding(place.name, place.position, place.player)
            else:
                self.system.set_binding(place.name, place.position, binding, place.player)

    def _styled(self, name: str) -> list[tuple[Place, Binding]]:
        found = self.bindings(name)
        return [(place, each) for place, each in found if isinstance(each, Binding) and each.press in STYLES]

    def _on_device(self, entry: Entry | None, on_pad: bool) -> list[tuple[Place, AnyBinding]]:
        if (owner := self.owner(on_pad)) is None or entry is None:
            return []
        name, found = entry.name, enumerate(served(entry, owner))
        return [(Place(name, position, None, owner), each) for position, each in found if is_on_pad(each) == on_pad]

    def _steps_to_default(self, default: Entry, on_pad: bool) -> Iterator[Edit]:
        now = self._on_device(self._entries[default.name], on_pad)
        wanted = [binding for _, binding in self._on_device(default, on_pad)]
        for (place, old), new in zip(now, wanted, strict=False):
            if changed(old, player=new.player) != new:
                yield place, new
        yield from ((place, None) for place, _ in reversed(now[len(wanted) :]))
        if end := self.free_place(default.name, on_pad):
            added = enumerate(wanted[len(now) :], end.position)
            yield from ((end._replace(position=position), binding) for position, binding in added)

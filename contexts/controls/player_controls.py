"""The bindings that one player really has. A lobby may have dealt them another player's keys, or none."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from floptle_arcade.contexts.controls.wording import Words
from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, MouseMotion, Press, Stick, changed, pad_axis_of
from floptle_arcade.maps.entries import Action, Entry, blank_keys, served
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.maps.sources import MouseAxis, Pad, Pointer
from floptle_arcade.maps.translation import Translator
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.rebinding import edits, lockout
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.rebinding.lockout import LockoutError
from floptle_arcade.routing.contexts import DIALOGUE, MENU
from floptle_arcade.state.input import Input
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
    def gettext(self) -> Translator:
        return parts_of(self.system).engine.gettext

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
            lockout.check(system.map, after, parts_of(system).engine.gettext)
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


# Lays a player's bindings out as the controls screen's rows: two keyboard columns and one for the pad.


class Field(NamedTuple):
    """Where one binding, or one key of it, is shown. `fixed` marks what no press can replace."""

    place: Place
    on_pad: bool
    shown: AnyBinding | None = None
    fixed: bool = False

    def holds(self, chosen: Binding) -> bool:
        """Is this the control that is bound here already?"""
        if isinstance(self.shown, Stick | Analog) and (axis := pad_axis_of(chosen)):
            return Pad(axis) in self.shown.sources
        return isinstance(self.shown, Binding) and str(self.shown) == str(chosen)


class BindingRow(NamedTuple):
    part: str | None
    continues: bool  # the row above it
    fields: list[Field | None]


def rows_of(entry: Entry, controls: PlayerControls) -> Iterator[BindingRow]:
    def rows(part: str | None, bindings: list[tuple[Place, AnyBinding]], add_keys: bool) -> Iterator[BindingRow]:
        fields = [_filled(place._replace(part=part), binding) for place, binding in bindings]
        keys, pads = ([field for field in fields if field.on_pad == on_pad] for on_pad in (False, True))
        new_key, new_pad = (empty_field(controls, entry, on_pad, part) for on_pad in (False, True))
        for row in range(_height(len(keys), len(pads))):
            left = [*keys[2 * row : 2 * row + 2], *[new_key if add_keys else None] * 2][:2]
            yield BindingRow(part, row > 0, [*left, pads[row] if row < len(pads) else new_pad])

    listed = [(place, binding) for place, binding in controls.bindings(entry.name) if not is_virtual(binding)]
    whole = [(place, binding) for place, binding in listed if not binding.parts]
    key_sets, blank = [(place, binding) for place, binding in listed if binding.parts], blank_keys(entry)
    yield from rows(None, whole, add_keys=blank is None)
    if blank and (key_sets or not any(isinstance(each, MouseMotion) for _, each in whole)):
        for part in blank.parts:
            yield from rows(part, key_sets, add_keys=True)


def count_rows(entry: Entry, controls: PlayerControls) -> int:
    """A map may have hundreds of actions, so theirs are counted without being laid out."""
    if not isinstance(entry, Action):
        return len(list(rows_of(entry, controls)))
    on_pad = [is_on_pad(binding) for _, binding in controls.bindings(entry.name) if not is_virtual(binding)]
    return _height(on_pad.count(False), on_pad.count(True))


def _height(keys: int, pads: int) -> int:
    return max(1, (keys + 1) // 2, pads)


def empty_field(controls: PlayerControls, entry: Entry, on_pad: bool, part: str | None = None) -> Field | None:
    place = controls.free_place(entry.name, on_pad, part)
    return Field(place, on_pad) if place else None


def _filled(place: Place, binding: AnyBinding) -> Field:
    if place.part is not None:
        source = binding.parts[place.part]
        return Field(place, is_on_pad(binding), None if source is Key.UNIDENTIFIED else Binding(source))
    fixed = not isinstance(binding, Binding) and any(isinstance(each, MouseAxis | Pointer) for each in binding.sources)
    return Field(place, is_on_pad(binding), binding, fixed)


# Makes the changes that a controls screen's pages ask for, and says why one was not made or not saved.


class ControlsEditor:
    def __init__(self, screen: InputNode, personal: bool) -> None:
        self.message: Words = str
        self.owns_rebind = False  # the system has only one at a time
        self._screen, self._personal = screen, personal

    @property
    def are_one_players(self) -> bool:
        """Must they leave the other players' controls alone?"""
        screen = self._screen
        return self._personal and screen.input_system.map.players > 1 and is_chosen(screen, "player_number")

    def must_wait(self) -> bool:
        """Any change would end the rebind that another player's screen is asking about."""
        system = self._screen.input_system
        if waits := self.are_one_players and system.rebinding and not self.owns_rebind:
            gettext = parts_of(system).engine.gettext
            self.message = lambda: gettext("Another player is changing a control. Try again when they have finished.")
        return waits

    def make(self, change: Callable[[], object]) -> None:
        if self.must_wait():
            return
        try:
            change()
            self.show_problem()
        except LockoutError as error:
            self.message = partial(str, error)

    def show_problem(self) -> None:
        profiles = self._screen.input_system.profiles
        self.message = lambda: (profiles and profiles.problem) or ""

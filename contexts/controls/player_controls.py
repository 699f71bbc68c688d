"""One player's controls, as the controls screen reads and changes them.

They are the bindings that the player really has, which need not be those under their number in the map: a lobby may
have given them another player's keys, or none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from floptle_arcade.contexts.controls.wording import LazyText
from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, Press, Stick, changed, pad_axis_of
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.maps.sources import Pad
from floptle_arcade.maps.translation import Translator
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.rebinding import edits
from floptle_arcade.rebinding.conflicts import LockoutError, check_menus
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.state.input import Input
from floptle_arcade.system import InputSystem, parts_of

STYLES = (Press.HOLD, Press.TOGGLE, Press.TURBO)  # the others are the game's way to share a control

_Edit = tuple[Place, AnyBinding | None]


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
        """Empty if the player may not choose."""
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
            check_menus(system.map, after, parts_of(system).engine.gettext)
        self.apply(steps)

    def apply(self, steps: Iterable[_Edit]) -> None:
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

    def _steps_to_default(self, default: Entry, on_pad: bool) -> Iterator[_Edit]:
        now = self._on_device(self._entries[default.name], on_pad)
        wanted = [binding for _, binding in self._on_device(default, on_pad)]
        for (place, old), new in zip(now, wanted, strict=False):
            if changed(old, player=new.player) != new:
                yield place, new
        yield from ((place, None) for place, _ in reversed(now[len(wanted) :]))
        if end := self.free_place(default.name, on_pad):
            added = enumerate(wanted[len(now) :], end.position)
            yield from ((end._replace(position=position), binding) for position, binding in added)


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


class ControlsEditor:
    """Makes the changes that a screen's pages ask for, and says why one was not made or not saved."""

    def __init__(self, screen: Widget, personal: bool) -> None:
        self.message: LazyText = str
        self.owns_rebind = False  # the system has only one at a time
        self._screen, self._personal = screen, personal

    @property
    def is_for_one_player(self) -> bool:
        """Must it leave the other players' controls alone?"""
        screen = self._screen
        return self._personal and screen.input_system.map.players > 1 and is_chosen(screen, "player_number")

    def must_wait(self) -> bool:
        """Any change would end the rebind that another player's screen is asking about."""
        system = self._screen.input_system
        if waits := self.is_for_one_player and system.rebinding and not self.owns_rebind:
            gettext = parts_of(system).engine.gettext
            self.message = lambda: gettext("Another player is changing a control. Try again when they have finished.")
            self._screen.play_cue("error")
        return waits

    def make(self, change: Callable[[], object]) -> None:
        if self.must_wait():
            return
        try:
            change()
            self.show_problem()
        except LockoutError as error:
            self.message = partial(str, error)
            self._screen.play_cue("error")

    def show_problem(self) -> None:
        profiles = self._screen.input_system.profiles
        self.message = lambda: (profiles and profiles.problem) or ""

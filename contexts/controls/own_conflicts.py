"""Settles a rebind's conflicts among one player's own controls, and leaves every other player's alone."""

from __future__ import annotations

from collections.abc import Iterable

from floptle_arcade.rebinding import conflicts
from floptle_arcade.rebinding.conflicts import OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import Context
from floptle_arcade.system import InputSystem, parts_of


def confirm_own(system: InputSystem, place: Place, choice: OnConflict, contexts: Iterable[Context]) -> None:
    """As `confirm_rebind` with `keep_menus`, whose Swap and Replace reach everyone who shares the keyboard."""
    if (chosen := system.pending_rebind()) is None:
        return
    own = [each for each in system.rebind_conflicts(contexts) if each.player == place.player]
    parts_of(system).rebinder.commit(conflicts.settled(system.map, place, chosen, own, choice), keep_menus=True)

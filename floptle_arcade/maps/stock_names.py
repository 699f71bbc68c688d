"""The names that the stock menus and dialogue read, each with its kind."""

from __future__ import annotations

from floptle_arcade.maps.entries import Action, Axis2

MENU_NAMES = {"Navigate": Axis2, "Confirm": Action, "Cancel": Action, "Pause": Action}
DIALOGUE_NAMES = {"Advance": Action, "Skip": Action, "Navigate": Axis2}

"""Gameplay, menu and dialogue: the contexts, their Views and mixins, and the finished widgets."""

import floptle_arcade.nodes  # noqa: F401  # first, since it lets arcade import with no display
from floptle_arcade.contexts.controls.screen import ControlsScreen, ControlsView
from floptle_arcade.contexts.gui.navigator import GuiNavigator
from floptle_arcade.contexts.gui.pad_cursor import PadCursor
from floptle_arcade.contexts.lobby import Lobby
from floptle_arcade.contexts.lost_pad import LostPadPrompt
from floptle_arcade.contexts.online import OnlineLobby
from floptle_arcade.contexts.stock import (
    DIALOGUE,
    GAMEPLAY,
    MENU,
    DialogueNode,
    GameplayNode,
    GameplayView,
    MenuNode,
    MenuView,
)
from floptle_arcade.contexts.widgets.dialogue import DialogueBox
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuChoice, MenuItem, MenuSlider, MenuText, MenuToggle
from floptle_arcade.contexts.widgets.script import DialogueChoice, DialogueLine
from floptle_arcade.contexts.widgets.widget import Widget

__all__ = [
    "DIALOGUE", "GAMEPLAY", "MENU", "ControlsScreen", "ControlsView", "DialogueBox", "DialogueChoice", "DialogueLine",
    "DialogueNode", "GameplayNode", "GameplayView", "GuiNavigator", "Lobby", "LostPadPrompt", "Menu", "MenuChoice",
    "MenuItem", "MenuNode", "MenuSlider", "MenuText", "MenuToggle", "MenuView", "OnlineLobby", "PadCursor", "Widget",
]  # fmt: skip

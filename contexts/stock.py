"""The three stock contexts, with their Views and mixins."""

from __future__ import annotations

from floptle_arcade.maps.stock_names import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.nodes.tree.view import InputView
from floptle_arcade.routing.contexts import ConsumeMode, Context

# It lists nothing, so a game's own names just work.
GAMEPLAY = Context("gameplay", 0, mode=ConsumeMode.PASSTHROUGH)
DIALOGUE = Context("dialogue", 100, tuple(DIALOGUE_NAMES))
MENU = Context("menu", 200, tuple(MENU_NAMES))


class GameplayView(InputView):
    """Its nodes hear nothing while a dialogue or a menu is open."""

    input_context = GAMEPLAY


class MenuView(InputView):
    """A screen that is all menu, such as a title screen."""

    input_context = MENU


class GameplayNode(InputNode):
    """It and its descendants hear nothing while a dialogue or a menu is open."""

    input_context = GAMEPLAY


class DialogueNode(InputNode):
    """While it is in the tree, it has Advance, Skip and Navigate, and the world has nothing."""

    input_context = DIALOGUE


class MenuNode(InputNode):
    """While it is in the tree, it has Navigate, Confirm, Cancel and Pause. It runs while the View is paused."""

    input_context = MENU
    process_mode = ProcessMode.ALWAYS

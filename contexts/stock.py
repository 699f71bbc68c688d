"""The three stock contexts, and the Views and mixins that hold them.

The rest of this folder takes its contexts from here, and so need not import routing.
"""

from __future__ import annotations

from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.nodes.tree.view import InputView
from floptle_arcade.routing.contexts import DIALOGUE, GAMEPLAY, MENU, ConsumeMode, Context

__all__ = [
    "DIALOGUE", "GAMEPLAY", "MENU", "ConsumeMode", "Context", "DialogueNode", "GameplayNode", "GameplayView",
    "MenuNode", "MenuView",
]  # fmt: skip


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

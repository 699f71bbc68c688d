"""Nodes, the tree and InputView, with starter nodes to build on."""

from floptle_arcade.nodes.cameras import FollowCamera, FreeCamera
from floptle_arcade.nodes.debug import DebugOverlay
from floptle_arcade.nodes.node import InputEvent, InputNode, PredictedNode
from floptle_arcade.nodes.onscreen import OnScreenButton, OnScreenStick
from floptle_arcade.nodes.pointer import PointerEvent, PointerNode
from floptle_arcade.nodes.prompt import Prompt
from floptle_arcade.nodes.reloader import MapReloader
from floptle_arcade.nodes.settings import ProcessMode
from floptle_arcade.nodes.style import Style
from floptle_arcade.nodes.sword import Sword
from floptle_arcade.nodes.view import InputView
from floptle_arcade.nodes.walkers import PlatformerCharacter, SteeringWalker, TopDownWalker

__all__ = [
    "DebugOverlay", "FollowCamera", "FreeCamera", "InputEvent", "InputNode", "InputView", "MapReloader",
    "OnScreenButton", "OnScreenStick", "PlatformerCharacter", "PointerEvent", "PointerNode", "PredictedNode",
    "ProcessMode", "Prompt", "SteeringWalker", "Style", "Sword", "TopDownWalker",
]  # fmt: skip

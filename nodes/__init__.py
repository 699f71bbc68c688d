"""Nodes, the tree and InputView, with starter nodes to build on."""

# ruff: noqa: E402
from floptle_arcade.devices.display import let_arcade_import as _let_arcade_import

_let_arcade_import()

from floptle_arcade.nodes.cameras import FollowCamera, FreeCamera
from floptle_arcade.nodes.debug import DebugOverlay
from floptle_arcade.nodes.match import Match
from floptle_arcade.nodes.onscreen import OnScreenButton, OnScreenStick
from floptle_arcade.nodes.pointer import PointerEvent, PointerNode
from floptle_arcade.nodes.prompt import Prompt
from floptle_arcade.nodes.reloader import MapReloader
from floptle_arcade.nodes.screen_node import ScreenNode
from floptle_arcade.nodes.signals import Signal
from floptle_arcade.nodes.sword import Sword
from floptle_arcade.nodes.sync import SyncError, SyncTest
from floptle_arcade.nodes.targets import Targeter, TargetNode
from floptle_arcade.nodes.tree.node import InputNode, PredictedNode, Timer
from floptle_arcade.nodes.tree.root import HeadlessView
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.nodes.tree.tree import InputEvent
from floptle_arcade.nodes.tree.view import InputView, get_root
from floptle_arcade.nodes.walkers import PlatformerCharacter, SteeringWalker, TopDownWalker
from floptle_arcade.ui.hinted import Hinted
from floptle_arcade.ui.pictures import glyph
from floptle_arcade.ui.style import Style

__all__ = [
    "DebugOverlay", "FollowCamera", "FreeCamera", "HeadlessView", "Hinted", "InputEvent", "InputNode", "InputView",
    "MapReloader", "Match", "OnScreenButton", "OnScreenStick", "PlatformerCharacter", "PointerEvent", "PointerNode",
    "PredictedNode", "ProcessMode", "Prompt", "ScreenNode", "Signal", "SteeringWalker", "Style", "Sword",
    "SyncError", "SyncTest", "TargetNode", "Targeter", "Timer", "TopDownWalker", "get_root", "glyph",
]  # fmt: skip

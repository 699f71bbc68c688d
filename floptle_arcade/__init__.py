"""Named actions and axes for arcade games. Importing this loads neither arcade nor a window library."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

# In a clone, nodes/, contexts/ and demos/ lie beside this folder. Jedi looks for them in the installed copy only if
# it finds the words extend_path(__path__ in this file's first 50 lines.
if not TYPE_CHECKING:
    _top = os.path.dirname(__path__[0])
    if os.path.basename(_top).startswith("__editable__"):  # build/'s links lack whatever was pulled since the install
        _top = os.path.dirname(os.path.dirname(_top))
    if all(os.path.exists(os.path.join(_top, each)) for each in ("floptle_arcade", "nodes", "pyproject.toml")):
        __path__ = [os.path.join(_top, "floptle_arcade"), _top]

from floptle_arcade.errors import MapError, UnknownNameError
from floptle_arcade.maps.bindings import (
    Accel,
    Analog,
    Binding,
    Cursor,
    Curve,
    Keys1,
    Keys2,
    MouseMotion,
    Press,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Combine, Motion, Socd
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import (
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadAxis,
    PadButton,
    Pointer,
    Virtual,
)
from floptle_arcade.netplay.handshake import HandshakeError, check_handshake, handshake
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.session import RollbackSession
from floptle_arcade.netplay.spectator import SpectatorSession
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.players.hub import Device
from floptle_arcade.players.raw import RawInput
from floptle_arcade.players.settings import PlayerSettings, PromptFamily
from floptle_arcade.players.slots import PadEvent, PadInfo
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import Conflict, LockoutError, OnConflict
from floptle_arcade.routing.contexts import ConsumeMode, Context, ContextStack
from floptle_arcade.state.bots import Bot
from floptle_arcade.state.fighting import Moment, MotionMatch
from floptle_arcade.state.input import Input
from floptle_arcade.system import InputSystem

if TYPE_CHECKING:
    from floptle_arcade.contexts import (
        DIALOGUE,
        GAMEPLAY,
        MENU,
        ControlsScreen,
        ControlsView,
        DialogueBox,
        DialogueChoice,
        DialogueLine,
        DialogueNode,
        GameplayNode,
        GameplayView,
        GuiNavigator,
        Lobby,
        LostPadPrompt,
        Menu,
        MenuChoice,
        MenuItem,
        MenuNode,
        MenuSlider,
        MenuText,
        MenuToggle,
        MenuView,
        OnlineLobby,
        PadCursor,
        Widget,
    )
    from floptle_arcade.nodes import (
        DebugOverlay,
        FollowCamera,
        FreeCamera,
        HeadlessView,
        Hinted,
        InputEvent,
        InputNode,
        InputView,
        MapReloader,
        Match,
        OnScreenButton,
        OnScreenStick,
        PlatformerCharacter,
        PointerEvent,
        PointerNode,
        PredictedNode,
        ProcessMode,
        Prompt,
        ScreenNode,
        Signal,
        SteeringWalker,
        Style,
        Sword,
        SyncError,
        SyncTest,
        Targeter,
        TargetNode,
        Timer,
        TopDownWalker,
        get_root,
        glyph,
    )
    from floptle_arcade.rebinding.profiles import Profiles
    from floptle_arcade.window import attach

__all__ = [
    "DIALOGUE",
    "GAMEPLAY",
    "MENU",
    "Accel",
    "Action",
    "Analog",
    "Axis1",
    "Axis2",
    "AxisMinus",
    "AxisPlus",
    "BindFilter",
    "Binding",
    "Bot",
    "Combine",
    "Conflict",
    "ConsumeMode",
    "Context",
    "ContextStack",
    "ControlsScreen",
    "ControlsView",
    "Cursor",
    "Curve",
    "DebugOverlay",
    "Device",
    "DialogueBox",
    "DialogueChoice",
    "DialogueLine",
    "DialogueNode",
    "FollowCamera",
    "FreeCamera",
    "GameplayNode",
    "GameplayView",
    "GuiNavigator",
    "HandshakeError",
    "HeadlessView",
    "Hinted",
    "Input",
    "InputEvent",
    "InputMap",
    "InputNode",
    "InputSystem",
    "InputView",
    "Key",
    "Keys1",
    "Keys2",
    "Lobby",
    "LockoutError",
    "LostPadPrompt",
    "MapError",
    "MapReloader",
    "Match",
    "Menu",
    "MenuChoice",
    "MenuItem",
    "MenuNode",
    "MenuSlider",
    "MenuText",
    "MenuToggle",
    "MenuView",
    "Moment",
    "Motion",
    "MotionMatch",
    "MouseAxis",
    "MouseButton",
    "MouseMotion",
    "NetInput",
    "OnConflict",
    "OnScreenButton",
    "OnScreenStick",
    "OnlineLobby",
    "Pad",
    "PadAxis",
    "PadButton",
    "PadCursor",
    "PadEvent",
    "PadInfo",
    "PlatformerCharacter",
    "PlayerSettings",
    "Pointer",
    "PointerEvent",
    "PointerNode",
    "PredictedNode",
    "Press",
    "ProcessMode",
    "Profiles",
    "Prompt",
    "PromptFamily",
    "RawInput",
    "RollbackSession",
    "ScreenNode",
    "SessionStatus",
    "Signal",
    "Socd",
    "SpectatorSession",
    "SteeringWalker",
    "Stick",
    "Style",
    "Sword",
    "SyncError",
    "SyncTest",
    "TargetNode",
    "Targeter",
    "Timer",
    "TopDownWalker",
    "UnknownNameError",
    "Virtual",
    "VirtualStick",
    "Widget",
    "attach",
    "check_handshake",
    "get_root",
    "glyph",
    "handshake",
]  # fmt: skip

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # The names that are slow to import. Plain imports, so that PyInstaller can follow them.
        if name == "Profiles":
            from floptle_arcade.rebinding.profiles import Profiles

            return Profiles
        from floptle_arcade import contexts, nodes, window

        home = next(module for module in (nodes, contexts, window) if hasattr(module, name))
        return globals().setdefault(name, getattr(home, name))

    def __dir__():
        return __all__

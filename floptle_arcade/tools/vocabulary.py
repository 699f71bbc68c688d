"""What the scanner knows of this library: which calls take a name, and which names the stock nodes use."""

from __future__ import annotations

import re

from floptle_arcade.maps.entries import Action, Axis1, Axis2, Motion
from floptle_arcade.maps.stock_names import DIALOGUE_NAMES, MENU_NAMES

Kinds = tuple[type, ...]

ACTION: Kinds = (Action,)
AXIS: Kinds = (Axis1, Axis2)
ANY: Kinds = (Action, Axis1, Axis2)
ENTRIES: dict[str, type] = {kind.__name__: kind for kind in (*ANY, Motion)}

_ACTION_READS = """pressed just_pressed just_released interrupted held_secs buffered consume tapped double_tapped
    long_pressed long_press_progress repeated toggled released_after strength reset_toggle press_age"""

READS: dict[str, Kinds] = {
    **dict.fromkeys(_ACTION_READS.split(), ACTION),
    "axis1": (Axis1,),
    "axis2": (Axis2,),
    "offset_and_velocity": AXIS,
    "repeated_direction": AXIS,
    "motion": (Motion,),
    "best_motion": (Motion,),
    "hint": ANY,
    "hints": ANY,
    "cancel_gestures": ANY,
}
LIST_READS = ("buffered", "consume", "best_motion")  # these take a name, or a list of names
# These use the motion axis without naming it.
DIRECTION_READS = ("dir", "dir_held_ticks", "motion", "best_motion", "history")
SYSTEM_CALLS: dict[str, Kinds] = {
    "trigger": ACTION,
    "set_press": ACTION,
    **dict.fromkeys(("set_enabled", "start_rebind", "set_binding", "clear_binding", "reset_bindings"), ANY),
    "set_smoothing": AXIS,
}
BOT_ORDERS: dict[str, Kinds] = {**dict.fromkeys(("press", "release", "tap"), ACTION), "set_axis": AXIS}
POLLS = ("key", "key_just_pressed", "key_just_released", "pad_button", "pad_axis", "any_just_pressed")
POLLED_PROPERTIES = ("wheel",)
NAME_KEYWORDS = ("action", "name", "names", "axis", "key", "button")
HINT = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")  # a name in a Hinted text, or a doubled brace
# Methods that only this library is likely to have, so a call counts whatever it is called on.
UNMISTAKABLE = {
    "just_pressed", "just_released", "held_secs", "axis1", "axis2", "offset_and_velocity", "repeated_direction",
    "double_tapped", "long_pressed", "long_press_progress", "released_after", "key_just_pressed", "key_just_released",
    "start_rebind", "reset_toggle", "any_just_pressed", "best_motion", "press_age",
}  # fmt: skip

_WALKER = {"Move": Axis2, "Sprint": Action}
_CAMERA = {"Look": Axis2, "Zoom": Axis1}

STOCK: dict[str, dict[str, type]] = {
    **dict.fromkeys(
        ("MENU", "Menu", "MenuNode", "MenuView", "ControlsView", "ControlsScreen", "GuiNavigator"), MENU_NAMES
    ),
    **dict.fromkeys(("DIALOGUE", "DialogueBox", "DialogueNode"), DIALOGUE_NAMES),
    "Lobby": {"Confirm": Action, "Cancel": Action, "Pause": Action},
    "TopDownWalker": _WALKER,
    "SteeringWalker": {**_WALKER, "Turn": Axis1},
    "PlatformerCharacter": {**_WALKER, "Jump": Action},
    "Sword": {"Fire": Action},
    "FreeCamera": {**_CAMERA, **_WALKER, "Turn": Axis1},
    "FollowCamera": {**_CAMERA, "LookFree": Axis2, "LookEnable": Action, "ShiftLock": Action},
}
UNDEMANDING = ("FollowCamera",)  # these use their names only where the map has them
# Stock nodes that are told their names: each leading parameter, with its default and its kind.
NAMED_BY_ARGUMENTS: dict[str, tuple[tuple[str, str, type], ...]] = {
    "PadCursor": (("axis", "Navigate", Axis2), ("click", "Confirm", Action)),
}

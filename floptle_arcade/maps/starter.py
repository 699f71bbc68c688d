"""The starter map: Floptle's starter bindings, then the names that menus and dialogue need."""

from __future__ import annotations

from typing import Any

from floptle_arcade.maps.bindings import Analog, Binding, Curve, Keys1, Keys2, MouseMotion, Stick, changed
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry, Motion
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, Pad

_WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")
_ARROWS = Keys2("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
_LOOK_STICK = Stick(None, *RIGHT_STICK, deadzone=0.12, sensitivity=2.5, curve=Curve.EXPO, snap_back=True)
_NUMPAD_ENTER = Binding("NumpadEnter")  # it comes last, since games pick the others by their slots

ACTIONS = (
    Action("Jump", ["Space", "Pad:South"]),
    Action("Fire", ["Mouse:Left", "Pad:RightZ"]),
    Action("Interact", ["KeyE", "Pad:West"]),
    Action("Sprint", ["ShiftLeft", "Pad:LeftStick"]),
    Action("Crouch", ["KeyC", "Pad:East"]),
    Action("Pause", ["Escape", "Pad:Start"]),
    Action("LookEnable", ["Mouse:Right", "Pad:RightStick"]),
    Action("ShiftLock", ["ShiftLeft", "Pad:RightStick"]),
    Action("Confirm", ["Enter", "Space", "Pad:South", _NUMPAD_ENTER], group="Menus"),
    Action("Cancel", ["Escape", "Backspace", "Pad:East"], group="Menus"),
    Action("Advance", ["Space", "Enter", "KeyE", "Mouse:Left", "Pad:South", _NUMPAD_ENTER], group="Dialogue"),
    Action("Skip", ["Tab", "Pad:East"], group="Dialogue"),
)

AXES1 = (
    Axis1(
        "Zoom",
        [Analog("Mouse:ScrollY", deadzone=0.0), Keys1("Pad:DPadDown", "Pad:DPadUp"), Keys1("ArrowDown", "ArrowUp")],
    ),
    Axis1(
        "Turn", [Keys1("KeyQ", "KeyE"), Keys1("ArrowLeft", "ArrowRight"), Keys1("Pad:LeftBumper", "Pad:RightBumper")]
    ),
    Axis1(
        "Fly",
        [
            Keys1("ControlLeft", "Space"),
            Analog("Pad:RightZ", deadzone=0.1),
            Analog("Pad:LeftZ", deadzone=0.1, invert=True),
        ],
    ),
)

AXES2 = (
    Axis2("Move", [_WASD, Stick(None, *LEFT_STICK, snap_back=True)]),
    Axis2("Look", [MouseMotion(0.006, gate=["Mouse:Right"]), _LOOK_STICK]),
    Axis2("LookFree", [MouseMotion(0.006), _LOOK_STICK]),
    Axis2(
        "Navigate",
        [
            _ARROWS,
            _WASD,
            Keys2("Pad:DPadUp", "Pad:DPadDown", "Pad:DPadLeft", "Pad:DPadRight"),
            Stick(None, *LEFT_STICK),
        ],
        group="Menus",
    ),
)

MOTIONS = (
    Motion("qcf", [2, 3, 6], 12),
    Motion("qcb", [2, 1, 4], 12),
    Motion("dp", [6, 2, 3], 14, max_hold=12, from_walk=True),
    Motion("rdp", [4, 2, 1], 14, max_hold=12, from_walk=True),
    Motion("hcf", [4, 1, 2, 3, 6], 22),
    Motion("hcb", [6, 3, 2, 1, 4], 22),
    Motion("dd", [2, 5, 2], 16, max_hold=10),
    Motion("ff", [6, 5, 6], 14, strict=True, max_hold=10),
    Motion("bb", [4, 5, 4], 14, strict=True, max_hold=10),
    Motion("chargeF", [4, [3, 6]], 10, charge=40, diagonal_charge=True),
    Motion("chargeU", [2, [7, 8, 9]], 10, charge=40, diagonal_charge=True),
)

# Player 1's keys and player 2's, for the names that differ from one player's. Laptops have all of these.
_HALVES: dict[str, tuple[list[Any], list[Any]]] = {
    "Jump": (["Space"], ["Enter"]),
    "Fire": (["KeyF", "Mouse:Left"], ["Slash"]),
    "Interact": (["KeyE"], ["Period"]),
    "Sprint": (["ShiftLeft"], ["ShiftRight"]),
    "Crouch": (["KeyC"], ["KeyM"]),
    "Confirm": (["Space"], ["Enter"]),
    "Cancel": (["KeyQ"], ["Backspace"]),
    "Advance": (["Space", "KeyE", "Mouse:Left"], ["Enter", "Period"]),
    "Skip": (["Tab"], ["Backspace"]),
    "Zoom": ([Analog("Mouse:ScrollY", deadzone=0.0), Keys1("KeyZ", "KeyX")], [Keys1("KeyK", "KeyI")]),
    "Turn": ([Keys1("KeyQ", "KeyE")], [Keys1("Comma", "Period")]),
    "Fly": ([Keys1("ControlLeft", "Space")], [Keys1("KeyL", "Enter")]),
    "Move": ([_WASD], [_ARROWS]),
    "Navigate": ([_WASD], [_ARROWS]),
}
ANYONES_ESCAPE = Binding("Escape")


def shared(entry: Entry) -> Any:
    """A starter entry for a game of several: half of the keyboard each for two players, and the mouse for the first."""
    pads = [each for each in entry.bindings if isinstance(each.sources[0], Pad)]
    escape = [each for each in entry.bindings if each == ANYONES_ESCAPE]
    others = [each for each in entry.bindings if each not in (*pads, *escape)]
    own = [
        changed(Binding(each) if isinstance(each, str) else each, player=player)
        for player, half in enumerate(_HALVES.get(entry.name, (others, [])), 1)
        for each in half
    ]
    numpad = [changed(each, player=2) for each in entry.bindings if each == _NUMPAD_ENTER]
    return changed(entry, bindings=[*own, *escape, *pads, *numpad])

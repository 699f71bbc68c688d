"""The starter map: Floptle's starter bindings, then the names that menus and dialogue need."""

from __future__ import annotations

from floptle_arcade.maps.bindings import Analog, Curve, Keys1, Keys2, MouseMotion, Stick
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Motion
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK

_WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")
_LOOK_STICK = Stick(None, *RIGHT_STICK, deadzone=0.12, sensitivity=2.5, curve=Curve.EXPO)

ACTIONS = (
    Action("Jump", ["Space", "Pad:South"]),
    Action("Fire", ["Mouse:Left", "Pad:RightZ"]),
    Action("Interact", ["KeyE", "Pad:West"]),
    Action("Sprint", ["ShiftLeft", "Pad:LeftStick"]),
    Action("Crouch", ["KeyC", "Pad:East"]),
    Action("Pause", ["Escape", "Pad:Start"]),
    Action("LookEnable", ["Mouse:Right", "Pad:RightStick"]),
    Action("ShiftLock", ["ShiftLeft", "Pad:RightStick"]),
    Action("Confirm", ["Enter", "Space", "Pad:South"], group="Menus"),
    Action("Cancel", ["Escape", "Backspace", "Pad:East"], group="Menus"),
    Action("Advance", ["Space", "Enter", "KeyE", "Mouse:Left", "Pad:South"], group="Dialogue"),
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
    Axis2("Move", [_WASD, Stick(None, *LEFT_STICK)]),
    Axis2("Look", [MouseMotion(0.006, gate=["Mouse:Right"]), _LOOK_STICK]),
    Axis2("LookFree", [MouseMotion(0.006), _LOOK_STICK]),
    Axis2(
        "Navigate",
        [
            Keys2("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"),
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
    Motion("dp", [6, 2, 3], 14),
    Motion("rdp", [4, 2, 1], 14),
    Motion("hcf", [4, 1, 2, 3, 6], 22),
    Motion("hcb", [6, 3, 2, 1, 4], 22),
    Motion("dd", [2, 5, 2], 16),
    Motion("ff", [6, 5, 6], 14),
    Motion("bb", [4, 5, 4], 14),
    Motion("chargeF", [4, 6], 10, charge=40),
    Motion("chargeU", [2, 8], 10, charge=40),
)

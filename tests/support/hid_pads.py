"""What a Sony pad and a plain joystick send over HID, which DirectInput and macOS both pass on as it is."""

SONY_BUTTONS = ["West", "South", "East", "North", "LeftBumper", "RightBumper", "L2", "R2", "Select", "Start", "LeftStick", "RightStick", "Mode", "Touch"]  # fmt: skip
SONY_AXES = ["LeftStickX", "LeftStickY", "RightStickX", "LeftZ", "RightZ", "RightStickY"]
CLOCKWISE = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


class Joystick:
    """`device` has `button`, `axis` (from -1 to 1) and `hat` (eighths of a turn, or None), by number."""

    def __init__(self, device):
        self.device, self.button, self.axis, self.unplug = device, device.button, device.axis, device.unplug

    def dpad(self, x, y):
        self.device.hat(CLOCKWISE.index((x, y)) if x or y else None)


class SonyPad:
    RESTS = (0, 0, 0, -1, -1, 0)

    def __init__(self, device):
        self.device, self.unplug = device, device.unplug

    def button(self, name, down):
        self.device.button(SONY_BUTTONS.index(name), down)

    def axis(self, name, value):
        self.device.axis(
            SONY_AXES.index(name), 2 * value - 1 if name.endswith("Z") else -value if name.endswith("Y") else value
        )

    dpad = Joystick.dpad

"""A game with no nodes and no loop, so that a test says exactly when each domain resolves."""

from floptle_arcade import (
    Action,
    AxisMinus,
    Binding,
    Context,
    InputMap,
    InputSystem,
    Keys2,
    NetInput,
    Pad,
    PadButton,
    Stick,
    Virtual,
)

DT = 1 / 64  # exact in binary, so sums of it are too
WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")
ARROWS = Keys2("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
WALL = Context("wall", 100)


def stick(pad=None, deadzone=0, **tuning):
    return Stick(pad, "LeftStickX", "LeftStickY", deadzone=deadzone, **tuning)


def play(*entries, players=1, motion_axis=None, **actions):
    """A game on these entries, then an action for each keyword: `Jump="Space Pad:South"`."""
    return Game(map_of(*entries, players=players, motion_axis=motion_axis, **actions))


def map_of(*entries, players=1, motion_axis=None, **actions):
    entries = (*entries, *(Action(name, bindings.split()) for name, bindings in actions.items()))
    sections = [
        [entry for entry in entries if type(entry).__name__ == kind] for kind in ("Action", "Axis1", "Axis2", "Motion")
    ]
    return InputMap(*sections, players=players, motion_axis=motion_axis)


class Game:
    """Controls are written as in a map. "Pad2:South" is on the pad with the id "2", and "Pad:South" on "1"."""

    def __init__(self, input_map, strict=True):
        self.system = InputSystem(input_map, strict=strict)
        self.raw, self.me = self.system.raw, self.system.player(1)

    def press(self, *controls):
        return self._set(controls, True)

    def release(self, *controls):
        return self._set(controls, False)

    def tap(self, *controls):
        for control in controls:
            self.press(control).release(control)
        return self

    def tilt(self, control, value):
        source = Binding(control).source
        self.raw.move_axis(source.ctrl, value, str(source.id or 1))
        return self

    def lean(self, x, y):
        return self.tilt("Pad:LeftStickX", x).tilt("Pad:LeftStickY", y)

    def mouse(self, dx, dy):
        self.raw.move_mouse(dx, dy)
        return self

    def scroll(self, notches, sideways=0):
        self.raw.scroll(sideways, notches)
        return self

    def point(self, x, y):
        self.raw.move_pointer(x, y)
        return self

    def touch(self, name, value):
        self.raw.set_virtual(name, value)
        return self

    def plug(self, *pads, model=""):
        for pad in pads or (1,):
            self.raw.connect_pad(str(pad), model)
        return self

    def unplug(self, *pads):
        for pad in pads or (1,):
            self.raw.disconnect_pad(str(pad))
        return self

    def lose_focus(self):
        self.raw.release_all()
        return self

    def push(self, *contexts):
        for context in contexts:
            self.system.contexts.push(context)
        return self

    def pop(self, name="wall", player=None):
        assert self.system.contexts.pop(name, player)
        return self

    def swap(self, *entries, **more):
        self.system.map = map_of(*entries, **more)
        return self

    def tick(self, count=1, dt=DT):
        for _ in range(count):
            self.system.resolve_tick(dt)
        return self

    def frame(self, count=1, dt=DT):
        for _ in range(count):
            self.system.resolve_frame(dt)
        return self

    def sent(self):
        """The next tick's inputs, after a trip over the wire."""
        return [NetInput.from_bytes(net.to_bytes(), self.system.map) for net in self.system.sample_tick(DT)]

    def apply(self, inputs):
        self.system.apply_tick(DT, inputs)
        return self

    def within(self, context, player=1):
        return self.system.player(player, context)

    def state(self, action, context=None, player=1):
        """The true ones of: press, held, release, interrupted."""
        me = self.within(context, player)
        reads = {"press": me.just_pressed, "held": me.pressed, "release": me.just_released}
        return " ".join(word for word, read in {**reads, "interrupted": me.interrupted}.items() if read(action))

    def presses(self, context=None, player=1):
        return self.within(context, player).presses()

    def held(self, context=None, player=1):
        return [action.name for action in self.system.map.actions if self.within(context, player).pressed(action.name)]

    def axis(self, name="Move", context=None, player=1):
        """An axis of either kind, to five places."""
        me = self.within(context, player)
        if any(axis.name == name for axis in self.system.map.axes1):
            return round(me.axis1(name), 5)
        return tuple(round(part, 5) for part in me.axis2(name))

    def _set(self, controls, down):
        send = self.raw.press if down else self.raw.release
        for control in controls:
            source = Binding(control).source
            if isinstance(source, Virtual):
                self.touch(source.id, down)
            elif not isinstance(source, Pad):
                send(source)
            elif isinstance(source.ctrl, PadButton):
                send(source.ctrl, str(source.id or 1))
            else:
                value = -float(down) if isinstance(source.ctrl, AxisMinus) else float(down)
                self.raw.move_axis(getattr(source.ctrl, "axis", source.ctrl), value, str(source.id or 1))
        return self

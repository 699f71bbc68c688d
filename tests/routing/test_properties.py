import contextlib
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st
from words import Listener, passthrough

from floptle_arcade import (
    Accel,
    Action,
    Analog,
    Axis1,
    Axis2,
    AxisMinus,
    AxisPlus,
    Binding,
    Context,
    Curve,
    InputMap,
    InputSystem,
    Key,
    Keys1,
    Keys2,
    MapError,
    Motion,
    MouseAxis,
    MouseButton,
    MouseMotion,
    NetInput,
    OnConflict,
    Pad,
    PadAxis,
    PadButton,
    Pointer,
    Socd,
    Stick,
    Virtual,
    VirtualStick,
    check_handshake,
    handshake,
)  # fmt: skip
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.routing import router
from floptle_arcade.testing import Playtest

DT = 1 / 60
BUTTONS = ["Space", "KeyS", "KeyW", "ControlLeft", "Mouse:WheelUp", "Pad:South", "Pad:LeftBumper", "Pad2:South"]
PAD_AXES = ["Pad:RightZ", "Pad:LeftStickX", "Pad2:RightZ"]
ACTIONS = [
    Action("Jump", ["Space", "Pad:South"]),
    Action("Advance", ["Space", "Mouse:WheelUp"]),
    Action("Save", ["Control+KeyS", "Pad:LeftBumper+Pad:South"]),
    Action("Sprint", ["KeyW", "Control+Space"], resume=True),
    Action("Aim", [Binding("Pad:RightZ", threshold=0.3)]),
    Action("Fire", [Binding("Pad:RightZ", threshold=0.8), "Pad:LeftStickX-"]),
]
MOVE = Axis2("Move", [Keys2("KeyW", "KeyS", "KeyA", "KeyD"), Stick(None, "LeftStickX", "LeftStickY"), MouseMotion()])
BASE = InputMap(
    ACTIONS, [Axis1("Zoom", ["Mouse:ScrollY", Keys1("KeyS", "Space")])], [MOVE], [Motion("du", [2, 8], 9)], players=2
)
MAPS = [BASE, BASE.merged(InputMap([Action("Jump", ["KeyS"]), Action("Aim")], axes2=[Axis2("Move")]))]
NAMES = [action.name for action in ACTIONS]
CONTEXTS = [
    passthrough("game", 0),
    passthrough("hud", 5, "Advance", "Save"),
    Context("menu", 9, ["Advance", "Aim", "Move"]),
    Context("car", 5, ["Sprint", "Jump", "Zoom"], player=2),
]


def step(name, *arguments):
    return st.tuples(st.just(name), *(st.sampled_from(choices) for choices in arguments))


presses = (
    step("press", BUTTONS)
    | step("release", BUTTONS)
    | step("tap", BUTTONS)
    | step("tilt", PAD_AXES, [-1, 0, 0.35, 0.7, 1])
)
switches = st.one_of(
    step("push", CONTEXTS), step("pop", CONTEXTS), step("swap", MAPS), step("enable", NAMES, [False, True]),
    step("rebind", [(name, None) for name in NAMES] + [("Move", "up")], [1, 2]), step("confirm", list(OnConflict)),
    step("lose_focus"), step("unplug", [1, 2]), step("plug", [1, 2]), step("move_mouse", [5], [0]),
)  # fmt: skip
passes = step("tick") | step("frame")
scripts = st.lists(
    st.one_of(presses, presses.map(tuple), switches.map(tuple), passes.map(tuple)), min_size=30, max_size=120
)


def do(game, name, *arguments):
    system = game.system

    def rebind(place, player):
        with contextlib.suppress(ValueError):  # slot 0 may be a stick by now
            system.start_rebind(place[0], part=place[1], player=player)

    own = {
        "push": system.contexts.push,
        "pop": lambda context: system.contexts.pop(context.name, context.player),
        "swap": lambda input_map: setattr(system, "map", input_map),
        "enable": system.set_enabled,
        "rebind": rebind,
        "confirm": system.confirm_rebind,
        "tick": lambda: system.resolve_tick(DT),
        "frame": lambda: system.resolve_frame(DT),
    }
    (own.get(name) or getattr(game, name))(*arguments)


def readers(game):
    return [game.system.player(number, context) for number in (1, 2) for context in (None, *CONTEXTS)]


def everything(me):
    reads = (
        me.pressed,
        me.just_released,
        me.interrupted,
        me.held_secs,
        me.buffered,
        me.tapped,
        me.double_tapped,
        me.toggled,
    )
    axes = (
        me.axis2("Move"),
        me.axis1("Zoom"),
        me.offset_and_velocity("Move"),
        me.repeated_direction("Move"),
        me.dir(),
        me.motion("du"),
    )
    return [read(name) for read in reads for name in NAMES], me.presses(), axes


@given(scripts)
def test_every_readers_edges_balance_and_nothing_is_held_once_all_is_let_go(script):
    game = Playtest(BASE)
    watching, down = readers(game), set()
    let_go = [("release", each) for each in BUTTONS] + [("tilt", each, 0) for each in PAD_AXES]
    for name, *arguments in [*script, *let_go, *[("tick",), ("frame",)] * 2]:
        do(game, name, *arguments)
        for me in watching if name in ("tick", "frame") else ():
            everything(me)
            for action in NAMES:
                was, now, count = (me, name, action) in down, me.pressed(action), me.presses().count(action)
                assert was + count - now >= 0 and me.just_released(action) == (was + count - now > 0)
                assert me.just_released(action) or not me.interrupted(action)
                (down.add if now else down.discard)((me, name, action))
    assert not down and {(me.axis2("Move"), me.axis1("Zoom")) for me in watching} == {((0, 0), 0)}
    assert BASE.merged(game.system.map.diff(BASE)) == game.system.map


@given(
    st.lists(
        st.one_of(step("push", CONTEXTS), step("pop", CONTEXTS), passes, step("pull"), step("let go")), max_size=40
    ),
    st.booleans(),
)
def test_one_press_never_serves_two_owners(script, by_trigger):
    game, pull, served = Playtest(BASE), 0, set()
    for name, *arguments in script:
        if name == "let go":
            game.release("Space").tilt("Pad:RightZ", pull := 0).run(frames=1)
            served.clear()
        elif name == "pull":
            game.tilt("Pad:RightZ", pull := min(1, pull + 0.45)) if by_trigger else game.press("Space")
        else:
            do(game, name, *arguments)
        if name in ("tick", "frame"):
            stack = [context for context in game.system.contexts if context.player != 2]
            served |= {
                next((each.name for each in stack if action in each.enabled), None) for action in game.input.presses()
            }
        assert len(served) <= 1


@given(
    st.lists(
        st.one_of(
            presses.filter(lambda each: each[1].startswith("Pad:")),
            passes,
            step("push", CONTEXTS),
            step("unplug", [1]),
            step("plug", [1]),
        )
    )
)
def test_one_players_pad_never_moves_another(script):
    game = Playtest(BASE).plug(2)
    idle = everything(game.input.player(2))
    for each in script:
        do(game, *each)
        assert everything(game.input.player(2)) == idle


@given(st.lists(st.lists(presses, max_size=5), max_size=8), st.sampled_from([4, 20, 144, 240]))
def test_the_same_script_gives_the_same_presses_at_any_frame_rate(bursts, fps):
    def play(fps):
        game = Playtest(BASE, fps=fps)
        listener = game.add(Listener(CONTEXTS[0]))
        for burst in bursts:
            for each in burst:
                do(game, *each)
            game.run(frames=1)
        game.run(0.5)
        assert listener.ticked == listener.framed
        return listener.ticked

    assert play(fps) == play(60)


@given(scripts)
def test_a_peer_fed_the_bytes_agrees_and_so_does_a_replay(script):
    game, twin, peer = Playtest(BASE), Playtest(BASE), InputSystem(BASE)
    saved, wire, seen = peer.snapshot(), [], []
    for each in script:
        do(game, *each)
        if each == ("tick",):
            wire.append([net.to_bytes() for net in twin.system.sample_tick(DT)])
            seen.append([everything(game.system.player(number)) for number in (1, 2)])
        else:
            do(twin, *each)
    for _ in range(2):
        for data, expected in zip(wire, seen, strict=True):
            peer.apply_tick(DT, [NetInput.from_bytes(each, BASE) for each in data])
            assert [everything(peer.player(number)) for number in (1, 2)] == expected
        peer.restore(saved)


texts = st.text(min_size=1, max_size=8)
shares, numbers = st.floats(0, 1), st.floats(-1e9, 1e9)
players, slots, pad_axes = st.none() | st.integers(1, 3), st.none() | st.integers(1, 256), st.sampled_from(PadAxis)
pad_controls = st.sampled_from(PadButton) | pad_axes | st.builds(AxisPlus, pad_axes) | st.builds(AxisMinus, pad_axes)
sources = st.one_of(
    *map(st.sampled_from, (Key, MouseButton, MouseAxis, Pointer)),
    st.builds(Pad, pad_controls, slots),
    st.builds(Virtual, texts),
)
gates, accels, curves = (
    st.lists(sources, max_size=2),
    st.none() | st.builds(Accel, shares, numbers),
    st.sampled_from(Curve),
)
bindings = st.builds(Binding, sources, gates, shares, players)
bindings1 = st.builds(Keys1, sources, sources, players, accels) | st.builds(
    Analog, sources, players, shares, numbers, st.booleans(), curves, gates
)
bindings2 = st.one_of(
    st.builds(Keys2, sources, sources, sources, sources, players, accels),
    st.builds(Stick, slots, pad_axes, pad_axes, players, shares, numbers, st.booleans(), curves, gates),
    st.builds(MouseMotion, numbers, st.booleans(), st.booleans(), gates, players),
    st.builds(VirtualStick, texts, players),
)


def entries(kind, tag, *fields):
    return st.lists(st.builds(kind, texts.map(tag.__add__), *fields), max_size=3, unique_by=lambda entry: entry.name)


axis_fields = st.sampled_from(Socd), st.none() | texts, shares
maps = st.builds(
    InputMap,
    entries(Action, "A", st.lists(bindings, max_size=3), st.booleans(), st.none() | texts),
    entries(Axis1, "1", st.lists(bindings1, max_size=3), *axis_fields),
    entries(Axis2, "2", st.lists(bindings2, max_size=3), *axis_fields),
    entries(
        Motion, "", st.lists(st.integers(1, 9)), st.integers(0, 65535), st.integers(0, 99), st.booleans(), st.booleans()
    ),
    st.just(3),
)


@given(maps)
def test_every_map_round_trips_through_its_text_and_can_be_played(input_map):
    assert InputMap.parse(input_map.dumps()) == input_map
    game = Playtest(input_map).press(*BUTTONS).tilt("Pad:LeftStickX", 1).move_mouse(3, 4).point_at(1, 1)
    net = game.system.sample_tick(DT)[0]
    assert NetInput.from_bytes(net.to_bytes(), input_map) == net


@given(sources, gates)
def test_every_binding_round_trips_through_its_text_form(source, modifiers):
    assert Binding(str(Binding(source, modifiers))) == Binding(source, modifiers)


def damaged(whole, pieces):
    def splice(edits):
        result = whole
        for place, cut, piece in edits:
            result = result[:place] + piece + result[place + cut :]
        return result

    return st.lists(st.tuples(st.integers(0, len(whole)), st.integers(0, 6), pieces), min_size=1, max_size=3).map(
        splice
    )


RON_PIECES = st.text(max_size=3) | st.sampled_from(
    [*'()[],:"\\', "/*", "//", "None", "Some(", "-1", "1e999", "0x", 'r#"', "Key(", "\ud800", "()"]
)


@given(damaged(BASE.dumps(), RON_PIECES) | st.text())
def test_a_damaged_file_is_a_map_or_a_map_error_with_a_place(text):
    try:
        loaded = InputMap.parse(text)
    except MapError as error:
        assert error.line >= 1 and error.column >= 1
    else:
        assert InputMap.parse(loaded.dumps()) == loaded


@given(damaged('Pad2:LeftStickY++Virtual:"a b"+Mouse:Left', RON_PIECES | st.just("+")) | st.text())
def test_damaged_binding_text_is_a_binding_or_a_map_error(text):
    with contextlib.suppress(MapError):
        assert Binding(str(Binding(text))) == Binding(text)


NET_BYTES = Playtest(BASE).press("KeyW").tap("Space").move_mouse(1, 2).system.sample_tick(DT)[0].to_bytes()


@given(damaged(NET_BYTES, st.binary(max_size=6)) | damaged(handshake(BASE), st.binary(max_size=3)) | st.binary())
def test_damaged_bytes_are_playable_or_a_value_error(data):
    for read in (Packet.from_bytes, lambda data: check_handshake(data, BASE)):
        with contextlib.suppress(ValueError):
            read(data)
    try:
        net = NetInput.from_bytes(data, BASE)
    except ValueError:
        return
    system = InputSystem(BASE)
    system.apply_tick(DT, [net, net.predicted()])
    assert net.to_bytes() == data and everything(system.player(1))


@given(scripts)
def test_the_short_way_for_plain_presses_comes_to_the_same_as_the_long_one(script):
    def play():
        game, seen = Playtest(BASE), []
        watching = readers(game)
        for each in [*script, ("tick",), ("frame",)]:
            do(game, *each)
            seen += [everything(me) for me in watching if each[0] in ("tick", "frame")]
        return seen

    short = play()
    with mock.patch.object(router, "_settle_plain", lambda control, down, cut: router._settle([control], cut)):
        assert play() == short

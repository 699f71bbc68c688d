import errno
import os
import tracemalloc

import attrs
import pytest

from floptle_arcade import Action, Axis2, Binding, InputMap, Key, Keys2, MapError, Pad, PadButton

TEXT = """InputMap(
    actions: [
        Action(name: "Jump", bindings: [
            Binding(source: Key(Space)),
            Binding(source: Pad(id: Slot(1), ctrl: Button(South)), player: Some(1)),  // P2
        ]),
    ],
    axes2: [
        Axis2(name: "Move", bindings: [
            Stick(id: Any, x: LeftStickX, y: LeftStickY, deadzone: 0.25),
        ]),
    ],
    motions: [
        Motion(name: "qcf", dirs: [2, 3, 6], window: 12),
    ],
    players: 2,
)
"""


def test_the_file_counts_from_0_and_python_from_1_and_it_is_written_back_the_same():
    loaded = InputMap.parse(TEXT)
    assert loaded.actions[0].bindings[1] == Binding(Pad(PadButton.SOUTH, 2), player=2)
    assert loaded.dumps() == TEXT


@pytest.mark.parametrize(("strict", "loose"), [
    ("Binding(source: Key(Space))", "space"),
    ("Binding(source: Key(Space))", '"Space"'),
    ("Binding(source: Key(Space))", "(Key(SPACE))"),
    ("id: Slot(1), ctrl: Button(South)", "Slot(0b1), Button(South),"),
    ("Some(1)", "1u8"),
    ("0.25", "+2_5e-2f32"),
    ("0.25", ".25"),
    ("12", "0xC"),
    ('"Jump"', 'r##"Jump"##'),
    ('"Jump"', r'"\x4a\u{75}\u006dp"'),
    ("InputMap(", "\ufeff#![enable(implicit_some)] /* a /* nested */ comment */ ("),
    ("\n", "\r"),
])  # fmt: skip
def test_other_spellings_mean_the_same(strict, loose):
    assert InputMap.parse(TEXT.replace(strict, loose)) == InputMap.parse(TEXT)


@pytest.mark.parametrize(("right", "wrong", "place", "says"), [
    ("Key(Space)", "Key(W)", (4, 33), "Did you mean 'KeyW'"),
    ("Key(Space)", "Kye(Space)", (4, 29), "Did you mean 'Key'"),
    ("South", "Suoth", (5, 59), "Did you mean 'South'"),
    ("deadzone", "deadzon", (10, 58), "Did you mean 'deadzone'"),
    ("0.25", "1.5", (10, 68), "deadzone must be from 0 to 1"),
    ("0.25", "NaN", (10, 68), "finite"),
    ("deadzone: 0.25", "0.25", (10, 58), "field's name"),
    ("id: Any, ", "", (10, 13), "Add the field 'id'"),
    ('"Move"', '"Jump"', (9, 21), "used twice"),
    ('"Move"', "'Move'", (9, 21), "double quotes"),
    ('"Jump"', '"Jump', (3, 22), "never closed"),
    ("3, 6]", "3, 0]", (14, 35), "1 to 9"),
    ("players: 2", "players: 1", (5, 76), "player 2"),
    ("players: 2", "players: 17", (16, 14), "1 to 16"),
    ("players: 2", 'players: 2, motion_axis: "Mvoe"', (16, 30), "Did you mean 'Move'"),
    ("Key(Space)),", "Key(Space))", (4, 40), "comma is missing"),
])  # fmt: skip
def test_a_mistake_says_where_and_why(tmp_path, right, wrong, place, says):
    path = tmp_path / "input.ron"
    path.write_text(TEXT.replace(right, wrong))
    with pytest.raises(MapError, match=says) as caught:
        InputMap.load(path)
    assert (caught.value.line, caught.value.column) == place
    assert str(caught.value).startswith(f"{path}:{place[0]}:{place[1]}: ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_reads_the_same_in_any_unicode_encoding(tmp_path, encoding):
    text = TEXT.replace("Move", "M\xf6ve")
    (tmp_path / "input.ron").write_bytes(text.encode(encoding))
    assert InputMap.load(tmp_path / "input.ron") == InputMap.parse(text)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_broken_character_is_located_in_any_encoding(tmp_path, encoding, ending):
    text = TEXT.replace("Move", "M\udc00ve").replace("\n", ending)
    (tmp_path / "input.ron").write_bytes(text.encode(encoding, "surrogatepass"))
    with pytest.raises(MapError, match=r":9:23: .*Save the file as UTF-8"):
        InputMap.load(tmp_path / "input.ron")


def test_a_file_in_an_old_encoding_or_a_folder_is_an_error_and_not_an_empty_map(tmp_path):
    (tmp_path / "input.ron").write_bytes(TEXT.replace("Move", "M\xf6ve").encode("cp1252"))
    with pytest.raises(MapError, match=r":9:23: .*UTF-8"):
        InputMap.load(tmp_path / "input.ron")
    with pytest.raises(MapError, match="cannot be read"):
        InputMap.load(tmp_path)


@pytest.mark.parametrize(("make", "says"), [
    (lambda: "(" + " " * 2**22 + ")", "4 MB"),
    (lambda: "(" * 65 + ")" * 65, "64 deep"),
    (lambda: "(actions: [" + "".join(f'(name: "{n}"),' for n in range(200_000)) + "])", "4,096"),
    (lambda: "(players: " + "9" * 1_000_000 + ")", "usable number"),
], ids=["size", "depth", "names", "digits"])  # fmt: skip
def test_a_limit_is_refused_in_little_memory(make, says):
    text = make()
    tracemalloc.start()
    try:
        with pytest.raises(MapError, match=says):
            InputMap.parse(text)
        assert tracemalloc.get_traced_memory()[1] < 16 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("text", [
    "Space", "Control+Shift+KeyS", "Mouse:WheelUp", "Pad2:South", "Pad:LeftStickY+", "Pad:LeftZ++Pad:LeftStickY-",
    "Virtual:jump", 'Virtual:"a + b"+KeyA', "Pointer:X", "Mouse:ScrollY",
])  # fmt: skip
def test_the_text_form_round_trips(text):
    assert str(Binding(text)) == text


def test_an_arcade_key_number_says_what_to_use():
    with pytest.raises(TypeError, match=r"Key\.SPACE"):
        Action("Jump", [32])


def test_the_hash_is_fnv_1a_of_the_names_alone():
    assert InputMap().hash() == 0xCBF29CE484222325
    assert (
        InputMap([Action("a")]).hash()
        == InputMap([Action("a", ["KeyA"])]).hash()
        != InputMap(axes2=[Axis2("a")]).hash()
    )


def test_defaults_fill_gaps_and_change_nothing_else():
    mine = InputMap([Action("Jump", ["KeyJ"]), Action("Fire", group="Guns"), Action("Move")])
    filled = mine.with_defaults(InputMap.starter())
    assert filled.actions[:3] == (
        mine.actions[0],
        Action("Fire", ["Mouse:Left", "Pad:RightZ"], group="Guns"),
        Action("Move"),
    )
    assert [axis.name for axis in filled.axes2] == ["Look", "LookFree", "Navigate"] and len(filled.motions) == 11


def test_comments_stay_with_their_lines_through_edits(tmp_path):
    path = tmp_path / "input.ron"
    commented = (
        "// top\n"
        + TEXT.replace("Key(Space)),", "Key(Space)),  // thumb").replace(
            "        Axis2", "        /* legs */\n        Axis2"
        )
        + "// end\n"
    )
    path.write_bytes(commented.replace("\n", "\r\n").encode())
    InputMap.load(path).save(path)
    assert path.read_bytes().decode() == commented.replace("\n", "\r\n")
    InputMap(actions=[Action("Leap", ["KeyJ", "Space"])], axes2=[Axis2("Walk", [Keys2(*[Key.W] * 4)])]).save(path)
    assert "Key(Space)),  // thumb" in path.read_text() and '/* legs */\n        Axis2(name: "Walk"' in path.read_text()
    InputMap().save(path)
    assert all(comment in path.read_text() for comment in ("// top", "// thumb", "/* legs */", "// end"))
    assert InputMap.load(path) == InputMap()


def test_a_file_that_was_no_map_is_kept_when_saved_over(tmp_path):
    (tmp_path / "input.ron").write_text("my notes")
    InputMap().save(tmp_path / "input.ron")
    assert (tmp_path / "input.ron.bak").read_text() == "my notes"


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "input.ron").write_text(TEXT)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        attrs.evolve(InputMap.parse(TEXT), players=3).save(tmp_path / "input.ron")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("input.ron", TEXT)]


ADDITIONS = """InputMap(
    actions: [
        Action(name: "Sprint", label: Some("Run \\"fast\\""), always: true, bindings: [
            Binding(source: Key(Space), press: Toggle),
            Binding(source: Pad(id: Any, ctrl: Axis(RightZ)), threshold: 0.3),
            Binding(source: Pad(id: Any, ctrl: Button(South)), press: Double),
        ]),
    ],
    axes1: [
        Axis1(name: "Zoom", label: Some("Gr\xf6\xdfe"), bindings: [
            Keys(minus: Key(KeyQ), plus: Key(KeyE), accel: Some(Accel(after: 0.2, factor: 2.5))),
        ]),
    ],
    axes2: [
        Axis2(name: "Move", label: Some("Walk"), combine: Sum, socd_y: Some(Positive), bindings: [
            Stick(id: Any, x: LeftStickX, y: LeftStickY, snap: 8, snap_back: true, invert_x: true),
        ]),
    ],
    players: 1,
)
"""


def test_our_fields_are_written_back_the_same_and_only_when_used():
    assert InputMap.parse(ADDITIONS).dumps() == ADDITIONS
    defaults = """(actions: [(name: "A", label: None, always: false, bindings: [(source: KeyA, press: Hold)])], axes2: [
        (name: "B", combine: Strongest, socd_y: None, bindings: [
            Stick(id: Any, x: LeftStickX, y: LeftStickY, snap: 0, snap_back: false, invert_x: false)])])"""
    written = InputMap.parse(defaults).dumps()
    assert not [word for word in ("label", "always", "press", "combine", "socd", "snap", "invert") if word in written]


@pytest.mark.parametrize(("right", "typed", "says"), [  # ^ marks the place that the error points at
    ("0.3", "^0,05", "decimal comma. Write it with a point: 0.05"),
    ("2.5", "^-2, 5", "with a point: -2.5"),
    ("0.2", "^,2", "with a point: 0.2"),
    ("players: 1", "players: ^1,0", "whole number"),
    ("0.3", "^30%", "no unit"),
    ("0.2", "^0.2s", "no unit"),
    ("0.3", '^"0.3"', "Write 0.3 instead"),
    ("2.5", "^\u22122.5", "plain '-'"),
    ("Axis(RightZ)", "Button(^RightZ)", "an axis, not a button. Write Axis(RightZ)"),
    ("Button(South)", "Axis(^South)", "a button, not an axis. Write Button(South)"),
    ("Button(South)", "^South", "Write Button(South)"),
    ("x: LeftStickX", "x: ^DPadLeft", "a button, not an axis"),
    ("Key(Space)", "^Button(South)", "Write Pad(id: Any, ctrl: Button("),
    ("InputMap(", "^# controls\nInputMap(", "starts with //"),
    ("Toggle),", "Toggle),  ^# thumb", "starts with //"),
    ("players: 1,", "players: 1 ^# just me", "starts with //"),
    ("1,\n)", "1,\n)\n^# the end", "starts with //"),
    ("Key(Space)", "^Key::Space", "Write Key(Space)"),
    ("source: Key(Space)", "^Key::Space", "Write Key(Space)"),
    ("Key(Space)", "^Key.Space", "Write Key(Space)"),
    ("Key(Space)", "^arcade.key.W", "Write Key(KeyW)"),
    ("Key(Space)", "^MouseButton.LEFT", "Write Mouse(Left)"),
    ("Key(Space)", "^Control+KeyS", 'Write "Control+KeyS"'),
    ("Key(Space)", "^Pad:South", 'Write "Pad:South"'),
    ("Key(Space)", "Key^[Space]", "round brackets"),
    ("Toggle", "^Press.TOGGLE", "Write Toggle"),
    ("Toggle", '^"Toggle"', "Write Toggle"),
    ("Toggle", "^toggle", "Write Toggle"),
    ("press: Toggle", "press ^= Toggle", "':', not by '='"),
    ("press: Toggle", "press^ Toggle", "':' is missing"),
    ("press: Toggle", '^"press": Toggle', "no quotes"),
    ("press: Toggle", "press^\uff1aToggle", "plain ':'"),
    ('"Sprint"', "^\u201cSprint\u201d", "straight double quotes"),
    ('"Sprint"', '"Sprint^\u201d', "straight double quotes"),
    ('"Walk"', "\"Walk^'", "straight double quotes"),
    ('"Sprint"', "^Sprint", 'Write "Sprint"'),
    ('Some("Walk")', "^Walk about", 'Write "Walk about"'),
    ('Some("Walk")', "^null", "Write None"),
    ("always: true", "always: ^True", "Write true"),
    ("always: true", 'always: ^"no"', "Write false"),
    ("always: true,", "always: true^", "comma is missing"),
    ("Toggle),", "Toggle)^", "comma is missing"),
    ("Toggle),", "Toggle),^,", "value is missing"),
    ("Toggle),", "Toggle)^;", "no ';'"),
    ("1,\n)", "1,\n)^;", "no ';'"),
    ("Action(", "Action ^{", "no curly brackets"),
    ("actions: [", "actions: ^{", "no curly brackets"),
    ("Toggle),", "Toggle^],", "'(' at line 4, column 20 is still open"),
    ("snap: 8", "snap: ^6", "0, 4 or 8"),
])  # fmt: skip
def test_a_slip_gets_its_true_cause_and_the_fix(right, typed, says):
    before, after = ADDITIONS.replace(right, typed, 1).split("^")
    with pytest.raises(MapError) as caught:
        InputMap.parse(before + after)
    assert says in caught.value.cause
    assert (caught.value.line, caught.value.column) == (before.count("\n") + 1, len(before.split("\n")[-1]) + 1)

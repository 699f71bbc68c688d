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
    ("0.25", "0,25", (10, 70), "field's name"),
    ("id: Any, ", "", (10, 13), "Add the field 'id'"),
    ('"Move"', '"Jump"', (9, 21), "used twice"),
    ('"Move"', "'Move'", (9, 21), "double quotes"),
    ('"Jump"', '"Jump', (3, 22), "never closed"),
    ("3, 6]", "3, 0]", (14, 35), "1 to 9"),
    ("players: 2", "players: 1", (5, 76), "player 2"),
    ("players: 2", "players: 17", (16, 14), "1 to 16"),
    ("players: 2", 'players: 2, motion_axis: "Mvoe"', (16, 30), "Did you mean 'Move'"),
    ("Key(Space)),", "Key(Space))", (5, 13), "Expected ','"),
])  # fmt: skip
def test_a_mistake_says_where_and_why(tmp_path, right, wrong, place, says):
    path = tmp_path / "input.ron"
    path.write_text(TEXT.replace(right, wrong))
    with pytest.raises(MapError, match=says) as caught:
        InputMap.load(path)
    assert (caught.value.line, caught.value.column) == place
    assert str(caught.value).startswith(f"{path}:{place[0]}:{place[1]}: ")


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

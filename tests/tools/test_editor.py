import math
from pathlib import Path

import pytest

from floptle_arcade import (
    Accel,
    Action,
    Axis1,
    Axis2,
    Binding,
    Curve,
    InputMap,
    Key,
    Keys1,
    Keys2,
    MapError,
    Motion,
    MouseMotion,
    PadButton,
    Socd,
    Stick,
)
from floptle_arcade.maps.sources import Pad
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.editor.binder import Binder, recaptured
from floptle_arcade.tools.editor.document import ChangedOnDisk, Document
from floptle_arcade.tools.editor.forms import Form, chip_label
from floptle_arcade.tools.scanner import ProjectScan


@pytest.fixture
def document(tmp_path):
    InputMap.starter().save(tmp_path / "input.ron")
    return Document(tmp_path)


def test_undo_and_redo_walk_through_every_change(document):
    document.add(Action("Dash"))
    document.add_binding("Dash", Binding("KeyJ"))
    document.replace(document.map.actions[0], None)
    edited = document.map
    for _ in range(5):
        document.undo()
    assert not document.dirty
    for _ in range(5):
        document.redo()
    assert document.map == edited and document.dirty


def test_a_binding_goes_round_the_players_and_a_player_in_use_cannot_be_removed(document):
    document.set_players(2)
    labels = []
    for _ in range(5):
        document.cycle_player("Jump", 0)
        labels.append(chip_label(document.map.actions[0].bindings[0]))
    assert labels == ["Space P1", "Space P2", "Space", "Space P1", "Space P2"]
    with pytest.raises(MapError, match="Jump has a binding for P2"):
        document.set_players(1)


def test_what_no_script_uses_can_be_deleted_and_a_missing_name_has_one_kind(document):
    (document.folder / "game.py").write_text("""from floptle_arcade import Prompt
Prompt("Aim"), self.input.axis2("Aim"), self.input.pressed("Jump")""")
    document.project_scan.start()
    document.delete_unreferenced()
    assert document.map == InputMap(InputMap.starter().actions[:1])
    assert {(each.name, each.kind) for each in document.findings()} == {("Aim", Axis2)}


def test_a_name_in_use_is_refused_and_changes_nothing(document):
    with pytest.raises(MapError, match="used twice"):
        document.add(Action("Move"))
    assert not document.can_undo


def test_a_file_changed_on_disk_needs_a_yes_and_a_broken_one_is_never_replaced(document):
    document.path.write_text("// theirs\n()")
    with pytest.raises(ChangedOnDisk):
        document.save()
    document.save(overwrite=True)
    assert InputMap.load(document.path) == InputMap.starter() and "// theirs" in document.path.read_text()
    document.path.write_text("(broken")
    for _ in range(2):
        with pytest.raises(MapError):
            document.save(overwrite=True)
        document.reload()
    assert document.path.read_text() == "(broken"


@pytest.mark.parametrize("comment", ["// mine", "/* mine */", "// P1"])
def test_saving_keeps_a_lone_comment_among_the_writers_own_notes(document, comment):
    document.path.write_text(InputMap.starter(2).dumps().replace("    players:", f"    {comment}\n    players:"))
    document.reload()
    for name in ("Dash", "Roll"):
        document.add(Action(name))
        document.save()
        assert document.path.read_text() == document.map.dumps().replace("    players:", f"    {comment}\n    players:")


def test_a_form_changes_what_was_typed_and_no_more():
    form = Form(Axis2("Move", [Stick(None, "LeftStickX", "LeftStickY", sensitivity=1.23456789)]))
    form.field("deadzone", 0).text = " .3 "
    form.field("curve", 0).cycle()
    form.field("socd").cycle()
    assert form.result() == Axis2(
        "Move", [Stick(None, "LeftStickX", "LeftStickY", None, 0.3, 1.23456789, curve=Curve.EXPO)], Socd.LAST_WINS
    )
    form = Form(Motion("qcf", [2, 3, 6], 12))
    form.field("dirs").text, form.field("window").text = "62 3", "20"
    assert form.result() == Motion("qcf", [6, 2, 3], 20)


@pytest.mark.parametrize(
    ("field", "text", "says"),
    [("deadzone", "2", "0 to 1"), ("deadzone", "0,2", "such as 0.25"), ("sensitivity", "nan", "finite")],
)
def test_a_form_says_what_is_wrong(field, text, says):
    form = Form(Axis1("Zoom", ["Pad:LeftZ"]))
    form.field(field, 0).text = text
    with pytest.raises(MapError, match=says):
        form.result()


def test_the_picker_has_every_key_and_pad_button_and_puts_an_exact_match_first():
    binder = Binder(Playtest().system, Action("Jump"))
    offered = {choice.value.source for choice in binder.search("")}
    assert offered >= {*Key, *map(Pad, PadButton)} - {Key.UNIDENTIFIED}
    assert [binder.search(query)[0].value for query in ("a", "ctrl+s")] == [Binding("KeyA"), Binding("Control+KeyS")]


@pytest.mark.parametrize(("entry", "whole", "controls", "result"), [
    (Action("Save"), False, ["Control+KeyS"], Binding("Control+KeyS")),
    (Axis1("Turn"), False, ["KeyQ", "Pad:South"], Keys1("KeyQ", "Pad:South")),
    (Axis1("Turn"), False, ["KeyQ", "Escape"], None),
    (Axis2("Aim"), True, ["Pad:RightStickY-"], Stick(None, "RightStickX", "RightStickY")),
])  # fmt: skip
def test_press_to_bind(entry, whole, controls, result):
    game = Playtest()
    binder = Binder(game.system, entry)
    binder.listen(whole)
    for control in controls:
        assert not binder.poll() and game.tap(control) and binder.poll()
    assert (binder.result, binder.listening) == (result, False)


def test_a_form_edits_labels_styles_snapping_gates_and_accel():
    form = Form(Action("Sprint", ["ShiftLeft"]))
    form.field("label").text = "Run"
    form.field("always").cycle()
    form.field("press", 0).cycle()
    assert form.result() == Action("Sprint", [Binding("ShiftLeft", press="Toggle")], label="Run", always=True)
    assert chip_label(form.result().bindings[0]) == "Left Shift (Toggle)"

    keys, axes = ("KeyW", "KeyS", "KeyA", "KeyD"), (None, "LeftStickX", "LeftStickY")
    plain = Axis2("Move", [Keys2(*keys), Stick(*axes)])
    form = Form(plain)
    for field in [("combine",), ("socd_y",), ("snap", 1), ("snap_back", 1), ("invert_x", 1)]:
        form.field(*field).cycle()
    form.field("gate", 1).text, form.field("after", 0).text = "Pad:LeftZ + Shift", "0.5"
    with pytest.raises(MapError, match="factor too"):
        form.result()
    form.field("factor", 0).text = "3"
    stick = Stick(*axes, gate=["Pad:LeftZ", "Shift"], snap=4, snap_back=True, invert_x=True)
    assert form.result() == Axis2("Move", [Keys2(*keys, accel=Accel(0.5, 3)), stick], combine="Sum", socd_y="Neutral")

    form = Form(form.result())
    form.field("gate", 1).text = form.field("factor", 0).text = ""
    assert (form.result().bindings[0].accel, form.result().bindings[1].gate) == (None, ())


@pytest.mark.parametrize(("entry", "captured", "result"), [
    (Action("A", [Binding("Control+KeyS", player=1, press="Long")]), Binding("KeyJ"), Binding("KeyJ", player=1, press="Long")),
    (Action("A", [Binding("Pad2:LeftZ", threshold=0.2)]), Binding("Pad:RightZ"), Binding("Pad2:RightZ", threshold=0.2)),
    (Axis1("A", [Keys1("KeyA", "KeyD", 1, Accel())]), Keys1("KeyJ", "KeyL"), Keys1("KeyJ", "KeyL", 1, Accel())),
    (Axis2("A", [Stick(2, "LeftZ", "RightZ", snap=8)]), Stick(None, "RightZ", "LeftZ"), Stick(2, "RightZ", "LeftZ", snap=8)),
    (Axis2("A", [MouseMotion(0.006, gate=["KeyG"])]), Stick(None, "LeftZ", "RightZ"), Stick(None, "LeftZ", "RightZ", gate=["KeyG"])),
])  # fmt: skip
def test_a_binding_that_gets_another_control_keeps_the_rest(entry, captured, result):
    assert recaptured(entry, 0, captured).bindings == (result,)


def test_a_second_scan_reads_only_what_changed_and_what_takes_a_name_from_it(document, monkeypatch):
    def used():
        document.project_scan.start()
        document.project_scan.work(math.inf)
        return {use.name for use in document.project_scan.scan.uses}

    (document.folder / "game.py").write_text("from names import GO\nself.input.pressed(GO)")
    (document.folder / "other.py").write_text("self.input.pressed('Fire')")
    assert used() == {"Fire"}
    (document.folder / "names.py").write_text("GO = 'Jump'")
    assert used() == {"Fire", "Jump"}
    read, read_bytes = set(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.add(path.name) or read_bytes(path))
    assert used() == {"Fire", "Jump"} and not read
    (document.folder / "names.py").write_text("GO = 'Sprint'")
    assert used() == {"Fire", "Sprint"} and read == {"game.py", "names.py"}
    (document.folder / "other.py").unlink()
    assert used() == {"Sprint"}


def test_a_scan_pauses_and_calls_nothing_unreferenced_until_it_has_read_everything(document):
    (document.folder / "game.py").write_text("self.input.pressed('Jump')")
    document.project_scan = ProjectScan(document.folder, document.path)
    document.project_scan.start()
    pauses = 0
    while not document.project_scan.work(0):
        pauses += 1
        assert "unreferenced" not in {each.code for each in document.findings()}
    unused = {each.name for each in document.findings() if each.code == "unreferenced"}
    assert pauses > 1 and "Move" in unused and "Jump" not in unused

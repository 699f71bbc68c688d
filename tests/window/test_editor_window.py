import pytest

from floptle_arcade import InputMap

FIND = """
def find(label, row=None):
    y = row and next(y for entry, _, y in win.listing.lights if entry.name == row)
    widgets = (win.overlay if win.dialog else win.page).widgets
    return next(tuple(each.rect.center) for each in widgets if getattr(each, "label", "") == label and y in (None, each.rect.y))
"""
BEFORE = """// Our controls
InputMap(
    actions: [
        // the classic
        Action(name: "Jump", bindings: [
            Binding(source: Key(Space)),  // thumb
        ]),
    ],
    players: 1,
)
"""
ADDED = """        Action(name: "Dash", bindings: [
            Binding(source: Key(KeyJ)),
            Binding(source: Pad(id: Any, ctrl: Button(LeftBumper))),
        ]),
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "hero.py").write_text('def update(self):\n    self.input.just_pressed("Dash")\n')
    (tmp_path / "game" / "input.ron").write_text(BEFORE)
    return tmp_path / "game" / "input.ron"


@pytest.fixture
def editor(start, path):
    editor = start("command.py", "edit", path.parent)
    editor(FIND)
    editor.press = lambda label, row=None, button=1: editor.click(*editor(f"find({label!r}, {row!r})"), button)
    return editor


def test_a_missing_action_is_added_bound_both_ways_and_saved(editor, path):
    editor.press("Add as an action").press("+", "Dash").press("Press to bind").keys("Escape")
    editor.press("Press to bind").keys("j")
    editor.press("+", "Dash").send("type bumper").press("Pad LB")
    assert editor.send("keydown j")("win.tester.is_lit('Dash'), win.tester.is_lit('Jump')") == (True, False)
    editor.send("keyup j").press("Save")
    assert path.read_text() == BEFORE.replace("    ],\n", ADDED + "    ],\n")


def test_an_axis_is_added_and_bound_and_an_action_renamed_and_given_to_a_player(editor, path):
    editor.press("Add a 2D axis").send("type Jump").keys("Return", "ctrl+a").send("type Walk").keys("Return")
    editor.press("+", "Walk").press("Press keys to bind").keys("i", "k", "j", "l")
    editor.press("Edit", "Jump").send("type Up").press("Apply")
    editor.press("Space", "JumpUp", button=3).press("Space P1", "JumpUp").keys("ctrl+z", "ctrl+s")
    saved = InputMap.load(path)
    assert (saved.actions[0].name, saved.actions[0].bindings[0].player) == ("JumpUp", 1)
    assert saved.axes2[0].bindings[0].left.value == "KeyJ"
    assert "// the classic" in path.read_text() and "// thumb" in path.read_text()


def test_it_asks_before_it_loses_work_and_never_replaces_a_broken_file(editor, path):
    editor.press("Delete", "Jump")
    assert editor("win.dispatch_event('on_close'); win.dialog.title") == "There are unsaved changes"
    path.write_text(BEFORE + "// theirs\n")
    assert editor.press("Save")("win.dialog.title") == "The file has changed on disk"
    path.write_text("InputMap(oops")
    editor.press("Overwrite").press("Reload").press("Discard").keys("ctrl+s")
    assert editor("win.draw(0); win.document.error.line") == 1
    assert path.read_text() == "InputMap(oops"

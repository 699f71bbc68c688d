import pytest

from floptle_arcade import InputMap

FIND = """
def find(text, row=None):
    y = row and next(y for entry, _, y in win.listing.lights if entry.name == row)
    widgets = (win.above if win.dialog else win.below).walk_widgets()
    parts = (each for widget in widgets if hasattr(widget, "placed") and widget.visible for each in widget.placed())
    buttons = ((part, rect) for part, rect in parts if hasattr(part, "action"))
    return next(tuple(rect.center) for part, rect in buttons if part.text == text and y in (None, rect.y))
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
    return opened(start, path)


def opened(start, path, pixels=False):
    editor = start("command.py", "edit", path.parent, pixels=pixels)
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


@pytest.mark.long
def test_an_axis_is_added_and_bound_and_an_action_renamed_and_given_to_a_player(editor, path):
    editor.press("Add a 2D axis").send("type Jump").keys("Return", "ctrl+a").send("type Walk").keys("KP_Enter")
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


def test_painting_only_what_changed_gives_the_same_picture_as_painting_everything(start, path):
    actions = "".join(f'Action(name: "A{count}", bindings: ["KeyA", "Pad:South"]),' for count in range(25))
    path.write_text(f"InputMap(actions: [{actions}])")
    editor = opened(start, path, pixels=True)
    editor("def picture(): win.on_draw(); return arcade.get_image(0, 0, 900, 720).tobytes()")
    editor.press("A", "A3").press("Delete", "A4").keys("Next", "ctrl+z")
    assert editor("before = picture(); win.below.trigger_render(); picture() == before")


def test_the_tester_sees_what_no_widget_takes(editor, path):
    sources = {"Fire": "Mouse(Left)", "Use": "Key(KeyE)"}
    actions = "".join(f'Action(name: "{name}", bindings: [Binding(source: {each})]),' for name, each in sources.items())
    path.write_text(f"InputMap(actions: [{actions}])")
    editor.press("Reload")

    def lights(name, down, up):
        editor.until(f"not win.tester.is_lit({name!r})")
        lit = editor.send(down)(f"win.tester.is_lit({name!r})")
        editor.send(up)
        return lit

    assert not lights("Fire", "mousedown 1", "mouseup 1")  # still over Reload
    assert lights("Use", "keydown e", "keyup e")
    editor.click(600, 100)
    assert lights("Fire", "mousedown 1", "mouseup 1")
    editor.press("Edit", "Use")
    assert not lights("Use", "keydown e", "keyup e")
    editor.keys("Escape").press("+", "Use").press("Press to bind").click(1150, 690, 3)  # over Save
    assert editor("str(win.document.map.actions[1].bindings[1].source)").upper().endswith("RIGHT")


@pytest.mark.long
def test_fields_keep_the_caret_through_a_slow_click_tab_and_a_search(editor):
    x, y = editor("find('Edit', 'Jump')")
    editor.send(f"mousemove --window {editor.window} {round(x)} {round(720 - y)} mousedown 1").send("mouseup 1")
    editor.send("type s").keys("Tab").send("type Feet").keys("Return")
    assert editor("[(each.name, each.group) for each in win.document.map.actions]") == [("Jumps", "Feet")]
    editor.press("+", "Jumps").send("type bper").keys("Left", "Left", "Left").send("type um")
    assert editor("win.dialog.fields[0].text") == "bumper"
    editor("import gc, weakref; closed = weakref.ref(win.dialog)")
    assert editor.keys("Escape")("gc.collect(); closed() is None")


@pytest.mark.long
def test_reused_rows_act_on_the_entry_that_they_show(editor, path):
    actions = "".join(f'Action(name: "A{count}{"w" * 40 * (count == 0)}"),' for count in range(60))
    path.write_text(f"InputMap(actions: [{actions}])")
    editor.press("Reload")
    editor("from floptle_arcade.tools.editor import widgets; real, written = widgets._write, []")
    editor("widgets._write = lambda label, *place: (written.append(label.text), real(label, *place))")
    assert editor("win.below.trigger_render(); win.on_draw(); any(text.endswith('w...') for text in written)")
    editor.click(600, 300, 5).keys("Next")
    assert editor("win.listing.first") == 20
    x, y = editor("find('Delete', 'A25')")
    editor.send(f"mousemove --window {editor.window} {round(x)} {round(720 - y)} click --repeat 2 --delay 1 1")
    assert editor("[each.name for each in win.document.map.actions[24:26]]") == ["A24", "A27"]
    editor.send(f"mousemove --window {editor.window} 888 400 mousedown 1 mousemove --window {editor.window} 700 700")
    assert editor.send("mouseup 1")("win.listing.lights[-1][0].name") == "A59"


@pytest.mark.long
def test_the_search_starts_afresh_for_each_key_of_an_axis(editor):
    editor.press("Add a 1D axis").send("type Lean").keys("Return").press("+", "Lean")
    editor.send("type keyq").keys("ctrl+a", "Return").send("type keye").keys("Return")
    assert editor("win.dialog is None and len(win.document.map.axes1[0].bindings)") == 1


@pytest.mark.long
def test_a_binding_becomes_a_toggle_and_stays_one_on_another_key(editor, path):
    editor.press("Edit", "Jump").keys("Tab", "Tab").send("type Leap").press("Hold")
    editor.press("Space").press("Cancel").press("Space (Toggle)").press("Press to bind").keys("j")
    editor.press("Apply").keys("ctrl+s")
    assert path.read_text() == BEFORE.replace('"Jump"', '"Jump", label: Some("Leap")').replace(
        "Key(Space)", "Key(KeyJ), press: Toggle"
    )

import ast
import json
import os
import runpy
import subprocess
import sys

import pytest
from words import ROOT, passthrough

from floptle_arcade import MENU, Action, Binding, DebugOverlay, InputMap, MapReloader, Motion
from floptle_arcade.cli import DEMOS, main
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.scanner import scan

SCRIPT = """
import floptle_arcade as fa
import words as shared
from words import Acts, IMPORTED
raise SystemExit("never run")
CONSTANT = "Constant"
HUD = fa.Context("hud", 5, enabled=["Listed", CONSTANT])
class Hero(fa.InputNode):
    OWN = "ClassLevel"
    def on_ready(self):
        self.me = self.input
        self.add_child(fa.Prompt("Prompted"))
        self.input_system.trigger("Triggered")
    def on_input(self, event):
        if event.action in ("Event", "Either"): pass
        match event.action:
            case "Matched": pass
    def on_update(self, dt, name="NotAName"):
        me = self.input
        me.pressed("Alias"), self.me.buffered(action="Keyword", within=3), self.input.player(2).motion("Motion")
        read = me.consume
        read("BoundMethod"), me.pressed(self.OWN), me.pressed(IMPORTED), me.pressed(shared.DOTTED), me.pressed(Acts.MEMBER)
        for each in ("Loop", "Loop2"): me.tapped(each)
        "InPresses" in me.presses()
        me.pressed(name), self.button.pressed("NotOurs"), sorted([], key=len), self.door.trigger("NotOursEither")
        me.key("w")
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**files):
        for name, text in files.items():
            path = tmp_path / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")

    return write


def test_the_scanner_follows_every_way_of_naming_a_thing(project, tmp_path):
    project(
        hero_py=SCRIPT,
        words_py='IMPORTED = "Imported"\nDOTTED: str = "Dotted"\nclass Acts:\n    MEMBER = "Member"',
        bad_py="\ndef (",
    )
    found = scan(tmp_path.glob("*.py"))
    expected = """Listed Constant Prompted Triggered Event Either Matched Alias Keyword Motion BoundMethod ClassLevel Imported
        Dotted Member Loop Loop2 InPresses"""
    assert {use.name for use in found.uses} == set(expected.split())
    assert next((use.kinds, use.spot.line) for use in found.uses if use.name == "Motion") == ((Motion,), 20)
    assert [(spot.text, spot.line) for spot in found.polls] == [("key('w')", 26)]
    assert [(spot.file.name, spot.line) for spot in found.unreadable] == [("bad.py", 2)]


@pytest.mark.parametrize(("code", "names"), [
    ('A = ["One"]; B = A + ["Two"]; Context("c", enabled=B), Context("c", 1, frozenset({"Three"}))', "One Two Three"),
    ('import attrs; attrs.evolve(context, enabled=["One"])', "One"),
    ('def f(me: "Input | None", other): (me if other else None).pressed("One")', "One"),
    ('ps = [self.input.player(n) for n in (1, 2)]; ps[0].pressed("One"); [p.pressed("Two") for p in ps]', "One Two"),
    ('def f(system): me = system.player(1); me = me.player(2); me.pressed("One")', "One"),
    ('KEYS = {"a": "One", "b": "Unused"}; self.input.pressed(KEYS["a"])', "One"),
    ('for name, speed in (("One", "fast"),): self.input.pressed(name)\nfor i, n in enumerate(["Two"]): self.input.pressed(n)', "One Two"),
    ('class A:\n  act = "One"\n  def f(self): self.me = self.input; self.me.pressed(self.act)\nclass B(A):\n  act = "Two"\n  def g(self): self.me.tapped("Three")', "One Two Three"),
    ('def on_input(self, e):\n  {"One": f}.get(e.action)\n  match (e.action, e.kind):\n    case ("Two", "down"): pass', "One Two"),
    ('class A:\n  def f(self, t: "TextInput"): self.p = ""; self.input.pressed(self.p); t.hint("no"); self.system.trigger("no"); self.roster.player(1).consume("no")', ""),
])  # fmt: skip
def test_the_scanner_on_everyday_code(project, tmp_path, code, names):
    project(game_py=f"from floptle_arcade import Context\n{code}")
    assert {use.name for use in scan([tmp_path / "game.py"]).uses} == set(names.split())


@pytest.mark.parametrize(
    "code",
    ['def talk(self, name="Open"):\n    self.input.just_pressed(name)', 'Menu("Bag", [], closes_on="Open")'],
)
def test_check_calls_no_name_unused_that_a_script_may_use(project, capsys, code):
    project(input_ron='(actions: [(name: "Open", bindings: [KeyE]), (name: "Idle", bindings: [KeyI])])', game_py=code)
    main(["check", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert [row["message"].split()[0] for row in found if row["code"] == "unreferenced"] == ["'Idle'"]


def test_check_prints_each_finding_at_its_line(project, capsys):
    project(
        input_ron='(players: 2, actions: [\n(name: "Jump", bindings: [Space]),\n(name: "Idle")])',
        game_py='self.input.pressed("Jmup")\nself.input.axis1("Jump")\nself.input.key("w")',
    )
    assert main(["check", "--json"]) == 1
    assert {(row["file"], row["line"], row["code"]) for row in json.loads(capsys.readouterr().out)} == {
        ("game.py", 1, "missing"), ("game.py", 2, "wrong-kind"), ("game.py", 3, "raw-poll"),
        ("input.ron", 2, "unscoped-keyboard"), ("input.ron", 3, "unbound"), ("input.ron", 3, "unreferenced"),
    }  # fmt: skip
    assert main(["check"]) == 1
    assert "game.py:1: error: 'Jmup' is not an action in the map. Did you mean 'Jump'?\n" in capsys.readouterr().out
    project(input_ron="\n(actoins: [])")
    assert main(["check"]) == 1 and capsys.readouterr().out.startswith(
        "input.ron:2: error: There is no field 'actoins'"
    )


@pytest.mark.parametrize(("files", "errors"), [
    ({"input_ron": "()", "game_py": 'Hinted("{who} {Jmup}", who=1), Hinted(_("{n}") + "{m}", n=1, m=2)'}, ["Jmup"]),
    ({"input_ron": "()", "game_py": 'Hinted("{who}", **words), Hinted(system.translate("{n}", n=1))'}, []),
    ({"controls_py": 'InputMap([Action("Dash")], [Axis1(name="Run")])', "game_py": 'me.just_pressed("Dash"), me.axis1("Run")'}, []),
    ({"game_py": 'Action("Dash"), me.axis1("Dash"), me.just_pressed("Dahs"), me.just_pressed("Jump")'}, ["Dash", "Dahs", "Jump"]),
    ({"game_py": 'InputMap.parse("(actions: [(name: \\"Dash\\")])"), me.just_pressed("Dash")'}, []),
    ({"game_py": 'Playtest(), me.just_pressed("Jump"), me.just_pressed("Jmup")'}, ["Jmup"]),
    ({"game_py": 'GameplayView("input.ron")', "trial_py": 'Playtest(), Action("Dash")'}, [None]),
    ({"input_ron": "()", "game_py": 'me.just_pressed("Fire")', "trial_py": 'Playtest(), me.just_pressed("Jump")'}, ["Fire"]),
    ({"input_ron": "()", "game_py": 'me.just_pressed("Dash")', "conftest_py": 'Action("Dash"), me.just_pressed("Dash")'}, ["Dash"]),
])  # fmt: skip
def test_check_knows_blanks_and_maps_that_are_made_in_code_and_still_finds_slips(project, capsys, files, errors):
    start = "from floptle_arcade import *\nfrom floptle_arcade.testing import Playtest\n"
    project(**{name: start * name.endswith("py") + text for name, text in files.items()})
    assert main(["check", "--json"]) == bool(errors)
    rows = [row for row in json.loads(capsys.readouterr().out) if row["severity"] == "error"]
    assert sorted((row["name"] for row in rows), key=str) == sorted(errors, key=str)
    assert all("Did you mean 'Dash'" in row["message"] for row in rows if row["name"] == "Dahs")


@pytest.mark.parametrize("in_git", [False, pytest.param(True, marks=pytest.mark.linux)])  # Wine has no git
def test_check_skips_environments_and_ignored_folders(project, in_git):
    wrong = 'self.input.pressed("Nope")'
    project(input_ron="()", _gitignore="old/\n", old__a_py=wrong, tools__pyvenv_cfg="", tools__b_py=wrong)
    if in_git:
        subprocess.run(["git", "init", "-q"], check=True)
    assert main(["check"]) == 0
    project(src__c_py=wrong)
    assert main(["check"]) == 1


@pytest.mark.parametrize("demo", ["", *DEMOS])
def test_check_passes_on_every_demo(demo):
    assert main(["check", str(ROOT / "demos" / demo)]) == 0


def test_init_makes_a_project_that_passes_check_whatever_its_name(tmp_path):
    folder = tmp_path / ("it's {x}" if sys.platform == "win32" else 'it\'s "new" {x}')  # Windows allows no "
    assert main(["init", str(folder)]) == main(["check", str(folder)]) == 0
    assert InputMap.load(folder / "input.ron") == InputMap.starter() and scan([folder / "main.py"]).unreadable == []


def test_init_only_fills_gaps(project, tmp_path, capsys):
    project(input_ron='(actions: [\n// mine\n(name: "Jump", bindings: [KeyJ])])', game_py="pass")
    assert main(["init"]) == 0
    assert (
        InputMap.load("input.ron").actions[0] == Action("Jump", ["KeyJ"])
        and len(InputMap.load("input.ron").actions) == 12
    )
    assert "// mine" in (tmp_path / "input.ron").read_text() and not (tmp_path / "main.py").exists()
    project(input_ron="(broken")
    assert main(["init"]) == 1 and (tmp_path / "input.ron").read_text() == "(broken"


MENU_NAMES = {"Navigate", "Confirm", "Cancel", "Pause"}


def names_in_the_map():
    made = InputMap.load("input.ron")
    return {each.name for each in (*made.actions, *made.axes1, *made.axes2, *made.motions)}


def check_says(capsys, *options):
    capsys.readouterr()
    main(["check", *options])
    return capsys.readouterr().out


@pytest.mark.parametrize("players", [0, 2])
@pytest.mark.parametrize(("code", "names"), [
    (None, "Move Sprint"),
    ("pass", ""),
    ("DialogueBox([]), Sword()", "Advance Skip Fire"),
    ("class Hero(SteeringWalker): ...", "Move Sprint Turn"),
    ("FreeCamera()", "Look Zoom Move Sprint Turn"),
    ("FollowCamera(hero), GuiNavigator(ui), ControlsScreen(), PadCursor()", ""),
    ("PadCursor('Move', click='Fire')", "Move Fire"),
    ("self.input.motion('qcf')", "qcf Move"),
    ("Prompt('Lift'), self.input.axis1('Lift'), self.input.axis1('Move'), self.input.axis2('Aim')", "Lift Move Aim"),
    ("[self.input.pressed(each) for each in ('Fire', 'Fire2', 'Dash')]", "Fire Fire2 Dash"),
])  # fmt: skip
def test_a_minimal_init_adds_what_is_used_and_check_is_silent(project, capsys, code, names, players):
    project(**({"game_py": f"from floptle_arcade import *\n{code}"} if code else {}))
    project(**({"input_ron": f"(players: {players})"} if players else {}))
    assert main(["init", "--minimal"]) == 0 and names_in_the_map() == MENU_NAMES | set(names.split())
    assert check_says(capsys) == "0 errors, 0 warnings.\n"
    assert main(["init", "--minimal"]) == 0 and "Added nothing" in capsys.readouterr().out


def test_a_minimal_init_keeps_the_map_gives_free_controls_and_leaves_slips_out(project, tmp_path, capsys):
    project(
        input_ron='(actions: [\n// mine\n(name: "Jump", bindings: [KeyE])])',
        game_py='for each in ("Jump", "Jmup", "Dash", "Roll"): self.input.pressed(each)\nself.input.motion("spin")',
    )
    assert main(["init", "--minimal"]) == 0 and "// mine" in (tmp_path / "input.ron").read_text()
    said, actions = capsys.readouterr().out, set(InputMap.load("input.ron").actions)
    assert {
        Action("Jump", ["KeyE"]),
        Action("Dash", ["Space", "Pad:South"]),
        Action("Roll", ["KeyF", "Pad:West"]),
    } < actions
    assert "got KeyF, Pad:West" in said and "Did you mean 'Jump'?" in said and "motion 'spin'" in said
    assert check_says(capsys).endswith("2 errors, 0 warnings.\n")


@pytest.mark.parametrize(("control", "player", "name"), [
    ("KeyD", 1, "Steer"), ("KeyW", 1, "Thrust"), ("KeyF", 1, "Fire"), ("Space", 1, "Warp"), ("Space", 1, "Confirm"),
    ("ArrowRight", 2, "Steer"), ("ArrowUp", 2, "Thrust"), ("Slash", 2, "Fire"), ("KeyH", 2, "Warp"), ("Enter", 2, "Confirm"),
])  # fmt: skip
def test_a_minimal_init_for_two_gives_each_player_keys_of_their_own(project, control, player, name):
    project(game_py='me = self.input\nme.axis1("Steer"), me.axis1("Thrust"), me.pressed("Fire"), me.pressed("Warp")')
    assert main(["init", "--minimal", "--players", "2"]) == 0 and main(["init", "--minimal", "--players", "3"]) == 1
    game = Playtest(InputMap.load("input.ron")).press(control).run(frames=2)
    readers = [game.system.player(number) for number in (1, 2)]
    heard = [me.axis1(name) if name in ("Steer", "Thrust") else me.pressed(name) for me in readers]
    assert heard == [player == 1, player == 2]


def test_a_minimal_init_finds_keys_for_two_more_axes_beside_the_whole_starter(project):
    project(game_py='self.input.axis1("Steer"), self.input.axis1("Thrust")')
    assert main(["init", "--players", "2"]) == main(["init", "--minimal"]) == 0
    assert [[each.player for each in axis.bindings] for axis in InputMap.load("input.ron").axes1[-2:]] == [[1, 2]] * 2


def test_a_minimal_init_writes_nothing_beside_a_broken_map(project, tmp_path):
    project(input_ron="(broken")
    assert main(["init", "--minimal"]) == 1 and [each.read_text() for each in tmp_path.iterdir()] == ["(broken"]


def test_check_folds_unused_starter_names_in_its_text_alone(project, tmp_path, capsys):
    project(input_ron='(actions: [(name: "Mine", bindings: [KeyM])])')
    assert main(["init"]) == main(["check"]) == 0
    folded, mine, total = check_says(capsys).splitlines()
    assert "24 starter names: Jump, Fire," in folded and "'Mine'" in mine and total == "0 errors, 2 warnings."
    assert len(json.loads(check_says(capsys, "--json"))) == 25
    (tmp_path / "main.py").write_text("")
    assert {row["name"] for row in json.loads(check_says(capsys, "--json"))} > MENU_NAMES


def test_a_follow_camera_uses_the_names_that_the_map_has_and_misses_none(project, capsys):
    project(
        input_ron='(actions: [(name: "ShiftLock", bindings: [KeyL])])',
        game_py="from floptle_arcade import FollowCamera\nFollowCamera(hero)",
    )
    assert json.loads(check_says(capsys, "--json")) == []


@pytest.mark.parametrize(("code", "names"), [
    ("PadCursor()", "Navigate Confirm"),
    ("PadCursor('Aim')", "Aim Confirm"),
    ("PadCursor(click='Fire', speed=3)", "Navigate Fire"),
    ("PadCursor(**options)", ""),
    ("class Hand(PadCursor): ...\nHand('Aim', 'Grab')", "Aim Grab"),
    ("class Hand(PadCursor):\n  def __init__(self, art): super().__init__('Aim')\nHand('hand.png')", "Aim Confirm"),
    ("GuiNavigator(ui)", "Navigate Confirm Cancel Pause"),
    ("ControlsScreen()", "Navigate Confirm Cancel Pause"),
])  # fmt: skip
def test_the_scanner_knows_what_the_gui_nodes_read(project, tmp_path, code, names):
    project(game_py=f"from floptle_arcade import *\n{code}")
    assert {use.name for use in scan([tmp_path / "game.py"]).uses} == set(names.split())


def test_names_makes_a_constant_of_any_name_and_overwrites_only_its_own_file(project, tmp_path):
    names = ["LookEnable", "look enable", "2 fast", '"; import os #\n', "\u706b", "!"]
    InputMap([Action(name) for name in names]).save("input.ron")
    assert main(["names"]) == main(["names"]) == 0
    actions = runpy.run_path("input_names.py")["Actions"]
    assert [value for name, value in vars(actions).items() if not name.startswith("__")] == names
    assert actions.LOOK_ENABLE == "LookEnable"
    project(mine_py="precious")
    assert main(["names", "-o", "mine.py"]) == 1 and (tmp_path / "mine.py").read_text() == "precious"


def test_the_demos_are_listed_and_with_no_display_there_is_one_line(capsys, tmp_path):
    assert main(["demo", "--list"]) == 0 and [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(
        DEMOS
    )
    assert main(["demo", "figter"]) == 1 and "'fighter'" in capsys.readouterr().err
    if sys.platform == "linux":
        environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        done = subprocess.run(
            [sys.executable, "-m", "floptle_arcade", "demo"],
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1) and "no display" in done.stderr


def test_the_overlay_says_why_a_press_went_where_it_did():
    game = Playtest()
    overlay = game.add(DebugOverlay())

    def says():
        game.run(frames=1)
        return overlay.lines()

    assert game.press("KeyP") and "unbound" in says()
    game.system.contexts.push(passthrough("hud", 5, "Advance"))
    assert game.press("Space") and {"Advance: read", "Jump: owned above, by hud", "Advance down"} <= set(says())
    game.system.contexts.push(MENU)
    assert {"Jump: blocked by menu", "Confirm: awaiting a fresh press", "hud  5  Passthrough blocked"} <= set(says())


def test_reloading_takes_a_good_file_keeps_rebinds_and_logs_a_bad_one(project, caplog):
    text = '(actions: [(name: "Jump", bindings: [%s]), (name: "Fire", bindings: [KeyF])])'
    project(input_ron=text % "Space")
    game = Playtest("input.ron")
    game.add(MapReloader("input.ron"))
    game.system.clear_binding("Fire")
    for content in (text % "KeyJ", text % "NoSuchKey", "()"):
        project(input_ron=content)
        assert (game.run(1).input.hint("Jump"), game.input.hint("Fire")) == ("J", "")
    assert [record.levelname for record in caplog.records] == ["ERROR", "ERROR"] and "input.ron:1:" in caplog.text


def test_the_scanner_knows_hints_toggles_the_lobby_and_pad_polls(project, tmp_path):
    project(
        game_py="""from floptle_arcade import Hinted, Lobby, glyph
me, system = self.input, self.input_system
me.strength("Gas"), me.reset_toggle("Sprint"), me.hints("Move"), glyph(me, "Use"), Lobby()
system.set_press("Aim", style), system.set_enabled("Fire", False, player=2)
Hinted("{Jump} or {Open Map}, {{Plain}} {{{Braced}}}"), Hinted(_("{Talk}")), Hinted(f"{who}: {{Wave}}"), "{Plain}"
me.pad_button(b), me.pad_axis(a), me.wheel, me.any_just_pressed()
self.car.wheel, self.hero.strength("arm")"""
    )
    found = scan([tmp_path / "game.py"])
    names = "Gas Sprint Move Use Aim Fire Jump Braced Talk Wave Confirm Cancel Pause"
    assert {use.name for use in found.uses} == {*names.split(), "Open Map"}
    assert {spot.text for spot in found.polls} == {"pad_button(b)", "pad_axis(a)", "wheel", "any_just_pressed()"}


def on(control, press="Hold", player=None):
    return [Binding(control, press=press, player=player)]


@pytest.mark.parametrize(("actions", "says"), [
    ([Action("A", on("KeyX", "Tap")), Action("B", on("KeyX", "Long")), Action("C", on("KeyX", "Double"))], ""),
    ([Action("A", on("KeyX")), Action("B", on("KeyX", "Long"))], "'B' has Long on KeyX, and the same press also sets off 'A'"),
    ([Action("A", on("KeyX", "Tap")), Action("B", on("KeyX", "Tap"))], "also sets off 'B'"),
    ([Action("A", on("Pad:North", player=1)), Action("B", on("Pad:North", "Long", 2))], ""),
    ([Action("A", on("Backspace", "Long")), Action("B", on("KeyW", "Double"))], ""),
    ([Action("Listed", on("KeyX")), Action("B", on("KeyX", "Long"))], ""),
    ([Action("A", on("Mouse:WheelUp", "Long"))], "only taps, so it never goes down"),
    ([Action("A", on("Mouse:WheelUp", "Turbo"))], "never repeats"),
    ([Action("Confirm", on("KeyX", "Toggle"))], "every second press"),
    ([Action("Confirm", on("KeyX", "Turbo"))], "several times"),
    ([Action("Full", ["Alt+Enter"], always=True)], ""),
    ([Action("Full", ["Backspace"], always=True)], "takes Backspace from 'Cancel' in menus"),
    ([Action("Listed", on("KeyX")), Action("Full", ["KeyX"], always=True)], "takes KeyX from 'Listed'"),
    ([Action("Leap", on("KeyX"), label="Jump")], "both 'Leap' and 'Jump' as 'Jump'"),
])  # fmt: skip
def test_check_warns_of_what_would_surprise_a_player(project, capsys, actions, says):
    project(game_py='from floptle_arcade import Context\nContext("shop", 5, ["Listed"])')
    InputMap(actions, players=2).with_defaults(InputMap.starter()).save("input.ron")
    main(["check", "--json"])
    rows = [
        row for row in json.loads(capsys.readouterr().out) if row["code"] in ("conflict", "press-style", "same-label")
    ]
    assert [(says in row["message"], row["severity"]) for row in rows] == ([(True, "warning")] if says else [])


def test_names_shows_a_label_as_the_constants_docstring(project, tmp_path):
    label = 'Run """ \\ \n away'
    InputMap([Action("Sprint", on("KeyX", "Toggle"), label=label, always=True), Action("Jump")]).save("input.ron")
    assert main(["names"]) == 0
    actions = ast.parse((tmp_path / "input_names.py").read_bytes()).body[2]
    assert [each.value.value for each in actions.body] == ["Sprint", f"{label} (Toggle, always heard)", "Jump"]

"""What a game's author gets from `pip install -e .`: types, completion and a frozen build.

Run it with the Python of such an install, which also has SDL, mypy, pyright, jedi and pyinstaller. It needs a display.
"""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import jedi

CLONE = Path(__file__).resolve().parent.parent
TYPED_PAGES = ["README.md", "docs/tutorial.md"]

# Each checker must find the misspelt name and the wrong value for a signal, and nothing else.
PROBE = """\
from floptle_arcade import InputNode, InputView, Menu, Mneu, Signal
from floptle_arcade.testing import Playtest

reveal_type(Menu("Paused", ["Resume"]))
reveal_type(InputView())
reveal_type(InputView().input_system)
reveal_type(Playtest().run(seconds=1))


class Enemy(InputNode):
    died, moved, hurt = Signal[int](), Signal[float, float](), Signal()
    local_position = (40, 0)
    z_index = 1


Enemy().hurt.emit("anything")
Enemy().moved.connect(complex)
Enemy().died.emit("Mneu")
reveal_type(Enemy().find_children(Menu)[0])
reveal_type(Enemy().get_nodes_in_group("enemies")[0])
reveal_type(Enemy().create_timer(1, print))
"""
REVEALED = ["Menu", "InputView", "InputSystem", "Playtest", "Menu", "InputNode", "Timer"]

GAME = """\
import arcade
from floptle_arcade import GameplayView, InputMap, Menu
from floptle_arcade.window import hook_of

window = arcade.Window()
view = GameplayView(InputMap.starter())
menu = view.add_child(Menu("Paused", ["Resume"]))
pads = hook_of(window).pads
pads.finish_searching()
print("pads by", [type(each).__name__ for each in pads._manager.backends])
arcade.schedule_once(lambda _: arcade.exit(), 0.5)
window.run(view)
print("played", type(menu).__name__)
"""


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert done.returncode == status, f"{command} in {cwd}:\n{done.stdout}{done.stderr}"
    return done.stdout


def tool(*arguments, cwd, status=0):
    # -I keeps the working folder off sys.path, as the tool's own command does.
    return run(sys.executable, "-I", "-m", *arguments, cwd=cwd, status=status)


def type_check(folder, work, *files, status=0):
    """Both checkers' reports, with none of our configuration."""
    mypy = ["mypy", "--strict", "--config-file=", f"--cache-dir={work / 'mypy'}"]
    pyright = ["pyright", "--pythonpath", sys.executable]
    return [tool(*checker, *files, cwd=folder, status=status) for checker in (mypy, pyright)]


def check_examples(work):
    folder = work / "examples"
    tool("floptle_arcade", "init", folder, cwd=work)
    for page in map(Path, TYPED_PAGES):
        examples = re.findall(r"^```python\n(.*?)^```", (CLONE / page).read_text(encoding="utf-8"), re.S | re.M)
        assert examples, page
        for number, code in enumerate((each for each in examples if "def test_" not in each), 1):
            (folder / f"{page.stem}_{number}.py").write_text(code, encoding="utf-8")
    type_check(folder, work, ".")


def check_types(script, work):
    script.write_text(PROBE)
    for report in type_check(script.parent, work, script.name, status=1):
        errors = [line for line in report.splitlines() if " error: " in line]
        assert len(errors) == 2 and "Mneu" in errors[0] and "int" in errors[1], report
        assert re.findall(r' is "(?:[\w.]+\.)?(\w+)"', report) == REVEALED, report


def check_jedi(script):
    def at_end_of(code):
        project = jedi.Project(script.parent, environment_path=sys.executable)
        return jedi.Script(f"import floptle_arcade as fa, floptle_arcade.testing\n{code}", path=script, project=project)

    for code, name in [
        ("fa.Men", "Menu"),
        ("fa.Menu().clo", "close"),
        ("fa.InputView().draw_t", "draw_tree"),
        ("floptle_arcade.testing.Playtest().ti", "tilt"),
    ]:
        assert name in [each.name for each in at_end_of(code).complete()], code
    for name, folder in [("Menu", "contexts"), ("InputView", "nodes"), ("InputMap", "floptle_arcade")]:
        homes = [each.module_path for each in at_end_of(f"fa.{name}").goto(follow_imports=True)]
        assert homes and all(home.resolve().is_relative_to(CLONE / folder) for home in homes), (name, homes)


def check_frozen(script, work):
    script.write_text(GAME)
    out = Path(tempfile.mkdtemp(dir=work))
    places = [f"--{option}path={out / option}" for option in ("dist", "work", "spec")]
    tool("PyInstaller", "--name=game", *places, script.name, cwd=script.parent)
    report = run(out / "dist" / "game" / "game", cwd=out)
    assert "played Menu" in report and "pads by ['Sdl']" in report, report
    assert list((out / "dist").rglob("sdl2dll/dll/*SDL2*")), "The build would lean on this computer's own SDL."


def main():
    assert importlib.util.find_spec("sdl2"), 'Install the extra too: pip install -e ".[sdl]"'
    os.environ.pop("FLOPTLE_PADS", None)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        print("The examples, and the game that init writes", flush=True)
        check_examples(work)
        (work / "game").mkdir()
        for folder in (work / "game", CLONE):
            print(f"A script in {folder}", flush=True)
            script = folder / "editable_probe.py"
            try:
                check_types(script, work)
                check_jedi(script)
                check_frozen(script, work)
            finally:
                script.unlink(missing_ok=True)


if __name__ == "__main__":
    main()

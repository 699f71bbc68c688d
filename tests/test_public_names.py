"""A released name or signature is for ever, so a change is a decision: make it with `python tests/support/surface.py`."""

import ast
import difflib
import subprocess
import sys

import pytest
from surface import PINS, surface
from words import ROOT


def test_the_public_names_and_signatures_are_the_pinned_ones():
    pinned = PINS.read_text(encoding="utf-8").splitlines()
    changes = list(difflib.unified_diff(pinned, list(surface()), "pinned", "now", n=0, lineterm=""))
    assert not changes, "\n".join([*changes, "If this is meant, run: python tests/support/surface.py"])


def test_the_core_loads_no_window_library(tmp_path):
    code = "import sys, floptle_arcade as fa; fa.InputSystem(fa.InputMap.parse('()')); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout.split()
    assert "floptle_arcade.system" in loaded and not {"arcade", "pyglet.window", "pyglet.gl", "pyglet.input"} & set(
        loaded
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "demos").rglob("*.py")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_demo_imports_public_names_only(path):
    modules = {
        node.module
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    }
    assert not [
        name for name in modules if name.startswith("floptle_arcade.") and not name.startswith("floptle_arcade.demos")
    ]


def test_nodes_import_from_the_top_of_a_clone_however_the_package_was_installed():
    code = "import floptle_arcade as fa; print(fa.__file__, fa.Menu.__module__, sep='|')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout.strip().endswith(
        f"{ROOT / 'floptle_arcade' / '__init__.py'}|floptle_arcade.contexts.widgets.menu"
    )

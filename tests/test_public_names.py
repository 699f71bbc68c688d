"""A released name is for ever, so adding one is a decision: make it in public_names.txt too."""

import ast
import inspect
import re
import subprocess
import sys
from enum import Enum
from pathlib import Path

import pytest
from words import ROOT

import floptle_arcade
from floptle_arcade.testing import Playtest

PUBLIC = {name: getattr(floptle_arcade, name) for name in floptle_arcade.__all__} | {"Playtest": Playtest}


def surface():
    for name, thing in PUBLIC.items():
        ours = [base for base in getattr(thing, "__mro__", ()) if base.__module__.startswith("floptle_arcade")]
        inherited = {member for base in ours[1:] if base in PUBLIC.values() for member in dir(base)}
        members = {member for base in ours for member in vars(base)} - inherited
        if inspect.isclass(thing) and issubclass(thing, Enum):
            members = set() if name == "Key" else set(thing.__members__)
        yield " ".join([f"{name}:", *sorted(member for member in members if not member.startswith("_"))])


def test_the_public_names_are_the_pinned_ones():
    assert list(surface()) == Path(__file__).with_name("public_names.txt").read_text().splitlines()


def test_every_public_name_is_in_the_manual():
    words = set(re.findall(r"\w+", (ROOT / "docs" / "api.md").read_text(encoding="utf-8")))
    assert set(PUBLIC) - words == set()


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
    assert done.stdout.strip().endswith(f"{ROOT / 'floptle_arcade' / '__init__.py'}|floptle_arcade.contexts.menu")

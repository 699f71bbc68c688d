"""An editable install is a tree of links under build/, which a pull leaves behind."""

import os
import shutil
import subprocess
import sys

from words import ROOT


def test_files_newer_than_an_editable_install_are_found(tmp_path):
    clone = tmp_path / "clone"
    for folder in ("floptle_arcade", "nodes"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (clone / "pyproject.toml").touch()
    links = clone / "build" / "__editable__.floptle_arcade-0-py3-none-any"
    shutil.copytree(clone / "floptle_arcade", links / "floptle_arcade")
    (clone / "floptle_arcade" / "maps" / "pulled.py").touch()
    (clone / "demos").mkdir()
    (clone / "demos" / "pulled.py").touch()

    code = "import floptle_arcade.maps.pulled, floptle_arcade.demos.pulled"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(links)}, check=True)

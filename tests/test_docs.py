import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from words import PAGES, examples

from floptle_arcade import InputMap
from floptle_arcade.cli import main


@pytest.mark.parametrize(
    ("code", "ron"),
    [
        pytest.param(code, ron, id=where, marks=[pytest.mark.linux] * ("bink" in code))
        for where, code, ron in examples(windowed=False)
    ],
)
def test_an_example_runs_and_its_own_assertions_hold(code, ron, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input.ron").write_text(ron, encoding="utf-8")
    shutil.copy(
        Path(__file__).parent / "support" / "inn.json", tmp_path
    )  # the manual's Ink story, as inkjs compiles it
    assert "assert " in code
    exec(code, {"__name__": "__main__", "__file__": str(tmp_path / "game.py")})


def test_the_examples_for_pytest_are_collected_and_pass(display, tmp_path):
    (tmp_path / "test_game.py").write_text("\n".join(code for _, code, _ in examples(None)), encoding="utf-8")
    said = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "3 passed" in said, said


@pytest.mark.parametrize(
    ("code", "ron"), [pytest.param(code, ron, id=where) for where, code, ron in (*examples(False), *examples(True))]
)
def test_check_accepts_an_example(code, ron, tmp_path):
    (tmp_path / "game.py").write_text(code, encoding="utf-8")
    if "input.ron" not in code and re.search(r"(Playtest|(?<!')InputMap|starter)\(", code):
        assert main(["check", str(tmp_path)]) == 0  # it brings its own map
    (tmp_path / "input.ron").write_text(ron, encoding="utf-8")
    assert main(["check", str(tmp_path)]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_maps_load_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for ron in re.findall(r"```ron\n(.*?)```", text, re.DOTALL):
        assert InputMap.parse(ron).actions
    for file, heading in re.findall(r"\]\((?!https)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [title.lower().replace(" ", "-").replace(",", "") for title in titles]

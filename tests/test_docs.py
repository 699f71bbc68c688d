import re
import runpy
import subprocess
import sys

import pytest
from words import PAGES, ROOT, code_of, examples

from floptle_arcade import InputMap
from floptle_arcade.cli import main

EVERY_PAGE = [*PAGES, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs" / "contributing").glob("*.md"))]


@pytest.mark.parametrize("code", examples(windowed=False))
def test_an_example_runs_and_its_own_assertions_hold(code):
    assert "assert " in code
    exec(code, {"__name__": "__main__"})


@pytest.mark.linux
def test_the_ink_story_is_played():
    assert runpy.run_path(str(ROOT / "docs" / "examples" / "ink.py"))["story"].get_variable("gold") == 2


@pytest.mark.parametrize("code", [*examples(windowed=False), *examples(windowed=True)])
def test_check_accepts_an_example(code, tmp_path):
    (tmp_path / "game.py").write_text(code, encoding="utf-8")
    if "input.ron" not in code and re.search(r"(Playtest|(?<!')InputMap|starter)\(", code):
        assert main(["check", str(tmp_path)]) == 0  # it brings its own map
    InputMap.starter().save(tmp_path / "input.ron")
    assert main(["check", str(tmp_path)]) == 0


def run_pytest(folder):
    return subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True).stdout


def test_the_tutorial_can_be_followed_to_a_passing_test(start, tmp_path):
    first, second, test = code_of("docs/tutorial.md")
    (tmp_path / "game.py").write_text(first, encoding="utf-8")
    assert main(["init", "--minimal", str(tmp_path)]) == 0
    game = start(tmp_path / "game.py")
    game.send("keydown d").until("view.children[0].center_x > 640")
    game.send("keyup d")
    (tmp_path / "game.py").write_text(second, encoding="utf-8")
    (tmp_path / "test_game.py").write_text(test, encoding="utf-8")
    assert main(["check", str(tmp_path)]) == 0
    assert "1 passed" in (said := run_pytest(tmp_path)), said


def test_the_testing_guides_tests_are_collected_and_pass(display, tmp_path):
    for name, code in zip(["game.py", "test_game.py"], code_of("docs/testing.md"), strict=True):
        (tmp_path / name).write_text(code, encoding="utf-8")
    assert "2 passed" in (said := run_pytest(tmp_path)), said


@pytest.mark.parametrize("page", EVERY_PAGE, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_maps_load_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for ron in re.findall(r"```ron\n(.*?)```", text, re.DOTALL):
        assert InputMap.parse(ron).actions
    for file, heading in re.findall(r"\]\((?!https)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles]


def test_the_manual_is_short_and_the_readme_lists_all_of_it():
    readme, *pages = PAGES
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in [*PAGES, ROOT / "CHANGELOG.md"]) < 25_000
    assert [page.name for page in pages if f"](docs/{page.name})" not in readme.read_text(encoding="utf-8")] == []

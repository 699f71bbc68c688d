"""pytest loads this by itself. It gives the `playtest` fixture, and lets a test import arcade before it imports us."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from floptle_arcade.devices.display import let_arcade_import

if TYPE_CHECKING:
    from floptle_arcade.testing import Playtest

_FOLDER = "playtest-failures"
_GAMES = pytest.StashKey[list[Any]]()


def pytest_sessionstart() -> None:
    let_arcade_import()


@pytest.fixture
def playtest(request: pytest.FixtureRequest) -> Iterator[type[Playtest]]:
    """Use it as `Playtest`. It closes what it opened, and a test that fails leaves a screenshot and a recording."""
    from floptle_arcade.testing import Playtest

    games = request.node.stash[_GAMES] = []
    with contextlib.ExitStack() as closing:

        class Watched(Playtest):
            def _play(self, game: Any) -> Playtest:
                games.append(game)
                closing.callback(game.close)
                game.keep_recording()
                return super()._play(game)

        yield Watched
    del request.node.stash[_GAMES]  # pytest keeps each test to the end of its run


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and (games := item.stash.get(_GAMES, None)):
        name = re.sub(r"[^\w.-]+", "-", f"{item.path.stem}-{item.name}").strip("-")[:100]
        try:
            said = [str(path) for path in _leave_evidence(games, item.config.rootpath / _FOLDER, name)]
        except OSError as error:  # the test's own failure matters more
            said = [f"Nothing could be saved: {error}"]
        report.sections.append(("What the Playtest showed and played", "\n".join(said)))


def _leave_evidence(games: list[Any], folder: Path, name: str) -> Iterator[Path]:
    folder.mkdir(exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    for count, game in enumerate(games, 1):
        stem = f"{name}-{count}" if count > 1 else name
        if hasattr(game, "window"):
            game.last_picture().save(path := folder / f"{stem}.png")
            yield path
        game.save_recording(path := folder / f"{stem}.rec")
        yield path

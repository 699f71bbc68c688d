"""pytest loads this by itself, ahead of a test that imports arcade before it imports us."""

from floptle_arcade.devices.display import let_arcade_import


def pytest_sessionstart() -> None:
    let_arcade_import()

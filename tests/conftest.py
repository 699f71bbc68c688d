import contextlib
import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from screens import Screen
from wine.windows import HINT, Wine, is_set_up

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 120)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_config_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_APPDATA", str(tmp_path / "config"))


@pytest.fixture(scope="session")
def needs_wine():
    if not is_set_up():
        pytest.skip(HINT)


@pytest.fixture(scope="session")
def wine(needs_wine):
    """`wine.run(*python_args, cwd=...)` runs the Windows Python, on a screen of its own. `wine.drive_c` is its C:."""
    with contextlib.closing(Screen()) as screen, contextlib.closing(Wine(screen.display)) as windows:
        yield windows


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "needs_wine" in item.fixturenames:
            item.add_marker("wine")

    def cannot_apply(item):
        return item.get_closest_marker("linux") and (sys.platform == "win32" or item.get_closest_marker("wine"))

    config.hook.pytest_deselected(items=list(filter(cannot_apply, items)))
    items[:] = [item for item in items if not cannot_apply(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report

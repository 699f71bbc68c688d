"""How the tests are chosen and run. What they share is in support/, which is on the import path."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

# None of these may import arcade, which must find the display and any fake system in place.
pytest_plugins = ["screens", "desks", "real_games", "back_ends"]
if sys.platform == "win32":  # they are run from Linux, through Wine
    collect_ignore = [f"devices/pads/test_{name}.py" for name in ("back_ends", "directinput", "evdev")]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 20)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_config_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_APPDATA", str(tmp_path / "config"))


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite runs on every core, with a worker to spare since games wait. A path or -k runs in one process."""
    option = config.option
    is_part = (
        option.file_or_dir or option.keyword or option.collectonly or option.usepdb or hasattr(config, "workerinput")
    )
    if not is_part and config.pluginmanager.has_plugin("xdist") and option.numprocesses is None:
        option.numprocesses, option.dist = min(8, os.cpu_count() + 1), "worksteal"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "needs_wine" in item.fixturenames:
            item.add_marker("wine")
        if "display" in item.fixturenames or item.get_closest_marker("back_ends"):
            item.add_marker("window")

    def cannot_apply(item):
        is_linux_only = item.get_closest_marker("linux")
        if sys.platform == "win32":  # which has no X server
            needs_display = "display" in item.fixturenames or item.get_closest_marker("back_ends")
            return is_linux_only or (needs_display and "PAD_SYSTEM" not in os.environ)
        return is_linux_only and item.get_closest_marker("wine")

    config.hook.pytest_deselected(items=list(filter(cannot_apply, items)))
    items[:] = [item for item in items if not cannot_apply(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report

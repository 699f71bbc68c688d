"""When pyglet is told to do without a display, and how a window is given a size."""

import sys
from types import SimpleNamespace

import pyglet
import pytest

from floptle_arcade.devices import display, systems

pytestmark = pytest.mark.linux


@pytest.mark.parametrize(("differs", "goes_without"), [
    (None, True), ("version", False), ("DISPLAY", False), ("ARCADE_HEADLESS", False), ("platform", False), ("window", False),
])  # fmt: skip
def test_only_pyglet_3_on_a_linux_with_no_display_goes_without_and_then_no_window_opens(
    monkeypatch, differs, goes_without
):
    with monkeypatch.context() as patch:
        for name in ("DISPLAY", "ARCADE_HEADLESS"):
            patch.setenv(name, "1" * (differs == name))
        patch.setattr(pyglet, "version", "2.1.9" if differs == "version" else "3.0")
        patch.setattr(sys, "platform", "darwin" if differs == "platform" else "linux")
        patch.setattr(pyglet.options, "headless", False)
        patch.setattr(display, "_is_missing", False)
        patch.setitem(sys.modules, "pyglet.window", sys.modules.get("pyglet.window"))
        if differs != "window":
            patch.delitem(sys.modules, "pyglet.window")
        display.let_arcade_import()
        assert pyglet.options.headless == goes_without
        if goes_without:
            assert "no display" in display.problem()
        else:
            display.refuse_if_missing()


@pytest.mark.parametrize(("kind", "scaling", "asked"), [
    ("XlibWindow", "stretch", (152, 77)), ("XlibWindow", "real", (101, 51)), ("Win32Window", "stretch", (101, 51)),
])  # fmt: skip
def test_a_window_on_a_dense_display_gets_the_size_that_is_asked_for(monkeypatch, kind, scaling, asked):
    monkeypatch.setattr(pyglet.options, "dpi_scaling", scaling)
    assert tuple(systems.real_pixels(type(kind, (SimpleNamespace,), {})(scale=1.5), (101, 51))) == asked

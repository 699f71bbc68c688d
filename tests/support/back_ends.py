"""Runs a test that is marked `back_ends` once for each pad back end, over a fake of the system beneath it.

A fake goes in before pyglet is imported and cannot be taken out, so each back end needs a process of its own. That is a
second pytest, on Linux or under Wine, which collects the same file and runs each test that it is asked for. Here the
test is collected, chosen and reported as any other is, but to call it is to ask that process.

With PAD_SYSTEM set, this process is the one with the fake. So, to debug a test:
`PAD_SYSTEM=evdev pytest tests/devices/pads/test_back_ends.py -k twins --pdb`.
"""

import ast
import importlib
import importlib.util
import os
import socket
import sys

import pytest
from real_games import Process

FAKES = {
    "evdev": ("fake_linux", "Linux"), "pyglet": ("fake_linux", "Linux"), "macOS": ("fake_macos", "Mac"),
    "XInput": ("fake_windows", "XInput"), "DirectInput": ("fake_windows", "DirectInput"), "SDL": ("fake_sdl", "Sdl"),
}  # fmt: skip
ON_LINUX, ON_WINDOWS = ("evdev", "pyglet", "macOS", "SDL"), ("DirectInput", "XInput", "SDL")
NAME = os.environ.get("PAD_SYSTEM")
HERE = "windows" if sys.platform == "win32" else "linux"
SYSTEM = None  # the fake, in a process that has one


def need_sdl():
    if not importlib.util.find_spec("sdl2"):
        pytest.skip('No SDL. Install it with: pip install -e ".[dev,sdl]"')


@pytest.fixture
def back_end(request):
    """The system that the test runs on, and the back end's name."""
    return request.param


def pytest_generate_tests(metafunc):
    if mark := metafunc.definition.get_closest_marker("back_ends"):
        chosen = [
            pytest.param((system, name), id=f"{system}-{name}", marks=[pytest.mark.wine] * (system == "windows"))
            for system, names in (("linux", ON_LINUX), ("windows", ON_WINDOWS))
            for name in names
            if name in (mark.args or FAKES) and name not in mark.kwargs.get("but", ())
        ]
        metafunc.fixturenames.extend(each for each in ("back_end", "display") if each not in metafunc.fixturenames)
        metafunc.parametrize("back_end", chosen, indirect=True)


def _back_end_of(item):
    return item.callspec.params["back_end"] if item.get_closest_marker("back_ends") else None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    if NAME:
        items[:] = [item for item in items if _back_end_of(item) == (HERE, NAME)]
        return
    places = [place for place, item in enumerate(items) if _back_end_of(item)]
    together = sorted((items[place] for place in places), key=_back_end_of)  # so that each process starts once
    for place, item in zip(places, together, strict=True):
        item.fixturenames = ["display", "request", "faked_process"]  # its own are set up over there
        items[place] = item


# The side that asks.


class FakedProcess:
    """One at a time, since a back end's threads poll even while it has no test to run."""

    def __init__(self, screen, folders):
        self._screen, self._folders = screen, folders
        self._process = self._serves = None

    def run(self, item, wine):
        system, name = _back_end_of(item)
        if self._serves != (system, name, item.path):
            self.close()
            options = ["-m", "", "-q", "--tb=short", "-p", "no:cacheprovider", "-p", "no:xdist"]
            self._process = Process(
                self._screen,
                lambda port: ["-m", "pytest", item.path, *options, f"--answer-on={port}"],
                self._folders.mktemp("pads"),
                wine,
                {"PAD_SYSTEM": name},
            )
            self._serves = (system, name, item.path)
        failure = "No answer."
        try:
            failure = self._process(item.name)
        finally:
            if failure:  # it may have left a pad plugged in
                self.close()
        if failure:
            pytest.fail(failure, pytrace=False)

    def close(self):
        if self._process:
            self._process.close()
        self._process = self._serves = None


@pytest.fixture(scope="module")
def faked_process(display, tmp_path_factory):
    yield (process := FakedProcess(display, tmp_path_factory))
    process.close()


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if NAME or not (chosen := _back_end_of(pyfuncitem)):
        return None
    if chosen == ("linux", "SDL"):
        need_sdl()
    wine = pyfuncitem.funcargs["request"].getfixturevalue("wine") if chosen[0] == "windows" else None
    pyfuncitem.funcargs["faked_process"].run(pyfuncitem, wine)
    return True


# The side that answers.


def pytest_addoption(parser):
    parser.addoption("--answer-on", type=int, metavar="PORT", help="run the pad tests that another pytest asks for")


def pytest_configure(config):
    if port := config.getoption("answer_on", None):
        config.pluginmanager.register(Answerer(port))


@pytest.hookimpl(tryfirst=True)
def pytest_collection():
    global SYSTEM
    if NAME:
        module, kind = FAKES[NAME]
        SYSTEM = getattr(importlib.import_module(module), kind)()
        os.environ["FLOPTLE_PADS"] = "" if NAME == "SDL" else "pyglet"
    if NAME == "pyglet":  # as a later pyglet might
        importlib.import_module("arcade")
        del importlib.import_module("pyglet.input.linux.evdev").get_key_state


class Answerer:
    def __init__(self, port):
        self._line = socket.create_connection(("127.0.0.1", port))  # first, so that a failed import is heard of
        self._failures = []

    def pytest_runtest_logreport(self, report):
        if not report.passed:
            self._failures += [report.longreprtext, *(f"{title}:\n{text}" for title, text in report.sections)]

    pytest_collectreport = pytest_runtest_logreport

    def pytest_runtestloop(self, session):
        items = {item.name: item for item in session.items}
        for question in self._line.makefile():
            if item := items.get(ast.literal_eval(question)):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
            else:
                self._failures.append("The process with the fake has not collected this test.")
            answer, self._failures = (True, "\n".join(self._failures)), []
            self._line.sendall(f"{answer!a}\n".encode())
        return True

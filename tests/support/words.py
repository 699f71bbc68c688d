"""What the tests share."""

import os
import re
from pathlib import Path

import pytest

from floptle_arcade import ConsumeMode, Context, InputNode

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = ROOT / "tests" / "released"


def seeds(most):
    """Fewer with hypothesis's examples: all of them from EXAMPLES=120 on, as in CI."""
    return range(min(most, max(2, most * int(os.environ.get("EXAMPLES", 20)) // 120)))


def state(reader, action):
    """The true ones of: press, held, release, interrupted."""
    reads = {
        "press": reader.just_pressed,
        "held": reader.pressed,
        "release": reader.just_released,
        "interrupted": reader.interrupted,
    }
    return " ".join(word for word, read in reads.items() if read(action))


def passthrough(name, priority, *enabled, player=None):
    return Context(name, priority, enabled, ConsumeMode.PASSTHROUGH, player)


class Listener(InputNode):
    """Notes each press that it sees, in each domain."""

    def __init__(self, context=None):
        self.input_context = context
        self.ticked, self.framed = [], []

    def on_fixed_update(self, delta_time):
        self.ticked += self.input.presses()

    def on_update(self, delta_time):
        self.framed += self.input.presses()


def code_of(page):
    """A page's Python examples, in order."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def examples(windowed):
    """The manual's games, or its examples with no window. The tutorial and the files for pytest have their own tests."""
    return [
        pytest.param(code, id=f"{page.name} {number}")
        for page in PAGES
        for number, code in enumerate(code_of(page), 1)
        if page.stem != "tutorial" and "(playtest)" not in code and ("arcade.Window" in code) == windowed
    ]

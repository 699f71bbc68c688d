"""What the tests share."""

import os
import re
from pathlib import Path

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


def examples(windowed):
    """Each Python example of the manual, with the input.ron that its page last showed. With None, the pytest files."""
    from floptle_arcade import InputMap

    for page in PAGES:
        ron, text = InputMap.starter().dumps(), page.read_text(encoding="utf-8")
        for block in re.finditer(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            language, code = block.groups()
            if language == "ron":
                ron = code
            elif code.strip() == "floptle-arcade init":
                ron = InputMap.parse(ron).with_defaults(InputMap.starter()).dumps()
            elif language == "python" and (None if "(playtest)" in code else "arcade.Window" in code) == windowed:
                yield f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}", code, ron

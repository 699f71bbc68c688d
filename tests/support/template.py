"""The gettext template of everything that a player may read. `python tests/support/template.py` writes it anew."""

import ast
import json

from words import ROOT

from floptle_arcade import AxisMinus, AxisPlus, InputMap, Key, MouseAxis, MouseButton, Pad, PadAxis, PadButton, Pointer
from floptle_arcade.maps.input_map import entries_of
from floptle_arcade.maps.labels import Family, Labels, title_of
from floptle_arcade.maps.translation import Translator

TEMPLATE = ROOT / "floptle_arcade" / "floptle_arcade.pot"
HEADER = """# What floptle-arcade shows to players. Keep the words in braces as they are.
msgid ""
msgstr ""
"Project-Id-Version: floptle-arcade\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"""


def sentences():
    for path in (path for folder in ("floptle_arcade", "nodes", "contexts") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(
                    ast.Name("gettext" | "gettext_noop") | ast.Attribute(attr="gettext" | "_gettext"),
                    [ast.Constant(str(text)), *_],
                ):
                    yield text


def said_by(speak):
    said, say = set(), Translator()
    say.translate = lambda text: said.add(text) or text
    speak(say)
    return said


def control_names(say):
    controls = [*PadButton, *PadAxis, *map(AxisPlus, PadAxis), *map(AxisMinus, PadAxis)]
    sources = [*Key, *MouseButton, *MouseAxis, *Pointer, *map(Pad, controls)]
    return [Labels(family, gettext=say).of_source(source) for family in Family for source in sources]


def starter_names(say):
    return [(title_of(entry, say), say(entry.group or "")) for entry in entries_of(InputMap.starter())]


def texts():
    """Each text, with what it is for."""
    kinds = {
        "On a screen": set(sentences()),
        "A key, or a control of a mouse or pad": said_by(control_names),
        "A name in the starter map": said_by(starter_names),
    }
    return {
        text: [kind for kind, found in kinds.items() if text in found]
        for each in kinds.values()
        for text in sorted(each)
    }


def template():
    def entry(text, kinds):
        comments = [f"#. {kind}" for kind in kinds] + ["#, python-brace-format"] * ("{" in text)
        return "\n".join([*comments, f"msgid {json.dumps(text, ensure_ascii=False)}", 'msgstr ""', ""])

    return "\n".join([HEADER, *(entry(text, kinds) for text, kinds in texts().items())])


if __name__ == "__main__":
    TEMPLATE.write_text(template(), encoding="utf-8", newline="\n")

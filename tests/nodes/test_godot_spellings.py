import pytest

import floptle_arcade
from floptle_arcade.nodes.tree.spelling import check_spelling
from floptle_arcade.testing import Playtest

FIXES = {
    "_process": "on_update", "_physics_process": "on_fixed_update", "_ready": "on_ready", "_input": "on_input",
    "_unhandled_input": "on_input", "_enter_tree": "on_enter_tree", "_exit_tree": "on_exit_tree", "_draw": "on_draw",
}  # fmt: skip


@pytest.fixture
def warnings_of(caplog):
    def play(code):
        names = {"__name__": "game"}
        exec(f"import arcade, functools\nfrom floptle_arcade import *\n{code}", names)
        game = Playtest()
        for kind in [names[each] for each in ("Hero", "Hero", "Twin") if each in names]:
            game.add(kind())
        return [record.getMessage() for record in caplog.records if record.name == "floptle_arcade"]

    return play


@pytest.mark.parametrize("name", FIXES)
def test_each_spelling_gets_one_warning_with_its_fix(warnings_of, name):
    [warning] = warnings_of(f"class Hero(InputNode, arcade.Sprite):\n def {name}(self): ...\nclass Twin(Hero): ...")
    assert warning.startswith("Hero ") and f"{name} to {FIXES[name]}(" in warning


def test_several_in_one_class_share_a_warning(warnings_of):
    [warning] = warnings_of("class Hero(InputNode):\n def _ready(self): ...\n def _process(self, delta): ...")
    assert "on_ready" in warning and "on_update" in warning


@pytest.mark.parametrize(("code", "count"), [
    ("class Mixin:\n def _draw(self): ...\nclass Hero(Mixin, InputNode): ...\nclass Twin(Mixin, InputNode): ...", 1),
    ("class Hud:\n def show(self): self._draw()\n def _draw(self): ...\nclass Hero(InputNode):\n def _draw(self): ...", 1),
    ("class Base(InputNode):\n def _ready(self): ...\nclass Hero(Base):\n def _ready(self): super()._ready()", 2),
])  # fmt: skip
def test_lookalikes_of_a_helper_are_still_told(warnings_of, code, count):
    assert len(warnings_of(code)) == count


@pytest.mark.parametrize("code", [
    "class Hero(InputNode):\n def on_draw(self): self._draw()\n def _draw(self): ...",
    "class Hero(InputNode):\n def on_ready(self): self.later = lambda: self._process(1)\n def _process(self, job): ...",
    "class Hero(InputNode):\n def _process(self, dt): ...\n on_update = _process",
    "class Hero(InputNode):\n def _ready(self): ...\n @property\n def armed(self): return self._ready()",
    "def logged(f): return functools.wraps(f)(lambda *a: f(*a))\nclass Hero(InputNode):\n def _draw(self): ...\n @logged\n def on_draw(self): self._draw()",
    "class Hero(InputNode):\n def _draw(self): ...\n @functools.cache\n def art(self): getattr(self, '_draw')()",
    "class Base(InputNode):\n def on_draw(self): self._draw()\nclass Hero(Base):\n def _draw(self): ...",
    "class Hero(InputNode):\n def _draw(self): ...\nclass Heir(Hero):\n def on_draw(self): self._draw()",
    "class Hero(InputNode):\n _ready = False\n _input = None\n @property\n def _process(self): ...",
    "class Shape:\n __module__ = 'pyglet.shapes'\n def _draw(self): ...\nclass Hero(InputNode, Shape): ...\nclass Twin(Hero):\n def _draw(self): ...",
])  # fmt: skip
def test_a_games_own_helper_gets_no_warning(warnings_of, code):
    assert warnings_of(code) == []


def test_no_stock_base_hides_a_spelling_or_is_warned_of(caplog):
    stock = [getattr(floptle_arcade, name) for name in floptle_arcade.__all__]
    bases = [each for each in stock if isinstance(each, type) and issubclass(each, floptle_arcade.InputNode)]
    for base in bases:
        check_spelling(type("Mine", (base,), {name: lambda self: None for name in FIXES}))
    assert [record.getMessage().count(" to on_") for record in caplog.records] == [len(FIXES)] * len(bases)

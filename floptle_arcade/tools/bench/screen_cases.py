"""The cases of what is on screen: a long speech, a large save, and each screen's slowest step against two draws."""

from __future__ import annotations

import itertools
import statistics
import tempfile
import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import arcade

from floptle_arcade import InputMap, InputNode, InputView, attach
from floptle_arcade.contexts import ControlsScreen, DialogueBox, DialogueLine, Menu
from floptle_arcade.devices.display import dispatch_at_once, run_updates
from floptle_arcade.tools.bench.sides import DT, Case, Frame, Workload
from floptle_arcade.tools.editor.document import Document
from floptle_arcade.tools.editor.window import Editor

Steps = list[tuple[str, Frame]]  # they end where they began, so they can be taken again

_SENTENCE = "The old road runs north, past a mill and over two bridges. "


class TimedStep(NamedTuple):
    name: str
    seconds: float
    two_draws: float


def screen_cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        large, small = (_saving(Path(folder, f"{times}.ron"), times) for times in (10, 1))
        yield Case("saving ten times the map, commented", 12, {"ours": large, "small map": small})
    game = Game(16)
    yield Case("first draw of a 2,000-letter speech", 1.5, {"ours": game.speech(2000), "200 letters": game.speech(200)})


def slowest_steps(quick: bool) -> Iterator[tuple[str, TimedStep]]:
    """These are not Cases, because a step cannot be repeated alone: each needs the one before it."""
    size, rounds, taken = (16, 1, slice(1)) if quick else (500, 10, slice(None))
    game, seconds = Game(size), attrgetter("seconds")
    for name, screen in (("a menu", game.menu), ("a dialogue", game.dialogue), ("the controls", game.controls)):
        yield name, max(timed(game.window, screen()[taken], rounds), key=seconds)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        editor = editor_of(Path(folder), size)
        yield "the editor", max(timed(editor, editing(editor)[taken], rounds), key=seconds)


def _saving(path: Path, times: int) -> Frame:
    input_map = Workload.of(times).input_map()
    path.write_text(input_map.dumps().replace("\n", "  // a note\n"))
    return partial(input_map.save, path)


def _map_of(size: int) -> InputMap:
    return InputMap(Workload.of(size // 16 + 1).input_map().actions[:size]).with_defaults(InputMap.starter())


def draw(window: Any) -> None:
    window.dispatch_event("on_draw")
    window.ctx.finish()


def timed(window: Any, steps: Steps, rounds: int) -> list[TimedStep]:
    """Each step's best time. Work that it leaves to the next draw counts as its own."""
    with_draw, draws = defaultdict(list), defaultdict(list)
    draw(window)
    for _, (name, step) in itertools.product(range(rounds), steps):
        start = time.perf_counter()
        step()
        draw(window)
        with_draw[name].append(time.perf_counter() - start)
        draws[name].append(min(timeit.repeat(partial(draw, window), number=1, repeat=2)))
    usual = statistics.median(map(min, draws.values()))  # closing a screen leaves nothing to draw
    return [TimedStep(name, min(with_draw[name]) - min(draws[name]), 2 * usual) for name, _ in steps]


def _tap(window: Any, symbol: int, modifiers: int = 0) -> None:
    window.dispatch_event("on_key_press", symbol, modifiers)
    window.dispatch_event("on_key_release", symbol, modifiers)
    run_updates(window, DT)


def _wheel(window: Any, notches: int) -> None:
    window.dispatch_event("on_mouse_scroll", 400, 300, 0, notches)
    run_updates(window, DT)


class Game:
    def __init__(self, size: int) -> None:
        self.window: Any = arcade.Window(1280, 720, visible=False, antialiasing=False)
        dispatch_at_once(self.window)
        self._size, self._system = size, attach(self.window, _map_of(size))

    def speech(self, letters: int) -> Frame:
        """Each is a new text, so that nothing measured for an earlier one is of use."""
        count = itertools.count()

        def first_draw() -> None:
            box = DialogueBox([f"{next(count)} {_SENTENCE * 40}"[:letters]])
            self._show(box)
            draw(self.window)

        return first_draw

    def menu(self) -> Steps:
        items = [f"Item {number}" for number in range(self._size)]
        self._show(Menu("Levels", [("More", Menu("More", items)), *items]))
        keys = {"open a submenu": "ENTER", "close it": "ESCAPE", "wrap round": "UP", "wrap back": "DOWN"}
        return [*self._taps(keys), *self._scrolls()]

    def dialogue(self) -> Steps:
        choices = [f"Answer {number}" for number in range(self._size)]
        lines = [DialogueLine("Guide", _SENTENCE * 3), DialogueLine("Guide", "Well?", choices)]
        self._show(DialogueBox(lines * self._size))
        keys = {"show it all": "ENTER", "next line": "ENTER", "show the choices": "ENTER", "wrap round": "UP"}
        return self._taps(keys | {"choose": "ENTER"})

    def controls(self) -> Steps:
        screen = ControlsScreen()
        view = self._show(screen)

        def reopen() -> None:
            view.add_child(screen)
            run_updates(self.window, DT)

        keys = {
            "move": "DOWN",
            "ask for a key": "ENTER",
            "rebind": "NUM_1",
            "ask again": "ENTER",
            "rebind again": "NUM_2",
        }
        keys |= {
            "move back": "UP",
            "move to the first row": "UP",
            "go to More": "RIGHT",
            "open More": "ENTER",
            "leave it": "ESCAPE",
            "close": "ESCAPE",
        }
        return [*self._scrolls(), *self._taps(keys), ("open", reopen)]

    def _show(self, node: InputNode) -> InputView:
        view = InputView()
        self.window.show_view(view)
        view.add_child(node)
        run_updates(self.window, DT)
        return view

    def _taps(self, keys: dict[str, str]) -> Steps:
        return [(name, partial(_tap, self.window, getattr(arcade.key, key))) for name, key in keys.items()]

    def _scrolls(self) -> Steps:
        return [("scroll down", partial(_wheel, self.window, -1)), ("scroll up", partial(_wheel, self.window, 1))]


def editor_of(folder: Path, size: int) -> Editor:
    _map_of(size).save(folder / "input.ron")
    editor = Editor(Document(folder))
    editor.set_visible(False)
    dispatch_at_once(editor)
    return editor


def editing(editor: Editor) -> Steps:
    key, document = arcade.key, editor.document

    def click(action: Callable[[], object]) -> None:
        action()
        run_updates(editor, DT)

    return [
        ("scroll down", partial(_wheel, editor, -1)),
        ("scroll up", partial(_wheel, editor, 1)),
        ("page down", partial(_tap, editor, key.PAGEDOWN)),
        ("page up", partial(_tap, editor, key.PAGEUP)),
        ("open a dialog", partial(click, partial(editor.open_settings, document.map.actions[0]))),
        ("close it", partial(_tap, editor, key.ESCAPE)),
        ("edit", partial(click, partial(editor.edit, partial(document.remove_binding, "Action0", 0)))),
        ("undo", partial(_tap, editor, key.Z, key.MOD_ACCEL)),
        ("save", partial(_tap, editor, key.S, key.MOD_ACCEL)),
    ]

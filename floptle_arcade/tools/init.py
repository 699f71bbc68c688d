"""`floptle-arcade init` writes what a project lacks: a small game, and the starter map.

With `--minimal`, the map gains only the names that the project's code uses, and the menu's.
"""

from __future__ import annotations

import difflib
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from floptle_arcade.maps import files
from floptle_arcade.maps.bindings import Analog, Binding, Keys1, Keys2, Stick, changed
from floptle_arcade.maps.entries import KINDS, Action, Axis1, Axis2, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, with_entries
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK
from floptle_arcade.maps.text import source_text, to_source
from floptle_arcade.routing.contexts import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.tools import project, scanner
from floptle_arcade.tools.scanner import Scan

# The spare controls that --minimal gives out, the handiest first.
_KEYS = ["Space", *(f"Key{letter}" for letter in "EFRQCXZVGTBHYNM"), *(f"Digit{digit}" for digit in "1234567890")]
_KEYS += ["Enter", "Slash", "Period", "Comma"]
_BUTTONS = ["South", "West", "North", "East", "RightBumper", "LeftBumper", "RightZ", "LeftZ", "LeftStick", "RightStick"]
_PAIRS = "KeyA KeyD, KeyS KeyW, ArrowLeft ArrowRight, ArrowDown ArrowUp, KeyJ KeyL, KeyK KeyI, KeyU KeyO"
_DIGIT_PAIRS = "Digit1 Digit2, Digit3 Digit4, Digit7 Digit8, Digit9 Digit0"
_CROSSES = "KeyW KeyS KeyA KeyD, ArrowUp ArrowDown ArrowLeft ArrowRight, KeyI KeyK KeyJ KeyL"
# Player 2's side, when two share the keyboard.
_RIGHT_SIDE = {
    *(to_source(f"Key{letter}") for letter in "YUIOHJKLNM"),
    *(to_source(f"Digit{digit}") for digit in "7890"),
    *map(to_source, ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Slash", "Period", "Comma")),
}

# For the game's own names: what to try on the keyboard, and on a pad.
_SPARE: dict[type, tuple[list[Any], list[Any]]] = {
    Action: ([Binding(to_source(key)) for key in _KEYS], [Binding(to_source(f"Pad:{each}")) for each in _BUTTONS]),
    Axis1: (
        [Keys1(minus, plus) for minus, plus in map(str.split, f"{_PAIRS}, {_DIGIT_PAIRS}".split(","))],
        [Analog(f"Pad:{side}Stick{way}") for side in ("Left", "Right") for way in "XY"],
    ),
    Axis2: (
        [Keys2(up, down, left, right) for up, down, left, right in map(str.split, _CROSSES.split(","))],
        [Stick(None, *axes, snap_back=True) for axes in (LEFT_STICK, RIGHT_STICK)],
    ),
}

_HEADER = "// The game's controls. Change them here, or with `floptle-arcade edit`.\n"
_GAME = '''"""Walk, sprint and collect the stars. The controls are in input.ron."""

import random
from pathlib import Path

import arcade

from floptle_arcade import ControlsView, GameplayView, InputNode, Menu, Prompt

HERE = Path(__file__).resolve().parent
HERO_IMAGE = ":resources:images/animated_characters/robot/robot_idle.png"


class Hero(InputNode, arcade.Sprite):
    def on_fixed_update(self, delta_time: float) -> None:
        speed = 480 if self.input.pressed("Sprint") else 280
        step = self.input.axis2("Move") * speed * delta_time
        self.position = step + self.position


class Star(InputNode, arcade.Sprite):
    def __init__(self, hero: Hero) -> None:
        super().__init__(":resources:images/items/star.png")
        self.hero = hero

    def on_ready(self) -> None:
        view = self.get_view()
        self.position = random.uniform(60, view.width - 60), random.uniform(100, view.height - 60)

    def on_fixed_update(self, delta_time: float) -> None:
        if self.collides_with_sprite(self.hero):
            self.get_view().add_child(Star(self.hero))
            self.queue_free()


class Game(GameplayView):
    def __init__(self) -> None:
        # Rebinds are saved under the name given as game=. Its ending keeps them apart from any other game's.
        super().__init__(HERE / MAP_PATH, game=GAME_NAME, background_color=(38, 50, 72))
HEROES
        self.add_child(Prompt("Move", "Walk", 24, 32))
        self.add_child(Prompt("Sprint", "Sprint", 240, 32))
        self.add_child(Prompt("Pause", "Menu", 460, 32))

    def on_update(self, delta_time: float) -> None:
        if self.input.just_pressed("Pause"):
            self.add_child(Menu("Paused", ["Resume", ("Controls", self.show_controls), ("Quit", arcade.exit)]))

    def show_controls(self) -> None:
        self.window.show_view(ControlsView())


if __name__ == "__main__":
    window = arcade.Window(title=GAME_TITLE)
    window.run(Game())
'''
_ONE_HERO = """\
        hero = self.add_child(Hero(HERO_IMAGE, center_x=self.width / 2, center_y=self.height / 2))
        for _ in range(5):
            self.add_child(Star(hero))"""
_A_HERO_EACH = """\
        for player in range(1, END):
            hero = Hero(HERO_IMAGE, center_x=self.width * player / END, center_y=self.height / 2)
            self.add_child(hero, player_number=player)
            self.add_child(Star(hero))"""


def init(folder: Path, only_used: bool = False, players: int | None = None) -> list[str]:
    """Fill a project's gaps, and say what was done."""
    starter = InputMap.starter(1 if players is None else players)  # first, so that a bad number leaves no folder
    folder.mkdir(parents=True, exist_ok=True)
    path = project.map_path(folder)
    old = InputMap.load(path) if path.exists() else InputMap(players=starter.players)  # before anything is written
    if players not in (None, old.players):
        raise ValueError(f"{path} has players: {old.players}, and init overwrites nothing. Change that number first.")
    if not only_used:
        return [_fill_map(path, old), _write_game(folder, path, old.players)]
    game = _write_game(folder, path, old.players)
    return [*_fill_map_minimally(folder, path, old), game]


def _write_game(folder: Path, path: Path, players: int) -> str:
    game = folder / "main.py"
    if game.exists() or any(each.suffix == ".py" for each in project.walk(folder)):
        return "The project has Python files already, so no game was written."
    title = folder.resolve().name.encode(errors="replace")[:55].decode(errors="ignore").strip() or "My Game"
    words = {
        "MAP_PATH": _literal(path.relative_to(folder).as_posix()),
        "GAME_NAME": _literal(f"{title}-{secrets.token_hex(4)}"),
        "GAME_TITLE": _literal(title),
        "HEROES": _A_HERO_EACH.replace("END", str(players + 1)) if players > 1 else _ONE_HERO,
    }
    text = re.sub("|".join(words), lambda word: words[word[0]], _GAME)
    with game.open("x", encoding="utf-8") as file:
        file.write(text)
    return f"Wrote {game}. Play it with: python {game}"


def _literal(text: str) -> str:
    return repr(text) if '"' in text or "'" in text else f'"{repr(text)[1:-1]}"'


def _fill_map(path: Path, old: InputMap) -> str:
    starter = InputMap.starter(old.players)
    if not path.exists():
        files.write_atomically(path, _HEADER + starter.dumps())
        return f"Wrote {path}."
    new = old.with_defaults(starter)
    if new == old:
        return f"{path} has every starter name already."
    new.save(path)
    return f"Added starter entries to {path}, and changed nothing else: {_added(old, new)}."


def _fill_map_minimally(folder: Path, path: Path, old: InputMap) -> list[str]:
    new, notes = _filled(old, scanner.scan(project.sources_by_map(folder)[path]))
    if not path.exists():
        files.write_atomically(path, _HEADER + new.dumps())
        return [f"Wrote {path}, with {_added(old, new)}.", *notes]
    if new == old:
        return [f"Added nothing to {path}.", *notes]
    new.save(path)
    return [f"Added to {path}, and changed nothing else: {_added(old, new)}.", *notes]


def _added(old: InputMap, new: InputMap) -> str:
    return ", ".join([*by_name(new.diff(old)), *(motion.name for motion in new.motions[len(old.motions) :])])


def _filled(old: InputMap, scan: Scan) -> tuple[InputMap, list[str]]:
    """The map with its gaps _filled, and a sentence on each name that the starter map could not supply."""
    wanted = _wanted(old, scan)
    starter = InputMap.starter(old.players)
    used: list[Entry | Motion] = [
        each for each in (*entries_of(starter), *starter.motions) if type(each) in wanted.get(each.name, ())
    ]
    new = old.with_defaults(with_entries(InputMap(players=old.players), used))
    notes = []
    for name, kinds in wanted.items():
        known = [*by_name(new), *(motion.name for motion in new.motions)]
        if name in known:
            continue
        if meant := _slip_for(name, known):
            notes.append(f"Left out {name!r}. Did you mean {meant!r}? `floptle-arcade check` shows the line.")
        elif kinds[0] is Motion:
            notes.append(f"Left out the motion {name!r}. Give it its directions with `floptle-arcade edit`.")
        else:
            entry = kinds[0](name, _spare_bindings(new, kinds[0]))
            new = with_entries(new, [entry])
            controls = ", ".join(source_text(source) for binding in entry.bindings for source in binding.sources)
            notes.append(
                f"{name!r} is {KINDS[kinds[0]]} of your own, and got {controls or 'no control'}. "
                "Change that with `floptle-arcade edit`."
            )
    return new, notes


def _wanted(old: InputMap, scan: Scan) -> dict[str, tuple[type, ...]]:
    """Each name, and the kinds that would suit all of its uses."""
    needs = [(use.name, use.kinds) for use in scan.uses]
    needs += [(name, (kind,)) for name, kind in MENU_NAMES.items()]
    if scan.reads_directions:
        needs.append((old.motion_axis or "Move", (Axis2,)))
    wanted: dict[str, tuple[type, ...]] = {}
    for name, kinds in needs:
        before = wanted.get(name, kinds)
        wanted[name] = tuple(kind for kind in before if kind in kinds) or before
    return wanted


def _slip_for(name: str, known: Iterable[str]) -> str | None:
    """Stricter than a suggestion: "Jmup" is a slip for "Jump", but "Fire2" and "MoveY" are names."""
    word = name.lower()
    for other in known:
        meant = other.lower()
        one_letter_off = len(word) != len(meant) and difflib.SequenceMatcher(None, word, meant).ratio() > 0.85
        swapped = any(word[:at] + word[at : at + 2][::-1] + word[at + 2 :] == meant for at in range(len(word)))
        if swapped or (one_letter_off and word[0] == meant[0] and word[-1] == meant[-1]):
            return other
    return None


def _spare_bindings(input_map: InputMap, kind: type) -> list[Any]:
    """Menus and dialogue have contexts of their own, so their controls are free for play."""
    apart = {*MENU_NAMES, *DIALOGUE_NAMES} - {"Pause"}
    in_play = [entry for entry in entries_of(input_map) if entry.name not in apart]
    taken = {source for entry in in_play for binding in entry.bindings for source in binding.sources}
    keys, pad = ([each for each in choices if taken.isdisjoint(each.sources)] for choices in _SPARE[kind])
    if input_map.players == 1:
        return [*keys[:1], *pad[:1]]
    left = [changed(each, player=1) for each in keys if _RIGHT_SIDE.isdisjoint(each.sources)]
    right = [changed(each, player=2) for each in keys if _RIGHT_SIDE.issuperset(each.sources)]
    return [*left[:1], *right[:1], *pad[:1]]

"""`floptle-arcade init`."""

from __future__ import annotations

import re
import secrets
from pathlib import Path

from floptle_arcade.maps import files
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.tools import minimal, project, scanner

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
    new, notes = minimal.filled(old, scanner.scan(project.sources_by_map(folder)[path]))
    if not path.exists():
        files.write_atomically(path, _HEADER + new.dumps())
        return [f"Wrote {path}, with {_added(old, new)}.", *notes]
    if new == old:
        return [f"Added nothing to {path}.", *notes]
    new.save(path)
    return [f"Added to {path}, and changed nothing else: {_added(old, new)}.", *notes]


def _added(old: InputMap, new: InputMap) -> str:
    return ", ".join([*by_name(new.diff(old)), *(motion.name for motion in new.motions[len(old.motions) :])])

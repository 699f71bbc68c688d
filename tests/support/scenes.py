"""Widgets over a world, seeded scripts to play in them, and what came of a play. Also used inside real windows."""

import random

import attrs

from floptle_arcade import DialogueBox, DialogueChoice, DialogueLine, GameplayNode, InputMap, Menu, MenuItem
from floptle_arcade.contexts.controls.table import ControlsTable

KEYS = ["ArrowDown"] * 4 + ["ArrowUp", "ArrowRight", "KeyS", "Enter", "Enter", "Enter", "Space", "KeyC", "Tab"]
BUTTONS = ["DPadDown"] * 3 + ["DPadUp", "DPadRight", "South", "South", "West"]
NEVER = 1e6  # a repeat depends on how long a key is down, as it should
TWO = attrs.evolve(InputMap.starter(), players=2)


class Hero(GameplayNode):
    def __init__(self):
        self.ticked, self.framed = [], []

    def on_fixed_update(self, delta_time):
        self.ticked += self.input.presses()

    def on_update(self, delta_time):
        self.framed += self.input.presses()


def menu(log):
    def item(label, closes=False):
        return MenuItem(label, lambda: log.append(label), closes=closes)

    inner = Menu("Difficulty", [item("Easy", True), item("Hard", True), item("Look")])
    inner.repeat_delay = NEVER
    items = [item("Save"), ("Difficulty", inner), MenuItem("Load", enabled=False), item("Map"), item("Quit", True)]
    made = Menu("Paused", items, pauses=False)
    return made, lambda: (made.is_open, made.selected, inner.is_open, inner.selected)


def dialogue(log):
    def choices(line):
        return [
            DialogueChoice(word, [f"You said {word}."], lambda word=word: log.append((line, word))) for word in "abc"
        ]

    lines = [DialogueLine("Host", f"Line {line}", choices(line) if line % 2 else ()) for line in range(7)]
    made = DialogueBox(lines, letters_per_second=0, on_finish=lambda: log.append("end"))
    return made, lambda: (made.is_open, made.line.text, made.selected)


def controls(log):
    made = ControlsTable(lambda: log.append("back"))
    system = lambda: made.input_system  # noqa: E731
    return made, lambda: (made.focused.label, len(made.children), system().rebinding, system().map.dumps())


WIDGETS = {"menu": menu, "dialogue": dialogue, "controls": controls}


class Scene:
    def __init__(self, view, widget, player=None):
        self.log = []
        self.heroes = [view.add_child(Hero(), number + 1) for number in range(view.input_system.map.players)]
        self.widget, self._state = WIDGETS[widget](self.log)
        self.widget.repeat_delay = NEVER
        view.add_child(self.widget, player)

    def outcome(self):
        return self.log, self._state(), [(hero.ticked, hero.framed) for hero in self.heroes]


def script(seed, length, pads=(1,), keys=True, mouse=True, size=(1280, 720)):
    """Each step is a Playtest's call, with its arguments."""
    chance, steps = random.Random(seed), []
    while len(steps) < length:
        kind = chance.choice(["key"] * 5 + ["roll"] + ["point", "point", "click", "wheel"] * mouse if keys else ["pad"])
        pad = f"Pad{chance.choice(pads)}:" if pads else None
        if pad and (kind == "pad" or chance.random() < 0.3):
            if chance.random() < 0.3:
                steps.append(("tilt", pad + "LeftStick" + chance.choice("XYY"), chance.choice([-1, -0.5, 0, 0, 1])))
            else:
                button = pad + chance.choice([*BUTTONS, *["East"] * (chance.random() < 0.3)])
                steps += [("press", button), ("release", button)]
        elif kind == "roll":
            first, second = chance.sample(sorted(set(KEYS)), 2)
            steps += [("press", first), ("press", second), ("release", first), ("release", second)]
        elif kind == "point":
            steps.append(("point_at", *(round(side * chance.uniform(0.2, 0.9)) for side in size)))
        elif kind == "wheel":
            steps.append(("scroll", chance.choice([-1, 1])))
        else:
            control = "Mouse:Left" if kind == "click" else chance.choice([*KEYS, *["Escape"] * (chance.random() < 0.3)])
            steps += [("press", control), ("release", control)]
    return steps


def play(game, steps, ends_frame):
    for index, (call, *arguments) in enumerate(steps):
        getattr(game, call)(*arguments)
        if ends_frame(index):
            game.run(frames=1)
    game.run(frames=len(steps))

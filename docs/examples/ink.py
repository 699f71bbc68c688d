"""Plays inn.ink in a DialogueBox. It needs `pip install bink`. To compile a story: `npx inkjs inn.ink -o inn.json`."""

from pathlib import Path

from bink.story import Story

from floptle_arcade import DialogueBox, DialogueLine
from floptle_arcade.testing import Playtest


def tell(story):
    while story.can_continue():
        first, colon, rest = story.cont().strip().partition(": ")
        speaker, text = (first, rest) if colon else ("", first)
        choices = [] if story.can_continue() else list(story.choices)
        if text or choices:
            answer = yield DialogueLine(speaker, text, choices)
            if choices:
                story.choose_choice_index(choices.index(answer))


story = Story(Path(__file__).with_name("inn.json").read_text(encoding="utf-8-sig"))
game = Playtest()
box = game.add(DialogueBox(tell(story), letters_per_second=0))
game.tap("Space", "Space", "Space").run(1)
assert box.shown_text == "A room is 3 gold, and you have 2." and story.get_variable("gold") == 2
assert not game.tap("Space", "Space").run(1).view.children

"""What a dialogue says, and in which order."""

from floptle_arcade import DialogueBox, DialogueChoice, DialogueLine
from floptle_arcade.testing import Playtest


def read_to_the_end(game, box):
    said = []
    while box.is_open and len(said) < 20:
        said.append(box.line.text)
        game.tap("Enter").run(frames=1)
    return said


def test_a_choices_replies_are_said_in_order_and_before_the_rest():
    sure = DialogueLine("Inn", "Sure?", [DialogueChoice("Yes", ["Good.", "Sleep well."])])
    choices = [DialogueChoice("No", ["Pity."]), DialogueChoice("Yes", ["Ten gold.", sure, "Upstairs."])]
    game = Playtest()
    box = game.add(DialogueBox([DialogueLine("Inn", "A room?", choices), "Goodbye."], letters_per_second=0))
    game.tap("ArrowDown").run(frames=1)
    assert read_to_the_end(game, box) == [
        "A room?",
        "Ten gold.",
        "Sure?",
        "Good.",
        "Sleep well.",
        "Upstairs.",
        "Goodbye.",
    ]

"""What a dialogue says, and in which order."""

import pytest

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


def test_skip_stops_at_each_choice_and_then_goes_to_the_end_from_where_it_can_begin_again():
    game, ends = Playtest(), []
    box = game.add(DialogueBox(["One", "Two", DialogueLine("", "Well?", ["a", "b"]), "Three", "Four"], on_finish=lambda: ends.append(1)))  # fmt: skip
    game.tap("Tab", "ArrowDown", "Tab").run(frames=3)
    assert (box.shown_text, box.selected) == ("Well?", 1)
    game.tap("Enter", "Tab").run(frames=3)
    assert (box.is_open, ends, box.line.text, box.selected) == (False, [1], "One", 0)


def test_a_line_is_typed_at_45_letters_a_second_and_its_choices_wait_for_it():
    game = Playtest()
    box = game.add(DialogueBox([DialogueLine("", "x" * 90, ["a", "b", "c"])]))
    assert game.tap("ArrowDown").run(frames=61) and (len(box.shown_text), box.selected) == (45, 0)
    assert game.tap("Enter", "ArrowUp").run(frames=2) and (len(box.shown_text), box.selected) == (90, 2)


@pytest.mark.parametrize(("place", "button", "said"), [
    ((900, 200), "Left", "Bread"), ((900, 240), "Left", "Apple"), ((900, 200), "Right", "Well?"), ((50, 600), "Left", "Well?"),
])  # fmt: skip
def test_only_a_left_click_on_a_choice_answers_a_question(place, button, said):
    game = Playtest().point_at(*place)
    choices = [DialogueChoice(word, [word]) for word in ("Apple", "Bread")]
    box = game.add(DialogueBox(["Hello", DialogueLine("", "Well?", choices)], letters_per_second=0))
    assert game.tap("Mouse:Left").run(frames=1) and box.line.text == "Well?"
    assert game.tap(f"Mouse:{button}").run(frames=1) and box.line.text == said

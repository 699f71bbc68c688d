"""The list model and the text fitting that all the widgets share."""

import pytest

from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.ui.text import fit, truncate, wrap


def test_the_selection_goes_round_the_ends_and_passes_over_what_cannot_be_chosen():
    rows = ListModel(lambda: "-a-b", str.isalpha)
    assert [(rows.move_on(step), rows.selected) for step in (0, 0, 1, 1, -1)] == [
        (1, 1),
        (0, 1),
        (1, 3),
        (1, 1),
        (1, 3),
    ]


def test_a_list_scrolls_as_little_as_shows_the_selection_and_follows_rows_that_go():
    items = list(range(10))
    rows = ListModel(lambda: items)
    for rows.selected, first in ((2, 0), (3, 1), (9, 7), (8, 7), (4, 4)):
        assert rows.reveal(3) == range(first, first + 3)
    del items[5:]
    assert (rows.reveal(3), rows.reveal(8)) == (range(2, 5), range(5))


def test_choosing_a_pinned_row_scrolls_nothing():
    rows = ListModel(lambda: range(12), pinned=1)
    assert rows.scroll_to(99, 4) == range(7, 11)
    for rows.selected, first in ((0, 7), (7, 6), (1, 1), (11, 1)):
        assert rows.reveal(4, above=1) == range(first, first + 4)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("one two three", ["one two ", "three"]),
        ("one two   three", ["one two   ", "three"]),
        ("a\r\n\nb\n", ["a", "", "b"]),
        ("a 0123456789", ["a ", "0123456", "789"]),
        ("", []),
    ],
)
def test_a_row_breaks_between_words_unless_one_word_is_too_wide(text, rows):
    wrapped = list(wrap(text, 7, len))
    assert [row for _, row in wrapped] == rows and all(text.startswith(row, at) for at, row in wrapped)


def test_text_is_made_smaller_then_wrapped_and_only_then_cut():
    def fitted(text):
        return fit(
            text, (100, 25), lambda scale: 10 * scale, 1, False, lambda scale, bold: lambda row: 10 * scale * len(row)
        )[:2]

    assert fitted("Continue") == (["Continue"], 1)
    assert fitted("Continue game") == (["Continue game"], 0.75)
    assert fitted("Continue the old game") == (["Continue the", "old game"], 0.75)
    assert fitted("Continue the very oldest game of all") == (["Continue the", "very oldest game of all"], 0.6)
    assert truncate("very\toldest game", 7, len) == "very..."

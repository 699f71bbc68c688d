import arcade
import pytest
from arcade import LBWH

from floptle_arcade import DialogueBox, DialogueChoice, DialogueLine, GameplayView, Hinted, Menu, UnknownNameError
from floptle_arcade.testing import Playtest

LONG = "The road to the north is closed until the snow has gone, so you had better stay the night. "


def said(game, box, *keys):
    return [game.tap(key).run(frames=1) and box.is_open and box.line.text for key in keys]


def talk(game, lines, **options):
    return game.add(DialogueBox(lines, letters_per_second=0, **options))


def test_a_generator_runs_no_further_than_the_line_on_show_and_hears_each_answer():
    game, gold, log = Playtest(), [10], []
    buy = DialogueChoice("Buy", then=["Thanks"], action=lambda: gold.append(gold[-1] - 5))

    def shop():
        log.append((yield f"You had {gold[-1]}"))
        while log[-1] != "Leave":
            log.append((yield DialogueLine("Mira", f"You have {gold[-1]}", [buy, "Leave"])))

    box = DialogueBox(shop(), letters_per_second=0, on_finish=lambda: log.append("end"))
    gold.append(20)
    assert game.add(box).line.text == "You had 20"
    assert said(game, box, "Space", "Space", "Space", "ArrowDown", "Space") == ["You have 20", "Thanks", "You have 15", "You have 15", False]  # fmt: skip
    assert log == [None, "Buy", "Leave", "end"] and box.line.speaker == "Mira"


def test_hurrying_answers_nothing_on_a_line_with_no_answer_selected():
    game, answers = Playtest(), []

    def ask():
        yield "Well"
        answers.append((yield DialogueLine("", "Sell all?", ["Yes", "No"], selected=None)))

    box = talk(game, ask())
    assert said(game, box, "Tab", "Space", "Tab", "Space") == ["Sell all?"] * 4 and box.selected is None
    assert said(game, box, "ArrowUp", "Space")[-1] is False and answers == ["No"]


def test_skip_gets_out_of_a_speech_with_no_end_and_close_ends_the_generator():
    game, log = Playtest(), []

    def bore():
        try:
            while True:
                yield "And another thing"
        finally:
            log.append("ended")

    box = talk(game, bore(), on_finish=lambda: log.append("finished"), on_close=lambda: log.append("closed"))
    assert said(game, box, "Tab") == ["And another thing"]
    box.close()
    assert log == ["ended", "closed"]
    with pytest.raises(RuntimeError, match=r"pass `shop`, and not `shop\(\)`"):
        game.add(box)
    assert not box.is_open and list(game.system.contexts) == []


def test_a_generator_may_say_nothing_raise_close_its_box_or_open_a_menu():
    def script(act):
        yield "Hello"
        act()
        yield "Goodbye"

    game, finished = Playtest(), []
    talk(game, yield_nothing(), on_finish=lambda: finished.append(1))
    assert game.run(frames=1) and finished == [1] and game.view.children == ()
    box = talk(game, script(lambda: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        said(game, box, "Space")
    assert not box.is_open and game.run(frames=1)
    box = talk(game, script(lambda: box.close()))
    assert said(game, box, "Space") == [False]
    box = talk(game, script(lambda: game.add(Menu("Wares", ["Done"]))))
    assert said(game, box, "Tab", "Enter", "Space") == ["Goodbye", "Goodbye", False]


def yield_nothing():
    yield from ()


def test_a_function_is_played_afresh_each_time_and_a_generator_expression_is_a_list():
    game, count = Playtest(), iter(range(9))
    for lines, texts in ((lambda: [str(next(count))], ["0", "1"]), ((text for text in ["Hi"]), ["Hi", "Hi"])):
        box = DialogueBox(lines, letters_per_second=0)
        assert [(game.add(box).line.text, said(game, box, "Space"))[0] for _ in texts] == texts


@pytest.mark.parametrize(("make", "words"), [
    (lambda: DialogueBox([{"speaker": "Mira", "text": "Hi"}]), r"DialogueLine\(\*\*line\)"),
    (lambda: DialogueBox({"Mira": "Hi"}), "A line of dialogue is"),
    (lambda: DialogueBox([("Mira",)]), "A line of dialogue is"),
    (lambda: DialogueBox([None]), "not None"),
    (lambda: DialogueLine("Mira", ["Hi", "Ho"]), "The text of a DialogueLine must be text"),
    (lambda: DialogueLine("Mira", "Hi", {"Yes": 1}), "A choice is text"),
    (lambda: DialogueLine("Mira", "Hi", portrait="mira.png"), "The portrait of 'Mira'"),
    (lambda: DialogueChoice("Yes", action=5), "The action of 'Yes'"),
    (lambda: DialogueChoice("Yes", then=[{"text": "Hi"}]), "A line of dialogue is"),
])  # fmt: skip
def test_data_of_the_wrong_shape_is_refused_by_name(make, words):
    with pytest.raises(TypeError, match=words):
        make()


def test_a_wrong_name_in_a_generators_line_is_found_with_no_window():
    game = Playtest()
    talk(game, lambda: (yield Hinted("Press {Jmup}")))
    with pytest.raises(UnknownNameError):
        game.run(frames=1)


def test_text_flows_round_a_portrait_and_a_taller_box_has_more_rows(desk):
    face = arcade.make_soft_square_texture(64, (255, 0, 0), 255, 255)

    def first_page(portrait, rect=None):
        box = view.add_child(DialogueBox([DialogueLine("", LONG * 9, portrait=portrait)], letters_per_second=0))
        box.rect = rect
        seen = len(box.shown_text), desk.colour_at(box.rect.left + 64, box.rect.top - 66)
        box.close()
        return seen

    view, tall = desk.show(GameplayView()), LBWH(16, 200, 608, 260)
    (beside, colour), (plain, _), (flowed, _), (full, _) = (first_page(*each) for each in ((face,), (None,), (face, tall), (None, tall)))  # fmt: skip
    assert colour == (255, 0, 0) and beside < plain < flowed < full and full - flowed < 2 * (plain - beside)


def test_the_wheel_and_the_keys_reach_every_answer_of_a_long_list_of_long_ones():
    game, chosen = Playtest(size=(320, 180)), []
    answers = [DialogueChoice(LONG * (n % 3) + str(n), action=lambda n=n: chosen.append(n)) for n in range(12)]
    box = talk(game, [DialogueLine("", "Well?", answers)])
    game.point_at(0, 0).scroll(-1).tap("ArrowUp", "ArrowUp").run(frames=1)
    game.point_at(box.rect.x, box.rect.top + 20).tap("Mouse:Left").run(frames=1)
    assert chosen == [11]

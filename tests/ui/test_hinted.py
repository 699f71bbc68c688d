"""Hinted text and glyphs, with no window."""

import copy

import pytest

import floptle_arcade as fa
from floptle_arcade import Binding, DialogueBox, DialogueChoice, DialogueLine, Hinted, Menu, glyph
from floptle_arcade.state.input import hints_of
from floptle_arcade.testing import Playtest


def reads(text, game=None):
    game = game or Playtest()
    box = game.add(DialogueBox([text], letters_per_second=0))
    game.run(frames=1)
    return box.shown_text


def prefer(game, family):
    game.system.set_settings(fa.PlayerSettings(prompts=family))


def picture(game, control):
    return glyph(game.input, control).image.tobytes()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Press {Jump} {{", "Press {Jump} {{"),
        (Hinted("Press {Jump}{Move}"), "Press SpaceW A S D"),
        (Hinted("{{Jump}} {{{Jump}}} {} } {"), "{Jump} {Space} {} } {"),
        (Hinted("{who}: {Jump}{who}", who="}{Jump}{{"), "}{Jump}{{: Space}{Jump}{{"),
        (Hinted("{ {who} }", who="Ace"), "{ Ace }"),
        (copy.deepcopy(Hinted("{text} {Jump}", text="{x}")), "{x} Space"),
    ],
)
def test_only_a_name_in_hinted_braces_is_a_control(text, shown):
    assert reads(text) == shown


def test_a_name_may_have_spaces_or_no_binding():
    mine = fa.InputMap(actions=[fa.Action("Open Map", ["KeyM"]), fa.Action("Fly", [])])
    game = Playtest(mine.with_defaults(fa.InputMap.starter()))
    assert reads(Hinted("{Open Map} {Fly}"), game) == "M (not bound)"


def test_a_line_on_show_follows_rebinds_the_device_the_family_and_the_language():
    game = Playtest()
    box = game.add(DialogueBox([Hinted("{Jump}!")], letters_per_second=0))
    game.system.set_binding("Jump", 0, Binding("Home"))
    assert box.shown_text == "Home!"
    game.system.translate = str.upper
    assert box.shown_text == "HOME!"
    game.plug(model="DualSense").tap("Pad:North").run(frames=1)
    assert box.shown_text == "CROSS!"
    prefer(game, "Nintendo")
    assert box.shown_text == "B!"


def test_a_glyph_is_typed_as_one_letter():
    game = Playtest()
    box = game.add(DialogueBox([Hinted("a{Jump}bc"), "Next"], letters_per_second=10))
    assert game.run(0.25) and box.shown_text == "aSpace"
    assert game.run(0.2).tap("Enter").run(frames=1) and box.line.text == "Next"


@pytest.mark.parametrize(
    "widget",
    [
        lambda slip: DialogueBox(["Hello", DialogueLine("", "Well?", [DialogueChoice("Yes", [slip])])]),
        lambda slip: Menu("Help", [slip]),
    ],
)
def test_a_misspelt_name_is_found_as_the_widget_opens(widget):
    game = Playtest()
    game.add(widget(Hinted("{Jmup}")))
    with pytest.raises(fa.UnknownNameError, match="Jump"):
        game.run(frames=2)


def test_a_misspelt_name_is_logged_once_when_not_strict(caplog):
    game = Playtest()
    hints_of(game.input).engine.names.strict = False  # a Playtest is always strict
    assert reads(Hinted("{Jmup} {Jmup}"), game) == "(not bound) (not bound)"
    assert len(caplog.records) == 1


@pytest.mark.parametrize(("owner", "shown"), [(None, ["J", "K", "J"]), (2, ["K", "K", "K"])])
def test_a_dialogue_shows_its_players_controls_or_those_of_whoever_used_it_last(owner, shown):
    def each(one, two):
        return [Binding(one, player=1), Binding(two, player=2)]

    actions = [fa.Action("Jump", each("KeyJ", "KeyK")), fa.Action("Advance", each("KeyZ", "KeyB")), fa.Action("Skip")]
    game = Playtest(fa.InputMap(actions=actions, players=2).with_defaults(fa.InputMap.starter()))
    box = game.add(DialogueBox([Hinted("{Jump}")] * 4, letters_per_second=0), owner)
    seen = [game.run(frames=2) and box.shown_text]
    seen += [game.tap(key).run(frames=2) and box.shown_text for key in ("KeyB", "KeyZ")]
    assert seen == shown


@pytest.mark.parametrize("family", ["Xbox", "PlayStation", "Nintendo"])
def test_every_pad_and_mouse_control_has_its_own_picture_in_any_language(family):
    game = Playtest()
    prefer(game, family)
    sticks = [axis for axis in fa.PadAxis if "Stick" in axis.value]
    pad = [*fa.PadButton, *sticks, *map(fa.AxisPlus, sticks), *map(fa.AxisMinus, sticks)]
    bindings = [*map(Binding, [*map(fa.Pad, pad), *fa.MouseButton, *fa.MouseAxis]), fa.MouseMotion()]
    english = [picture(game, each) for each in bindings]
    assert len(set(english)) == len(bindings)
    game.system.translate = lambda text: "A"
    assert [picture(game, each) for each in bindings] == english


def test_every_kind_of_binding_has_a_glyph():
    game = Playtest()
    bindings = [
        Binding("KeyS"), Binding("Control+KeyS"), Binding("Pad:South"), Binding("Virtual:A"), fa.VirtualStick("stick"),
        Binding(fa.Pad(fa.PadButton.SOUTH, 2)), Binding(fa.Pad(fa.PadButton("Button20"))), fa.Analog(fa.Pointer.X),
        fa.Keys1("KeyA", "KeyD"), fa.Keys1(fa.Key.UNIDENTIFIED, "KeyD"), fa.Keys2("KeyW", "KeyS", "KeyA", "KeyD"),
        fa.Keys1(fa.Key.UNIDENTIFIED, fa.Key.UNIDENTIFIED), fa.MouseMotion(gate=["Mouse:Right"]),
        fa.Stick(None, "LeftStickX", "LeftStickY"), fa.Stick(None, "LeftStickX", "RightStickY"),
    ]  # fmt: skip
    assert len({picture(game, each) for each in bindings}) == len(bindings)


def test_glyph_says_what_it_needs():
    me = Playtest().input
    for arguments, error, advice in [
        ((me, "Jmup"), fa.UnknownNameError, "Jump"),
        ((me, fa.Key.SPACE), TypeError, "Binding"),
        (("Jump", me), TypeError, "self.input"),
        ((me, "Jump", 5000), ValueError, "256"),
    ]:
        with pytest.raises(error, match=advice):
            glyph(*arguments)

"""Finding one's way round the controls screen, and what its steppers do."""

import pytest

from floptle_arcade import Action, Axis2, ControlsScreen, ControlsView, GameplayView, InputMap, Lobby, Stick
from floptle_arcade.testing import Playtest


class Player:
    def __init__(self, *shown, input_map=None, size=(1280, 720)):
        self.game = Playtest(input_map, size=size)
        self.system = self.game.system
        names = [each.name for each in (*self.system.map.actions, *self.system.map.axes1, *self.system.map.axes2)]
        self.screen = self.game.add(ControlsScreen(hide=[name for name in names if shown and name not in shown]))
        self.game.run(frames=1)

    @property
    def top(self):
        node = self.screen
        while node.children:
            node = node.children[-1]
        return node

    def keys(self, keys):
        for key in keys.split():
            self.game.tap(f"Arrow{key}" if key in ("Up", "Down", "Left", "Right") else key).run(frames=2)
        return self

    def at(self, x, y):
        """What the pointer lights up there."""
        self.game.point_at(x + 1, y).point_at(x, y).run(frames=4)
        return self.top.focused.label


def numbered(count):
    """A table whose rows are told apart by their keys."""
    actions = [Action(f"Do{number}", [f"F{number}"]) for number in range(1, count + 1)]
    return Player(*(each.name for each in actions), input_map=InputMap(actions).with_defaults(InputMap.starter()), size=(1000, 400))  # fmt: skip


SECOND_ROW = (350, 300)


def test_the_focus_goes_round_a_row_and_round_the_page_and_keeps_its_column():
    player = Player("Jump", "Crouch")
    keys = "Right Right Down Right Right Left Left Down Down Up Up"
    path = [player.keys(key).top.focused.label for key in keys.split()]
    assert path == ["-", "A", "B", "More", "C", "More", "B", "Back", "A", "Back", "B"]


def test_the_wheel_scrolls_two_rows_a_notch_and_stops_at_the_ends():
    player = numbered(24)
    tops = [
        player.game.point_at(5, 5).scroll(notches) and player.at(*SECOND_ROW) for notches in (-1, -2, 1, -99, 99, -1)
    ]
    assert tops == ["F3", "F7", "F5", "F17", "F1", "F3"]


def test_the_list_scrolls_with_the_keys_and_keeps_a_row_in_sight_above_the_focus():
    player = numbered(24).keys("Down " * 9)
    assert (player.top.focused.label, player.at(*SECOND_ROW)) == ("F10", "F3")
    assert (player.keys("Up").top.focused.label, player.at(*SECOND_ROW)) == ("F2", "F2")


def test_the_scroll_bar_jumps_to_a_click_and_follows_a_drag_until_it_is_let_go():
    player = numbered(24)
    player.game.point_at(990, 220).tap("Mouse:Left")
    assert player.at(*SECOND_ROW) == "F8"
    player.game.point_at(990, 220).press("Mouse:Left").point_at(990, 0).release("Mouse:Left")
    player.game.point_at(3, 220).press("Mouse:Left").point_at(3, 400).release("Mouse:Left")
    assert player.at(*SECOND_ROW) == "F17"


def test_a_right_click_goes_back_one_page_at_a_time():
    player = Player("Jump").keys("Down Enter")
    player.game.point_at(5, 5)
    assert player.keys("Mouse:Right").top.focused.label == "Settings"
    assert not player.keys("Mouse:Right").screen.is_open


def tuning(**stick):
    look = Axis2("Aim", [Stick(None, "RightStickX", "RightStickY", **stick)])
    return Player("Aim", input_map=InputMap(axes2=[look]).with_defaults(InputMap.starter()))


def tuning_page(**stick):
    player = tuning(**stick)
    player.game.point_at(1075, 585)
    return player.keys("Mouse:Left Enter")


@pytest.mark.parametrize(("before", "keys", "after"), [
    ({"sensitivity": 2.2}, "Enter", {"sensitivity": 2}), ({"sensitivity": 1.234}, "Right Enter", {"sensitivity": 1.357}),
    ({"sensitivity": 0}, "Right Enter", {"sensitivity": 0.011}), ({"sensitivity": -2}, "Right Enter", {"sensitivity": -2.2}),
    ({"deadzone": 0.2}, "Down Enter", {"deadzone": 0.19}), ({"deadzone": 0.2}, "Down Right Enter", {"deadzone": 0.21}),
    ({"deadzone": 0}, "Down Enter", {"deadzone": 0}), ({"deadzone": 0.9}, "Down Right Enter", {"deadzone": 0.9}),
    ({}, "Down Down Enter", {"invert_y": True}), ({"invert_y": True}, "Down Down Enter", {"invert_y": False}),
])  # fmt: skip
def test_each_row_of_the_tuning_page_changes_its_own_field_by_one_step(before, keys, after):
    assert tuning_page(**before).keys(keys).system.bindings("Aim") == [
        Stick(None, "RightStickX", "RightStickY", **after)
    ]


@pytest.mark.parametrize(("before", "keys", "after"), [(0.1, "", 0.08), (0.1, "Right", 0.12), (0.01, "", 0), (0.99, "Right", 1)])  # fmt: skip
def test_smoothing_steps_between_none_and_a_second(before, keys, after):
    player = tuning_page()
    player.system.set_smoothing("Aim", before)
    assert player.keys(f"Up Up {keys} Enter").system.map.axes2[0].smoothing == after


def test_a_held_confirm_repeats_a_stepper_but_not_a_switch():
    player = tuning_page(deadzone=0.5).keys("Down")
    player.game.press("Enter").run(0.75).release("Enter")
    player.keys("Down").game.press("Enter").run(0.55)
    assert player.system.bindings("Aim") == [Stick(None, "RightStickX", "RightStickY", deadzone=0.46, invert_y=True)]


@pytest.mark.parametrize(("players", "words"), [(1, "All controls go back"), (2, "Player 1's controls go back")])
def test_reset_all_asks_first_and_cancel_resets_nothing(players, words):
    player = Player("Jump", input_map=InputMap.starter(players))
    player.system.clear_binding("Crouch")
    player.game.point_at(250, 45)
    assert player.keys("Mouse:Left").top.text.startswith(words)
    assert player.keys("Pad:DPadDown Pad:South").system.map != player.system.defaults
    assert player.keys("Mouse:Left Pad:South").system.map == player.system.defaults


def test_a_right_click_steps_back_in_a_lobby_and_a_click_beside_the_cards_joins_nobody():
    game, closed = Playtest(InputMap.starter(2)), []
    lobby = game.add(Lobby(on_cancel=lambda: closed.append(1)))
    assert game.point_at(5, 5).tap("Mouse:Left").run(frames=1) and lobby.players == []
    game.point_at(500, 360)
    steps = [game.tap(f"Mouse:{each}").run(frames=1) and (lobby.players, lobby.ready) for each in ("Left", "Left", "Right", "Right")]  # fmt: skip
    assert steps == [([1], []), ([1], [1]), ([1], []), ([], [])] and not closed
    assert game.tap("Mouse:Right").run(frames=1) and closed == [1]


@pytest.mark.parametrize("way_back", ["the last view", "a given view", "none"])
def test_back_from_the_controls_view_returns_to_where_it_came_from(desk, way_back):
    last = None if way_back == "none" else desk.show(GameplayView())
    given = GameplayView() if way_back == "a given view" else None
    desk.show(ControlsView(given))
    assert desk.keys("Escape").window.current_view is (given or last)

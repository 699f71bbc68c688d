"""Hold, Toggle, Turbo, Tap, Long and Double."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from words import Listener, passthrough, state

from floptle_arcade import GAMEPLAY, Action, Binding, Context, InputMap, InputSystem, Key, Menu, NetInput, Press
from floptle_arcade.testing import Playtest

MENU = Context("menu", 9, [])


def playing(fps=60, **styles):
    """Each action is on X and on the pad's West."""
    actions = [
        Action(name, [Binding(each, press=press) for each in ("KeyX", "Pad:West")]) for name, press in styles.items()
    ]
    game = Playtest(InputMap([*actions, Action("Cut", ["Control+KeyX"])]), fps=fps)
    return game, game.add(Listener(GAMEPLAY))


def hold(game, seconds, then=0.0):
    return game.press("KeyX").run(seconds).release("KeyX").run(then)


def test_a_toggle_is_down_from_one_press_to_the_next_on_any_of_its_controls():
    game, _ = playing(Sprint="Toggle")
    assert state(game.tap("KeyX").run(frames=1).input, "Sprint") == "press held"
    assert state(game.run(3).input, "Sprint") == "held"
    assert state(game.press("Pad:West").run(frames=1).input, "Sprint") == "release"
    assert state(game.release("Pad:West").run(frames=1).input, "Sprint") == ""


@pytest.mark.parametrize("end", [
    lambda game: game.system.contexts.push(MENU),
    lambda game: game.lose_focus(),
    lambda game: game.unplug(),
    lambda game: game.input.reset_toggle("Sprint"),
    lambda game: game.system.set_press("Sprint", Press.HOLD),
    lambda game: game.system.set_enabled("Sprint", False),
])  # fmt: skip
def test_a_toggle_ends_as_an_interruption(end):
    game, _ = playing(Sprint="Toggle")
    end(game.tap("Pad:West").run(frames=1))
    assert state(game.run(frames=1).input, "Sprint") == "release interrupted"
    game.system.contexts.pop("menu")
    game.system.set_enabled("Sprint", True)
    assert not game.run(1).input.pressed("Sprint")
    assert game.press("KeyX").run(frames=1).input.pressed("Sprint")


def test_a_toggle_outlasts_what_does_not_concern_it():
    game, _ = playing(Sprint="Toggle")
    game.tap("KeyX").plug().run(frames=1).system.contexts.push(passthrough("hud", 5))
    assert state(game.unplug().run(frames=1).input, "Sprint") == "held"
    assert state(game.tap("KeyX").run(frames=1).input, "Sprint") == "release"


def test_a_key_that_a_chord_gives_back_does_not_flip_a_toggle():
    game, heard = playing(Sprint="Toggle")
    game.press("KeyX").tap("ControlLeft").release("KeyX").run(frames=1)
    assert heard.ticked == ["Sprint", "Cut"] and game.input.pressed("Sprint")


def test_reset_toggle_clears_toggled_in_both_domains():
    game = Playtest().tap("Space").run(ticks=1)
    game.tap("Space", "Space").system.resolve_tick(1 / 60)
    assert game.input.toggled("Jump")
    game.input.reset_toggle("Jump")
    assert not game.input.toggled("Jump") and not game.run(frames=1).input.toggled("Jump")
    assert game.tap("Space").run(frames=1).input.toggled("Jump")


@pytest.mark.parametrize("fps", [4, 30, 60, 144])
def test_turbo_is_ten_taps_a_second_and_the_first_comes_at_once(fps):
    game, heard = playing(fps, Fire="Turbo")
    assert game.press("KeyX").run(ticks=1) and heard.ticked == ["Fire"]
    game.run(ticks=119).release("KeyX").run(1)
    assert heard.ticked == heard.framed == ["Fire"] * 20 and not game.input.pressed("Fire")


def test_turbo_is_even_and_is_seen_by_a_game_that_reads_pressed():
    game = playing(Fire="Turbo")[0].press("KeyX")
    assert "".join("X" if game.run(ticks=1).input.pressed("Fire") else "." for _ in range(14)) == "XXX...XXX...XX"


@pytest.mark.parametrize(("ticks", "expected"), [(0, ["Reload"]), (15, ["Reload"]), (16, []), (23, []), (24, ["Use"])])
def test_tap_x_to_reload_and_hold_it_to_use(ticks, expected):
    game, heard = playing(Reload="Tap", Use="Long")
    game.press("KeyX").run(ticks=ticks)
    assert game.input.pressed("Use") is (ticks == 24)
    game.release("KeyX").run(ticks=1)
    assert heard.ticked == expected and not game.input.pressed("Use")


def test_a_tap_waits_only_for_a_double_that_is_live():
    game, heard = playing(Step="Tap", Roll="Double")
    assert game.tap("KeyX").run(ticks=18) and heard.ticked == []
    assert game.run(ticks=1) and heard.ticked == ["Step"]
    game.system.set_enabled("Roll", False)
    assert game.tap("KeyX").run(ticks=1) and heard.ticked == ["Step", "Step"]


def test_a_double_is_neither_a_tap_nor_long_and_a_third_press_starts_anew():
    game, heard = playing(Step="Tap", Use="Long", Roll="Double")
    hold(game, 0.1, then=0.2).press("KeyX").run(1)
    assert state(game.input, "Roll") == "held"
    game.release("KeyX").tap("KeyX").run(1)
    assert heard.ticked == ["Roll", "Step"]


def test_a_press_soon_after_a_long_hold_or_long_after_a_tap_is_no_double():
    game, heard = playing(Roll="Double")
    hold(hold(hold(game, 0.5), 0.1, then=0.35), 0.1, then=1)
    assert heard.ticked == []


@pytest.mark.parametrize("spoil", [
    lambda game: game.press("KeyX").lose_focus(),
    lambda game: game.tap("KeyX").lose_focus(),
    lambda game: game.tap("Pad:West").unplug(),
    lambda game: game.press("KeyX", "ControlLeft").release("ControlLeft", "KeyX"),
    lambda game: (game.tap("KeyX").system.contexts.push(MENU), game.system.contexts.pop("menu")),
    lambda game: (game.press("KeyX").system.contexts.push(MENU), game.system.contexts.pop("menu"), game.run(1)),
])  # fmt: skip
def test_an_interrupted_press_completes_nothing(spoil):
    game, heard = playing(Step="Tap", Use="Long", Roll="Double")
    spoil(game)
    game.release("KeyX").run(1)
    assert set(heard.ticked) <= {"Cut"}


@pytest.mark.parametrize(
    ("dt", "ticks_every"), [(1 / 60, 0), (0, 0), (1 / 240, 4)], ids=["no ticks", "stopped", "slow"]
)
def test_styles_go_by_real_time(dt, ticks_every):
    system = InputSystem(InputMap([Action("Use", [Binding("KeyX", press="Long")])]))
    system.resolve_frame(dt, 1 / 60)
    if ticks_every:
        system.resolve_tick(1 / 60)
    system.raw.press(Key.X)
    frames = 0
    while not system.player().pressed("Use"):
        frames += 1
        if ticks_every and frames % ticks_every == 0:
            system.resolve_tick(1 / 60)
        system.resolve_frame(dt, 1 / 60)
    assert frames == 24


def test_a_rebind_keeps_the_style_and_taking_turns_is_no_conflict():
    game = Playtest(
        InputMap([Action("Use", [Binding("KeyE", press="Long")]), Action("Reload", [Binding("KeyX", press="Tap")])])
    )
    game.system.start_rebind("Use")
    assert game.tap("KeyX").system.rebind_conflicts() == [] and game.system.confirm_rebind()
    assert game.system.bindings("Use") == [Binding("KeyX", press=Press.LONG)]


CONTROLS = ["KeyX", "KeyC", "ControlLeft", "Pad:West", "Pad:RightZ", "Mouse:WheelUp"]
bindings = st.builds(Binding, st.sampled_from([*CONTROLS, "Control+KeyX"]), press=st.sampled_from(Press))
maps = st.tuples(
    *(st.builds(Action, st.just(name), st.lists(bindings, max_size=3), st.booleans()) for name in "ABC")
).map(InputMap)
events = st.tuples(st.sampled_from(["press", "release", "tap"]), st.sampled_from(CONTROLS))
others = st.sampled_from(["push", "pop", "blur", "unplug", "plug", "reset", "restyle"]).map(lambda name: (name, None))
waits = st.tuples(st.just("wait"), st.sampled_from([1, 3, 14, 20, 30]))


def play(game, script, each_tick=lambda: None):
    system = game.system
    for name, what in [*script, *(("release", each) for each in CONTROLS), ("wait", 30), ("blur", None), ("wait", 30)]:
        for _ in range(what if name == "wait" else 0):
            game.run(ticks=1)
            each_tick()
        {
            "wait": lambda: None,
            "push": lambda: system.contexts.push(Context("menu", 9, ["A"])),
            "pop": lambda: system.contexts.pop("menu"),
            "blur": game.lose_focus,
            "unplug": game.unplug,
            "plug": game.plug,
            "reset": lambda: game.input.reset_toggle("B"),
            "restyle": lambda: system.set_press("C", Press.TOGGLE),
        }.get(name, lambda name=name, what=what: getattr(game, name)(what))()


@given(maps, st.lists(events | waits | others, min_size=10, max_size=40))
def test_edges_balance_and_nothing_sticks(input_map, script):
    game, down = Playtest(input_map), dict.fromkeys("ABC", False)

    def check():
        for action, was in down.items():
            now = down[action] = game.input.pressed(action)
            releases = was + game.input.presses().count(action) - now
            assert releases >= 0 and game.input.just_released(action) == (releases > 0)

    play(game, script, check)
    assert not any(down.values())


@given(maps, st.lists(events | waits, min_size=10, max_size=30), st.sampled_from([4, 24, 144]))
def test_both_domains_see_the_same_presses_at_any_frame_rate(input_map, script, fps):
    def heard_at(fps):
        game = Playtest(input_map, fps=fps)
        heard, by_tick = game.add(Listener()), []
        play(game.run(ticks=1), script, lambda: by_tick.append(len(heard.ticked)))
        assert game.run(frames=1) and heard.ticked == heard.framed
        return heard.ticked, by_tick

    assert heard_at(fps) == heard_at(60)


def test_the_wire_carries_the_result_and_a_rollback_adds_no_time():
    game, _ = playing(Fire="Turbo")
    system, peer, presses = game.press("KeyX").system, InputSystem(game.system.map), 0
    for _ in range(60):
        (net,), saved = system.sample_tick(1 / 60), system.snapshot()
        for _ in range(3):
            system.restore(saved)
            system.apply_tick(1 / 60, [net])
        peer.apply_tick(1 / 60, [NetInput.from_bytes(net.to_bytes(), peer.map)])
        presses += len(peer.player().presses())
    assert presses == 10


def resuming(press, fps=60, players=1):
    sprint = Action("Sprint", [Binding(each, press=press) for each in ("KeyX", "Pad:East")], resume=True)
    game = Playtest(InputMap([sprint], players=players).with_defaults(InputMap.starter()), fps=fps)
    return game, game.add(Listener(GAMEPLAY))


def through_a_menu(game, hero, meanwhile=lambda game: None, closed_by="Enter"):
    menu = game.add(Menu("Bag", ["Close"]))
    assert game.run(0.3) and not hero.input.pressed("Sprint")
    meanwhile(game)
    game.run(0.3).tap(closed_by).run(0.3)
    assert not menu.is_open
    return hero.input.pressed("Sprint")


@pytest.mark.parametrize("fps", [10, 60, 144])
@pytest.mark.parametrize("closed_by", ["Enter", "Pad:East"])
@pytest.mark.parametrize("turn_on", [Playtest.tap, Playtest.press])
def test_a_toggle_with_resume_comes_back_after_each_menu_and_still_turns_off(turn_on, closed_by, fps):
    game, hero = resuming("Toggle", fps)
    turn_on(game, "KeyX").run(0.3)
    assert through_a_menu(game, hero, closed_by=closed_by) and through_a_menu(game, hero, closed_by=closed_by)
    assert hero.ticked.count("Sprint") == hero.framed.count("Sprint") == 3
    assert game.release("KeyX").tap("KeyX").run(0.3) and not hero.input.pressed("Sprint")
    assert not through_a_menu(game, hero, closed_by=closed_by)


@pytest.mark.parametrize(("meanwhile", "comes_back"), [
    (lambda game: game.tap("KeyX"), True),
    (lambda game: game.system.set_binding("Sprint", 0, Binding("KeyJ", press="Toggle")), True),
    (lambda game: game.system.start_rebind("Jump", slot=0) or game.run(0.1).system.cancel_rebind(), True),
    (lambda game: game.input.reset_toggle("Sprint"), False),
    (lambda game: game.lose_focus(), False),
    (lambda game: game.unplug(), False),
    (lambda game: [game.system.set_press("Sprint", each) for each in (Press.HOLD, Press.TOGGLE)], False),
])  # fmt: skip
def test_what_ends_a_toggle_in_play_ends_it_under_a_menu(meanwhile, comes_back):
    game, hero = resuming("Toggle")
    assert through_a_menu(game.tap("Pad:East").run(0.1), hero, meanwhile) is comes_back


def test_a_toggle_comes_back_for_its_own_player_and_still_ends_with_its_pad():
    game, hero = resuming("Toggle", players=2)
    assert through_a_menu(game.tap("Pad:East").run(0.1), hero) and not game.system.player(2).pressed("Sprint")
    assert game.unplug().run(0.1) and not hero.input.pressed("Sprint")


def test_a_toggle_comes_back_when_a_context_gives_up_its_key():
    game = Playtest(InputMap([Action("Sprint", [Binding("KeyX", press="Toggle")], True), Action("Honk", ["KeyX"])]))
    game.tap("KeyX").run(0.1).system.contexts.push(passthrough("car", 5, "Honk"))
    assert not game.run(0.1).input.pressed("Sprint")
    game.system.contexts.pop("car")
    assert state(game.run(frames=1).input, "Sprint") == "press held"


@pytest.mark.parametrize("press", ["Long", "Double"])
@pytest.mark.parametrize(("meanwhile", "comes_back"), [
    (lambda game: None, True),
    (lambda game: game.release("KeyX"), False),
    (lambda game: game.release("KeyX").press("KeyX"), False),
])  # fmt: skip
def test_a_long_or_double_with_resume_goes_on_if_its_key_stayed_down(press, meanwhile, comes_back):
    game, hero = resuming(press)
    if press == "Double":
        hold(game, 0.1, then=0.1)
    assert game.press("KeyX").run(0.5) and hero.input.pressed("Sprint")
    assert through_a_menu(game, hero, meanwhile) is comes_back
    assert game.release("KeyX").run(0.1) and not hero.input.pressed("Sprint")


@pytest.mark.parametrize(("press", "goes_on"), [("Turbo", True), ("Tap", False)])
def test_with_resume_a_turbo_goes_on_and_a_tap_is_still_cut_short(press, goes_on):
    game, hero = resuming(press)
    through_a_menu(game.press("KeyX").run(0.1), hero)
    hero.ticked.clear()
    game.run(0.2).release("KeyX").run(0.5)
    assert ("Sprint" in hero.ticked) is goes_on


def test_the_toggled_gesture_outlasts_a_menu():
    game, hero = resuming("Hold")
    through_a_menu(game.tap("KeyX").run(0.1), hero, closed_by="Pad:East")
    assert hero.input.toggled("Sprint")

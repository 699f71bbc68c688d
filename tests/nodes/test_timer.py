import pytest

from floptle_arcade import InputNode, Menu, ProcessMode, Timer
from floptle_arcade.nodes.tree.root import runner_of
from floptle_arcade.testing import Playtest


def ticking(game, seconds, **options):
    fired = []
    return game.add(Timer(seconds, lambda: fired.append(game.ticks), **options)), fired


@pytest.mark.parametrize("fps", [1, 5, 60, 144])
def test_timers_fire_in_the_same_ticks_at_any_frame_rate(fps):
    game = Playtest(fps=fps)
    once, slow, fast = ticking(game, 1)[1], ticking(game, 0.5, repeat=True)[1], ticking(game, 0.004, repeat=True)[1]
    game.run(2)
    assert (once, slow, len(fast)) == ([60], [30, 60, 90, 120], 500)


def test_a_menu_stops_the_clock_unless_the_mode_says_otherwise():
    game = Playtest()
    (_, pausable), (always, steady), (odd, when_paused) = (ticking(game, 1) for _ in range(3))
    always.process_mode, odd.process_mode = ProcessMode.ALWAYS, ProcessMode.WHEN_PAUSED
    menu = game.run(0.5).add(Menu("Paused", ["Resume"]))
    game.run(2), menu.close(), game.run(1)
    assert (pausable, steady, when_paused) == ([180], [60], [90])


def test_it_can_be_stopped_started_and_read_and_outlasts_hiding():
    game = Playtest()
    timer, fired = ticking(game, 1, autostart=False)
    assert game.run(2) and (timer.is_running, timer.time_left) == (False, 0)
    timer.start(), game.run(0.25), runner_of(game.view).hide()
    assert (timer.is_running, timer.time_left) == (True, pytest.approx(0.75))
    game.run(1), timer.start(0.5), game.run(0.25), timer.stop(), game.run(1), timer.start(), game.run(1)
    assert (fired, timer.is_running) == ([180, 300], False)


@pytest.mark.parametrize("starter", ["view", "node"])
def test_the_tick_that_starts_it_does_not_count(starter):
    game = Playtest()
    timer, fired = ticking(game, 0.5, autostart=False)
    node = game.view if starter == "view" else InputNode()
    node.on_fixed_update = lambda delta_time: game.ticks == 10 and timer.start()
    if starter == "node":
        game.add(node)
    assert game.run(1) and fired == [40]


@pytest.mark.parametrize("ending", ["stop", "queue_free"])
def test_an_action_can_end_its_own_timer(ending):
    game, fired = Playtest(), []
    timer = game.add(Timer(0.002, lambda: fired.append(getattr(timer, ending)()), repeat=True))
    assert game.run(1) and len(fired) == 1


def test_an_action_can_start_it_again_and_a_subclass_needs_no_super():
    class Busy(Timer):
        def on_fixed_update(self, delta_time): ...

    game, fired = Playtest(), []
    timer = game.add(Busy(0, lambda: (fired.append(game.ticks), timer.start())))
    assert game.run(ticks=3) and fired == [1, 2, 3]


@pytest.mark.parametrize(("make", "words"), [
    (lambda: Timer(-1), "0 or more"),
    (lambda: Timer(print, 1), "must be a function"),
    (lambda: Timer(1).start(float("nan")), "0 or more"),
    (lambda: Timer(0, repeat=True), "on_fixed_update"),
    (lambda: Timer(1, lambda delta_time: None), "no arguments"),
])  # fmt: skip
def test_mistakes_are_named(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()

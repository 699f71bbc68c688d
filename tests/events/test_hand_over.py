"""A newly shown View takes over the input. The test runs each pass itself, so that their order is certain."""

SETUP = """
from floptle_arcade import Action, InputView, Key
system = view.input_system
def through(*passes):
    for each in passes:
        getattr(system, f"resolve_{each}")(1 / 60)
"""


def test_a_press_that_one_domain_acted_on_by_showing_a_view_does_not_reach_it_through_the_other(start):
    game = start("world.py", 60)
    game(SETUP)
    for first, second in (("tick", "frame"), ("frame", "tick")):
        heard = game(f"""
system.raw.press(Key.SPACE)
through({first!r})
system.raw.release(Key.SPACE)
win.show_view(level := InputView())
system.raw.press(Key.C)
through({second!r})
system.raw.release(Key.C)
level.input.presses()
""")
        assert heard == ["Crouch"]
    unshown = game("""
system.raw.press(Key.C)
win.show_view(level := InputView())
through("tick")
level.input.presses()
""")
    assert unshown == ["Crouch"]


def test_a_held_action_with_resume_is_pressed_anew_for_a_view_that_did_not_see_it_go_down(start):
    game = start("world.py", 60)
    game(SETUP)
    heard = game("""
system.map = InputMap([Action("Sprint", ["KeyR"], resume=True), Action("Jump", ["Space"])])
win.show_view(InputView())
system.raw.press(Key.R)
system.raw.press(Key.SPACE)
through("tick", "frame")
win.show_view(level := GameplayView())
through("tick")
level.input.presses(), level.input.pressed("Sprint"), level.input.pressed("Jump")
""")
    assert heard == (["Sprint"], True, False)

"""What Replace and Swap do to the names that had the control."""

from bare_game import play

from floptle_arcade import Action, Binding, OnConflict


def rebind(game, name, control, choice, **place):
    game.system.start_rebind(name, **place)
    assert game.tap(control).system.confirm_rebind(choice)


def test_replace_takes_the_control_from_each_slot_that_had_it_and_no_other():
    game = play(Action("Fire", ["KeyF", "Pad:RightTrigger", "KeyG", "Pad:RightZ", "Pad:West"]), Jump="Space").plug()
    rebind(game, "Jump", "Pad:RightZ", OnConflict.REPLACE)
    assert game.system.bindings("Fire") == [Binding("KeyF"), Binding("KeyG"), Binding("Pad:West")]

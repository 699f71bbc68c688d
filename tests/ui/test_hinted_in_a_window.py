"""Hinted text in a real window."""

PIXELS = "win.switch_to(); win.dispatch_event('on_draw'); hash(arcade.get_image(200, 0, 700, 560).tobytes())"


def test_open_widgets_redraw_for_another_pad_and_a_long_speech_is_paged_whole(start):
    game = start("hinted.py", pixels=True)
    game("import floptle_arcade as fa; system = view.input_system")
    for widget in ("menu", "box"):
        game(f"view.add_child({widget}); None")
        looks = []
        for family in ("Keyboard", "Xbox", "PlayStation", "Nintendo", "Keyboard"):
            game(f"system.set_settings(fa.PlayerSettings(prompts={family!r}))")
            looks.append(game(PIXELS))
        assert len(set(looks)) == 4 and looks[0] == looks[-1]
        game(f"view.remove_child({widget}); None")

    game("box = view.add_child(DialogueBox([Hinted('Use {Move}.\\n' + '{Jump}' * 60 + ' End')], letters_per_second=0))")
    pages = []
    while game("box.is_open") and len(pages) < 9:
        pages.append(game("box.shown_text"))
        game.keys("space")
    assert len(pages) == 2 and pages[-1] == "Use W A S D.\n" + "Space" * 60 + " End"

from template import TEMPLATE, template, texts


def test_the_template_has_everything_that_a_player_may_read():
    assert TEMPLATE.read_text(encoding="utf-8") == template(), "Write it anew with: python tests/support/template.py"
    assert {"Player {number}", "Left Shift", "Triangle", "Right Stick Up", "Look Enable", "Menus"} <= texts().keys()

"""A game's own art and font, screens of any size, and writing that is not Latin."""

import ast
import subprocess
import sys
from pathlib import Path

import arcade
import pytest
from PIL import Image

import floptle_arcade.contexts
from floptle_arcade import (
    Binding,
    DialogueBox,
    GameplayView,
    Hinted,
    Keys2,
    Menu,
    MenuChoice,
    Prompt,
    ScreenNode,
    Stick,
    Style,
    glyph,
)
from floptle_arcade.testing import Playtest
from floptle_arcade.ui import scripts, skin
from floptle_arcade.ui.text import fit, wrap

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def art(edge, middle, size=6):
    image = Image.new("RGBA", (size, size), edge)
    image.paste((*middle, 255), (1, 1, size - 1, size - 1))
    return arcade.Texture(image)


def colours(desk, rect):
    desk.frames(draw=True)
    return {colour[:3] for _, colour in arcade.get_image(*map(round, rect.lbwh)).getcolors(1 << 16)}


def resized(desk, *size):
    desk.window.set_size(*size)
    desk.window.flip()
    desk.window.dispatch_events()
    return desk.show(GameplayView())


@pytest.mark.parametrize("size", [(320, 180), (701, 433), (1280, 720)])
def test_a_pixel_skin_and_font_have_no_blurred_pixel_and_need_no_bold_face(desk, size):
    view = resized(desk, *size)
    arcade.resources.load_kenney_fonts()
    view.widget_style = Style(
        font_name="Kenney Mini", font_size=12, text=WHITE, on_accent=WHITE, accent=WHITE, corner_radius=0,
        panel_texture=art(RED, BLUE), row_texture=art(RED, GREEN), selected_texture=art(GREEN, RED),
    )  # fmt: skip
    menu = view.add_child(Menu("Paused", ["Resume", ("More", Menu("", [])), MenuChoice("Size", ["Large"]), "A label that is too long for its row, " * 4]))  # fmt: skip
    assert colours(desk, menu.rect) == {RED, GREEN, BLUE, WHITE}


def test_a_nine_patch_keeps_its_corners_at_a_whole_scale_and_in_a_box_smaller_than_they_are():
    patch = art(RED, BLUE, 9)
    large, tiny = skin.stretched(patch, 101, 40, 3), skin.stretched(patch, 4, 1, 3)
    assert [large.getpixel((x, 20))[:3] for x in (2, 3, 97, 98)] == [RED, BLUE, BLUE, RED] and tiny.size == (4, 1)


@pytest.mark.parametrize(("size", "font"), [((320, 180), 8), ((640, 360), 16), ((1920, 1080), 16), ((3840, 2160), 48)])
def test_a_menu_is_sized_for_its_screen(size, font):
    menu = Playtest(size=size).add(Menu("Levels", [str(number) for number in range(99)]))
    assert menu.font_size == font and 0.8 * size[1] < menu.rect.height <= size[1] and menu.rect.width <= size[0]


def test_a_hud_and_a_prompt_have_the_style_at_the_widgets_size_and_stop_nothing(desk):
    class Hud(ScreenNode):
        def on_draw(self):
            self.draw_panel(arcade.LBWH(0, 0, 10 * self.font_size, 3 * self.font_size))

    view = resized(desk, 320, 180)
    view.widget_style = Style(panel=BLUE)
    view.add_child(Hud())
    assert [desk.colour_at(x, 10) for x in (70, 90)] == [BLUE, (0, 0, 0)] and not view.paused
    prompt = view.add_child(Prompt("Jump", "Jump"))
    small, prompt.screen_space = prompt.width, False
    assert small < 0.6 * prompt.width


def test_a_long_list_shows_that_there_is_more(desk):
    menu = desk.show(GameplayView()).add_child(Menu("Levels", ["One", "Two"]))

    def has_a_bar():
        return Style().muted in colours(desk, arcade.LBWH(menu.rect.right - 22, menu.rect.bottom + 20, 16, menu.rect.height - 40))  # fmt: skip

    assert not has_a_bar()
    menu.items += ["More"] * 50
    assert has_a_bar()


def test_a_prompt_may_stand_on_the_skins_panel(desk):
    view = desk.show(GameplayView())
    view.widget_style = Style(panel_texture=art(RED, BLUE, 12))
    prompt = view.add_child(Prompt("Jump", "Jump", x=100, y=100))
    assert RED not in colours(desk, arcade.LBWH(60, 60, 200, 80))
    prompt.panel = True
    assert RED in colours(desk, arcade.LBWH(60, 60, 200, 80))


def test_the_games_own_glyphs_reach_prompts_and_glyph_and_stay_sharp(desk):
    view, own = desk.show(GameplayView()), art(RED, BLUE, 10)
    view.widget_style = Style(glyphs={"Space": own, "Shift": own, "Pad:LeftStickX": own, "Pad:RightZ": own})
    view.add_child(Prompt("Jump", x=100, y=100))
    assert colours(desk, arcade.LBWH(90, 80, 60, 40)) == {(0, 0, 0), RED, BLUE}
    for control in (
        "Jump",
        Binding("ShiftLeft"),
        Binding("Pad2:RightTrigger"),
        Stick(None, "LeftStickX", "LeftStickY"),
    ):
        picture = glyph(view.input, control, 32).image
        assert picture.height == 32 and picture.getpixel((picture.width - 10, 16))[:3] == BLUE
    assert glyph(view.input, Keys2("KeyW", "KeyS", "KeyA", "Space")).width > 100


def test_our_own_text_needs_no_letter_that_a_pixel_font_lacks():
    root = Path(floptle_arcade.contexts.__file__).parent
    texts = [
        node.value
        for file in root.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    template = Path(floptle_arcade.__file__).with_name("floptle_arcade.pot").read_text(encoding="utf-8")
    assert len(texts) > 300 and [text for text in (*texts, *template.splitlines()) if not text.isascii()] == []


@pytest.mark.parametrize("room", range(5, 12))
def test_japanese_fills_its_rows_and_none_begins_with_a_stop_or_ends_with_an_open_bracket(room):
    text = "\u300c\u306f\u3044\u3002\u300d\u3061\u3087\u3063\u3068HP10\u3001\u4e16\u754c\uff01" * 15
    rows = [row for _, row in wrap(text, room, len)]
    assert "".join(rows) == text and all(room - 5 <= len(row) <= room for row in rows[:-1])
    assert not any(row[0] in "\u3002\u3001\u300d\uff01\u3087\u3063P0" or row[-1] == "\u300c" for row in rows)


def test_a_chinese_label_wraps_in_its_box():
    fitted = fit("\u4e16\u754c" * 9, (100, 60), lambda scale: 10 * scale, 1, False, lambda scale, bold: lambda row: 10 * scale * len(row))  # fmt: skip
    assert ([len(row) for row in fitted.rows], fitted.scale) == ([10, 8], 1)


@pytest.mark.parametrize(("row", "drawn"), [
    ("\u05d0\u05d1 (\u05d2) 12!", "!12 (\u05d2) \u05d1\u05d0"),
    ("Press \u05d0\u05d1 now", "Press \u05d1\u05d0 now"),
    ("\u05d0 \ud800 \u05d1 \ud801", "\ud801 \u05d1 \ud800 \u05d0"),  # two glyphs
    ("\u2067\u05d0\u05d1\u2069\u200f\u05ff", "?\u05d1\u05d0"),
    ("\u0633\u0644\u0627\u0645", "\ufee1\ufefc\ufeb3"),
])  # fmt: skip
def test_hebrew_and_arabic_run_from_the_right_with_the_rest_in_its_place(row, drawn):
    assert scripts.as_drawn(row, scripts.is_right_to_left(row)) == drawn


def test_a_hebrew_line_is_typed_from_the_right_edge(desk):
    box = desk.show(GameplayView()).add_child(DialogueBox(["\u05e9\u05dc\u05d5\u05dd"], style=Style(text=RED)))
    left, right = (arcade.LBWH(x, box.rect.top - 60, 300, 50) for x in (20, 320))
    assert desk.frames(4) and RED not in colours(desk, left) and RED in colours(desk, right)


def test_latin_text_loads_none_of_the_libraries():
    code = (
        "import sys; from floptle_arcade.ui import scripts, text; list(text.wrap('caf\\xe9 ' * 99, 9, len));"
        "scripts.as_drawn('caf\\xe9', False); print({'uniseg', 'bidi', 'arabic_reshaper'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_a_huds_text_keeps_its_line_breaks(desk):
    class Hud(ScreenNode):
        def on_draw(self):
            self.draw_text("HP\nMP\nGold", arcade.LBWH(0, 0, 600, 200), color=RED)

    desk.show(GameplayView()).add_child(Hud())
    assert all(RED in colours(desk, arcade.XYWH(300, y, 60, 16)) for y in (78, 100, 122))


def test_a_hebrew_line_that_begins_with_a_glyph_begins_at_the_right(desk):
    style = Style(font_name="DejaVu Sans", text=RED)
    line = Hinted("{Jump} \u05e9\u05dc\u05d5\u05dd")
    box = desk.show(GameplayView()).add_child(DialogueBox([line], letters_per_second=0, style=style)).rect
    left, right = (arcade.LBWH(x, box.top - 60, box.width / 2, 50) for x in (box.left, box.x))
    assert RED in colours(desk, right) and RED not in colours(desk, left)

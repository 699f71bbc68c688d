"""Text and prompts outside menus, which grow with the window as menus do."""

from __future__ import annotations

import arcade
import attrs

from floptle_arcade import ProcessMode, Prompt, get_root
from floptle_arcade.demos.dialogue.skin import CREAM, FONT, SHADE


def text_size() -> int:
    """The font is sharp at 6, 12, 18 and so on."""
    window = arcade.get_window()
    return 6 * max(1, round(min(window.width / 1280, window.height / 720) * 3))


class Label:
    def __init__(self, text: str = "", anchor_x: str = "left") -> None:
        self.text = text
        self.drawn = arcade.Text(text, 0, 0, font_name=FONT, anchor_x=anchor_x, anchor_y="center")

    def draw(self, x: float, y: float, size: int, color: tuple[int, int, int] = CREAM) -> None:
        # Laying text out is slow, so change only what has changed.
        if (self.drawn.text, self.drawn.font_size, self.drawn.color[:3]) != (self.text, size, color):
            self.drawn.text, self.drawn.font_size, self.drawn.color = self.text, size, color
        self.drawn.position = round(x), round(y)
        self.drawn.draw()


class Hint(Prompt):
    process_mode = ProcessMode.ALWAYS  # the window may be resized under a menu
    size = 0

    def on_update(self, delta_time: float) -> None:
        if self.size != text_size() and (style := get_root().widget_style):
            self.size = text_size()
            self.widget_style = attrs.evolve(style, font_size=self.size)


class Tag(Hint):
    """A prompt that floats over its parent, on a dark plate so that it can be read against any wall."""

    position: tuple[float, float]  # on the screen, where its parent has carried it

    def __init__(self, action: str, caption: str) -> None:
        super().__init__(action, caption, align="center")
        self.local_position = (0, 88)
        self.visible = False

    def on_draw(self) -> None:
        arcade.draw_rect_filled(arcade.XYWH(*self.position, self.width + self.size, 3.4 * self.size), SHADE)
        super().on_draw()

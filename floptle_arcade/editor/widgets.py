"""arcade.gui's widgets, in the editor's look and with its habits."""

from __future__ import annotations

from collections.abc import Callable

import arcade
import arcade.gui as gui
from arcade.types import Rect

from floptle_arcade.editor.look import BACKGROUND, DISABLED, STYLE, rounded
from floptle_arcade.ui.style import Color

BUTTON_HEIGHT = 26

Action = Callable[[], object]


class Bare(gui.UIWidget):
    """For a widget with no background or border. arcade would aim its camera at it all the same."""

    def do_render_base(self, surface: gui.Surface) -> None:
        pass


class Label(Bare, gui.UILabel):
    def __init__(self, text: str, color: Color, scale: float, bold: bool) -> None:
        size = round(STYLE.font_size * scale, 1)
        super().__init__(text, font_name=STYLE.font_name, font_size=size, text_color=color, bold=bold)
        self.look = (color, scale, bold)


class Button(Bare, gui.UITextureButton):
    """Textured, because a UIFlatButton has square corners."""

    def __init__(self, text: str, color: Color) -> None:
        def style(ink: Color) -> gui.UIStyleBase:
            return self.UIStyle(int(STYLE.font_size), STYLE.font_name, arcade.types.Color.from_iterable(ink))

        usual = style(STYLE.on_accent if color == STYLE.accent else STYLE.text)
        red, green, blue = (min(255, part + 22) for part in color[:3])
        super().__init__(
            text=text,
            height=BUTTON_HEIGHT,
            texture=rounded(color),
            texture_hovered=rounded((red, green, blue)),
            texture_disabled=rounded(DISABLED),
            style={"normal": usual, "hover": usual, "press": usual, "disabled": style(STYLE.muted)},
        )
        self.place_text(align_x=1)  # a UILabel is two pixels wider than its text
        self.color = color
        self.actions: dict[int, Action | None] = {}  # by mouse button

    def on_event(self, event: gui.UIEvent) -> bool | None:
        """Acts on the press: by the release, a reused button may stand for something else."""
        if not isinstance(event, gui.UIMousePressEvent) or not self.rect.point_in_rect(event.pos):
            return super().on_event(event)
        if action := self.actions.get(event.button):
            action()
        return True


class TextField(gui.UIInputText):
    def __init__(self, text: str, width: float, changed: Callable[[str], object]) -> None:
        bare = self.UIStyle(bg=None, border=None, border_width=0)
        super().__init__(
            width=width - 12,
            height=20,
            text=text,
            font_name=STYLE.font_name,
            font_size=STYLE.font_size,
            style=dict.fromkeys(self.DEFAULT_STYLE, bare),
        )
        self._changed = changed

    def framed(self) -> gui.UIWidget:
        """Padding would not do: UIInputText leaves it out when it puts the caret under a click."""
        frame = gui.UIAnchorLayout(width=self.width + 12, height=BUTTON_HEIGHT, size_hint=None)
        frame.add(self, anchor_y="bottom", align_y=1)
        return frame.with_background(texture=rounded(BACKGROUND))

    def clear_text(self) -> None:
        self.caret.on_text_motion(arcade.key.MOTION_BEGINNING_OF_FILE)  # which also ends a selection
        self.text = ""

    def on_change(self, event: gui.UIOnChangeEvent) -> None:
        self._changed(self.text)

    def on_event(self, event: gui.UIEvent) -> bool | None:
        if isinstance(event, gui.UIMouseReleaseEvent) and not self.pressed:
            return None  # or the end of the click that opened the dialog would take the caret away
        return super().on_event(event)


class Panel(gui.UIAnchorLayout):
    def __init__(self, rect: Rect, radius: int = 8, outline: Color | None = None) -> None:
        super().__init__(x=rect.left, y=rect.bottom, width=rect.width, height=rect.height, size_hint=None)
        self.with_background(texture=rounded(STYLE.panel, radius, outline))


class ScrollBar(gui.UIAnchorLayout):
    """arcade's needs a UIScrollArea, which builds and draws every line, in view or not."""

    _END = 6

    def __init__(self, dragged: Callable[[float], object]) -> None:
        """`dragged` is told how far down the bar the pointer is, from 0 to 1."""
        super().__init__(width=16, size_hint=(None, 1))
        self._dragged, self._held = dragged, False
        self._thumb = gui.UIWidget(width=6).with_background(texture=rounded(STYLE.muted, 2))
        self.add(self._thumb, anchor_x="right", anchor_y="top")

    def show(self, first: int, shown: int, total: int, height: float) -> None:
        track = height - 2 * self._END
        size = max(24.0, track * shown / max(total, shown))
        drop = self._END + round((track - size) * first / max(total - shown, 1))
        self._thumb.visible = total > shown
        self._thumb.resize(height=round(size))
        self.with_padding(top=drop, right=4)

    def on_event(self, event: gui.UIEvent) -> bool | None:
        if isinstance(event, gui.UIMousePressEvent):
            self._held = self.rect.point_in_rect(event.pos)
        elif isinstance(event, gui.UIMouseReleaseEvent):
            self._held = False
        if self._held and isinstance(event, gui.UIMousePressEvent | gui.UIMouseDragEvent):
            self._dragged((self.top - event.y) / self.height)
            return True
        return None

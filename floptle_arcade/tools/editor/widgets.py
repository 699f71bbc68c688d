"""arcade.gui's widgets, in the editor's look and with its habits.

Making a widget takes milliseconds. So a `Row` or a `Column` is told what to show, and reuses its widgets for it.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import arcade
import arcade.gui as gui
import attrs
from arcade.types import Rect

from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style
from floptle_arcade.ui.text import truncate

WIDTH, HEIGHT = 1200, 720
STYLE = Style(font_size=11, corner_radius=5, panel=(30, 35, 50))
BACKGROUND = (20, 23, 34)
KEY_CHIP, PAD_CHIP, LIT = (58, 72, 108), (44, 92, 88), (110, 226, 150)
DISABLED = (31, 36, 51)

RULER = Painter(STYLE)  # only measures

BUTTON_HEIGHT = 26
Action = Callable[[], object]
SPACING = 6
_NOWHERE = (-1, -1)


@functools.cache
def rounded(color: Color, radius: int = 5, outline: Color | None = None) -> gui.NinePatchTexture:
    """Its edges are hard, because a hovered button is drawn over its old self."""
    fill, rim = (arcade.types.Color.from_iterable(each) for each in (color, outline or color))
    disc = arcade.make_circle_texture(2 * radius + 2, rim, f"rounded {color} {radius} {outline}")
    disc.image.alpha_composite(arcade.make_circle_texture(2 * radius, fill).image, (1, 1))
    return gui.NinePatchTexture(radius, radius, radius, radius, disc)


@functools.lru_cache(maxsize=4096)
def fitted(text: str, room: float, scale: float = 1.0, bold: bool = False) -> str:
    return truncate(text, room, RULER.measure(scale, bold))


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


@attrs.frozen
class TextCell:
    """It is cut at `room`. With `column`, it takes all that room however short it is."""

    text: str
    color: Color = STYLE.text
    scale: float = 1.0
    bold: bool = False
    room: float = WIDTH
    column: bool = False
    drop: int = 0  # below the middle of the row

    @property
    def width(self) -> float:
        return self.room if self.column else RULER.width(self._shown, self.scale, self.bold) + 2

    @property
    def _shown(self) -> str:
        return fitted(self.text, self.room, self.scale, self.bold)

    def widget(self, spare: Sequence[gui.UIWidget]) -> Label:
        look = (self.color, self.scale, self.bold)
        fits = (each for each in spare if isinstance(each, Label) and each.look == look)
        label = next(fits, None) or Label(self._shown, *look)
        label.text, label.size_hint = self._shown, (None if self.column else 0, 0)
        if self.column:
            label.resize(width=self.room)
        return label.with_padding(top=2 * self.drop)


@attrs.frozen
class Command:
    """A button, which is disabled if it has no action. Two that look the same are equal."""

    text: str
    action: Action | None = attrs.field(eq=False)
    color: Color = STYLE.cell
    least: float = 28
    most: float = 330
    right_action: Action | None = attrs.field(default=None, eq=False)

    @property
    def width(self) -> float:
        return min(max(RULER.width(fitted(self.text, self.most - 6)) + 20, self.least), self.most)

    def widget(self, spare: Sequence[gui.UIWidget]) -> Button:
        text = fitted(self.text, self.most - 6)
        fits = (each for each in spare if isinstance(each, Button) and each.color == self.color)
        button = next(fits, None) or Button(text, self.color)
        if button.text != text:  # the setter redraws even for the same text
            button.text = text
        button.resize(width=self.width)
        button.disabled = self.action is None
        button.actions = {arcade.MOUSE_BUTTON_LEFT: self.action, arcade.MOUSE_BUTTON_RIGHT: self.right_action}
        return button


@attrs.frozen
class Gap:
    """With no width, it takes what the rest of the row leaves."""

    width: float = 0

    def widget(self, spare: Sequence[gui.UIWidget]) -> gui.UISpace:
        space = next((each for each in spare if isinstance(each, gui.UISpace)), None) or gui.UISpace()
        space.size_hint = None if self.width else (1, None)
        if self.width:
            space.resize(width=self.width)
        return space


Part = TextCell | Command | Gap


def commands(actions: Mapping[str, Action | None], main: str = "") -> list[Part]:
    """For the right end of a row."""
    return [
        Gap(),
        *(Command(text, action, STYLE.accent if text == main else STYLE.cell, 72) for text, action in actions.items()),
    ]


class Row(Bare, gui.UIBoxLayout):
    def __init__(self, width: float, height: float = BUTTON_HEIGHT) -> None:
        super().__init__(width=width, height=height, vertical=False, space_between=SPACING, size_hint=None)
        self.parts: Sequence[Part] = ()
        self._made: list[gui.UIWidget] = []

    def show(self, *parts: Part) -> Row:
        spare, widgets = list(self._made), []
        for part in parts:
            widgets.append(widget := part.widget(spare))
            if widget in spare:
                spare.remove(widget)
        self.parts, self._made = parts, [*widgets, *spare]
        _set_children(self, widgets)
        return self

    def on_event(self, event: gui.UIEvent) -> bool | None:
        """Buttons need no other events, and passing each frame's update to them all is slow."""
        return super().on_event(event) if isinstance(event, gui.UIMousePressEvent | gui.UIMouseMovementEvent) else None


class Column(gui.UIBoxLayout):
    def __init__(self, width: float, pitch: float) -> None:
        super().__init__(align="left")
        self._row_size = (width, pitch)
        self._made: list[Row] = []

    def show(self, lines: Sequence[Sequence[Part]]) -> None:
        """A line that was shown before keeps its row, so a scroll step only fills the rows that come into view."""
        spare, kept = list(self._made), {}
        for index, line in enumerate(lines):
            if same := next((row for row in spare if row.parts == tuple(line)), None):
                spare.remove(same)
                kept[index] = same
        rows = [
            (kept.get(index) or (spare.pop(0) if spare else Row(*self._row_size))).show(*line)
            for index, line in enumerate(lines)
        ]
        self._made = [*rows, *spare]
        _set_children(self, rows)


def _set_children(layout: gui.UIBoxLayout, widgets: Sequence[gui.UIWidget]) -> None:
    """Touches only the children that differ."""
    if layout.children == list(widgets):
        return
    for child in layout.children:
        if child not in widgets:
            layout.remove(child)
    for index, widget in enumerate(widgets):
        if widget not in layout.children[index : index + 1]:
            if widget in layout:
                layout.remove(widget)
            layout.add(widget, index=index)
    layout.trigger_full_render()


class Layer(gui.UIManager):
    """The page's manager or the dialog's. They are two, because the live tester is drawn between them.

    While `covered`, it takes no events. UIMouseFilterMixin would also keep them from the tester and the binder.
    """

    def __init__(self, window: arcade.Window) -> None:
        super().__init__(window)
        self.covered = False
        self._pointer = _NOWHERE
        self._hovered_at: tuple[int, int] | None = None
        self.enable()

    def lay_out(self) -> None:
        gui.UIManager.execute_layout(self)
        self._hovered_at = None  # another button may be under the pointer now

    def execute_layout(self) -> None:
        """arcade would lay everything out again on each frame. `lay_out` does it after a change."""

    def discard(self) -> None:
        """Takes the widgets apart: arcade keeps children in a global table, so those with callbacks are never freed."""
        for widget in list(self.walk_widgets()):
            if isinstance(widget, gui.UIInputText):
                widget.deactivate()
            for child in widget.children:
                widget.remove(child)
        for root in list(self.children[self.DEFAULT_LAYER]):
            self.remove(root)

    def on_event(self, event: gui.UIEvent) -> bool | None:
        if isinstance(event, gui.UIMouseEvent):
            self._pointer = (event.x, event.y)
        if self.covered or isinstance(event, gui.UIMouseMovementEvent):  # a mouse may report many moves in a frame
            return None
        return super().on_event(event)

    def draw(self, **kwargs: Any) -> None:
        pointer = _NOWHERE if self.covered else self._pointer
        if pointer != self._hovered_at:
            self._hovered_at = pointer
            super().on_event(gui.UIMouseMovementEvent(self, *pointer, 0, 0))
        super().draw(**kwargs)

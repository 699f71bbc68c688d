"""arcade.gui's widgets, in the editor's look and with its habits.

A widget is slow to make, to lay out and to paint. So a whole `Row` of texts and buttons is one widget, which is told
what to show.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import arcade
import arcade.gui as gui
import attrs
from arcade.types import LBWH, XYWH, Point2, Rect
from PIL import Image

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
_FACES: arcade.SpriteList[arcade.BasicSprite] = arcade.SpriteList(lazy=True)  # of the row that is being painted


@functools.cache
def rounded(color: Color, radius: int = 5, outline: Color | None = None) -> gui.NinePatchTexture:
    fill, rim = (arcade.types.Color.from_iterable(each) for each in (color, outline or color))
    disc = arcade.make_circle_texture(2 * radius + 2, rim, f"rounded {color} {radius} {outline}")
    disc.image.alpha_composite(arcade.make_circle_texture(2 * radius, fill).image, (1, 1))
    return gui.NinePatchTexture(radius, radius, radius, radius, disc)


@functools.lru_cache(maxsize=4096)
def fitted(text: str, room: float | None, scale: float = 1.0, bold: bool = False) -> str:
    return truncate(text, room, RULER.measure(scale, bold))


@functools.lru_cache(maxsize=1024)
def _label(text: str, color: Color, scale: float = 1.0, bold: bool = False) -> arcade.Text:
    """Laying text out is slow, so one label serves wherever its text shows."""
    size, ink = round(STYLE.font_size * scale, 1), arcade.types.Color.from_iterable(color)
    return arcade.Text(text, 0, 0, ink, size, font_name=STYLE.font_name, bold=bold, anchor_y="bottom")


def _write(label: arcade.Text, left: float, y: float) -> None:
    label.position = round(left), round(y - label.content_height / 2)
    label.draw()


@functools.lru_cache(maxsize=256)
def _button_face(color: Color, width: int) -> arcade.Texture:
    """`rounded` at one size. A nine-patch needs a draw call of its own, and sprites share one."""
    patch = rounded(color)
    disc, corner = patch.texture.image, patch.left
    face = Image.new("RGBA", (width, BUTTON_HEIGHT), color)
    for across, down in itertools.product((0, 1), repeat=2):
        x, y = across * (disc.width - corner), down * (disc.height - corner)
        face.paste(
            disc.crop((x, y, x + corner, y + corner)), (across * (width - corner), down * (face.height - corner))
        )
    return arcade.Texture(face, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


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


class ScrollBar(gui.UIWidget):
    """arcade's needs a UIScrollArea, which builds and draws every line, in view or not."""

    _END = 6

    def __init__(self, dragged: Callable[[float], object]) -> None:
        """`dragged` is told how far down the bar the pointer is, from 0 to 1."""
        super().__init__(width=16, size_hint=(None, 1))
        self._dragged, self._held = dragged, False
        self._thumb: tuple[int, int] | None = None  # how far down it is, and how long

    def show(self, first: int, shown: int, total: int, height: float) -> None:
        track = height - 2 * self._END
        size = max(24.0, track * shown / max(total, shown))
        thumb = (round((track - size) * first / (total - shown)), round(size)) if total > shown else None
        if thumb != self._thumb:
            self._thumb = thumb
            gui.UIWidget.trigger_render(self)

    def do_render(self, surface: gui.Surface) -> None:
        """The thumb is no widget, because moving one has arcade paint the whole page again."""
        track = LBWH(self.right - 10, self.bottom + self._END, 6, self.height - 2 * self._END)
        surface.limit(track)
        surface.clear(arcade.types.Color.from_iterable(STYLE.panel))
        if self._thumb:
            drop, size = self._thumb
            surface.limit(LBWH(track.left, track.top - drop - size, track.width, size))
            surface.draw_texture(0, 0, track.width, size, rounded(STYLE.muted, 2))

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
    drop: float = 0  # below the middle of the row

    @property
    def width(self) -> float:
        return self.room if self.column else RULER.width(self._shown, self.scale, self.bold) + 2

    @property
    def _shown(self) -> str:
        return fitted(self.text, self.room, self.scale, self.bold)

    def write(self, rect: Rect) -> None:
        look = (self.color, self.scale, self.bold)
        whole = _label(fitted(self.text, None), *look)  # most texts fit, and measuring one makes a second label
        _write(whole if whole.content_width <= self.room else _label(self._shown, *look), rect.left, rect.y - self.drop)


@attrs.frozen
class Command:
    """A button, which is disabled if it has no action. Two that look the same are equal."""

    text: str
    action: Action | None = attrs.field(eq=callable)
    color: Color = STYLE.cell
    least: float = 28
    most: float = 330
    right_action: Action | None = attrs.field(default=None, eq=False)

    @property
    def width(self) -> float:
        return min(max(RULER.width(fitted(self.text, self.most - 6)) + 20, self.least), self.most)

    def press(self, mouse_button: int) -> None:
        actions = {arcade.MOUSE_BUTTON_LEFT: self.action, arcade.MOUSE_BUTTON_RIGHT: self.right_action}
        if action := actions.get(mouse_button):
            action()

    def face(self, rect: Rect, hovered: bool) -> arcade.BasicSprite:
        red, green, blue = (min(255, part + 22 * hovered) for part in self.color[:3])
        texture = _button_face((red, green, blue) if self.action else DISABLED, round(rect.width))
        return arcade.BasicSprite(texture, center_x=round(rect.left) + texture.width / 2, center_y=round(rect.y))

    def write(self, rect: Rect) -> None:
        ink = STYLE.on_accent if self.color == STYLE.accent else STYLE.text
        label = _label(fitted(self.text, self.most - 6), ink if self.action else STYLE.muted)
        _write(label, rect.x - label.content_width / 2, rect.y)


@attrs.frozen
class Gap:
    """With no width, it takes what the rest of the row leaves."""

    width: float = 0


Part = TextCell | Command | Gap


def commands(actions: Mapping[str, Action | None], main: str = "") -> list[Part]:
    """For the right end of a row."""
    return [
        Gap(),
        *(Command(text, action, STYLE.accent if text == main else STYLE.cell, 72) for text, action in actions.items()),
    ]


class Row(gui.UIWidget):
    """It fills itself with the colour `behind` it, so it can be painted again on its own."""

    def __init__(self, width: float, height: float = BUTTON_HEIGHT, behind: Color = STYLE.panel) -> None:
        super().__init__(width=width, height=height)
        self.with_background(color=arcade.types.Color.from_iterable(behind))
        self.parts: Sequence[Part] = ()
        self._hovered: Rect | None = None

    def show(self, *parts: Part) -> Row:
        if parts != self.parts:
            gui.UIWidget.trigger_render(self)
            if self._spare_room() < 0:  # the fill will not cover what stuck out
                self.trigger_full_render()
        self.parts = parts  # equal ones may have other actions
        return self

    def placed(self) -> Iterator[tuple[Part, Rect]]:
        stretch = max(0, self._spare_room()) / max(1, self.parts.count(Gap()))
        left, y = self.left, self.center_y
        for part in self.parts:
            width = part.width or stretch
            yield part, XYWH(left + width / 2, y, width, BUTTON_HEIGHT)
            left += width + SPACING

    def do_render(self, surface: gui.Surface) -> None:
        surface.limit()
        placed = list(self.placed())
        _FACES.extend(part.face(rect, rect == self._hovered) for part, rect in placed if isinstance(part, Command))
        _FACES.draw(pixelated=True)
        while _FACES:  # `clear` would make new buffers
            _FACES.pop()
        for part, rect in placed:
            if not isinstance(part, Gap):
                part.write(rect)

    def on_event(self, event: gui.UIEvent) -> bool | None:
        """A button acts on the press: by the release, another may stand in its place."""
        if not self.visible or not isinstance(event, gui.UIMousePressEvent | gui.UIMouseMovementEvent):
            return None
        button, rect = self._button_at(event.pos)
        if isinstance(event, gui.UIMousePressEvent):
            if button:
                button.press(event.button)
            return button is not None
        if rect != self._hovered:
            self._hovered = rect
            gui.UIWidget.trigger_render(self)
        return None

    def _button_at(self, point: Point2) -> tuple[Command, Rect] | tuple[None, None]:
        if self.rect.point_in_rect(point):
            for part, rect in self.placed():
                if isinstance(part, Command) and rect.point_in_rect(point):
                    return part, rect
        return None, None

    def _spare_room(self) -> float:
        return self.width + SPACING - sum(part.width + SPACING for part in self.parts)


class Column(gui.UIBoxLayout):
    def __init__(self, width: float, pitch: float) -> None:
        super().__init__(align="left")
        self._row_size = (width, pitch)
        self.rows: list[Row] = []

    def show(self, lines: Sequence[Sequence[Part]]) -> None:
        self.rows += [self.add(Row(*self._row_size)) for _ in lines[len(self.rows) :]]
        for index, row in enumerate(self.rows):
            row.show(*(lines[index] if index < len(lines) else ()))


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

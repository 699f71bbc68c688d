"""Text that has to stay inside a box."""

from __future__ import annotations

from arcade.types import Rect

from floptle_arcade.ui.painter import Align, Painter
from floptle_arcade.ui.style import Color

_SMALLEST = 0.6  # of the style's font size
_LINE_HEIGHT = 1.45


def fit_text(
    paint: Painter, text: str, box: Rect, color: Color, scale: float = 1.0, bold: bool = False, align: Align = "center"
) -> None:
    """What is too long is made smaller, then put on as many lines as fit, and only then cut."""
    x, text = {"left": box.left, "center": box.x, "right": box.right}[align], paint.fit(text, None)
    small = min(scale, max(0.75 * scale, _SMALLEST))
    for size in (scale, (scale + small) / 2, small):
        if paint.width(text, size, bold) <= box.width:
            paint.text(text, x, box.y, color, scale=size, bold=bold, align=align)
            return
    for size in (small, min(small, _SMALLEST)):
        lines, pitch = paint.wrap(text, box.width, size), _LINE_HEIGHT * size * paint.style.font_size
        count = max(1, int(box.height // pitch))
        if len(lines) <= count and all(line.endswith(" ") for line in lines[:-1]):
            break
    else:
        count = min(count, next((n for n, line in enumerate(lines, 1) if not line.endswith(" ")), count))
        lines = [*lines[: count - 1], "".join(lines[count - 1 :])]  # no word is split, and the last line is cut
    for number, line in enumerate(lines):
        y = box.y + pitch * ((len(lines) - 1) / 2 - number)
        paint.text(line.strip(), x, y, color, scale=size, align=align, room=box.width)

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
    """What is too long is made smaller, then put on two lines if they fit, and only then cut."""
    x, text = {"left": box.left, "center": box.x, "right": box.right}[align], paint.fit(text, None)
    small = min(scale, max(0.75 * scale, _SMALLEST))
    for size in (scale, (scale + small) / 2, small):
        if paint.width(text, size, bold) <= box.width:
            paint.text(text, x, box.y, color, scale=size, bold=bold, align=align)
            return
    pitch = _LINE_HEIGHT * small * paint.style.font_size
    first = paint.wrap(text, box.width, small)[0] if text else ""
    if first.endswith(" ") and first != text and 2 * pitch <= box.height:
        for line, y in ((first, box.y + pitch / 2), (text[len(first) :], box.y - pitch / 2)):
            paint.text(line.strip(), x, y, color, scale=small, align=align, room=box.width)
    else:
        paint.text(text, x, box.y, color, scale=small, align=align, room=box.width)

"""The look of the stock menus, dialogue, prompts and controls screen."""

from __future__ import annotations

import attrs

Color = tuple[int, int, int] | tuple[int, int, int, int]


@attrs.frozen(kw_only=True)
class Style:
    """The font, colours and corners of the stock widgets."""

    font_name: str = "Liberation Sans"  # comes with arcade
    font_size: float = 16
    text: Color = (236, 239, 246)
    muted: Color = (146, 155, 176)
    accent: Color = (255, 196, 77)
    on_accent: Color = (30, 26, 18)
    warning: Color = (255, 128, 118)
    panel: Color = (26, 30, 44, 246)
    cell: Color = (45, 52, 73)
    backdrop: Color = (8, 10, 18, 160)
    corner_radius: float = 8

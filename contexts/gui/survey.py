"""Finds the widgets of an arcade.gui screen that can take the focus, and where each one shows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arcade import gui
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.gui.widgets import FocusMode
from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.devices.gui import is_dropdown_list


class Spot(NamedTuple):
    widget: gui.UIWidget
    rect: Rect  # on the manager's screen, though it may be scrolled out of sight
    shown: Rect | None  # the part of that which is in sight
    scrollers: tuple[UIScrollArea, ...]  # those that it lies in, outermost first


class Survey(NamedTuple):
    spots: dict[gui.UIWidget, Spot]  # in the order of drawing
    beneath: set[gui.UIWidget]  # those that a popup has put out of reach
    popup: gui.UIWidget | None  # the message box or the dropdown's list that traps the focus


def survey(manager: gui.UIManager) -> Survey:
    spots: dict[gui.UIWidget, Spot] = {}
    beneath: set[gui.UIWidget] = set()
    popup, trapped = None, None
    for layer in sorted(manager.children):
        for spot in _walk(manager.children[layer], Vec2(), None, ()):
            widget = spot.widget
            if isinstance(widget, gui.UIMessageBox) or is_dropdown_list(widget):
                popup, trapped = widget, set(manager.walk_widgets(root=widget))
                beneath |= spots.keys()
            elif isinstance(widget, gui.UIMouseFilterMixin) and spot.shown:  # what stops a click stops the focus
                beneath |= {each for each, under in spots.items() if spot.shown.point_in_rect(under.rect.center)}
            if _takes_focus(widget):
                spots[widget] = spot
                beneath |= {widget} if trapped is not None and widget not in trapped else set()
    return Survey({widget: spot for widget, spot in spots.items() if widget not in beneath}, beneath, popup)


def canvas_origin(area: UIScrollArea) -> Vec2:
    """Where the corner of its contents lies, among its own siblings."""
    window = area.content_rect
    return Vec2(window.left + area.scroll_x, window.top - area.surface.height - area.scroll_y)


def _walk(
    widgets: Iterable[gui.UIWidget], shift: Vec2, clip: Rect | None, scrollers: tuple[UIScrollArea, ...]
) -> Iterator[Spot]:
    for widget in widgets:
        if not widget.visible or getattr(widget, "disabled", False):
            continue
        rect = widget.rect.move(*shift)
        shown = (clip and rect & clip) if scrollers else rect
        yield Spot(widget, rect, shown if shown and shown.width > 0 < shown.height else None, scrollers)
        if isinstance(widget, UIScrollArea):
            inside = shown and shown & widget.content_rect.move(*shift)
            yield from _walk(widget.children, shift + canvas_origin(widget), inside, (*scrollers, widget))
        elif not isinstance(widget, gui.UIDropdown):  # which stands for its button
            yield from _walk(widget.children, shift, clip, scrollers)


def _takes_focus(widget: gui.UIWidget) -> bool:
    """What has only text to scroll takes it too, or a pad could not read on."""
    if isinstance(widget, gui.UIDropdown):
        return not any(getattr(child, "disabled", False) for child in widget.children)
    if isinstance(widget, gui.UITextArea):
        return widget.layout.content_height > widget.layout.height
    if isinstance(widget, UIScrollArea):
        overflows = widget.surface.height > widget.content_height or widget.surface.width > widget.content_width
        return overflows and not any(_takes_focus(each.widget) for each in _walk(widget.children, Vec2(), None, ()))
    return widget.focus_mode is not FocusMode.NONE

"""What a press and a step do to each kind of arcade.gui widget."""

from __future__ import annotations

from arcade import MOUSE_BUTTON_LEFT, gui
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.types import Rect

from floptle_arcade.contexts.gui.survey import Spot, canvas_origin
from floptle_arcade.contexts.steps import Step
from floptle_arcade.devices.gui import is_dropdown_list

_SLIDER_STEPS = 20  # for one with no step of its own
_SCROLL_PIXELS = 40
_MARGIN = 8  # round a widget that is scrolled into sight, for the ring
_WAYS_OUT = ("cancel", "no", "close", "back")


def press(widget: gui.UIWidget) -> None:
    if isinstance(widget, gui.UIDropdown):
        press(widget.children[0])
    elif isinstance(widget, gui.UIInputText):
        widget.activate()
    elif isinstance(widget, gui.UIInteractiveWidget):
        x, y = map(round, widget.center)
        button = next(iter(widget.interaction_buttons), MOUSE_BUTTON_LEFT)
        widget.dispatch_event("on_click", gui.UIOnClickEvent(widget, x, y, button, 0))


def dismiss(popup: gui.UIWidget, inside: list[gui.UIWidget]) -> None:
    """A message box must give an answer, so it closes only if one of its buttons is plainly the way out."""
    if is_dropdown_list(popup):
        popup.hide()  # type: ignore[attr-defined]
        return
    buttons = [each for each in inside if isinstance(each, gui.UIFlatButton)]
    for button in buttons:
        if len(buttons) == 1 or button.text.strip().lower() in _WAYS_OUT:
            press(button)
            return


def uses_up(widget: gui.UIWidget, step: Step) -> bool:
    """Give a step to a widget that has a use for it. If not, it moves the focus."""
    if isinstance(widget, gui.UIBaseSlider) and step.right:
        _slide(widget, step.right)
        return True
    if isinstance(widget, gui.UITextArea) and step.down:
        before = widget.layout.view_y
        widget.layout.view_y = before - step.down * _SCROLL_PIXELS
        widget.trigger_full_render()
        return widget.layout.view_y != before
    return isinstance(widget, UIScrollArea) and scroll(widget, step) > 0


def scroll(area: UIScrollArea, step: Step) -> float:
    """How far it went."""
    return _scroll_by(area, step.right * _SCROLL_PIXELS, step.down * _SCROLL_PIXELS)


def has_more(area: UIScrollArea, step: Step) -> bool:
    """Is more than a margin hidden that way?"""
    right, down = _slack(area)
    place, slack = (-area.scroll_y, down) if step.down else (-area.scroll_x, right)
    return (slack - place if step.down + step.right > 0 else place) >= _SCROLL_PIXELS


def reveal(spot: Spot) -> None:
    rect: Rect = spot.widget.rect
    for area in reversed(spot.scrollers):
        window, shown = area.content_rect, rect.move(*canvas_origin(area))
        right = min(max(0, shown.right + _MARGIN - window.right), shown.left - _MARGIN - window.left)
        down = min(max(0, window.bottom - shown.bottom + _MARGIN), window.top - shown.top - _MARGIN)
        _scroll_by(area, right, down)
        rect = rect.move(*canvas_origin(area))


def _slide(slider: gui.UIBaseSlider, way: int) -> None:
    low, high, before = slider.min_value, slider.max_value, slider.value
    value = before + way * (slider.step or (high - low) / _SLIDER_STEPS)
    slider.value = max(low, min(high, round(value, 10)))
    if slider.value != before:
        slider.dispatch_event("on_change", gui.UIOnChangeEvent(slider, before, slider.value))


def _slack(area: UIScrollArea) -> tuple[float, float]:
    return max(0, area.surface.width - area.content_width), max(0, area.surface.height - area.content_height)


def _scroll_by(area: UIScrollArea, right: float, down: float) -> float:
    (wide, tall), x, y = _slack(area), area.scroll_x, area.scroll_y
    area.scroll_x, area.scroll_y = max(-wide, min(0, x - right)), max(-tall, min(0, y - down))
    return abs(area.scroll_x - x) + abs(area.scroll_y - y)

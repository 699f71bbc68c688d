"""Which widget of an arcade.gui screen has the focus, as the player moves it and as widgets come and go."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from arcade import MOUSE_BUTTON_LEFT, gui
from arcade.gui.experimental.focus import UIFocusMixin
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.gui.widgets import FocusMode
from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.devices.gui import is_dropdown_list
from floptle_arcade.state.navigation import Step

# Which of some rectangles comes first, and which lies next in a direction.


T = TypeVar("T")

_SIDEWAYS_COST = 2


def top_left(rects: Mapping[T, Rect]) -> T | None:
    """The leftmost of the top row, whose members need not be of one height."""
    top = max(rects.values(), key=lambda rect: rect.top, default=None)
    row = [each for each, rect in rects.items() if top and rect.top > top.y]
    return min(row, key=lambda each: (rects[each].left, -rects[each].top), default=next(iter(rects), None))


def next_towards(start: Rect, step: Step, rects: Mapping[T, Rect]) -> T | None:
    """The nearest, with a sideways offset counting double. Left and right keep to their row while there is one."""

    def cost(each: T) -> tuple[bool, float, float]:
        across, up = _gaps(start, rects[each])
        ahead, aside = (up, across) if step.down else (across, up)
        return not step.down and aside > 0, ahead + _SIDEWAYS_COST * aside, start.center.distance(rects[each].center)

    return min((each for each, rect in rects.items() if _is_ahead(start, rect, step)), key=cost, default=None)


def is_level(one: Rect, other: Rect) -> bool:
    return _gaps(one, other)[1] == 0


def _is_ahead(start: Rect, rect: Rect, step: Step) -> bool:
    """Neither's middle lies within the other's span, so a column of unequal widths has no left and right."""
    if step.down:
        return (start.y - rect.y) * step.down >= max(start.height, rect.height) / 2
    return (rect.x - start.x) * step.right >= max(start.width, rect.width) / 2


def _gaps(one: Rect, other: Rect) -> tuple[float, float]:
    """Rectangles that only touch are a pixel apart, so that a grid's diagonal neighbour is not in line."""
    return (
        max(0, max(one.left, other.left) - min(one.right, other.right) + 1),
        max(0, max(one.bottom, other.bottom) - min(one.top, other.top) + 1),
    )


# Finds the widgets of an arcade.gui screen that can take the focus, and where each one shows.


class Focusable(NamedTuple):
    widget: gui.UIWidget
    rect: Rect  # on the manager's screen, though it may be scrolled out of sight
    shown: Rect | None  # the part of that which is in sight
    scrollers: tuple[UIScrollArea, ...]  # those that it lies in, outermost first


class Focusables(NamedTuple):
    spots: dict[gui.UIWidget, Focusable]  # in the order of drawing
    beneath: set[gui.UIWidget]  # those that a popup has put out of reach
    popup: gui.UIWidget | None  # the message box or the dropdown's list that traps the focus


def survey(manager: gui.UIManager) -> Focusables:
    spots: dict[gui.UIWidget, Focusable] = {}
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
    return Focusables({widget: spot for widget, spot in spots.items() if widget not in beneath}, beneath, popup)


def canvas_origin(area: UIScrollArea) -> Vec2:
    """Where the corner of its contents lies, among its own siblings."""
    window = area.content_rect
    return Vec2(window.left + area.scroll_x, window.top - area.surface.height - area.scroll_y)


def _walk(
    widgets: Iterable[gui.UIWidget], shift: Vec2, clip: Rect | None, scrollers: tuple[UIScrollArea, ...]
) -> Iterator[Focusable]:
    for widget in widgets:
        if not widget.visible or getattr(widget, "disabled", False):
            continue
        rect = widget.rect.move(*shift)
        shown = (clip and rect & clip) if scrollers else rect
        yield Focusable(widget, rect, shown if shown and shown.width > 0 < shown.height else None, scrollers)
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


# What a press and a step do to each kind of arcade.gui widget.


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


def reveal(spot: Focusable) -> None:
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


_LAYOUTS = 3  # a scroll area takes more than one to come to rest
_NEIGHBOURS = {
    Step(0, -1): "neighbor_up", Step(0, 1): "neighbor_down", Step(-1, 0): "neighbor_left", Step(1, 0): "neighbor_right",
}  # fmt: skip


class Focus:
    def __init__(self, manager: gui.UIManager) -> None:
        self.widget: gui.UIWidget | None = None
        self.seen = Focusables({}, set(), None)
        self._manager = manager
        self._returns: list[gui.UIWidget] = []  # where it was when each popup opened
        self._opener: gui.UIWidget | None = None  # where it was when a new panel claimed it, without covering it

    @property
    def spot(self) -> Focusable | None:
        return self.seen.spots.get(self.widget) if self.widget else None

    @property
    def field(self) -> gui.UIInputText | None:
        """The text field that is being typed in."""
        return next((each for each in self.seen.spots if isinstance(each, gui.UIInputText) and each.active), None)

    def settle(self) -> None:
        """Look at the screen again. It is laid out first, since no draw may have come since it changed."""
        before, lost = self.seen, self.spot
        for _ in range(_LAYOUTS):
            self._manager.execute_layout()
            last, self.seen = self.seen, survey(self._manager)
            if self.seen == last:
                break
        spots, beneath = self.seen.spots, self.seen.beneath
        for each in self._manager.walk_widgets(layer=None):
            if isinstance(each, gui.UIInputText) and each.active and each not in spots:  # it would keep the keys
                each.deactivate()
        if self.widget in beneath and self.widget not in self._returns:
            self._returns.append(self.widget)
        back = next((each for each in self._returns if each in spots), None)
        self._returns = [each for each in self._returns if each in beneath]
        if taken := self._take_arcades_focus():
            if taken not in before.spots and self.widget in spots:
                self._opener = self.widget
            self.put(taken)
        elif wanted := self.field or back:
            self.widget = wanted
        elif self.widget not in spots:
            self.put(self._way_back(lost) or self._successor(before, lost))

    def put(self, widget: gui.UIWidget | None) -> None:
        if (field := self.field) and field is not widget:
            field.deactivate()
        self.widget = widget
        if self.spot and self.spot.scrollers:
            reveal(self.spot)
            self.seen = survey(self._manager)

    def follow(self, point: Vec2) -> None:
        under = (each for each in reversed(self.seen.spots.values()) if each.shown and each.shown.point_in_rect(point))
        if not self.field and (spot := next(under, None)):
            self.widget = spot.widget

    def move(self, step: Step) -> None:
        if (spot := self.spot) is None:
            return
        if named := self._named_neighbour(spot.widget, step):
            self.put(named)
            return
        if uses_up(spot.widget, step):
            return
        for depth in range(len(spot.scrollers), -1, -1):  # a list is gone through before it is left
            start = spot.rect if depth == len(spot.scrollers) else spot.shown or spot.scrollers[0].rect
            if found := next_towards(start, step, self._rects_within(spot, depth)):
                self.put(found)
                return
            if depth and has_more(spot.scrollers[depth - 1], step):
                scroll(spot.scrollers[depth - 1], step)
                return

    def move_along_row(self) -> None:
        """For a slider, which has its own use for left and right."""
        if spot := self.spot:
            rects = self._rects_within(spot, len(spot.scrollers))
            row = {each: rect for each, rect in rects.items() if is_level(rect, spot.rect)}
            self.put(next_towards(spot.rect, Step(1, 0), row) or top_left(row) or spot.widget)

    def tab(self, backwards: bool) -> bool:
        """Tab goes round a UIFocusGroup in arcade's own order. False outside one."""
        for group in self._groups():
            try:
                group.set_focus(self.widget)
            except ValueError:  # not one of its widgets
                continue
            while group.focused_widget:
                (group.focus_previous if backwards else group.focus_next)()  # type: ignore[no-untyped-call]
                if group.focused_widget in self.seen.spots:
                    self.settle()
                    return True
        return False

    def _groups(self) -> list[UIFocusMixin]:
        return [each for each in self._manager.walk_widgets(layer=None) if isinstance(each, UIFocusMixin)]

    def _named_neighbour(self, widget: gui.UIWidget, step: Step) -> gui.UIWidget | None:
        named = getattr(widget, _NEIGHBOURS[step], None)
        return named if named in self.seen.spots else None

    def _rects_within(self, spot: Focusable, depth: int) -> dict[gui.UIWidget, Rect]:
        """The others in the same scroll area. Of an area within that, only what is in sight."""
        outer, left = spot.scrollers[:depth], spot.scrollers[depth : depth + 1]
        return {
            each.widget: rect
            for each in self.seen.spots.values()
            if each is not spot
            and each.scrollers[:depth] == outer
            and not (left and each.scrollers[depth : depth + 1] == left)
            and (rect := each.rect if len(each.scrollers) == depth else each.shown)
        }

    def _way_back(self, lost: Focusable | None) -> gui.UIWidget | None:
        if lost is None or lost.widget in self.seen.beneath:
            return None
        opener, self._opener = self._opener, None
        return opener if opener in self.seen.spots else None

    def _successor(self, before: Focusables, lost: Focusable | None) -> gui.UIWidget | None:
        spots = self.seen.spots
        in_window = self._manager.camera.point_in_view
        rects = {widget: spot.rect for widget, spot in spots.items() if spot.shown and in_window(spot.shown.center)}
        rects = rects or {widget: spot.rect for widget, spot in spots.items()}
        if is_dropdown_list(self.seen.popup) and self._returns:
            value = getattr(self._returns[-1], "value", None)
            return next((each for each in spots if getattr(each, "text", None) == value), top_left(rects))
        if isinstance(self.seen.popup, gui.UIMessageBox):
            return top_left({each: rect for each, rect in rects.items() if each.focus_mode} or rects)
        rebuilt = [spot.rect for spot in spots.values()] == [spot.rect for spot in before.spots.values()]
        if lost and lost.widget not in self.seen.beneath and (rebuilt or spots.keys() & before.spots):
            return min(spots, key=lambda each: spots[each].rect.center.distance(lost.rect.center), default=None)
        return top_left(rects)

    def _take_arcades_focus(self) -> gui.UIWidget | None:
        """A widget with arcade's own focus would answer to Space, wherever the ring is."""
        widget = next((each for each in self.seen.spots if each.focused), None)
        if widget:
            for group in self._groups():
                group.set_focus(None)
            widget.focused = False
            if isinstance(widget, gui.UIInputText):  # for which arcade's focus means typing
                widget.activate()
        return widget

"""Which widget of an arcade.gui screen has the focus, as the player moves it and as widgets come and go.

arcade has a focus only inside a UIFocusGroup, and tells nobody when a screen changes. So `Focus` keeps its own, and
before each use looks at the screen afresh for the widgets that can take it. A step goes to the neighbour that the game
named, else to the focused widget if it has a use for it, else to the nearest widget in that direction.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from arcade import MOUSE_BUTTON_LEFT, gui
from arcade.gui.experimental.focus import UIFocusMixin
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.gui.widgets import FocusMode
from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.gui.dropdown import MARGIN, OpenList, in_sight
from floptle_arcade.contexts.gui.slider import slide
from floptle_arcade.devices.gui import is_dropdown_list
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.state.navigation import Step

T = TypeVar("T")

_SIDEWAYS_COST = 2
_SCROLL_PIXELS = 40
# The safest is first, since No may mean "do not save".
_WAYS_OUT = (gettext_noop("Cancel"), gettext_noop("Close"), gettext_noop("Back"), gettext_noop("No"))
_LAYOUTS = 3  # a scroll area takes more than one to come to rest
_NEIGHBOURS = {
    Step(0, -1): "neighbor_up", Step(0, 1): "neighbor_down", Step(-1, 0): "neighbor_left", Step(1, 0): "neighbor_right",
}  # fmt: skip


class Focusable(NamedTuple):
    widget: gui.UIWidget
    rect: Rect  # on the manager's screen, though it may be scrolled out of sight
    shown: Rect | None  # the part of that which is in sight
    scroll_areas: tuple[UIScrollArea, ...]  # those that it lies in, outermost first


class Focusables(NamedTuple):
    reachable: dict[gui.UIWidget, Focusable]  # in the order of drawing
    covered: set[gui.UIWidget]  # those that a popup has put out of reach
    popup: gui.UIWidget | None  # the message box or the dropdown's list that traps the focus


class Focus:
    def __init__(self, manager: gui.UIManager) -> None:
        self.widget: gui.UIWidget | None = None
        self.found = Focusables({}, set(), None)
        self._manager = manager
        self._list: OpenList | None = None
        self._returns: list[gui.UIWidget] = []  # where it was when each popup opened
        self._opener: gui.UIWidget | None = None  # where it was when a new panel claimed it, without covering it

    @property
    def current(self) -> Focusable | None:
        return self.found.reachable.get(self.widget) if self.widget else None

    @property
    def field(self) -> gui.UIInputText | None:
        """The text field that is being typed in."""
        return next((each for each in self.found.reachable if isinstance(each, gui.UIInputText) and each.active), None)

    def refresh(self) -> None:
        """Look at the screen again. It is laid out first, since no draw may have come since it changed."""
        before, lost = self.found, self.current
        for _ in range(_LAYOUTS):
            self._manager.execute_layout()
            last, self.found = self.found, _find_focusables(self._manager)
            if not self._watch_list(self.found.popup) and self.found == last:
                break
        reachable, covered = self.found.reachable, self.found.covered
        for each in self._manager.walk_widgets(layer=None):
            if isinstance(each, gui.UIInputText) and each.active and each not in reachable:  # it would keep the keys
                each.deactivate()
        if self.widget in covered and self.widget not in self._returns:
            self._returns.append(self.widget)
        back = next((each for each in self._returns if each in reachable), None)
        self._returns = [each for each in self._returns if each in covered]
        if taken := self._take_arcades_focus():
            if taken not in before.reachable and self.widget in reachable:
                self._opener = self.widget
            self.move_to(taken)
        elif wanted := self.field or back:
            self.widget = wanted
        elif self.widget not in reachable:
            self.move_to(self._way_back(lost) or self._successor(before, lost))

    def move_to(self, widget: gui.UIWidget | None) -> None:
        if (field := self.field) and field is not widget:
            field.deactivate()
        self.widget = widget
        if self._list:
            self._list.wanted = widget
            self._manager.execute_layout()
            self.found = _find_focusables(self._manager)
        if self.current and self.current.scroll_areas:
            _reveal(self.current)
            self.found = _find_focusables(self._manager)

    def at(self, point: Vec2) -> gui.UIWidget | None:
        topmost_first = reversed(self.found.reachable.values())
        return next((each.widget for each in topmost_first if each.shown and each.shown.point_in_rect(point)), None)

    def follow(self, point: Vec2) -> bool:
        """True if the focus moved."""
        if self.field or (widget := self.at(point)) in (None, self.widget):
            return False
        self.widget = widget
        return True

    def move(self, step: Step) -> bool:
        """False if nothing came of it."""
        if (item := self.current) is None:
            return False
        if named := self._named_neighbour(item.widget, step):
            self.move_to(named)
            return named is not item.widget
        if isinstance(item.widget, gui.UIBaseSlider) and step.right:
            return slide(item.widget, step.right)
        if _scrolls(item.widget, step):
            return True
        for depth in range(len(item.scroll_areas), -1, -1):  # a list is gone through before it is left
            start = item.rect if depth == len(item.scroll_areas) else item.shown or item.scroll_areas[0].rect
            if nearest := _next_towards(start, step, self._rects_within(item, depth)):
                self.move_to(nearest)
                return True
            if depth and _has_more(item.scroll_areas[depth - 1], step):
                return _scroll(item.scroll_areas[depth - 1], step) > 0
        return False

    def move_along_row(self) -> bool:
        """For a slider, which has its own use for left and right."""
        if (item := self.current) is None:
            return False
        rects = self._rects_within(item, len(item.scroll_areas))
        row = {each: rect for each, rect in rects.items() if _is_level(rect, item.rect)}
        self.move_to(_next_towards(item.rect, Step(1, 0), row) or _top_left(row) or item.widget)
        return self.widget is not item.widget

    def tab(self, backwards: bool) -> bool:
        """Round all the widgets. A field that it comes to is typed in."""
        roots = [each for layer in sorted(self._manager.children) for each in self._manager.children[layer]]
        order = [each for each in _tab_order(roots) if each in self.found.reachable]
        if self.widget not in order:
            return False
        before = self.widget, self.field
        self.move_to(order[(order.index(self.widget) + (-1 if backwards else 1)) % len(order)])
        if isinstance(self.widget, gui.UIInputText):
            self.widget.activate()
        return (self.widget, self.field) != before

    def scroll_list(self, notches: float) -> None:
        """arcade 3's dropdown does not hear the wheel."""
        if self._list:
            self._list.scroll(-notches * _SCROLL_PIXELS)

    def push_list(self, point: Vec2, down: float) -> None:
        """A pad has no wheel, so its cursor scrolls a dropdown's list by pushing past an end."""
        options = list(self.found.reachable.values())
        if not (self._list and options and options[0].rect.left <= point.x <= options[0].rect.right):
            return
        seen = in_sight(self._manager)
        ends = [min(seen.top, max(seen.bottom, y)) for each in options if each.shown for y in each.shown.lrbt[2:]]
        if ends and (point.y <= min(ends) + MARGIN if down > 0 else point.y >= max(ends) - MARGIN):
            self._list.scroll(down)
            for area in options[0].scroll_areas[-1:]:
                _scroll_by(area, 0, down)

    def let_go(self) -> None:
        """Leave the screen as arcade would have it."""
        self._watch_list(None)
        if field := self.field:
            field.deactivate()

    def _watch_list(self, popup: gui.UIWidget | None) -> bool:
        """True if a dropdown's list has just opened or closed."""
        popup = popup if is_dropdown_list(popup) else None
        if popup is (self._list and self._list.widget):
            return False
        if self._list:
            self._list.close()
        self._list = OpenList(self._manager, popup) if popup else None
        return True

    def _groups(self) -> list[UIFocusMixin]:
        return [each for each in self._manager.walk_widgets(layer=None) if isinstance(each, UIFocusMixin)]

    def _named_neighbour(self, widget: gui.UIWidget, step: Step) -> gui.UIWidget | None:
        named = getattr(widget, _NEIGHBOURS[step], None)
        return named if named in self.found.reachable else None

    def _rects_within(self, item: Focusable, depth: int) -> dict[gui.UIWidget, Rect]:
        """The others in the same scroll area. Of an area within that, only what is in sight."""
        outer, left = item.scroll_areas[:depth], item.scroll_areas[depth : depth + 1]
        return {
            each.widget: rect
            for each in self.found.reachable.values()
            if each is not item
            and each.scroll_areas[:depth] == outer
            and not (left and each.scroll_areas[depth : depth + 1] == left)
            and (rect := each.rect if len(each.scroll_areas) == depth else each.shown)
        }

    def _way_back(self, lost: Focusable | None) -> gui.UIWidget | None:
        if lost is None or lost.widget in self.found.covered:
            return None
        opener, self._opener = self._opener, None
        return opener if opener in self.found.reachable else None

    def _successor(self, before: Focusables, lost: Focusable | None) -> gui.UIWidget | None:
        reachable = self.found.reachable
        in_window = self._manager.camera.point_in_view
        rects = {widget: item.rect for widget, item in reachable.items() if item.shown and in_window(item.shown.center)}
        rects = rects or {widget: item.rect for widget, item in reachable.items()}
        if is_dropdown_list(self.found.popup) and self._returns:
            value = getattr(self._returns[-1], "value", None)
            return next((each for each in reachable if getattr(each, "text", None) == value), _top_left(rects))
        if isinstance(self.found.popup, gui.UIMessageBox):
            return _top_left({each: rect for each, rect in rects.items() if each.focus_mode} or rects)
        rebuilt = [item.rect for item in reachable.values()] == [item.rect for item in before.reachable.values()]
        if lost and lost.widget not in self.found.covered and (rebuilt or reachable.keys() & before.reachable):
            return min(reachable, key=lambda each: reachable[each].rect.center.distance(lost.rect.center), default=None)
        return _top_left(rects)

    def _take_arcades_focus(self) -> gui.UIWidget | None:
        """A widget with arcade's own focus would answer to Space, wherever the ring is."""
        widget = next((each for each in self.found.reachable if each.focused), None)
        if widget:
            for group in self._groups():
                group.set_focus(None)
            widget.focused = False
            if isinstance(widget, gui.UIInputText):  # for which arcade's focus means typing
                widget.activate()
        return widget


def press(widget: gui.UIWidget) -> bool:
    """False if it is not a thing to press."""
    if isinstance(widget, gui.UIDropdown):
        press(widget.children[0])
    elif isinstance(widget, gui.UIInputText):
        widget.activate()
    elif isinstance(widget, gui.UIInteractiveWidget):
        x, y = map(round, widget.center)
        button = next(iter(widget.interaction_buttons), MOUSE_BUTTON_LEFT)
        widget.dispatch_event("on_click", gui.UIOnClickEvent(widget, x, y, button, 0))
    else:
        return False
    return True


def is_pressed(widget: gui.UIWidget | None) -> bool:
    """Is the mouse holding it down?"""
    return bool(getattr(widget.children[0] if isinstance(widget, gui.UIDropdown) else widget, "pressed", False))


def dismiss(popup: gui.UIWidget, inside: list[gui.UIWidget], translate: Callable[[str], str]) -> bool:
    """A message box must give an answer, so it closes only if one of its buttons is plainly the way out."""
    if is_dropdown_list(popup):
        popup.hide()  # type: ignore[attr-defined]
        return True
    buttons = [each for each in inside if isinstance(each, gui.UIFlatButton)]
    for word in _WAYS_OUT:
        labels = {_caseless(each) for each in (word, *map(translate, (word, word.lower(), word.upper())))}
        for button in buttons:
            if len(buttons) == 1 or _caseless(button.text) in labels:
                return press(button)
    return False


def _caseless(text: str) -> str:
    return text.strip().upper().casefold()  # by way of capitals, for the Turkish i without a dot


def _tab_order(widgets: Iterable[gui.UIWidget], as_added: bool = False) -> Iterator[gui.UIWidget]:
    """As a page is read, one layout after another. A UIFocusGroup keeps arcade's order."""
    rects = {each: each.rect for each in widgets}
    while first := next(iter(rects), None) if as_added else _top_left(rects):
        del rects[first]
        yield first
        yield from _tab_order(first.children, as_added or isinstance(first, UIFocusMixin))


def _scrolls(widget: gui.UIWidget, step: Step) -> bool:
    """Scroll a widget that has more to show that way."""
    if isinstance(widget, gui.UITextArea) and step.down:
        before = widget.layout.view_y
        widget.layout.view_y = before - step.down * _SCROLL_PIXELS
        widget.trigger_full_render()
        return widget.layout.view_y != before
    return isinstance(widget, UIScrollArea) and _scroll(widget, step) > 0


def _scroll(area: UIScrollArea, step: Step) -> float:
    """How far it went."""
    return _scroll_by(area, step.right * _SCROLL_PIXELS, step.down * _SCROLL_PIXELS)


def _has_more(area: UIScrollArea, step: Step) -> bool:
    """Is more than a margin hidden that way?"""
    right, down = _overflow(area)
    place, overflow = (-area.scroll_y, down) if step.down else (-area.scroll_x, right)
    return (overflow - place if step.down + step.right > 0 else place) >= _SCROLL_PIXELS


def _reveal(item: Focusable) -> None:
    rect: Rect = item.widget.rect
    for area in reversed(item.scroll_areas):
        window, shown = area.content_rect, rect.move(*_canvas_origin(area))
        right = min(max(0, shown.right + MARGIN - window.right), shown.left - MARGIN - window.left)
        down = min(max(0, window.bottom - shown.bottom + MARGIN), window.top - shown.top - MARGIN)
        _scroll_by(area, right, down)
        rect = rect.move(*_canvas_origin(area))


def _overflow(area: UIScrollArea) -> tuple[float, float]:
    return max(0, area.surface.width - area.content_width), max(0, area.surface.height - area.content_height)


def _scroll_by(area: UIScrollArea, right: float, down: float) -> float:
    (wide, tall), x, y = _overflow(area), area.scroll_x, area.scroll_y
    area.scroll_x, area.scroll_y = max(-wide, min(0, x - right)), max(-tall, min(0, y - down))
    return abs(area.scroll_x - x) + abs(area.scroll_y - y)


def _find_focusables(manager: gui.UIManager) -> Focusables:
    reachable: dict[gui.UIWidget, Focusable] = {}
    covered: set[gui.UIWidget] = set()
    popup, trapped = None, None
    for layer in sorted(manager.children):
        for item in _walk(manager.children[layer], Vec2(), None, ()):
            widget = item.widget
            if isinstance(widget, gui.UIMessageBox) or is_dropdown_list(widget):
                popup, trapped = widget, set(manager.walk_widgets(root=widget))
                covered |= reachable.keys()
            elif isinstance(widget, gui.UIMouseFilterMixin) and item.shown:  # what stops a click stops the focus
                covered |= {each for each, under in reachable.items() if item.shown.point_in_rect(under.rect.center)}
            if _takes_focus(widget):
                reachable[widget] = item
                covered |= {widget} if trapped is not None and widget not in trapped else set()
    return Focusables({widget: item for widget, item in reachable.items() if widget not in covered}, covered, popup)


def _canvas_origin(area: UIScrollArea) -> Vec2:
    """Where the corner of its contents lies, among its own siblings."""
    window = area.content_rect
    return Vec2(window.left + area.scroll_x, window.top - area.surface.height - area.scroll_y)


def _walk(
    widgets: Iterable[gui.UIWidget], shift: Vec2, clip: Rect | None, scroll_areas: tuple[UIScrollArea, ...]
) -> Iterator[Focusable]:
    for widget in widgets:
        if not widget.visible or getattr(widget, "disabled", False):
            continue
        rect = widget.rect.move(*shift)
        shown = (clip and rect & clip) if scroll_areas else rect
        yield Focusable(widget, rect, shown if shown and shown.width > 0 < shown.height else None, scroll_areas)
        if isinstance(widget, UIScrollArea):
            inside = shown and shown & widget.content_rect.move(*shift)
            yield from _walk(widget.children, shift + _canvas_origin(widget), inside, (*scroll_areas, widget))
        elif not isinstance(widget, gui.UIDropdown):  # which stands for its button
            yield from _walk(widget.children, shift, clip, scroll_areas)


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


def _top_left(rects: Mapping[T, Rect]) -> T | None:
    """The leftmost of the top row, whose members need not be of one height."""
    top = max(rects.values(), key=lambda rect: rect.top, default=None)
    row = [each for each, rect in rects.items() if top and rect.top > top.y]
    return min(row, key=lambda each: (rects[each].left, -rects[each].top), default=next(iter(rects), None))


def _next_towards(start: Rect, step: Step, rects: Mapping[T, Rect]) -> T | None:
    """The nearest, with a sideways offset counting double. Left and right keep to their row while there is one."""

    def cost(each: T) -> tuple[bool, float, float]:
        across, up = _gaps(start, rects[each])
        ahead, aside = (up, across) if step.down else (across, up)
        return not step.down and aside > 0, ahead + _SIDEWAYS_COST * aside, start.center.distance(rects[each].center)

    return min((each for each, rect in rects.items() if _is_ahead(start, rect, step)), key=cost, default=None)


def _is_level(one: Rect, other: Rect) -> bool:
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

"""Which widget of an arcade.gui screen has the focus, as the player moves it and as widgets come and go."""

from __future__ import annotations

from arcade import gui
from arcade.gui.experimental.focus import UIFocusMixin
from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.gui import geometry, kinds
from floptle_arcade.contexts.gui.survey import Spot, Survey, survey
from floptle_arcade.contexts.steps import Step
from floptle_arcade.devices.gui import is_dropdown_list

_LAYOUTS = 3  # a scroll area takes more than one to come to rest
_NEIGHBOURS = {
    Step(0, -1): "neighbor_up", Step(0, 1): "neighbor_down", Step(-1, 0): "neighbor_left", Step(1, 0): "neighbor_right",
}  # fmt: skip


class Focus:
    def __init__(self, manager: gui.UIManager) -> None:
        self.widget: gui.UIWidget | None = None
        self.seen = Survey({}, set(), None)
        self._manager = manager
        self._returns: list[gui.UIWidget] = []  # where it was when each popup opened
        self._opener: gui.UIWidget | None = None  # where it was when a new panel claimed it, without covering it

    @property
    def spot(self) -> Spot | None:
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
            kinds.reveal(self.spot)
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
        if kinds.uses_up(spot.widget, step):
            return
        for depth in range(len(spot.scrollers), -1, -1):  # a list is gone through before it is left
            start = spot.rect if depth == len(spot.scrollers) else spot.shown or spot.scrollers[0].rect
            if found := geometry.next_towards(start, step, self._rects_within(spot, depth)):
                self.put(found)
                return
            if depth and kinds.has_more(spot.scrollers[depth - 1], step):
                kinds.scroll(spot.scrollers[depth - 1], step)
                return

    def move_along_row(self) -> None:
        """For a slider, which has its own use for left and right."""
        if spot := self.spot:
            rects = self._rects_within(spot, len(spot.scrollers))
            row = {each: rect for each, rect in rects.items() if geometry.is_level(rect, spot.rect)}
            self.put(geometry.next_towards(spot.rect, Step(1, 0), row) or geometry.top_left(row) or spot.widget)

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

    def _rects_within(self, spot: Spot, depth: int) -> dict[gui.UIWidget, Rect]:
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

    def _way_back(self, lost: Spot | None) -> gui.UIWidget | None:
        if lost is None or lost.widget in self.seen.beneath:
            return None
        opener, self._opener = self._opener, None
        return opener if opener in self.seen.spots else None

    def _successor(self, before: Survey, lost: Spot | None) -> gui.UIWidget | None:
        spots = self.seen.spots
        in_window = self._manager.camera.point_in_view
        rects = {widget: spot.rect for widget, spot in spots.items() if spot.shown and in_window(spot.shown.center)}
        rects = rects or {widget: spot.rect for widget, spot in spots.items()}
        if is_dropdown_list(self.seen.popup) and self._returns:
            value = getattr(self._returns[-1], "value", None)
            return next((each for each in spots if getattr(each, "text", None) == value), geometry.top_left(rects))
        if isinstance(self.seen.popup, gui.UIMessageBox):
            return geometry.top_left({each: rect for each, rect in rects.items() if each.focus_mode} or rects)
        rebuilt = [spot.rect for spot in spots.values()] == [spot.rect for spot in before.spots.values()]
        if lost and lost.widget not in self.seen.beneath and (rebuilt or spots.keys() & before.spots):
            return min(spots, key=lambda each: spots[each].rect.center.distance(lost.rect.center), default=None)
        return geometry.top_left(rects)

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

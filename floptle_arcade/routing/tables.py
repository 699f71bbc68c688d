"""Compiles the map, as one player's context stack sees it, into lookup tables. Runs on a switch, never in a pass."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, Press
from floptle_arcade.maps.entries import Action, Entry
from floptle_arcade.maps.sources import WHEEL_SIGNS, WHEELS, Source
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.axis_tables import compile_axis
from floptle_arcade.routing.clock import Clock
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import Bank
from floptle_arcade.routing.lines import AT_REST, Line, Side, bound_sides, is_analog, is_pulled, physical, sides_of
from floptle_arcade.routing.parts import ActionTarget, Control, Gate, Reach, Route, Target, Threshold
from floptle_arcade.routing.pulls import PullFeed
from floptle_arcade.routing.styles import STYLES, Counting, Styled

Bound = Sequence[tuple[Entry, Sequence[AnyBinding]]]  # each entry, with the bindings that one player has for it

_RELEASE_SHARE = 0.8
_SMALLEST_THRESHOLD = 1e-6  # a threshold of 0 must not hold a control that is at rest


class Tables:
    """One player's tables. State that must outlive a switch is taken over from the `previous` tables."""

    def __init__(
        self, values: Mapping[Line, float], banks: tuple[Bank, Bank], clock: Clock, previous: Tables | None = None
    ) -> None:
        self.reaches: dict[Line, Reach] = {}
        self.controls: dict[Side, Control] = {}
        self.thresholds: dict[tuple[Side, float], Threshold] = {}
        self.routes: dict[object, Route] = {}
        self.actions: dict[str, ActionTarget] = {}
        self.axes: dict[str, AxisState] = {}
        self.styled: dict[tuple[str, Press, object], Styled] = {}
        self.values, self.banks, self.clock = values, banks, clock
        self._old = previous or self
        self.slots: Sequence[int] = ()

    def compile(
        self,
        mine: Bound,
        slots: Sequence[int],
        live: Mapping[str, Owner],
        switched: Collection[str],
        answers: Collection[Side],
    ) -> None:
        """`answers` are the controls that went down for a rebind prompt, and are down still."""
        self.slots = slots
        for entry, bindings in mine:
            for binding in bindings:
                self._claim(entry.name, binding, live.get(entry.name))
        for side in answers:
            if physical(side) in self.controls:
                self._threshold(side, AT_REST)
        for entry, bindings in mine:
            if isinstance(entry, Action) and entry.name in live:
                self._action(entry, bindings, live[entry.name], entry.name in switched)
        doubled = {control for _, press, control in self.styled if press is Press.DOUBLE}
        for (_, _, counted), styled in self.styled.items():
            if isinstance(styled, Counting):
                styled.beside_double = counted in doubled
        for control in self.controls.values():
            self._rank_chords(control)
        for entry, bindings in mine:
            if not isinstance(entry, Action) and entry.name in live:
                old = self._old.axes.get(entry.name)
                old = old.after_switch() if old and entry.name in switched else old
                self.axes[entry.name] = compile_axis(self, entry, bindings, live[entry.name], old)
        for line, reach in self.reaches.items():
            if len(reach.controls) == 1 and not is_analog(line) and not reach.axes:
                (control,) = reach.controls
                if control.thresholds == reach.thresholds and not any(route.modifiers for route in control.routes):
                    reach.plain = control
        self._old = self

    def reach(self, line: Line) -> Reach:
        if line not in self.reaches:
            self.reaches[line] = Reach()
        return self.reaches[line]

    def control(self, side: Side) -> Control:
        key = physical(side)
        if key not in self.controls:
            old = self._old.controls.get(key)
            self.controls[key] = Control(heard=old.heard, served=old.served) if old else Control()
            if old and old.served:  # the press must still be able to end, whoever listens now
                for threshold in old.thresholds:
                    if threshold.down:
                        self._threshold(threshold.side, threshold.on)
        return self.controls[key]

    def _threshold(self, side: Side, on: float = 0.5) -> Threshold:
        line, sign = side
        on = max(on, _SMALLEST_THRESHOLD) if is_analog(line) else 0.5
        control = self.control(side)
        if (side, on) not in self.thresholds:
            down = self.values.get(line, 0.0) * sign >= on
            threshold = self._old.thresholds.get((side, on)) or Threshold(line, sign, on, on * _RELEASE_SHARE, down)
            self.thresholds[side, on] = threshold
            control.thresholds.append(threshold)
            self.reach(line).thresholds.append(threshold)
            self.reach(line).controls[control] = None
        return self.thresholds[side, on]

    def gate(self, sources: Sequence[Source]) -> Gate:
        return tuple(tuple(self._threshold(side) for side in sides_of(source, self.slots)) for source in sources)

    def _claim(self, name: str, binding: AnyBinding, owner: Owner | None) -> None:
        """A control belongs to the highest live name that binds it. Chords and gated wheels take it only while held."""
        sides = bound_sides(binding, self.slots)
        gated_wheel = isinstance(binding, Analog) and binding.gate and sides and sides[0].line in WHEELS
        only_while_held = gated_wheel or (isinstance(binding, Binding) and binding.modifiers)
        if not isinstance(binding, Binding):
            self.gate(binding.requires)
        for side in sides:
            if binding.parts:  # followed even while the name is dead, so that the order of presses is kept
                self._threshold(side)
            control = self.control(side)
            if control.bound[-1:] != [name]:
                control.bound.append(name)
            if owner and not only_while_held and (control.claimant is None or owner.rank > control.claimant.rank):
                control.claimant = owner

    def may_read(self, side: Side, owner: Owner) -> bool:
        claimant = self.control(side).claimant
        return claimant is None or owner.rank >= claimant.rank

    def add_routes(
        self, name: str, owner: Owner, binding: Binding, target: Target, resumes: bool, only: Sequence[Side] = ()
    ) -> list[Route]:
        on = 1.0 if binding.source in WHEEL_SIGNS else binding.threshold
        modifiers = self.gate(binding.modifiers)
        added = []
        for side in only or sides_of(binding.source, self.slots):
            if not self.may_read(side, owner):
                continue
            threshold, control = self._threshold(side, on), self.control(side)
            key = (target, threshold, binding.modifiers)
            if key not in self.routes:
                self.routes[key] = route = Route(name, owner, threshold, target, target.is_action, resumes, modifiers)
                control.routes.append(route)
                for group in modifiers:
                    for modifier in group:
                        self.reach(modifier.line).controls[control] = None
                added.append(route)
        return added

    def _action(self, action: Action, bindings: Sequence[AnyBinding], owner: Owner, switched: bool) -> None:
        target = self._old.actions.get(action.name) or ActionTarget(action.name, self.banks)
        self.actions[action.name] = target
        pulled: list[Route] = []
        for binding in bindings:
            assert isinstance(binding, Binding)
            if binding.press is Press.HOLD:
                routes = self.add_routes(action.name, owner, binding, target, action.resume)
                pulled += [route for route in routes if is_pulled(route.threshold.line)]
                continue
            for side in sides_of(binding.source, self.slots):
                if self.may_read(side, owner):
                    styled = self._styled(action.name, binding, side, switched)
                    styled.routes += self.add_routes(action.name, owner, binding, styled, action.resume, [side])
        if pulled:
            axis = self.axes[action.name] = AxisState(action.name, False, self.banks)
            axis.feeds[bindings[0], None, None] = PullFeed(self.values, pulled)
            for route in pulled:
                self.reach(route.threshold.line).axes[axis] = None

    def _styled(self, name: str, binding: Binding, side: Side, switched: bool) -> Styled:
        """An action's toggles are one toggle, and so are its turbos. The rest count one control's presses."""
        kind = STYLES[binding.press]
        key = (name, binding.press, (physical(side), binding.modifiers) if issubclass(kind, Counting) else None)
        if key not in self.styled:
            old = None if switched else self._old.styled.get(key)
            self.styled[key] = old or kind(self.actions[name], self.clock)
            self.styled[key].routes = []
        return self.styled[key]

    def _rank_chords(self, control: Control) -> None:
        if chords := [route for route in control.routes if route.modifiers]:
            for route in control.routes:
                route.silencers = tuple(chord for chord in chords if _silences(chord, route))

    def chords_over(self, side: Side, owner: Owner) -> tuple[Route, ...]:
        return tuple(route for route in self.control(side).routes if route.modifiers and route.owner.rank >= owner.rank)


def _silences(chord: Route, other: Route) -> bool:
    if chord.owner.rank != other.owner.rank:
        return chord.owner.rank > other.owner.rank
    held = {threshold for group in chord.modifiers for threshold in group}
    return len(chord.modifiers) > len(other.modifiers) and all(held.intersection(group) for group in other.modifiers)

"""Compiles the map, as one player's context stack sees it, into lookup tables. Runs on a switch, never in a pass."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, Press
from floptle_arcade.maps.entries import Action
from floptle_arcade.maps.sources import WHEEL_SIGNS, WHEELS, Source
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.axis_tables import compile_axis
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.lines import AT_REST, Line, Side, bound_sides, is_analog, is_pulled, physical, sides_of
from floptle_arcade.routing.parts import ActionTarget, Control, Gate, Reach, Route, Target, Threshold
from floptle_arcade.routing.plans import Plan
from floptle_arcade.routing.pulls import PullFeed
from floptle_arcade.routing.shared_parts import Mark, SharedParts
from floptle_arcade.routing.styles import STYLES, Counting, Styled

_RELEASE_SHARE = 0.8
_SMALLEST_THRESHOLD = 1e-6  # a threshold of 0 must not hold a control that is at rest

StyleKey = tuple[str, Press, object]


class Tables:
    """One player's tables. Compiling them looks at no state, so they serve again whenever their plan comes back.

    `held` are the thresholds that are down on a control which has served someone. `answers` are the controls that went
    down for a rebind prompt, and are down still. Those presses must be able to end, whoever listens now.
    """

    def __init__(
        self, shared: SharedParts, plan: Plan, held: Sequence[Mark] = (), answers: Collection[Side] = ()
    ) -> None:
        self.reaches: dict[Line, Reach] = {}
        self.controls: dict[Side, Control] = {}
        self.thresholds: dict[Mark, Threshold] = {}
        self.routes: dict[object, Route] = {}
        self.actions: dict[str, ActionTarget] = {}
        self.axes: dict[str, AxisState] = {}
        self.styled: dict[StyleKey, Styled] = {}
        self.values, self.banks, self.clock = shared.values, shared.banks, shared.clock
        self.plan, self.slots, self.held, self.answers = plan, plan.slots, held, answers
        self._shared, self._is_new = shared, True
        self._style_routes: dict[StyleKey, list[Route]] = {}
        self._key_routes: dict[object, list[Route]] = {}
        self._pulls: dict[str, tuple[AnyBinding, list[Route]]] = {}
        live = plan.ownership.live
        self._live_axes = [
            (entry, bindings) for entry, bindings in plan.bound if not isinstance(entry, Action) and entry.name in live
        ]
        for entry, bindings in plan.bound:
            for binding in bindings:
                self._claim(entry.name, binding, live.get(entry.name))
        for side in answers:
            if physical(side) in self.controls:
                self._threshold(side, AT_REST)
        for entry, bindings in plan.bound:
            if isinstance(entry, Action) and entry.name in live:
                self._action(entry, bindings, live[entry.name])
        for control in self.controls.values():
            self._rank_chords(control)

    def take_over(self, old: Tables, switched: Collection[str]) -> None:
        """Take the state that outlives a switch from the `old` tables, which may be these. The rest starts afresh."""
        self._take_styles(old.styled, switched)
        self._take_axes(old.axes, switched)
        if self._is_new:  # only now are the axes joined to their lines
            self._is_new = False
            self._find_plain()
        for mark, threshold in self.thresholds.items():
            if mark not in old.thresholds:
                threshold.start_at(self.values.get(threshold.line, 0.0))
        for side, control in self.controls.items():
            before = old.controls.get(side)
            control.heard, control.served = (before.heard, before.served) if before else (set(), None)

    def _find_plain(self) -> None:
        for line, reach in self.reaches.items():
            if len(reach.controls) == 1 and not is_analog(line) and not reach.axes:
                (control,) = reach.controls
                if control.thresholds == reach.thresholds and not any(route.modifiers for route in control.routes):
                    reach.plain = control

    def _take_styles(self, old: Mapping[StyleKey, Styled], switched: Collection[str]) -> None:
        self.styled = {}
        doubled = {control for _, press, control in self._style_routes if press is Press.DOUBLE}
        for key, routes in self._style_routes.items():
            name, press, counted = key
            kept = None if name in switched else old.get(key)
            styled = self.styled[key] = kept or STYLES[press](self.actions[name], self.clock)
            styled.routes = routes
            if isinstance(styled, Counting):
                styled.beside_double = counted in doubled
            for route in routes:
                route.target = styled

    def _take_axes(self, old: Mapping[str, AxisState], switched: Collection[str]) -> None:
        self.axes = {}
        for reach in self.reaches.values():
            reach.axes.clear()
        for control in self.controls.values():
            control.meters.clear()
        for name, (binding, routes) in self._pulls.items():
            axis = self.axes[name] = AxisState(name, False, self.banks)
            axis.feeds[binding, None, None] = PullFeed(self.values, routes)
            for route in routes:
                self.reach(route.threshold.line).axes[axis] = None
        for entry, bindings in self._live_axes:
            before = old.get(entry.name)
            before = before.after_switch() if before and entry.name in switched else before
            self.axes[entry.name] = compile_axis(self, entry, bindings, self.plan.ownership.live[entry.name], before)

    def reach(self, line: Line) -> Reach:
        if line not in self.reaches:
            self.reaches[line] = Reach()
        return self.reaches[line]

    def control(self, side: Side) -> Control:
        key = physical(side)
        if key not in self.controls:
            self.controls[key] = Control()
            for mark in self.held:
                if physical(mark[0]) == key:
                    self._threshold(*mark)
        return self.controls[key]

    def _threshold(self, side: Side, on: float = 0.5) -> Threshold:
        line, sign = side
        on = max(on, _SMALLEST_THRESHOLD) if is_analog(line) else 0.5
        control = self.control(side)
        if (side, on) not in self.thresholds:
            new = Threshold(line, sign, on, on * _RELEASE_SHARE)
            threshold = self.thresholds[side, on] = self._shared.thresholds.setdefault((side, on), new)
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

    def _add_routes(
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
                route = Route(name, owner, threshold, target, target.is_action, resumes, binding.modifiers, modifiers)
                self.routes[key] = route
                control.routes.append(route)
                for group in modifiers:
                    for modifier in group:
                        self.reach(modifier.line).controls[control] = None
                added.append(route)
        return added

    def join_key(self, name: str, place: object, owner: Owner, source: Source, key: Target) -> None:
        """Lead a source to the `key` that is now at this `place` in an axis."""
        if (name, place) not in self._key_routes:
            self._key_routes[name, place] = self._add_routes(name, owner, Binding(source), key, resumes=True)
            for route in self._key_routes[name, place]:
                route.silencers = self.chords_over(route.threshold.side, owner)
        for route in self._key_routes[name, place]:
            route.target = key

    def _action(self, action: Action, bindings: Sequence[AnyBinding], owner: Owner) -> None:
        name = action.name
        target = self.actions[name] = self._shared.actions.setdefault(name, ActionTarget(name, self.banks))
        pulled: list[Route] = []
        for binding in bindings:
            assert isinstance(binding, Binding)
            if binding.press is Press.HOLD:
                routes = self._add_routes(name, owner, binding, target, action.resume)
                pulled += [route for route in routes if is_pulled(route.threshold.line)]
                continue
            for side in sides_of(binding.source, self.slots):
                if self.may_read(side, owner):
                    self._style(action, owner, binding, side)
        if pulled:
            self._pulls[name] = (bindings[0], pulled)

    def _style(self, action: Action, owner: Owner, binding: Binding, side: Side) -> None:
        """An action's toggles are one toggle, and so are its turbos. The rest count one control's presses."""
        kind = STYLES[binding.press]
        key = (action.name, binding.press, (physical(side), binding.modifiers) if issubclass(kind, Counting) else None)
        styled = self.styled.setdefault(key, kind(self.actions[action.name], self.clock))
        routes = self._add_routes(action.name, owner, binding, styled, action.resume, [side])
        self._style_routes.setdefault(key, []).extend(routes)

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

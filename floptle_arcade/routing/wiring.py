"""Compiles the map, as one player's context stack sees it, into lookup tables. Runs on a switch, never in a pass."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from floptle_arcade.maps.bindings import (
    PARTS,
    Analog,
    AnyBinding,
    Binding,
    VirtualStick,
    serves,
    sources_of,
)
from floptle_arcade.maps.entries import Action, Entry
from floptle_arcade.maps.sources import (
    WHEEL_SIGNS,
    WHEELS,
    Source,
)
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.axis_wiring import virtual_sides, wire_axis
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import Bank
from floptle_arcade.routing.lines import AT_REST, Line, Side, is_analog, physical, sides_of
from floptle_arcade.routing.parts import ActionTarget, Control, Gate, Level, Route, Target, Wire

_PROMPT = Owner("rebind prompt", 0, -1)
_RELEASE_SHARE = 0.8
_SMALLEST_THRESHOLD = 1e-6  # a threshold of 0 must not hold a control that is at rest


class Wiring:
    """One player's tables. State that must outlive a switch is taken over from the `previous` wiring."""

    def __init__(self, values: Mapping[Line, float], banks: tuple[Bank, Bank], previous: Wiring | None = None) -> None:
        self.wires: dict[Line, Wire] = {}
        self.controls: dict[Side, Control] = {}
        self.levels: dict[tuple[Side, float], Level] = {}
        self.routes: dict[object, Route] = {}
        self.actions: dict[str, ActionTarget] = {}
        self.axes: dict[str, AxisState] = {}
        self.values, self.banks = values, banks
        self._old = previous or self
        self.slots: Sequence[int] = ()

    def compile(
        self,
        entries: Collection[Entry],
        player: int,
        slots: Sequence[int],
        live: Mapping[str, Owner],
        switched: Collection[str],
        swallowed: Collection[Line],
    ) -> None:
        self.slots = slots
        served = [(entry, [each for each in entry.bindings if serves(each, player)]) for entry in entries]
        for entry, bindings in served:
            for binding in bindings:
                self._claim(entry.name, binding, live.get(entry.name))
        for line in swallowed:  # the rest of a pull that answered a rebind prompt is the prompt's too
            side = (line, 1 if self.values[line] > 0 else -1)
            if control := self.controls.get(physical(side)):
                self._level(side, AT_REST)
                control.served = control.served or _PROMPT
        for entry, bindings in served:
            if isinstance(entry, Action) and entry.name in live:
                self._action(entry, bindings, live[entry.name])
        for control in self.controls.values():
            self._rank_chords(control)
        for entry, bindings in served:
            if not isinstance(entry, Action) and entry.name in live:
                old = self._old.axes.get(entry.name)
                old = old.after_switch() if old and entry.name in switched else old
                self.axes[entry.name] = wire_axis(self, entry, bindings, live[entry.name], old)
        for line, wire in self.wires.items():
            if len(wire.controls) == 1 and not is_analog(line) and not wire.axes:
                (control,) = wire.controls
                if control.levels == wire.levels and not any(route.modifiers for route in control.routes):
                    wire.plain = control
        self._old = self

    def wire(self, line: Line) -> Wire:
        if line not in self.wires:
            self.wires[line] = Wire()
        return self.wires[line]

    def control(self, side: Side) -> Control:
        key = physical(side)
        if key not in self.controls:
            old = self._old.controls.get(key)
            self.controls[key] = Control(heard=old.heard, served=old.served) if old else Control()
            if old and old.served:  # the press must still be able to end, whoever listens now
                for level in old.levels:
                    if level.down:
                        self._level((level.line, level.sign), level.on)
        return self.controls[key]

    def _level(self, side: Side, threshold: float = 0.5) -> Level:
        line, sign = side
        on = max(threshold, _SMALLEST_THRESHOLD) if is_analog(line) else 0.5
        control = self.control(side)
        if (side, on) not in self.levels:
            down = self.values.get(line, 0.0) * sign >= on
            level = self._old.levels.get((side, on)) or Level(line, sign, on, on * _RELEASE_SHARE, down)
            self.levels[side, on] = level
            control.levels.append(level)
            self.wire(line).levels.append(level)
            self.wire(line).controls[control] = None
        return self.levels[side, on]

    def gate(self, sources: Sequence[Source]) -> Gate:
        return tuple(tuple(self._level(side) for side in sides_of(source, self.slots)) for source in sources)

    def _claim(self, name: str, binding: AnyBinding, owner: Owner | None) -> None:
        """A control belongs to the highest live name that binds it. Chords and gated wheels take it only while held."""
        if isinstance(binding, VirtualStick):
            sides = [side for component in virtual_sides(binding) for side in component]
        else:
            sides = [side for source in sources_of(binding) for side in sides_of(source, self.slots)]
        gated_wheel = isinstance(binding, Analog) and binding.gate and sides and sides[0][0] in WHEELS
        only_while_held = gated_wheel or (isinstance(binding, Binding) and binding.modifiers)
        self.gate(getattr(binding, "gate", ()))
        for side in sides:
            if type(binding) in PARTS:  # followed even while the name is dead, so that the order of presses is kept
                self._level(side)
            control = self.control(side)
            if control.bound[-1:] != [name]:
                control.bound.append(name)
            if owner and not only_while_held and (control.holder is None or owner.rank > control.holder.rank):
                control.holder = owner

    def may_read(self, side: Side, owner: Owner) -> bool:
        holder = self.control(side).holder
        return holder is None or owner.rank >= holder.rank

    def add_routes(self, name: str, owner: Owner, binding: Binding, target: Target, resumes: bool) -> list[Route]:
        threshold = 1.0 if binding.source in WHEEL_SIGNS else binding.threshold
        modifiers = self.gate(binding.modifiers)
        added = []
        for side in sides_of(binding.source, self.slots):
            if not self.may_read(side, owner):
                continue
            level, control = self._level(side, threshold), self.control(side)
            key = (target, level, binding.modifiers)
            if key not in self.routes:
                self.routes[key] = route = Route(
                    name, owner, level, target, isinstance(target, ActionTarget), resumes, modifiers
                )
                control.routes.append(route)
                for group in modifiers:
                    for modifier in group:
                        self.wire(modifier.line).controls[control] = None
                added.append(route)
        return added

    def _action(self, action: Action, bindings: Sequence[AnyBinding], owner: Owner) -> None:
        target = self._old.actions.get(action.name) or ActionTarget(action.name, self.banks)
        self.actions[action.name] = target
        for binding in bindings:
            assert isinstance(binding, Binding)
            self.add_routes(action.name, owner, binding, target, action.resume)

    def _rank_chords(self, control: Control) -> None:
        if chords := [route for route in control.routes if route.modifiers]:
            for route in control.routes:
                route.silencers = tuple(chord for chord in chords if _silences(chord, route))

    def chords_over(self, side: Side, owner: Owner) -> tuple[Route, ...]:
        return tuple(route for route in self.control(side).routes if route.modifiers and route.owner.rank >= owner.rank)


def _silences(chord: Route, other: Route) -> bool:
    if chord.owner.rank != other.owner.rank:
        return chord.owner.rank > other.owner.rank
    held = {level for group in chord.modifiers for level in group}
    return len(chord.modifiers) > len(other.modifiers) and all(held.intersection(group) for group in other.modifiers)

"""Carries what a player did to an entry over to another version of it, binding by binding and field by field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import AnyBinding, Binding, changed
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.labels import is_on_pad, is_virtual

_CONTROL = ("source", "modifiers", "id", "x", "y")  # together, these fields name one control


def carried(was: Entry, now: Entry, changed_for: int, new: Entry, players: int) -> Entry:
    """`new`, with the changes that made `now` of `was` in a map of `changed_for` players."""
    bindings: Sequence[AnyBinding]
    if (was.bindings, changed_for) == (new.bindings, players):
        bindings = now.bindings
    else:
        theirs = [served(new, player) for player in range(1, players + 1)]
        own = [
            _carried_for(_unseated(was, player), _unseated(now, player), each) if player <= changed_for else each
            for player, each in enumerate(theirs, 1)
        ]
        bindings = new.bindings if own == theirs else _joined(own)
    smoothed = not isinstance(was, Action) and not isinstance(now, Action) and was.smoothing != now.smoothing
    tuning = {"smoothing": now.smoothing} if smoothed and not isinstance(now, Action) else {}
    return changed(new, bindings=bindings, **tuning)  # type: ignore[no-any-return]


def with_changed_fields(was: Any, now: Any, new: Any) -> Any:
    """`new`, with the fields in which `now` differs from `was`."""
    names = [field.name for field in attrs.fields(type(now))]
    differing = {name for name in names if getattr(was, name) != getattr(now, name)}
    if differing.intersection(_CONTROL):
        differing |= set(names).intersection(_CONTROL)
    try:
        return changed(new, **{name: getattr(now, name) for name in differing})
    except MapError:  # such as the mouse's threshold on a trigger
        return now


def _unseated(entry: Entry, player: int) -> list[AnyBinding]:
    return [changed(binding, player=None) for binding in served(entry, player)]


def _carried_for(was: list[AnyBinding], now: list[AnyBinding], new: list[AnyBinding]) -> list[AnyBinding]:
    if was == now:
        return new
    became, came_from = _pairs(was, now, across_devices=True), _pairs(new, was, across_devices=False)
    placed: list[tuple[int | None, AnyBinding]] = []  # each with its index in `now`
    for index, binding in enumerate(new):
        if (old := came_from.get(index)) is None:
            placed.append((None, _styled(binding, was, now)))
        elif old in became:
            placed.append((became[old], with_changed_fields(was[old], now[became[old]], binding)))
    # The game's own controls, however tuned, are the game's to remove. Those that the player chose are not.
    given = {at for old, at in became.items() if _control(was[old]) == _control(now[at])}
    chosen = set(range(len(now))) - given
    placed += [(at, now[at]) for at in sorted(chosen - {at for at, _ in placed})]
    order = [became[old] for old in sorted(became)] + sorted(set(range(len(now))) - set(became.values()))
    if order != sorted(order) or was == [changed(binding, player=None) for binding in new]:
        placed.sort(key=lambda each: len(now) if each[0] is None else each[0])
    taken = [_control(binding) for at, binding in placed if at in chosen]
    known = [_control(binding) for binding in now]
    return [
        binding
        for at, binding in placed
        if _control(binding) not in taken or (at is not None and _control(binding) == known[at]) or at in chosen
    ]


def _styled(binding: AnyBinding, was: list[AnyBinding], now: list[AnyBinding]) -> AnyBinding:
    """A player who made an action a toggle wants its new button to toggle too."""
    before, after = ({each.press for each in some if isinstance(each, Binding)} for some in (was, now))
    if isinstance(binding, Binding) and before == {binding.press} and len(after) == 1:
        return attrs.evolve(binding, press=after.pop())
    return binding


def _control(binding: AnyBinding) -> object:
    return type(binding), binding.parts, [getattr(binding, name, None) for name in _CONTROL]


def _pairs(first: list[AnyBinding], second: list[AnyBinding], across_devices: bool) -> dict[int, int]:
    """Which of `second` is each of `first`, changed or not. Bindings have no names, so the most alike are paired."""
    candidates = []
    for left, one in enumerate(first):
        for right, other in enumerate(second):
            same_device = (is_on_pad(one), is_virtual(one)) == (is_on_pad(other), is_virtual(other))
            shared = len(set(one.sources) & set(other.sources))
            if type(one) is type(other) and (same_device or shared or (across_devices and left == right)):
                equal = changed(one, player=None) == changed(other, player=None)
                likeness = (equal, _control(one) == _control(other), shared, same_device, -abs(left - right))
                candidates.append((likeness, left, right))
    pairs: dict[int, int] = {}
    for _, left, right in sorted(candidates, key=lambda each: each[0], reverse=True):
        if left not in pairs and right not in pairs.values():
            pairs[left] = right
    return pairs


def _joined(own: list[list[AnyBinding]]) -> list[AnyBinding]:
    """One list that gives each player theirs, in order. What they all have stays one binding."""
    own, joined = [list(each) for each in own], []
    while any(own):
        heads = {player: each[0] for player, each in enumerate(own, 1) if each}
        alone = [player for player, head in heads.items() if head.player or not all(head in each for each in own)]
        if not alone and len(set(heads.values())) == 1:
            joined.append(heads[1])
            own = [each[1:] for each in own]
        else:
            joined += [changed(own[player - 1].pop(0), player=player) for player in alone or [1]]
    return joined

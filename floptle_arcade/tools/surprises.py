"""Press styles, `always` actions and labels that load, but cannot work or would surprise a player."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from floptle_arcade.maps.bindings import AnyBinding, Binding, Press, serves, take_turns
from floptle_arcade.maps.entries import Action, Entry
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.keys import MODIFIER_OF, Key
from floptle_arcade.maps.labels import words
from floptle_arcade.maps.sources import WHEEL_SIGNS, MouseAxis
from floptle_arcade.maps.stock_names import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.rebinding.conflicts import live_together
from floptle_arcade.routing.contexts import ConsumeMode, Context
from floptle_arcade.routing.lines import bound_sides, physical

Surprise = tuple[str, str, Entry]  # a finding's code, its message, and the entry that it is about

_TIMED = (Press.TAP, Press.LONG, Press.DOUBLE)
_SCREENS = {"menus": MENU_NAMES, "dialogue": DIALOGUE_NAMES}


def find(input_map: InputMap, contexts: Iterable[Iterable[str]]) -> Iterator[Surprise]:
    """`contexts` has the names that each of the game's own contexts lists."""
    for action in input_map.actions:
        for binding in action.bindings:
            if problem := _press_problem(action, binding):
                yield "press-style", f"{action.name!r} has {binding.press.value} on {binding}, {problem}", action
    yield from _conflicts(input_map, contexts)
    yield from _shared_labels(input_map)


def _press_problem(action: Action, binding: Binding) -> str | None:
    if binding.source in WHEEL_SIGNS or isinstance(binding.source, MouseAxis):
        if binding.press is Press.LONG:
            return "which only taps, so it never goes down. Bind a key or a button."
        if binding.press is Press.TURBO:
            return "which only taps, so it never repeats. Use Hold, or bind a key or a button."
    if binding.press is Press.TOGGLE and any(action.name in names for names in _SCREENS.values()):
        return "so a menu or a dialogue can miss every second press. Use Hold."
    if binding.press is Press.TURBO and action.name in MENU_NAMES:
        return "so one slow press acts in a menu several times. Use Hold."
    return None


def _conflicts(input_map: InputMap, listings: Iterable[Iterable[str]]) -> Iterator[Surprise]:
    """Plain bindings often share a control on purpose, so only `always` and the timed styles are looked at."""
    contexts = [Context("listed", 1, list(names)) for names in (*_SCREENS.values(), *listings)]
    contexts.append(Context("play", 0, ["Pause"], mode=ConsumeMode.PASSTHROUGH))
    users: dict[object, list[tuple[Entry, AnyBinding]]] = defaultdict(list)
    for entry in entries_of(input_map):
        for each in entry.bindings:
            for control in _controls(each, input_map.players):
                users[control].append((entry, each))
    told: set[frozenset[str]] = set()
    for action in sorted(input_map.actions, key=lambda action: not action.always):
        for binding in (each for each in action.bindings if action.always or each.press in _TIMED):
            for other, theirs in (user for each in _controls(binding, input_map.players) for user in users[each]):
                pair = frozenset((action.name, other.name))
                if other is action or pair in told or take_turns(binding, theirs):
                    continue
                if action.always or (isinstance(other, Action) and live_together(action.name, other.name, contexts)):
                    told.add(pair)
                    yield "conflict", _conflict_message(action, binding, other), action
                    break  # one for each binding is enough to act on


def _controls(binding: AnyBinding, players: int) -> list[object]:
    held = frozenset(MODIFIER_OF.get(each, each) if isinstance(each, Key) else each for each in binding.requires)
    slots = [player for player in range(1, players + 1) if serves(binding, player)]
    return [(physical(side), held) for side in bound_sides(binding, slots)]


def _conflict_message(action: Action, binding: Binding, other: Entry) -> str:
    if not action.always:
        return (
            f"{action.name!r} has {binding.press.value} on {binding}, and the same press also sets off {other.name!r}. "
            "Give each a different one of Tap, Long and Double, or another control."
        )
    where = next((f" in {screen}" for screen, names in _SCREENS.items() if other.name in names), "")
    return (
        f"{action.name!r} is always heard, so it takes {binding} from {other.name!r}{where}. "
        "Give it a chord, or another control."
    )


def _shared_labels(input_map: InputMap) -> Iterator[Surprise]:
    seen: dict[object, Entry] = {}
    for entry in entries_of(input_map):
        title = entry.label or words(entry.name)
        first = seen.setdefault((entry.group, title), entry)
        if first is not entry and (entry.label or first.label):
            message = f"Players read both {first.name!r} and {entry.name!r} as {title!r}. Change a label or a group."
            yield "same-label", message, entry

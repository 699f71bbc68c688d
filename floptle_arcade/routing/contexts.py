"""Contexts: the stock ones, the stack, and who owns each name under it."""

from __future__ import annotations

import sys
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Enum

import attrs

from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action, Axis2


class ConsumeMode(Enum):
    """What a context leaves for those below it."""

    CONSUME = "Consume"  # everything below reads neutral
    PASSTHROUGH = "Passthrough"  # takes only the controls that its own names bind


def _names(values: Iterable[str]) -> tuple[str, ...]:
    return checks.listed(values)


@attrs.frozen
class Context:
    """A layer of input. It owns the names in `enabled`, unless a higher context lists them too."""

    name: str = attrs.field(validator=checks.text)
    priority: int = attrs.field(default=0, validator=checks.number())
    enabled: tuple[str, ...] = attrs.field(default=(), converter=_names, validator=checks.each(checks.text))
    mode: ConsumeMode = attrs.field(default=ConsumeMode.CONSUME, validator=checks.instance(ConsumeMode))
    player: int | None = attrs.field(default=None, validator=checks.player)


# The names that the stock menus and dialogue read, each with its kind.
MENU_NAMES = {"Navigate": Axis2, "Confirm": Action, "Cancel": Action, "Pause": Action}
DIALOGUE_NAMES = {"Advance": Action, "Skip": Action, "Navigate": Axis2}

GAMEPLAY = Context("gameplay", 0, mode=ConsumeMode.PASSTHROUGH)  # it lists nothing, so a game's own names just work
DIALOGUE = Context("dialogue", 100, tuple(DIALOGUE_NAMES))
MENU = Context("menu", 200, tuple(MENU_NAMES))


class ContextStack:
    """The contexts in force, as `system.contexts`. Iterating gives the highest first."""

    def __init__(self, check: Callable[[Context], None], changed: Callable[[], None]) -> None:
        self._check = check
        self._changed = changed
        self._lowest_first: list[Context] = []

    def push(self, context: Context) -> None:
        """Add a context, or replace the one with the same name and player."""
        if not isinstance(context, Context):
            raise TypeError(f'push() takes a Context, such as Context("menu", enabled=["Confirm"]), not {context!r}.')
        self._check(context)
        stack = [*self._without(context.name, context.player), context]
        self._lowest_first = sorted(stack, key=lambda each: each.priority)
        self._changed()

    def pop(self, name: str, player: int | None = None) -> bool:
        """Remove a context. False if it was not there."""
        if not isinstance(name, str):
            raise TypeError(f'pop() takes a context\'s name, such as "menu", not {name!r}.')
        rest = self._without(name, player)
        if len(rest) == len(self._lowest_first):
            return False
        self._lowest_first = rest
        self._changed()
        return True

    def __iter__(self) -> Iterator[Context]:
        return reversed(self._lowest_first)

    def __len__(self) -> int:
        return len(self._lowest_first)

    def __contains__(self, name: object) -> bool:
        return any(name in (context, context.name) for context in self._lowest_first)

    def _without(self, name: str, player: int | None) -> list[Context]:
        return [each for each in self._lowest_first if (each.name, each.player) != (name, player)]


@attrs.frozen
class Owner:
    """A context's identity, and its height in one player's stack. The height may change while the owner does not."""

    name: str | None
    player: int | None
    rank: int = attrs.field(eq=False)


UNLISTED = Owner(None, None, 0)
ALWAYS = Owner("always", 0, sys.maxsize)


@attrs.frozen
class Ownership:
    """One player's view of the stack."""

    live: dict[str, Owner] = attrs.Factory(dict)
    visible: dict[str, frozenset[str]] = attrs.Factory(dict)  # for each unblocked context, the names its readers see
    always: frozenset[str] = frozenset()  # what every reader sees, blocked or not
    blocker: str | None = None  # the highest Consume context
    silent: bool = False  # nothing is live: a rebind prompt is waiting, or the map no longer has this player

    @property
    def world(self) -> frozenset[str]:
        """What a reader below every context sees."""
        return frozenset(name for name, owner in self.live.items() if owner is UNLISTED) | self.always

    def blocks(self, context: str | None) -> bool:
        """Is a reader within this context cut off? One with no context counts as below them all."""
        return self.silent or (self.blocker is not None if context is None else context not in self.visible)

    def lost_to(self, new: Ownership) -> set[str]:
        """The live names that would die or change owner."""
        before, after = self.live, new.live
        changed = {name for name in before.keys() & after.keys() if before[name] is not after[name]}
        return before.keys() - after.keys() | {name for name in changed if before[name] != after[name]}


def ownership(stack: Iterable[Context], player: int, names: Collection[str], always: frozenset[str]) -> Ownership:
    """Who owns each of the enabled `names`, given the stack from its top down."""
    contexts = [context for context in stack if context.player in (None, player)]
    live: dict[str, Owner] = {}
    layers: list[Owner] = []
    blocker = None
    for depth, context in enumerate(contexts):
        layers.append(owner := Owner(context.name, context.player, len(contexts) - depth))
        live = {name: owner for name in context.enabled if name in names} | live
        if context.mode is ConsumeMode.CONSUME:
            blocker = context.name
            break
    else:
        live = dict.fromkeys(names, UNLISTED) | live
    live |= dict.fromkeys(sorted(always), ALWAYS)
    visible = {
        str(layer.name): frozenset(name for name, owner in live.items() if owner.rank <= layer.rank) | always
        for layer in reversed(layers)
    }
    return Ownership(live, visible, always, blocker)


class Holders:
    """Counts who holds each context, so that it is popped only when its last holder leaves."""

    def __init__(self, stack: ContextStack) -> None:
        self._stack = stack
        self._held: dict[tuple[str, int | None], dict[object, Context]] = {}

    def hold(self, holder: object, context: Context) -> None:
        key = (context.name, context.player)
        holders = self._held.get(key) or OrderedDict()  # a dict is slow to find its last item after many deletions
        if context not in self._stack:
            self._stack.push(context)
        elif not holders:
            holders = OrderedDict({None: context})  # the game pushed it by hand, and will pop it by hand
        self._held[key] = holders
        holders[holder] = context

    def let_go(self, holder: object, context: Context) -> None:
        key = (context.name, context.player)
        holders = self._held[key]
        del holders[holder]
        if not holders:
            self._stack.pop(*key)
        elif (latest := next(reversed(holders.values()))) != context and context in self._stack:
            self._stack.push(latest)
        if holders.keys() <= {None}:
            del self._held[key]

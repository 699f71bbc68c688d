"""Counts who holds each context, so that it is popped only when its last holder leaves."""

from __future__ import annotations

from collections import OrderedDict

from floptle_arcade.routing.contexts import Context, ContextStack


class Holders:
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

"""The tree's life cycle: entering, leaving, pausing, and the contexts that come and go with nodes."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from floptle_arcade.nodes.tree.holders import Holders
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode, watch_settings
from floptle_arcade.routing.contexts import Context
from floptle_arcade.system import InputSystem

_CALLBACKS = ("on_fixed_update", "on_input", "on_update", "on_late_update", "on_draw", "on_pad_event", "_node_update")


@attrs.define(eq=False)
class Stay:
    """One stay of a node in a shown tree. Lists hold this, so a node that left, even to return, is skipped."""

    node: InputNode
    running: bool = False
    present: bool = True
    leaving: bool = False
    mode: ProcessMode = ProcessMode.PAUSABLE
    held: list[Context] = attrs.Factory(list)
    # Copies of what lists are built from: a game that spawns nodes rebuilds those every frame.
    priority: int = 0
    screen_space: bool = False
    drawn: bool = True
    _callbacks: dict[str, Callable[..., Any]] | None = None

    def callbacks(self) -> dict[str, Callable[..., Any]]:
        """Those that the node defines."""
        if self._callbacks is None:
            found = {name: getattr(self.node, name) for name in _CALLBACKS}
            self._callbacks = {
                name: each
                for name, each in found.items()
                if getattr(each, "__func__", None) is not vars(InputNode)[name]
            }
        return self._callbacks


class Tree:
    def __init__(self, root: InputNode, system: InputSystem, size: Callable[[], tuple[int, int]]) -> None:
        self.root = root
        self.system = system
        self.size = size
        self.paused_by: set[object] = set()
        self.caches: dict[object, Any] = {}  # whatever is derived from the tree's shape; emptied when that changes
        self.passes_running = 0
        self.doomed: list[InputNode] = []
        self.modals: list[InputNode] = []  # open widgets, oldest first
        self.modal_turns: dict[int, int] = {}  # for each player, the last frame in which a widget had their input
        self._holders = Holders(system)
        self.adopt(root)

    def stays(self) -> list[Stay]:
        stays: list[Stay] | None = self.caches.get("stays")
        if stays is None:
            stays = self.caches["stays"] = [stay for node in self.root._node.walk() if (stay := node._node.stay)]
        return stays

    def is_shown(self) -> bool:
        stay = self.root._node.stay
        return stay is not None and not stay.leaving

    def pause(self, reason: object, paused: bool) -> None:
        was_paused = bool(self.paused_by)
        (self.paused_by.add if paused else self.paused_by.discard)(reason)
        if bool(self.paused_by) != was_paused:
            for stay in self.stays():
                self._decide_running(stay)

    def adopt(self, top: InputNode) -> None:
        for node in top._node.walk():
            node._node.tree = self
            vars(node).pop("input", None)
        stay = top.parent._node.stay if top.parent is not None else None
        if stay and not stay.leaving:
            self.enter(top)

    def enter(self, top: InputNode) -> None:
        """If a callback raises, the nodes leave again, and hold no context."""
        with self.running_a_pass():
            try:
                self._enter(top)
                self._ready(top)
            except BaseException:
                self.exit(top)
                raise

    def exit(self, node: InputNode) -> None:
        """Every node leaves, even if a callback raises."""
        stay = node._node.stay
        if stay is None or stay.leaving:
            return
        stay.leaving = True
        with contextlib.ExitStack() as steps:  # run last to first
            steps.callback(self._end, stay)
            steps.callback(node.on_exit_tree)
            for child in node.children:
                steps.callback(self.exit, child)

    def refresh(self, top: InputNode) -> None:
        """A setting of this node has changed."""
        self.caches = {}
        for node in top._node.walk():
            vars(node).pop("input", None)
            if stay := node._node.stay:
                self._apply_settings(stay)

    @contextlib.contextmanager
    def running_a_pass(self) -> Iterator[None]:
        self.passes_running += 1
        try:
            yield
        finally:
            self.passes_running -= 1
            while self.doomed and not self.passes_running:
                self.doomed.pop(0)._node.free()

    def _enter(self, node: InputNode) -> None:
        watch_settings(type(node))  # a class attribute may have been assigned since the class was made
        stay = node._node.stay = Stay(node)
        self.caches = {}
        vars(node).pop("input", None)
        self._apply_settings(stay)
        node._node_entered()
        node.on_enter_tree()
        for child in node.children:
            if stay.present and child.parent is node and child._node.stay is None:
                self._enter(child)

    def _ready(self, node: InputNode) -> None:
        for child in node.children:
            self._ready(child)
        if node._node.stay and not node._node.ready:
            node._node.ready = True
            node.on_ready()

    def _end(self, stay: Stay) -> None:
        node = stay.node
        stay.running = stay.present = False
        node._node.stay = None
        self.caches = {}
        vars(node).pop("input", None)
        self.modals = [modal for modal in self.modals if modal is not node]
        self.pause(stay, False)
        node._node_left()
        self._hold(stay, [])

    def _apply_settings(self, stay: Stay) -> None:
        node = stay.node
        self.system._seat(node.player_number)
        if not isinstance(node.process_mode, ProcessMode):
            raise TypeError(
                f"process_mode must be a ProcessMode, such as ProcessMode.ALWAYS, not {node.process_mode!r}."
            )
        above = node.parent._node.stay if node.parent is not None else None
        inherited = above.mode if above else ProcessMode.PAUSABLE
        stay.mode = inherited if node.process_mode is ProcessMode.INHERIT else node.process_mode
        stay.priority, stay.screen_space, stay.drawn = (
            node.process_priority,
            bool(node.screen_space),
            node.drawn_by_tree,
        )
        stay._callbacks = None
        self._decide_running(stay)
        self._hold(stay, node._node.contexts())

    def _decide_running(self, stay: Stay) -> None:
        wanted = ProcessMode.WHEN_PAUSED if self.paused_by else ProcessMode.PAUSABLE
        was_running = stay.running
        stay.running = stay.node is self.root or stay.mode in (wanted, ProcessMode.ALWAYS)
        if was_running and not stay.running:
            stay.node._node_stopped()

    def _hold(self, stay: Stay, contexts: list[Context]) -> None:
        """The new ones first, so that nothing below hears input in between."""
        for context in contexts:
            if context not in stay.held:
                self._holders.hold((stay, context), context)
                stay.held.append(context)
        for context in [each for each in stay.held if each not in contexts]:
            stay.held.remove(context)
            self._holders.let_go((stay, context), context)

"""The tree's life cycle: entering, leaving, pausing, and the contexts that come and go with nodes."""

from __future__ import annotations

import contextlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import attrs
from pyglet.math import Vec2

from floptle_arcade.intake.queue import Intake
from floptle_arcade.intake.stage import Stage
from floptle_arcade.nodes.tree.areas import Areas
from floptle_arcade.nodes.tree.driving import review_handover
from floptle_arcade.nodes.tree.lineup import Lineup
from floptle_arcade.nodes.tree.node import InputEvent, InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode, is_chosen, watch_settings
from floptle_arcade.nodes.tree.state import NodeState, state_of
from floptle_arcade.routing.contexts import Context

if TYPE_CHECKING:
    from arcade.camera import Projector

    from floptle_arcade.nodes.tree.root import Root

T = TypeVar("T")

_CALLBACKS = ("on_fixed_update", "on_input", "on_update", "on_late_update", "on_draw", "on_pad_event", "_node_update")


@attrs.define(eq=False)
class Stay:
    """One stay of a node in a shown tree. Lists hold this, so a node that left, even to return, is skipped."""

    state: NodeState
    node: InputNode
    path: tuple[int, ...]  # the birth of each node from the root down to it, which sorts in tree order
    running: bool = False
    present: bool = True
    leaving: bool = False
    has_exited: bool = False  # its on_exit_tree has been called
    mode: ProcessMode = ProcessMode.PAUSABLE
    held: list[Context] = attrs.Factory(list)
    # Copies of what lists are built from.
    priority: int = 0
    screen_space: bool = False
    drawn: bool = True
    area: int | None = None  # the player to whose part of a split screen it keeps
    draw: Callable[[], object] | None = None  # a stock node's stand-in for its on_draw
    _callbacks: dict[str, Callable[..., Any]] | None = None

    def forget_callbacks(self) -> None:
        self._callbacks = None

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


Call = tuple[Stay, Callable[..., Any]]
Calls = list[Call]


class Tree:
    def __init__(self, root: Root, intake: Intake, has_window: bool) -> None:
        self.root = state_of(root)
        self.system, self.engine, self.size = intake.system, intake.engine, intake.size
        self.has_window = has_window
        self.delivery, self.cursor = intake.delivery, intake.delivery.cursor
        self.areas = Areas(intake.size, self.root)
        self.stage = Stage()
        self.paused_by: set[object] = set()
        self.caches: dict[object, Any] = {}  # whatever is derived from the tree's shape; emptied when that changes
        self._lineups: dict[object, Lineup[Any]] = {}
        self.passes_running = 0
        self.parts: dict[object, Any] = {}  # what the stock nodes of one tree share
        self.doomed: OrderedDict[NodeState, None] = OrderedDict()  # a queue that is quick to search
        self.in_a_tick = False
        self.left_between_ticks: list[NodeState] = []  # predicted nodes that may be owed a release
        self.before_draw: dict[NodeState, Callable[[], None]] = {}  # of cameras that have had no update yet
        self._view, self.intake = root, intake
        self.adopt(self.root)

    def stays(self) -> list[Stay]:
        stays: list[Stay] | None = self.caches.get("stays")
        if stays is None:
            stays = self.caches["stays"] = [state.stay for state in self.root.walk() if state.stay]
        return stays

    def lineup(self, name: object, entry: Callable[[Stay], tuple[float, T] | None]) -> list[T]:
        """The items of the Lineup of this name, which the first call makes."""
        if name not in self._lineups:
            self._lineups[name] = Lineup(entry, self.stays())
        return self._lineups[name].items()

    def is_shown(self) -> bool:
        return self.root.stay is not None and not self.root.stay.leaving

    def in_world(self, position: Vec2, camera: Projector | None = None) -> Vec2:
        camera = camera or self.areas.camera_at(position) or self._view.world_camera
        return position if camera is None else Vec2(*camera.unproject(position)[:2])

    def shows_world_at(self, position: Vec2) -> bool:
        return self.areas.shows(position, self._view.world_camera)

    def place_cameras(self) -> None:
        for place in self.before_draw.values():
            place()

    def pause(self, reason: object, paused: bool) -> None:
        was_paused = bool(self.paused_by)
        (self.paused_by.add if paused else self.paused_by.discard)(reason)
        if bool(self.paused_by) != was_paused:
            for stay in self.stays():
                self._decide_running(stay)

    def adopt(self, top: NodeState) -> None:
        for state in top.walk():
            state.tree = self
            if state.drive:
                state.drive.driver.sit(self.engine)
            state.forget_reader()
        if top.parent and top.parent.stay and not top.parent.stay.leaving:
            self.enter(top)

    def enter(self, top: NodeState) -> None:
        """If a callback raises, the nodes leave again, and hold no context."""
        self._catch_up(top)
        place = top.place()
        with self.running_a_pass():
            try:
                self._enter(top)
                self._ready(top)
            except BaseException:
                if top.place() == place:
                    self.exit(top)
                raise

    def exit(self, state: NodeState) -> None:
        """Every node leaves, even if a callback raises. One that is leaving already has gone when this returns."""
        stay = state.stay
        if stay and not state.children and not self.intake.timed:  # the usual case, and an ExitStack is slow
            stay.leaving = True
            try:
                self._call_exit(stay)
            finally:
                self._end(stay)
        elif stay:
            with contextlib.ExitStack() as steps:
                steps.callback(self._leave, stay, steps)
                self._catch_up(state)

    def cut_holds(self, state: NodeState) -> None:
        """Give `on_input` every release that it is owed, as an interruption."""
        with contextlib.ExitStack() as steps:
            for action in reversed(state.heard_down):
                steps.callback(self._cut, state, action)

    def release_for_leaving(self, state: NodeState) -> None:
        """A game that loads its state removes predicted nodes too, and that must change nothing in the simulation."""
        if not state.heard_down or (state.predicted and self.engine.heard.just_loaded):
            return
        may_roll_back = self.engine.online.is_on or self.engine.heard.was_saved
        if state.predicted and may_roll_back and not (self.in_a_tick and self.is_shown()):
            self.left_between_ticks.append(state)
        else:
            self.cut_holds(state)

    def refresh(self, top: NodeState) -> None:
        """A setting of this node has changed."""
        self.caches = {}
        self.areas.review()
        for state in top.walk():
            state.forget_reader()
            if state.stay:
                self._changed(state)
                self._apply_settings(state.stay)
                review_handover(state)

    @contextlib.contextmanager
    def running_a_pass(self) -> Iterator[None]:
        self.passes_running += 1
        try:
            yield
        finally:
            self.passes_running -= 1
            if self.doomed and not self.passes_running:
                self._free_doomed()

    def _free_doomed(self) -> None:
        """All of them, even if one raises. It counts as a pass, or each on_exit_tree that adds a node would recurse."""
        self.passes_running += 1
        try:
            with contextlib.ExitStack() as steps:
                steps.callback(self._free_next, steps)
        finally:
            self.passes_running -= 1

    def _free_next(self, steps: contextlib.ExitStack) -> None:
        if self.doomed:
            steps.callback(self._free_next, steps)
            self.doomed.popitem(last=False)[0].free()

    def _cut(self, state: NodeState, action: str) -> None:
        if (player := state.heard_down.pop(action, None)) is None:
            return
        online = self.engine.online
        before, online.in_predicted_node = online.in_predicted_node, online.in_predicted_node or state.predicted
        try:
            state.node.on_input(InputEvent(action, player, pressed=False, interrupted=True))
        finally:
            online.in_predicted_node = before

    def _catch_up(self, top: NodeState) -> None:
        """The switch would do this too, but with the nodes half in the tree."""
        if self.intake.timed and any(state.node.input_context or state.pushed for state in top.walk()):
            self.engine.catch_up()

    def _changed(self, state: NodeState) -> None:
        self.caches = {}
        for lineup in self._lineups.values():
            lineup.review(state)

    # These three do not recurse, since Python's stack is not as deep as a tree may be.
    def _enter(self, top: NodeState) -> None:
        stay = self._begin(top, top.parent.stay if top.parent else None)
        waiting = [(stay, child) for child in reversed(top.children)]
        while waiting:
            above, state = waiting.pop()
            if above.present and state.parent is above.state and state.stay is None:
                stay = self._begin(state, above)
                waiting += [(stay, child) for child in reversed(state.children)]

    def _ready(self, top: NodeState) -> None:
        waiting = [(top, False)]
        while waiting:
            state, children_done = waiting.pop()
            if not children_done:
                waiting += [(state, True), *((child, False) for child in reversed(state.children))]
            elif state.stay and not state.ready:
                state.ready = True
                state.node.on_ready()

    def _leave(self, stay: Stay, steps: contextlib.ExitStack) -> None:
        """The steps run last to first, and a child's step adds its own.

        A callback may remove a node that is leaving, to put it elsewhere. So each step does its work only once.
        """
        if stay.present:
            stay.leaving = True
            steps.callback(self._end, stay)
            steps.callback(self._call_exit, stay)
            for child in stay.state.children:
                if child.stay:
                    steps.callback(self._leave, child.stay, steps)

    def _call_exit(self, stay: Stay) -> None:
        try:
            try:
                if stay.present:
                    self.release_for_leaving(stay.state)
            finally:
                if stay.present:
                    stay.state.hooks.leaving()
        finally:
            if not stay.has_exited:
                stay.has_exited = True
                stay.node.on_exit_tree()

    def _begin(self, state: NodeState, above: Stay | None) -> Stay:
        watch_settings(type(state.node))  # a class attribute may have been assigned since the class was made
        stay = state.stay = Stay(state, state.node, (*above.path, state.birth) if above else ())
        self._changed(state)
        state.forget_reader()
        if state.drive:
            state.drive.entered()
        self._apply_settings(stay)
        state.hooks.entered()
        self._changed(state)  # a stock node's hook may have read a list, and then changed what that is built from
        state.node.on_enter_tree()
        return stay

    def _end(self, stay: Stay) -> None:
        if not stay.present:
            return
        state = stay.state
        stay.running = stay.present = False
        state.stay = None
        self._changed(state)
        state.forget_reader()
        review_handover(state)
        if state.drive:
            state.drive.left()
        try:
            try:
                self.pause(stay, False)
            finally:
                state.hooks.left()
        finally:
            self._hold(stay, [])

    def _apply_settings(self, stay: Stay) -> None:
        node = stay.node
        self.engine.seat(node.player_number)
        if self.areas.cameras and "player_number" in vars(node):
            self.areas.review(node.player_number)
        if not isinstance(node.process_mode, ProcessMode):
            raise TypeError(
                f"process_mode must be a ProcessMode, such as ProcessMode.ALWAYS, not {node.process_mode!r}."
            )
        above = stay.state.parent and stay.state.parent.stay
        inherited = above.mode if above else ProcessMode.PAUSABLE
        stay.mode = inherited if node.process_mode is ProcessMode.INHERIT else node.process_mode
        stay.priority, stay.screen_space = node.process_priority, bool(node.screen_space)
        stay.area = node.player_number if stay.screen_space and is_chosen(node, "player_number") else None
        stay.drawn = node.drawn_by_tree
        stay.forget_callbacks()
        self._decide_running(stay)
        self._hold(stay, stay.state.contexts())

    def _decide_running(self, stay: Stay) -> None:
        wanted = ProcessMode.WHEN_PAUSED if self.paused_by else ProcessMode.PAUSABLE
        was_running = stay.running
        stay.running = stay.state is self.root or stay.mode in (wanted, ProcessMode.ALWAYS)
        if was_running and not stay.running:
            stay.state.hooks.stopped()

    def _hold(self, stay: Stay, contexts: list[Context]) -> None:
        """The new ones first, so that nothing below hears input in between."""
        for context in contexts:
            if context not in stay.held:
                self.engine.catch_up()  # its callbacks may raise, which must not be halfway through the push
            if context not in stay.held and stay.present:
                self.engine.holders.hold((stay, context), context)
                stay.held.append(context)
        for context in [each for each in stay.held if each not in contexts]:
            stay.held.remove(context)
            self.engine.holders.let_go((stay, context), context)

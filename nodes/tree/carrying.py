"""A node with a `local_position` or a `local_angle` is carried by its nearest ancestor that has a position.

arcade does not say when a sprite moves, and its `position` must stay in the world's coordinates. So the carried nodes
are put in their places again: all of them between the steps of a pass and before a draw, which `settle` does, and each
one before its own callbacks. Mostly nothing has moved since the last time, and one comparison finds that out.

A node takes its carrier's mirroring along with its angle, but never its size, which in arcade is how art is fitted.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from typing import Any

import arcade

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree import visibility
from floptle_arcade.nodes.tree.tree import NodeState, Tree, TreeEntry

Pose = tuple[float, float, float, float, float]  # x, y, the angle, and the scale in x and in y

_ORIGIN: Pose = (0.0, 0.0, 0.0, 1.0, 1.0)
_UNMIRRORED = (False, False)
_RADIANS = math.pi / 180


def added(state: NodeState) -> None:
    _read_local(state)
    if state.local or state.children:
        _carry_family(state)


def changed(state: NodeState) -> None:
    """The game has assigned `local_position` or `local_angle`."""
    if _read_local(state):
        state.settings_changed()
    _carry_family(state)


def carry_lineage(state: NodeState) -> None:
    for each in reversed(list(state.lineage())):
        if each.node._node_is_polled:
            _read_local(each)
        if each.local:
            _carry(each)


def settle(tree: Tree) -> None:
    """Ask for the settings that the game works out, and put every carried node in its place."""
    tree.cached(_Settler).settle()


def place_of(node: Any) -> tuple[float, float]:
    """For a stock node that has an `x` and a `y`. They follow while it is carried."""
    if node.local_position is not None and hasattr(node, "position"):
        node.x, node.y = node.position
    return node.x, node.y


def follows_the_world(entry: TreeEntry) -> bool:
    """Is it in `screen_space`, and carried from the world, itself or through an ancestor?"""
    return entry.is_carried and any(
        each.local and each.tree_entry and _crosses(each.tree_entry, carrier_from(each.parent))
        for each in entry.state.lineage()
    )


def world_pose(state: NodeState) -> Pose:
    """Where its carrier puts it, before any camera. What is not carried is left at the origin's."""
    if state.parent:
        carry_lineage(state)
    offset, turn = state.local or (None, None)
    x, y, angle, scale_x, scale_y = pose_of(carrier_from(state.parent))
    across, up = (0, 0) if offset is None else (offset[0] * scale_x, offset[1] * scale_y)
    x, y = _turned(across, up, angle, x, y)
    flips = [-1.0 if each else 1.0 for each in state.mirror]
    return x, y, angle + (turn or 0) * flips[0] * flips[1], flips[0], flips[1]


def keep_pose(state: NodeState, pose: Pose, parent: NodeState) -> None:
    """Give the node what keeps it in this pose, once it is that parent's child."""
    if not state.local or not state.node._node_keeps_pose:
        return
    carry_lineage(parent)
    node: Any = state.node
    (offset, turn), (x, y, angle, scale_x, scale_y) = state.local, pose_of(carrier_from(parent))
    if offset is not None:
        across, up = _turned(pose[0] - x, pose[1] - y, -angle, 0, 0)
        _assign(node, "local_position", (across / scale_x if scale_x else 0, up / scale_y if scale_y else 0))
    if turn is not None:
        _assign(node, "local_angle", (pose[2] - angle) * (-1 if (scale_x < 0) != (scale_y < 0) else 1))
        if isinstance(node, arcade.BasicSprite):
            state.own_scale = (node.scale_x * math.copysign(1, scale_x), node.scale_y * math.copysign(1, scale_y))
            state.mirror = (scale_x < 0, scale_y < 0)


class _Settler:
    """It lasts until the tree changes."""

    def __init__(self, tree: Tree) -> None:
        entries = sorted(tree.unsettled, key=operator.attrgetter("path"))
        self._polled = [entry for entry in entries if entry.node._node_is_polled]
        self._states = [entry.state for entry in entries]
        involved: dict[NodeState, None] = {}  # any of them may yet be given a position
        for state in self._states:
            for each in state.lineage():
                involved[each] = None
                if each is not state and isinstance(each.node, arcade.BasicSprite):
                    break
        self._sprites = [each.node for each in involved if isinstance(each.node, arcade.BasicSprite)]
        self._others = [each for each in involved if not isinstance(each.node, arcade.BasicSprite)]
        self._follows_cameras = any(entry.screen_space for entry in entries)
        self._seen: list[list[object]] = []

    def settle(self) -> None:
        for entry in self._polled:
            _poll(entry)
        if (
            self._polled
            or self._follows_cameras
            or not (self._seen and all(map(operator.eq, self._look(), self._seen)))
        ):
            for state in self._states:
                _carry(state)
            self._seen = list(self._look())

    def _look(self) -> Iterator[list[object]]:
        """A sprite's properties are several times slower than what they give."""
        yield [sprite._position for sprite in self._sprites]
        yield [sprite._angle for sprite in self._sprites]
        yield [sprite._scale for sprite in self._sprites]
        yield list(map(_plain_pose, self._others))


def _poll(entry: TreeEntry) -> None:
    state, node = entry.state, entry.node
    visibility.review(state)
    _read_local(state)
    above = state.parent.tree_entry if state.parent else None
    if (node.z_index + (above.z if above else 0), bool(node.y_sort_enabled)) != (entry.z, entry.sorts_by_y):
        state.home().reorder(state)


def _read_local(state: NodeState) -> bool:
    """True if it has begun or ceased to be carried."""
    was, offset, turn = state.local, state.node.local_position, state.node.local_angle
    state.local = None if offset is None and turn is None else (offset, turn)
    if turn is None and not isinstance(state.node, arcade.BasicSprite):  # which stays flipped, and must remember that
        state.mirror = _UNMIRRORED
    return (was is None) != (state.local is None)


def _assign(node: Any, name: str, value: object) -> None:
    if getattr(getattr(type(node), name), "fset", True):  # or else the game works it out
        setattr(node, name, value)


def _carry_family(top: NodeState) -> None:
    if top.parent and top.local:
        carry_lineage(top)
    for state in top.walk():
        if state.local and state is not top:
            _carry(state)


def carrier_from(parent: NodeState | None) -> NodeState | None:
    """This node or its nearest ancestor that has a position."""
    while parent and not hasattr(parent.node, "position"):
        parent = parent.parent
    return parent


def pose_of(state: NodeState | None) -> Pose:
    if state is None:
        return _ORIGIN
    node: Any = state.node
    scale = getattr(node, "scale", 1)
    try:
        x, y, *_ = node.position
        scale_x, scale_y = (scale, scale) if isinstance(scale, (int, float)) else scale
    except (TypeError, ValueError):
        raise TypeError(
            f"This {type(node).__name__} carries a node, so its position must be two numbers, and its scale one or "
            f"two. They are {brief(node.position)} and {brief(scale)}."
        ) from None
    if state.mirror != _UNMIRRORED and not isinstance(node, arcade.BasicSprite):  # a sprite's scale has it
        scale_x, scale_y = -scale_x if state.mirror[0] else scale_x, -scale_y if state.mirror[1] else scale_y
    return x, y, getattr(node, "angle", 0.0), scale_x, scale_y


def _plain_pose(state: NodeState) -> object:
    return pose_of(state) if hasattr(state.node, "position") else getattr(state.node, "angle", None)


def _turned(across: float, up: float, angle: float, x: float, y: float) -> tuple[float, float]:
    """An offset, turned clockwise and added to a place."""
    sin, cos = math.sin(angle * _RADIANS), math.cos(angle * _RADIANS)
    return x + across * cos + up * sin, y - across * sin + up * cos


def _carry(state: NodeState) -> None:
    carrier, node = state.parent, state.node
    if carrier is None or state.local is None:
        return
    offset, turn = state.local
    if isinstance(sprite := carrier.node, arcade.BasicSprite):
        (x, y), angle, (scale_x, scale_y) = sprite._position, sprite._angle, sprite._scale
    else:
        x, y, angle, scale_x, scale_y = pose_of(carrier := carrier_from(carrier))
    if offset is not None:
        across, up, radians = offset[0] * scale_x, offset[1] * scale_y, angle * _RADIANS
        sin, cos = math.sin(radians), math.cos(radians)
        place = x + across * cos + up * sin, y - across * sin + up * cos  # `_turned`, and a call is a tenth of the time
        entry = state.tree_entry
        if entry and entry.screen_space and _crosses(entry, carrier):
            place = _on_screen(place, entry)
        node.position = place  # type: ignore[attr-defined]
    if turn is not None:
        if scale_x < 0 or scale_y < 0 or state.mirror != _UNMIRRORED:
            turn = _mirror(state, (scale_x < 0, scale_y < 0), turn)
        else:
            state.own_scale = getattr(node, "_scale", None)
        node.angle = angle + turn  # type: ignore[attr-defined]


def _mirror(state: NodeState, mirror: tuple[bool, bool], turn: float) -> float:
    """Flip a sprite from the way that it faced while its carrier was not mirrored. Gives the turn as it then goes."""
    state.mirror = mirror
    if isinstance(node := state.node, arcade.BasicSprite):
        own = state.own_scale = state.own_scale or node.scale
        x, y = (
            math.copysign(size, -way if flip else way) for size, way, flip in zip(node.scale, own, mirror, strict=True)
        )
        node.scale = x, y
    return -turn if mirror[0] != mirror[1] else turn


def _crosses(entry: TreeEntry, carrier: NodeState | None) -> bool:
    return bool(entry.screen_space and carrier and carrier.tree_entry and not carrier.tree_entry.screen_space)


def _on_screen(place: tuple[float, float], entry: TreeEntry) -> tuple[float, float]:
    """So that a prompt stays over the chest that carries it. One that is no player's is drawn in each area."""
    tree = entry.state.home()
    if own := tree.areas.camera_of(entry.area) or tree.drawn_camera:
        x, y = own.project(place) - own.viewport.bottom_left
    else:
        showing = (each for each in tree.areas.cameras if each.viewport.point_in_rect(each.project(place)))
        camera = next(showing, tree.camera_of(None))
        x, y = camera.project(place) if camera else place
    return x, y

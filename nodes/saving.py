"""Saves a game's objects as they are, and later puts each one back in place, so that references to them stay true.

It runs for every tick of a Match. So it goes in waves, and takes all the objects of a class at once, in Python's
built-in loops. Each `_Aspect` knows one side of an object: its attributes, its items, or what arcade keeps in a sprite.
The same aspects name the parts of an object, which is how states are compared (comparing.py).

What is not the game's state is only referred to: textures, sounds, functions, and the nodes of a tree.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import array
import copy
import functools
import itertools
import logging
import numbers
import operator
import random
import types
import zlib
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from enum import Enum
from pathlib import PurePath
from typing import Any

import arcade

from floptle_arcade.nodes.signals import Signal
from floptle_arcade.nodes.tree.node import InputNode

PLAIN = (int, float, complex, str, bytes, Enum, type(None))
MISSING: Any = type("Missing", (), {"__repr__": lambda self: "missing"})()

_REFERRED_TO = (
    *PLAIN, numbers.Number, type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, PurePath,
    logging.Logger, types.MappingProxyType, type(MISSING),
)  # fmt: skip
_LIBRARIES = ("arcade", "pyglet", "PIL", "pytiled_parser", "floptle_arcade")
_WITH_STATE = ("arcade.scene", "arcade.physics_engines", "arcade.pymunk_", "arcade.particles", "floptle_arcade.demos")
_CONTAINERS = (
    object,
    list,
    tuple,
    dict,
    set,
    frozenset,
    deque,
    bytearray,
    array.array,
    functools.partial,
    types.SimpleNamespace,
)
_FEWEST_TILES = 50
_chain = itertools.chain.from_iterable


class UnsaveableError(TypeError):
    """It keeps its state where Python cannot reach."""

    def __init__(self, kind: type) -> None:
        super().__init__(f"a {kind.__name__}")


class _Aspect:
    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        """One record for each."""
        return objects

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None: ...

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        """What they refer to, which may have a state too."""
        return ()

    def parts(self, record: Any) -> dict[str, object]:
        """What is compared, each under its step of a path, such as ".x" or "[0]"."""
        return {}


class _Attributes(_Aspect):
    def __init__(self, kind: type) -> None:
        self.left_alone: set[str] = set()  # not looked into, since a `save_state` sees to them
        self._signals = [name for base in kind.__mro__ for name, each in vars(base).items() if type(each) is Signal]

    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        for name in self._signals:  # each is made when it is first used, and a rollback must not drop its listeners
            deque(map(operator.attrgetter(name), objects), 0)
        return [each.__dict__.copy() for each in objects]

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for each, record in zip(objects, records, strict=True):
            attributes = each.__dict__
            attributes.clear()
            attributes |= record

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        if self.left_alone:
            return (value for record in records for name, value in record.items() if name not in self.left_alone)
        return _chain(map(dict.values, records))

    def parts(self, record: Any) -> dict[str, object]:
        return {f".{name}": value for name, value in record.items() if name not in self.left_alone}


class _Slots(_Aspect):
    def __init__(self, slots: Sequence[types.MemberDescriptorType]) -> None:
        self._slots = slots

    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return [[getattr(each, slot.__name__, MISSING) for slot in self._slots] for each in objects]

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for each, record in zip(objects, records, strict=True):
            for slot, value in zip(self._slots, record, strict=True):
                slot.__set__(each, value)
                if value is MISSING:
                    slot.__delete__(each)

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return _chain(records)

    def parts(self, record: Any) -> dict[str, object]:
        return {f".{slot.__name__}": value for slot, value in zip(self._slots, record, strict=True)}


class _Items(_Aspect):
    """Of a tuple or a frozenset, which cannot change."""

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return _chain(records)

    def parts(self, record: Any) -> dict[str, object]:
        if isinstance(record, set | frozenset):
            return {f"{{{each!r}}}": True for each in record if _is_plain(each)} | {".__len__()": len(record)}
        if hasattr(record, "_fields"):
            return {f".{name}": each for name, each in zip(record._fields, record, strict=True)}
        return {f"[{index}]": each for index, each in enumerate(record)}


class _ChangingItems(_Items):
    def __init__(self, copier: Callable[[Any], Any], filler: str) -> None:
        self._copier, self._filler = copier, filler

    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return list(map(self._copier, objects))

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for each, record in zip(objects, records, strict=True):
            each.clear()
            getattr(each, self._filler)(record)


class _Entries(_ChangingItems):
    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return itertools.chain(_chain(records), _chain(map(dict.values, records)))

    def parts(self, record: Any) -> dict[str, object]:
        keys = (repr(key) if _is_plain(key) else f"key {index}" for index, key in enumerate(record))
        return {f"[{key}]": each for key, each in zip(keys, record.values(), strict=True)}


class _Array(_Aspect):
    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return list(map(copy.copy, objects))

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for each, record in zip(objects, records, strict=True):
            each[:] = record

    def parts(self, record: Any) -> dict[str, object]:
        return {"": record.tolist() if hasattr(record, "tolist") else list(record)}


class _ThroughMethods(_Aspect):
    """An object that says for itself what its state is."""

    def __init__(self, getter: str, setter: str, describe: Callable[[Any], dict[str, object]]) -> None:
        self._get, self._setter, self._describe = operator.methodcaller(getter), setter, describe

    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return list(map(self._get, objects))

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for each, record in zip(objects, records, strict=True):
            getattr(each, self._setter)(record)

    def parts(self, record: Any) -> dict[str, object]:
        return self._describe(record)


class _OwnState(_ThroughMethods):
    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return records  # the game may have returned a list that it goes on changing


class _LeadsTo(_Aspect):
    """It does not change, but holds what does."""

    def __init__(self, held: Callable[[Any], Iterable[object]]) -> None:
        self._held = held

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return _chain(map(self._held, objects))


class _SpriteFields(_Aspect):
    """arcade's setters are slow, and most of a sprite is as it was. So only what differs is set."""

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        now = self.take(objects)
        for sprite, record, before in zip(objects, records, now, strict=True) if now != records else ():
            if record != before:
                self._put_one(sprite, record)

    def _put_one(self, sprite: Any, record: Any) -> None: ...


class _SpritePlace(_Aspect):
    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return [each._position for each in objects]

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        deque(map(vars(arcade.BasicSprite)["position"].fset, objects, records), 0)

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return dict.fromkeys([sprites for each in objects for sprites in each.sprite_lists])

    def parts(self, record: Any) -> dict[str, object]:
        return {".center_x": record[0], ".center_y": record[1]}


class _SpriteLook(_SpriteFields):
    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return [
            (s._angle, s._scale, s._width, s._height, s._depth, s._color, s._visible, s._texture, s._hit_box)
            for s in objects
        ]

    def parts(self, record: Any) -> dict[str, object]:
        """Its colour and its texture are for show."""
        return {".angle": record[0], ".scale_x": record[1][0], ".scale_y": record[1][1]}

    def _put_one(self, sprite: Any, record: Any) -> None:
        sprite._angle, sprite._scale, sprite._width, sprite._height, sprite._depth = record[:5]
        sprite._color, sprite._visible, sprite._texture, sprite._hit_box = record[5:]
        box = sprite._hit_box
        box.position, box.scale = sprite._position, sprite._scale
        if hasattr(box, "angle"):
            box.angle = sprite._angle
        sprite.update_spatial_hash()
        for sprites in sprite.sprite_lists:
            sprites._update_all(sprite)


class _SpriteMotion(_SpriteFields):
    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return [(each._velocity, each.change_angle, each.cur_texture_index, each._properties) for each in objects]

    def _put_one(self, sprite: Any, record: Any) -> None:
        sprite._velocity, sprite.change_angle, sprite.cur_texture_index, sprite._properties = record

    def inside(self, objects: Sequence[Any], records: Sequence[Any]) -> Iterable[object]:
        return [record[-1] for record in records if record[-1] is not None]

    def parts(self, record: Any) -> dict[str, object]:
        return {".change_x": record[0][0], ".change_y": record[0][1], ".change_angle": record[1]}


class _Members(_Items):
    """Of a SpriteList."""

    def take(self, objects: Sequence[Any]) -> Sequence[Any]:
        return [each.sprite_list.copy() for each in objects]

    def put(self, objects: Sequence[Any], records: Sequence[Any]) -> None:
        for sprites, record in zip(objects, records, strict=True):
            if sprites.sprite_list != record:
                places = dict(zip(record, itertools.count()))
                for sprite in [each for each in sprites if each not in places]:
                    sprites.remove(sprite)
                sprites.extend([each for each in record if each not in sprites.sprite_slot])
                if sprites.sprite_list != record:
                    sprites.sort(key=places.__getitem__)


_TAKEN_BY_KIND: list[tuple[Any, _Aspect]] = [
    (tuple | frozenset, _Items()),
    (list | deque, _ChangingItems(list, "extend")),
    (set, _ChangingItems(set, "update")),
    (dict, _Entries(lambda each: dict(each.items()), "update")),
    (bytearray | array.array, _Array()),
    (arcade.SpriteList, _Members()),
    (random.Random, _ThroughMethods("getstate", "setstate", lambda state: {".getstate()": hash(state[1])})),
    (Signal, _ThroughMethods("_node_save", "_node_load", lambda _: {})),
    (types.MethodType, _LeadsTo(lambda method: (method.__self__,))),
    (functools.partial, _LeadsTo(lambda call: (call.func, *call.args, *call.keywords.values()))),
    (arcade.TileMap, _LeadsTo(lambda tiles: tiles.sprite_lists.values())),
]
_OWN_STATE = _OwnState("save_state", "load_state", lambda state: {".save_state()": state})


class Saver:
    """It remembers how each class is saved."""

    def __init__(self) -> None:
        self._aspects: dict[type, list[_Aspect]] = {}
        self._stateless: set[type] = set()
        self._node_kinds: set[type] = set()

    def snapshot(self, objects: Iterable[object], nodes: Mapping[type, list[Any]] | None = None) -> SavedObjects:
        """Of these and all that they hold. Raises UnsaveableError. The `nodes` are given by class."""
        snapshot, seen = SavedObjects(), set[int]()
        wave = dict(nodes or {})
        self._gather(list(objects), wave, seen, snapshot)
        while wave:
            held: list[object] = []
            for kind, group in wave.items():
                for aspect in self.aspects_of(kind):
                    snapshot.groups.append((aspect, group, records := aspect.take(group)))
                    held += aspect.inside(group, records)
            self._gather(held, wave := {}, seen, snapshot)
        return snapshot

    def leave_alone(self, kind: type, name: str) -> None:
        for aspect in self.aspects_of(kind):
            if isinstance(aspect, _Attributes):
                aspect.left_alone.add(name)

    def parts(self, value: object) -> dict[str, object] | None:
        """Of an object as it is now. None for one that is not looked into."""
        try:
            return _parts([(aspect, aspect.take([value])[0]) for aspect in self.aspects_of(type(value))])
        except UnsaveableError:
            return None

    def aspects_of(self, kind: type) -> list[_Aspect]:
        if kind not in self._aspects:
            self._aspects[kind] = _find_aspects(kind)
            if not self._aspects[kind]:
                self._stateless.add(kind)
            elif issubclass(kind, InputNode):
                self._node_kinds.add(kind)
        return self._aspects[kind]

    def _gather(self, values: list[Any], wave: dict[type, list[Any]], seen: set[int], snapshot: SavedObjects) -> None:
        kinds = list(map(type, values))
        wanted = {kind for kind in set(kinds) - self._stateless if self.aspects_of(kind)}
        for value in itertools.compress(values, map(wanted.__contains__, kinds)) if wanted else ():
            if type(value) not in self._node_kinds:
                if id(value) not in seen:
                    seen.add(id(value))
                    wave.setdefault(type(value), []).append(value)
            elif value._node.path is None:  # in no tree, as a bullet is in a pool
                *_, top = value._node.lineage()
                for state in top.walk_simulated() if top not in snapshot.loose_tops else ():
                    snapshot.loose.append(state.node)
                    wave[type(state.node)] = [*wave.get(type(state.node), ()), state.node]
                snapshot.loose_tops.add(top)


class SavedObjects:
    def __init__(self) -> None:
        self.groups: list[tuple[_Aspect, Sequence[Any], Sequence[Any]]] = []
        self.loose: list[InputNode] = []  # the nodes that are in no tree
        self.loose_tops: set[object] = set()

    def restore(self) -> None:
        """A game's `load_state` comes last, and finds all else in place."""
        for aspect, objects, records in sorted(self.groups, key=lambda group: group[0] is _OWN_STATE):
            aspect.put(objects, records)

    def parts(self, value: object) -> dict[str, object] | None:
        """Of an object as it was."""
        key, groups = id(value), self._records.get(type(value), ())
        found = [(aspect, records[key]) for aspect, records in groups if key in records]
        if isinstance(value, arcade.SpriteList) and found and (places := self._tiles(found[0][1])):
            return {".positions": f"{zlib.crc32(array.array('f', _chain(places))):08x}"}
        return _parts(found)

    def _tiles(self, sprites: Sequence[Any]) -> list[Any]:
        """A level has too many to compare one by one in a frame. So of arcade's own, only the positions count."""
        kinds = set(map(type, sprites))
        if len(sprites) < _FEWEST_TILES or not all(each.__module__.startswith("arcade.") for each in kinds):
            return []
        places: dict[int, Any] = {}
        for aspect, records in _chain(self._records[kind] for kind in kinds):
            if isinstance(aspect, _SpritePlace):
                places |= records
        return list(map(places.__getitem__, map(id, sprites)))

    @functools.cached_property
    def _records(self) -> dict[type, list[tuple[_Aspect, dict[int, Any]]]]:
        found: dict[type, list[tuple[_Aspect, dict[int, Any]]]] = {}
        for aspect, objects, records in self.groups:
            found.setdefault(type(objects[0]), []).append((aspect, dict(zip(map(id, objects), records, strict=True))))
        return found


def saves_itself(kind: type) -> bool:
    has_save, has_load = (callable(getattr(kind, name, None)) for name in ("save_state", "load_state"))
    return has_save and has_load


def is_referred_to(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in _LIBRARIES and not kind.__module__.startswith(_WITH_STATE)


def _parts(records: Collection[tuple[_Aspect, Any]]) -> dict[str, object] | None:
    """What a game's `save_state` gives is all that is compared of its attributes."""
    has_own = any(aspect is _OWN_STATE for aspect, _ in records)
    found: dict[str, object] = {}
    for aspect, record in records:
        if not (has_own and isinstance(aspect, _Attributes | _Slots)):
            found |= aspect.parts(record)
    return found if found or any(isinstance(aspect, _Items) for aspect, _ in records) else None


def _find_aspects(kind: type) -> list[_Aspect]:
    if issubclass(kind, _REFERRED_TO) or kind is object:
        return []
    if issubclass(kind, random.SystemRandom):
        raise UnsaveableError(kind)
    known = [aspect for base, aspect in _TAKEN_BY_KIND if issubclass(kind, base)]
    is_node, is_sprite = issubclass(kind, InputNode), issubclass(kind, arcade.BasicSprite)
    if is_referred_to(kind) and not (is_node or is_sprite):
        is_ours = kind.__module__.startswith("floptle_arcade") and kind is not Signal
        return [] if is_ours or issubclass(kind, tuple) else known
    if hasattr(kind, "tolist") and not known:  # numpy's
        return [] if issubclass(kind, Hashable) else [_Array()]
    own = [base for base in kind.__mro__ if not is_referred_to(base)]
    if not known and any(map(_is_native, own)):
        if saves_itself(kind):
            return [_OWN_STATE]
        if kind.__eq__ is object.__eq__ or not issubclass(kind, Hashable):
            raise UnsaveableError(kind)
        return []  # a value, such as a date
    slots = [
        each
        for base in own
        if "__slots__" in vars(base)
        for each in vars(base).values()
        if isinstance(each, types.MemberDescriptorType)
    ]
    has_attributes = kind.__dictoffset__ and not issubclass(kind, arcade.SpriteList | functools.partial)
    return [
        *known,
        *([_SpritePlace(), _SpriteLook()] if is_sprite else ()),
        *([_SpriteMotion()] if issubclass(kind, arcade.Sprite) else ()),
        *([_Slots(slots)] if slots else ()),
        *([_Attributes(kind)] if has_attributes else ()),
        *([_OWN_STATE] if saves_itself(kind) else ()),
    ]


def _is_native(kind: type) -> bool:
    """Written in C, with a state that its attributes do not show."""
    if kind in _CONTAINERS or kind.__module__ == "typing":
        return False
    is_python = "__slots__" in vars(kind) or kind.__dictoffset__
    return not is_python or isinstance(vars(kind).get("__new__"), types.BuiltinFunctionType)


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, PLAIN)

"""Finds the names that a project's Python uses, with `ast`. It never runs any of it.

`scan` reads a whole project at once, for `check` and `init`. The editor's `ProjectScan` reads a little at a time, and
on later rounds only what has changed.
"""

from __future__ import annotations

import ast
import re
import time
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.routing.contexts import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.tools import project
from floptle_arcade.tools.constants import UNREADABLE, Constants, Module, module_name

# What the scanner knows of this library: which calls take a name, and which names the stock nodes use.
Kinds = tuple[type, ...]

ACTION: Kinds = (Action,)
AXIS: Kinds = (Axis1, Axis2)
ANY: Kinds = (Action, Axis1, Axis2)
ENTRIES: dict[str, type] = {kind.__name__: kind for kind in (*ANY, Motion)}

_ACTION_READS = """pressed just_pressed just_released interrupted held_secs buffered consume tapped double_tapped
    long_pressed long_press_progress repeated toggled released_after strength reset_toggle press_age"""

READS: dict[str, Kinds] = {
    **dict.fromkeys(_ACTION_READS.split(), ACTION),
    "axis1": (Axis1,),
    "axis2": (Axis2,),
    "offset_and_velocity": AXIS,
    "repeated_direction": AXIS,
    "motion": (Motion,),
    "best_motion": (Motion,),
    "hint": ANY,
    "hints": ANY,
    "cancel_gestures": ANY,
}
LIST_READS = ("buffered", "consume", "best_motion")  # these take a name, or a list of names
# These use the motion axis without naming it.
DIRECTION_READS = ("dir", "dir_held_ticks", "motion", "best_motion", "history")
SYSTEM_CALLS: dict[str, Kinds] = {
    "trigger": ACTION,
    "set_press": ACTION,
    **dict.fromkeys(("set_enabled", "start_rebind", "set_binding", "clear_binding", "reset_bindings"), ANY),
    "set_smoothing": AXIS,
}
BOT_ORDERS: dict[str, Kinds] = {**dict.fromkeys(("press", "release", "tap"), ACTION), "set_axis": AXIS}
POLLS = ("key", "key_just_pressed", "key_just_released", "pad_button", "pad_axis", "any_just_pressed")
POLLED_PROPERTIES = ("wheel",)
NAME_KEYWORDS = ("action", "name", "names", "axis", "key", "button")
HINT = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")  # a name in a Hinted text, or a doubled brace
# Methods that only this library is likely to have, so a call counts whatever it is called on.
UNMISTAKABLE = {
    "just_pressed", "just_released", "held_secs", "axis1", "axis2", "offset_and_velocity", "repeated_direction",
    "double_tapped", "long_pressed", "long_press_progress", "released_after", "key_just_pressed", "key_just_released",
    "start_rebind", "reset_toggle", "any_just_pressed", "best_motion", "press_age",
}  # fmt: skip

_WALKER = {"Move": Axis2, "Sprint": Action}
_CAMERA = {"Look": Axis2, "Zoom": Axis1}

STOCK: dict[str, dict[str, type]] = {
    **dict.fromkeys(
        ("MENU", "Menu", "MenuNode", "MenuView", "ControlsView", "ControlsScreen", "GuiNavigator"), MENU_NAMES
    ),
    **dict.fromkeys(("DIALOGUE", "DialogueBox", "DialogueNode"), DIALOGUE_NAMES),
    "Lobby": {"Confirm": Action, "Cancel": Action, "Pause": Action},
    "TopDownWalker": _WALKER,
    "SteeringWalker": {**_WALKER, "Turn": Axis1},
    "PlatformerCharacter": {**_WALKER, "Jump": Action},
    "Sword": {"Fire": Action},
    "FreeCamera": {**_CAMERA, **_WALKER, "Turn": Axis1},
    "FollowCamera": {**_CAMERA, "LookFree": Axis2, "LookEnable": Action, "ShiftLock": Action},
}
UNDEMANDING = ("FollowCamera",)  # these use their names only where the map has them
# Stock nodes that are told their names: each leading parameter, with its default and its kind.
NAMED_BY_ARGUMENTS: dict[str, tuple[tuple[str, str, type], ...]] = {
    "PadCursor": (("axis", "Navigate", Axis2), ("click", "Confirm", Action)),
}


_LIBRARY = "floptle_arcade"
_EVENT_CALLBACK = "on_input"

Stamp = tuple[int, int, int] | None
Stamps = dict[Path, Stamp]


@attrs.frozen
class SourceLocation:
    file: Path
    line: int
    text: str = ""


@attrs.frozen
class Use:
    name: str
    kinds: Kinds
    spot: SourceLocation


@attrs.define
class Scan:
    uses: list[Use] = attrs.Factory(list)
    driven: list[Use] = attrs.Factory(list)  # orders to what `drive()` gave: uses, unless the project has its own
    defined: list[Use] = attrs.Factory(list)  # the entries of maps that are made in code
    welcome: set[str] = attrs.Factory(set)  # used if the map has them, and not missed otherwise
    texts: set[str] = attrs.Factory(set)  # every string, since any might be a name that could not be followed
    has_unknown_name: bool = False
    contexts: list[list[str]] = attrs.Factory(list)  # the names that each one lists
    polls: list[SourceLocation] = attrs.Factory(list)
    unreadable: list[SourceLocation] = attrs.Factory(list)
    reads_directions: bool = False
    has_own_drive: bool = False
    starter_users: set[Path] = attrs.Factory(set)  # the files that ask for the starter map
    playtesters: set[Path] = attrs.Factory(set)  # those that get it from a Playtest with no map
    map_readers: set[Path] = attrs.Factory(set)  # those that name the map's file
    adds_starter_defaults: bool = False


def scan(paths: Iterable[Path]) -> Scan:
    paths = list(paths)
    result, constants = Scan(), Constants(paths)
    for path in paths:
        for _ in scan_file(path, constants, result):
            pass
    return joined([result])


def scan_file(path: Path, constants: Constants, result: Scan) -> Iterator[None]:
    """Adds what one file uses to `result`. It yields wherever the work may pause."""
    try:
        module = Module(path)
    except UNREADABLE as error:
        reason = getattr(error, "msg", None) or getattr(error, "strerror", None) or str(error)
        result.unreadable.append(SourceLocation(path, getattr(error, "lineno", None) or 1, reason))
        return
    result.has_own_drive |= any(isinstance(node, ast.FunctionDef) and node.name == "drive" for node in module.parents)
    try:
        yield from _Finder(module, constants, result).find()
    except RecursionError:
        result.unreadable.append(SourceLocation(path, 1, "it is nested too deeply"))


def joined(scans: Iterable[Scan]) -> Scan:
    """One scan, in the order of files and lines."""
    result = Scan()
    for each in scans:
        for name, value in attrs.asdict(each, recurse=False).items():
            whole = getattr(result, name)
            if isinstance(value, list):
                whole += value
            else:  # a set or a flag
                whole |= value
            setattr(result, name, whole)
    result.uses += [] if result.has_own_drive else result.driven
    result.uses = sorted(dict.fromkeys(result.uses), key=lambda use: (use.spot.file, use.spot.line))
    result.polls.sort(key=lambda spot: (spot.file, spot.line))
    return result


class _Finder:
    def __init__(self, module: Module, constants: Constants, result: Scan) -> None:
        self._module, self._constants, self._result = module, constants, result
        self._asking: set[ast.expr] = set()

    def find(self) -> Iterator[None]:
        for node in self._module.parents:
            yield
            match node:
                case ast.Call():
                    self._call(node)
                case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
                    for one, other in ((left, right), (right, left)):
                        if self._is_action(one) or self._is_presses(one):
                            self._use(other, ACTION, many=True)
                case ast.Match(subject, cases):
                    for case in cases:
                        self._case(subject, case.pattern)
                case ast.Attribute(owner, name) if name in POLLED_PROPERTIES and self._is_reader(owner):
                    self._result.polls.append(SourceLocation(self._module.path, node.lineno, name))
                case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                    self._stock(node)
                case ast.Constant(str(text)) if text.endswith(project.MAP_NAME):
                    self._result.map_readers.add(self._module.path)
                case ast.Constant(str(text)):
                    self._result.texts.add(text)
                case ast.keyword("closes_on", value):
                    self._use(value, ACTION)
                case _:
                    pass

    def _ours(self, node: ast.expr) -> str:
        """The library's own name for this expression, if it is one of the library's."""
        dotted = self._module.dotted(node)
        return dotted.rpartition(".")[2] if dotted.partition(".")[0] == _LIBRARY else ""

    def _stock(self, node: ast.expr) -> None:
        for name, kind in STOCK.get(ours := self._ours(node), {}).items():
            if ours in UNDEMANDING:
                self._result.welcome.add(name)
            else:
                self._result.uses.append(Use(name, (kind,), SourceLocation(self._module.path, node.lineno, ours)))

    def _named_by_arguments(self, call: ast.Call) -> None:
        spread = any(isinstance(each, ast.Starred) for each in call.args) or not all(each.arg for each in call.keywords)
        for ours in self._constructors(call):
            for position, (keyword, default, kind) in enumerate(NAMED_BY_ARGUMENTS.get(ours, ())):
                given = _argument(call, position, keyword)
                if given and not isinstance(given, ast.Starred):
                    self._use(given, (kind,))
                elif spread:
                    self._result.welcome.add(default)
                else:
                    self._result.uses.append(
                        Use(default, (kind,), SourceLocation(self._module.path, call.lineno, ours))
                    )

    def _constructors(self, call: ast.Call) -> list[str]:
        """The library's classes that get this call's arguments, also by way of a subclass in this file."""
        match call.func:
            case ast.Attribute(ast.Call(ast.Name("super")), "__init__"):
                scope: ast.AST | None = call
                while scope and not isinstance(scope, ast.ClassDef):
                    scope = self._module.parents.get(scope)
                heirs = [scope] if isinstance(scope, ast.ClassDef) else []
            case _:
                heirs = [
                    each
                    for each in self._module.assigned(call.func)
                    if isinstance(each, ast.ClassDef)
                    and all(getattr(part, "name", "") != "__init__" for part in each.body)
                ]
        return [self._ours(each) for each in (call.func, *(base for heir in heirs for base in heir.bases))]

    def _use(self, node: ast.expr | None, kinds: Kinds, many: bool = False) -> None:
        self._result.uses += self._uses(node, kinds, many)

    def _uses(self, node: ast.expr | None, kinds: Kinds, many: bool = False) -> list[Use]:
        if node is None:
            return []
        if many and isinstance(node, ast.List | ast.Tuple | ast.Set):
            return [use for item in node.elts for use in self._uses(item, kinds)]  # each on its own line
        names = (self._constants.strings_in if many else self._constants.strings)(self._module, node)
        self._result.has_unknown_name |= not names and not isinstance(node, ast.Constant)
        return [Use(name, kinds, SourceLocation(self._module.path, node.lineno)) for name in names]

    def _call(self, call: ast.Call) -> None:
        ours, first = self._ours(call.func), _argument(call, 0, *NAME_KEYWORDS)
        self._named_by_arguments(call)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "get" and first and self._is_action(first):
            self._use(call.func.value, ACTION, many=True)  # a table of handlers
        elif self._module.dotted(call.func).endswith(".evolve"):
            self._use(_argument(call, len(call.args), "enabled"), ANY, many=True)
        elif ours == "Context":
            self._use(enabled := _argument(call, 2, "enabled"), ANY, many=True)
            self._result.contexts.append(self._constants.strings_in(self._module, enabled) if enabled else [])
        elif ours == "Hinted":
            self._hinted(_argument(call, 0, "text"), [each.arg for each in call.keywords])
        elif ours in ENTRIES:
            self._result.defined += self._uses(first, (ENTRIES[ours],))
        elif ours == "parse":
            self._parsed(_argument(call, 0, "text"))
        elif ours == "Playtest" and not _argument(call, 0, "input_map"):
            self._result.playtesters.add(self._module.path)
        elif ours == "glyph":
            self._use(_argument(call, 1, *NAME_KEYWORDS), ANY)
        elif ours == "Prompt":
            self._use(first, ANY)
        elif ours == "starter":
            self._result.starter_users.add(self._module.path)
            outer = getattr(self._module.parents[call], "func", None)
            self._result.adds_starter_defaults |= getattr(outer, "attr", "") == "with_defaults"
        for method in [call.func] if isinstance(call.func, ast.Attribute) else self._module.assigned(call.func):
            if isinstance(method, ast.Attribute):
                self._method(call, method.value, method.attr, first)

    def _parsed(self, text: ast.expr | None) -> None:
        for each in self._constants.strings(self._module, text) if text else ():
            try:
                input_map = InputMap.parse(each)
            except MapError:  # the game will say so, if it does not mean to
                continue
            entries: list[Entry | Motion] = [*entries_of(input_map), *input_map.motions]
            self._result.defined += [
                Use(entry.name, (type(entry),), SourceLocation(self._module.path, 1)) for entry in entries
            ]

    def _hinted(self, text: ast.expr | None, blanks: Collection[str | None]) -> None:
        """`blanks` are the keywords that fill it. None stands for `**`, which may fill any."""
        match text:
            case ast.Call(ast.Name("_" | "gettext") | ast.Attribute(attr="gettext" | "translate"), [inner], keywords):
                self._hinted(inner, [*blanks, *(each.arg for each in keywords)])
            case ast.JoinedStr(parts):
                for part in parts:
                    self._hinted(part, blanks)
            case ast.BinOp(left, ast.Add(), right):
                self._hinted(left, blanks)
                self._hinted(right, blanks)
            case ast.expr():
                for each in self._constants.strings(self._module, text):
                    names = [name for name in HINT.findall(each) if name and name not in blanks]
                    if None in blanks:
                        self._result.welcome.update(names)
                    else:
                        self._result.uses += [
                            Use(name, ANY, SourceLocation(self._module.path, text.lineno)) for name in names
                        ]
            case None:
                pass

    def _method(self, call: ast.Call, receiver: ast.expr, name: str, first: ast.expr | None) -> None:
        sure = name in UNMISTAKABLE
        if name in SYSTEM_CALLS and (sure or self._is_system(receiver)):
            self._use(first, SYSTEM_CALLS[name])
        elif name in BOT_ORDERS and self._is_bot(receiver):
            self._use(first, BOT_ORDERS[name])
        elif name in BOT_ORDERS and self._is_from_drive(receiver):
            self._result.driven += self._uses(first, BOT_ORDERS[name])
        elif name in ("count", "index") and self._is_presses(receiver):
            self._use(first, ACTION)
        elif sure or self._is_reader(receiver):
            self._result.reads_directions |= name in DIRECTION_READS
            if name in READS:
                self._use(first, READS[name])
                if name in LIST_READS:
                    self._use(first, READS[name], many=True)
            elif name in POLLS:
                self._result.polls.append(
                    SourceLocation(self._module.path, call.lineno, f"{name}({ast.unparse(first) if first else ''})")
                )

    def _case(self, subject: ast.expr, pattern: ast.pattern) -> None:
        if isinstance(subject, ast.Tuple):
            for each in ast.walk(pattern):
                for part, inner in zip(
                    subject.elts, each.patterns if isinstance(each, ast.MatchSequence) else (), strict=False
                ):
                    self._case(part, inner)
            return
        for each in ast.walk(pattern):
            if isinstance(each, ast.MatchValue) and self._is_action(subject):
                self._use(each.value, (Action,))
            elif isinstance(each, ast.MatchClass) and self._ours(each.cls) == "InputEvent":
                named = dict(zip(each.kwd_attrs, each.kwd_patterns, strict=True))
                for action in each.patterns[:1] or filter(None, [named.get("action")]):
                    for value in ast.walk(action):
                        if isinstance(value, ast.MatchValue):
                            self._use(value.value, ACTION)

    def _origins(self, node: ast.AST) -> list[ast.AST]:
        """The expression, and whatever it may be an alias or an item of."""
        origins = [node]
        for each in origins:
            found: list[ast.AST | None] = []
            match each:
                case ast.IfExp(_, first, second):
                    found = [first, second]
                case ast.Subscript(inner) | ast.Starred(inner) | ast.ListComp(inner) | ast.DictComp(_, inner):
                    found = [inner]
                case ast.List(items) | ast.Tuple(items):
                    found = [*items]
                case ast.expr():
                    found = self._module.assigned(each)
                case _:
                    pass
            origins += [value for value in found if value and value not in origins and len(origins) < 32]
        return origins

    def _is_annotated(self, node: ast.AST, kind: str) -> bool:
        hints = (each.annotation for each in self._origins(node) if isinstance(each, ast.arg) and each.annotation)
        return any(re.search(rf"\b{kind}\b", ast.unparse(hint)) for hint in hints)

    def _is_reader(self, node: ast.expr) -> bool:
        for origin in self._origins(node):
            match origin:
                case ast.Attribute(attr="input"):
                    return True
                case ast.Call(ast.Attribute(owner, "player")) if re.search(
                    "input|system|attach", ast.unparse(owner), re.I
                ):
                    return True
                case ast.Call(ast.Attribute(owner, "player")) if owner is not node and self._has_players(owner):
                    return True
        return self._is_annotated(node, "Input")

    def _has_players(self, node: ast.expr) -> bool:
        if node in self._asking:  # `me = me.player(2)`
            return False
        self._asking.add(node)
        answer = self._is_system(node) or self._is_reader(node)
        self._asking.remove(node)
        return answer

    def _is_system(self, node: ast.expr) -> bool:
        for origin in self._origins(node):
            match origin:
                case ast.Attribute(attr="input_system") | ast.arg("system" | "input_system", None):
                    return True
                case ast.Call(maker) if self._ours(maker) in ("attach", "InputSystem"):
                    return True
        return self._is_annotated(node, "InputSystem")

    def _is_bot(self, node: ast.expr) -> bool:
        hints = [each.annotation for each in self._origins(node) if isinstance(each, ast.arg) and each.annotation]
        return any(self._ours(hint) == "Bot" for hint in hints)

    def _is_from_drive(self, node: ast.expr) -> bool:
        calls = [each for each in self._origins(node) if isinstance(each, ast.Call)]
        return any(getattr(call.func, "attr", "") == "drive" and not (call.args or call.keywords) for call in calls)

    def _is_presses(self, node: ast.expr) -> bool:
        calls = [each.func for each in self._origins(node) if isinstance(each, ast.Call)]
        return any(
            isinstance(call, ast.Attribute) and call.attr == "presses" and self._is_reader(call.value) for call in calls
        )

    def _is_action(self, node: ast.expr) -> bool:
        """`event.action` in `on_input`, or the variable of a loop over `presses()`."""
        for origin in self._origins(node):
            if isinstance(origin, ast.Starred) and self._is_presses(origin.value):
                return True
            if isinstance(origin, ast.Attribute) and origin.attr == "action":
                parameters = [each for each in self._origins(origin.value) if isinstance(each, ast.arg)]
                functions = [self._module.parents[self._module.parents[each]] for each in parameters]
                in_callback = any(getattr(function, "name", "") == _EVENT_CALLBACK for function in functions)
                if in_callback or self._is_annotated(origin.value, "InputEvent"):
                    return True
        return False


def _argument(call: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    named = [keyword.value for keyword in call.keywords if keyword.arg in keywords]
    return next(iter([*call.args[position : position + 1], *named]), None)


class _Known(NamedTuple):
    stamp: Stamp
    scan: Scan
    imported: dict[str, Stamps | None]  # the files that it looked in for constants, by module name


class ProjectScan:
    """The parsing is in slices, not on a thread: a busy thread would make each OpenGL call wait for its turn."""

    def __init__(self, folder: Path, map_path: Path) -> None:
        self.scan: Scan | None = None  # of the last whole round
        self._folder, self._map_path = folder, map_path
        self._known: dict[Path, _Known] = {}
        self._steps: Iterator[None] = iter(())

    def start(self) -> None:
        """A round that was under way ends here, but the files that it read are not read again."""
        self._steps = self._round()

    def work(self, seconds: float) -> bool:
        """Go on for about this long. True if that gave a new `scan`."""
        before, end = self.scan, time.perf_counter() + seconds
        for _ in self._steps:
            if time.perf_counter() >= end:
                break
        return self.scan is not before

    def _round(self) -> Iterator[None]:
        worker = ThreadPoolExecutor(1)  # it mostly waits, for git and the disk
        listing = worker.submit(self._stamps)
        worker.shutdown(wait=False)
        while wait([listing], 0.001).not_done:
            yield
        stamps, by_module = listing.result(), dict[str, Stamps]()
        for path, stamp in stamps.items():
            by_module.setdefault(module_name(path), {})[path] = stamp
        constants = Constants(stamps)
        for path, stamp in stamps.items():
            old = self._known.get(path)
            if not old or old.stamp != stamp or any(by_module.get(name) != then for name, then in old.imported.items()):
                scan = Scan()
                constants.consulted.clear()
                yield from scan_file(path, constants, scan)
                self._known[path] = _Known(stamp, scan, {name: by_module.get(name) for name in constants.consulted})
            yield
        self._known = {path: self._known[path] for path in stamps}
        if (whole := joined(known.scan for known in self._known.values())) != self.scan:
            self.scan = whole

    def _stamps(self) -> Stamps:
        return {path: _stamp(path) for path in project.sources_by_map(self._folder).get(self._map_path, ())}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size

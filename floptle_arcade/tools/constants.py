"""Works out which strings an expression can stand for, without running anything."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAX_DEPTH = 10

UNREADABLE = (SyntaxError, ValueError, OSError, RecursionError, MemoryError)


def module_name(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


class Module:
    def __init__(self, path: Path) -> None:
        """It raises one of UNREADABLE if the file is not Python."""
        self.path = path
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = tree = ast.parse(path.read_bytes())
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.imports: dict[str, str] = {}  # a local name, and the dotted name that it stands for
        self.star_imports: list[str] = []
        # For each scope, what is assigned to each name or `self.attribute`. None is a value that cannot be known.
        self._values: dict[ast.AST, dict[str, list[ast.AST | None]]] = {}
        self._classes = [node for node in self.parents if isinstance(node, ast.ClassDef)]
        for node in self.parents:
            self._learn(node)

    def assigned(self, node: ast.expr) -> list[ast.AST | None]:
        """What a name or `self.attribute` was given, in the nearest scope that gives it anything."""
        key = _key(node)
        for scope in self._scopes(node):
            values = self._values.get(scope, {})
            if isinstance(scope, ast.ClassDef) and key.startswith("self."):
                if found := [
                    value for kin in self._family(scope) for name in (key, key[5:]) for value in self.member(kin, name)
                ]:
                    return found
            elif key in values and (not isinstance(scope, ast.ClassDef) or scope is next(self._scopes(node))):
                return values[key]
        return []

    def member(self, scope: ast.AST, name: str) -> list[ast.AST | None]:
        return self._values.get(scope, {}).get(name, [])

    def dotted(self, node: ast.expr) -> str:
        """`fa.Menu` as "floptle_arcade.Menu", if it goes back to an import."""
        if isinstance(node, ast.Attribute):
            return f"{base}.{node.attr}" if (base := self.dotted(node.value)) else ""
        if isinstance(node, ast.Name) and not self.assigned(node):
            return self.imports.get(node.id) or next((f"{star}.{node.id}" for star in self.star_imports), "")
        return ""

    def _family(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        """The class, with its bases and subclasses in this file: any of them may set an attribute of `self`."""

        def inherits(child: ast.ClassDef, parent: ast.ClassDef) -> bool:
            return any(_key(base) == parent.name for base in child.bases)

        bases, heirs = [cls], [cls]
        for each in bases:
            bases += [other for other in self._classes if inherits(each, other) and other not in bases]
        for each in heirs:
            heirs += [other for other in self._classes if inherits(other, each) and other not in heirs]
        return bases + heirs[1:]

    def _scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef, ast.Module)):
                yield node

    def _learn(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                for alias in names:
                    first = alias.name.partition(".")[0]
                    self.imports[alias.asname or first] = alias.name if alias.asname else first
            case ast.ImportFrom(module, names):
                for alias in names:
                    if alias.name == "*":
                        self.star_imports.append(module or "")
                    else:
                        self.imports[alias.asname or alias.name] = f"{module}.{alias.name}" if module else alias.name
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value) if value:
                self._assign(target, value)
            case ast.For(target, iterable) | ast.comprehension(target, iterable):
                self._assign(target, ast.Starred(iterable, ast.Load()))  # stands for "one of its items"
            case ast.ClassDef(name):
                self._values.setdefault(next(self._scopes(node)), {}).setdefault(name, []).append(node)
            case ast.arg(name):
                self._values.setdefault(next(self._scopes(node)), {})[name] = [node]
            case _:
                pass

    def _assign(self, target: ast.expr, value: ast.expr | None) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            parts: list[ast.expr | None] = [None] * len(target.elts)
            match value:
                case ast.Tuple(items) if len(items) == len(parts):
                    parts = list(items)
                case ast.Starred(ast.Call(ast.Attribute(mapping, "items"))) if parts:
                    parts[0] = ast.Starred(mapping, ast.Load())
                case ast.Starred(ast.Call(ast.Name("enumerate"), [items, *_])) if len(parts) == 2:
                    parts[1] = ast.Starred(items, ast.Load())
                case ast.expr():
                    parts = [ast.Subscript(value, ast.Constant(index), ast.Load()) for index in range(len(parts))]
                case None:
                    pass
            for each, part in zip(target.elts, parts, strict=True):
                self._assign(each, part)
        elif key := _key(target):
            wanted = ast.ClassDef if key.startswith("self.") else ast.AST
            if scope := next((scope for scope in self._scopes(target) if isinstance(scope, wanted)), None):
                self._values.setdefault(scope, {}).setdefault(key, []).append(value)


def _key(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self" | "cls"), name):
            return f"self.{name}"
        case _:
            return ""


def _items_at(container: ast.AST, index: ast.expr) -> list[ast.expr]:
    """The item that a literal index picks, or with any other index, all that it might."""
    if isinstance(container, ast.Dict):
        pairs = [
            (getattr(key, "value", None), value) for key, value in zip(container.keys, container.values, strict=True)
        ]
    else:
        pairs = list(enumerate(getattr(container, "elts", ())))
    return [value for key, value in pairs if not isinstance(index, ast.Constant) or key == index.value]


class Constants:
    """It parses a file only when a constant is looked for there: a whole project's trees would fill the memory."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.consulted: set[str] = set()  # the names of the modules that were looked for
        self._modules: dict[Path, Module | None] = {}
        self._by_name: dict[str, list[Path]] = {}
        for path in paths:
            self._by_name.setdefault(module_name(path), []).append(path)

    def strings(self, module: Module, node: ast.AST) -> list[str]:
        found = (each.value for _, each in self._resolve(module, node, 0) if isinstance(each, ast.Constant))
        return list(dict.fromkeys(value for value in found if isinstance(value, str) and value))

    def strings_in(self, module: Module, node: ast.expr) -> list[str]:
        """The strings of a list, tuple, set or dict, or the one string."""
        return self.strings(module, ast.Starred(node, ast.Load())) or self.strings(module, node)

    def _resolve(self, module: Module, node: ast.AST | None, depth: int) -> Iterator[tuple[Module, ast.AST]]:
        if node is None or depth > _MAX_DEPTH:
            return
        seen = set()
        for home, step in self._one_step(module, node, depth + 1):
            for result in [(home, step)] if step is node else self._resolve(home, step, depth + 1):
                if result[1] is not None and result not in seen:
                    seen.add(result)
                    yield result[0], result[1]

    def _one_step(self, module: Module, node: ast.AST, depth: int) -> Iterator[tuple[Module, ast.AST | None]]:
        match node:
            case ast.IfExp(_, first, second):
                yield from ((module, first), (module, second))
            case ast.Starred(container) if isinstance(container, ast.BinOp):
                yield from ((module, ast.Starred(side, ast.Load())) for side in (container.left, container.right))
            case ast.Call(ast.Name("frozenset" | "set" | "tuple" | "list" | "sorted"), [container]):
                yield module, container
            case ast.Subscript(container, index):
                for home, each in self._resolve(module, container, depth):
                    yield from ((home, item) for item in _items_at(each, index))
            case ast.Starred(container):
                for home, each in self._resolve(module, container, depth):
                    items = each.keys if isinstance(each, ast.Dict) else getattr(each, "elts", ())
                    yield from ((home, item) for item in items)
                    if isinstance(each, ast.BinOp):
                        yield home, ast.Starred(each, ast.Load())
                    elif isinstance(each, ast.ListComp | ast.SetComp | ast.GeneratorExp):
                        yield home, each.elt
            case ast.Name() | ast.Attribute() if values := module.assigned(node):
                yield from ((module, value) for value in values[:16])
            case ast.Name(name):
                for dotted in (
                    [module.imports[name]]
                    if name in module.imports
                    else [f"{star}.{name}" for star in module.star_imports]
                ):
                    yield from self._imported(module, dotted)
            case ast.Attribute(owner, name):
                for home, each in self._resolve(module, owner, depth):
                    if name == "value" and isinstance(each, ast.Constant):  # an Enum's member
                        yield home, each
                    yield from ((home, value) for value in home.member(each, name))
                yield from self._imported(module, module.dotted(node))
            case _:
                yield module, node

    def _imported(self, importer: Module, dotted: str) -> Iterator[tuple[Module, ast.AST | None]]:
        *path, name = dotted.split(".")
        candidates = self._by_name.get(path[-1], []) if path else []
        self.consulted.update(path[-1:])
        nearest_first = sorted(candidates, key=lambda each: each.parent != importer.path.parent)
        if home := next(filter(None, map(self._module, nearest_first)), None):
            yield from ((home, value) for value in home.member(home.tree, name))

    def _module(self, path: Path) -> Module | None:
        if path not in self._modules:
            try:
                self._modules[path] = Module(path)
            except UNREADABLE:
                self._modules[path] = None
        return self._modules[path]

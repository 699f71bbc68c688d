"""The files can be read one after another: none needs one that needs it."""

import ast
import graphlib
from collections import Counter

from words import ROOT

# Three public signatures name a class of a later file. Only type checkers follow these imports.
FOR_EDITORS = {
    ("system", "rebinding.profiles"),
    ("nodes.tree.node", "nodes.tree.view"),
    ("nodes.tree.node", "nodes.match"),
}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removeprefix("floptle_arcade."): ast.parse(path.read_bytes())
    for top in ("floptle_arcade", "nodes", "contexts")
    for path in (ROOT / top).rglob("*.py")
    if path.name != "__init__.py"
}


def imported_by(name):
    for node in ast.walk(FILES[name]):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("floptle_arcade."):
            module = node.module.removeprefix("floptle_arcade.")
            for other in (module, *(f"{module}.{each.name}" for each in node.names)):
                if other in FILES and (name, other) not in FOR_EDITORS:
                    yield other


def test_no_files_import_each_other_in_a_circle():
    order = list(graphlib.TopologicalSorter({name: set(imported_by(name)) for name in FILES}).static_order())
    assert order.index("errors") < order.index("system") < order.index("nodes.tree.view")


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name.lstrip("_") for file in FILES.values() for node in file.body if type(node) is ast.ClassDef
    )
    assert [name for name, count in names.items() if count > 1] == []

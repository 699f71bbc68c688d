"""`floptle-arcade names`: the map's names as typed constants."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from floptle_arcade.maps import files
from floptle_arcade.maps.bindings import Press
from floptle_arcade.maps.entries import Action, Entry, Motion
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.labels import words
from floptle_arcade.tools import project

_HEADER = '"""The names in input.ron. Written by `floptle-arcade names`: run that again, and do not edit this."""'
_CLASSES = {"actions": "Actions", "axes1": "Axes1", "axes2": "Axes2", "motions": "Motions"}


def write(folder: Path, output: Path | None = None) -> Path:
    path, output = project.map_path(folder), output or folder / "input_names.py"
    if not path.exists():
        raise FileNotFoundError(f"There is no {path}. `floptle-arcade init` writes one.")
    if output.exists() and not output.read_bytes().startswith(_HEADER.encode()):
        raise FileExistsError(f"{output} is not a file that this command wrote. Choose another with --output.")
    files.write_atomically(output, module_text(InputMap.load(path)))
    return output


def module_text(input_map: InputMap) -> str:
    lines = [_HEADER, "", "from typing import Final"]
    for section, title in _CLASSES.items():
        entries, members = getattr(input_map, section), []
        for constant, entry in zip(_constants([entry.name for entry in entries]), entries, strict=True):
            members.append(f"    {constant}: Final = {entry.name!r}")
            if note := _note(entry):
                members.append(f"    {note!r}")
        lines += ["", "", f"class {title}:", *(members or ["    pass"])]
    return "\n".join(lines) + "\n"


def _note(entry: Entry | Motion) -> str:
    """The constant's docstring, which code editors show beside it."""
    facts = []
    if isinstance(entry, Action):
        styles = dict.fromkeys(binding.press for binding in entry.bindings)
        facts += [style.value for style in styles] if styles.keys() - {Press.HOLD} else []
        facts += ["always heard"] if entry.always else []
    label = "" if isinstance(entry, Motion) else entry.label or ""
    return f"{label} ({', '.join(facts)})".lstrip() if facts else label


def _constants(names: Sequence[str]) -> Iterator[str]:
    taken = set()
    for name in names:
        spelled = unicodedata.normalize("NFKC", words(name).upper())
        base = re.sub("_+", "_", "".join(char if f"A{char}".isidentifier() else "_" for char in spelled)).strip("_")
        constant = base if base.isidentifier() else f"NAME_{base}"
        while constant in taken:
            constant += "_"
        taken.add(constant)
        yield constant

"""The steps that say how things stood, as opposed to what happened."""

from __future__ import annotations

import random
import zlib
from collections.abc import Iterator
from pathlib import Path

from floptle_arcade.errors import MapError
from floptle_arcade.intake.recordings.steps import Checksum, ProfileFile, ProfilesOpened, RandomState, Step
from floptle_arcade.maps import files
from floptle_arcade.rebinding.folder import profiles_in

MOST_PROFILES = 64


def random_state() -> RandomState:
    _, words, gauss = random.getstate()
    return RandomState(words, gauss)


def checksum_of(state: object) -> Checksum:
    """Sixteen bits, since there is one for each tick. Once in 65,536 times, a drift is named a tick late."""
    if " at 0x" in (text := repr(state)):
        raise TypeError(
            f"The checksum function gave {text[:80]}, which differs in every run. "
            "Give numbers, text, and tuples or lists of those, such as (hero.center_x, score)."
        )
    return Checksum(zlib.crc32(text.encode(errors="replace")) & 0xFFFF)


def profiles_of(folder: Path) -> Iterator[Step]:
    for name, path in list(profiles_in(folder).items())[:MOST_PROFILES]:
        yield ProfileFile(name, _text_of(path))
    yield ProfilesOpened(_text_of(folder / "current.txt")[:200])


def _text_of(path: Path) -> str:
    try:
        return files.read_text(path) or ""
    except MapError:
        return ""

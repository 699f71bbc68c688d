"""Steam Input shows a game a virtual pad, and often leaves the real one in sight. The two must take one seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from floptle_arcade.maps.sources import PadButton
from floptle_arcade.routing.pads import PadInfo

_STEAM_IDS = ("de28", "ff11")  # vendor and product, as a GUID spells them


class Twins:
    def __init__(self, frame: Callable[[], int]) -> None:
        self._frame = frame
        self._originals: dict[str, str] = {}
        self._presses: Counter[str] = Counter()
        self._lately: dict[PadInfo, tuple[PadButton, int]] = {}  # each pad's press, and the last frame for its echo

    def is_echo(self, pad: PadInfo, button: PadButton) -> bool:
        """Is this press another pad's, shown again?"""
        frame = self._frame()
        self._presses[pad.id] += 1
        if (original := self._originals.get(pad.id)) is not None:
            if self._presses[pad.id] - self._presses[original] < 2:  # an echo may come first, but only by one
                return True
            del self._originals[pad.id]  # two people happened to press at once
        for other, (theirs, until) in self._lately.items():
            is_single = other.id not in self._originals.values()
            if theirs is button and frame <= until and is_single and _is_steams(other) != _is_steams(pad):
                self._originals[pad.id], self._presses[pad.id] = other.id, self._presses[other.id]
                return True
        self._lately = {other: each for other, each in self._lately.items() if each[1] >= frame}
        self._lately[pad] = (button, frame + 1)  # a frame may end between the two
        return False

    def released(self, pad: str) -> None:
        for other, (button, until) in self._lately.items():
            if other.id == pad:
                self._lately[other] = (button, min(until, self._frame()))

    def is_twin(self, pad: str) -> bool:
        return pad in self._originals

    def forget(self, pad: str) -> None:
        self._originals = {twin: original for twin, original in self._originals.items() if pad not in (twin, original)}
        del self._presses[pad]


def _is_steams(pad: PadInfo) -> bool:
    return (pad.model[8:12], pad.model[16:20]) == _STEAM_IDS or "steam virtual" in f"{pad.model} {pad.name}".lower()

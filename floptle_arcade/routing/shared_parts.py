"""The parts that all of one player's tables share, so that tables which were put aside still fit the ones in use."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from floptle_arcade.routing.clock import Clock
from floptle_arcade.routing.edges import Bank
from floptle_arcade.routing.lines import Line, Side
from floptle_arcade.routing.parts import ActionTarget, Threshold

Mark = tuple[Side, float]  # names a threshold


@attrs.frozen
class SharedParts:
    values: Mapping[Line, float]
    banks: tuple[Bank, Bank]
    clock: Clock
    thresholds: dict[Mark, Threshold] = attrs.Factory(dict)
    actions: dict[str, ActionTarget] = attrs.Factory(dict)

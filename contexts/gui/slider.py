"""Keeps an arcade.gui slider to its range and its steps.

arcade counts steps from zero and not from `min_value`, and rounds to one after it has checked the range.
"""

from __future__ import annotations

import contextlib
import math

from arcade import gui

from floptle_arcade.devices.overrides import overridden

_STEPS = 20  # for one with no step of its own
_DIGITS = 10  # beyond these, a float has only noise


def slide(slider: gui.UIBaseSlider, direction: int) -> bool:
    """One step. False if it was at that end."""
    before = slider.value
    if slider.step:
        steps = math.floor(steps_of(slider, before)) + 1 if direction > 0 else math.ceil(steps_of(slider, before)) - 1
        value = _after_steps(slider, steps)
    else:
        value = max(slider.min_value, min(slider.max_value, round(before + direction * _step(slider), _DIGITS)))
    if (value - before) * direction <= 0:
        return False
    with kept_to_steps(slider):
        slider.value = value
        slider.dispatch_event("on_change", gui.UIOnChangeEvent(slider, before, slider.value))
    return True


def kept_to_steps(slider: gui.UIBaseSlider) -> contextlib.AbstractContextManager[None]:
    def nearest(arcades: object, value: float) -> float:
        return _after_steps(slider, round(steps_of(slider, value))) if slider.step else value

    return overridden(slider, "_apply_step", nearest)


def steps_of(slider: gui.UIBaseSlider, value: float) -> float:
    """How many steps this is above the minimum."""
    return round((value - slider.min_value) / (_step(slider) or 1), _DIGITS // 2)


def _step(slider: gui.UIBaseSlider) -> float:
    return slider.step or (slider.max_value - slider.min_value) / _STEPS


def _after_steps(slider: gui.UIBaseSlider, steps: int) -> float:
    steps = max(0, min(math.floor(steps_of(slider, slider.max_value)), steps))
    value = round(slider.min_value + steps * _step(slider), _DIGITS)
    return float(max(slider.min_value, min(slider.max_value, value)))

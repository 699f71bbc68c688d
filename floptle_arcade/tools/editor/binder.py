"""Makes one new binding, from presses or from the picker. No widgets."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, Cursor, Keys2, MouseMotion, Stick, changed
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry, blank_keys
from floptle_arcade.maps.input_map import InputMap, by_name, with_entries
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, Key
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, MouseAxis, MouseButton, Pad, PadAxis, Pointer, Source
from floptle_arcade.maps.starter import AXES2
from floptle_arcade.maps.text import PAD_CONTROLS, pad_control_named, source_text
from floptle_arcade.system import InputSystem
from floptle_arcade.tools.editor.forms import chip_label

_CONTROL_FIELDS = ("source", "modifiers", "x", "y")


class Choice(NamedTuple):
    label: str
    detail: str
    value: AnyBinding  # a Binding, for an axis, stands for one of its keys


def _choices(kind: type, whole: bool) -> list[Choice]:
    bindings: list[AnyBinding] = []
    if whole and kind is Axis1:
        bindings = [
            *(Analog(Pad(axis)) for axis in PadAxis),
            *(Analog(source, deadzone=0.0) for source in (*MouseAxis, *Pointer)),
        ]
    elif whole and kind is Axis2:
        key_sets = [binding for binding in AXES2[-1].bindings if isinstance(binding, Keys2)]
        bindings = [*key_sets, Stick(None, *LEFT_STICK), Stick(None, *RIGHT_STICK), MouseMotion(), Cursor()]
    choices = [Choice(chip_label(binding), "whole axis", binding) for binding in bindings]
    pads = [Pad(control) for spelling, control in PAD_CONTROLS.items() if not spelling.endswith(("Z+", "Z-"))]
    keys = [key for key in Key if key is not Key.UNIDENTIFIED]
    sources: list[Source] = [*MouseButton, *pads, *keys, *MouseAxis]
    return choices + [Choice(chip_label(Binding(source)), source_text(source), Binding(source)) for source in sources]


def check_fit(entry: Entry, binding: AnyBinding) -> None:
    if len(set(sources := binding.sources)) < len(sources):
        raise MapError("Each direction needs a control of its own.")
    if binding in entry.bindings:
        raise MapError(f"{entry.name} has that binding already.")


def recaptured(entry: Entry, index: int, captured: AnyBinding) -> Entry:
    """The entry with other controls in one binding, which keeps its press style, its player and its tuning."""
    bindings: list[AnyBinding] = list(entry.bindings)
    old = bindings[index]
    if type(old) is type(captured):
        controls = {name: getattr(captured, name) for name in (*_CONTROL_FIELDS, *old.parts) if hasattr(old, name)}
        if isinstance(was := getattr(old, "source", None), Pad) and isinstance(controls["source"], Pad):
            controls["source"] = Pad(controls["source"].ctrl, was.id)
        bindings[index] = changed(old, **controls)
    else:  # a mouse's sensitivity would not suit a stick
        kept = [name for name in ("player", "gate", "invert_y") if hasattr(old, name) and hasattr(captured, name)]
        bindings[index] = changed(captured, **{name: getattr(old, name) for name in kept})
    if bindings[index] != old:
        check_fit(entry, bindings[index])
    result: Entry = changed(entry, bindings=bindings)
    return result


class Binder:
    """Pressing goes through the game's own `start_rebind`, on a map that holds only a blank copy of the entry."""

    def __init__(self, system: InputSystem, entry: Entry) -> None:
        self.name = entry.name
        self.result: AnyBinding | None = None
        self.listening = False
        self._system, self._kind = system, type(entry)
        self._blank = blank_keys(entry)
        self._keys: list[Source] = []
        self._whole = False

    @property
    def part(self) -> str | None:
        """The key of an axis that is asked for next."""
        return list(self._blank.parts)[len(self._keys)] if self._blank and not self._whole else None

    def search(self, query: str) -> list[Choice]:
        words = query.lower().split()
        found = [
            each
            for each in _choices(self._kind, not self._keys)
            if all(word in f"{each.label} {each.detail}".lower() for word in words)
        ]
        wanted = " ".join(words)
        if not found and (number := re.fullmatch(r"(button|axis) ?([0-9]+) ?([+-]?)", wanted)):  # a joystick's
            with contextlib.suppress(MapError):
                source = Pad(pad_control_named(number[1].title() + number[2] + number[3]))
                whole = self._kind is Axis1 and not self._keys and isinstance(source.ctrl, PadAxis)
                binding = Analog(source) if whole else Binding(source)
                return [Choice(chip_label(binding), source_text(source), binding)]
        if self._kind is Action and "+" in query and not found:
            with contextlib.suppress(KeyError):
                *held, last = ((BY_SHORT_NAME | BY_SPELLING)[part.strip()] for part in wanted.split("+"))
                return [Choice(chip_label(chord := Binding(last, held)), str(chord), chord)]
        return sorted(
            found, key=lambda each: (wanted != each.detail.lower().removeprefix("key"), wanted != each.label.lower())
        )

    def pick(self, binding: AnyBinding) -> None:
        if self._blank is None or not isinstance(binding, Binding):
            self.result = binding
            return
        self._keys.append(binding.source)
        if len(self._keys) == len(self._blank.parts):
            self.result, self._keys = changed(self._blank, **dict(zip(self._blank.parts, self._keys, strict=True))), []

    def listen(self, whole_axis: bool = False) -> None:
        self._whole, self.listening = whole_axis and self._kind is not Action, True
        self._system.map = with_entries(InputMap(), [self._kind(self.name)])
        self._system.start_rebind(self.name, part=self.part, timeout=None)

    def poll(self) -> bool:
        """Once a frame. True if something happened: a press, or Escape."""
        system = self._system
        if not self.listening or (system.rebinding and system.pending_rebind() is None):
            return False
        pressed, self.listening = system.pending_rebind(), False
        system.confirm_rebind()
        if pressed:
            self.pick(by_name(system.map)[self.name].bindings[0] if self._whole else pressed)
            if self.result is None:
                self.listen()
        else:
            self._whole, self._keys = False, []
        return True

"""Which pictures stand for a binding. They go by its controls and the pad's family, since labels are translated."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.maps.bindings import AnyBinding, Cursor, Keys1, Keys2, MouseMotion, Stick, VirtualStick
from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.labels import Labels
from floptle_arcade.maps.sources import (
    LEFT_STICK,
    RIGHT_STICK,
    TRIGGER_AXES,
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadButton,
    PadControl,
    Source,
)
from floptle_arcade.maps.text import source_text
from floptle_arcade.state.input import Input, hints_of

# By Family. "xbox/" is arcade's art, whose sticks and d-pad suit any pad. The rest is drawn by pictures.py.
_BUTTONS: dict[PadControl, tuple[str, str, str]] = {
    PadButton.SOUTH: ("xbox/button_color_a", "shape/cross", "round/B"),
    PadButton.EAST: ("xbox/button_color_b", "shape/circle", "round/A"),
    PadButton.WEST: ("xbox/button_color_x", "shape/square", "round/Y"),
    PadButton.NORTH: ("xbox/button_color_y", "shape/triangle", "round/X"),
    PadButton.LEFT_BUMPER: ("xbox/lb", "bumper/L1", "bumper/L"),
    PadButton.RIGHT_BUMPER: ("xbox/rb", "bumper/R1", "bumper/R"),
    PadButton.LEFT_TRIGGER: ("xbox/lt", "trigger/L2", "trigger/ZL"),
    PadButton.RIGHT_TRIGGER: ("xbox/rt", "trigger/R2", "trigger/ZR"),
    PadButton.SELECT: ("xbox/button_view", "symbol/share", "symbol/minus"),
    PadButton.START: ("xbox/button_menu", "symbol/options", "symbol/plus"),
    PadButton.MODE: ("xbox/guide", "round/PS", "symbol/home"),
    PadButton.LEFT_STICK: ("xbox/ls", "round/L3", "xbox/stick_side_l"),
    PadButton.RIGHT_STICK: ("xbox/rs", "round/R3", "xbox/stick_side_r"),
}
_BUTTONS |= {half: _BUTTONS[button] for button, axis in TRIGGER_AXES.items() for half in (axis, AxisPlus(axis))}
_DIRECTIONS = ("Up", "Down", "Left", "Right")
_ARROWS = [Key(f"Arrow{direction}") for direction in _DIRECTIONS]
_DPAD = tuple(PadButton(f"DPad{direction}") for direction in _DIRECTIONS)
_ANY_PAD: dict[tuple[PadControl, ...], str] = {
    _DPAD: "xbox/dpad",
    (PadButton.DPAD_LEFT, PadButton.DPAD_RIGHT): "xbox/dpad_horizontal",
    (PadButton.DPAD_DOWN, PadButton.DPAD_UP): "xbox/dpad_vertical",
    **{(button,): f"xbox/dpad_{direction.lower()}" for button, direction in zip(_DPAD, _DIRECTIONS, strict=True)},
}
for _stick, (_x, _y) in (("xbox/stick_l", LEFT_STICK), ("xbox/stick_r", RIGHT_STICK)):
    _ANY_PAD |= {
        (_x, _y): _stick, (_x,): f"{_stick}_horizontal", (_y,): f"{_stick}_vertical",
        (AxisMinus(_x),): f"{_stick}_left", (AxisPlus(_x),): f"{_stick}_right",
        (AxisMinus(_y),): f"{_stick}_down", (AxisPlus(_y),): f"{_stick}_up",
    }  # fmt: skip


class GlyphPart(NamedTuple):
    """The picture named `art`, or else a key cap with `text` on it. A `bare` part is the text alone."""

    text: str
    art: str = ""
    bare: bool = False
    controls: tuple[tuple[str, ...], ...] = ()  # a style stands in for it if it has art for all of one of these


class Glyph(NamedTuple):
    """What is shown for one binding: its parts side by side. `label` is the same in words."""

    label: str
    parts: tuple[GlyphPart, ...]


def glyph_for(me: Input, control: str | AnyBinding) -> Glyph:
    """For a binding, or for the one that this player is shown for a name."""
    hints = hints_of(me)
    labels, binding = hints.labels, hints.binding(control) if isinstance(control, str) else control
    if binding is None:
        return key_cap(labels.gettext("(not bound)"))
    held = [part for source in binding.requires for part in (*_of_source(source, labels), GlyphPart("+", bare=True))]
    return Glyph(labels.of_binding(binding), (*held, *_of_binding(binding, labels)))


def key_cap(label: str) -> Glyph:
    return Glyph(label, (GlyphPart(label),))


def _of_binding(binding: AnyBinding, labels: Labels) -> list[GlyphPart]:
    if isinstance(binding, MouseMotion | Cursor):
        return [
            GlyphPart(labels.gettext("Mouse"), "mouse/Motion", controls=_any_of(MouseAxis.MOTION_X, *binding.sources))
        ]
    if isinstance(binding, VirtualStick) or list(binding.parts.values()) == _ARROWS:
        return [GlyphPart(labels.of_binding(binding), controls=_all_of(binding.sources))]
    if not isinstance(binding, Keys1 | Keys2 | Stick):
        return _of_source(binding.source, labels)
    sources = list(binding.parts.values()) or binding.sources
    pads = [source for source in sources if isinstance(source, Pad)]
    on_one_pad = len(pads) == len(sources) and len({pad.id for pad in pads}) == 1
    if on_one_pad and (art := _ANY_PAD.get(tuple(pad.ctrl for pad in pads))):
        whole = Stick(None, binding.x, binding.y) if isinstance(binding, Stick) else binding
        controls = _any_of(*pads) if isinstance(binding, Stick) else _all_of(pads)
        return [*_whose(pads[0], labels), GlyphPart(labels.of_binding(whole), art, controls=controls)]
    if isinstance(binding, Keys2):
        in_order = (binding.up, binding.left, binding.down, binding.right)
        return [part for source in in_order for part in _of_source(source, labels)]
    return [*_of_source(sources[0], labels), GlyphPart("/", bare=True), *_of_source(sources[1], labels)]


def _of_source(source: Source, labels: Labels) -> list[GlyphPart]:
    if isinstance(source, Pad):
        control = source.ctrl
        art = _BUTTONS[control][labels.family.value] if control in _BUTTONS else _ANY_PAD.get((control,), "")
        twin = [Pad(each) for pair in TRIGGER_AXES.items() if control in (*pair, AxisPlus(pair[1])) for each in pair]
        return [
            *_whose(source, labels),
            GlyphPart(labels.of_source(Pad(control)), art, controls=_any_of(source, *twin)),
        ]
    art = f"mouse/{source.value}" if isinstance(source, MouseButton | MouseAxis) else ""
    either = [key for key, sides in EITHER_SIDE.items() if source in sides]
    return [GlyphPart(labels.of_source(source), art, controls=_any_of(source, *either))]


def _any_of(*sources: Source) -> tuple[tuple[str, ...], ...]:
    return tuple((source_text(Pad(each.ctrl) if isinstance(each, Pad) else each),) for each in sources)


def _all_of(sources: Sequence[Source]) -> tuple[tuple[str, ...], ...]:
    return (sum(_any_of(*sources), ()),) if sources else ()


def _whose(pad: Pad, labels: Labels) -> list[GlyphPart]:
    return [GlyphPart(labels.gettext("Pad {number}", number=pad.id), bare=True)] if pad.id else []

"""A Menu's items: the plain one, and the four that hold a value.

Each of those keeps its value in a model, which the menu works for the player. So an item shows a game only
`value`, and only the player's changes reach `on_change`.
"""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import arcade
import attrs

from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.errors import brief
from floptle_arcade.events import typed
from floptle_arcade.maps.checks import listed
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import state_of
from floptle_arcade.ui.hinted import as_text
from floptle_arcade.ui.style import check_texture

_MOST_DEFAULT_STEPS = 20
_LONGEST_TEXT = 400


def _check_action(item: MenuItem, _: object, action: Any) -> None:
    if isinstance(action, type) and issubclass(action, Widget):
        raise TypeError(f"The action of {item.label!r} is a class. Pass `{action.__name__}(...)`, with the brackets.")
    if not (action is None or callable(action) or isinstance(action, Widget)):
        raise TypeError(
            f"The action of {item.label!r} must be a function or a widget, such as a Menu. Pass `quit`, not `quit()`."
        )
    if isinstance(action, Widget) and (used := state_of(action).when_used):
        used()


def _check_icon(item: MenuItem, _: object, icon: Any) -> None:
    check_texture(f"The icon of {item.label!r}", icon)


@attrs.define(eq=False)
class MenuItem:
    """`action` is a function to call, or any Widget to open.

    An item with none closes its menu; so does `closes=True`.
    """

    label: str
    action: Callable[[], object] | InputNode | None = attrs.field(default=None, validator=_check_action)
    enabled: bool = attrs.field(default=True, kw_only=True)
    closes: bool = attrs.field(default=False, kw_only=True)
    icon: arcade.Texture | None = attrs.field(default=None, kw_only=True, validator=_check_icon)


class ValueModel:
    """An item's value, and what the player can do to it."""

    value: Any

    def step(self, direction: int) -> None:
        """Left or right."""
        raise NotImplementedError

    def press(self) -> None:
        """Confirm."""


class ToggleModel(ValueModel):
    value: bool = False

    def step(self, direction: int) -> None:
        self.value = direction > 0

    def press(self) -> None:
        self.value = not self.value


class ChoiceModel(ValueModel):
    def __init__(self, options: list[tuple[str, Any]]) -> None:
        self.options, self.index = options, 0

    @property
    def text(self) -> str:
        return self.options[self.index][0]

    @property
    def value(self) -> Any:
        return self.options[self.index][1]

    @value.setter
    def value(self, value: Any) -> None:
        self.index = [each for _, each in self.options].index(value)

    def step(self, direction: int) -> None:
        self.index = (self.index + direction) % len(self.options)

    def press(self) -> None:
        self.step(1)


class TextModel(ValueModel):
    value: str = ""

    def __init__(self, max_length: int, secret: bool) -> None:
        self.max_length, self._secret = max_length, secret

    def shown(self, text: str) -> str:
        return "*" * len(text) if self._secret else text

    def step(self, direction: int) -> None:
        pass


class SliderModel(ValueModel):
    """It counts in fractions, so that three steps of 0.1 are 0.3. The stops are `low`, each step on, and `high`."""

    def __init__(self, low: Fraction, high: Fraction, step: Fraction, to_text: Callable[[Any], object]) -> None:
        self._low, self._high, self._step_size, self._to_text = low, high, step, to_text
        self._whole = all(each.denominator == 1 for each in (low, high, step))
        self._at = low

    @property
    def value(self) -> float:
        return self._plain(self._at)

    @value.setter
    def value(self, value: float) -> None:
        self._go_to(_exact(value))

    @property
    def text(self) -> str:
        return as_text(self._to_text(self.value))

    @property
    def share(self) -> float:
        return float((self._at - self._low) / (self._high - self._low))

    def step(self, direction: int) -> None:
        steps = (self._at - self._low) / self._step_size
        self._go_to(self._low + self._step_size * (math.floor(steps) + 1 if direction > 0 else math.ceil(steps) - 1))

    def slide_to(self, share: float) -> None:
        """To the stop that is nearest to this share of the way along."""
        wanted = self._low + Fraction(share) * (self._high - self._low)
        stop = self._low + self._step_size * round((wanted - self._low) / self._step_size)
        self._go_to(min(stop, self._high, key=lambda each: abs(each - wanted)))

    def _go_to(self, place: Fraction) -> None:
        self._at = max(self._low, min(self._high, place))

    def _plain(self, number: Fraction) -> float:
        return int(number) if self._whole and number.denominator == 1 else float(number)


class MenuSlider(MenuItem):
    """A number that left and right step, and the mouse drags. `on_change(value)` hears the player's changes.

    With no `step`, it takes a round one that crosses it in at most 20. `format` is text such as "{:.0%}", or a
    function from the value to its text.
    """

    def __init__(
        self,
        label: str,
        value: float,
        *,
        min_value: float = 0,
        max_value: float = 100,
        step: float | None = None,
        format: str | Callable[[float], str] = "{:g}",
        on_change: Callable[[Any], object] | None = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, enabled=enabled)
        low = _exact(_number(label, "min_value", min_value))
        high = _exact(_number(label, "max_value", max_value))
        if low >= high:
            raise ValueError(f"The max_value of {label!r}, {max_value}, must be above its min_value, {min_value}.")
        stride = _round_step(high - low) if step is None else _exact(_number(label, "step", step))
        if stride <= 0:
            raise ValueError(f"The step of {label!r} must be above 0, not {step}.")
        self._menu_model = SliderModel(low, high, stride, format.format if isinstance(format, str) else format)
        self.value = value
        self.on_change = _callback(label, on_change)
        try:
            _ = self._menu_model.text  # so that a bad format fails here, and not while drawing
        except (TypeError, ValueError, LookupError) as error:
            advice = 'Use text such as "{:.0%}", or a function of the value.'
            raise ValueError(f"The format of {label!r} cannot show {self.value}: {error}. {advice}") from error

    @property
    def value(self) -> float:
        """An int if the ends and the step are whole. Setting it keeps it between the ends, and calls nothing."""
        return self._menu_model.value

    @value.setter
    def value(self, value: float) -> None:
        self._menu_model.value = _number(self.label, "value", value)


class MenuToggle(MenuItem):
    """On or off. Confirm or a click flips it, left is off and right is on. `on_change(value)` hears the player."""

    def __init__(
        self,
        label: str,
        value: bool = False,
        *,
        on_change: Callable[[bool], object] | None = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, enabled=enabled)
        self._menu_model = ToggleModel()
        self.value = value
        self.on_change = _callback(label, on_change)

    @property
    def value(self) -> bool:
        """True for on. Setting it calls nothing."""
        return self._menu_model.value

    @value.setter
    def value(self, value: bool) -> None:
        if value not in (True, False):
            advice = " Pass a function as on_change=." if callable(value) else ""
            raise TypeError(f"The value of {self.label!r} must be True or False, not {brief(value)}.{advice}")
        self._menu_model.value = bool(value)


class MenuChoice(MenuItem):
    """One of `options`: a list, or a dict from the text to show to its value. With no `value`, it is the first.

    Left and right go round them. `on_change(value)` hears the player's changes.
    """

    def __init__(
        self,
        label: str,
        options: Iterable[Any] | Mapping[str, Any],
        value: Any = None,
        *,
        on_change: Callable[[Any], object] | None = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, enabled=enabled)
        pairs = options.items() if isinstance(options, Mapping) else [(each, each) for each in listed(options)]
        if not pairs:
            raise ValueError(f'{label!r} has no options. Give it a list, such as ["Easy", "Hard"].')
        self._menu_model = ChoiceModel([(as_text(text), each) for text, each in pairs])
        if value is not None or any(each is None for _, each in pairs):
            self.value = value
        self.on_change = _callback(label, on_change)

    @property
    def value(self) -> Any:
        """The option that is chosen. Setting it calls nothing."""
        return self._menu_model.value

    @value.setter
    def value(self, value: Any) -> None:
        try:
            self._menu_model.value = value
        except ValueError:
            known = ", ".join(brief(each) for _, each in self._menu_model.options)
            raise ValueError(f"{brief(value)} is not an option of {self.label!r}. Use one of: {known}.") from None


class MenuText(MenuItem):
    """A line of text, such as a name. Confirm starts typing, Enter keeps the text and Escape drops it.

    A player on a pad gets a keyboard on the screen. `on_change(value)` hears a new text that the player has kept.
    """

    def __init__(
        self,
        label: str,
        value: str = "",
        *,
        max_length: int = 12,
        secret: bool = False,
        on_change: Callable[[str], object] | None = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, enabled=enabled)
        if type(max_length) is not int or not 1 <= max_length <= _LONGEST_TEXT:
            raise ValueError(f"The max_length of {label!r} must be from 1 to {_LONGEST_TEXT}, not {brief(max_length)}.")
        self._menu_model = TextModel(max_length, secret)
        self.value = value
        self.on_change = _callback(label, on_change)

    @property
    def value(self) -> str:
        """The text that was last kept. Setting it calls nothing."""
        return self._menu_model.value

    @value.setter
    def value(self, value: str) -> None:
        if not isinstance(value, str):
            raise TypeError(f"The value of {self.label!r} must be text, not {brief(value)}.")
        if len(value) > (most := self._menu_model.max_length):
            raise ValueError(f"The value of {self.label!r} has {len(value)} letters. Raise its max_length from {most}.")
        self._menu_model.value = "".join(value)  # plain, even if it was Hinted


class Draft:
    """A MenuText's text while it is being typed."""

    def __init__(self, item: MenuText, is_current: Callable[[], bool]) -> None:
        self._item, self._model, self._is_current = item, item._menu_model, is_current  # noqa: SLF001
        self._text, self._caret = item.value, len(item.value)
        self.label = as_text(item.label)

    @property
    def is_active(self) -> bool:
        return self._is_current()

    def shown(self) -> tuple[str, int]:
        return self._model.shown(self._text), self._caret

    def insert(self, text: str) -> bool:
        taken, at = text[: self._model.max_length - len(self._text)], self._caret
        self._text, self._caret = self._text[:at] + taken + self._text[at:], at + len(taken)
        return taken == text

    def move(self, motion: int) -> bool:
        before = text, at = self._text, self._caret
        places = {typed.LEFT: at - 1, typed.BACKSPACE: at - 1, typed.RIGHT: at + 1, typed.HOME: 0, typed.END: len(text)}
        self._caret = max(0, min(len(text), places.get(motion, at)))
        if motion in (typed.BACKSPACE, typed.DELETE):
            self._text = text[: self._caret] + text[at + (motion == typed.DELETE) :]
        return before != (self._text, self._caret)

    def finish(self, keep: bool) -> None:
        if keep and self.is_active:
            change(self._item, lambda: setattr(self._model, "value", self._text))


_WITH_VALUES = (MenuSlider, MenuToggle, MenuChoice, MenuText)


def model_of(item: MenuItem | None) -> ValueModel | None:
    return item._menu_model if isinstance(item, _WITH_VALUES) else None  # noqa: SLF001


def change(item: MenuItem, how: Callable[[], None], on_changed: Callable[[], None] = lambda: None) -> bool:
    """Change the item's model for the player. If that changed the value, tell the game and give True."""
    assert isinstance(item, _WITH_VALUES)
    before = item.value
    how()
    if item.value == before:
        return False
    on_changed()
    if item.on_change:
        item.on_change(item.value)
    return True


def _callback(label: str, on_change: Callable[[Any], object] | None) -> Callable[[Any], object] | None:
    if not (on_change is None or callable(on_change)):
        raise TypeError(f"The on_change of {label!r} must be a function. Pass `set_volume`, not `set_volume()`.")
    return on_change


def _number(label: str, name: str, value: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"The {name} of {label!r} must be a number, not {brief(value)}.")
    if not math.isfinite(value):
        raise ValueError(f"The {name} of {label!r} must be a finite number, not {value}.")
    return value


def _exact(number: float) -> Fraction:
    """The fraction that a float stands for: 1/10 for 0.1, and 3/10 for 0.1 + 0.2."""
    return Fraction(float(number)).limit_denominator(10**9)


def _round_step(span: Fraction) -> Fraction:
    power = Fraction(10) ** math.floor(math.log10(span / _MOST_DEFAULT_STEPS))
    return next(power * times for times in (1, 2, 5, 10, 20) if power * times * _MOST_DEFAULT_STEPS >= span)

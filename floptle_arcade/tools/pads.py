"""`floptle-arcade pads`: what a player's pads are and what they send, in a form that can be pasted into a report."""

from __future__ import annotations

import importlib.metadata
import platform
from collections import deque

import arcade
import pyglet
from arcade.types import LBWH

from floptle_arcade.devices.pads.layouts import Changes, Control, PadInput
from floptle_arcade.devices.pads.manager import PadLink
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.sources import PadButton
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style
from floptle_arcade.window import attach, hook_of

_NONE = "No pads found. Plug one in. On Linux, your user must be allowed to read /dev/input."
_SHOWN_LINES, _SHOWN_PADS = 11, 4


def _say(line: str) -> None:
    print("".join(each if each.isprintable() else " " for each in line), flush=True)  # a device chooses its own name


def _in_words(control: Control, amount: float) -> str:
    if isinstance(control, PadButton):
        return f"{control.value} {'down' if amount > 0.5 else 'up'}"
    return f"{control.value} {amount + 0.0:+.2f}"


class _Watched:
    """Words for one pad's inputs. An axis is told in halves, so that a stick does not flood the report."""

    def __init__(self, link: PadLink, number: int, lines: deque[str]) -> None:
        self.link, self.number = link, number
        self._lines = lines
        self._told: dict[PadInput, float] = {}
        link.device.listeners.append(self._hear)

    def describe(self) -> None:
        device = self.link.device
        _say(f"Pad {self.number}: {device.name}")
        for caption, text in (
            ("back end", device.backend),
            ("id", self.link.id),
            ("mapping", device.layout.description),
        ):
            _say(f"  {caption + ':':<10}{text}")

    def _hear(self, changed: PadInput, value: float, changes: Changes, when: float | None, taken: bool) -> None:
        told = self._told.get(changed, 0.0)
        if changed.kind == "a" and abs(value - told) < 0.45:
            return
        if changed.kind == "a" or value != told:
            self._told[changed] = value
            shown = [each for each in changes if each[1]] or changes[:1] * (changed.kind != "h")
            meaning = ", ".join(_in_words(*each) for each in shown) or ("centred" if changes else "not mapped")
            self._lines.append(f"Pad {self.number}: {changed} = {round(value, 2):g}  ->  {meaning}")
            _say(self._lines[-1])


class PadsWindow(arcade.Window):
    def __init__(self, visible: bool) -> None:
        super().__init__(760, 560, "floptle-arcade: pads", visible=visible, antialiasing=False)
        self.background_color = arcade.types.Color(20, 23, 34)
        attach(self, InputMap(), background_pads=True)
        self._links = hook_of(self).pads.links
        self._watched: dict[PadLink, _Watched] = {}
        self._lines: deque[str] = deque(maxlen=_SHOWN_LINES)
        self._count = 0
        self._painter = Painter(Style(font_size=12))
        for device in hook_of(self).pads.finish_searching():
            _say(f"Hidden by Steam's SDL_GAMECONTROLLER variables: {device.name} ({device.model})")
        self.on_update(0)
        if not self._watched:
            _say(_NONE)

    def on_update(self, delta_time: float) -> None:
        for link in self._watched.keys() - self._links.values():
            self._lines.append(f"Pad {self._watched.pop(link).number}: unplugged")
            _say(self._lines[-1])
        for link in self._links.values():
            if link not in self._watched:
                self._count += 1
                self._watched[link] = _Watched(link, self._count, self._lines)
                self._watched[link].describe()

    def on_draw(self) -> None:
        self.clear()
        style, room, top = self._painter.style, self.width - 72, self.height - 88
        with self._painter as paint:
            paint.text("Pads", 20, self.height - 32, scale=1.6, bold=True)
            paint.text("Press every control. The terminal has the report to copy.", 100, self.height - 35, style.muted)
            paint.box(LBWH(20, 270, self.width - 40, top - 246), style.panel)
            paint.box(LBWH(20, 20, self.width - 40, 238), style.panel)
            if not self._watched:
                paint.text(_NONE, 36, top, style.muted, room=room)
            for row, each in enumerate(list(self._watched.values())[:_SHOWN_PADS]):
                device, y = each.link.device, top - 52 * row
                paint.text(f"{each.number}  {device.name}", 36, y, style.accent, bold=True, room=room)
                mapping = device.layout.description.rpartition(": ")[0] or "no mapping"
                about = f"{device.backend}    {mapping}    {each.link.id}"
                paint.text(about, 36, y - 20, style.muted, scale=0.8, room=room)
            for row, line in enumerate(reversed(self._lines)):
                paint.text(line, 36, 238 - 20 * row, style.muted if row else style.text, room=room)


def main(list_only: bool) -> None:
    ours = importlib.metadata.version("floptle-arcade")
    _say(f"floptle-arcade {ours}, arcade {arcade.__version__}, pyglet {pyglet.version}")
    _say(f"Python {platform.python_version()} on {platform.system()} {platform.release()}")
    window = PadsWindow(visible=not list_only)
    if list_only:
        window.close()
    else:
        _say("Press every control. Close the window, or press Ctrl+C here, to stop.")
        window.run()

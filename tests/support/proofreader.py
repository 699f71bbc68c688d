"""Runs inside a game, in a made-up language half as long again as English, and reads what pyglet really draws.

Make a `Proofreader(system)` before anything is drawn, open a screen, and call `read("its name")`. `faults` lists
what was wrong, and `asked` is every text that was translated.
"""

import itertools
import re
import string
import weakref

import arcade
import pyglet
from arcade.types import LBWH

_CYRILLIC = str.maketrans(string.ascii_letters, "".join(chr(first + n) for first in (0x430, 0x410) for n in range(26)))


def pseudo(text):
    def lengthen(word):
        return word[0] if word[0].startswith("{") else (word[0] + word[0][len(word[0]) // 2 :]).translate(_CYRILLIC)

    return re.sub(r"\{\w+\}|[A-Za-z]+", lengthen, text)


class Proofreader:
    def __init__(self, system):
        self.faults, self.asked, self._layers = [], set(), []
        self._alive = weakref.WeakKeyDictionary()
        system.translate = lambda text: self.asked.add(text) or pseudo(text)
        for kind in (pyglet.text.Label, pyglet.shapes.Rectangle, pyglet.shapes.RoundedRectangle):
            _after(kind, "__init__", lambda thing: self._alive.__setitem__(thing, None))
            _after(kind, "delete", lambda thing: self._alive.pop(thing, None))
        _after(pyglet.graphics.Batch, "draw", self._note)

    def texts(self):
        """What is on the screen now."""
        window, self._layers = arcade.get_window(), []
        window.switch_to()
        window.dispatch_event("on_draw")
        return [text for labels, _ in self._layers for text, _ in labels]

    def read(self, screen):
        window = arcade.get_window()
        found = [] if self.texts() else ["nothing is drawn"]
        for labels, boxes in self._layers:
            for text, rect in labels:
                found += [f"{text!r} {fault}" for fault in _faults(text, rect, [window.rect, *boxes])]
            for (first, one), (second, other) in itertools.combinations(labels, 2):
                found += [f"{first!r} runs into {second!r}"] * one.overlaps(other)
        self.faults += [f"{screen} at {window.size}: {fault}" for fault in found]

    def _note(self, batch):
        things = [thing for thing in list(self._alive) if thing.batch is batch and thing.color[3]]
        labels = [(each.text, _ink(each)) for each in things if getattr(each, "text", "").strip()]
        boxes = [LBWH(each.x, each.y, each.width, each.height) for each in things if not hasattr(each, "text")]
        self._layers = [*self._layers[-20:], (labels, boxes)]


def _ink(label):
    """A line's height includes the gap to the next, which may be shared."""
    gap = label.content_height * 0.12
    return LBWH(label.left, label.bottom + gap, label.content_width, label.content_height - 2 * gap)


def _faults(text, rect, boxes):
    if re.search("[A-Za-z]{2}", text):  # a lone letter is a key
        yield "is English"
    if len(text) > 1 and text.endswith("..."):
        yield "is cut short"
    for box in boxes:
        spills = max(box.left - rect.left, rect.right - box.right, box.bottom - rect.bottom, rect.top - box.top) > 1
        if spills and (box is boxes[0] or box.overlaps(rect)):
            yield "crosses the edge of a box"


def _after(kind, name, note):
    method = getattr(kind, name)

    def noted(thing, *args, **kwargs):
        method(thing, *args, **kwargs)
        note(thing)

    setattr(kind, name, noted)

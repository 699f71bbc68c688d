"""Plays the demo that is named, and prints all that its View holds as it ends."""

import enum
import sys

import arcade

from floptle_arcade.cli import main


def plain(thing, seen):
    if isinstance(thing, int | float | str | enum.Enum | None):
        return thing
    if isinstance(thing, tuple | list | arcade.SpriteList):
        return [plain(each, seen) for each in thing]
    if id(thing) in seen:
        return "again"
    seen.add(id(thing))
    found = [thing.position, thing.angle] if isinstance(thing, arcade.Sprite) else []
    if type(thing).__module__.startswith(("floptle_arcade.demos", "floptle_arcade.contexts.widgets.menu")):
        fields = getattr(thing, "__dict__", None) or {
            each.name: getattr(thing, each.name) for each in getattr(thing, "__attrs_attrs__", ())
        }
        found += [(name, plain(value, seen)) for name, value in sorted(fields.items())]
    return [type(thing).__name__, found, plain(getattr(thing, "children", ()), seen)]


def state():
    view = arcade.get_window().current_view
    return [arcade.clock.GLOBAL_CLOCK.time, view.input_system.map.dumps(), plain(view, set())]


main(["demo", sys.argv[1]])
print(state())

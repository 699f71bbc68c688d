"""A two-player game with its controls screen open, and short cuts to the screen's pages."""

import arcade
import attrs

from floptle_arcade import Action, Binding, ControlsScreen, GameplayView, InputMap, Menu

shared = [Action(name, [Binding("KeyR", press=press)]) for name, press in {"Reload": "Tap", "Use": "Long"}.items()]
input_map = attrs.evolve(InputMap.starter(), actions=[*InputMap.starter().actions, *shared], players=2)
window = arcade.Window(1280, 720, antialiasing=False, resizable=True, draw_rate=1 / 4)
view = GameplayView(input_map, game="Controls")
system = view.input_system
screen = view.add_child(ControlsScreen())


def top():
    page = screen.children[0]
    while page.children:
        page = page.children[-1]
    return page


def choose(label, row=None):
    """By the English words, in any language."""
    page, translate, system.translate = top(), system.translate, str
    if isinstance(page, Menu):
        page.on_late_update(0)
        action = next(item.action for item in page.items if item.label == label)
    else:
        rows = (cells for cells in page._page().rows if cells and row in (None, cells[0].label))
        action = next(cell.action for cells in rows for cell in cells if cell.label == label and cell.action)
    system.translate = translate
    action()


def scrolled():
    """Shows each screenful of the page on top."""
    page = top()
    for first in range(0, len(page._page().body), page._rows_that_fit()):
        page._scroll_to(first)
        yield


window.run(view)

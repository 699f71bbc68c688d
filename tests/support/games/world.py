"""A hero, a menu, a dialogue and arcade.gui widgets, at the frame rate given as the first argument."""

import sys
from collections import Counter

import arcade
import arcade.gui

from floptle_arcade import ControlsView, DialogueBox, GameplayView, InputMap, InputNode, Menu

fps = int(sys.argv[1])
opens_in = sys.argv[2] if len(sys.argv) > 2 else "tick"
opened = Counter()


class Hero(InputNode, arcade.SpriteSolidColor):
    def on_ready(self):
        self.ticked, self.framed = Counter(), Counter()
        self.looked = 0.0

    def on_fixed_update(self, delta_time):
        self.ticked.update(self.input.presses())
        self.looked += self.input.offset_and_velocity("LookFree")[0].x / 0.006
        if opens_in == "tick":
            self.open_things()

    def on_update(self, delta_time):
        self.framed.update(self.input.presses())
        if opens_in == "frame":
            self.open_things()

    def open_things(self):
        if self.input.just_pressed("Pause"):
            opened["menu"] += 1
            view.add_child(menu)
        if self.input.just_pressed("Interact"):
            opened["dialogue"] += 1
            view.add_child(box)


def add_widgets():
    manager = arcade.gui.UIManager()
    manager.add(arcade.gui.UIFlatButton(x=10, y=10, width=100, height=40, text="Button"))
    view.field = manager.add(arcade.gui.UIInputText(x=10, y=100, width=200, height=40))
    view.manager = manager
    manager.enable()


def move():
    return tuple(hero.input.axis2("Move"))


window = arcade.Window(480, 400, update_rate=1 / fps, draw_rate=1 / 10, antialiasing=False, resizable=True)
view = GameplayView(InputMap.starter(), game="Test World")
hero = view.add_child(Hero(20, 20, 50, 50))
menu = Menu("Paused", ["Resume", ("Controls", lambda: window.show_view(ControlsView()))])
box = DialogueBox([("<b>Guide</b>", "Hello {color (255,0,0,255)} %s\t\u706b")], letters_per_second=0)
window.run(view)

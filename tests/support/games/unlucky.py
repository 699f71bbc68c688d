"""It rolls dice, schedules, has a text field, and crashes on a rare input. It prints what happened as it ends."""

import random
import sys
import time

import arcade
import pyglet
from arcade import gui

from floptle_arcade import Action, GameplayView, GuiNavigator, InputMap

log = [random.random()]


class Title(arcade.View):
    def on_key_press(self, symbol, modifiers):
        self.window.show_view(Game())


class Game(GameplayView, gui.UIView):
    def __init__(self):
        extra = [Action("Wave")] * ("changed" in sys.argv)
        super().__init__(
            InputMap(extra).with_defaults(InputMap.starter()), game="Unlucky", record="shipped" in sys.argv
        )
        self.field = self.add_widget(gui.UIInputText(x=10, y=10, width=200, height=40))
        self.input_system.checksum = lambda: (len(log), "drifting" in sys.argv and "Jump" in log)
        arcade.schedule(lambda dt: log.append(("dice", dt, random.random())), 0.05)
        self.coin = arcade.Sprite()
        self.coin.change_x = 1
        arcade.schedule(self.coin.update, 0.05)
        pyglet.clock.get_default().schedule_once(
            lambda dt, who: log.append((who, self.coin.center_x)), delay=0.1, who="coin"
        )

    def on_fixed_update(self, delta_time):
        log.extend(self.input.presses())
        if self.input.key_just_pressed("F2"):
            self.add_child(GuiNavigator(self.ui))
        if self.input.key_just_pressed("F3"):
            self.input_system.set_press("Sprint", "Toggle")
        if self.input.key_just_pressed("F8"):
            self.input_system.save_recording("saved.rec")
        while self.input.key("F9"):
            time.sleep(1)
        if self.input.pressed("Crouch") and self.input.just_pressed("Interact"):
            raise ValueError("a rare input")

    def on_deactivate(self):
        log.append("blur")


window = arcade.Window(320, 200, antialiasing=False)
try:
    window.run(Game() if "shipped" in sys.argv else Title())
finally:
    print(ascii([log, window.current_view.field.text, window.size]))

"""An options menu over a game that would start again if its View were shown again."""

import arcade

from floptle_arcade import ControlsScreen, GameplayView, InputMap, Menu, MenuChoice, MenuSlider, MenuToggle


class Game(GameplayView):
    setups = 0

    def on_show_view(self):
        self.setups += 1


window = arcade.Window(400, 400, antialiasing=False, resizable=True)
view = Game(InputMap.starter())
music = MenuSlider("Music, with a label that is far too long for its row", 0.5, max_value=1, format="{:.0%}")
subtitles = MenuToggle("<b>Subtitles</b>\t{0} \u706b")
size = MenuChoice("", {"Narrow": (400, 400), "Wide": (640, 360)}, on_change=lambda size: window.set_size(*size))
screen = ControlsScreen()
menu = view.add_child(Menu("Options", [music, subtitles, size, ("Controls", screen)]))
window.run(view)

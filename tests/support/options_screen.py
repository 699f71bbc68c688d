"""An options screen with every kind of widget, written as a game would."""

import arcade
from arcade import gui
from arcade.gui.experimental import UIScrollArea

from floptle_arcade import GuiNavigator, MenuView


def switch(name):
    return arcade.load_texture(f":resources:gui_basic_assets/toggle/{name}.png")


class Options(MenuView, gui.UIView):
    def __init__(self, input_map=None):
        super().__init__(input_map, background_color=(40, 44, 60))
        self.log = []
        self.volume = gui.UISlider(value=50, step=10, width=200)
        self.music = gui.UITextureToggle(on_texture=switch("green"), off_texture=switch("red"), width=60, height=30)
        self.level = gui.UIDropdown(default="Normal", options=["Easy", "Normal", None, "Hard"], width=200)
        self.name = gui.UIInputText(width=200)
        self.locked, self.hidden = self.button("Locked"), self.button("Hidden")
        self.locked.disabled, self.hidden.visible = True, False
        self.maps = [self.button(f"Map {number}") for number in range(1, 7)]
        self.list = UIScrollArea(width=200, height=100)
        self.list.add(gui.UIBoxLayout(children=self.maps, space_between=4))
        self.reset, self.back = self.button("Reset", 95), self.button("Back", 95)
        self.reset.push_handlers(on_click=self.ask)
        row = gui.UIBoxLayout(children=[self.reset, self.back], vertical=False, space_between=10)
        rows = [self.volume, self.music, self.locked, self.hidden, self.level, self.name, self.list, row]
        self.column = gui.UIBoxLayout(children=rows, space_between=10, align="left")
        self.ui.add(gui.UIAnchorLayout(children=[self.column]))
        self.navigator = self.add_child(
            GuiNavigator(
                self.ui,
                on_cancel=lambda: self.log.append("cancel"),
                on_submit=lambda field: self.log.append(f"submit {field.text}"),
            )
        )

    def button(self, text, width=200):
        made = gui.UIFlatButton(text=text, width=width, height=30)
        made.on_click = lambda event: self.log.append(text)
        return made

    def ask(self, event):
        box = self.ui.add(gui.UIMessageBox(width=300, height=160, message_text="Sure?", buttons=("Yes", "No")))
        box.on_action = lambda event: self.log.append(event.action)

    @property
    def at(self):
        widget = self.navigator.focused
        return next((name for name, each in vars(self).items() if each is widget), None) or widget.text

    @property
    def outcome(self):
        return self.volume.value, self.music.value, self.level.value, self.name.text, self.log, self.at

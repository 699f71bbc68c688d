"""Every widget with Hinted text, over a light ground."""

import arcade

from floptle_arcade import (
    DialogueBox,
    DialogueLine,
    GameplayView,
    Hinted,
    InputMap,
    Menu,
    MenuChoice,
    MenuSlider,
    MenuToggle,
    OnScreenButton,
    Prompt,
    glyph,
)


class Game(GameplayView):
    def on_draw(self):
        super().on_draw()
        arcade.draw_texture_rect(picture := glyph(self.input, "Jump", 48), arcade.LBWH(20, 480, *picture.size))


window = arcade.Window(900, 560, antialiasing=False)
view = Game(InputMap.starter())
view.background_color = (150, 200, 150)
view.add_child(Prompt("Jump", Hinted("Jump, or with {Sprint} leap"), 20, 440))
view.add_child(OnScreenButton("jump", 70, 360, label=Hinted("{Jump}")))
speech = Hinted("Walk with {Move} to the edge of the cliff, hold {Sprint} until you are as fast as can be, and {Jump}!")
box = DialogueBox(
    [DialogueLine(Hinted("Guide {Pause}"), speech, [Hinted("Show me {Jump}"), "Plain {Jump}"])], letters_per_second=0
)
items = [
    Hinted("Practise {Jump}"),
    MenuToggle(Hinted("Hold {Sprint} to run"), True),
    MenuSlider(Hinted("{Move} speed"), 50),
    MenuChoice("Leap with", [Hinted("{Jump}"), Hinted("{Sprint}")]),
]
menu = Menu(Hinted("{Pause} Paused"), items, text=Hinted("Choose with {Navigate} and {Confirm}. " * 3))
window.run(view)

"""The title and the ending: each a menu over the village."""

from __future__ import annotations

from collections.abc import Callable

import arcade

from floptle_arcade import Menu, MenuItem, MenuText, MenuView, ScreenNode
from floptle_arcade.demos.dialogue.art import icon
from floptle_arcade.demos.dialogue.level import Camera, Level
from floptle_arcade.demos.dialogue.menus import options_menu
from floptle_arcade.demos.dialogue.progress import GEM, STAR, Progress
from floptle_arcade.demos.dialogue.skin import GOLD, SHADE
from floptle_arcade.demos.dialogue.sound import Effect


class Banner(ScreenNode):
    """Large words between two stars, over the menu whose child it is."""

    def __init__(self, menu: Menu, text: str) -> None:
        self.menu, self.text = menu, text

    def on_draw(self) -> None:
        screen, panel = self.rect, self.menu.rect
        height = min(0.8 * (screen.top - panel.top), 5 * self.font_size)
        band = arcade.XYWH(panel.x, (panel.top + screen.top) / 2, screen.width, height)
        arcade.draw_rect_filled(band, SHADE)
        self.draw_text(self.text, band, color=GOLD, scale=0.5 * height / self.font_size)
        for side in (-1, 1):
            place = arcade.XYWH(band.x + side * 4 * height, band.y, 0.7 * height, 0.7 * height)
            arcade.draw_texture_rect(icon(STAR.picture), place)


class Screen(MenuView):
    def __init__(self, banner: str, menu: Menu) -> None:
        super().__init__()
        self.level = self.add_child(Level("village"))
        self.add_child(Camera(arcade.Sprite(None, 1, *self.level.spot("square"))))
        self.add_child(menu).add_child(Banner(menu, banner))


class Title(Screen):
    def __init__(self, name: str, on_start: Callable[[str], None]) -> None:
        field = MenuText("Your name", name, max_length=10)

        def start() -> None:
            on_start(field.value.strip() or name)

        items = [MenuItem("Start", start), field, MenuItem("Options", options_menu()), MenuItem("Quit", arcade.exit)]
        super().__init__("The Stolen Star", Menu("A very small adventure", items, closable=False))


class Ending(Screen):
    def __init__(self, progress: Progress, on_done: Callable[[], None]) -> None:
        prize = "a fine glass gem" if GEM in progress.items else "a good story"
        text = f"The star is back in the sky, and morning comes at last. You go home with {prize} and sticky boots."
        menu = Menu(f"Well done, {progress.name}!", [("Back to the title", on_done)], text=text, closable=False)
        super().__init__("The End", menu)
        for tile in self.level.map.sprite_lists["Ground"]:
            tile.color = (255, 225, 170)  # dawn, where the map has the tint of dusk
        Effect("upgrade5").play()

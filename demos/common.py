"""What the demos share: a window, text, sounds, a bar of prompts and a pause menu."""

from __future__ import annotations

import functools
from collections.abc import Iterable

import arcade
from arcade.hitbox import HitBox
from arcade.types import LBWH, RGBOrA255

from floptle_arcade import (
    ConsumeMode,
    Context,
    ControlsScreen,
    ControlsView,
    InputNode,
    Match,
    Menu,
    MenuItem,
    Prompt,
    Style,
)

WIDTH, HEIGHT = 1280, 720
TILE = 64
STYLE = Style()

# Above dialogue and below menus, and Passthrough: it takes Pause and leaves the rest alone.
HUD = Context("hud", 150, ["Pause"], ConsumeMode.PASSTHROUGH)


def open_window(title: str) -> arcade.Window:
    window = arcade.Window(WIDTH, HEIGHT, f"floptle-arcade: {title}", antialiasing=False)
    arcade.resources.load_liberation_fonts()
    return window


@functools.lru_cache(maxsize=512)
def _text(window: arcade.Window, text: str, size: float, color: RGBOrA255, bold: bool, anchor: str) -> arcade.Text:
    return arcade.Text(
        text, 0, 0, color, size, font_name=STYLE.font_name, bold=bold, anchor_x=anchor, anchor_y="center"
    )


def write(
    text: str,
    x: float,
    y: float,
    size: float = 16,
    color: RGBOrA255 = STYLE.text,
    *,
    bold: bool = False,
    anchor: str = "left",
) -> None:
    label = _text(arcade.get_window(), text, size, color, bold, anchor)  # a label is of no use in another window
    if (label.x, label.y) != (round(x), round(y)):
        label.position = round(x), round(y)
    label.draw()


@functools.cache
def _sound(name: str) -> arcade.Sound:
    return arcade.load_sound(f":resources:sounds/{name}.wav")


def play(name: str, volume: float = 0.4) -> None:
    """One of arcade's sounds. A world calls it through `call_once`, or a rollback would play it again."""
    arcade.play_sound(_sound(name), volume)


def sprite(path: str, scale: float, x: float, y: float) -> arcade.Sprite:
    return arcade.Sprite(f":resources:images/{path}.png", scale, x, y)


@functools.cache
def pose(character: str, name: str, left: bool = False) -> arcade.Texture:
    """One picture of one of arcade's bundled characters, such as pose("female_adventurer", "walk3")."""
    first, *rest = character.split("_")
    file = first + "".join(word.title() for word in rest)
    texture = arcade.load_texture(f":resources:images/animated_characters/{character}/{file}_{name}.png")
    return texture.flip_left_right() if left else texture


def give_box(character: arcade.Sprite, half_width: float, bottom: float, top: float) -> None:
    corners = ((-half_width, bottom), (half_width, bottom), (half_width, top), (-half_width, top))
    character.hit_box = HitBox(corners, character.position, character.scale)


class PromptBar(InputNode):
    """The controls, along the bottom of the window. They follow the player's device and rebinds."""

    screen_space = True

    def __init__(self, *prompts: Prompt) -> None:
        self._prompts = [self.add_child(prompt) for prompt in prompts]

    def on_draw(self) -> None:
        width = self.get_view().player_area(self.player_number).width
        arcade.draw_rect_filled(LBWH(0, 0, width, 52), (16, 19, 30, 215))
        x = (width - sum(prompt.width + 40 for prompt in self._prompts) + 40) / 2
        for prompt in self._prompts:
            prompt.x, prompt.y = x, 26
            x += prompt.width + 40


class PauseButton(InputNode):
    """Opens the pause menu, for any player, even during a dialogue."""

    input_context = HUD

    def __init__(
        self,
        *extra_items: MenuItem,
        pauses: bool = True,
        hide: Iterable[str] = (),
        controls: ControlsScreen | None = None,
    ) -> None:
        self._hide = tuple(hide)
        items = [
            MenuItem("Resume"),
            MenuItem("Controls", controls or self._show_controls),
            *extra_items,
            MenuItem("Quit", arcade.exit),
        ]
        self.menu = Menu("Paused" if pauses else "Menu", items, pauses=pauses)

    def on_update(self, delta_time: float) -> None:
        players = range(1, self.input_system.map.players + 1)
        if any(self.input.player(number).just_pressed("Pause") for number in players):
            self.open()

    def open(self, reason: str = "") -> None:
        self.menu.text = reason
        if not self.menu.is_open:
            self.get_view().add_child(self.menu)

    def _show_controls(self) -> None:
        self.get_view().window.show_view(ControlsView(hide=self._hide, contexts=[HUD]))


class OnlinePauseButton(PauseButton):
    """For the world of a Match. The others play on while its menu is open."""

    screen_space = True  # so that it is this machine's own

    def __init__(self, match: Match) -> None:
        controls = ControlsScreen(contexts=[HUD])
        super().__init__(MenuItem("Leave the match", match.close), pauses=False, controls=controls)

    def open(self, reason: str = "The game goes on meanwhile.") -> None:
        super().open(reason)

"""Two players search one meadow for gems, each in their own half of the window."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable

import arcade

from floptle_arcade import (
    ControlsScreen,
    DialogueBox,
    FollowCamera,
    GameplayView,
    InputEvent,
    InputNode,
    Menu,
    MenuItem,
    Prompt,
    Targeter,
    TargetNode,
    Timer,
)
from floptle_arcade.demos.common import HUD, STYLE, PauseButton, PromptBar, write
from floptle_arcade.demos.coop.settings import HEROES, LENGTHS, Settings
from floptle_arcade.demos.meadow import Meadow, Rambler

GEMS = 12


class Hunter(Rambler):
    def on_ready(self) -> None:
        self.bag: Counter[str] = Counter()

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Bag" and event.pressed:
            items = [MenuItem(f"{count} \u00d7 {name.lower()} gem", enabled=False) for name, count in self.bag.items()]
            # A child of player 2's hunter is player 2's menu, and the other plays on.
            self.add_child(Menu("Bag", [*items, "Close"], text="" if items else "Nothing yet.", pauses=False))


class Gem(TargetNode, arcade.Sprite):
    caption = "Pick up"

    def __init__(self, colour: str, x: float, y: float) -> None:
        super().__init__(f":resources:images/items/gem{colour}.png", 0.6, x, y)
        self._colour = colour

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Interact" and event.pressed:
            self.kill()
            self.get_view(Hunt).found(self._colour, event.player)


class Sign(TargetNode, arcade.Sprite):
    caption = "Read"

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Interact" and event.pressed:
            lines = [
                ("Sign", f"{GEMS} gems lie in this meadow. Split up!"),
                ("Sign", "Your friend can walk on while you read."),
            ]
            self.get_view().add_child(DialogueBox(lines), event.player)


class Hints(InputNode):
    """One player's prompts. Its coordinates are those of that player's area."""

    screen_space = True

    def __init__(self, targeter: Targeter) -> None:
        self._targeter = targeter
        self._use = self.add_child(Prompt("Interact", align="center"))
        self._bar = self.add_child(PromptBar(Prompt("Move", "Walk"), Prompt("Sprint", "Run"), Prompt("Bag", "Bag")))

    def on_draw(self) -> None:
        area, target = self.get_view().player_area(self.player_number), self._targeter.target
        self._use.caption, self._use.visible = getattr(target, "caption", ""), target is not None
        self._use.x, self._use.y = area.width / 2, area.height / 2 - 84
        if target:
            arcade.draw_rect_filled(arcade.XYWH(self._use.x, self._use.y, self._use.width + 24, 48), STYLE.panel)
        self._bar.visible = not any(each.player == self.player_number for each in self.input_system.contexts)


class Hunt(GameplayView):
    def __init__(self, settings: Settings, players: list[int], title: Callable[[], arcade.View]) -> None:
        super().__init__()
        self._settings, self._players, self._title, self.gems_left = settings, players, title, GEMS
        meadow, chance = self.add_child(Meadow(28, 20)), random.Random(3)
        x, y = meadow.bounds.center
        self.add_child(Sign(":resources:images/tiles/signRight.png", 0.5, x + 140, y + 110))
        for _ in range(GEMS):
            place = chance.uniform(160, 2 * x - 160), chance.uniform(160, 2 * y - 160)
            self.add_child(Gem(chance.choice(["Blue", "Red", "Yellow"]), *place))
        self.hunters, cameras = {}, []
        for player, name in zip(
            players, [settings.hero, "Explorer" if settings.hero == "Robot" else "Robot"], strict=False
        ):
            hunter = self.add_child(Hunter(x - 380 + 260 * player, y + 50, meadow.walls, HEROES[name]), player)
            hunter.speed = settings.speed
            hunter.add_child(Hints(hunter.add_child(Targeter())))
            cameras.append(hunter.add_child(FollowCamera(hunter, meadow.bounds)).camera)
            self.hunters[player] = hunter
        if len(cameras) > 1:
            self.split_screen(*cameras)
        self.clock = self.add_child(Timer(LENGTHS[settings.length], lambda: self._end("Time is up")))
        self.add_child(PauseButton(MenuItem("Title", self._leave), controls=ControlsScreen(contexts=[HUD])))

    def on_draw(self) -> None:
        self.clear()
        self.draw_world()
        middle, (minutes, seconds) = self.width / 2, divmod(math.ceil(self.clock.time_left), 60)
        if len(self.hunters) > 1:
            arcade.draw_lbwh_rectangle_filled(middle - 3, 0, 6, self.height, STYLE.panel)
        arcade.draw_lbwh_rectangle_filled(0, self.height - 44, self.width, 44, STYLE.panel)
        write(self._settings.team[:40], 20, self.height - 22, bold=True)
        write(f"{minutes}:{seconds:02}", middle, self.height - 22, 18, STYLE.accent, bold=True, anchor="center")
        write(f"{GEMS - self.gems_left} of {GEMS} gems", self.width - 20, self.height - 22, anchor="right")
        self.draw_screen()

    def found(self, colour: str, player: int) -> None:
        self.hunters[player].bag[colour] += 1
        self.gems_left -= 1
        if self._settings.rumble:
            self.input.player(player).rumble(0.5, 0.15)
        if not self.gems_left:
            self._end("You found them all")

    def _end(self, verdict: str) -> None:
        again = MenuItem("Play again", lambda: self.window.show_view(Hunt(self._settings, self._players, self._title)))
        self.add_child(Menu(verdict, [again, ("Title", self._leave)], closable=False))

    def _leave(self) -> None:
        self.window.show_view(self._title())

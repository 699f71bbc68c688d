"""Up to four players search one meadow for gems. The same Hunt is played on one machine and online."""

from __future__ import annotations

import math
import random
from collections import Counter

import arcade

from floptle_arcade import (
    DialogueBox,
    FollowCamera,
    InputEvent,
    InputNode,
    Menu,
    MenuItem,
    Prompt,
    Signal,
    Targeter,
    TargetNode,
    Timer,
)
from floptle_arcade.demos.common import STYLE, OnlinePauseButton, PromptBar, play, write
from floptle_arcade.demos.coop.settings import HEROES, LENGTHS, Settings
from floptle_arcade.demos.meadow import Meadow, Rambler

GEMS = 12
STARTS = (-120, 140, -380, 400)  # from the crossroads


class Hunter(Rambler):
    def on_ready(self) -> None:
        self.bag: Counter[str] = Counter()

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Bag" and event.pressed:
            items = [MenuItem(f"{count} \u00d7 {name.lower()} gem", enabled=False) for name, count in self.bag.items()]
            # A child of player 2's hunter is player 2's menu, and the others play on.
            self.add_child(Menu("Bag", [*items, "Close"], text="" if items else "Nothing yet.", pauses=False))


class Gem(TargetNode, arcade.Sprite):
    caption = "Pick up"
    taken: Signal[[str, int]] = Signal()

    def __init__(self, colour: str, x: float, y: float) -> None:
        super().__init__(f":resources:images/items/gem{colour}.png", 0.6, x, y)
        self._colour = colour

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Interact" and event.pressed:
            self.taken.emit(self._colour, event.player)
            self.kill()


class Sign(TargetNode, arcade.Sprite):
    caption = "Read"

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Interact" and event.pressed:
            lines = [
                ("Sign", f"{GEMS} gems lie in this meadow. Split up!"),
                ("Sign", "Your friends can walk on while you read."),
            ]
            self.add_child(DialogueBox(lines), event.player)


class Hints(InputNode):
    """One player's prompts and rumble. Its coordinates are those of that player's area."""

    screen_space = True

    def __init__(self, hunter: Hunter, targeter: Targeter, camera: FollowCamera, rumbles: bool) -> None:
        self._camera = camera
        self._hunter, self._targeter, self._rumbles, self._felt = hunter, targeter, rumbles, 0
        self._use = self.add_child(Prompt("Interact", align="center"))
        self._bar = self.add_child(PromptBar(Prompt("Move", "Walk"), Prompt("Sprint", "Run"), Prompt("Bag", "Bag")))

    def on_update(self, delta_time: float) -> None:
        if self._rumbles and self._hunter.bag.total() > self._felt:
            self.input.rumble(0.5, 0.15)
        self._felt = self._hunter.bag.total()

    def on_draw(self) -> None:
        area, target = self.get_view().player_area(self.player_number), self._targeter.target
        self._use.caption, self._use.visible = getattr(target, "caption", ""), target is not None
        x, y = self._camera.camera.project(self._hunter.position)
        self._use.x, self._use.y = x - area.left, y - area.bottom - 84
        if target:
            arcade.draw_rect_filled(arcade.XYWH(self._use.x, self._use.y, self._use.width + 24, 48), STYLE.panel)
        seat = 1 if self.match else self.player_number  # online, everyone plays with player 1's controls
        self._bar.visible = not any(each.player == seat for each in self.get_view().input_system.contexts)


class Scoreboard(InputNode):
    """The team, the clock and the count along the top, and the lines between the players' areas."""

    screen_space = True

    def __init__(self, hunt: Hunt, team: str) -> None:
        self._hunt, self._team = hunt, team[:40]

    def on_draw(self) -> None:
        view, hunt = self.get_view(), self._hunt
        width, height = view.size
        areas = {view.player_area(player) for player in hunt.hunters}
        if len(areas) == 3:
            arcade.draw_lbwh_rectangle_filled(width / 2, 0, width / 2, height / 2, STYLE.panel)
        if len(areas) > 2:
            arcade.draw_lbwh_rectangle_filled(0, height / 2 - 3, width, 6, STYLE.panel)
        if len(areas) > 1:
            arcade.draw_lbwh_rectangle_filled(width / 2 - 3, 0, 6, height, STYLE.panel)
        minutes, seconds = divmod(math.ceil(hunt.clock.time_left), 60)
        arcade.draw_lbwh_rectangle_filled(0, height - 44, width, 44, STYLE.panel)
        write(self._team, 20, height - 22, bold=True)
        write(f"{minutes}:{seconds:02}", width / 2, height - 22, 18, STYLE.accent, bold=True, anchor="center")
        write(f"{GEMS - hunt.gems_left} of {GEMS} gems", width - 20, height - 22, anchor="right")


class Hunt(InputNode):
    ended: Signal[[str]] = Signal()

    def __init__(self, players: list[int], settings: Settings | None = None) -> None:
        settings = settings or Settings()
        rules = Settings(**self.match.settings) if self.match else settings  # online, the host's
        self.gems_left = GEMS
        self.add_child(Scoreboard(self, settings.team))
        meadow, chance = self.add_child(Meadow(28, 20)), random.Random(3)
        x, y = meadow.bounds.center
        self.add_child(Sign(":resources:images/tiles/signRight.png", 0.5, x + 140, y + 110))
        for _ in range(GEMS):
            place = chance.uniform(160, 2 * x - 160), chance.uniform(160, 2 * y - 160)
            self.add_child(Gem(chance.choice(["Blue", "Red", "Yellow"]), *place)).taken.connect(self._count)
        self.hunters: dict[int, Hunter] = {}
        for player, name in zip(players, dict.fromkeys([rules.hero, "Robot", *HEROES]), strict=False):
            hunter = self.add_child(Hunter(x + STARTS[player - 1], y + 50, meadow.walls, HEROES[name]), player)
            hunter.speed = rules.speed
            targeter = hunter.add_child(Targeter())
            if not self.match or player == self.match.player:  # they sit at this machine
                camera = hunter.add_child(FollowCamera(hunter, meadow.bounds))
                hunter.add_child(Hints(hunter, targeter, camera, settings.rumble))
            self.hunters[player] = hunter
        self.clock = self.add_child(Timer(LENGTHS[rules.length], lambda: self._end("Time is up", "gameover3")))
        if self.match:
            self.add_child(OnlinePauseButton(self.match))

    def on_ready(self) -> None:
        cameras = [each.camera for each in self.find_children(FollowCamera)]
        if len(cameras) > 1:
            self.get_view().split_screen(*cameras)

    def _count(self, colour: str, player: int) -> None:
        self.hunters[player].bag[colour] += 1
        self.gems_left -= 1
        self.call_once(play, "coin1")
        if not self.gems_left:
            self._end("You found them all", "upgrade5")

    def _end(self, verdict: str, sound: str) -> None:
        self.call_once(play, sound)
        self.ended.emit(verdict)
        if self.match:
            self.match.finish(verdict)

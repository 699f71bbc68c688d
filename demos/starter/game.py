"""The starter nodes, one scene for each way of moving."""

from __future__ import annotations

import random
from functools import partial
from pathlib import Path

import arcade

from floptle_arcade import (
    ControlsView,
    DebugOverlay,
    FollowCamera,
    FreeCamera,
    GameplayView,
    Menu,
    MenuItem,
    MenuView,
    OnScreenButton,
    OnScreenStick,
    PointerEvent,
    PointerNode,
    Prompt,
    SteeringWalker,
    Sword,
)
from floptle_arcade.demos.common import PauseButton, PromptBar, open_window, sprite
from floptle_arcade.demos.hills import Hills, Runner
from floptle_arcade.demos.meadow import Meadow, Rambler

LEDGES = (
    *["                        "] * 3,
    "          ===           ",
    "                        ",
    "     ===       ====     ",
    "                        ",
    "          ===        X  ",
    "    X               XX  ",
    " b XX  m       g r XXX  ",
    *["########################"] * 2,
)


class Scene(GameplayView):
    def finish(self, *prompts: Prompt) -> None:
        self.add_child(PromptBar(*prompts, Prompt("Pause", "Menu")))
        self.add_child(DebugOverlay())
        self.add_child(PauseButton(MenuItem("Other scenes", lambda: self.window.show_view(Title()))))


class SwordScene(Scene):
    def __init__(self) -> None:
        super().__init__()
        meadow, chance = self.add_child(Meadow(32, 22)), random.Random(1)
        self.slimes: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        for _ in range(30):
            self.slimes.append(sprite("enemies/slimeBlue", 0.5, chance.uniform(150, 1900), chance.uniform(150, 1260)))
        meadow.layers.append(self.slimes)
        hero = self.add_child(Rambler(*meadow.bounds.center, meadow.walls))
        hero.add_child(Sword(self.slimes, on_hit=arcade.BasicSprite.kill))
        self.add_child(FollowCamera(hero, meadow.bounds, can_lock=False)).zoom_range = (0.7, 2.0)
        self.add_child(OnScreenStick("stick", 130, 170))
        self.add_child(OnScreenButton("fire", self.width - 120, 160, 46, label="Swing"))
        self.finish(Prompt("Move", "Walk"), Prompt("Fire", "Swing"), Prompt("Look", "Peek"), Prompt("Zoom", "Zoom"))


class TankScene(Scene):
    def __init__(self) -> None:
        super().__init__()
        meadow = self.add_child(Meadow(32, 22))
        texture = arcade.load_texture(":resources:images/topdown_tanks/tank_red.png").flip_top_bottom()
        tank = self.add_child(SteeringWalker(texture, 1.4, *meadow.bounds.center))
        tank.walls = meadow.walls
        self.add_child(FollowCamera(tank, meadow.bounds)).zoom_range = (0.7, 2.0)
        self.finish(Prompt("Move", "Steer and drive"), Prompt("ShiftLock", "Take the cursor"), Prompt("Zoom", "Zoom"))


class LedgeScene(Scene):
    def __init__(self) -> None:
        super().__init__(background_color=(196, 232, 248))
        hills = self.add_child(Hills(LEDGES))
        runner = self.add_child(Runner(560, 200, hills.walls))
        self.add_child(FollowCamera(runner, hills.bounds, can_lock=False)).zoom_range = (1.0, 2.0)
        self.finish(Prompt("Move", "Run"), Prompt("Jump", "Jump"), Prompt("Sprint", "Sprint"))


class Crate(PointerNode, arcade.Sprite):
    def on_pointer_enter(self) -> None:
        self.color = (255, 226, 150)

    def on_pointer_exit(self) -> None:
        self.color = arcade.color.WHITE

    def on_pointer_press(self, event: PointerEvent) -> bool:
        return True

    def on_pointer_drag(self, event: PointerEvent) -> None:
        self.position += event.delta


class CameraScene(Scene):
    def __init__(self) -> None:
        super().__init__(background_color=(24, 60, 44))
        meadow = self.add_child(Meadow(32, 22))
        x, y = meadow.bounds.center
        for offset in (-200, -110, 160):
            self.add_child(Crate(":resources:images/tiles/boxCrate_double.png", 0.5, x + offset, y - 90))
        self.add_child(FreeCamera()).camera.position = (x, y)
        self.finish(Prompt("Move", "Pan"), Prompt("Look", "Drag"), Prompt("Turn", "Rotate"), Prompt("Zoom", "Zoom"))


class Title(MenuView):
    def __init__(self) -> None:
        super().__init__(Path(__file__).with_name("input.ron"), game="floptle-arcade starter")
        self.add_child(Meadow(20, 12))
        scenes = {
            "Top-down walker and sword": SwordScene,
            "Steering walker, follow camera": TankScene,
            "Platformer character": LedgeScene,
            "Free camera, crates to drag": CameraScene,
            "Controls": ControlsView,
        }
        items = [MenuItem(label, partial(self._show, scene)) for label, scene in scenes.items()]
        self.add_child(Menu("Starter nodes", [*items, MenuItem("Quit", arcade.exit)], closable=False))

    def _show(self, scene: type[arcade.View]) -> None:
        self.window.show_view(scene())


def main() -> None:
    open_window("starter nodes").run(Title())

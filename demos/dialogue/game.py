"""A village to talk in. The hero is a plain walker that knows nothing of dialogue or menus."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import arcade

from floptle_arcade import (
    DebugOverlay,
    DialogueBox,
    DialogueChoice,
    DialogueLine,
    GameplayView,
    Hinted,
    InputEvent,
    Prompt,
    Targeter,
    TargetNode,
)
from floptle_arcade.demos.common import STYLE, PauseButton, PromptBar, open_window, pose, sprite, write
from floptle_arcade.demos.meadow import Meadow, Rambler

Script = Callable[[], list[DialogueLine]]


class Villager(TargetNode, arcade.Sprite):
    """Hears the player only while the hero's Targeter has picked it."""

    def __init__(self, character: str, x: float, y: float, script: Script) -> None:
        super().__init__(pose(character, "idle"), 0.75, x, y)
        self._script = script
        self._prompt = self.add_child(Prompt("Interact", "Talk", x, y + 52, align="center"))
        self._prompt.visible = False

    def on_target_enter(self, targeter: Targeter, player: int) -> None:
        self._prompt.visible = True

    def on_target_exit(self, targeter: Targeter, player: int) -> None:
        self._prompt.visible = False

    def on_input(self, event: InputEvent) -> bool:
        if event.action == "Interact" and event.pressed:
            self.get_view().add_child(DialogueBox(self._script()))
            return True
        return False


class Village(GameplayView):
    def __init__(self) -> None:
        super().__init__(Path(__file__).with_name("input.ron"), game="floptle-arcade dialogue")
        self.gift: arcade.Sprite | None = None
        meadow = self.add_child(Meadow(20, 12))
        self.hero = Rambler(600, 430, meadow.walls)
        self.hero.add_child(Targeter(reach=130))
        for character, x, y, script in (
            ("female_person", 490, 470, self._trader),
            ("robot", 900, 330, self._robot),
            ("male_person", 250, 310, self._farmer),
        ):
            self.add_child(Villager(character, x, y, script))
            meadow.walls.append(arcade.SpriteSolidColor(40, 24, x, y - 36, (0, 0, 0, 0)))
        self.add_child(self.hero)
        self.bar = self.add_child(
            PromptBar(
                Prompt("Move", "Walk"), Prompt("Sprint", "Run"), Prompt("Interact", "Talk"), Prompt("Pause", "Menu")
            )
        )
        self.add_child(PauseButton())
        self.stack = DebugOverlay(details=False)
        self.add_child(self.stack)

    def on_update(self, delta_time: float) -> None:
        if self.children[-1] is not self.stack:  # keep the panel above whatever has opened
            self.remove_child(self.stack)
            self.add_child(self.stack)
        self.bar.visible = "dialogue" not in self.input_system.contexts

    def on_draw(self) -> None:
        super().on_draw()
        if self.gift:
            arcade.draw_lbwh_rectangle_filled(12, self.height - 64, 150, 52, STYLE.panel)
            write("Carrying", 24, self.height - 38, 13)
            arcade.draw_sprite(self.gift)

    def _give(self, item: str) -> Callable[[], None]:
        return lambda: setattr(self, "gift", sprite(f"items/{item}", 0.5, 128, self.height - 38))

    def _trader(self) -> list[DialogueLine]:
        choices = [
            DialogueChoice("The gem", [("Trader", "A fine eye. It is glass, but a fine eye.")], self._give("gemBlue")),
            DialogueChoice(
                "The key", [("Trader", "It opens something, somewhere. Probably.")], self._give("keyYellow")
            ),
            DialogueChoice("Nothing, thanks", [("Trader", "The offer stands.")]),
        ]
        return [
            DialogueLine(
                "Trader",
                "Welcome! While we talk, your legs will not listen. Try them, and watch the panel in the corner.",
            ),
            DialogueLine("Trader", "Every visitor gets one gift. Which will it be?", choices),
        ]

    def _robot(self) -> list[DialogueLine]:
        return [
            DialogueLine(
                "Robot",
                Hinted("Press {Pause} now. The HUD context sits above this dialogue and lets all else pass through."),
            ),
            DialogueLine("Robot", "Hold a direction as I finish, and you will walk straight on. Beep."),
        ]

    def _farmer(self) -> list[DialogueLine]:
        greeting = (
            "I see you have been to the trader." if self.gift else "The trader by the crossroads is giving things away."
        )
        return [DialogueLine("Farmer", greeting)]


def main() -> None:
    open_window("dialogue").run(Village())

"""The screens round a Hunt. The title and the options are plain arcade.gui, with one GuiNavigator each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import arcade
from arcade import gui
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.types import Color

from floptle_arcade import (
    ControlsScreen,
    GameplayView,
    GuiNavigator,
    Lobby,
    Menu,
    MenuItem,
    MenuView,
    OnlineLobby,
    PadCursor,
    Prompt,
)
from floptle_arcade.demos.common import HUD, STYLE, PauseButton, PromptBar, pose
from floptle_arcade.demos.coop.hunt import Hunt
from floptle_arcade.demos.coop.settings import HEROES, LENGTHS, Settings
from floptle_arcade.demos.meadow import Meadow

WIDE = 300
PANEL, CELL, LIT = Color(26, 30, 44), Color(*STYLE.cell), Color(76, 88, 122)
TEXT, ACCENT = Color(*STYLE.text), Color(*STYLE.accent)
BUTTON = {
    state: gui.UIFlatButton.UIStyle(font_size=15, font_name=STYLE.font_name, font_color=TEXT, bg=colour)
    for state, colour in (("normal", CELL), ("hover", LIT), ("press", PANEL), ("disabled", PANEL))
}
OPEN_LIST = BUTTON | {"normal": BUTTON["hover"]}
SLIDER = dict.fromkeys(BUTTON, gui.UISlider.UIStyle(TEXT, PANEL, 2, ACCENT, None, CELL, None))


def button(text: str, action: Callable[[], object], width: float = WIDE, height: float = 46) -> gui.UIFlatButton:
    made = gui.UIFlatButton(text=text, width=width, height=height, style=BUTTON)
    made.push_handlers(on_click=lambda event: action())
    return made


def label(text: str, size: float = 15, width: float | None = None) -> gui.UILabel:
    return gui.UILabel(text, width=width, font_name=STYLE.font_name, font_size=size, bold=size > 20, size_hint=None)


class Screen(MenuView, gui.UIView):
    def __init__(self, settings: Settings, on_cancel: Callable[[], object] | None = None) -> None:
        super().__init__(Path(__file__).with_name("input.ron"), game="floptle-arcade coop")
        self.settings = settings
        self.add_child(Meadow(20, 12))
        self.navigator = self.add_child(GuiNavigator(self.ui, on_cancel=on_cancel))
        self.add_child(PadCursor("Cursor"))
        back = [Prompt("Cancel", "Back")] if on_cancel else []
        self.add_child(PromptBar(Prompt("Navigate", "Move"), Prompt("Confirm", "Choose"), *back))

    def show(self, *rows: gui.UIWidget) -> None:
        panel = gui.UIBoxLayout(children=rows, space_between=14).with_padding(all=32).with_background(color=PANEL)
        self.ui.clear()
        self.ui.add(gui.UIAnchorLayout()).add(panel, align_y=20)


class Title(Screen):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.show(
            label("Gem Hunt", 36),
            label("Up to four players, on one machine or online", 12),
            button("Play", lambda: self.window.show_view(Gathering(settings))),
            button("Play online", lambda: self.window.show_view(Gathering(settings, online=True))),
            button("Options", lambda: self.window.show_view(Options(settings))),
            button("Controls", lambda: self.add_child(ControlsScreen(contexts=[HUD]))),
            button("Quit", arcade.exit),
        )


class Gathering(MenuView):
    def __init__(self, settings: Settings, online: bool = False) -> None:
        super().__init__(background_color=(46, 204, 113))  # of the screens that wait for players
        show = self.window.show_view
        self.add_child(Meadow(20, 12))
        if online:
            rules = {"speed": settings.speed, "length": settings.length, "hero": settings.hero}
            self.add_child(
                OnlineLobby(partial(Hunt, settings=settings), settings=rules, on_cancel=lambda: show(Title(settings)))
            )
        else:
            self.add_child(
                Lobby(lambda players: show(SplitScreen(settings, players)), on_cancel=lambda: show(Title(settings)))
            )


class SplitScreen(GameplayView):
    """A Hunt on one machine."""

    def __init__(self, settings: Settings, players: list[int]) -> None:
        super().__init__()
        self._settings, self._players = settings, players
        self.hunt = self.add_child(Hunt(players, settings))
        self.hunt.ended.connect(self._offer_another)
        self.add_child(PauseButton(MenuItem("Title", self._leave), controls=ControlsScreen(contexts=[HUD])))

    def _offer_another(self, verdict: str) -> None:
        again = MenuItem("Play again", lambda: self.window.show_view(SplitScreen(self._settings, self._players)))
        self.add_child(Menu(verdict, [again, ("Title", self._leave)], closable=False))

    def _leave(self) -> None:
        self.window.show_view(Title(self._settings))


class Options(Screen):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, on_cancel=self._back)
        self._build()

    def _build(self) -> None:
        settings = self.settings
        on, off = (arcade.load_texture(f":resources:gui_basic_assets/toggle/{each}.png") for each in ("green", "red"))
        widgets = {
            "team": gui.UIInputText(text=settings.team, width=WIDE, height=34, font_name=STYLE.font_name, font_size=15),
            "speed": gui.UISlider(value=settings.speed, min_value=160, max_value=400, step=20, style=SLIDER),
            "rumble": gui.UITextureToggle(on_texture=on, off_texture=off, value=settings.rumble, width=64, height=32),
            "length": gui.UIDropdown(
                default=settings.length, options=list(LENGTHS), width=WIDE, height=38, primary_style=BUTTON,
                dropdown_style=OPEN_LIST, active_style=OPEN_LIST,
            ),
        }  # fmt: skip
        for field, widget in widgets.items():
            widget.push_handlers(on_change=lambda event, field=field: setattr(settings, field, event.new_value))
        self._portrait = gui.UIImage(texture=pose(HEROES[settings.hero], "idle"), width=72, height=96)
        heroes = UIScrollArea(width=WIDE, height=140)
        heroes.scroll_speed, heroes.invert_scroll = 20, True
        choices = [button(name, partial(self._choose_hero, name), height=36) for name in HEROES]
        heroes.add(gui.UIBoxLayout(children=choices, space_between=4).with_background(color=PANEL))
        captions: list[gui.UIWidget] = [
            label(each, width=190) for each in ("Team name", "Walking speed", "Rumble", "Length")
        ]
        captions.append(gui.UIBoxLayout(children=[label("Player 1", width=190), self._portrait], align="left"))
        rows = [
            gui.UIBoxLayout(children=pair, vertical=False, size_hint=(1, 0))
            for pair in zip(captions, [*widgets.values(), heroes], strict=True)
        ]
        ends = [button("Reset", self._ask_reset, 238), button("Back", self._back, 238)]
        note = label("Online, the host's speed, length and hero count.", 12)
        self.show(label("Options", 28), *rows, note, gui.UIBoxLayout(children=ends, vertical=False, space_between=14))

    def _choose_hero(self, name: str) -> None:
        self.settings.hero, self._portrait.texture = name, pose(HEROES[name], "idle")
        self.ui.trigger_render()

    def _ask_reset(self) -> None:
        question = "Put every option back as it was?"
        box = gui.UIMessageBox(width=360, height=170, title="Reset", message_text=question, buttons=("No", "Yes"))
        box.push_handlers(on_action=self._answered)
        self.ui.add(box)

    def _answered(self, event: gui.UIOnActionEvent) -> None:
        if event.action == "Yes":
            self.settings = Settings()
            self._build()

    def _back(self) -> None:
        self.window.show_view(Title(self.settings))

"""The adventure, played through a real window's events by someone who only looks and presses."""

import math

import pytest

SYMBOLS = {"fire": "SPACE", "open": "F"}
KEYS = {"use": "e", "confirm": "Enter", "cancel": "Escape", "pause": "Escape", "bag": "i", "up": "Up", "down": "Down", "left": "Left", "right": "Right"}  # fmt: skip
BUTTONS = {"use": "South", "confirm": "South", "cancel": "East", "pause": "Start", "bag": "North", "up": "DPadUp", "down": "DPadDown", "left": "DPadLeft", "right": "DPadRight", "fire": "RightTrigger", "open": "West"}  # fmt: skip
ROAD = 440  # how far north the hero is when she walks on it


class Player:
    def __init__(self, desk):
        from floptle_arcade.demos.dialogue.game import Game

        self.desk, self.game, self.held = desk, Game(desk.window), set()
        self.game.show_title()
        desk.frames(2)

    def look(self, at):
        """Draws, which is too slow to do in every frame."""
        self.desk.frames(draw=True)

    @property
    def place(self):
        return type(self.desk.window.current_view).__name__

    def find(self, kind):
        from floptle_arcade import get_root

        return self.desk.window.current_view.find_children(kind) + get_root().find_children(kind)

    @property
    def menu(self):
        from floptle_arcade import Menu

        return (self.find(Menu) or [None])[-1]

    @property
    def box(self):
        from floptle_arcade import DialogueBox

        return (self.find(DialogueBox) or [None])[-1]

    @property
    def offers(self):
        from floptle_arcade.demos.dialogue.things import Usable

        return [each.prompt.caption for each in self.find(Usable) if each.prompt.visible]

    @property
    def hud(self):
        return self.game.hud.gold, self.game.hud.goal

    @property
    def slimes(self):
        return self.game.village.get_nodes_in_group("slimes")

    def choose(self, label, step="down"):
        for _ in self.menu.items:
            if self.menu.items[self.menu.selected].label != label:
                self.press(step)
        assert self.menu.items[self.menu.selected].label == label
        self.press("confirm")

    def listen(self):
        """All that is said, up to a question or the end."""
        said = []
        while self.box and len(said) < 20:
            line = self.box.line
            if self.box.shown_text != line.text:
                self.press("confirm")
            if self.box and self.box.line is line:
                said.append(line.text)
                self.look(f"talk {line.text}")
                if line.choices:
                    break
                self.press("confirm")
        return " ".join(said)

    def answer(self, word):
        index = [each.label.split(":")[0] for each in self.box.line.choices].index(word)
        self.press(*["down"] * (index + 1), "confirm")
        return self.listen()

    def walk(self, *stops):
        hero = self.game.hero
        for x, y in stops:
            for _ in range(900):
                way = [(gap > 6) - (gap < -6) for gap in (x - hero.center_x, y - hero.center_y)]
                self.move(*way)
                self.desk.frames()
                if way == [0, 0]:
                    break
            else:
                pytest.fail(f"On the way to {x, y}, the hero is stuck at {hero.position}.")

    def fight(self):
        hero = self.game.hero
        self.hold("fire", True)
        for frame in range(3000):
            if not self.slimes:
                break
            slime = min(self.slimes, key=lambda each: math.dist(each.position, hero.position))
            self.aim_at(slime.center_x - hero.center_x, slime.center_y - hero.center_y)
            self.desk.frames()
            if frame == 30:
                self.look("fight")
        self.aim_at(0, 0)
        self.hold("fire", False)


class OnKeys(Player):
    def press(self, *names):
        self.desk.keys(*(KEYS[name] for name in names))

    def key(self, name, down):
        import arcade

        if down != (name in self.held):
            self.held ^= {name}
            self.desk.send("on_key_press" if down else "on_key_release", getattr(arcade.key, name), 0)

    def hold(self, name, down):
        self.key(SYMBOLS[name], down)

    def move(self, x, y, keys="DAWS"):
        for name, down in zip(keys, (x > 0, x < 0, y > 0, y < 0), strict=True):
            self.key(name, down)

    def aim_at(self, x, y):
        least = 0.4 * math.hypot(x, y)
        self.move(x * (abs(x) > least), y * (abs(y) > least), ("RIGHT", "LEFT", "UP", "DOWN"))

    def type_name(self):
        from arcade import key

        for _ in "Robin":
            self.desk.do("on_text_motion", key.MOTION_BACKSPACE)
        self.desk.keys(*"ada")
        self.look("name")
        self.press("confirm")
        return "ada"


class WithMouse(OnKeys):
    def choose(self, label, step="down"):
        """Feels down the middle of the menu, or across the bag, until the label lights up."""
        rect = self.menu.rect
        across = range(int(rect.left), int(rect.right), 40) if step == "right" else [rect.x]
        for x, y in (
            (x, y) for y in range(int(rect.bottom + 2 * self.menu.font_size), int(rect.top), 20) for x in across
        ):
            self.desk.point(x, y)
            if self.menu.items[self.menu.selected].label == label and (step == "down" or x > rect.left + 40):
                self.desk.click(x, y)
                return
        pytest.fail(f"There is no {label} to click.")

    def hold(self, name, down):
        if name == "fire":
            self.desk.send("on_mouse_press" if down else "on_mouse_release", 320, 240, 1, 0)
        else:
            super().hold(name, down)

    def aim_at(self, x, y):
        hero = self.game.hero
        at = self.game.village.world_camera.project((hero.center_x + x, hero.center_y + y))
        self.desk.send("on_mouse_motion", at.x, at.y, 5, 5)


class OnPad(Player):
    def press(self, *names):
        self.desk.pad(*(BUTTONS[name] for name in names))

    def hold(self, name, down):
        from floptle_arcade import PadButton

        raw = self.desk.system.raw
        (raw.press if down else raw.release)(PadButton(BUTTONS[name]), "1")

    def move(self, x, y, stick="Left"):
        length = math.hypot(x, y) or 1
        self.desk.tilt(f"{stick}StickX", x / length).tilt(f"{stick}StickY", y / length)

    def aim_at(self, x, y):
        self.move(x, y, "Right")

    def type_name(self):
        """Adds the key that is lit at first on the keyboard on the screen."""
        self.press("confirm")
        self.look("name")
        self.press("pause")
        return "Robinq"


def play(me):
    me.look("title")
    me.choose("Your name")
    name = me.type_name()
    me.choose("Start")
    assert (me.place, me.hud) == ("Village", ("0", "Talk to Oskar"))

    me.walk((540, 470))
    assert me.offers == ["Talk"]
    me.look("village")
    me.press("use")
    assert me.listen().startswith(f"{name}! Slimes have stolen our star")
    assert me.hud == ("6", "Find 10 gold, and buy Mira's flame") and me.game.hero.torch.visible

    me.walk((540, ROAD), (864, ROAD), (864, 540))
    me.look("door")
    me.press("use")
    me.look("inside")
    me.walk((352, 220))
    assert (me.place, me.offers) == ("Shop", ["Shop"])
    assert math.dist(me.game.hero.torch.position, me.game.hero.position) < 50, "she has left her torch outside"
    me.look("shop")
    me.press("use")
    assert "You have 8 gold" in me.listen() and me.hud[0] == "8"
    assert "You need 2 more gold" in me.answer("Flame")
    assert "You have 5 gold" in me.answer("Mushroom") and me.hud[0] == "5"
    me.answer("Goodbye")
    me.walk((352, 100))
    me.press("use")

    me.walk((864, ROAD), (1116, ROAD), (1116, 310), (1116, ROAD), (735, ROAD), (735, 300))
    me.look("tree")
    me.walk((735, 340), (335, 340), (335, 300), (335, ROAD), (864, ROAD), (864, 540))
    me.press("use")
    me.walk((352, 220))
    me.press("use")
    me.listen()
    assert "You have 1 gold" in me.answer("Flame") and me.hud == ("1", "Win the key from the slimes, to the east")
    me.answer("Goodbye")

    me.press("bag")
    assert [item.label for item in me.menu.items] == ["Mushroom", "Torch", "Close"]
    me.look("bag")
    me.choose("Mushroom", "right")
    assert [item.label for item in me.menu.items] == ["Torch", "Close"]
    me.press("bag")
    assert not me.menu
    me.walk((352, 100))
    me.press("use")

    me.walk((864, ROAD), (1600, ROAD))
    me.fight()
    assert not me.slimes
    me.walk(me.game.village.children[-1].position)
    assert me.hud[1] == "Open the slimes' chest"
    me.walk((1770, ROAD))
    me.hold("open", True)
    me.desk.frames(14)
    me.look("chest")
    assert me.offers == ["Hold to open"] and not me.box, "a short press has opened the chest"
    me.desk.frames(30)
    me.hold("open", False)
    assert "the star floats out" in me.listen()

    me.walk((540, ROAD), (540, 470))
    me.look("star")
    me.press("use")
    assert f"{name}, you did it" in me.listen()
    assert (me.place, me.menu.title) == ("Ending", f"Well done, {name}!")
    me.look("ending")
    me.choose("Back to the title")
    me.choose("Start")
    assert (me.place, me.hud, len(me.slimes)) == ("Village", ("0", "Talk to Oskar"), 5)


@pytest.mark.parametrize("player", [OnKeys, OnPad, WithMouse])
def test_the_adventure_is_played_to_its_end_and_begun_again(desk, caplog, player):
    play(player(desk))
    assert caplog.messages == []


def test_the_chest_stays_locked_and_no_spark_flies_for_a_hero_who_skips_the_story(desk):
    me = OnKeys(desk)
    me.choose("Start")
    me.hold("fire", True)
    me.walk((530, ROAD), (1770, ROAD))
    me.hold("fire", False)
    me.hold("open", True)
    desk.frames(40)
    assert "It is locked" in me.listen() and [slime.health for slime in me.slimes] == [3] * 5


def test_the_volume_is_that_of_every_sound_and_outlasts_quitting_in_the_middle_of_a_talk(desk, monkeypatch):
    import arcade

    from floptle_arcade.demos.dialogue.hud import Hud

    heard = []
    monkeypatch.setattr(arcade.Sound, "play", lambda sound, volume: heard.append(volume))
    me = OnKeys(desk)
    me.choose("Start")
    me.walk((540, 470))
    me.press("use", "pause")
    me.choose("Options")
    me.press("down", "up")
    loud = heard[-1]
    me.press("left", "left", "left")
    assert heard[-1] == pytest.approx(loud / 2)

    me.press("left", "left", "left")
    heard.clear()
    me.press("cancel")
    me.choose("Quit to title")
    assert (me.place, me.find(Hud), me.box) == ("Title", [], None)
    me.choose("Start")
    me.walk((540, ROAD), (720, ROAD))
    assert (me.hud[0], heard) == ("2", [])

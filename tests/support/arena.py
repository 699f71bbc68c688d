"""A local game with bullets, timers, pickups, a bot, sounds and a pause menu. It knows nothing of being online."""

import random

import arcade
import attrs

from floptle_arcade import (
    Axis2,
    Cursor,
    InputMap,
    InputNode,
    Menu,
    Signal,
    Stick,
    Targeter,
    TargetNode,
    Timer,
    TopDownWalker,
)

PICTURE = ":resources:images/items/coinGold.png"


def arena_map(players=4):
    starter, aim = InputMap.starter(), Axis2("Aim", [Stick(None, "RightStickX", "RightStickY"), Cursor()])
    return attrs.evolve(starter, players=players, axes2=[*starter.axes2, aim])


class Bullet(InputNode, arcade.SpriteSolidColor):
    def __init__(self, hero, direction):
        super().__init__(8, 8, *hero.position)
        self.hero, self.direction = hero, direction

    def on_ready(self):
        self.create_timer(0.5, self.queue_free)

    def on_fixed_update(self, delta_time):
        self.center_x += self.direction[0] * 400 * delta_time
        self.center_y += self.direction[1] * 400 * delta_time
        for other in arcade.check_for_collision_with_list(self, self.parent.heroes):
            if other is not self.hero:
                other.hit.emit(self.hero)
                self.queue_free()
                break


class Coin(TargetNode, arcade.SpriteSolidColor):
    def on_input(self, event):
        if event.action == "Interact" and event.pressed:
            self.parent.scores[event.player] += 5
            self.queue_free()
            return True


class Hero(TopDownWalker):
    hit = Signal()

    def __init__(self, x):
        super().__init__(PICTURE, 0.4, x, 300)
        self.aim, self.shots, self.readied = (1, 0), 0, 0

    def on_ready(self):
        self.readied += 1
        self.input.aim_from(self)
        self.add_to_group("heroes")
        self.add_child(Targeter(reach=400))
        self.cooldown = self.add_child(Timer(0.1, autostart=False))

    def on_fixed_update(self, delta_time):
        super().on_fixed_update(delta_time)
        self.position = (min(max(self.center_x, 100), 700), min(max(self.center_y, 200), 400))
        if aim := self.input.axis2("Aim"):
            self.aim = aim if aim.length() else self.aim
        if self.input.just_pressed("Jump") and not self.cooldown.is_running:
            self.cooldown.start()
            self.shots += 1
            self.parent.add_child(Bullet(self, self.aim))
            self.call_once(self.parent.play, "shot", self.player_number)


class Rival(InputNode):
    def on_ready(self):
        self.bot = self.parent.drive()
        self.add_child(Timer(0.4, self.think, repeat=True))

    def think(self):
        self.bot.set_axis("Move", (random.choice([-1, 0, 1]), random.choice([-1, 0, 1])))
        self.bot.tap("Jump")


class Arena(InputNode):
    def __init__(self, players, play=lambda *sound: None, has_rival=True):
        self.players, self.play, self.has_rival = players, play, has_rival
        self.heroes, self.scores, self.ticks = arcade.SpriteList(use_spatial_hash=True), dict.fromkeys(players, 0), 0

    def on_ready(self):
        for player in self.players:
            self.add_hero(100 + 120 * player, player)
        if self.has_rival:
            self.add_hero(700, 1).add_child(Rival())
        self.add_child(Timer(0.7, self.drop_a_coin, repeat=True))

    def add_hero(self, x, player):
        hero = Hero(x)
        hero.player_number = player
        hero.hit.connect(self.score)
        self.heroes.append(hero)
        return self.add_child(hero)

    def drop_a_coin(self):
        if len(self.find_children(Coin)) < 3:
            self.add_child(Coin(20, 20, random.uniform(100, 700), random.uniform(200, 400)))

    def score(self, shooter):
        self.scores[shooter.player_number] += 1

    def on_fixed_update(self, delta_time):
        self.ticks += 1

    def summary(self):
        sprites = [(type(each).__name__, *each.position) for each in self.children if isinstance(each, arcade.Sprite)]
        return self.ticks, dict(self.scores), [hero.shots for hero in self.heroes], sprites


class Pauser(InputNode):
    def on_input(self, event):
        if event.action == "Pause" and event.pressed:
            self.add_child(Menu("Paused", ["Resume"]))

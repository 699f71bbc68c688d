import functools
import gc
import weakref

import arcade
import pytest

from floptle_arcade import GameplayView, InputNode, Menu, Signal, Timer, get_root
from floptle_arcade.testing import Playtest


class Level(InputNode):
    pass


class Enemy(InputNode, arcade.Sprite):
    died = Signal[int]()

    def __init__(self):
        super().__init__()
        self.add_to_group("enemies")


class Boss(Enemy):
    pass


class Hud(InputNode):
    def __init__(self):
        self.log = []

    def add_score(self, *points):
        self.log.append(points)

    def on_enter_tree(self):
        self.log.append("enter")

    def on_ready(self):
        self.log.append("ready")

    def on_exit_tree(self):
        self.log.append("exit")


def test_nodes_are_found_by_class_at_any_depth_in_tree_order_and_never_themselves():
    game = Playtest()
    level = game.add(Level())
    camp, late = level.add_child(Level()), level.add_child(Enemy())
    boss = camp.add_child(Boss())
    assert (level.find_child(Enemy), level.find_children(Enemy), level.find_children(Level)) == (boss, [boss, late], [camp])  # fmt: skip
    assert (boss.find_parent(Level), camp.find_parent(Level), boss.find_parent(Enemy), late.find_child(Enemy)) == (camp, level, None, None)  # fmt: skip
    for find in (late.find_child, late.find_children, late.find_parent):
        with pytest.raises(TypeError, match=r"by their class.*not by 'Enemy'"):
            find("Enemy")


def test_a_group_has_those_in_the_tree_in_order_and_the_last_enemy_can_ask_as_it_dies():
    game, level = Playtest(), Level()
    camp, late = level.add_child(Level()), level.add_child(Enemy())
    boss = camp.add_child(Boss())
    assert late.get_nodes_in_group("enemies") == [boss, late] and game.view.get_nodes_in_group("enemies") == []
    game.add(level)
    boss.add_to_group("enemies")
    assert game.view.get_nodes_in_group("enemies") == [boss, late] and late.get_nodes_in_group("enemies", Boss) == [
        boss
    ]
    level.remove_child(camp)
    camp.add_child(Enemy())
    late.kill()
    assert late.get_nodes_in_group("enemies") == [] and boss.is_in_group("enemies")
    level.add_child(camp)
    boss.remove_from_group("enemies")
    boss.remove_from_group("enemies")
    assert level.get_nodes_in_group("enemies") == [camp.children[1]] and not boss.is_in_group("enemies")
    with pytest.raises(TypeError, match="A group has a name"):
        boss.add_to_group(Enemy)


def test_the_root_and_the_view_that_is_showing_see_each_others_groups(desk):
    hud, field, house = get_root().add_child(Hud()), GameplayView(), GameplayView()
    hud.add_to_group("hud")
    slime, rat = field.add_child(Enemy()), house.add_child(Enemy())
    desk.show(field)
    assert [each.get_nodes_in_group("enemies") for each in (hud, field, house)] == [[slime], [slime], [rat]]
    assert slime.get_nodes_in_group("hud") == rat.get_nodes_in_group("hud") == [hud]


def test_the_hero_goes_through_a_door_with_their_timer_signals_and_groups_and_is_ready_only_once(desk):
    field, house, slime = desk.show(GameplayView()), GameplayView(), Enemy()
    hero = field.add_child(Hud())
    hero.add_to_group("heroes")
    slime.died.connect(hero.add_score)
    hero.create_timer(0.05, lambda: slime.died.emit(1))
    hero.reparent(house)
    hero.reparent(house)
    desk.show(house).window.dispatch_event("on_draw")
    desk.frames(5)
    assert hero.log == ["enter", "ready", "exit", "enter", (1,)]
    assert (field.get_nodes_in_group("heroes"), house.get_nodes_in_group("heroes")) == ([], [hero])


def test_a_move_that_cannot_be_made_leaves_the_node_where_it_was():
    game = Playtest()
    hud = game.add(Hud())
    for wrong, error in (
        (hud, ValueError),
        (hud.add_child(Level()), ValueError),
        (Level, TypeError),
        (None, TypeError),
    ):
        with pytest.raises(error):
            hud.reparent(wrong)
    assert hud.parent is game.view and hud.log == ["enter", "ready"]


def test_a_node_stays_though_one_that_it_frees_as_it_enters_raises():
    game, newcomer = Playtest(), Hud()
    old = game.add(Level())
    old.on_exit_tree, newcomer.on_ready = lambda: 1 / 0, old.queue_free
    with pytest.raises(ZeroDivisionError):
        game.add(newcomer)
    assert game.view.children == (newcomer,) and newcomer.log == ["enter"]


def test_a_node_that_moves_its_parent_as_it_leaves_does_not_come_along():
    game = Playtest()
    cart, shed = game.add(Level()), game.add(Level())
    rider = cart.add_child(Hud())
    rider.on_exit_tree = lambda: cart.reparent(shed)
    rider.queue_free()
    assert (cart.parent, cart.children, rider.log) == (shed, (), ["enter", "ready"])


def test_a_timer_for_one_use_waits_under_a_menu_and_frees_itself_however_it_ends():
    game, rang = Playtest(), []
    bomb = game.add(Level())
    timer = bomb.create_timer(1, lambda: rang.append(game.ticks))
    bomb.create_timer(1, lambda: rang.append("stopped")).stop()
    menu = game.add(Menu("Paused", ["Resume"]))
    game.run(2)
    menu.close()
    assert isinstance(timer, Timer) and game.run(2) and (rang, bomb.children) == ([180], ())
    bomb.create_timer(0, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.run(ticks=1)
    assert bomb.children == ()
    bomb.create_timer(0.5, lambda: rang.append("too late"))
    bomb.create_timer(0.1, bomb.queue_free)
    assert game.run(1) and rang == [180]


def test_each_enemy_has_its_own_signal_which_calls_each_listener_once_in_order():
    slime, rat, log = Enemy(), Enemy(), []
    first = lambda points: log.append(("first", points))  # noqa: E731
    for listener in (first, log.append, first, log.append):
        slime.died.connect(listener)
    rat.died.emit(1)
    slime.died.emit(2)
    slime.died.disconnect(log.append)
    slime.died.disconnect(log.append)
    slime.died.emit(points=3)
    assert log == [("first", 2), 2, ("first", 3)]


@pytest.mark.parametrize("free", ["queue_free", "parent", "kill"])
def test_a_freed_node_hears_no_more_but_one_that_was_only_removed_does(free):
    game, slime = Playtest(), Enemy()
    holder = game.add(Enemy())
    hud, kept = holder.add_child(Hud()), game.add(Hud())
    for listener in (hud.add_score, functools.partial(hud.add_score, "bonus"), kept.add_score):
        slime.died.connect(listener)
    game.view.remove_child(kept)
    {"queue_free": hud.queue_free, "parent": holder.queue_free, "kill": holder.kill}[free]()
    slime.died.emit(5)
    assert (hud.log[-1], kept.log[-1]) == ("exit", (5,))


def test_a_listener_may_free_connect_and_disconnect_others():
    game, bell, log = Playtest(), Signal(), []
    doomed = game.add(Hud())
    bell.connect(lambda: (doomed.queue_free(), bell.connect(late), log.append("first")))
    bell.connect(doomed.add_score)
    late = lambda: log.append("late")  # noqa: E731
    bell.emit()
    bell.emit()
    assert log == ["first", "first", "late"] and () not in doomed.log


def test_neither_side_of_a_signal_keeps_the_other_once_it_is_freed():
    game, bell = Playtest(), Signal()
    hud, slime, other = game.add(Hud()), game.add(Enemy()), game.add(Hud())
    slime.died.connect(hud.add_score)
    bell.connect(other.add_score)
    gone = [weakref.ref(each) for each in (slime.died, other)]
    slime.kill()
    other.queue_free()
    game.run(frames=1)
    del slime, other
    gc.collect()
    assert [each() for each in gone] == [None, None]


def test_the_usual_slips_with_a_signal_are_named():
    with pytest.raises(TypeError, match="Each object has its own died"):
        Enemy.died.connect(print)
    with pytest.raises(TypeError, match=r"not `hud.flash\(\)`"):
        Enemy().died.connect(None)


def test_a_game_may_have_methods_of_its_own_by_these_names():
    names = "find_child find_children find_parent reparent create_timer add_to_group is_in_group get_nodes_in_group"
    own = type("Own", (InputNode,), dict.fromkeys(names.split()))
    game = Playtest()
    boss = game.add(own()).add_child(own()).add_child(Boss())
    boss.reparent(boss.parent.parent)
    assert game.run(frames=1).view.find_children(Boss) == boss.get_nodes_in_group("enemies") == [boss]

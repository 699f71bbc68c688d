import arcade
import pytest
from arcade import LBWH, gui

from floptle_arcade import (
    Axis2,
    DialogueBox,
    FollowCamera,
    FreeCamera,
    GameplayView,
    InputMap,
    InputNode,
    Keys2,
    Menu,
    MenuView,
    PointerNode,
    Prompt,
)

RED, GREEN, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 0)


class Box(PointerNode, arcade.SpriteSolidColor):
    def on_pointer_press(self, event):
        self.clicked_at = tuple(map(round, event.position))
        return True

    def on_pointer_drag(self, event):
        self.position += event.delta


class Picky(arcade.Section):
    def on_key_press(self, symbol, modifiers):
        return symbol == arcade.key.E

    def on_mouse_press(self, x, y, button, modifiers):
        return x < 100


@pytest.mark.parametrize("options", [{}, {"modal": True}, {"prevent_dispatch": False, "prevent_dispatch_view": False}])
def test_a_section_takes_only_what_its_handlers_take(desk, options):
    heard = []
    view = desk.show(GameplayView())
    view.add_child(InputNode()).on_update = lambda dt: heard.extend([*view.input.presses(), *["wheel"] * (view.input.axis1("Zoom") > 0)])  # fmt: skip
    view.children[0].process_priority = 1
    sections = arcade.SectionManager(view)
    sections.add_section(Picky(0, 0, 640, 480, **options))
    sections.enable()
    desk.keys("e", "c").click(50, 50).click(200, 50).do("on_mouse_scroll", 9, 9, 0, 1)
    assert heard == ["Crouch", "Fire", "Advance", "wheel"]


def test_a_view_that_is_a_uiview_too_draws_the_world_then_the_gui_then_the_screen(desk):
    class Title(MenuView, gui.UIView):
        def on_show_view(self):
            pass

    view, clicks = desk.show(Title(background_color=(0, 0, 9))), []
    view.add_child(Box(300, 300, 150, 150, RED))
    view.add_child(Box(100, 100, 50, 50, GREEN)).screen_space = True
    view.add_widget(gui.UIFlatButton(width=200, height=200)).on_click = clicks.append
    colours = [desk.colour_at(at, at) for at in (50, 150, 250, 350)]
    assert [colours[0], *colours[2:]] == [GREEN, RED, (0, 0, 9)] and colours[1] not in (RED, GREEN)
    desk.click(150, 150).show(MenuView())
    assert desk.click(150, 150) and len(clicks) == 1


def test_the_world_and_the_screen_can_be_drawn_apart(desk):
    view = desk.show(GameplayView())
    view.add_child(Box(20, 20, 10, 10, RED))
    view.add_child(Box(20, 20, 50, 10, GREEN)).screen_space = True
    seen = []
    for draw in (view.draw_world, view.draw_screen, lambda: view.draw_world(arcade.Camera2D(position=(280, 240)))):
        view.clear()
        draw()
        seen.append([tuple(arcade.get_pixel(x, 10))[:3] for x in (10, 50)])
    assert seen == [[RED, BLACK], [BLACK, GREEN], [BLACK, RED]]


@pytest.fixture
def split(desk):
    starter = InputMap.starter()
    view = desk.show(GameplayView(InputMap(starter.actions, starter.axes1, starter.axes2, players=2)))
    view.heroes = [view.add_child(Box(40, 40, x, 0, colour), number) for number, x, colour in ((1, 0, RED), (2, 5000, GREEN))]  # fmt: skip
    view.cameras = [hero.add_child(FollowCamera(hero)).camera for hero in view.heroes]
    view.split_screen(*view.cameras)
    return view


def test_each_player_sees_and_clicks_the_world_through_their_own_half(desk, split):
    assert [desk.colour_at(x, 240) for x in (160, 185, 480, 505)] == [RED, BLACK, GREEN, BLACK]
    desk.do("on_mouse_press", 485, 240, 1, 0)
    assert split.heroes[1].clicked_at == (5005, 0)
    desk.send("on_mouse_drag", 285, 240, -200, 0, 1, 0)
    assert desk.frames() and split.heroes[1].center_x == pytest.approx(4800, abs=1)


def test_a_players_menu_dialogue_and_prompt_keep_to_their_area(desk, split):
    def halves():
        desk.frames(draw=True)
        return [arcade.get_image(x, 0, 320, 480).tobytes() for x in (0, 320)]

    left, right = halves()
    for node in (Menu("Bag", ["Close"], pauses=False), DialogueBox(["Hello there. " * 9]), Prompt("Jump", "Jump", 20, 20)):  # fmt: skip
        split.add_child(node, player_number=2)
        now = halves()
        assert now[0] == left and now[1] != right
        node.queue_free()
    menu = split.add_child(Menu("Bag", ["Close"]), player_number=2)
    assert desk.click(160, 215) and menu.is_open
    assert desk.click(480, 215) and not menu.is_open


def test_the_halves_follow_the_window_and_a_viewport_that_the_game_set_stays(desk, split):
    desk.window.set_size(801, 600)
    desk.frames()
    assert [split.player_area(number).lbwh for number in (1, 2)] == [(0, 0, 400, 600), (400, 0, 401, 600)]
    assert split.cameras[0].width == 400
    for camera, bottom in zip(split.cameras, (300, 0), strict=True):
        camera.viewport = LBWH(0, bottom, 801, 300)
    split.split_screen(*split.cameras)
    desk.frames(2)
    assert (split.player_area(1).lbwh, split.cameras[0].height) == ((0, 300, 801, 300), 300)
    split.split_screen()
    assert split.player_area(1).lbwh == (0, 0, 801, 600)


def test_four_cameras_get_a_quarter_each_and_a_wrong_one_is_named(desk, split):
    cameras = [arcade.Camera2D() for _ in range(4)]
    split.split_screen(*cameras)
    assert [each.viewport.lbwh[:2] for each in cameras] == [(0, 240), (320, 240), (0, 0), (320, 0)]
    split.split_screen(cameras[0])
    assert cameras[0].viewport.lbwh == (0, 0, 640, 480)
    with pytest.raises(TypeError, match=r"node\.camera"):
        split.split_screen(split.heroes[0].children[0])


def test_a_follow_camera_needs_no_names_and_fills_the_window_until_it_is_given_a_viewport(desk):
    view = desk.show(GameplayView(InputMap(axes2=[Axis2("Move", [Keys2("KeyW", "KeyS", "KeyA", "KeyD")])])))
    camera = view.add_child(FollowCamera(view.add_child(Box(9, 9, 900, 900)))).camera
    desk.window.set_size(800, 600)
    assert desk.frames() and (camera.position, camera.width) == ((900, 900), 800)
    camera.viewport = LBWH(0, 0, 300, 600)
    desk.frames().window.set_size(700, 600)
    assert desk.frames() and (camera.viewport.width, camera.width) == (300, 300)


def test_a_pointer_node_knows_that_it_is_hovered_and_may_still_keep_a_flag_of_that_name(desk):
    view = desk.show(GameplayView())
    low, high = view.add_child(Box(40, 40, 20, 20)), view.add_child(Box(40, 40, 40, 20))
    assert [desk.point(x, 20) and (low.hovered, high.hovered) for x in (5, 30, 99)] == [(True, False), (False, True), (False, False)]  # fmt: skip
    low.hovered = "mine"
    assert desk.point(5, 20) and low.hovered == "mine"


def test_one_picture_again_shows_player_one(desk, split):
    split.heroes[1].queue_free()
    split.split_screen()
    assert desk.colour_at(320, 240) == RED


def test_an_open_menu_shows_over_sections(desk, caplog):
    class Field(arcade.Section):
        def on_draw(self):
            arcade.draw_rect_filled(self.rect, GREEN)

    view = desk.show(GameplayView())
    sections = arcade.SectionManager(view)
    sections.add_section(Field(0, 0, 640, 480))
    sections.enable()
    menu = view.add_child(Menu("Paused", ["Resume"]))
    assert desk.frames(4, draw=True).colour_at(320, 215) != GREEN and not caplog.messages
    menu.close()
    assert desk.colour_at(320, 215) == GREEN


@pytest.mark.parametrize("players", [(1, 3), (2, 3), (3, 1)])
@pytest.mark.parametrize("held_by", ["hero", "view", "nobody"])
def test_those_who_are_playing_each_get_a_half(desk, players, held_by):
    view, cameras = GameplayView(InputMap.starter(players=3)), []
    for player in players if held_by != "nobody" else sorted(players):
        hero = view.add_child(Box(9, 9), player)
        holder = {"hero": hero, "view": view}.get(held_by)
        cameras.append((hero, holder.add_child(FollowCamera(hero)).camera if holder else arcade.Camera2D()))
    view.split_screen(*(camera for _, camera in cameras))
    desk.show(view)
    (absent,) = {1, 2, 3} - set(players)
    assert [view.player_area(hero.player_number).left for hero, _ in cameras] == [0, 320]
    assert view.player_area(absent).width == 640
    last = cameras[1][0]
    last.queue_free()
    assert view.player_area(last.player_number).lbwh == (320, 0, 320, 480)
    view.split_screen()
    assert view.world_camera is cameras[0][1]


def test_a_camera_keeps_its_own_scale_when_split_resized_and_whole_again(desk, split):
    def scales():
        desk.frames(2)
        return [side for each in split.cameras for side in (each.viewport.width / each.width, each.viewport.height / each.height)]  # fmt: skip

    split.split_screen()
    for camera in split.cameras:
        camera.projection = arcade.LRBT(-80, 80, -60, 60)
    for change in (lambda: split.split_screen(*split.cameras), lambda: desk.window.set_size(801, 600), split.split_screen, lambda: desk.window.set_size(500, 400)):  # fmt: skip
        change()
        assert scales() == pytest.approx([4] * 4)


def test_nothing_outside_a_viewport_can_be_clicked(desk):
    view = desk.show(GameplayView(InputMap.starter(players=2)))
    box = view.add_child(Box(9000, 9000))
    cameras = [arcade.Camera2D(LBWH(left, 0, 200, 480)) for left in (0, 400)]

    def touched(x):
        box.clicked_at = None
        desk.click(x, 100)
        assert box.hovered == bool(box.clicked_at)
        return box.hovered

    view.world_camera = cameras[0]
    assert [touched(x) for x in (199, 200, 500)] == [True, False, False]
    view.split_screen(*cameras)
    assert [touched(x) for x in (199, 300, 400, 620)] == [True, False, True, False]


def test_a_follow_camera_is_on_its_target_in_the_first_picture(desk):
    view = GameplayView()
    hero = view.add_child(Box(40, 40, 5000, 5000, RED))
    view.add_child(FollowCamera(hero))
    for place in ((5000, 5000), (-900, 70)):  # the second time, the View is come back to
        desk.window.show_view(view)
        assert view.world_camera.position == hero.position
        hero.position, view.paused = place, True
        view.on_draw()
        assert tuple(arcade.get_pixel(320, 240))[:3] == RED
        view.paused = False
        desk.frames(2).show(arcade.View())
        hero.position = (1, 2)


@pytest.mark.parametrize("make", [FreeCamera, lambda: FollowCamera(Box(9, 9))])
def test_a_camera_node_keeps_the_games_zoom_and_limits_only_the_players(desk, make):
    camera = desk.show(GameplayView()).add_child(make()).camera
    camera.zoom = 4
    assert desk.frames(3) and camera.zoom == 4
    assert desk.do("on_mouse_scroll", 0, 0, 0, -1) and 3 < camera.zoom < 4
    assert desk.do("on_mouse_scroll", 0, 0, 0, -99) and camera.zoom == 0.5
    assert desk.do("on_mouse_scroll", 0, 0, 0, 99) and camera.zoom == 4


def test_a_change_of_view_gives_each_release_once(desk):
    heard, view = [], GameplayView()
    box = view.add_child(Box(40, 40, 20, 20))
    box.on_input = lambda event: heard.append(event.pressed) if event.action == "Jump" else None
    box.on_pointer_release = lambda event: heard.append("let go")
    desk.show(view)
    desk.do("on_key_press", arcade.key.SPACE, 0).do("on_mouse_press", 20, 20, 1, 0).show(arcade.View())
    assert heard == [True, "let go", False]
    desk.do("on_key_release", arcade.key.SPACE, 0).do("on_mouse_release", 20, 20, 1, 0).show(view)
    assert heard == [True, "let go", False]


@pytest.mark.parametrize("callback", ["on_show_view", "on_hide_view", "on_enter_tree", "on_ready", "on_exit_tree"])
def test_an_error_in_a_change_of_view_leaves_no_context_or_pause(desk, callback):
    view = type("Broken", (GameplayView,), {callback: lambda self: 1 / 0})()
    view.add_child(Menu("Paused", ["Resume"]))
    with pytest.raises(ZeroDivisionError):
        desk.window.show_view(view)
        desk.window.show_view(arcade.View())
    assert not view.paused and not desk.system.contexts


def test_a_camera_with_a_view_height_shows_as_much_in_any_window_even_one_resized_under_a_menu(desk):
    view = desk.show(GameplayView())
    follower = view.add_child(Box(10, 10, 0, 0, RED)).add_child(FollowCamera())
    follower.view_height = 120
    assert desk.frames(draw=True) and (follower.camera.width, follower.camera.height) == (160, 120)
    view.add_child(Menu("Paused", ["Resume"]))
    desk.window.set_size(400, 200)
    desk.window.dispatch_events()
    assert desk.frames(draw=True) and (follower.camera.width, follower.camera.height) == (240, 120)

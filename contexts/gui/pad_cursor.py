"""PadCursor: point and click with a pad.

The node reads the stick and the button, and draws the arrow. Its VirtualMouse sends the moves and clicks where the
mouse's would go: to the window's handlers, then to pointer nodes.
"""

from __future__ import annotations

import math

import arcade
from arcade.types import Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DIALOGUE, MENU, ConsumeMode, Context
from floptle_arcade.contexts.widgets.modal import Gui, stack_of
from floptle_arcade.devices.gui import NOWHERE, managers_of, show_carets
from floptle_arcade.events.types import MouseMove
from floptle_arcade.maps.entries import Action, Axis2
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import router_of
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.nodes.tree.tree import Tree
from floptle_arcade.players.hub import Device
from floptle_arcade.state.navigation import edges_of, stick_tilt
from floptle_arcade.ui.skin import zoom_for
from floptle_arcade.ui.style import DEFAULT, Style
from floptle_arcade.window import current_window

_ARROW = ((0, 0), (0, -26), (7, -19), (19, -19))  # from its tip
_ARROW_SIZE = Vec2(19, 26)
_LONGEST_MOVE = 0.1  # seconds: a hitch must not throw it across the screen
_LEFT = arcade.MOUSE_BUTTON_LEFT


class PadCursor(InputNode):
    """A cursor that the sticks of `axis` move and that `click` clicks, on gui widgets and PointerNodes alike.

    It shows while the player uses a pad, and rests while a Menu or a DialogueBox is open.
    """

    screen_space = True
    process_mode = ProcessMode.ALWAYS
    process_priority = -1000  # before a navigator, which leaves it the presses that it takes

    speed = 800.0
    """Pixels a second, at full tilt. Like the arrow, it is less on a tiny screen and more on a very large one."""

    def __init__(self, axis: str = "Navigate", click: str = "Confirm", *, style: Style | None = None) -> None:
        self._node.is_overlay = True
        self._node_take_style(style)
        self.__axis, self.__click = axis, click
        self.__cursor: VirtualMouse | None = None
        self.__start: Vec2 | None = None  # its position, while it is out of the tree
        self.__device: Device | None = None
        self.__held: Context | None = None

    @property
    def position(self) -> Vec2:
        """Where its tip is, in the window or in its player's area. Assign to move it."""
        if self.__cursor is None:
            return self.__start or Vec2()
        return self.__inside(self.__cursor.place) - self.__area().bottom_left

    @position.setter
    def position(self, position: tuple[float, float]) -> None:
        self.__start = Vec2(*position)
        if self.__cursor:
            self.__cursor.move_to(self.__inside(self.__area().bottom_left + self.__start))

    @property
    def is_shown(self) -> bool:
        """Is the player using it?"""
        return self.__cursor is not None and self.__cursor.is_shown

    def on_draw(self) -> None:
        """Draws the arrow. Override it for a cursor of your own, at `position` while `is_shown`."""
        if self.__cursor and self.__cursor.is_shown:
            tip, area, zoom = self.position, self.__area(), zoom_in_area(self.__area())
            size = zoom * (0.85 if self.__cursor.is_down else 1)
            across = size if tip.x + _ARROW_SIZE.x * zoom <= area.width else -size  # turned round, to stay in sight
            up = size if tip.y >= _ARROW_SIZE.y * zoom else -size
            corners = [tip + Vec2(x * across, y * up) for x, y in _ARROW]
            arcade.draw_polygon_filled(corners, self._node_style().accent)
            arcade.draw_polygon_outline(corners, self._node_style().on_accent, max(1, 2 * zoom))

    def _node_entered(self) -> None:
        super()._node_entered()
        tree = self._node.home()
        names = tree.engine.names
        for name, known, kind in ((self.__axis, names.axes2, Axis2), (self.__click, names.actions, Action)):
            if name not in known:
                names.unknown(name, kind, prefix="In PadCursor: ")
        place = self.__area().center if self.__start is None else self.__area().bottom_left + self.__start
        self.__cursor = VirtualMouse(tree, self.player_number, self.__axis, place)
        self.__device = None
        cursors_of(tree).append(self.__cursor)

    def _node_stopped(self) -> None:
        if self.__cursor:
            self.__cursor.hide()
        self.__hold(None)

    def _node_left(self) -> None:
        super()._node_left()
        self._node_stopped()
        if cursor := self.__cursor:
            self.__start, self.__cursor = self.position, None
            cursors_of(self._node.home()).remove(cursor)

    def _node_update(self, delta_time: float) -> None:
        tree, cursor = self._node.home(), self.__cursor
        assert cursor is not None
        cursor.player = self.player_number
        top = stack_of(tree).top(cursor.player)
        gui = top.gui if top else None
        if (top and not gui) or not (
            gui or tree.engine.player_state(cursor.player).unscoped_reader().will_see(self.__axis)
        ):
            self.__device = None
            self._node_stopped()
            return
        self.__follow_device(cursor, gui)
        self.__stay_inside(cursor)
        self.__move(cursor)
        self.__hear_clicks(cursor, gui)
        if self.__cursor is cursor and not cursor.is_down:  # a click may have removed it
            self.__hold(self.__wanted_context(cursor, gui))

    def __follow_device(self, cursor: VirtualMouse, gui: Gui | None) -> None:
        """Beside a navigator it waits for the stick, since the player may want only the d-pad."""
        cursor.give_way_to_mouse()
        before, self.__device = self.__device, self.input.last_device
        if before is Device.PAD and self.__device is Device.KEYBOARD:
            cursor.hide()
        elif before is not Device.PAD and self.__device is Device.PAD and not gui:
            cursor.move_to(self.__inside(cursor.place))

    def __stay_inside(self, cursor: VirtualMouse) -> None:
        """Its area may have shrunk."""
        place = self.__inside(cursor.place)
        if cursor.is_shown and place != cursor.place:
            cursor.move_to(place)
        cursor.place = place

    def __move(self, cursor: VirtualMouse) -> None:
        engine = self._node.home().engine
        tilt = Vec2(*stick_tilt(engine.player_state(cursor.player), self.__axis))
        cursor.push = Vec2()
        if length := tilt.length():
            speed = self.speed * zoom_in_area(self.__area())
            pace = speed * min(length, 1) ** 2 * min(engine.frame.real_dt, _LONGEST_MOVE)  # squared, for fine aim
            cursor.push = tilt / length * pace
            cursor.move_to(self.__inside(cursor.place + cursor.push))

    def __hear_clicks(self, cursor: VirtualMouse, gui: Gui | None) -> None:
        for edge in edges_of(self._node.home().engine.player_state(cursor.player).unscoped_reader(), self.__click):
            if self.__cursor is not cursor:
                continue
            if edge == "cut" and cursor.is_down:
                cursor.hide()
            elif edge != "press":
                cursor.release()
            elif self.__device is Device.PAD and (not gui or (cursor.is_shown and not gui.is_typing())):
                cursor.press()
            elif gui and self.__click not in MENU.enabled:  # it has taken that button from Confirm
                gui.confirm()

    def __wanted_context(self, cursor: VirtualMouse, gui: Gui | None) -> Context | None:
        """Its own names stay live beside a navigator. In the world, a click on something is not also a jump."""
        if gui:
            names = [each for each in (self.__axis, self.__click) if each not in MENU.enabled]
        else:
            names = [self.__click] if cursor.is_shown and cursor.is_over_something() else []
        priority = MENU.priority + 1 if gui else DIALOGUE.priority // 2
        return Context("cursor", priority, names, ConsumeMode.PASSTHROUGH, cursor.player) if names else None

    def __hold(self, context: Context | None) -> None:
        if context != self.__held:
            before, self.__held, holders = self.__held, context, self._node.home().engine.holders
            if before:
                holders.let_go(self, before)
            if context:
                holders.hold(self, context)

    def __area(self) -> Rect:
        return self._node.home().areas.of(self._node.tree_entry.area if self._node.tree_entry else None)

    def __inside(self, place: Vec2) -> Vec2:
        area = self.__area()
        return Vec2(max(area.left, min(area.right - 1, place.x)), max(area.bottom, min(area.top - 1, place.y)))


class VirtualMouse:
    """One player's pointer. Places are in window pixels."""

    def __init__(self, tree: Tree, player: int, axis: str, place: Vec2) -> None:
        self.player, self.axis, self.place = player, axis, place
        self.is_shown = self.is_down = False
        self.push = Vec2()  # how far the stick would take it in this frame, were there no edge
        self._tree = tree
        self._last_sent: Vec2 | None = None  # where it last put the pointer
        self._pressed_in = -1  # a frame

    def steers(self, axis: str, player: int) -> bool:
        return (axis, player) == (self.axis, self.player)

    def has_this_press(self) -> bool:
        return self._pressed_in == self._tree.engine.frame.passes

    def is_over_something(self) -> bool:
        handlers = self._tree.delivery.handlers
        return router_of(self._tree).hovered is not None or bool(handlers and handlers.would_take_click(self.place))

    def give_way_to_mouse(self) -> None:
        pointer = self._tree.cursor.position
        if self.is_shown and pointer is not None and all(each.has_left(pointer) for each in cursors_of(self._tree)):
            self.hide(pointer)

    def has_left(self, pointer: Vec2) -> bool:
        return self._last_sent != pointer

    def hide(self, place: Vec2 | None = None) -> None:
        """It comes back at this place. A click that it holds is called off."""
        self.is_shown = False
        if self.is_down:
            self.is_down = False
            router_of(self._tree).interrupt()
            self._offer("on_mouse_release", NOWHERE, NOWHERE, _LEFT, 0)
        self.place = self.place if place is None else place

    def move_to(self, place: Vec2) -> None:
        (dx, dy), self.place, self.is_shown = place - self.place, place, True
        if place != self._tree.cursor.position or self._last_sent != place:
            self._last_sent = self._tree.cursor.newest = place
            self._tree.delivery.carry_out(MouseMove(0, 0, place))
            if self.is_down:
                self._offer("on_mouse_drag", *map(math.floor, place), dx, dy, _LEFT, 0)
            else:
                self._offer("on_mouse_motion", *map(math.floor, place), dx, dy)

    def press(self) -> None:
        self.move_to(self.place)
        self.is_down, self._pressed_in = True, self._tree.engine.frame.passes
        if not self._offer("on_mouse_press", *map(math.floor, self.place), _LEFT, 0):
            router_of(self._tree).pressed(MouseButton.LEFT)
        for manager in managers_of(current_window()):
            show_carets(manager)

    def release(self) -> None:
        if self.is_down:
            self.is_down = False
            router_of(self._tree).released(MouseButton.LEFT)
            self._offer("on_mouse_release", *map(math.floor, self.place), _LEFT, 0)

    def _offer(self, *call: object) -> bool:
        handlers = self._tree.delivery.handlers
        return bool(handlers and handlers.take((call,)))


def zoom_in_area(area: Rect) -> float:
    """For the arrow and the ring, which have no text, so the style's font has no say."""
    return zoom_for(DEFAULT, *area.size)


def cursors_of(tree: Tree) -> list[VirtualMouse]:
    return tree.loop.parts[list[VirtualMouse]]

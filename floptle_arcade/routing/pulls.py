"""How far an action's triggers and sticks are pulled. It travels as an axis that has the action's name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from floptle_arcade.routing.feeds import Feed, Vector
from floptle_arcade.routing.lines import AT_REST, Line
from floptle_arcade.routing.parts import ACTIVE, Route


class PullFeed(Feed):
    """It reads 0 when `pressed` says it all, so that a full pull and a key are the same input."""

    def __init__(self, values: Mapping[Line, float], routes: Sequence[Route]) -> None:
        super().__init__((1.0, 1.0))
        self._values, self._routes = values, routes

    def read(self, domain: int, dt: float) -> Vector:
        pulls = {
            route: pull
            for route in self._routes
            if (pull := self._values.get(route.threshold.line, 0.0) * route.threshold.sign) >= AT_REST
            or route.state is ACTIVE
        }
        self.passing = any(pull < 1 for pull in pulls.values())  # a key may join in, and would not tell us
        if self._routes[0].target.count > sum(route.state is ACTIVE for route in pulls):
            return 0.0, 0.0
        free = (pull for route, pull in pulls.items() if route.is_armed() and not route.is_silenced())
        return max(free, default=0.0) % 1, 0.0

"""Who is in a lobby, and who is ready."""

from __future__ import annotations

from floptle_arcade.domains.engine import Engine


class Party:
    def __init__(self, engine: Engine, least: int) -> None:
        self.least = least
        self.ready: set[int] = set()
        self.dropped: set[int] = set()  # their pad was unplugged, and nothing has taken its seat
        self._engine = engine
        self._devices: dict[int, tuple[str | None, int | None]] = {}

    @property
    def seats(self) -> range:
        return range(1, self._engine.map.players + 1)

    @property
    def players(self) -> list[int]:
        return [player for player in self.seats if self._engine.joining.has_device(player)]

    @property
    def can_start(self) -> bool:
        return len(self.players) >= self.least and self.ready == set(self.players)

    def look(self) -> None:
        """A seat whose device has changed is not ready."""
        hub, before = self._engine.hub, self._devices
        pads = {pad.slot: pad.id for pad in hub.pads.connected.values()}
        self._devices = {player: (pads.get(player), hub.key_sets.of(player)) for player in self.players}
        self.ready = {player for player in self.ready if self._devices.get(player) == before.get(player)}
        self.dropped |= {player for player, (pad, _) in before.items() if pad and pad not in hub.pads.connected}
        self.dropped -= self._devices.keys()

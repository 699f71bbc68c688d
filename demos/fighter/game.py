"""A versus game for two, on one machine or over UDP with rollback."""

from __future__ import annotations

from floptle_arcade.demos.common import open_window
from floptle_arcade.demos.fighter.link import UdpLink
from floptle_arcade.demos.fighter.online import OnlineVersus
from floptle_arcade.demos.fighter.versus import MAP, Versus

__all__ = ["MAP", "main"]


def main(host: str | None = None, join: str | None = None) -> None:
    link = (
        UdpLink(host, hosting=True) if host is not None else UdpLink(join, hosting=False) if join is not None else None
    )
    window = open_window("fighter")
    if link and link.hosting:
        print(f"Listening on {link.address}", flush=True)
    try:
        window.run(OnlineVersus(link) if link else Versus())
    finally:
        if link:
            link.close()

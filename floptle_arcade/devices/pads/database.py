"""Finds a device's mapping: the player's own, then pyglet's copy of SDL's database, then the community's in arcade."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import arcade.resources
import pyglet

from floptle_arcade.devices.pads.layouts import Mapped
from floptle_arcade.errors import brief, log

VARIABLE = "SDL_GAMECONTROLLERCONFIG"

_PLATFORMS = {"win32": "windows", "darwin": "mac os x"}
_BY_LABEL = "SDL_GAMECONTROLLER_USE_BUTTON_LABELS"
_SONY = "4c05"
# The community lists Thrustmaster's T.16000M and TWCS as pads, which leaves them no throttle and few buttons.
_FLIGHT_STICKS = ("4f0400000ab1", "4f04000087b6")
_BY_PLACE = {"a": "b", "b": "a", "x": "y", "y": "x"}


class Found(NamedTuple):
    name: str
    layout: Mapped


class _Entry(NamedTuple):
    guid: str
    name: str
    fields: dict[str, str]
    origin: str


def guid_of(bus: int, vendor: int, product: int, version: int) -> str:
    return b"".join(each.to_bytes(4, "little") for each in (bus, vendor, product, version)).hex()


def find(guid: str, name: str, *, any_bus: bool = False, community: bool = True) -> Found | None:
    """From the first source that has one: the entry for this very firmware, or else the first for the same model."""
    from pyglet.input.controller_db import mapping_list

    wanted, players, arcades = _parts(guid), os.environ.get(VARIABLE, ""), _arcades_lines()
    # Into pyglet's list go a game's additions, but also the player's text, whole, and all of arcade's file.
    pyglets = [line for line in mapping_list if line != players and line not in arcades]
    for entries in (
        _players_entries(players),
        _entries(pyglets, wanted[1], "pyglet's database"),
        _entries(arcades if community and wanted[1] not in _FLIGHT_STICKS else (), wanted[1], "arcade's database"),
    ):
        fitting = sorted(
            (each for each in entries if _fits(each, guid, name)), key=lambda each: "crc" not in each.fields
        )
        for same in (slice(0, 3), slice(0, 2), slice(1, 2))[: 2 + any_bus]:
            if entry := next((each for each in fitting if _parts(each.guid)[same] == wanted[same]), None):
                return Found(entry.name, Mapped(entry.fields, f"{entry.name}, from {entry.origin}"))
    return None


def fields_of(line: str) -> dict[str, str]:
    pairs = (field.partition(":") for field in line.split(",")[2:])
    fields = {name.strip(): value.strip() for name, _, value in pairs}
    if fields.get("hint", "").startswith(_BY_LABEL):  # Nintendo's A is our East
        return {_BY_PLACE.get(name, name): value for name, value in fields.items()}
    return fields


def _parts(guid: str) -> tuple[str, str, str]:
    """The bus, the model and the firmware. The digits in between are a check of the name, which entries leave out."""
    return guid[:4], guid[8:20], guid[24:28]


def _has_sonys_driver(guid: str) -> bool:
    """Linux's driver for Sony's pads numbers them afresh, and sets the firmware's top bit to say so."""
    return guid[8:12] == _SONY and guid[26] >= "8"


def _entry(line: str, origin: str) -> _Entry:
    guid, name, *_ = (*map(str.strip, line.split(",")), "")
    if not re.fullmatch("[0-9a-fA-F]{32}", guid):
        raise ValueError("It should begin with the pad's GUID, which `floptle-arcade pads` shows.")
    entry = _Entry(guid.lower(), name, fields_of(line), origin)
    Mapped(entry.fields, origin)
    return entry


@functools.lru_cache(maxsize=1)  # so that a bad line is reported once
def _players_entries(text: str) -> list[_Entry]:
    entries = []
    for line in filter(None, (line.strip().strip("\"'") for line in reversed(text.splitlines()))):
        try:
            if not line.lower().startswith(("#", "xinput", "hidapi", "default")):
                entries.append(_entry(line, VARIABLE))
        except ValueError as error:
            log.warning("In %s, the line %s is left out. %s", VARIABLE, brief(line), error)
    return entries


def _fits(entry: _Entry, guid: str, name: str) -> bool:
    """One pad is numbered differently on each system, and by each of SDL's own drivers, which sign the GUID's end."""
    here, crc = _PLATFORMS.get(pyglet.compat_platform, "linux"), _crc(name)
    if here == "linux" and _has_sonys_driver(entry.guid) != _has_sonys_driver(guid):
        return False
    is_for_here = entry.fields.get("platform", here).lower() == here and entry.guid[28:30] == "00"
    return is_for_here and entry.fields.get("crc", crc).lower() == crc


def _entries(lines: Iterable[str], model: str, origin: str) -> Iterator[_Entry]:
    for line in lines:
        if line[8:20].lower() == model:
            try:
                yield _entry(line, origin)
            except ValueError as error:
                log.debug("Skipping the mapping %s: %s", brief(line), error)


@functools.cache
def _arcades_lines() -> dict[str, None]:
    try:
        text = arcade.resources.resolve(":system:gamecontrollerdb.txt").read_text(encoding="utf-8")
    except OSError:
        return {}
    return dict.fromkeys(line.strip() for line in text.splitlines())


@functools.lru_cache(maxsize=8)
def _crc(name: str) -> str:
    """CRC-16/ARC, by which SDL tells apart makers who use one id."""
    crc = 0
    for byte in name.encode(errors="replace"):
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xA001 * (crc & 1)
    return f"{crc:04x}"

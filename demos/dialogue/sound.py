"""Sounds, and the one volume that they all obey."""

from __future__ import annotations

import arcade

from floptle_arcade import InputNode, get_root


class Speaker(InputNode):
    """It lives under the root, where the options menu and every sound can find it."""

    volume = 0.6

    def __init__(self) -> None:
        self.sounds: dict[str, arcade.Sound] = {}

    def set_volume(self, volume: float) -> None:
        self.volume = volume

    def play(self, name: str, loudness: float) -> None:
        if name not in self.sounds:
            self.sounds[name] = arcade.load_sound(f":resources:sounds/{name}.wav")
        if self.volume > 0:
            self.sounds[name].play(volume=self.volume * loudness)


def speaker() -> Speaker:
    return get_root().find_children(Speaker)[0]


class Effect:
    """One of arcade's sounds. A Style takes anything that has play()."""

    def __init__(self, name: str, loudness: float = 0.6) -> None:
        self.name, self.loudness = name, loudness

    def play(self) -> None:
        speaker().play(self.name, self.loudness)

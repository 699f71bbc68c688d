"""The projector that draws in one part of the window, which arcade 4 keeps in another module."""

from typing import TYPE_CHECKING

import arcade

if TYPE_CHECKING or not hasattr(arcade.camera, "ViewportProjector"):
    from arcade.camera.default import ViewportProjector
else:
    from arcade.camera import ViewportProjector

__all__ = ["ViewportProjector"]

"""The Stolen Star, a small adventure. Begin reading at game.py."""

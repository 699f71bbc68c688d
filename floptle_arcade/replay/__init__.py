"""Recordings: their format, the recorder and the player."""

"""Changing bindings while the game runs, and keeping the changes."""

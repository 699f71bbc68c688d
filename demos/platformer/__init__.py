"""The platformer demo."""

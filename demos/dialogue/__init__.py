"""The dialogue demo."""

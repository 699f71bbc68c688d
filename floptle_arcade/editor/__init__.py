"""The action-map editor."""

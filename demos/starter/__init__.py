"""The starter demo."""

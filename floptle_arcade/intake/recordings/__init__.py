"""Recordings: what they hold, their file, and the parts of making and playing one that need no window."""

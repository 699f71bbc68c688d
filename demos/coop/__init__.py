"""A gui title and options screen, then co-op on a split screen or online."""

"""A gui title and options screen, then split-screen co-op."""

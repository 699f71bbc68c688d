"""The map: what a game names, what each name is bound to, and `input.ron`."""

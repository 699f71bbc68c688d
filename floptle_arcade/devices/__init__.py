"""The only code that knows pyglet's windows, keys and pads, or any private name of pyglet's or arcade's."""

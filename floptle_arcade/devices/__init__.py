"""The only code that knows pyglet's windows, keys and pads."""

"""arcade.gui by keyboard and pad."""

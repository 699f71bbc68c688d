"""Characters, cameras and a weapon to start a game with."""

"""The sync test, which finds the state that a game fails to save."""

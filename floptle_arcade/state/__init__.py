"""What readers see: each player's input for a tick or a frame, with gestures, motions and bots."""

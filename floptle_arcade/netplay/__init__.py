"""Playing online: a tick of input as bytes, rollback sessions and spectators. No I/O."""

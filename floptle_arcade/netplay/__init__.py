"""A tick of input as bytes, and a rollback session to carry it. No I/O."""

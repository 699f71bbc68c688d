"""A tick of input as bytes, and the parts of a rollback session. No I/O."""

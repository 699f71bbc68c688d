"""`floptle-arcade bench`."""

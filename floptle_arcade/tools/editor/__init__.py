"""`floptle-arcade edit`: a window for `input.ron`."""

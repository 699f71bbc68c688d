"""`floptle-arcade bench`: our speed beside that of arcade's own InputManager."""

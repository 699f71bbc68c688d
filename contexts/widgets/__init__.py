"""What every widget stands on, the menu and the dialogue box."""

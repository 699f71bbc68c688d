"""Who holds which device, and joining. Every control's value is kept here, and handed to each player's router."""

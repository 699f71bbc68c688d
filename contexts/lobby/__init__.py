"""The lobby, and the prompt for a pad that drops out afterwards."""

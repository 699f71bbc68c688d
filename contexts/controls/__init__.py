"""The controls screen."""

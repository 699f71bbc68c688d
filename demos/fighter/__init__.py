"""The fighter demo."""

"""Pads and joysticks: a file for each back end, and what turns their inputs into our controls."""

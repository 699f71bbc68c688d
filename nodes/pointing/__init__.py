"""Nodes that the pointer can touch."""

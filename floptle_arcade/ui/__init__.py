"""The painter and the look that the stock nodes and the editor share."""

"""The tree: nodes, their life cycle, the passes over them, and the View at their root."""

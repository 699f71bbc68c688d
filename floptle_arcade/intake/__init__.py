"""The one way in for events, whoever made them: their types, and the queue that keeps their order."""

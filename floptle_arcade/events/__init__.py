"""The one way in for events, whoever made them: their types, their queue, and the loop that runs ticks and frames."""

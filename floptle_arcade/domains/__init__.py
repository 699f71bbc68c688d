"""What the tick and the frame publish, and the reader that games ask."""

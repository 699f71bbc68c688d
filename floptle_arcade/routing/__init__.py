"""From device events to edges and axis values, under the contexts in force."""

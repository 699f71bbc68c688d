"""Records a window, and replays into one."""

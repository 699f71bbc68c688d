"""What the command line does to a project: scan, check, init, names."""

"""The editor of mazes, paths and ponds."""

"""Reads a shell command and its output: what it read, searched and wrote, and how it ended. It runs nothing."""

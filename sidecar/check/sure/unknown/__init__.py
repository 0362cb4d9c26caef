"""Finds the names and members in new lines that nothing supplies."""

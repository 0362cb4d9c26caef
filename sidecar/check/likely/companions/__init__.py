"""Finds the untouched files that may belong to a change."""

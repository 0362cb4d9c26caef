"""Finds the places that a change has surely broken, by resolving the files as they are saved now."""

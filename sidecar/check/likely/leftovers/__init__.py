"""Searches the project for the old names, lists, callers and copies that a change has left behind."""

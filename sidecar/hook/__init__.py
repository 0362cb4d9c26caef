"""Holds the hook's process and its handler, one step a module."""

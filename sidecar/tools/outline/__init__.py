"""Implements `outline`, which shows the skeleton of a file or a folder."""

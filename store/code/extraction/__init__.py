"""Turns one file's source into facts, without knowing of any other file."""

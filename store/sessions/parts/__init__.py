"""Holds the parts of the session fold. Each keeps one concern, is pure and bounded, and imports no other part."""

"""Recalls past sessions: a search of what was said and done, and who changed which code. Its index is a cache."""

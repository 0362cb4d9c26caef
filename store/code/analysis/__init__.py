"""Answers questions about the shape of a whole project. Each module reads the index and returns records, not text."""

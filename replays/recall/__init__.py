"""Measures how often a search of past sessions finds the one that a question is about."""

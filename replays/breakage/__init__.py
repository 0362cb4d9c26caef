"""Scores the sure findings on seeded changes to real code, with a compiler as the judge."""

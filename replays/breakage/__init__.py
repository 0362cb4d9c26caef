"""Scores the edit warning on seeded signature changes in real code, with a type checker as the judge."""

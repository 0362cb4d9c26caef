"""Scoring the edit warning: seeded signature changes in real code, with a type checker as the judge."""

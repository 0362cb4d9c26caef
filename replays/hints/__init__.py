"""Replays recorded sessions to score the ranker and its hints."""

"""Fits the ranker's weights to recorded sessions, and validates them."""

"""Measures what masking old tool results would have saved in recorded conversations."""

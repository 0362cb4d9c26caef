"""Reads a finished index. Nothing here writes to it."""

"""Defines plain records and pure functions that describe code. Nothing here does I/O, so `hints` may import it."""

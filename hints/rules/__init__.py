"""Holds the hint rules. Each is a function that `hints.advice` runs when an event triggers it."""

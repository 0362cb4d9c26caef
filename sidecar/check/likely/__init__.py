"""Finds the places that a change has probably left undone, each with a reason that a person can check."""

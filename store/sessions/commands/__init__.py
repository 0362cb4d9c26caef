"""Reads command lines: what they run, and whether one settles or remedies the failure of another. Does no I/O."""

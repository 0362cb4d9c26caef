"""Judges which places a change has probably left behind: old names, lists, callers and copies."""

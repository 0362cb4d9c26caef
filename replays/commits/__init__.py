"""Measures the check on real commits, whole and with a file left out, and fits its ranking of files."""

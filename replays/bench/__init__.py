"""Measures speed and size, each beside a peer or a floor measured in the same run."""

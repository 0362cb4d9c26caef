"""Holds the output formats of each language's tools, as tables of patterns. `parsing` applies them."""

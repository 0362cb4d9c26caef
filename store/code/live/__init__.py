"""Keeps the index and its vectors current for as long as a server runs."""

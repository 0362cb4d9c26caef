"""Answers questions before a first index is whole, by parsing and resolving only the files that each one needs."""

"""Answers questions about past sessions, with what the graph and the disk say of their code today."""

"""Holds what is known: the code graph, the journal of sessions, and notes. It knows no client and words no hint."""

"""Reads what a person or an agent wrote: its sentences, and the rules among them. Does no I/O."""

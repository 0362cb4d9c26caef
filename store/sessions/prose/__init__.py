"""Reads what a person or an agent wrote: who wrote which part, its sentences, and the rules among them. Does no I/O."""

"""Keeps notes between sessions, learns them from the journal, and expires and erases what is stored.

`model` and `similarity` are pure, and may be used anywhere. The other modules read or write the journal or the disk.
"""

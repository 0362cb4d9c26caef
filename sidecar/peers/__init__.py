"""Finds out, from the journal, the disk and git, what other sessions mean for this one."""

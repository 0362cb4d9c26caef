"""Checks a tool call's own account against the disk: content hashes, changed symbols, and unnamed changes."""

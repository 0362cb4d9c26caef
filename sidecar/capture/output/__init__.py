"""Reads what test runners, compilers, linters and CI print. It is loaded only for a command that needs it."""

"""Keeps the log, and the pins from sessions to projects, in the state folder."""

"""Turns a session's events into the text for the agent, and gives `hints` what it needs from the disk."""

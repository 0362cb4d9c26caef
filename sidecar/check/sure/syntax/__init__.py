"""Finds the edited files that no longer parse."""

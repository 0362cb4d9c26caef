"""Composes the recovery text, one section a module."""

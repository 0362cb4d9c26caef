"""Defines the tables of the two cache databases, and the ways to open them."""

"""Holds all that is known of each client: one package a client, behind the registry in `table`."""

"""Holds the commands of `sidecar`, each imported only when it runs."""

"""Holds the commands of `sidecar-replay`, each imported only when it runs."""

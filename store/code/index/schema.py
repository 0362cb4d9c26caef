"""Keeps the public path of the index's `FORMAT`. It is defined, and raised, in `db/schema.py`."""

from store.code.db.schema import FORMAT

__all__ = ["FORMAT"]

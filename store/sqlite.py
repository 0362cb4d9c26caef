"""Provides SQLite for the modules that hooks import.

The `sqlite3` package only adds adapters for dates to its extension module. We store no dates, and loading them takes a
thirtieth of a hook's run. Type checkers see the package.
"""

from typing import TYPE_CHECKING

__all__ = ["sqlite3"]

if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3

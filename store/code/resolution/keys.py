"""Makes the keys by which a resolution says what it looked at, and a change says what it touched."""

from functools import lru_cache
from posixpath import basename, dirname, splitext

from store.code.model.languages import FOLDER_STEMS


def symbol_key(path: str, key: str) -> str:
    """Makes the key for a definition's own details; namesakes share one."""
    return f"{path}::{key.partition('#')[0]}"


def member_key(path: str, owner: str, name: str) -> str:
    """Makes the key for what a name means in a module or a type.

    It equals the `symbol_key` of a definition found there.
    """
    return f"{path}::{owner.partition('#')[0]}.{name}" if owner else f"{path}::{name}"


@lru_cache(maxsize=4096)  # The same few paths are probed for every import.
def file_key(path: str) -> str:
    """Makes the key for whether a file exists. All the spellings that one import tries share a key."""
    stem = splitext(path)[0]
    return f"file:{dirname(stem) if basename(stem) in FOLDER_STEMS else stem}"


def ending_key(ending: str) -> str:
    """Makes the key for which paths end with these one or two parts."""
    return f"ending:{ending}"


def listing_key(folder: str) -> str:
    """Makes the key for which files are directly in a folder."""
    return f"listing:{folder}"


def tree_key(folder: str) -> str:
    """Makes the key for whether there is any file below a folder."""
    return f"tree:{folder}"


def roster_key(path: str, owner: str) -> str:
    """Makes the key for which members a type has."""
    return f"roster:{symbol_key(path, owner)}"


def declared_key(name: str) -> str:
    """Makes the key for which files declare a name with this ending."""
    return f"declared:{'.'.join(name.split('.')[-2:])}"


def offered_key(name: str) -> str:
    """Makes the key for which types have this name, or declare a member of this name."""
    return f"offered:{name}"


def declared_in_key(folder: str, name: str) -> str:
    """Makes the key for which files of a folder declare this name."""
    return f"declared:{folder}/{name}"

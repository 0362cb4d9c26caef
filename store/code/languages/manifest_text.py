"""Reads the JSON and TOML of manifests as people leave them: with comments, trailing commas or a merge conflict.

It does not know what any field means. Parsers are imported on use, since hooks load this module and seldom need them.
"""

from collections.abc import Iterator
from typing import Any

from store.code.model.text import without_merge_markers


def read_manifest(path: str, text: str) -> dict[str, Any]:
    """Returns a manifest's fields. One that cannot be read has none, and `manifest_fault` tells why."""
    try:
        parsed = _parse(path, text)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def manifest_fault(path: str, text: str) -> str:
    """Says why a manifest cannot be read, and on which line.

    It is empty for a sound one, and for one that is neither JSON nor TOML.
    """
    try:
        if path.endswith((".json", ".toml")):
            _parse(path, text)
    except (ValueError, RecursionError) as error:
        return str(error).partition(" (char ")[0]
    return ""


def strings_in(value: object) -> Iterator[str]:
    """Yields every string in nested conditions and lists."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def _parse(path: str, text: str) -> object:
    text = without_merge_markers(text.lstrip("\ufeff"))
    if path.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    from store import jsonc

    return jsonc.loads(text)

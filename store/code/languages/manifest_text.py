"""Reads the JSON and TOML of manifests as people leave them: with comments, trailing commas or a merge conflict.

It does not know what any field means. Parsers are imported on use, since hooks load this module and seldom need them.
"""

from collections.abc import Iterator
from typing import Any

from store.code.model.text import without_merge_markers


def read_manifest(path: str, text: str) -> dict[str, Any]:
    """One that cannot be read says nothing; `manifest_fault` tells why."""
    try:
        parsed = _parse(path, text)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def manifest_fault(path: str, text: str) -> str:
    """The cause and its line. Empty for a sound manifest, and for one that is neither JSON nor TOML."""
    try:
        if path.endswith((".json", ".toml")):
            _parse(path, text)
    except (ValueError, RecursionError) as error:
        return str(error).partition(" (char ")[0]
    return ""


def strings_in(value: object) -> Iterator[str]:
    """Every string in nested conditions and lists."""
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

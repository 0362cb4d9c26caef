"""Holds what the commands share in taking paths and giving JSON."""

from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
READABLE = click.Path(exists=True, dir_okay=False, path_type=Path)


def as_objects(value: Any) -> Any:
    """Turns records into dictionaries, at any depth."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    return {key: as_objects(item) for key, item in value.items()} if isinstance(value, dict) else value

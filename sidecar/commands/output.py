"""Opens the file that `--output` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO, cast

import click

from store.errors import SidecarError


@contextmanager
def written(path: str) -> Iterator[TextIO]:
    """Opens a UTF-8 file, or standard output for `-`. An earlier file is replaced only by a complete one."""
    if path == "-":
        with click.open_file(path, "w", encoding="utf-8") as stream:
            yield cast(TextIO, stream)
            stream.flush()
        return
    target = os.path.realpath(path)
    # A device or a pipe cannot be replaced, and a folder should fail before the work is done.
    draft = path if os.path.exists(path) and not os.path.isfile(path) else f"{target}.{os.getpid()}.part"
    try:
        os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
        with open(draft, "w", encoding="utf-8", newline="") as file:
            yield file
        if draft != path:
            os.replace(draft, target)
    except OSError as error:
        raise SidecarError(f"Cannot write {path}: {error.strerror}. Choose another --output.") from error
    finally:
        if draft != path:
            with suppress(OSError):
                os.remove(draft)

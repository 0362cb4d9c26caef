"""Reads a project's file as it is saved now, for those who need text that the index does not keep."""

import os

from store.code.model.languages import language_of
from store.code.model.limits import MAX_FILE_BYTES
from store.code.model.text import decode_code
from store.project import Project


def read_text(project: Project, path: str) -> str | None:
    data = read_bytes(project, path)
    return None if data is None else decode_code(language_of(path), data)


def read_bytes(project: Project, path: str) -> bytes | None:
    """Reads a file. It gives None if the file is absent or too large, or if a link leads out of the project."""
    try:
        if not os.path.isfile(project.absolute(path)) or project.relative(path) is None:
            return None
        with open(project.absolute(path), "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError:
        return None
    return data if len(data) <= MAX_FILE_BYTES else None

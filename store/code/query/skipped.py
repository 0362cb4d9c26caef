"""Searches the source files that the index skipped, and whose words it therefore does not know."""

import re
from functools import cached_property

from store.code.model.graph import File
from store.code.model.languages import language_family
from store.code.model.text import decode_code
from store.code.query.reader import IndexReader

WITHOUT_WORDS = ("generated", "minified", "too large", "unreadable")


class SkippedSources:
    """Reads such files once, up to a number of bytes in all, and counts the rest."""

    def __init__(self, reader: IndexReader, most_bytes: int) -> None:
        self._reader, self._most_bytes = reader, most_bytes

    def spelling(self, name: str, like: str) -> list[tuple[File, str]]:
        """Returns the files that spell a name and whose code can use that of the path `like`, each with its text."""
        wanted, word = name.encode(), rf"(?<!\w){re.escape(name)}(?!\w)"
        found = ((file, decode_code(file.language, data)) for file, data in self._near(like) if data and wanted in data)
        return [(file, text) for file, text in found if re.search(word, text)]

    def unread(self, like: str) -> int:
        return sum(data is None for _, data in self._near(like))

    def _near(self, like: str) -> list[tuple[File, bytes | None]]:
        return self._contents.get(language_family(like), [])

    @cached_property
    def _contents(self) -> dict[str, list[tuple[File, bytes | None]]]:
        files = self._reader.select_files(f"f.skipped != '' AND f.language != '' AND f.skipped IN {WITHOUT_WORDS}")
        contents: dict[str, list[tuple[File, bytes | None]]] = {}
        room = self._most_bytes
        for file in sorted(files, key=lambda file: WITHOUT_WORDS.index(file.skipped)):
            data = self._read(file.path, room + 1) if room > 0 else None
            room -= len(data or b"")
            contents.setdefault(language_family(file.path), []).append((file, data if room >= 0 else None))
        return contents

    def _read(self, path: str, size: int) -> bytes | None:
        project = self._reader.project
        if project.relative(path) is None:
            return None
        try:
            with open(project.absolute(path), "rb") as file:
                return file.read(size)
        except OSError:
            return None

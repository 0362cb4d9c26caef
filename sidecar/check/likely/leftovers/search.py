"""Gives the finders the edits of a change, and the files that have certain words, as they are saved now."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from hints.findings import Finding
from hints.leftovers.edits import Edit
from hints.leftovers.source import FileText, is_record
from sidecar.capture.disk.versions import Version, Versions
from sidecar.check.change import ChangedFile
from sidecar.check.context import CheckContext
from store.code.model.graph import Definition
from store.code.model.languages import language_of
from store.code.model.limits import skipped_by_name, skipped_by_text
from store.code.model.text import content_digest, decode_code, is_binary
from store.code.model.words import IDENTIFIER, identifier_terms
from store.code.query.companions import CompanionQueries

Probe = Sequence[Sequence[str]]
"""Sets of words. A file matches if it has all the words of one set."""

MAX_EDITS = 60
MAX_MATCHES = 60
"""The files that are read for one probe. Words that more files have are too common to follow."""
MAX_READS = 250
"""The files that are read in one check. A project of at most this many is searched even without an index."""


class LeftoverSearch:
    def __init__(self, context: CheckContext) -> None:
        self._context = context
        self._changed = {file.path: file for file in context.change.files}
        self._versions = Versions(context.code)
        self._sources: dict[str, FileText | None] = {}

    @cached_property
    def edits(self) -> dict[str, Edit]:
        files = [file for file in self._changed.values() if not skipped_by_name(file.path) and not is_record(file.path)]
        files.sort(key=lambda file: not language_of(file.path))
        self._context.skip(
            max(0, len(files) - MAX_EDITS), "changed file", f"for leftovers, beyond the first {MAX_EDITS}"
        )
        return {file.path: self._edit(file) for file in files[:MAX_EDITS]}

    def matching(self, probe: Probe, noun: str, wanted: Callable[[str], bool] = bool) -> list[FileText] | None:
        """Reads the files that may match, with the changed ones. If it cannot read all, it counts one `noun`."""
        paths = None if self._context.is_late else self._paths(probe)
        if paths is not None:
            paths = [path for path in paths if path not in self._changed and wanted(path) and not is_record(path)]
            if len(self._sources.keys() | paths) <= MAX_READS:
                return list(filter(None, map(self.source, [*filter(wanted, self.edits), *paths])))
        if self._context.is_late:
            self._context.skip(1, noun, "for lack of time")
        elif self._is_indexed:
            self._context.skip(1, noun, "whose words too many files have")
        else:
            self._context.skip(1, noun, "as there is no index")
        return None

    def source(self, path: str) -> FileText | None:
        if path in self.edits:
            return self.edits[path].new
        if path not in self._sources:
            data = None if skipped_by_name(path) else self._context.locator.content(path)
            text = "" if data is None or is_binary(data) else decode_code(language_of(path), data)
            self._sources[path] = (
                FileText(path, text) if text and not skipped_by_text(text, language_of(path)) else None
            )
        return self._sources[path]

    def _edit(self, file: ChangedFile) -> Edit:
        old, new = FileText(file.path, file.old_text), FileText(file.path, file.new_text)
        if skipped_by_text(new.text or old.text, new.language):
            return Edit(FileText(file.path, ""), FileText(file.path, ""), [])
        before, after = (
            self._outline(file.path, data) if new.role == "source" else [] for data in (file.old, file.new)
        )
        if before is None or after is None:
            self._context.skip(1, "changed file", "for leftovers, for lack of time")
            return Edit(new, new, [])
        return Edit(old, new, file.line_changes, before, after, file.new is None)

    def _outline(self, path: str, data: bytes | None) -> list[Definition] | None:
        if self._context.is_late:
            return None
        return [] if data is None else self._versions.outline(path, Version(content_digest(data), data)) or []

    def _paths(self, probe: Probe) -> list[str] | None:
        if not self._is_indexed:
            return self._all_paths
        query = full_text_query(probe)
        return CompanionQueries(self._context.code.rows).matching([query], MAX_MATCHES).get(query) if query else []

    @cached_property
    def _is_indexed(self) -> bool:
        return bool(self._context.code.meta("listed"))

    @cached_property
    def _all_paths(self) -> list[str] | None:
        from itertools import islice

        from store.code.index.listing import Lister

        paths = list(islice(Lister(self._context.code.project).paths(), MAX_READS + 1))
        return paths if len(paths) <= MAX_READS else None


@lru_cache(maxsize=1)
def search_of(context: CheckContext) -> LeftoverSearch:
    """Returns the search that the finders of one check share."""
    return LeftoverSearch(context)


def full_text_query(probe: Probe) -> str:
    """Writes the full-text query for the files that may spell a name.

    The index holds an identifier as one term, whatever its case, and a hyphenated or dotted name in parts.
    """
    sets = [
        dict.fromkeys(
            f'"{term}"' for part in re.findall(IDENTIFIER, " ".join(words)) for term in identifier_terms(part)[-1:]
        )
        for words in probe
    ]
    return " OR ".join(dict.fromkeys(f"({' AND '.join(terms)})" for terms in sets if terms))


def possibility(kind: str, path: str, line: int, reason: str) -> Finding:
    """Makes a likely finding. Its reason may quote a string of the project, so secrets are removed from it."""
    from store.redaction import redact

    return Finding(kind, False, path, line, redact(reason))

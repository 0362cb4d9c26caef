"""Holds the two cache databases open for writing. Whoever opens or writes them holds the indexing lock."""

from store.code.db import schema
from store.code.db.cache import file_identity, open_cache, write_meta
from store.code.db.facts_cache import FactsCache
from store.code.index.writer import FileWriter
from store.project import Project


class Databases:
    def __init__(self, project: Project) -> None:
        self.facts_cache = FactsCache(project)
        try:
            self.connection = open_cache(
                project.index_path, schema.INDEX_TABLES + schema.HISTORY_TABLES, self.facts_cache.identity
            )
            with self.connection:
                write_meta(self.connection, "root", project.root)
        except BaseException:
            self.facts_cache.close()
            raise
        self._project = project
        self._identity = _identity(project)
        self._writer: FileWriter | None = None
        self._data_version = 0

    @property
    def is_replaced(self) -> bool:
        return self._identity != _identity(self._project)

    @property
    def version(self) -> int:
        """Returns a number that changes when another process has written."""
        version: int = self.connection.execute("PRAGMA data_version").fetchone()[0]
        return version

    def writer(self) -> FileWriter:
        """Returns the writer of files. Its list of files is read again only when another process has written."""
        version = self.version
        if self._writer is None or version != self._data_version:
            self._writer, self._data_version = FileWriter(self.connection, self.facts_cache), version
        return self._writer

    def close(self) -> None:
        self.connection.close()
        self.facts_cache.close()


def _identity(project: Project) -> tuple[int, int]:
    return file_identity(project.index_path), file_identity(project.facts_path)

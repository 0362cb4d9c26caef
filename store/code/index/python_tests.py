"""Corrects which Python files count as tests, where pytest's settings or the imports say more than the path does."""

import posixpath
import sqlite3
from collections.abc import Callable, Collection
from functools import cache

from store.code.model.languages import is_test, language_of
from store.code.model.pytest_settings import SETTINGS_FILES, pytest_settings

_PYTHON_FILES = "SELECT id, path, is_test FROM files WHERE language = 'python' AND {}"
_TEST_CLASS = "kind = 'class' AND name GLOB '*Test*'"


def mark_python_tests(
    connection: sqlite3.Connection, changed: Collection[str] | None, read: Callable[[str], str | None]
) -> None:
    """Judges the files that these changes bear on, or all files when the changes are not known."""
    if changed is None or any(posixpath.basename(path) in SETTINGS_FILES for path in changed):
        rows = connection.execute(_PYTHON_FILES.format("1")).fetchall()
    elif any(path.endswith(".py") for path in changed):
        rows = connection.execute(_PYTHON_FILES.format("name = 'tests.py'")).fetchall()
        rows += [row for path in changed for row in connection.execute(_PYTHON_FILES.format("path = ?"), (path,))]
    else:
        return

    @cache
    def indexed_text(path: str) -> str | None:
        return read(path) if connection.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone() else None

    settings_in = cache(lambda folder: pytest_settings(folder, indexed_text))
    for file_id, path, was_test in rows:
        folder, name = posixpath.split(path)
        if name == "conftest.py" or is_test(posixpath.join(folder, "module.py")):
            continue
        settings = settings_in(folder)
        if is_test(path):
            is_doubted = settings.excludes(path) or (name == "tests.py" and _serves_production(connection, file_id))
            verdict = not is_doubted or _defines(connection, file_id, _TEST_CLASS)
        else:
            verdict = settings.names(path) and not settings.excludes(path)
            if verdict and "*.py" in settings.python_files:
                verdict = _defines(connection, file_id, "name LIKE 'test%'")
        if verdict != was_test:
            connection.execute("UPDATE files SET is_test = ? WHERE id = ?", (verdict, file_id))


def is_in_doubt(path: str, read: Callable[[str], str | None]) -> bool:
    """Says whether a file's path alone may not tell if it is a test."""
    folder, name = posixpath.split(path)
    if language_of(path) != "python" or is_test(posixpath.join(folder, "module.py")):
        return False
    settings = pytest_settings(folder, read)
    return name == "tests.py" or is_test(path) != (settings.names(path) and not settings.excludes(path))


def depends_on_users(connection: sqlite3.Connection, path: str) -> bool:
    """Says whether a file counts as a test only as long as no production code uses it."""
    folder, name = posixpath.split(path)
    if name != "tests.py" or is_test(posixpath.join(folder, "module.py")):
        return False
    rows = connection.execute(_PYTHON_FILES.format("path = ?"), (path,)).fetchall()
    return not any(_defines(connection, file_id, _TEST_CLASS) for file_id, *_ in rows)


def _serves_production(connection: sqlite3.Connection, file_id: int) -> bool:
    query = "SELECT path FROM links JOIN files ON id = file_id WHERE target_id = ?"
    return any(not is_test(path) for (path,) in connection.execute(query, (file_id,)).fetchall())


def _defines(connection: sqlite3.Connection, file_id: int, condition: str) -> bool:
    query = f"SELECT 1 FROM symbols WHERE file_id = ? AND key != '' AND {condition} LIMIT 1"
    return connection.execute(query, (file_id,)).fetchone() is not None

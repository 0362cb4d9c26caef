"""Only `store` knows our tables. import-linter keeps the drivers from the rest; this keeps queries from them too."""

import ast
import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
READ_OTHER_PROGRAMS_TABLES = {
    REPOSITORY / path
    for path in ("replays/graph/claims.py", "sidecar/clients/copilot/todos.py", "sidecar/clients/opencode/history.py")
}
SQL = re.compile(r"\bSELECT\b.*\bFROM\b|\b(?:INSERT(?: OR \w+)? INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA) \w", re.DOTALL)


def sql_lines(source):
    """The lines that hold a statement, or give the index's reader a condition."""
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if (isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value))
        or (isinstance(node, ast.Attribute) and node.attr == "select_symbols")
    ]


@pytest.mark.parametrize(
    "source", ['code.rows("SELECT path FROM files")', 'code.value("PRAGMA user_version")', 'code.select_symbols("1")']
)
def test_a_query_is_noticed(source):
    assert sql_lines(source) == [1]


def test_no_module_outside_store_holds_a_query():
    files = [file for package in ("hints", "sidecar", "replays") for file in (REPOSITORY / package).rglob("*.py")]
    assert files
    ours = set(files) - READ_OTHER_PROGRAMS_TABLES
    assert {file: lines for file in ours if (lines := sql_lines(file.read_bytes()))} == {}

"""Collects the calls that Session Sidecar and codegraph each find in a project. Neither leaves anything in it."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from replays.codegraph import codegraph_environment
from replays.graph.scoring import Claim
from store.code.analysis.use_graph import UseGraph
from store.code.db.schema import KIND_CODES
from store.code.index.indexer import Indexer
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.project import find_project

_IMPLIED_CALLS = """
    SELECT source_id, target_id, line FROM edges WHERE kind = ? GROUP BY 1, 2, 3 HAVING min(arguments = '')
"""
"""The references list only the calls that are written out, and those have arguments."""
_PEER_CALLS = """
    SELECT source.file_path, edges.line, target.file_path, target.name
    FROM edges JOIN nodes source ON source.id = edges.source JOIN nodes target ON target.id = edges.target
    WHERE edges.kind IN ('calls', 'instantiates') AND edges.line IS NOT NULL
"""


def copy_project(source: Path, scratch: Path) -> Path:
    """Copies a project without its installed packages, which would make the references depend on this machine."""
    ignored = shutil.ignore_patterns(".git", ".codegraph", ".venv", "node_modules")
    return Path(shutil.copytree(source, scratch.resolve() / source.resolve().name, symlinks=True, ignore=ignored))


def our_claims(root: Path, home: Path) -> tuple[list[Claim], dict[str, str]]:
    """Returns the resolved calls, as `sidecar export` gives them, and the language of each parsed file."""
    project = find_project(str(root), str(home))
    with Indexer(project) as indexer:
        indexer.refresh()
    with closing(open_index(project, strict=True)) as reader:
        implied = set(reader.rows(_IMPLIED_CALLS, KIND_CODES["calls"]))
        claims = [
            Claim(use.source.file_path, use.line, use.target.file_path, use.target.name)
            for use in UseGraph(reader).uses()
            if use.kind == "calls" and use.confidence == "resolved"
            if (use.source.id, use.target.id, use.line) not in implied
        ]
        return claims, {file.path: file.language for file in reader.files() if file.language and not file.skipped}


def codegraph_claims(root: Path, home: Path, program: str) -> list[Claim]:
    environment = codegraph_environment(home)
    done = subprocess.run([program, "init"], cwd=root, env=environment, input=b"", capture_output=True, check=False)
    database = root / ".codegraph" / "codegraph.db"
    if done.returncode or not database.exists():
        raise SidecarError(f"codegraph could not index {root.name}: {done.stderr.decode(errors='replace')[-500:]}")
    with closing(sqlite3.connect(database)) as connection:
        return list(map(Claim._make, connection.execute(_PEER_CALLS)))

"""Finds what differs between the last commit and the work tree, symbol by symbol."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Version, Versions
from sidecar.check.codebase import SavedCodebase
from sidecar.check.sure.changes import module_word
from store.code.languages.registry import load_language
from store.code.model.differences import differences, essential
from store.code.model.graph import Edge, Parameter
from store.code.model.words import terms
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_bytes
from store.code.resolution.resolver import Resolver
from store.errors import SidecarError
from store.git import git_output
from store.project import git_dir_of

MAX_MENTIONS = 100
MAX_COMPARED = 150
"""The two versions of this many files are compared. Any more count as changed throughout."""
STATUS = ("status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
STATUS_FIELDS = {"1": (6, 8), "u": (8, 10)}
"""Says which fields hold the committed blob and the path, for a changed and for an unmerged entry."""


class Uncommitted(NamedTuple):
    path: str
    key: str
    """This is empty for the file as a whole, or its top level."""
    change: str
    digest: str
    """This is the hash of the file's committed content."""
    parameters: tuple[Parameter, ...] | None = None
    """These are the parameters as they were committed."""


def uncommitted(code: IndexReader) -> list[Uncommitted]:
    versions = Versions(code)
    found = []
    for count, (path, committed) in enumerate(_changed_files(code.project.root).items()):
        file = code.file(path)
        exists = os.path.lexists(code.project.absolute(path))
        if (file and file.digest == committed != "") or not (committed or file):
            continue  # Changed only in the staging area or in mode; or new, and ignored by the index.
        whole = Uncommitted(path, "", "added" if not committed else "modified" if exists else "removed", committed)
        old = Version(committed) if committed else None
        new = Version(file.digest, read_bytes(code.project, path)) if file and count < MAX_COMPARED else None
        revision = versions.compared(path, old, new) if new or (count < MAX_COMPARED and not exists) else None
        pairs = essential(differences(revision.old, revision.new)) if revision else []
        found += [
            Uncommitted(path, d.key, d.change, committed, d.old.parameters if d.old else None) for d in pairs
        ] or [whole]
    return found


def former_uses(code: IndexReader, deleted: Sequence[Uncommitted]) -> list[tuple[str, Edge]]:
    """Returns the uses of a deleted file, each with the key that it led to.

    The index no longer knows where they led, so the files that mention it are resolved again with its committed version
    put back. `deleted` are that file's entries.
    """
    path, digest = deleted[0].path, deleted[0].digest
    codebase = SavedCodebase(DiskLocator(code.project, code.project.root), code, ())
    facts = codebase.facts_of(path, digest, Versions(code).blob(digest))
    if facts is None:
        return []
    suspects = {edge.symbol.file_path for each in deleted for edge in code.loose_uses(each.key, MAX_MENTIONS)}
    suspects.update(user for user, _ in code.search_files(terms(module_word(path))[:1], MAX_MENTIONS))
    resolver = Resolver(codebase.with_versions({path: facts}), load_language)
    uses = []
    for user in sorted(suspects):
        if own := codebase.facts(user):
            for link in resolver.resolve(user).links:
                is_lost = link.target_path == path and link.confidence == "resolved"
                if is_lost and (symbol := code.symbol(user, own.definitions[link.source].key)):
                    uses.append((link.target_key or path, Edge(symbol, link.kind, "resolved", link.line)))
    return uses


def _changed_files(root: str) -> dict[str, str]:
    """Maps each changed file to its committed blob, which is empty for a new file."""
    output = git_output(root, *STATUS) if git_dir_of(root) else None
    if output is None:
        raise SidecarError("There is no diff, since git cannot read this folder. Name a `symbol` instead.")
    files: dict[str, str] = {}
    for entry in os.fsdecode(output).split("\0"):
        if entry.startswith("? "):
            files.setdefault(entry[2:], "")
        elif entry[:1] in STATUS_FIELDS:
            blob, path = STATUS_FIELDS[entry[0]]
            fields = entry.split(" ", path)
            files[fields[path]] = fields[blob] if fields[blob].strip("0") else ""
    return dict(sorted(files.items()))

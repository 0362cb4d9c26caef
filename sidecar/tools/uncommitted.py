"""What differs between the last commit and the work tree, symbol by symbol."""

import os
from typing import NamedTuple

from sidecar.observing.versions import Versions
from store.code.differences import differences, essential
from store.code.model import Parameter
from store.code.reader import IndexReader
from store.errors import SidecarError
from store.git import git_output
from store.project import git_dir_of

MAX_COMPARED = 150
"""Files whose two versions are compared. Any more count as changed throughout."""
STATUS = ("status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
STATUS_FIELDS = {"1": (6, 8), "u": (8, 10)}
"""For a changed and for an unmerged entry: which field is the committed blob, and which the path."""


class Uncommitted(NamedTuple):
    path: str
    key: str
    """Empty for the file as a whole, or its top level."""
    change: str
    parameters: tuple[Parameter, ...] | None = None
    """As they were committed."""


def uncommitted(code: IndexReader) -> list[Uncommitted]:
    versions = Versions(code)
    found = []
    for count, (path, committed) in enumerate(_changed_files(code.project.root).items()):
        file = code.file(path)
        exists = os.path.lexists(code.project.absolute(path))
        if (file and file.digest == committed != "") or not (committed or file):
            continue  # Changed only in the staging area or in mode; or new, and ignored by the index.
        whole = Uncommitted(path, "", "added" if not committed else "modified" if exists else "removed")
        pairs = []
        if count < MAX_COMPARED:
            old = versions.past(path, committed) if committed else []
            new = versions.past(path, file.digest) if file else []
            pairs = [] if old is None or new is None else essential(differences(old, new))
        found += [Uncommitted(path, d.key, d.change, d.old.parameters if d.old else None) for d in pairs] or [whole]
    return found


def _changed_files(root: str) -> dict[str, str]:
    """The committed blob of each, which is empty for a new file."""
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

"""Sets the session's edits against the disk, since anyone may have changed a file since."""

from typing import NamedTuple

from hints.situation import Disk
from store.sessions.events import Change
from store.sessions.parts.edits import Edits, FileEdit


class CheckedEdit(NamedTuple):
    """An edit that is still on the disk, at least in part."""

    path: str
    change: Change
    edit: FileEdit
    drifted: bool
    """The file is no longer as the agent left it."""
    tree: str = ""
    """The other work tree in which the edit stands, when the session has moved on from there."""
    is_committed: bool = False
    """The latest commit has the file as the agent left it."""


class CheckedEdits(NamedTuple):
    standing: list[CheckedEdit]
    """The latest first."""
    undone: list[str]
    """Files that are again as the session found them."""


def check_edits(edits: Edits, disk: Disk | None) -> CheckedEdits:
    checked = CheckedEdits([], [])
    for path, edit in reversed(edits.files.items()):
        left = None if edit["change"] == "removed" else edit["digest"]
        now = disk.digest(path) if disk else left
        if disk and left and now != left and (tree := disk.tree_holding(path, left)):
            checked.standing.append(CheckedEdit(path, edit["change"], edit, False, tree))
            continue
        if (now is None and edit["change"] == "added") or (now and now == edit["original"]):
            checked.undone.append(path)
            continue
        change: Change = "removed" if now is None else "added" if edit["change"] == "added" else "modified"
        checked.standing.append(CheckedEdit(path, change, edit, now != left and "" not in (now, left)))
    return checked


def with_commits(edits: CheckedEdits, disk: Disk | None, committed_at: int) -> CheckedEdits:
    """Marks the edits that were committed. Git is asked only about those that came before the session's last commit."""
    paths = [
        each.path for each in edits.standing if each.edit["step"] < committed_at and not (each.tree or each.drifted)
    ]
    digests = disk.committed(paths) if disk and paths else None
    if disk is None or digests is None:
        return edits
    done = {path for path in paths if digests.get(path) == disk.digest(path)}
    return edits._replace(standing=[each._replace(is_committed=each.path in done) for each in edits.standing])

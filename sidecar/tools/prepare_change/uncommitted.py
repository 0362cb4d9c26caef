"""Checks the uncommitted work for `prepare_change`, and lists what differs in it symbol by symbol."""

from typing import NamedTuple

from hints.findings import CheckResult
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change, unfinished_merge
from sidecar.check.context import CheckContext
from sidecar.check.table import run_check
from sidecar.tools.framework.context import ToolContext
from store.code.model.differences import differences, essential
from store.errors import SidecarError
from store.project import git_dir_of

SECONDS = 15.0
"""The time for the check. An agent is waiting, so what is left then is counted."""


class ChangedSymbol(NamedTuple):
    path: str
    key: str
    """This is empty for the file as a whole, or its top level."""
    change: str


def uncommitted(context: ToolContext) -> tuple[list[ChangedSymbol], CheckResult]:
    root = context.project.root
    if not git_dir_of(root):
        raise SidecarError("There is no diff, since this folder is not in a git repository. Name a `symbol` instead.")
    locator = DiskLocator(context.project, root)
    change = read_change(locator, base_commit(root)).without_ignored(context.code)
    check = CheckContext(locator, context.code, change, SECONDS, context.session)
    check.is_indexed = not context.code.meta("progress")
    symbols = [ChangedSymbol(path, "", "modified") for path in change.unread]
    for file in change.files:
        revision = check.revisions.get(file.path)
        found = essential(differences(revision.old, revision.new)) if revision else []
        whole = "added" if file.old is None else "removed" if file.new is None else "modified"
        symbols += [ChangedSymbol(file.path, each.key, each.change) for each in found]
        symbols += [] if found else [ChangedSymbol(file.path, "", whole)]
    if change.paths and (problem := unfinished_merge(root)):
        return symbols, CheckResult(len(change.paths), unchecked=[f"what the change left undone. {problem[:-1]}"])
    return symbols, run_check(check)

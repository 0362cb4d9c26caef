"""Edits a small project, and runs one finder of likely findings over the result."""

from contextlib import closing

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change
from sidecar.check.context import CheckContext
from store.code.query.reader import open_index
from tests.support.indexing import refresh
from tests.support.projects import make_project


def edited(root, files, *edits, index="current"):
    """Each edit is a path, its old text and its new one. The index is `current`, `behind` or `absent`."""
    project = make_project(root, files)
    if index == "behind":
        refresh(project)
    for path, old, new in edits:
        text = (root / path).read_text("utf-8")
        assert old in text
        if new is None:
            (root / path).unlink()
        else:
            (root / path).write_text(text.replace(old, new, 1), "utf-8", newline="")
    if index == "current":
        refresh(project)
    return project


def run_finder(finder, project, seconds=60):
    """Returns the findings, and what was not checked."""
    locator = DiskLocator(project, project.root)
    with closing(open_index(project)) as code:
        context = CheckContext(locator, code, read_change(locator, base_commit(project.root, "")), seconds)
        return list(finder(context)), context.unchecked


def places(finder, project):
    return sorted({f"{finding.file_path}:{finding.line}" for finding in run_finder(finder, project)[0]})

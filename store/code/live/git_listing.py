"""Notices when git counts other files as part of a work tree, which can happen though none of them changes."""

import os

from store.git import git_output
from store.project import first_line, git_dir_of, stamp_of


class GitListing:
    """Looks at the stamps of two of git's own files, and runs git only when the staging area has been written."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._excludes: str | None = None
        self._staged: str | None = None
        self._forced: bytes | None = None

    def has_changed(self) -> bool:
        """Says whether `info/exclude`, or which ignored files are tracked, differs from the last look."""
        git_dir = git_dir_of(self._root)
        if git_dir is None:
            return False
        before = self._excludes, self._forced
        common = os.path.join(git_dir, first_line(os.path.join(git_dir, "commondir")))
        self._excludes = stamp_of(os.path.join(common, "info", "exclude"))
        if self._staged != (staged := stamp_of(os.path.join(git_dir, "index"))):
            self._staged = staged
            self._forced = (
                git_output(self._root, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard") or None
            )
        return before != (self._excludes, self._forced)

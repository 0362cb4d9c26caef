"""A work tree with an index, which moves through the commits of a repository. That repository is only read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from replays.commits.selection import FileChange
from store.code.index.indexer import Indexer
from store.code.query.reader import IndexReader, open_index
from store.errors import SidecarError
from store.git import BlobReader, git_output
from store.project import find_project

VERBATIM = "* -text -filter -ident -working-tree-encoding\n"
"""Attributes under which a checked-out file is its blob, whatever the repository or the user has configured."""


class ScratchTree:
    """It lives in `folder`, where a later run finds it again and need not index it anew."""

    def __init__(self, git_dir: str, folder: Path) -> None:
        self._root = folder / "tree"
        self._root.mkdir(parents=True, exist_ok=True)
        self._git("init", "--quiet")
        objects = git_output(git_dir, "rev-parse", "--path-format=absolute", "--git-path", "objects") or b""
        (self._root / ".git/objects/info/alternates").write_bytes(objects)
        (self._root / ".git/info").mkdir(exist_ok=True)
        (self._root / ".git/info/attributes").write_text(VERBATIM, encoding="utf-8")
        if (shallow := Path(os.fsdecode(objects.strip())).with_name("shallow")).exists():
            (self._root / ".git/shallow").write_bytes(shallow.read_bytes())
        self._git("clean", "-fdxq")
        self.project = find_project(str(self._root), str(folder / "state"))
        self._blobs = BlobReader(git_dir)
        self._indexer = Indexer(self.project, workers=1)
        self._head = ""
        self._applied: list[str] = []
        self._unindexed: set[str] | None = None
        """The paths that were written since the last refresh. None stands for all."""

    def close(self) -> None:
        self._indexer.close()
        self._blobs.close()

    def move_to(self, commit: str) -> None:
        """Makes `commit` the HEAD, with nothing uncommitted. No later commit can be reached from here."""
        for path in self._applied:
            (self._root / path).unlink(missing_ok=True)
        self._git("read-tree", "--reset", "-u", commit)
        self._git("update-ref", "--no-deref", "HEAD", commit)
        if self._head and self._unindexed is not None:
            moved = self._git("diff-tree", "-r", "-z", "--name-only", "--no-renames", self._head, commit)
            self._unindexed.update(self._applied, moved.split("\0")[:-1])
        self._head, self._applied = commit, []

    def apply(self, files: Iterable[FileChange]) -> None:
        """Writes the new versions of these files, and leaves them uncommitted."""
        for path, _, new in sorted(files, key=lambda file: bool(file.new)):
            target = self._root / path
            if new:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(self.blob(new) or b"")
            else:
                target.unlink(missing_ok=True)
            self._applied.append(path)
            if self._unindexed is not None:
                self._unindexed.add(path)

    def blob(self, name: str) -> bytes | None:
        return self._blobs.read(name) if name else None

    @contextmanager
    def index(self) -> Iterator[IndexReader]:
        """Brings the index up to date, but for the symbols' ranks, which take long and hardly move."""
        self._indexer.refresh(self._unindexed)
        self._indexer.refresh_history()
        self._unindexed = set()
        with closing(open_index(self.project, strict=True)) as code:
            yield code

    def _git(self, *arguments: str) -> str:
        output = git_output(str(self._root), "-c", f"core.hooksPath={os.devnull}", *arguments)
        if output is None:
            raise SidecarError(f"`git {' '.join(arguments)}` failed in {self._root}. Give a clone that has every blob.")
        return os.fsdecode(output)

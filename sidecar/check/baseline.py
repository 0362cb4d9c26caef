"""Reads from git how the work tree differs from a commit, in submodules too."""

import os
from collections.abc import Collection, Iterator
from contextlib import closing

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.change import ChangedFile, ChangeSet
from store.code.model.limits import FOREIGN_FOLDERS
from store.errors import SidecarError
from store.git import BlobReader, git_output, git_program
from store.project import git_dir_of

MAX_FILES = 2000
"""The most changed files that are read. The rest are counted as not checked."""
_SUBMODULE, _LINK = "160000", "120000"
_UNFINISHED = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


def base_commit(root: str, base: str = "") -> str:
    """Finds the commit to compare with: HEAD, or where the work branched off `base`. It is empty before any commit."""
    if not git_dir_of(root):
        raise SidecarError(f"{root} is not in a git repository, so there is no change to check. Run `git init` first.")
    if not base:
        return _commit(root, "HEAD")
    if not (commit := _commit(root, base)):
        raise SidecarError(
            f"--base {base[:200]!r} is not a commit of this repository. Name a branch, tag or commit; in CI, fetch it."
        )
    if not (common := git_output(root, "merge-base", commit, "HEAD")):
        raise SidecarError(
            f"--base {base[:200]!r} shares no history with HEAD here. In a shallow clone, run `git fetch --unshallow`."
        )
    return common.decode().strip()


def unfinished_merge(root: str) -> str:
    """Says that a merge or the like is in progress, in which the differences are not one author's. Else nothing."""
    git_dir = git_dir_of(root) or ""
    for name, action in _UNFINISHED.items():
        if git_dir and os.path.exists(os.path.join(git_dir, name)):
            return f"A {action} is in progress. Finish it, or run `git {action} --abort`, and check again."
    if git_output(root, "ls-files", "--unmerged"):
        return "Some files have unresolved conflicts, which `git status` lists. Resolve them, and check again."
    return ""


def read_change(locator: DiskLocator, commit: str) -> ChangeSet:
    """Reads every file that differs from `commit`, the untracked ones included."""
    new_last = sorted(_differences(locator.root, "", commit), key=lambda each: (not each[1][1], each[0]))
    return _read(locator, dict(new_last))


def read_files(locator: DiskLocator, revision: str, paths: Collection[str]) -> ChangeSet:
    """Reads those of `paths` that differ from a revision. It is quick, since git looks at no other file."""
    listed = {}
    for path in sorted(paths):
        folder = _repository_of(locator.root, path)
        listed[path] = (folder, f"{'HEAD' if folder else revision}:{path[len(folder) :]}")
    return _read(locator, listed, may_be_new=True)


def _read(locator: DiskLocator, listed: dict[str, tuple[str, str]], *, may_be_new: bool = False) -> ChangeSet:
    """Reads both versions of each path. `listed` gives the folder of its repository and git's name of the old one."""
    paths = list(listed)
    files, unread = [], paths[MAX_FILES:]
    for folder in dict.fromkeys(folder for folder, _ in listed.values()):
        with closing(BlobReader(os.path.join(locator.root, folder))) as blobs:
            for path in (path for path in paths[:MAX_FILES] if listed[path][0] == folder):
                name = listed[path][1]
                old = blobs.read(name) if name and "\n" not in name else None
                file = ChangedFile(path, old, locator.content(path))
                if (name and old is None and not may_be_new) or (file.new is None and locator.is_file(path)):
                    unread.append(path)
                elif file.differs:
                    files.append(file)
    return ChangeSet(files, unread)


def _differences(root: str, folder: str, commit: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yields each path that may differ, with the folder of its repository and its old blob, which a new file lacks."""
    directory = os.path.join(root, folder)
    options = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
    fields = _git_list(directory, "diff-index", *options, commit) if commit else []
    known = set(fields[1::2])
    for entry, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, blob, *_ = entry.lstrip(":").split()
        blob = blob if blob.strip("0") else ""
        if new_mode == _SUBMODULE and os.path.exists(os.path.join(directory, path, ".git")):
            inner = os.path.join(directory, path)
            yield from _differences(root, f"{folder}{path}/", (blob and _commit(inner, blob)) or _commit(inner, "HEAD"))
        elif not {old_mode, new_mode} & {_SUBMODULE, _LINK}:
            yield folder + path, (folder, blob)
    for path in _git_list(directory, "ls-files", "-z", "--others", "--exclude-standard", *["--cached"] * (not commit)):
        is_foreign = path.endswith("/") or not FOREIGN_FOLDERS.isdisjoint(path.split("/"))
        if path not in known and not is_foreign and not os.path.islink(os.path.join(directory, path)):
            yield folder + path, (folder, "")


def _git_list(directory: str, *arguments: str) -> list[str]:
    output = git_output(directory, *arguments)
    if output is None:
        cause = "Run `git status` there to see why." if git_program() else "Install git, or put it on PATH."
        raise SidecarError(f"git cannot read {directory}, so the change cannot be checked. {cause}")
    return os.fsdecode(output).split("\0")[:-1]


def _commit(directory: str, name: str) -> str:
    output = git_output(directory, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return (output or b"").decode().strip()


def _repository_of(root: str, path: str) -> str:
    """Returns the folder of the submodule that holds a path, ending in `/`, or nothing for the root's own files."""
    while path := path.rpartition("/")[0]:
        if os.path.exists(os.path.join(root, path, ".git")):
            return f"{path}/"
    return ""

"""Lists the files of a work tree that belong to the project, by asking git or else by a bounded walk."""

import os
import stat
import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from store.code.model import limits
from store.code.model.text import decode_source
from store.git import git_output
from store.project import Project, composed, git_dir_of, speller

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IgnoreRules = list[tuple[str, "GitIgnoreSpec"]]
"""Each with the folder that its patterns start from, outermost first."""
JUNCTION_TAG = 0xA0000003
"""Windows' `IO_REPARSE_TAG_MOUNT_POINT`. Folders that a cloud drive keeps have other tags."""
MARKERS = ("pyvenv.cfg", ".git")
OWN_IGNORE_FILES = (".ignore", ".sidecarignore")
IGNORE_FILES = (".gitignore", *OWN_IGNORE_FILES)


class Lister:
    """Makes one listing. Iterate over `paths`, then see whether it `stopped` early."""

    def __init__(self, project: Project, within: Collection[str] | None = None) -> None:
        self.stopped = ""
        self._project = project
        self._prefix = os.path.join(project.root, "")
        self._within = within
        self._at_home = project.root in (os.path.realpath(os.path.expanduser("~")), os.path.dirname(project.root))
        self._state = project.relative(project.home)
        self._ignore_files: Collection[str] = IGNORE_FILES
        self._rules: dict[str, IgnoreRules | None] = {}

    def paths(self) -> Iterator[str]:
        listed = self._from_git("", self._within) if git_dir_of(self._project.root) and not self._at_home else None
        if listed is not None:
            self._ignore_files = OWN_IGNORE_FILES
            # Where case does not matter, git goes on listing a renamed file under its old spelling.
            listed = list(dict.fromkeys(map(speller(self._project.root), listed)))
        limit = limits.MAX_FILES_AT_HOME if self._at_home else limits.MAX_FILES
        for count, path in enumerate(filter(self._keeps, self._walk() if listed is None else listed)):
            if count == limit:
                self.stopped = f"stopped at {limit:,} files"
                return
            yield path

    def _from_git(self, folder: str, within: Collection[str] | None) -> list[str] | None:
        """Lists a folder's files by asking git.

        `folder` is empty or ends in `/`. Submodules and nested clones are listed by their own git.
        """
        wanted = [] if within is None else [self._up_to_submodule(path) for path in within]
        # Patterns on the command line outrank git's own ignore files.
        taken_back = [f"--exclude={line}" for line in self._own_lines(folder) if line.startswith("!")]
        options = ("ls-files", "-z", "--stage", "--others", "--exclude-standard", *taken_back, "--", *wanted)
        output = git_output(self._project.absolute(folder), *options)
        if output is None:
            return None
        paths = []
        for entry in os.fsdecode(output).split("\0")[:-1]:
            staged = entry[:6].isdigit() and "\t" in entry
            path = folder + (entry.partition("\t")[2] if staged else entry)
            if not (entry.startswith("160000 ") or entry.endswith("/")):
                paths.append(path)
            elif self._rules_for(path := path.rstrip("/")) is not None and git_dir_of(self._project.absolute(path)):
                paths += self._from_git(path + "/", None) or ()
        return paths

    def _own_lines(self, folder: str) -> list[str]:
        files = (self._prefix + folder + name for name in OWN_IGNORE_FILES)
        return [line.rstrip() for file in files if os.path.isfile(file) for line in _lines_of(file) if "\0" not in line]

    def _up_to_submodule(self, path: str) -> str:
        """Cuts a path at the first nested repository on it.

        Git lists nothing for a path inside another repository, so that repository is asked for whole.
        """
        parts = path.split("/")
        folders = ("/".join(parts[:end]) for end in range(1, len(parts)))
        return next((folder for folder in folders if git_dir_of(self._project.absolute(folder))), path)

    def _walk(self) -> Iterator[str]:
        """Walks breadth first, so that a walk that is cut short has the top of the tree."""
        deadline = time.monotonic() + limits.MAX_WALK_SECONDS
        folders = deque([""])
        while folders:
            if time.monotonic() > deadline:
                self.stopped = f"stopped after {limits.MAX_WALK_SECONDS:.0f} s of listing"
                return
            folder = folders.popleft()
            try:
                with os.scandir(self._prefix + folder) as scanned:
                    entries = {composed(entry.name): entry.is_dir(follow_symlinks=False) for entry in scanned}
            except OSError:
                continue
            if self._rules_for(folder[:-1], entries) is None:
                continue
            for name, is_folder in sorted(entries.items()):
                if self._is_wanted(folder + name) and not (self._at_home and name.startswith(".")):
                    if is_folder:
                        folders.append(f"{folder}{name}/")
                    else:
                        yield folder + name

    def _is_wanted(self, path: str) -> bool:
        return self._within is None or any(
            f"{path}/".startswith(f"{wanted}/") or wanted.startswith(f"{path}/") for wanted in self._within
        )

    def _keeps(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        rules = self._rules_for(folder)
        return rules is not None and name != ".git" and not (rules and _ignored(rules, path))

    def _rules_for(self, folder: str, names: Collection[str] | None = None) -> IgnoreRules | None:
        """Returns the ignore rules in force in a folder, or None if it is left out.

        A walk already has the `names` in it.
        """
        if folder not in self._rules:
            outer = self._rules_for(folder.rpartition("/")[0]) if folder else []
            self._rules[folder] = None if outer is None else self._enter(folder, outer, names)
        return self._rules[folder]

    def _enter(self, folder: str, outer: IgnoreRules, names: Collection[str] | None) -> IgnoreRules | None:
        absolute = self._prefix + folder
        if folder and _is_link(absolute):
            return None
        if names is None:
            names = [name for name in (*MARKERS, *self._ignore_files) if os.access(f"{absolute}/{name}", os.F_OK)]
        if folder and (_ignored(outer, folder + "/") or self._is_foreign(folder, names)):
            return None
        files = [f"{absolute}/{name}" for name in self._ignore_files if name in names]
        return outer + [(folder and folder + "/", _read_rules(file)) for file in files if os.path.isfile(file)]

    def _is_foreign(self, folder: str, names: Collection[str]) -> bool:
        if folder.rpartition("/")[2] in limits.FOREIGN_FOLDERS or folder == self._state or "pyvenv.cfg" in names:
            return True
        git_dir = ".git" in names and git_dir_of(self._prefix + folder)
        return bool(git_dir and os.path.exists(os.path.join(git_dir, "commondir")))  # Another work tree.


def _is_link(folder: str) -> bool:
    """Tells whether a folder is a symbolic link or a junction, which Windows and its git list as a plain folder."""
    try:
        status = os.lstat(folder)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == JUNCTION_TAG


def _read_rules(file: str) -> "GitIgnoreSpec":
    """Reads the rules of an ignore file.

    Git passes over a malformed line or a file that it cannot read, where the library would refuse.
    """
    from pathspec import GitIgnoreSpec  # Most trees have git's list and no ignore file of ours.

    patterns = []
    for line in _lines_of(file):
        with suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            patterns.append(line)
    return GitIgnoreSpec.from_lines(patterns)


def _lines_of(file: str) -> list[str]:
    with suppress(OSError), open(file, "rb") as opened:
        return decode_source(opened.read()).splitlines()
    return []


def _ignored(rules: IgnoreRules, path: str) -> bool:
    for prefix, spec in reversed(rules):
        verdict = spec.check_file(path[len(prefix) :]).include
        if verdict is not None:
            return verdict
    return False

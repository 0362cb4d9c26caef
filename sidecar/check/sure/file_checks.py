"""Runs the checks that judge one edited file by itself. To add one, write its function and give it a row."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from hints.impact.checksums import checksum_at
from sidecar.capture.disk.excerpts import LARGE_BYTES
from sidecar.capture.disk.versions import DATA_FILES, Revision, Version, Versions
from sidecar.check.sure.changes import short_digest
from sidecar.check.sure.scene import Scene
from store.code.model.languages import NOTEBOOK, is_test, language_of
from store.code.model.text import content_digest, decode_code
from store.records import NamedTuple
from store.sessions.events import Misfit, Reshaped

if TYPE_CHECKING:
    from tree_sitter import Node


class FileCheck(NamedTuple):
    name: str
    function: str
    """Its `module:function` under `sidecar.check.sure`. That takes an `EditedFile` and yields `Fault`s."""
    judges_notebooks: bool = True


FILE_CHECKS = (
    # A notebook's cells run one by one and in any order, and IPython adds to their syntax and their names.
    FileCheck("syntax", "syntax.check:broken_syntax", judges_notebooks=False),
    FileCheck("names", "unknown.names:undefined_names", judges_notebooks=False),
    FileCheck("members", "unknown.members:missing_members"),
    FileCheck("imports", "unknown.imports:missing_imports"),
    FileCheck("calls", "unknown.calls:wrong_arguments"),
)
_FIXTURES = (
    r"(?i)(?:^|/)(?:\w*(?:test_?data|fixtures?|snapshots?)_*|templates?|snippets?|corpus|samples?"
    r"|(?:tests?|spec|docs?)/(?:.*/)?(?:\w*data|functional|cases|inputs?|resources|files))/"
)
_SILENCED = r"noqa(?!:)|F821|type: ?ignore|pyright: ?ignore|@ts-(?:ignore|expect-error)|no-undef|undefined-|no-member"
_SILENCED_FILE = (
    r"@ts-nocheck|(?:flake8|ruff): noqa|mypy: ignore-errors|(?m:^\W*\w+lint\W+disable\b.*(?:undef|no-member))"
)


class Fault(NamedTuple):
    kind: str
    line: int
    reason: str
    """What is wrong, in words that stand alone."""


class EditedFile:
    """A file that has just been edited, or in which a check has found faults that may have been mended since."""

    def __init__(self, scene: Scene, path: str, revision: Revision | None, known: Reshaped) -> None:
        self.scene, self.path = scene, path
        self.revision = revision
        """The definitions before and after the edit. It is None if only the known faults are to be judged again."""
        self.known = known.misfits
        """The faults that this check found last time."""
        self.new = scene.locator.content(path) or b""
        self.language = language_of(path, self.new)
        self.is_unfinished = False
        """Whether a check has run out of time on it."""

    @cached_property
    def old(self) -> bytes | None:
        """The version before the edit: empty for a new file, the present one without an edit, None if it is lost."""
        if self.revision is None:
            return self.new
        digest, data = self.revision.before
        return data if data is not None else Versions(self.scene.code).blob(digest) if digest else b""

    @cached_property
    def text(self) -> str:
        return decode_code(self.language, self.new)

    @cached_property
    def source(self) -> bytes:
        return self.text.encode("utf-8", "replace")

    @cached_property
    def old_text(self) -> str:
        """The version before the edit, or else the one that git has. Asking may start git, so ask last."""
        versions = Versions(self.scene.code)
        old = self.old
        if old is None and (staged := versions.staged(self.path)):
            old = versions.blob(staged)
        return decode_code(self.language, old or b"")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def root(self) -> "Node":
        return self.parsed(self.text)

    def parsed(self, text: str) -> "Node":
        from store.code.languages.registry import parse

        return parse(self.language, text.encode("utf-8", "replace")).root_node

    @property
    def is_large(self) -> bool:
        """Whether the hook has outlined only an excerpt, so that parsing all of it would be a new cost."""
        return len(self.new) > LARGE_BYTES

    @property
    def is_fixture(self) -> bool:
        """Whether it lies where projects keep code that is only data, and may be wrong on purpose."""
        return re.search(_FIXTURES, self.path) is not None and not is_test(self.path.rpartition("/")[2])

    def is_silenced(self, line: int) -> bool:
        """Tells whether a comment has told linters or type checkers to accept a line."""
        near = "\n".join(self.lines[max(0, line - 2) : line])
        return bool(re.search(_SILENCED, near) or re.search(_SILENCED_FILE, self.text))

    @property
    def added_lines(self) -> set[int]:
        """The numbers of the lines whose text the old version did not have."""
        return self._difference[0]

    @property
    def removed(self) -> list[str]:
        """The lines that the new version no longer has."""
        return self._difference[1]

    @property
    def shortened_lines(self) -> set[int]:
        """The line above which an edit that added nothing has first taken some away."""
        if self.added_lines or not self.removed:
            return set()
        pairs = enumerate(zip(self.old_text.split("\n"), self.lines, strict=False), 1)
        return {next((line for line, (old, new) in pairs if old != new), len(self.lines))}

    @cached_property
    def used_files(self) -> Collection[str]:
        """The files that this one used when it was last indexed."""
        return self.scene.code.file_links(self.path)[0]

    def spells(self, word: str) -> bool:
        return bool(word) and word in self.text and re.search(rf"\b{re.escape(word)}\b", self.text) is not None

    @cached_property
    def _difference(self) -> tuple[set[int], list[str]]:
        """Compares the versions. Where only the old outline is at hand, the definitions that changed are all new."""
        revision = self.revision
        if revision and revision.before.data is None and (spans := _changed_bodies(revision)):
            return {line for start, end in spans for line in range(start, min(end, len(self.lines)) + 1)}, []
        old, new = Counter(self.old_text.split("\n")), Counter(self.lines)
        return {at for at, line in enumerate(self.lines, 1) if new[line] > old[line]}, list(old - new)

    @cached_property
    def known_names(self) -> set[str]:
        """The names that the known faults are about. Each one's reason starts with its name."""
        return {misfit.reason.split("`")[1] for misfit in self.known if misfit.reason.startswith("`")}

    @cached_property
    def known_lines(self) -> set[int]:
        """The lines on which the statements of the known faults stand now."""
        checksums = {misfit.checksum for misfit in self.known}
        lines = range(1, len(self.lines) + 1) if checksums else ()
        return {line for line in lines if checksum_at(self.lines, line) in checksums}

    def unjudged(self, name: str) -> list[Fault]:
        """Notes that there was no time to judge a name, and returns the known faults about it that still stand."""
        self.is_unfinished = True
        known = [each for each in self.known if each.reason.startswith(f"`{name}`")]
        lines = [line for line in self.known_lines if name in self.lines[line - 1]]
        return [Fault(each.kind, line, each.reason) for each in known[:1] for line in lines]


def _changed_bodies(revision: Revision) -> list[tuple[int, int]]:
    """Returns the lines of the changed functions, or none if more than their bodies may have changed."""
    old, new = revision.old[1:], revision.new[1:]
    if [each.key for each in old] != [each.key for each in new] or not new or old[0].line != new[0].line:
        return []
    changed = (now for then, now in zip(old, new, strict=True) if then.checksum != now.checksum)
    return [(each.start_line, each.end_line) for each in changed if each.kind in ("function", "method")]


def file_reviews(scene: Scene) -> Iterator[Reshaped]:
    """Yields an event for each file and check whose faults are not as the session last knew them."""
    for check in FILE_CHECKS:
        known: Mapping[str, Reshaped] = {each.path: each for each in scene.open if each.check == check.name}
        for path in {**scene.revisions, **known}:
            before = known.get(path) or Reshaped(path, f"<{check.name}>", check=check.name)
            whole = _since_first_edit(scene, path) if before.unchecked and not scene.revisions else None
            file = EditedFile(scene, path, whole or scene.revisions.get(path), before)
            if (misfits := _misfits(check, file)) != before.misfits or file.is_unfinished or whole:
                is_news = not {each.reason for each in misfits} <= {each.reason for each in before.misfits}
                yield before._replace(misfits=misfits, is_news=is_news, unchecked=int(file.is_unfinished))


def _since_first_edit(scene: Scene, path: str) -> Revision | None:
    """Compares a file with what the session found, so that a check which ran out of time on one edit can be made up."""
    edit, data = scene.session.edits.files.get(path), scene.locator.content(path)
    if edit is None or scene.is_late or not (edit["original"] or edit["change"] == "added"):
        return None
    old = Version(edit["original"]) if edit["original"] else None
    return Versions(scene.code).compared(path, old, None if data is None else Version(content_digest(data), data))


def _misfits(check: FileCheck, file: EditedFile) -> tuple[Misfit, ...]:
    module, _, name = check.function.partition(":")
    function: Callable[[EditedFile], Iterable[Fault]] = getattr(import_module(f"{__package__}.{module}"), name)
    is_judged = file.new and (file.language or file.path.endswith(DATA_FILES))
    is_judged = is_judged and (check.judges_notebooks or not file.path.endswith(NOTEBOOK))
    faults = sorted(set(function(file)), key=lambda fault: (fault.line, fault.reason)) if is_judged else []
    digest = short_digest(file.scene.locator, file.path) if faults else ""
    return tuple(
        Misfit(file.path, line, reason, checksum_at(file.lines, line), digest, kind) for kind, line, reason in faults
    )

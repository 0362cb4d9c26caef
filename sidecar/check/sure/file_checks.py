"""Runs the checks that judge one edited file by itself. To add one, write its function and give it a row."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from importlib import import_module

from hints.impact.checksums import checksum_at
from sidecar.capture.disk.versions import Revision, Versions
from sidecar.check.sure.changes import short_digest
from sidecar.check.sure.scene import Scene
from store.code.model.text import decode_source
from store.records import NamedTuple
from store.sessions.events import Misfit, Reshaped


class FileCheck(NamedTuple):
    name: str
    function: str
    """Its `module:function` under `sidecar.check.sure`. That takes an `EditedFile` and yields `Fault`s."""


FILE_CHECKS: tuple[FileCheck, ...] = ()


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

    @cached_property
    def old(self) -> bytes | None:
        """The version before the edit: empty for a new file, the present one without an edit, None if it is lost."""
        if self.revision is None:
            return self.new
        digest, data = self.revision.before
        return data if data is not None else Versions(self.scene.code).blob(digest) if digest else b""

    @cached_property
    def lines(self) -> list[str]:
        return decode_source(self.new).split("\n")

    @cached_property
    def known_lines(self) -> set[int]:
        """The lines on which the statements of the known faults stand now."""
        checksums = {misfit.checksum for misfit in self.known}
        lines = range(1, len(self.lines) + 1) if checksums else ()
        return {line for line in lines if checksum_at(self.lines, line) in checksums}


def file_reviews(scene: Scene) -> Iterator[Reshaped]:
    """Yields an event for each file and check whose faults are not as the session last knew them."""
    for check in FILE_CHECKS:
        known: Mapping[str, Reshaped] = {each.path: each for each in scene.open if each.check == check.name}
        for path in {**scene.revisions, **known}:
            before = known.get(path) or Reshaped(path, f"<{check.name}>", check=check.name)
            file = EditedFile(scene, path, scene.revisions.get(path), before)
            if (misfits := _misfits(check, file)) != before.misfits:
                is_news = not {each.reason for each in misfits} <= {each.reason for each in before.misfits}
                yield before._replace(misfits=misfits, is_news=is_news)


def _misfits(check: FileCheck, file: EditedFile) -> tuple[Misfit, ...]:
    module, _, name = check.function.partition(":")
    function: Callable[[EditedFile], Iterable[Fault]] = getattr(import_module(f"{__package__}.{module}"), name)
    faults = sorted(set(function(file)), key=lambda fault: (fault.line, fault.reason)) if file.new else []
    digest = short_digest(file.scene.locator, file.path) if faults else ""
    return tuple(
        Misfit(file.path, line, reason, checksum_at(file.lines, line), digest, kind) for kind, line, reason in faults
    )

"""Finds the transcripts to measure on, in files, folders or a git revision, and the labels of their rules."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.records import records
from store.errors import SidecarError
from store.git import BlobReader, git_output

SIGNS_OF_COMPACTION = (b"isCompactSummary", b"<state_snapshot>", b'"compacted"')
"""Most transcripts have none, and are not parsed."""
SUFFIXES = (".jsonl", ".json")
ENTIRE_RULES = Path(__file__).with_name("entire_rules.csv")


class Source(NamedTuple):
    name: str
    lines: list[Payload | None]


class Label(NamedTuple):
    """A standing rule, as a span of the text of a prompt."""

    prompt: str
    start: int
    end: int
    half: str


def compacted_sources(paths: Sequence[Path], revision: str) -> Iterator[Source]:
    """The longest first within a revision or folder, since a session's later copies hold its earlier ones."""
    for path in paths:
        for name, data in _in_revision(path, revision) if revision else _on_disk(path):
            if any(sign in data for sign in SIGNS_OF_COMPACTION):
                yield Source(name, [line.fields for line in records(io.BytesIO(data))])


def read_labels(path: Path) -> list[Label]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [
                Label(row["prompt"], int(row["start"]), int(row["end"]), row["half"]) for row in csv.DictReader(file)
            ]
    except (OSError, KeyError, ValueError, TypeError, csv.Error) as error:
        raise SidecarError(f"Cannot read {path} ({error!r}). Give a CSV file of prompt, start, end, half.") from error


def _on_disk(path: Path) -> Iterator[tuple[str, bytes]]:
    files = (
        [file for file in path.rglob("*") if file.suffix in SUFFIXES and file.is_file()] if path.is_dir() else [path]
    )
    for file in sorted(files, key=lambda file: (-file.stat().st_size, file)):
        try:
            yield str(file), file.read_bytes()
        except OSError as error:
            raise SidecarError(f"Cannot read {file}: {error.strerror}.") from error


def _in_revision(repository: Path, revision: str) -> Iterator[tuple[str, bytes]]:
    listing = git_output(str(repository), "ls-tree", "-r", "-l", "-z", "--end-of-options", revision)
    if listing is None:
        raise SidecarError(f"{repository} is not a git repository with the revision {revision!r}. Fetch that first.")
    blobs = {}
    for row in filter(None, listing.decode(errors="replace").split("\0")):
        details, _, name = row.partition("\t")
        *_, blob, size = details.split()
        if name.endswith(".jsonl") and size.isdecimal():  # Git gives no size for a blob that it lacks.
            blobs[blob] = (-int(size), name)
    with closing(BlobReader(str(repository))) as reader:
        for blob in sorted(blobs, key=blobs.__getitem__):
            yield blobs[blob][1], reader.read(blob) or b""

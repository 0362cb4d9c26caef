"""Writes notes as JSON lines that hold nothing of this machine, and reads such lines back, trusting none of them."""

import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, get_args
from unicodedata import normalize

from store import jsonc
from store.code.model.text import decode_source
from store.memory.anchors import SKETCH_LINES
from store.memory.model import LEARNED_KINDS, Anchor, Note, WrittenKind
from store.memory.similarity import keywords
from store.memory.writing import LONGEST_NOTE
from store.project import Project, other_work_trees
from store.redaction import redact, without_tags
from store.sessions.storage.entries import storable

KINDS = (*get_args(WrittenKind), "test", "fix", "task")
"""The kinds that make sense without the sessions that they came from."""
LONGEST_NAME = 500
MOST_FILES = 50
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC).timestamp()
_DIGITS = 8
"""The hexadecimal digits of each number in a fingerprint."""
_PADDING = re.compile(r"(?:[\s\ufeff\u200b\x00\x1a,;\[\]]+|(?:#|//|```).*)*+")
"""What may stand between notes: the marks that editors leave, an array's punctuation, comments and a code fence."""


class Line(NamedTuple):
    """Holds what one line of a file gave: a note, or the reason why it gave none."""

    number: int
    note: Note | None = None
    problem: str = ""
    is_retired: bool = False
    """Whether its writers had replaced, withdrawn or voted down the note."""


class Scrubber:
    """Takes this machine's folders out of a text, and the tags on masks, which only this machine's key can match."""

    def __init__(self, project: Project) -> None:
        roots = {project.root, project.repository, *project.former_paths}
        roots |= {other.root for other in other_work_trees(project)}
        folders = {os.path.expanduser("~"): "~", project.home: "$SIDECAR_HOME"} | dict.fromkeys(roots, ".")
        self._spellings = [
            (re.compile(rf"(?<![\w.~-]){re.escape(spelling)}(?![\w-]|\.\w)"), short)
            for folder, short in sorted(folders.items(), key=lambda pair: -len(pair[0]))
            for spelling in dict.fromkeys((folder, folder.replace(os.sep, "/")))
            if folder != os.path.dirname(folder)
        ]

    def __call__(self, text: str) -> str:
        for pattern, short in self._spellings:
            text = pattern.sub(short, text)
        return without_tags(_as_typed(text))


def as_lines(project: Project, notes: Sequence[Note]) -> str:
    """Returns a line for each note, the oldest first, in ASCII, which no shell or editor can decode wrongly."""
    scrub = Scrubber(project)
    in_order = sorted((note for note in notes if note.kind in KINDS), key=lambda note: note.id)
    return "".join(json.dumps(_record(note, scrub)) + "\n" for note in in_order)


def read_lines(project: Project, data: bytes, now: float) -> Iterator[Line]:
    """Yields each note of a file as an imported one, with an anchor that has not yet been sought in this project."""
    for number, value in _values(decode_source(data).replace("\r", "\n")):
        try:
            fields = _fields(value)
            is_retired = str(fields.get("retired")).lower() in ("true", "1", "yes") or fields.get("state") == "replaced"
            yield Line(number, _note(project, fields, now), is_retired=is_retired)
        except ValueError as error:
            yield Line(number, problem=str(error))


def _record(note: Note, scrub: Scrubber) -> dict[str, object]:
    record: dict[str, object] = {"kind": note.kind, "text": redact(scrub(note.text))}
    if note.anchor and (code := note.location):
        # The checksum is of the code as the note knew it, so that a note on changed code says so there too.
        numbers = [note.anchor.checksum, code.size, *(() if code.lookalikes else code.sketch)] if code.size else []
        fingerprint = "".join(f"{number:0{_DIGITS}x}" for number in numbers)
        record |= {"path": code.path, "symbol": code.key, "fingerprint": fingerprint}
    record["files"] = [path for path in note.files if not _is_absolute(path)]
    record["date"] = datetime.fromtimestamp(note.confirmed, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    record["retired"] = not note._replace(location=None).may_surface
    return {name: value for name, value in record.items() if value}


def _values(text: str) -> Iterator[tuple[int, object]]:
    """Yields each JSON value with its first line's number, or the error of a line that starts none."""
    decoder, position, number = json.JSONDecoder(), 0, 1
    while (start := _after_padding(text, position)) < len(text):
        number += text.count("\n", position, start)
        line_end = end if (end := text.find("\n", start)) >= 0 else len(text)
        # Only a brace that ends its line opens a formatted note. Otherwise a cut line would swallow the next.
        line = text[start:line_end]
        try:
            value, length = decoder.raw_decode(text[start:] if line.strip() == "{" else line)
        except (ValueError, RecursionError):
            value, length = _lenient(line), len(line)
        yield number, value
        position = start + length
        number += text.count("\n", start, position)


def _lenient(line: str) -> object:
    """Reads a line that has a comment or a comma too many, or returns the error."""
    try:
        return jsonc.loads(line)
    except (ValueError, RecursionError) as error:
        return error


def _after_padding(text: str, position: int) -> int:
    padding = _PADDING.match(text, position)
    return padding.end() if padding else position


def _fields(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError("it is not whole JSON" if isinstance(value, Exception) else "it is not a JSON object")
    return {name.strip().lower(): item for name, item in value.items() if item is not None}


def _note(project: Project, fields: dict[str, object], now: float) -> Note:
    text = redact(_as_typed(_text(fields, "text", LONGEST_NOTE)))
    if not text:
        raise ValueError('it has no "text"')
    kind: Any = _text(fields, "kind", LONGEST_NAME).lower() or "lesson"
    if kind not in KINDS:
        raise ValueError(f'its "kind" is none of {", ".join(KINDS)}')
    at = _time(fields.get("date", ""), now)
    note = Note(0, kind, text, "imported", "", at, at)
    if kind == "task":
        return note._replace(subject=" ".join(keywords(text)), files=_files(project, fields.get("files")))
    if kind in LEARNED_KINDS:
        if not (command := re.search("`([^`]+)`", text)):
            raise ValueError('its "text" names no command between backticks')
        return note._replace(subject=command[1])
    anchor = _anchor(project, fields)
    return note._replace(anchor=anchor, location=anchor)


def _text(fields: dict[str, object], name: str, longest: int) -> str:
    value = fields.get(name, "")
    if not isinstance(value, str):
        raise ValueError(f'its "{name}" is not a string')
    if len(value) > longest:
        raise ValueError(f'its "{name}" has {len(value):,} characters, and {longest:,} are allowed')
    return storable(value).replace("\r\n", "\n").replace("\0", "").strip()


def _as_typed(text: str) -> str:
    """Undoes what pasting does to a text unseen, so that it still equals its original."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "")


def _time(value: object, now: float) -> float:
    """Reads a note's date. One in the future would put the note ahead of all that are written until then."""
    if value == "":
        return now
    try:
        seconds = (
            float(value) if isinstance(value, int | float) else datetime.fromisoformat(str(value).strip()).timestamp()
        )
    except (ValueError, OverflowError, OSError):
        seconds = math.nan
    if not seconds >= EARLIEST:
        raise ValueError('its "date" is not written like 2026-01-31')
    return min(seconds, now)


def _anchor(project: Project, fields: dict[str, object]) -> Anchor | None:
    path, _, key = _text(fields, "about", LONGEST_NAME).partition("::")  # As `sidecar memory --json` names the code.
    path = _inside(project, _text(fields, "path", LONGEST_NAME) or path)
    key = redact(_text(fields, "symbol", LONGEST_NAME) or key)
    if key and not path:
        raise ValueError('it has a "symbol" but no "path"')
    digits = _text(fields, "fingerprint", LONGEST_NAME)
    if digits and not re.fullmatch(f"([0-9a-fA-F]{{{_DIGITS}}}){{2,{2 + SKETCH_LINES}}}", digits):
        raise ValueError('its "fingerprint" is damaged; without that field the note can be taken')
    checksum, size, *sketch = [int(digits[at : at + _DIGITS], 16) for at in range(0, len(digits), _DIGITS)] or [0, 0]
    return Anchor(path, key, checksum=checksum, size=size, sketch=sketch) if path else None


def _files(project: Project, value: object) -> list[str]:
    if not (value and isinstance(value, list) and all(isinstance(path, str) for path in value)):
        raise ValueError('its "files" is not a list of paths')
    if len(value) > MOST_FILES:
        raise ValueError(f'its "files" has more than {MOST_FILES} paths')
    return [_inside(project, _text({"files": path}, "files", LONGEST_NAME)) for path in value]


def _inside(project: Project, path: str) -> str:
    """Returns a path as we store it. It must lie in the project by its spelling, and by where its links lead."""
    # Systems differ in how they spell an accent in a file's name.
    spellings = [each.replace("\\", "/") for each in (path, normalize("NFC", path), normalize("NFD", path))]
    slashed = next((each for each in spellings if os.path.lexists(project.absolute(each))), spellings[0])
    relative = None if _is_absolute(slashed) or ".." in slashed.split("/") else project.relative(slashed)
    if relative is None or ".git" in relative.lower().split("/"):
        raise ValueError("its path is not a relative one inside the project")
    return relative if os.path.exists(project.absolute(relative)) else redact(relative)


def _is_absolute(path: str) -> bool:
    return bool(re.match(r"[/\\]|~[/\\]|[A-Za-z]:", path))

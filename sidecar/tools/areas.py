"""Works out what `explore` was given (nothing, a path, a traceback, a name or a question) and what lies there."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.call import Call
from sidecar.tools.lookup import MissingFileError, find_symbol
from sidecar.tools.strings import near_matches
from sidecar.tools.tracebacks import frames, message_of
from store.code.analysis.entries import EntryPoint, entry_points
from store.code.model.graph import File, Symbol
from store.code.query.subfolders import Part, main_parts
from store.code.search.question import parse_question
from store.code.search.ranking import search, varied
from store.errors import SidecarError
from store.project import Project

if TYPE_CHECKING:
    from store.code.search.vectors import Meaning

MAX_CHARACTERS = 50_000
MAX_MATCHES = 50
WEAK = 7.0
"""A match this far below the best is a thousandth as likely, and not worth its tokens."""
CORE_FILES = 3
CORE_FILES_OF_FOLDER = 60
SIDE_LIST = 10


class Place(NamedTuple):
    path: str
    line: int
    symbol: Symbol | None = None
    text: str = ""


class Area(NamedTuple):
    heading: str
    places: list[Place]
    summary: str = ""
    core: Sequence[str] = ()
    """The files whose dependencies are the area's."""
    folder: str = ""
    parts: Sequence[Part] = ()
    hotspots: Sequence[Symbol] = ()
    entry_points: Sequence[EntryPoint] = ()
    searched: bool = False


def find_area(call: Call, asked: str) -> Area:
    asked = asked[-MAX_CHARACTERS:]
    if trace := frames(asked, call.code):
        places = [Place(symbol.file_path, line, symbol) for symbol, line in trace]
        return _around(call, "frames, innermost first, then matches", places + _search(call, message_of(asked))[:3])
    path = None if "\n" in asked else call.project.relative(asked.strip("`'\"").replace("\\", "/"))
    if path is not None and (files := call.code.files(path)):
        return _folder(call, path, files)
    if path and (file := call.code.file(path)):
        return _file(call, file)
    if path == "":
        return Area("matches", [], f"No files are indexed in {call.project.root}.")
    named, absence = _named(call, asked)
    if path is None and not named and re.fullmatch(r"(?:\.\.|\w:)?[/\\]\S*", asked):
        call.path(asked)  # Refuses a path outside the project, rather than search for its words.
    places = named + [place for place in _search(call, asked) if place not in named]
    if places:
        return _around(call, "matches", places)._replace(summary=absence)
    near = [_place(symbol) for symbol in near_matches(call.code, asked)] if asked.isidentifier() else []
    advice = "Nearest names below." if near else "Try other words, a folder, or no area for an overview."
    return Area("matches", near, absence or f"Nothing matches {plain(asked[:100])!r}. {advice}", searched=True)


def _folder(call: Call, folder: str, files: list[File]) -> Area:
    code = call.code
    production = sorted((file for file in files if file.language and not file.is_test), key=lambda file: -file.rank)
    languages = Counter(file.language for file in files if file.language).most_common(4)
    summary = f"{plain(folder or os.path.basename(call.project.root))}/: {counted(len(files), 'file')}"
    summary += f" ({', '.join(f'{count} {name}' for name, count in languages)})" if languages else ""
    key_symbols = code.key_symbols(folder, MAX_MATCHES)
    places = [_place(symbol) for symbol in key_symbols] or [Place(file.path, 1) for file in files]
    return Area(
        "key symbols" if key_symbols else "files",
        places,
        summary,
        [file.path for file in production[:CORE_FILES_OF_FOLDER]] if folder else (),
        folder,
        main_parts(code, folder, files),
        _hotspots(call, [file.path for file in production[:SIDE_LIST]], each=1),
        entry_points(code, folder, SIDE_LIST),
    )


def _file(call: Call, file: File) -> Area:
    symbols = sorted((each for each in call.code.symbols_in(file.path) if each.key), key=lambda each: -each.rank)
    summary = f"{plain(file.path)}: {counted(file.lines, 'line')}"
    if file.skipped:
        summary = f"{plain(file.path)} is not indexed: {file.skipped}"
    places = [_place(symbol) for symbol in symbols] or [Place(file.path, 1)]
    starts = _entries(call, [file.path])
    return Area("symbols, most used first", places, summary, [file.path], entry_points=starts)


def _around(call: Call, heading: str, places: list[Place]) -> Area:
    core = list(dict.fromkeys(place.path for place in places))[:CORE_FILES]
    starts = _entries(call, core)
    hotspots = _hotspots(call, core, each=2)
    return Area(heading, places, core=core, hotspots=hotspots, entry_points=starts, searched=True)


def _entries(call: Call, paths: list[str]) -> list[EntryPoint]:
    """The entry points that lie in these files, among those of the first one's folder."""
    starts = entry_points(call.code, paths[0].rpartition("/")[0], SIDE_LIST)
    return [start for start in starts if start.symbol.file_path in paths]


def _hotspots(call: Call, paths: list[str], each: int) -> list[Symbol]:
    """What the rest of the code leans on most in these files."""
    return sorted((s for path in paths for s in call.code.key_symbols(path, each)), key=lambda symbol: -symbol.rank)


def _named(call: Call, asked: str) -> tuple[list[Place], str]:
    """A dotted name, a route or the end of a path, as `understand` would take it; or word of a file that is not there.

    A plain word is searched instead.
    """
    if asked.isidentifier() or len(asked.split()) != 1:
        return [], ""
    try:
        found = find_symbol(call, asked)
    except SidecarError as error:
        return [], str(error) if isinstance(error, MissingFileError) else ""
    return [_place(symbol) for symbol in (found.symbol, *found.alternatives)], ""


def _search(call: Call, text: str) -> list[Place]:
    question = parse_question(text, call.code)
    matches = search(call.code, question, call.read, _similar(call, text))[:MAX_MATCHES]
    strong = [match for match in matches if match.score >= matches[0].score - WEAK or match.signals[1].is_named]
    return [
        Place(match.file.path, match.line, match.symbol, "" if match.symbol else _line(call, match.file, match.line))
        for match in varied(strong)
    ]


def _similar(call: Call, text: str) -> dict[int, float]:
    """Empty without a model or its vectors: the text ranking then stands alone, and `sidecar index` says why."""
    if call.settings.embedding_model and len(text.split()) > 1:
        with suppress(SidecarError):
            return _meaning(call.project, call.settings.embedding_model).nearest(text, call.code)
    return {}


@lru_cache(maxsize=4)
def _meaning(project: Project, model: str) -> "Meaning":
    from store.code.search.vectors import Meaning

    return Meaning(project, model)


def _line(call: Call, file: File, line: int) -> str:
    return "" if file.skipped else "".join((call.read(file.path) or "").split("\n")[line - 1 : line])


def _place(symbol: Symbol) -> Place:
    return Place(symbol.file_path, symbol.line, symbol)

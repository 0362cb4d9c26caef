"""Works out what `explore` was given (a path, a glob, a traceback, a literal or a question) and what lies there."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from hints.quoting import code as code_span
from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.explore.globs import matching_files
from sidecar.tools.explore.literal import ECHOED, is_alike, spelled
from sidecar.tools.explore.reaching import reaching_tests
from sidecar.tools.explore.tracebacks import frames, message_of, unread_frames
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.lookup.fallbacks import near_matches
from sidecar.tools.lookup.symbols import MissingFileError, find_symbol
from store.code.analysis.entries import EntryPoint, entry_points
from store.code.model.graph import File, Symbol
from store.code.model.languages import is_peripheral
from store.code.query.clones import unindexed_clones
from store.code.query.subfolders import Subfolder, main_subfolders
from store.code.search.literals import CODE_LIKE
from store.code.search.question import parse_question, unused_words
from store.code.search.ranking import LEADING_FILES, search, shortlist
from store.code.search.signals import Nearness
from store.code.search.spellings import Spelling
from store.errors import SidecarError
from store.project import Project

if TYPE_CHECKING:
    from store.code.search.vectors import SemanticSearch

MAX_CHARACTERS = 50_000
MAX_MATCHES = 50
CORE_FILES = 3
CORE_FILES_OF_FOLDER = 60
SIDE_LIST = 10
RELATED = 3
"""This many ranked matches follow a literal that nothing defines, as code may spell `--dry-run` as `dry_run`."""
TEST_SUPPORT = re.compile(r"(?i)(?:^|/)(?:test[-_]?(?:helper|util|support|kit|lib)|fixture|mock|fake)s?[/.]")


class CodePosition(NamedTuple):
    path: str
    line: int
    symbol: Symbol | None = None
    text: str = ""
    spelling: Spelling | None = None
    """This is set for a file that spells a literal. `symbol` is then its definition, if the file has one."""


class Area(NamedTuple):
    heading: str
    locations: list[CodePosition]
    summary: str = ""
    core: Sequence[str] = ()
    """These are the files whose dependencies are the area's."""
    folder: str = ""
    parts: Sequence[Subfolder] = ()
    hotspots: Sequence[Symbol] = ()
    entry_points: Sequence[EntryPoint] = ()
    searched: bool = False
    literals: Sequence[str] = ()
    literal_leads: bool = False
    unread: str = ""
    """If nothing was found, this says which files were not searched."""
    is_capped: bool = False
    """There may be more ranked matches than `locations` has."""
    is_core_partial: bool = False
    more_parts: int = 0


def find_area(context: ToolContext, asked: str) -> Area:
    """Finds what was asked for. The summary says which part of a long text went unused."""
    text = asked[-MAX_CHARACTERS:]
    unused = [f"first {counted(len(asked) - len(text), 'character')}"] * (text != asked)
    if trace := frames(text, context.code):
        locations = [CodePosition(symbol.file_path, line, symbol) for symbol, line in trace]
        locations += _search(context, message_of(text))[:3]
        area = _around(context, "frames, innermost first, then matches", locations)
    else:
        area = _without_frames(context, text)
        words = unused_words(text) if area.searched and not area.literal_leads else 0
        unused += [f"last {counted(words, 'word')}"] * bool(words)
    unused += [f"outermost {counted(outer, 'frame')}"] if (outer := unread_frames(text)) else []
    note = f"The text's {' and '.join(unused)} went unused." * bool(unused)
    return area._replace(summary=f"{area.summary} {note}".strip()) if note else area


def _without_frames(context: ToolContext, asked: str) -> Area:
    path = None if "\n" in asked else context.project.relative(asked.strip("`'\"").replace("\\", "/"))
    if path is not None and (files := context.code.files(path)):
        return _folder(context, path, files)
    if path and (file := context.code.file(path)):
        return _file(context, file)
    if path == "":
        return Area("matches", [], f"No files are indexed in {context.project.root}.")
    if files := matching_files(context, asked):
        summary = f"{code_span(asked, ECHOED)} matches {counted(len(files), 'indexed file')}."
        return Area("files", [CodePosition(file.path, 1) for file in files], summary)
    if reaching := reaching_tests(context, asked):
        return _around(context, "tests", list(map(_location, reaching.tests)))._replace(summary=reaching.summary)
    named, absence = _named(context, asked)
    if path is None and not named and re.fullmatch(r"(?:\.\.|\w:)?[/\\]\S*", asked):
        context.path(asked)  # Refuses a path outside the project, rather than search for its words.
    area = _question(context, asked, named)
    if area.locations:
        return area._replace(summary=absence or area.summary)
    near = [_location(symbol) for symbol in near_matches(context.code, asked)] if asked.isidentifier() else []
    advice = "Nearest names below." if near else "Try other words, a folder, or no area for an overview."
    missing = area.summary or f"Nothing matches {plain(asked[:100])!r}. {area.unread}".rstrip()
    if not (near or area.summary) and context.code.meta("progress"):  # The words may be right, and their files unread.
        missing, advice = f"Nothing found yet for {plain(asked[:100])!r}.", "Use grep until the index is ready."
    summary = f"{absence or f'{missing} {advice}'} {unindexed_clones(context.code)}".rstrip()
    return Area("matches", near, summary, searched=True)


def _question(context: ToolContext, asked: str, named: list[CodePosition]) -> Area:
    """Puts the files that spell a literal first if that is all that was asked, and else after the best matches."""
    literal = spelled(context, asked)
    spelling = [CodePosition(each.file.path, each.line, each.definition, spelling=each) for each in literal.found]
    heading = "related" if literal.summary and not (literal.found or named) else "matches"
    if literal.leads and not named and any(each.symbol for each in spelling):
        locations = spelling
    elif literal.leads:
        ranked = _search(context, asked)
        # Code spells `settings.USE_TZ`, and defines `USE_TZ`.
        members = list(filter(CODE_LIKE.search, (text.rpartition(".")[2] for text in literal.texts)))
        if defined := named or [each for each in ranked[:1] if each.symbol and each.symbol.name in members]:
            locations = defined + spelling
        else:
            paths = {each.path for each in spelling}
            alike = [each for each in ranked[:SIDE_LIST] if each.symbol and is_alike(each.symbol.name, literal.texts)]
            heading, locations = "related", spelling + [each for each in alike[:RELATED] if each.path not in paths]
    else:
        ranked = named + [location for location in _search(context, asked) if location not in named]
        best, rest = ranked[:LEADING_FILES], ranked[LEADING_FILES:]
        if literal.plain:  # Where a mere word stands in a file is not worth naming that file twice.
            spelling = [each for each in spelling if all(each.path != other.path for other in best)]
        listed = {each.symbol for each in spelling if each.symbol}
        locations = best + spelling + [each for each in rest if each.symbol not in listed]
    area = _around(context, heading, locations) if locations else Area(heading, [], unread=literal.unread)
    summary = literal.summary if literal.found or not named else ""  # A name may exist though nothing spells it whole.
    is_capped = sum(not each.spelling for each in locations) >= MAX_MATCHES
    return area._replace(summary=summary, literals=literal.texts, literal_leads=literal.leads, is_capped=is_capped)


def _folder(context: ToolContext, folder: str, files: list[File]) -> Area:
    code = context.code
    production = sorted((file for file in files if file.language and not file.is_test), key=lambda file: -file.rank)
    languages = Counter(file.language for file in files if file.language).most_common(4)
    summary = f"{plain(folder or os.path.basename(context.project.root))}/: {counted(len(files), 'file')}"
    summary += f" ({', '.join(f'{count} {name}' for name, count in languages)})" if languages else ""
    starts = entry_points(code, folder, SIDE_LIST)
    key_symbols = _key_symbols(context, folder)
    parts, more_parts = main_subfolders(code, folder, files)
    locations = [_location(symbol) for symbol in key_symbols] or [CodePosition(file.path, 1) for file in files]
    return Area(
        "key symbols" if key_symbols else "files",
        locations,
        summary,
        [file.path for file in production[:CORE_FILES_OF_FOLDER]] if folder else (),
        folder,
        parts,
        _hotspots(context, [file.path for file in production[:SIDE_LIST]], each=1),
        [each for each in starts if not is_peripheral(each.symbol.file_path)] or starts,
        is_capped=len(key_symbols) == MAX_MATCHES,
        is_core_partial=len(production) > CORE_FILES_OF_FOLDER,
        more_parts=more_parts,
    )


def _key_symbols(context: ToolContext, folder: str) -> list[Symbol]:
    """Returns the most used symbols that say what a folder is for, or the most used of all if there are none."""

    def is_telling(symbol: Symbol) -> bool:
        path = symbol.file_path.removeprefix(folder).lstrip("/")
        if is_peripheral(path) or TEST_SUPPORT.search(path) or symbol.kind in ("field", "property"):
            return False
        if symbol.kind == "variable":
            return symbol.exported and len(symbol.name) > len("tmp") and symbol.name[0] != "_"
        return len(symbol.name.strip("_$")) > 1

    symbols = context.code.key_symbols(folder, 4 * MAX_MATCHES)
    return (list(filter(is_telling, symbols)) or symbols)[:MAX_MATCHES]


def _file(context: ToolContext, file: File) -> Area:
    symbols = sorted((each for each in context.code.symbols_in(file.path) if each.key), key=lambda each: -each.rank)
    summary = f"{plain(file.path)}: {counted(file.lines, 'line')}"
    if file.skipped:
        summary = f"{plain(file.path)} is not indexed: {file.skipped}"
    locations = [_location(symbol) for symbol in symbols] or [CodePosition(file.path, 1)]
    starts = _entries(context, [file.path])
    return Area("symbols, most used first", locations, summary, [file.path], entry_points=starts)


def _around(context: ToolContext, heading: str, locations: list[CodePosition]) -> Area:
    core = list(dict.fromkeys(location.path for location in locations))[:CORE_FILES]
    starts = _entries(context, core)
    hotspots = _hotspots(context, core, each=2)
    return Area(heading, locations, core=core, hotspots=hotspots, entry_points=starts, searched=True)


def _entries(context: ToolContext, paths: list[str]) -> list[EntryPoint]:
    """Returns the entry points that lie in these files, among those of the first one's folder."""
    starts = entry_points(context.code, paths[0].rpartition("/")[0], SIDE_LIST)
    return [start for start in starts if start.symbol.file_path in paths]


def _hotspots(context: ToolContext, paths: list[str], each: int) -> list[Symbol]:
    """Returns what the rest of the code leans on most in these files."""
    return sorted((s for path in paths for s in context.code.key_symbols(path, each)), key=lambda symbol: -symbol.rank)


def _named(context: ToolContext, asked: str) -> tuple[list[CodePosition], str]:
    """Looks up a dotted name, a route or the end of a path as `understand` would, or says that a file is absent.

    A plain word is searched instead.
    """
    if asked.isidentifier() or not re.fullmatch(r"\S+|[A-Z]+ /\S*", asked):
        return [], ""
    try:
        found = find_symbol(context, asked)
    except SidecarError as error:
        return [], str(error) if isinstance(error, MissingFileError) else ""
    return [_location(symbol) for symbol in (found.symbol, *found.alternatives)], ""


def _search(context: ToolContext, text: str) -> list[CodePosition]:
    question = parse_question(text, context.code)
    matches = search(context.code, question, context.read, _similar(context, text))[: 4 * MAX_MATCHES]
    found = (
        CodePosition(
            match.file.path, match.line, match.symbol, "" if match.symbol else _line(context, match.file, match.line)
        )
        for match in shortlist(matches)[:MAX_MATCHES]
    )
    return list(dict.fromkeys(found))  # A document and its first section may start on the same line.


def _similar(context: ToolContext, text: str) -> Nearness:
    """Scores symbols and files by their likeness in meaning to the text.

    The result is empty without a model or its vectors: the text ranking then stands alone, and `sidecar index` says
    why.
    """
    if context.settings.embedding_model and len(text.split()) > 1:
        with suppress(SidecarError):
            return _meaning(context.project, context.settings.embedding_model).nearest(text, context.code)
    return Nearness({}, {})


@lru_cache(maxsize=4)
def _meaning(project: Project, model: str) -> "SemanticSearch":
    from store.code.search.vectors import SemanticSearch

    return SemanticSearch(project, model)


def _line(context: ToolContext, file: File, line: int) -> str:
    return "" if file.skipped else "".join((context.read(file.path) or "").split("\n")[line - 1 : line])


def _location(symbol: Symbol) -> CodePosition:
    return CodePosition(symbol.file_path, symbol.line, symbol)

"""Answers `get_session_context` with what the session has touched and asked, and related code that it has not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.quoting import plain
from hints.ranking.ranker import suggest
from hints.summary.checking import check_edits
from hints.summary.folders import by_folder
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import section
from sidecar.tools.framework.results import Answer, Cut, Result, Step


class Related(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    reason: str


@dataclass(frozen=True)
class SessionContext(Result):
    """Holds what a session has done. Every list has its latest entry first."""

    query_count: int
    files_read: Sequence[str]
    files_edited: Sequence[str]
    symbols_queried: Sequence[str]
    areas_explored: Sequence[str]
    impact_analyses_run: Sequence[str]
    related_untouched: Sequence[Related]
    forgotten: int
    """Counts the older entries of these lists that the session no longer keeps."""

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in super().fields().items() if name != "forgotten" or value}

    def text(self) -> str:
        asked = {
            "symbols queried": self.symbols_queried,
            "areas explored": self.areas_explored,
            "impact analyses": self.impact_analyses_run,
        }
        related = [f"  {plain(f'{r.file_path}:{r.line} {r.name}')}: {plain(r.reason)}" for r in self.related_untouched]
        lines = [
            f"queries: {self.query_count}",
            *section("edited", _grouped(self.files_edited)),
            *section("read", _grouped(self.files_read)),
            *(f"{title}: {', '.join(map(plain, subjects))}" for title, subjects in asked.items() if subjects),
            *section("related, not yet opened", related),
            *[f"older entries no longer kept: {self.forgotten}"] * bool(self.forgotten),
        ]
        return "\n".join(lines)

    def files(self) -> list[str]:
        return [related.file_path for related in self.related_untouched]


def get_session_context(context: ToolContext, include_related: bool, limit: int) -> Answer:
    session, queries = context.session, context.session.queries
    lists = [
        session.files.read()[::-1],
        [edit.path for edit in check_edits(session.edits, context.sources.disk).standing],
        list(reversed(queries.symbols)),
        [area or "(overview)" for area in reversed(queries.areas)],
        [symbol or "(uncommitted diff)" for symbol in reversed(queries.impacts)],
    ]
    related = _related(context, limit) if include_related else []
    lengths = [len(related), *map(len, lists)]
    total, forgotten = sum(lengths), session.files.forgotten + session.edits.forgotten + queries.forgotten

    def build(size: int) -> SessionContext:
        read, edited, symbols, areas, impacts = (items[:size] for items in lists)
        shown = sum(min(size, length) for length in lengths)
        cut = Cut(shown, total, unit="entries", paged=False) if shown < total else None
        return SessionContext(queries.count, read, edited, symbols, areas, impacts, related[:size], forgotten, cut=cut)

    return Answer([Step(build, most=max(lengths))])


def _related(context: ToolContext, limit: int) -> list[Related]:
    related = []
    for path, name, line, reason in suggest(context.session, context.code, limit):
        symbol = context.code.symbol(path, name)
        names = (symbol.name, symbol.qualified_name) if symbol else (name or path.rpartition("/")[2], path)
        related.append(Related(*names, path, line or 1, reason))
    return related


def _grouped(paths: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in by_folder(dict.fromkeys(paths, ""))]

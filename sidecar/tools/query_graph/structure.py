"""Answers questions about how a project divides: its communities, the bridges between them, and import cycles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.listing import Listed
from sidecar.tools.framework.results import Answer, Cut, Result
from sidecar.tools.lookup.paths import indexed_path
from sidecar.tools.lookup.symbols import find_symbol
from sidecar.tools.query_graph.question import Question
from store.code.analysis import communities as analysis
from store.code.analysis.cycles import Cycle, import_cycles
from store.errors import SidecarError

LISTED = ((12, 6), (3, 3), (0, 3))
"""Each form lists this many files and key symbols in an entry. Detail goes before any community does."""
CARRIERS = 3


class Part(NamedTuple):
    id: int
    name: str
    folders: Sequence[str]
    size: int
    cohesion: float
    files: Sequence[str]
    key_symbols: Sequence[Listed]


class CommunityLink(NamedTuple):
    source: int
    target: int
    source_name: str
    target_name: str
    uses: int
    symbols: Sequence[Listed]


@dataclass(frozen=True)
class Communities(Result):
    communities: Sequence[Part]
    _heading: str

    def text(self) -> str:
        lines = [self._heading]
        for part in self.communities:
            more = f" and {part.size - len(part.files)} more" * (part.size > len(part.files))
            inside = len(part.folders) == 1 and all(path.startswith(f"{part.folders[0]}/") for path in part.files)
            home = f"{part.folders[0]}/" if inside else ""
            lines.append(f"{part.id}. {part.name}: {counted(part.size, 'file')} in {plain(', '.join(part.folders))}")
            paths = ", ".join(plain(path.removeprefix(home)) for path in part.files)
            lines += [f"  files: {paths}{more}"] * bool(paths)
            lines += [f"  key: {', '.join(each.name for each in part.key_symbols)}"] * bool(part.key_symbols)
        return "\n".join(lines)


@dataclass(frozen=True)
class Bridges(Result):
    bridges: Sequence[CommunityLink]
    _heading: str

    def text(self) -> str:
        lines = [self._heading]
        for link in self.bridges:
            ends = f"{link.source} ({link.source_name}) -> {link.target} ({link.target_name})"
            through = ", ".join(f"{each.name} ({plain(each.file_path)}:{each.line})" for each in link.symbols)
            lines.append(f"{ends}: {counted(link.uses, 'use')}\n  {through}")
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [symbol.file_path for link in self.bridges for symbol in link.symbols]


@dataclass(frozen=True)
class Cycles(Result):
    cycles: Sequence[Cycle]
    _heading: str

    def text(self) -> str:
        lines = [self._heading]
        for steps, _, tangle in self.cycles:
            places = [f"{plain(step.file_path)}:{step.line}{' (deferred)' * step.deferred}" for step in steps]
            lines.append(
                f"  {' -> '.join(places)} -> back{f' [in a tangle of {tangle} files]' * (tangle > len(steps))}"
            )
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [step.file_path for cycle in self.cycles for step in cycle.steps]


def communities(question: Question) -> Answer:
    parts, chosen = _communities(question)
    if chosen:
        heading = f"The community of {plain(question.symbol or question.path)}, of {len(parts)}:"

        def members(shown: Sequence[str], cut: Cut | None) -> Result:
            return Communities([_part(chosen, 0, analysis.KEY_SYMBOLS)._replace(files=shown)], heading, cut=cut)

        return Answer([question.paged([file.path for file in chosen.files], "files", members)], chosen.title.name)
    heading = (
        f"{len(parts)} {'community' if len(parts) == 1 else 'communities'} of files that use one another, without tests"
    )

    def build(files: int, symbols: int, shown: Sequence[analysis.Community], cut: Cut | None) -> Result:
        return Communities([_part(each, files, symbols) for each in shown], heading, cut=cut)

    *richer, leanest = (question.paged(parts, "communities", partial(build, *sizes)) for sizes in LISTED)
    return Answer([*(step._replace(least=step.most) for step in richer), leanest], question.path or question.query)


def bridges(question: Question) -> Answer:
    parts, chosen = _communities(question)
    found = [
        CommunityLink(
            source.number,
            target.number,
            source.title.name,
            target.title.name,
            uses,
            [Listed.of(s) for s in symbols[:CARRIERS]],
        )
        for source, target, uses, symbols in analysis.bridges(question.context.code, parts)
        if chosen is None or chosen.number in (source.number, target.number)
    ]
    heading = f"{counted(len(found), 'bridge')} between communities" + ", each with its main symbols" * bool(found)
    return Answer(
        [question.paged(found, "bridges", lambda shown, cut: Bridges(shown, heading, cut=cut))], question.query
    )


def cycles(question: Question) -> Answer:
    found = import_cycles(question.context.code, indexed_path(question.context, question.path))
    heading = counted(len(found), "import cycle") if found else "No import cycles."
    if deferred := sum(cycle.deferred for cycle in found):
        heading += f"; {deferred} only through deferred imports (in a function, or for types), listed last"
    return Answer([question.paged(found, "cycles", lambda shown, cut: Cycles(shown, heading, cut=cut))], question.query)


def _communities(question: Question) -> tuple[list[analysis.Community], analysis.Community | None]:
    """Returns the communities of the project or of a folder, and the one that holds the given symbol or file."""
    context = question.context
    place = indexed_path(context, question.path)
    folder, member = ("", place) if context.code.file(place) else (place, "")
    if question.symbol and member:
        raise SidecarError("`symbol` and a file as `path` each pick one community. Omit one, or give a folder.")
    if question.symbol:
        member = find_symbol(context, question.symbol).symbol.file_path
    parts = analysis.communities(context.code, analysis.file_links(context.code), folder)
    chosen = next((part for part in parts if any(file.path == member for file in (*part.files, *part.tests))), None)
    if member and chosen is None:
        raise SidecarError(f"{plain(member)} is in no community. Omit `symbol` and `path` to list them all.")
    return parts, chosen


def _part(community: analysis.Community, files: int, symbols: int) -> Part:
    paths = [file.path for file in community.files[:files]]
    key_symbols = [Listed.of(symbol) for symbol in community.key_symbols[:symbols]]
    return Part(community.number, *community.title, len(community.files), community.cohesion, paths, key_symbols)

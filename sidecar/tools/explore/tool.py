"""Answers `explore` with where something lives, and what surrounds it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.explore.areas import Area, CodePosition, find_area
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import Listed, by_file, file_line, page, section
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from store.code.query.subfolders import Subfolder

TOKENS_PER_MATCH = 200
"""Ranked matches are read from the top, so the default budget gives ten and leaves the rest to `offset`."""
FEWEST_MATCHES = 5
DESCRIBED = 5
"""This many matches get a signature and a doc line."""
SIDE_LIST = 5
LONGEST_LINE = 110


class Matched(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    kind: str
    signature: str
    doc: str
    """For a file without symbols, this is the line that matched."""


class Dependency(NamedTuple):
    file_path: str
    direction: str
    """This is `uses` or `used_by`, as seen from the area."""
    uses: int


@dataclass(frozen=True)
class Exploration(Result):
    area: str
    summary: str
    parts: Sequence[Subfolder]
    matches: Sequence[Matched]
    dependencies: Sequence[Dependency]
    hotspots: Sequence[Listed]
    entry_points: Sequence[Listed]
    _heading: str

    def text(self) -> str:
        parts = [file_line(part.path, _describe_part(part)) for part in self.parts]
        shown = set(self.symbols())
        hotspots = [each for each in self.hotspots if each.qualified_name not in shown]
        linked = {
            title: ", ".join(plain(each.file_path) for each in self.dependencies if each.direction == direction)
            for title, direction in (("uses", "uses"), ("used by", "used_by"))
        }
        return "\n".join(
            [
                *filter(None, [self.summary]),
                *section("parts", parts),
                *section(self._heading, [_describe_match(match) for match in self.matches]),
                *section("hotspots", by_file(hotspots, _name_and_line)),
                *section("entry points", by_file(self.entry_points, _name_and_line)),
                *(f"{title}: {paths}" for title, paths in linked.items() if paths),
            ]
        )

    def files(self) -> Iterable[str]:
        return [match.file_path for match in self.matches]

    def symbols(self) -> Iterable[str]:
        return [match.qualified_name for match in self.matches if match.kind != "file"]


def explore(context: ToolContext, area: str, offset: int) -> Answer:
    found = find_area(context, area.strip())
    wanted = max(FEWEST_MATCHES, context.max_tokens // TOKENS_PER_MATCH) * (1 if found.searched else 2)
    most = min(wanted, max(0, len(found.locations) - offset))
    dependencies = _dependencies(context, found)

    def form(count: int, described: int, beside: int) -> Exploration:
        locations, cut = page(found.locations, offset, count, "matches")
        if not cut and (described, beside) != (DESCRIBED, SIDE_LIST):
            cut = Cut(count, count)
        beside = 0 if offset else beside
        return Exploration(
            area if len(area) <= LONGEST_LINE else "",
            found.summary,
            found.parts[: beside * 4],
            [_matched(location, position < described) for position, location in enumerate(locations)],
            [each for direction in dependencies for each in direction[:beside]],
            [Listed.of(symbol) for symbol in found.hotspots[:beside]],
            [Listed.of(start.symbol) for start in found.entry_points[: beside * (1 if found.searched else 2)]],
            found.heading,
            cut=cut,
        )

    some = min(most, FEWEST_MATCHES)
    steps = [
        Step(lambda count: form(count, DESCRIBED, SIDE_LIST), most, some),
        Step(lambda count: form(count, 0, 2), most, some),
        Step(lambda count: form(count, 0, 0), most),
    ]
    return Answer(steps, subject=area)


def _dependencies(context: ToolContext, area: Area) -> list[list[Dependency]]:
    """Returns the production files outside the area that it uses most, and those that use it most."""
    totals: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    for path in area.core:
        for total, links in zip(totals, context.code.file_links(path), strict=True):
            total.update(links)

    def is_outside(path: str) -> bool:
        inside = path in area.core or (area.folder and path.startswith(f"{area.folder}/"))
        return not inside and (file := context.code.file(path)) is not None and not file.is_test

    found = []
    for direction, total in zip(("uses", "used_by"), totals, strict=True):
        paths = filter(is_outside, (path for path, _ in total.most_common()))
        found.append(
            [Dependency(path, direction, total[path]) for path, _ in zip(paths, range(SIDE_LIST), strict=False)]
        )
    return found


def _matched(location: CodePosition, described: bool) -> Matched:
    symbol = location.symbol
    if symbol is None:
        return Matched(
            location.path.rpartition("/")[2],
            location.path,
            location.path,
            location.line,
            "file",
            "",
            _short(location.text),
        )
    signature, doc = (_short(symbol.signature), _short(symbol.doc)) if described else ("", "")
    return Matched(symbol.name, symbol.qualified_name, location.path, location.line, symbol.kind, signature, doc)


def _describe_match(match: Matched) -> str:
    name = "" if match.kind in ("file", "module") else _local_name(match)
    before, found, after = match.signature.partition(match.name)
    if found and name:
        name = f"{before if match.kind not in ('function', 'method') else ''}{name}{after}"
    return file_line(f"{match.file_path}:{match.line}", " - ".join(filter(None, (name, match.doc))) or match.kind)


def _local_name(listed: Matched | Listed) -> str:
    """Returns a symbol's name with its class. In a dotted name, the module's part ends where the path's words do."""
    _, separator, local = listed.qualified_name.partition("::")
    if separator:
        return local
    owners = listed.qualified_name.split(".")[:-1]
    stem = listed.file_path.rpartition(".")[0].split("/")
    return ".".join([*(owner for owner in owners[-1:] if owner not in stem), listed.name])


def _name_and_line(listed: Listed) -> str:
    return f"{_local_name(listed)} {listed.line}"


def _describe_part(part: Subfolder) -> str:
    return "; ".join(filter(None, (counted(part.files, "file"), part.role or ", ".join(part.key_names))))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE].rpartition(" ")[0] + " …"

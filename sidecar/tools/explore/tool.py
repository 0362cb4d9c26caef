"""Answers `explore` with where something lives, and what surrounds it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, islice
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.explore.areas import MAX_MATCHES, Area, CodePosition, find_area
from sidecar.tools.explore.literal import Use, uses
from sidecar.tools.explore.matches import (
    LONGEST_LINE,
    Matched,
    SpellingFile,
    match_lines,
    matched,
    spelling_file,
)
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import ALL, Listed, by_file, file_line, local_name, page, section
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from sidecar.tools.lookup.routes import shown_name, whole_paths
from store.code.model.graph import Symbol
from store.code.query.subfolders import Subfolder

TOKENS_PER_MATCH = 200
"""Ranked matches are read from the top, so the default budget gives ten and leaves the rest to `offset`."""
TOKENS_PER_SOURCE_LINE = 60
"""A literal's lines are quoted only if the budget has this much for each, so that a long list stays short."""
TOKENS_PER_FILE = 10
FEWEST_MATCHES = 5
DESCRIBED = 5
"""This many matches get a signature and a doc line."""
SIDE_LIST = 5
FEW_OCCURRENCES = 3
AT_CAP = f"Only the best {MAX_MATCHES} are listed. For others, give more words or a narrower path."


class Detail(NamedTuple):
    described: int
    beside: int
    occurrences: int = FEW_OCCURRENCES
    """This many of a literal's lines are shown for each file."""
    with_source: bool = False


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
    matches: Sequence[Matched | SpellingFile]
    dependencies: Sequence[Dependency]
    hotspots: Sequence[Listed]
    entry_points: Sequence[Listed]
    _area: Area
    _paths: dict[Listed, str]
    """The whole path of each route."""
    _users: int
    """Counts the production files that use the area."""

    def text(self) -> str:
        """Words the matches. Of their surroundings it keeps an overview's entry points and a path's users."""
        parts = [file_line(part.path, _describe_part(part)) for part in self.parts]
        unlisted = len(self._area.parts) - len(parts) + self._area.more_parts
        lines = [self.summary, *section("parts", parts + [f"  and {unlisted} more"] * bool(parts and unlisted))]
        for spells, matches in groupby(self.matches, key=lambda match: isinstance(match, SpellingFile)):
            heading = "spelled in" if spells else self._area.heading
            lines += section(heading, [line for match in matches for line in match_lines(match)])
        if not self._area.searched and not self._area.core:
            lines += section("entry points", by_file(self.entry_points, self._entry_word))
        users = [plain(each.file_path) for each in self.dependencies if each.direction == "used_by"]
        if users and not self._area.searched:
            rest = self._users - len(users)
            more = f" and {'at least ' * self._area.is_core_partial}{rest} more" * bool(rest)
            lines.append(f"used by: {', '.join(users)}{more}")
        return "\n".join(filter(None, lines))

    def _entry_word(self, entry: Listed) -> str:
        return f"{self._paths.get(entry) or local_name(entry)} {entry.line}"

    def files(self) -> Iterable[str]:
        return [match.file_path for match in self.matches]

    def symbols(self) -> Iterable[str]:
        return [match.qualified_name for match in self.matches if match.kind != "file"]


def explore(context: ToolContext, area: str, offset: int) -> Answer:
    found = find_area(context, area.strip())
    dependencies = _dependencies(context, found)
    shown = _wanted(found, offset, context.max_tokens)
    most, all_lines = len(shown), max((len(each.spelling.lines) for each in shown if each.spelling), default=0)
    paths = _route_paths(context, [*(each.symbol for each in shown), *(each.symbol for each in found.entry_points)])

    @cache
    def uses_at(position: int) -> list[Use]:
        spelling = found.locations[position].spelling
        return uses(context, spelling, found.literals) if spelling else []

    def form(detail: Detail, count: int) -> Exploration:
        locations, cut = page(found.locations, offset, count, "matches")
        if not cut and (detail.beside < SIDE_LIST or detail.occurrences < all_lines):
            cut = Cut(count, count)
        beside = 0 if offset else detail.beside
        is_at_cap = found.is_capped and offset + count >= len(found.locations)
        matches = [
            spelling_file(location, uses_at(offset + place), detail.occurrences, with_source=detail.with_source)
            if location.spelling
            else matched(
                location,
                described=place < detail.described,
                whole_path=paths.get(Listed.of(location.symbol), "") if location.symbol else "",
            )
            for place, location in enumerate(locations)
        ]
        return Exploration(
            area if len(area) <= LONGEST_LINE else "",
            f"{found.summary}\n{AT_CAP}".lstrip() if is_at_cap else found.summary,
            found.parts[: beside * 4],
            matches,
            [each for direction in dependencies for each in direction[:beside]],
            [Listed.of(symbol) for symbol in found.hotspots[:beside]],
            [Listed.of(start.symbol) for start in found.entry_points[: beside * (1 if found.searched else 2)]],
            found,
            paths,
            len(dependencies[1]),
            cut=cut,
        )

    return Answer(
        [Step(partial(form, each), most, least) for each, least in _levels(found, shown, context)], subject=area
    )


def _route_paths(context: ToolContext, symbols: Iterable[Symbol | None]) -> dict[Listed, str]:
    routes = [each for each in symbols if each and each.kind == "route"]
    paths = whole_paths(context, routes)
    return {Listed.of(each): shown_name(each, paths) for each in routes}


def _wanted(area: Area, offset: int, max_tokens: int) -> Sequence[CodePosition]:
    """Returns the matches to show if the budget allows: some of the ranked ones, and all that spell a literal."""
    ranked = max(FEWEST_MATCHES, max_tokens // TOKENS_PER_MATCH) * (1 if area.searched else 2)
    if area.heading == "files":
        ranked = max(ranked, max_tokens // TOKENS_PER_FILE)
    spelled = max_tokens // TOKENS_PER_FILE if area.literal_leads else ranked
    generated = ranked // 2 if not offset else spelled  # A hundred translations of one message say no more than five.
    shown = []
    for location in area.locations[offset:]:
        ranked -= not location.spelling
        spelled -= bool(location.spelling)
        generated -= bool(location.spelling and location.spelling.file.skipped)
        if min(ranked, spelled, generated) < 0:
            break
        shown.append(location)
    return shown


def _levels(area: Area, shown: Sequence[CodePosition], context: ToolContext) -> list[tuple[Detail, int]]:
    """Returns the levels of detail, richest first, each with the fewest matches that it may show."""
    lines = [len(each.spelling.lines) for each in shown if each.spelling]
    if not lines or not area.literal_leads:
        some = min(len(shown), FEWEST_MATCHES)
        return [(Detail(DESCRIBED, SIDE_LIST), some), (Detail(0, 2), some), (Detail(0, 0), 0)]
    full = Detail(DESCRIBED, SIDE_LIST, max(lines))
    details = [full._replace(with_source=True)] * (sum(lines) * TOKENS_PER_SOURCE_LINE <= context.max_tokens)
    details += [full, Detail(0, 0, max(lines))] * (sum(lines) <= context.max_tokens)
    # Naming every file matters more than any detail, so only the last level leaves some to the next page.
    return [*((detail, len(shown)) for detail in [*details, Detail(0, 0, 3 * FEW_OCCURRENCES)]), (Detail(0, 0), 0)]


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
        limit = ALL if direction == "used_by" and not area.searched else SIDE_LIST
        found.append([Dependency(path, direction, total[path]) for path in islice(paths, limit)])
    return found


def _describe_part(part: Subfolder) -> str:
    return "; ".join(filter(None, (counted(part.files, "file"), part.role or ", ".join(part.key_names))))

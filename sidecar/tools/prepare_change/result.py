"""Defines the result of `prepare_change`: its fields, its wording, and what gives way first when it must be cut."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from hints.findings import Candidate, CheckResult, Finding, finding_lines
from hints.impact.affected import AffectedTest
from hints.impact.breakage import Broken
from hints.impact.risk import Risk, breaks_phrase
from hints.impact.selection import Selection
from hints.impact.spread import Dependent
from hints.wording import counted
from sidecar.tools.framework.listing import (
    ALL,
    TOP_LEVEL,
    Listed,
    by_file,
    capped,
    file_line,
    local_name,
    one_line,
    page,
)
from sidecar.tools.framework.results import Cut, Result, Step
from sidecar.tools.lookup.routes import shown_name
from sidecar.tools.lookup.symbols import Found, ambiguity_lines
from sidecar.tools.lookup.unlinked_uses import UnlinkedUses
from store.code.model.graph import Confidence, Symbol
from store.code.routing.paths import WholePath

PagedItem = Broken | Finding | Dependent
"""This is one item of the paged list: a broken use, a likely finding or an affected symbol."""


class Detail(NamedTuple):
    """Says how many entries of each unpaged list are shown."""

    test_files: int
    tests_per_file: int
    changed: int
    review: int
    alternatives: int
    candidates: int
    least: int
    """This many entries of the paged list must fit beside them."""


DETAILS = (
    Detail(12, 3, 40, 15, 4, 10, 25),
    Detail(6, 1, 15, 6, 2, 10, 8),
    Detail(3, 1, 5, 3, 1, 10, 1),
    Detail(3, 1, 5, 3, 1, 3, 1),
    Detail(1, 1, 1, 0, 1, 1, 0),
)
WHOLE = Detail(ALL, ALL, ALL, ALL, 4, 10, ALL)
BARE = Detail(0, 0, 0, 0, 0, 0, 0)
TIERS = ("direct", "indirect", "transitive")


class Changed(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    change: str


class Analysis(NamedTuple):
    """Holds everything that could be shown."""

    title: str
    found: Found | None
    changed: Sequence[Changed]
    broken: Sequence[Broken]
    verdict: str
    """This is what is said of a new signature that breaks nothing."""
    reached: Sequence[Dependent]
    tests: Sequence[AffectedTest]
    command: Selection
    risk: Risk
    check: CheckResult | None = None
    """This is what the check found, when the question was about the uncommitted work."""
    unlinked: UnlinkedUses = UnlinkedUses()
    paths: Mapping[int, list[WholePath]] = {}
    """The whole paths of the routes that are reached, by id."""

    @property
    def likely(self) -> list[Finding]:
        return [finding for finding in self.check.findings if not finding.sure] if self.check else []


class Impacted(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence
    depth: int
    via: str


class Breaking(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    reason: str


class Tested(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    depth: int


class Impact(NamedTuple):
    direct: list[Impacted]
    indirect: list[Impacted]
    transitive: list[Impacted]


class ReviewScope(NamedTuple):
    must_review: list[str]
    should_review: list[str]
    tests: list[str]


@dataclass(frozen=True)
class ChangeReport(Result):
    test_command: str
    test_note: str
    risk_score: int
    risk_level: str
    summary: str
    risk_reasons: list[str]
    changed: Sequence[Changed]
    breaking_calls: list[Breaking]
    impact: Impact
    affected_tests: list[Tested]
    review_scope: ReviewScope
    alternatives: list[Listed]
    findings: list[Finding]
    candidates: Sequence[Candidate]
    _all: Analysis
    _shown: Sequence[PagedItem]
    _tests: Sequence[AffectedTest]
    _possible: int

    def text(self) -> str:
        everything = self._all
        lines = [one_line(everything.title)]
        lines += ambiguity_lines(everything.found, len(self.alternatives)) if everything.found else []
        lines += [f"risk {self.risk_level} ({self.risk_score}/100): {'; '.join(self.risk_reasons)}".rstrip(": ")]
        lines += [f"run: {self.test_command}"] * bool(self.test_command)
        lines += [f"  ({self.test_note})"] * bool(self.test_note)
        changed = by_file(self.changed, _changed_word)
        lines += capped("changed", changed, len(self.changed), len(everything.changed))
        lines += [everything.verdict] * bool(everything.verdict)
        lines += self._breaking_lines()
        likely = [finding for finding in self.findings if not finding.sure]
        listed = [f"  {line.removeprefix('- ')}" for line in finding_lines(likely, len(likely))]
        lines += capped("possibly left undone", listed, len(likely), len(everything.likely))
        unlinked = everything.unlinked
        is_untold = unlinked.caller and not any(unlinked.caller in reason for reason in self.risk_reasons)
        lines += [*self._impact_lines(), *([f"also, {unlinked.caller}"] if is_untold else [])]
        return "\n".join([*lines, *unlinked.lines(self._possible), *self._test_lines()])

    def fields(self) -> dict[str, object]:
        fields = super().fields() | self._all.unlinked.fields(self._possible)
        whole, shown = _review_scope(self._all, ALL, []), self.review_scope
        omitted = len(whole.must_review) + len(whole.should_review) - len(shown.must_review) - len(shown.should_review)
        return fields | {"review_omitted": omitted} if omitted else fields

    def files(self) -> Iterable[str]:
        own = [self._all.found.symbol.file_path] if self._all.found else []
        possible = (place.path for place in self._all.unlinked.places[: self._possible])
        return [*own, *(each.file_path for each in self._listed()), *possible]

    def symbols(self) -> Iterable[str]:
        return [each.qualified_name for each in self._listed()]

    def _listed(self) -> list[Breaking | Impacted | Tested]:
        return [*self.breaking_calls, *(each for tier in self.impact for each in tier), *self.affected_tests]

    def _breaking_lines(self) -> list[str]:
        """Lists each reason once, above the places that share it."""
        groups: dict[str, list[Broken]] = {}
        for each in self._shown:
            if isinstance(each, Broken):
                groups.setdefault(each.reason, []).append(each)
        lines = []
        for reason, broken in groups.items():
            places = [f"    {one_line(user.file_path)}:{line} {user.local_name}".rstrip() for user, line, *_ in broken]
            lines += [f"  {reason}", *places]
        return capped("breaks", lines, len(self.breaking_calls), len(self._all.broken))

    def _impact_lines(self) -> list[str]:
        totals = Counter(_tier(each) for each in self._all.reached)
        lines = []
        for tier in TIERS:
            shown = [each for each in self._shown if isinstance(each, Dependent) and _tier(each) == tier]
            words = by_file(shown, partial(_reached_word, self._all.paths), lambda each: each.symbol.file_path)
            lines += capped(tier, words, len(shown), totals[tier])
        return lines

    def _test_lines(self) -> list[str]:
        totals = Counter(test.symbol.file_path for test in self._all.tests)
        files: dict[str, list[AffectedTest]] = {}
        for test in self._tests:
            files.setdefault(test.symbol.file_path, []).append(test)
        lines = []
        for path, tests in files.items():
            rest = totals[path] - len(tests)
            names = ", ".join(_test_word(test) for test in tests)
            lines.append(file_line(path, f"{names} (+{rest})" if rest else names))
        return capped("test files, nearest first", lines, len(files), len(totals))


def _changed_word(changed: Changed) -> str:
    """Names a changed symbol with its type, since several in one file may share a name."""
    return f"{local_name(Listed(*changed[:-1]))} ({changed.change})" if changed.name else changed.change


def report_steps(analysis: Analysis, offset: int, is_roomy: bool) -> list[Step]:
    """Returns the report's forms, the richest first.

    The tests and the command are given room first. What breaks and then the impact are one list, which is paged.
    """
    entries: list[PagedItem] = [*analysis.broken, *analysis.likely, *analysis.reached]
    left = max(len(entries) - offset, 0)
    build = partial(_report, analysis, entries, offset)
    details = DETAILS[-1:] if offset else (WHOLE, *DETAILS) if is_roomy else DETAILS
    steps = [Step(partial(build, detail), left, min(left, max(detail.least, bool(offset)))) for detail in details]
    return [*steps, Step(partial(build, BARE), left)]


def _report(analysis: Analysis, entries: list[PagedItem], offset: int, detail: Detail, size: int) -> ChangeReport:
    shown, cut = page(entries, offset, size, "affected places")
    tests = _nearest_tests(analysis.tests, detail)
    test_files = list(dict.fromkeys(test.symbol.file_path for test in analysis.tests))
    if not cut and (len(test_files) > detail.test_files or len(analysis.changed) > detail.changed):
        cut = Cut(len(shown), len(shown))
    reached = [each for each in shown if isinstance(each, Dependent)]
    others = analysis.found.alternatives[: detail.alternatives] if analysis.found else ()
    return ChangeReport(
        summary=_summary(analysis, len(test_files)),
        risk_score=analysis.risk.score,
        risk_level=analysis.risk.level,
        risk_reasons=analysis.risk.reasons[: detail.changed],
        changed=analysis.changed[: detail.changed],
        breaking_calls=[Breaking(*_at(b.user, b.line), b.reason) for b in shown if isinstance(b, Broken)],
        impact=Impact(*([_impacted(each) for each in reached if _tier(each) == tier] for tier in TIERS)),
        affected_tests=[Tested(*_at(test.symbol, test.line), test.depth) for test in tests],
        test_command=analysis.command.text,
        test_note=analysis.command.note,
        review_scope=_review_scope(analysis, detail.review, test_files[: detail.test_files]),
        alternatives=[Listed.of(symbol) for symbol in others],
        findings=_findings_among(shown, analysis),
        candidates=analysis.check.candidates[: detail.candidates] if analysis.check else [],
        _all=analysis,
        _shown=shown,
        _tests=tests,
        _possible=detail.review,
        cut=cut,
    )


def _findings_among(shown: Sequence[PagedItem], analysis: Analysis) -> list[Finding]:
    """Returns the check's findings that are on this page."""
    places = {(each.user.file_path, each.line, each.reason) for each in shown if isinstance(each, Broken)}
    sure = analysis.check.sure if analysis.check else []
    on_page = [finding for finding in sure if (finding.file_path, finding.line, finding.reason) in places]
    return [*on_page, *(each for each in shown if isinstance(each, Finding))]


def _summary(analysis: Analysis, test_files: int) -> str:
    files = len({each.symbol.file_path for each in analysis.reached})
    reach = f"reaches {counted(len(analysis.reached), 'symbol')} in {counted(files, 'file')}"
    tests = f" and {counted(test_files, 'test file')}" * bool(test_files)
    inferred = sum(each.is_inferred for each in analysis.broken)
    breaks = f"; {breaks_phrase(len(analysis.broken), inferred)}" * bool(analysis.broken)
    notes = (analysis.verdict, analysis.found.note if analysis.found else "")
    return "; ".join(filter(None, [f"{analysis.title}: {analysis.risk.level} risk, {reach}{tests}{breaks}", *notes]))


def _review_scope(analysis: Analysis, limit: int, tests: list[str]) -> ReviewScope:
    must = dict.fromkeys(each.user.file_path for each in analysis.broken)
    should: dict[str, None] = {}
    for each in analysis.reached:
        is_sure = each.depth == 1 and each.edge.confidence == "resolved"
        (must if is_sure else should)[each.symbol.file_path] = None
    should |= dict.fromkeys(place.path for place in analysis.unlinked.found.likely if not place.is_test)
    return ReviewScope(list(must)[:limit], [path for path in should if path not in must][:limit], tests)


def _nearest_tests(tests: Sequence[AffectedTest], detail: Detail) -> list[AffectedTest]:
    taken: Counter[str] = Counter()
    nearest = []
    for test in tests:
        taken[test.symbol.file_path] += 1
        if len(taken) > detail.test_files:
            break
        if taken[test.symbol.file_path] <= detail.tests_per_file:
            nearest.append(test)
    return nearest


def _tier(reached: Dependent) -> str:
    return TIERS[min(reached.depth, len(TIERS)) - 1]


def _impacted(reached: Dependent) -> Impacted:
    return Impacted(*_at(reached.symbol, reached.edge.line), reached.edge.confidence, reached.depth, reached.via)


def _at(symbol: Symbol, line: int) -> Listed:
    return Listed(symbol.name, symbol.qualified_name, symbol.file_path, line)


def _test_word(test: AffectedTest) -> str:
    """Names a test in a list. A test that is an unnamed callback has only its line."""
    return test.symbol.local_name or (f"line {test.line}" if test.line > 1 else "whole file")


def _reached_word(paths: Mapping[int, list[WholePath]], reached: Dependent) -> str:
    edge = reached.edge
    how = {"overrides": " (overrides)", "inherits": " (extends)"}.get(edge.kind, "")
    return f"{shown_name(edge.symbol, paths) or TOP_LEVEL} {edge.line}{'?' * (edge.confidence == 'possible')}{how}"

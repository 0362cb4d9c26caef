"""Runs the finders over a change. To add a kind of finding, write its function and give it a row in `FINDERS`."""

from collections.abc import Callable, Iterable
from importlib import import_module

from hints.findings import Candidate, CheckResult, Finding
from hints.ranking.prohibitions import is_forbidden
from sidecar.check.context import CheckContext
from sidecar.state.failures import log_failure
from store.records import NamedTuple

MAX_CANDIDATES = 10
LEFTOVERS = ("unresolved_use", "old_name", "new_member", "changed_type", "twin")
"""The kinds of likely finding that rest on the text of a place, and so outrank a file's score."""


class Finder(NamedTuple):
    subject: str
    """What it looks for, in words that can follow "the search for"."""
    function: str
    """Its `module:function` under `sidecar.check`. That takes a `CheckContext` and yields findings or candidates."""
    sure: bool = False
    """Whether it yields sure findings."""


FINDERS: tuple[Finder, ...] = (
    Finder("broken code", "sure.finder:broken_code", sure=True),
    Finder("tests to run", "likely.unrun_tests:unrun_tests"),
    Finder("unresolved uses", "likely.unresolved_uses:unresolved_uses"),
    Finder("old names", "likely.leftovers.old_names:old_names"),
    Finder("lists that lack a new member", "likely.leftovers.new_members:new_members"),
    Finder("calls of changed types", "likely.leftovers.changed_types:changed_types"),
    Finder("twins of edited lines", "likely.leftovers.twins:twins"),
    Finder("companion files", "likely.companions.finder:companions"),
)
"""The most important come first, since time may run out."""


def run_check(context: CheckContext, *, with_sure: bool = True) -> CheckResult:
    """Checks a change. A finder that fails or has no time left is reported as such, and the others still run."""
    found: list[Finding | Candidate] = []
    missed = []
    for finder in FINDERS if context.change.files else ():
        if finder.sure and not with_sure:
            continue
        if context.is_late:
            missed.append(f"{finder.subject}, for lack of time")
            continue
        module, _, name = finder.function.partition(":")
        function: Callable[[CheckContext], Iterable[Finding | Candidate]]
        function = getattr(import_module(f"{__package__}.{module}"), name)
        try:
            found += function(context)
        except Exception:  # noqa: BLE001 - one finder's fault must not hide what the others found
            log_failure(context.code.project.home, f"the search for {finder.subject} failed")
            missed.append(f"{finder.subject}, since that search failed (see `sidecar doctor`)")
    if session := context.session:
        found = [each for each in found if _is_sure(each) or not is_forbidden(session, each.file_path)]
    findings = _distinct([each for each in found if isinstance(each, Finding)])
    candidates = _candidates(findings, [each for each in found if isinstance(each, Candidate)], context.change.paths)
    return CheckResult(len(context.change.paths), findings, candidates, [*context.unchecked, *missed])


def _is_sure(found: Finding | Candidate) -> bool:
    """Tells what is said even of a file that the user forbade changing: broken code is a fact, and no proposal."""
    return isinstance(found, Finding) and found.sure


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Puts the sure findings first, and drops a likely one at a place that is already named."""
    kept: dict[tuple[str, int, str], Finding] = {}
    named = set()
    for finding in sorted(findings, key=lambda each: not each.sure):
        if finding.sure or (finding.file_path, finding.line) not in named:
            kept.setdefault((finding.file_path, finding.line, finding.reason), finding)
        named.add((finding.file_path, finding.line))
    return list(kept.values())


def _candidates(findings: Iterable[Finding], ranked: Iterable[Candidate], touched: Iterable[str]) -> list[Candidate]:
    """Ranks the files that are surely broken first, and then those in which something was found left behind."""
    named = [Candidate(each.file_path, each.reason) for each in findings if each.sure or each.kind in LEFTOVERS]
    by_path: dict[str, Candidate | None] = dict.fromkeys(touched)
    for candidate in [*named, *ranked]:
        by_path.setdefault(candidate.file_path, candidate)
    return [candidate for candidate in by_path.values() if candidate][:MAX_CANDIDATES]

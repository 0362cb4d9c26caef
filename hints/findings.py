"""Defines what the check of a change reports, and words it for an agent or a person."""

from collections.abc import Sequence
from zlib import crc32

from hints.quoting import plain
from hints.wording import counted
from store.records import NamedTuple
from store.sessions.events import Finding as Finding

LONGEST_REASON = 300
SITES_PER_LINE = 12
"""The most places that are listed for one reason. A count stands for the rest."""


class Candidate(NamedTuple):
    """An untouched file that may belong to a change, however unsure that is."""

    file_path: str
    reason: str


class CheckResult(NamedTuple):
    """All that the check found out about one change."""

    files: int
    """The number of changed files."""
    findings: Sequence[Finding] = ()
    """The sure ones come first."""
    candidates: Sequence[Candidate] = ()
    unchecked: Sequence[str] = ()
    """What a limit, a deadline or an unreadable file kept from being checked, each as a phrase with its count."""

    @property
    def sure(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.sure]


def identity(finding: Finding) -> str:
    """Identifies a finding even after its line has moved."""
    return f"{crc32(f'{finding.kind}:{finding.file_path}:{finding.reason}'.encode('utf-8', 'replace')):08x}"


def finding_lines(findings: Sequence[Finding], sites: int = SITES_PER_LINE) -> list[str]:
    """Writes one line for each reason, with the places that share it."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.reason, []).append(finding)
    return [f"- {_places(group, sites)}: {plain(reason, LONGEST_REASON)}" for reason, group in groups.items()]


def finding_sections(shown: Sequence[Finding], everything: Sequence[Finding]) -> list[str]:
    """Lists the sure findings and then the likely ones, each under a heading that counts those not shown too."""
    lines = []
    for is_sure, title in ((True, "Broken"), (False, "Possibly left undone")):
        listed = [finding for finding in shown if finding.sure == is_sure]
        if total := sum(finding.sure == is_sure for finding in everything):
            count = total if len(listed) == total else f"{len(listed)} of {total} shown"
            lines += [f"{title} ({count}):", *finding_lines(listed, len(listed))]
    return lines


def verdict(result: CheckResult) -> str:
    """Sums a result up in one sentence, which never calls a change clean without saying what was not checked."""
    sure, likely = len(result.sure), len(result.findings) - len(result.sure)
    counts = [f"{counted(sure, 'place')} broken" * bool(sure), f"{likely} possibly left undone" * bool(likely)]
    outcome = ", ".join(filter(None, counts)) or "nothing found"
    limits = f" Not checked: {'; '.join(result.unchecked)}." if result.unchecked else ""
    return f"Checked {counted(result.files, 'changed file')}: {outcome}.{limits}"


def _places(findings: Sequence[Finding], limit: int) -> str:
    """Lists places as `a.py:3, 9, b.py:4`, giving each path once."""
    words, last_path = [], None
    for finding in findings[:limit]:
        whole = plain(finding.file_path) + (f":{finding.line}" if finding.line > 1 or finding.sure else "")
        words.append(str(finding.line) if finding.file_path == last_path else whole)
        last_path = finding.file_path if whole.endswith(f":{finding.line}") else None
    return ", ".join(words) + (f" and {len(findings) - limit} more" if len(findings) > limit else "")

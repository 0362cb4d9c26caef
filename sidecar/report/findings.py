"""Gathers what `sidecar check` finds in a session's work tree, and what the session's own edits are known to break."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hints.findings import CheckResult, Finding, verdict
from hints.rules.breakage import standing_findings, unchecked_in
from hints.summary.section import SectionContext
from store.errors import SidecarError
from store.redaction import redact

MAX_FINDINGS = 500
Check = Callable[[str], CheckResult]
"""Runs `sidecar check` with a `--base`, or with none if that is empty."""


class Verdict(NamedTuple):
    command: str
    text: str
    is_complete: bool


class Findings(NamedTuple):
    broken: int
    likely: int
    groups: list[tuple[bool, str, list[Finding]]]
    """Whether they are sure, their reason and the places, for the findings that are shown. The sure ones come first."""
    left_out: int
    verdicts: list[Verdict]
    from_session: int
    """How many only the session knows of, as when they are in work that others have since committed."""
    unchecked: list[str]
    """What the session's own record of broken code leaves out."""
    is_checked: bool
    """Whether the check ran at all."""


def findings_of(
    root: str, context: SectionContext, commits: Sequence[str], check: Check, *, is_shown_first: bool
) -> Findings:
    """Checks the uncommitted work, and the session's commits too if they are the latest.

    The work tree may hold anyone's changes, so they are checked for an earlier session only if its own are among them.
    """
    bases = [""] * (is_shown_first or _has_uncommitted_edits(context)) + _base_of(commits, context)
    verdicts, found, is_checked = [], list[Finding](), False
    for base in bases:
        command = f"sidecar check --base {base}" if base else "sidecar check"
        try:
            result = check(base)
        except SidecarError as error:
            cause = str(error).replace(root, os.path.basename(root))  # The report may be passed on.
            verdicts.append(Verdict(command, f"Not checked. {cause}", False))
            break
        text = verdict(result) if result.files else "Nothing has changed." if base else "Nothing is uncommitted."
        verdicts.append(Verdict(command, text, not result.unchecked))
        found, is_checked = _joined(found, result.findings), True
    checked = len(found)
    contracts = context.session.contracts
    found = _joined(found, [finding for finding in standing_findings(contracts.open()) if finding.sure])
    groups: dict[tuple[bool, str], list[Finding]] = {}
    for finding in sorted(found, key=lambda each: not each.sure)[:MAX_FINDINGS]:
        groups.setdefault((finding.sure, finding.reason), []).append(finding)
    broken = sum(finding.sure for finding in found)
    return Findings(
        broken=broken,
        likely=len(found) - broken,
        groups=[(sure, redact(reason), places) for (sure, reason), places in groups.items()],
        left_out=len(found[MAX_FINDINGS:]),
        verdicts=verdicts,
        from_session=len(found) - checked,
        unchecked=unchecked_in(contracts),
        is_checked=is_checked,
    )


def _joined(known: list[Finding], more: Sequence[Finding]) -> list[Finding]:
    """Adds the findings at places that are not yet named as surely."""
    named = {(each.file_path, each.line, sure) for each in known for sure in (each.sure, False)}
    return known + [each for each in more if (each.file_path, each.line, each.sure) not in named]


def _has_uncommitted_edits(context: SectionContext) -> bool:
    disk, paths = context.sources.disk, [edit.path for edit in context.edits.standing if not edit.tree]
    if not (disk and paths):
        return False
    committed = disk.committed(paths)
    return committed is None or any(committed.get(path) != disk.digest(path) for path in paths)


def _base_of(commits: Sequence[str], context: SectionContext) -> list[str]:
    """Returns the commit before the session's own, if those are the latest on the branch and are not its first."""
    disk = context.sources.disk
    history = [hash_ for hash_, _ in (disk and commits and disk.history()) or []]
    own = [hash_.startswith(tuple(commits)) for hash_ in history]
    if not own or not own[0]:
        return []
    first = len(own) - own[::-1].index(True)
    return [hash_[:12] for hash_ in history[first : first + 1]]

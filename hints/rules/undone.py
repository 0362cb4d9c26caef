"""Names what a change has left undone, once the agent shows a sign of finishing."""

from collections.abc import Iterator, Sequence
from itertools import product

from hints.findings import Finding, finding_lines, identity
from hints.finish import TEST_KINDS
from hints.rules.breakage import standing_findings, unchecked_in
from hints.situation import Hint, Situation
from hints.wording import counted
from store.sessions.events import Checked, Ran
from store.sessions.session import Session

MAX_REASONS = 5
SITES = (12, 4)
"""The most places that are listed for one reason, where there is room and where there is not."""


def still_broken(situation: Situation) -> Iterator[Hint]:
    """Recalls the sure findings that stand when the agent commits or completes its plan."""
    checked = situation.latest(Checked)
    if checked and checked.occasion in ("commit", "plan"):
        sure = [finding for finding in standing_findings(situation.session.contracts.open()) if finding.sure]
        heading = f"Your edits leave {counted(len(sure), 'place')} broken:"
        if unsaid(sure, situation.session, "still_broken"):
            yield from _ever_shorter(heading, sure, unchecked_in(situation.session.contracts))


def possibly_undone(situation: Situation) -> Iterator[Hint]:
    """Gives the likely findings that the agent has not been told of."""
    checked, ran = situation.latest(Checked), situation.latest(Ran)
    if checked is None:
        return
    has_seen_failure = checked.occasion == "tests" and ran is not None and ran.failed
    likely = [finding for finding in checked.findings if not (has_seen_failure and finding.kind in TEST_KINDS)]
    if situation.session.advice.last_step.get("untested", 0) >= situation.session.edits.last_step:
        likely = [finding for finding in likely if finding.kind != "untested"]
    yield from _ever_shorter("Possibly left undone:", unsaid(likely, situation.session, "undone"), checked.unchecked)


def unsaid(findings: Sequence[Finding], session: Session, rule: str) -> list[Finding]:
    """Leaves out what was said in this window, and a finding about a whole file once that file was named."""
    said = {name for key in session.advice.keys_of(rule) for name in key.split()}
    return [finding for finding in findings if (identity(finding) if finding.line > 1 else _file(finding)) not in said]


def _file(finding: Finding) -> str:
    return identity(finding._replace(kind=finding.kind * (finding.kind in TEST_KINDS), reason=""))


def _ever_shorter(heading: str, findings: Sequence[Finding], unchecked: Sequence[str]) -> Iterator[Hint]:
    """Yields a hint with fewer reasons each time, of which the first that fits the budget is given."""
    reasons = list(dict.fromkeys(finding.reason for finding in findings))
    for count, sites in product(range(min(len(reasons), MAX_REASONS), 0, -1), SITES):
        shown = [finding for finding in findings if finding.reason in reasons[:count]]
        rest = [f"{len(findings) - len(shown)} more"] * (len(shown) < len(findings))
        rest += [f"not checked: {'; '.join(unchecked)}"] * bool(unchecked)
        ending = [f"- {'; '.join(rest)} (call prepare_change with no symbol)"] * bool(rest)
        if not rest and any(sum(each.reason == reason for each in shown) > sites for reason in reasons):
            ending = ["- call prepare_change with no symbol for the rest"]
        key = " ".join(dict.fromkeys([*map(identity, shown), *map(_file, shown)]))
        yield Hint(key, "\n".join([heading, *finding_lines(shown, sites), *ending]))

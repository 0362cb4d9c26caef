"""Reports as findings what a whole change has broken, by the review that hooks run after each edit."""

from collections.abc import Iterator

from hints.findings import Finding
from hints.rules.breakage import findings_of
from sidecar.check.context import CheckContext
from sidecar.check.sure.watch import reviewed
from store.sessions.session import Session


def broken_code(context: CheckContext) -> Iterator[Finding]:
    for change in reviewed(context.locator, context.code, Session(), context.revisions):
        context.skip(change.unchecked, "file", "that may use a changed symbol")
        yield from findings_of(change)

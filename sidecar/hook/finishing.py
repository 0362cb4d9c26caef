"""The step that checks the session's edits when the agent ends its turn."""

from hints.findings import finding_lines
from hints.rules.breakage import findings_of
from sidecar.delivery.deliver import LABEL
from sidecar.hook.checking import check_breakage
from sidecar.hook.context import HookContext
from store.sessions.session import Session


def check_at_stop(hook: HookContext, session: Session) -> str:
    """Shows the user the broken code that still stands."""
    check_breakage(hook, session, {})
    findings = [finding for change in session.contracts.open() for finding in findings_of(change)]
    hook.notices += [f"{LABEL} Still broken {line}" for line in finding_lines(findings)[:1]]
    return ""

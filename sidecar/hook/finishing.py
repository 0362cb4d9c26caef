"""Checks the session's edits when the agent shows a sign of finishing, and when it ends its turn."""

from collections.abc import Sequence

from hints.findings import identity
from hints.finish import asks_the_user, continuation, user_notice
from hints.rules.breakage import standing_findings, unchecked_in
from hints.rules.undone import unsaid
from hints.tokens import estimate
from sidecar import LABEL
from sidecar.check.baseline import read_files
from sidecar.check.context import CheckContext
from sidecar.check.table import run_check
from sidecar.hook.checking import check_breakage
from sidecar.hook.context import HookContext
from sidecar.hook.recording import record_derived
from store.project import git_dir_of
from store.sessions.events import Checked, Continued, Event, Hinted, Occasion, Ran, SessionKey
from store.sessions.session import Session
from store.sessions.storage.entries import all_redacted

SECONDS = 1.5
"""The time for the likely findings. With the review of broken code, it stays inside the hook's deadline."""
MAX_KEPT = 40
"""The most likely findings that are journalled for one check. The rest are counted."""
MISSING_FILE = ("companion", "change_log")
"""The kinds of finding that say no more than that a file is not among the edited ones."""


def check_at_sign(hook: HookContext, session: Session, occasion: Occasion, events: Sequence[Event]) -> list[Event]:
    """Checks the session's edits after a test run, a completed plan or a commit. Returns what it journalled."""
    has_committed = occasion == "commit" and not any(isinstance(event, Ran) and event.failed for event in events)
    mended = check_breakage(hook, session, {})
    checked = all_redacted([_checked(hook, session, occasion, _before_this_turn(session, int(has_committed)))])
    record_derived(hook, session, checked)
    return [*mended, *checked]


def check_at_turn_end(hook: HookContext, session: Session) -> str:
    """Returns the text that continues the turn, if any, and otherwise shows the user what remains."""
    checks = session.checks
    is_news = session.edits.last_step > checks.turn_end_step or checks.is_continuing
    check_breakage(hook, session, {})
    sure = [finding for finding in standing_findings(session.contracts.open()) if finding.sure]
    untold = [finding for finding in sure if identity(finding) not in checks.told]
    may_continue = hook.settings.finish_check == "tell" and not (hook.input.continued or checks.is_continuing)
    continues = bool(untold) and may_continue and not asks_the_user(hook.input.answer)
    if not (continues or is_news):
        return ""
    checked = _checked(hook, session, "turn_end", _before_this_turn(session))
    record_derived(hook, session, all_redacted([checked]))
    likely = checks.likely()
    if not continues:
        if notice := user_notice(sure, likely, unchecked_in(session.contracts), len(likely) == MAX_KEPT):
            hook.notices.append(f"{LABEL} {notice}")
        return ""
    text = continuation(untold, unsaid(likely, session, "undone"), checked.unchecked)
    told = Continued(tuple(dict.fromkeys(map(identity, untold))))
    record_derived(hook, session, [told, Hinted("finish", str(session.now.step), text, tokens=estimate(text))])
    return f"{LABEL} {text}"


def _before_this_turn(session: Session, least: int = 0) -> str:
    """Names the commit that the turn began on, since a commit of the agent's mends nothing that it left behind."""
    made = sum(commit["step"] > session.checks.turn_end_step for commit in session.repository.commits)
    return f"HEAD~{max(made, least)}"


def _checked(hook: HookContext, session: Session, occasion: Occasion, revision: str) -> Checked:
    """Looks for likely findings in how the session's files differ from a commit. Without git, there is none."""
    paths = session.edits.files if git_dir_of(hook.project.root) else ()
    context = CheckContext(hook.locator, hook.code, read_files(hook.locator, revision, paths), SECONDS, session)
    context.wants_candidates = False
    context.skip(session.edits.forgotten, "edited file", "that the session no longer keeps")
    standing = standing_findings(session.contracts.open())
    result = run_check(context, with_sure=False)
    named = {(finding.file_path, finding.line) for finding in standing}
    likely = [finding for finding in standing if not finding.sure]
    likely += [finding for finding in result.findings if (finding.file_path, finding.line) not in named]
    if hook.key.agent_id:  # Its change is part of its parent's, so a file that was edited there is not missing from it.
        edited = hook.journal.session(SessionKey(hook.key.session_id)).edits.files
        likely = [each for each in likely if each.kind not in MISSING_FILE or each.file_path not in edited]
    surplus = [f"{len(likely) - MAX_KEPT} more possible places"] * (len(likely) > MAX_KEPT)
    return Checked(occasion, tuple(likely[:MAX_KEPT]), (*unchecked_in(session.contracts), *result.unchecked, *surplus))

"""Maintains the project's memory: it learns from a session, and expires old ones."""

from sidecar.hook.context import HookContext
from store.sessions.session import Session
from store.settings import read_settings


def learn_lessons(hook: HookContext, session: Session, since_step: int) -> None:
    """Turns what the session has shown since a step into notes."""
    if any(lesson["step"] > since_step for lesson in session.lessons.latest.values()):
        from store.memory.learning import learn

        learn(hook.journal, hook.key, session, since_step, hook.envelope.at)


def expire_sessions(hook: HookContext) -> None:
    """Erases the sessions that are past the retention time."""
    from store.memory.expiry import expire

    settings, problems = read_settings(hook.project)
    if problems:  # A misspelt retention time must not erase what was meant to stay.
        from sidecar.state.failures import log_failure

        log_failure(hook.project.home, "ignored wrong settings", problems=problems)
    else:
        expire(hook.journal, settings.retention_days, hook.envelope.at)

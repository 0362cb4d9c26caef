"""Answers `get_session_summary` with the recovery text of this session or an earlier one."""

from dataclasses import dataclass

from hints.summary.compose import Draft
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.sure.watch import reviewed
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.sessions.storage.session_ids import named_session

NOTHING = "Nothing has been recorded in this session yet."
SHARES = (1.0, 0.9, 0.75, 0.5)
"""The text is tried at these shares of the budget.

The later ones leave room for JSON's escapes, a hint and a notice.
"""


@dataclass(frozen=True)
class Recovery(Result):
    session_id: str
    summary: str

    def text(self) -> str:
        return self.summary


def get_session_summary(context: ToolContext, earlier: str) -> Answer:
    session_id, state = _load(context, earlier) if earlier else (context.key.session_id, context.session)
    state.apply_all(reviewed(DiskLocator(context.project, context.project.root), context.code, state, {}))
    draft = Draft(state, context.code, context.sources)

    def step(share: float) -> Step:
        def build(_: int) -> Recovery:
            text, whole = draft.fit(int(share * min(context.max_tokens, context.settings.summary_tokens)))
            is_cut = not whole and context.max_tokens < context.settings.summary_tokens
            return Recovery(session_id, text or NOTHING * whole, cut=Cut(1, 1, paged=False) if is_cut else None)

        return Step(build)

    return Answer([step(share) for share in SHARES])


def _load(context: ToolContext, session_id: str) -> tuple[str, Session]:
    with Journal(context.project) as journal:
        key = named_session(journal.sessions(), session_id).key
        return key.session_id, journal.session(key)

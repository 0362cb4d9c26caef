"""Answers `get_session_summary` with the recovery text of this session or an earlier one."""

from dataclasses import dataclass

from hints.summary.compose import Draft
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.sure.watch import reviewed
from sidecar.peers.takeover import take_over
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from store.sessions.events import TookOver
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.sessions.storage.session_ids import named_session

NOTHING = "Nothing has been recorded in this session yet."
TAKEN_OVER = "That session was unfinished. Its requests, rules and open work are now part of yours."
LOOKED_UP = "That is another session's record. Its requests and rules were given to it, not to you."
SHARES = (1.0, 0.9, 0.75, 0.5)
"""The text is tried at these shares of the budget.

The later ones leave room for JSON's escapes, a hint and a notice.
"""


@dataclass(frozen=True)
class Recovery(Result):
    session_id: str
    summary: str
    taken_over: bool = False
    is_foreign: bool = False
    """Whether an agent is shown a session that is not its own, and that it has not taken over."""

    def text(self) -> str:
        return "\n".join([self.summary, *[TAKEN_OVER] * self.taken_over, *[LOOKED_UP] * self.is_foreign])


def get_session_summary(context: ToolContext, earlier: str, search: str = "") -> Answer:
    """With both arguments it reads a session that a search has found, and never takes that over."""
    if search and not earlier:
        from sidecar.tools.past.search import search_answer

        return search_answer(context, search)
    session_id, state, taken = _load(context, earlier) if earlier else (context.key.session_id, context.session, [])
    taken = [] if search else taken
    state.apply_all(reviewed(DiskLocator(context.project, context.project.root), context.code, state, {}))
    draft = Draft(state, context.code, context.sources)
    is_own = session_id == context.key.session_id or session_id in context.session.lineage.names
    is_foreign = context.is_recorded and not (is_own or taken)

    def step(share: float) -> Step:
        def build(_: int) -> Recovery:
            text, whole = draft.fit(int(share * min(context.max_tokens, context.settings.summary_tokens)))
            is_cut = not whole and context.max_tokens < context.settings.summary_tokens
            cut = Cut(1, 1, paged=False) if is_cut else None
            return Recovery(session_id, text or NOTHING * whole, bool(taken), is_foreign, cut=cut)

        return Step(build)

    return Answer([step(share) for share in SHARES], events=taken)


def _load(context: ToolContext, session_id: str) -> tuple[str, Session, list[TookOver]]:
    """Loads a session, with the event by which the caller takes it over if it is unfinished."""
    with Journal(context.project) as journal:
        info = named_session(journal.sessions(), session_id)
        session = journal.session(info.key)
        taken = take_over(journal, context.key, info, session) if context.is_recorded else []
    return info.key.session_id, session, taken

"""The text that gives an agent its place back."""

from hints.quoting import listing, quoted
from hints.situation import NO_SOURCES, Sources
from store.code.view import CodeView
from store.sessions.session import Session


def summarize(session: Session, code: CodeView, sources: Sources = NO_SOURCES, max_tokens: int = 2000) -> str:
    """Empty when there is nothing to restore."""
    lines = [f"Request: {quoted(request['text'], 400)}" for request in session.requests.kept[-2:]]
    if session.edits.files:
        lines.append(f"Edited: {listing(list(session.edits.files), 30)}")
    return "\n".join(lines)

"""Finds and names sessions by the start of their ids, as people and agents write them."""

from collections.abc import Iterable, Sequence

from store.errors import SidecarError
from store.sessions.storage.operations import SessionInfo

SHORT_ID = 8


def named_session(known: Sequence[SessionInfo], session_id: str) -> SessionInfo:
    """Returns the main agent's session with this id, or the only one whose id starts with it."""
    main = [info for info in known if not info.key.agent_id]
    matches = [info for info in main if info.key.session_id == session_id] or [
        info for info in main if info.key.session_id.startswith(session_id)
    ]
    if len(matches) != 1:
        found = f"{len(matches)} sessions start with" if matches else "This project has no session"
        raise SidecarError(f"{found} {session_id!r}. Run `sidecar sessions` to list them.")
    return matches[0]


def short_id(session_id: str, ids: Iterable[str]) -> str:
    """Returns as much of an id as tells it from the others."""
    others = [other for other in ids if other != session_id]
    beginnings = (session_id[:length] for length in range(SHORT_ID, len(session_id)))
    return next((each for each in beginnings if not any(other.startswith(each) for other in others)), session_id)

"""Tells which files a standing rule forbids changing."""

from store.sessions.session import Session


def is_forbidden(session: Session, path: str) -> bool:
    """Tells whether a standing rule forbids changing the file, by its name, a folder above it or a pattern."""
    names = [name for rule in session.rules.kept if not rule["is_withdrawn"] for name in rule["forbids"]]
    if not names:
        return False
    from store.sessions.prose.subjects import names_path

    return any(names_path(name, path) for name in names)

"""Provides the small phrases that answers and hints share."""

_UNITS = (("day", 24 * 3600), ("hour", 3600), ("minute", 60))


def ago(seconds: float) -> str:
    """Words an age in its largest whole unit."""
    length = next((counted(int(seconds // size), unit) for unit, size in _UNITS if seconds >= size), "moments")
    return f"{length} ago"


def from_session(name: str) -> str:
    """Marks what was inherited from a session, and is empty without one. Erasing that session looks for these words."""
    return f" (from session {name})" if name else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

"""Keeps a hook's text within what the clients pass on whole."""

MAX_BYTES = 9900
"""Codex cuts the middle out of 10,000 bytes, and Claude Code replaces 10,000 characters with a preview."""
_NOTE_BYTES = 60


def within_limit(context: str) -> str:
    """Leaves out whole lines from the end, and counts them. The last stays, as it often says what to do."""
    if _size(context) <= MAX_BYTES:
        return context
    lines = context.split("\n")
    ending = lines[-1:] if _size(lines[-1]) < MAX_BYTES // 10 else []
    room, kept = MAX_BYTES - _NOTE_BYTES - _size("".join(ending)), []
    for line in lines:
        if (room := room - _size(line) - 1) < 0:
            break
        kept.append(line)
    return "\n".join([*kept, f"[Lines left out for length: {len(lines) - len(kept) - len(ending)}]", *ending])


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))

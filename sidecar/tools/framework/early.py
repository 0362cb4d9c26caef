"""Decides which calls can be answered before the first index is whole, and words what such an answer lacks."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from hints.quoting import listing
from sidecar.tools.framework.arguments import Request
from store.code.index.progress import Progress

if TYPE_CHECKING:
    from store.code.early.reader import Lack

NAMED = 3
_PHRASES = {"uses": "uses of", "definitions": "definitions of", "contents": "what is in"}


def is_for_early_reader(request: Request, progress: Progress) -> bool:
    """Tells whether a call is about a few files. A search is better off with the index, once that has all symbols."""
    if request.tool.name == "explore":
        return progress.stage not in ("linking", "ranking")
    return request.tool.name == "outline" or bool(request.tool.read_only and request.arguments.get("symbol"))


def early_notice(progress: Progress, lacks: Collection["Lack"]) -> str:
    """Returns what an early answer must admit, which is nothing if it equals the final one apart from ranks."""
    subjects: dict[str, list[str]] = {}
    for kind, subject in lacks:
        subjects.setdefault(kind, []).append(subject)
    if not subjects or "anything" in subjects:
        return unfinished_notice(progress) if subjects else ""
    phrases = [f"{phrase} {listing(subjects[kind], NAMED)}" for kind, phrase in _PHRASES.items() if kind in subjects]
    phrases += [*subjects.get("part", ()), *["the ranks that choose among namesakes"] * ("ranks" in subjects)]
    return f"Still indexing ({progress}), so this may lack: {'; '.join(phrases)}. Ask again shortly."


def unfinished_notice(progress: Progress) -> str:
    return f"Still indexing ({progress}), so this may be incomplete. Ask again shortly."

"""Picks from the agent's prose the few sentences worth keeping: decisions, dead ends, and how the work stands."""

from store.sessions.events import Stated
from store.sessions.parts.requests import excerpt
from store.sessions.prose import sentences

MAX_SENTENCE = 300
SHORTEST = 30
"""A shorter sentence, such as "That didn't work.", means nothing without the one after it."""
STATUS_LENGTH = 400

DECISIONS = (
    "i decided", "i've decided", "we decided", "i'll go with", "i'm going with", "i chose", "i opted",
    "i went with", "root cause is ", "root cause:", "root cause was", "the fix is to", "the right fix is",
    "the right approach is", "the better approach is", "the solution is to",
)  # fmt: skip
INTENTIONS = ("i'll ", "i will ", "we'll ")
ALTERNATIVES = (" instead of ", " rather than ")
DEAD_ENDS = (
    "that didn't work", "that did not work", "this didn't work", "didn't help", "did not help", "didn't fix",
    "approach doesn't work", "approach won't work", "approach didn't", "approach failed", "won't work because",
    "doesn't work because", "let me revert", "i'll revert", "i reverted", "i've reverted", "dead end",
    "made it worse", "i tried ", "i also tried ",
)  # fmt: skip


def statements_in(prose: str) -> list[Stated]:
    said = [
        sentences.without_marker(sentence).replace("**", "") for line in sentences.lines(prose) for sentence in line
    ]
    found = []
    for position, sentence in enumerate(said):
        words = sentence.lower().replace("’", "'")
        whole = " ".join(said[position : position + 1 + (len(sentence) < SHORTEST)])
        if sentence.endswith("?") or not SHORTEST <= len(whole) <= MAX_SENTENCE:
            continue
        if any(cue in words for cue in DEAD_ENDS):
            found.append(Stated("dead_end", whole.rstrip(":")))
        elif any(cue in words for cue in DECISIONS) or _prefers(words):
            found.append(Stated("decision", whole.rstrip(":")))
    return [*found, Stated("status", excerpt(" ".join(said), STATUS_LENGTH))] if said else []


def _prefers(words: str) -> bool:
    return any(cue in words for cue in INTENTIONS) and any(cue in words for cue in ALTERNATIVES)

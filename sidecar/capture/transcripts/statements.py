"""Picks from the agent's prose the sentences worth keeping: decisions, dead ends, findings, and its next move."""

from store.redaction import redact
from store.sessions.events import Stated
from store.sessions.prose.messages import (
    Rank,
    RankedSentence,
    fitted,
    gives_reason,
    is_narration,
    reports_progress,
    sentences_of,
)
from store.sessions.prose.sentences import without_marker

MAX_PROSE = 20_000
MAX_SENTENCE = 300
SHORTEST = 30
"""A shorter sentence, such as "That didn't work.", means nothing without the one after it."""
SHORTEST_FINDING = 60
SHORTEST_PLAIN_FINDING = 120
"""Bytes. A shorter remark that names no code and gives no reason, such as "The build passes.", reports progress."""
FINDING_LENGTH = 600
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
    """Returns a message's decisions and dead ends, then what it found, and then what it says comes next."""
    sentences = sentences_of(redact(prose)[:MAX_PROSE])
    end = len(sentences)
    while end and _announces(sentences[end - 1].text):
        end -= 1
    said = [each._replace(rank=Rank.CONTEXT) if is_narration(each.text) else each for each in sentences[:end]]
    finding = fitted(said, FINDING_LENGTH)
    is_finding = bool(finding) and _finds_something(said)
    status = _last_sentences(sentences[end if is_finding else 0 :])
    return [
        *_turning_points([without_marker(each.text) for each in sentences]),
        *[Stated("finding", finding)] * is_finding,
        *[Stated("status", status)] * bool(status),
    ]


def _finds_something(said: list[RankedSentence]) -> bool:
    """Tells whether enough of a message is left without its headings, announcements and reports of progress."""
    news = " ".join(each.text for each in said if each.rank < Rank.CONTEXT and not reports_progress(each.text))
    is_specific = "`" in news or gives_reason(news)
    return len(news.encode("utf-8", "replace")) >= (SHORTEST_FINDING if is_specific else SHORTEST_PLAIN_FINDING)


def _announces(sentence: str) -> bool:
    """Tells whether one of a message's last sentences leads to the tool call after it, in any language."""
    return sentence.endswith((":", "：")) or is_narration(sentence)


def _last_sentences(sentences: list[RankedSentence]) -> str:
    kept = ""
    for sentence in reversed(sentences):
        if len(kept) + len(sentence.text) >= STATUS_LENGTH:
            break
        kept = f"{sentence.text} {kept}"
    return kept.rstrip(":： ")


def _turning_points(said: list[str]) -> list[Stated]:
    found = []
    for position, sentence in enumerate(said):
        words = sentence.lower().replace("’", "'")
        whole = " ".join(said[position : position + 1 + (len(sentence) < SHORTEST)])
        if sentence.endswith("?") or sentence.startswith(("|", "`")) or not SHORTEST <= len(whole) <= MAX_SENTENCE:
            continue
        if any(cue in words for cue in DEAD_ENDS):
            found.append(Stated("dead_end", whole.rstrip(":")))
        elif any(cue in words for cue in DECISIONS) or _prefers(words):
            found.append(Stated("decision", whole.rstrip(":")))
    return found


def _prefers(words: str) -> bool:
    return any(cue in words for cue in INTENTIONS) and any(cue in words for cue in ALTERNATIVES)

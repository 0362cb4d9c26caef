"""Turns a session's text and a question alike into terms, which are the checksums of their words' stems."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from store.code.model.words import FILLER, has_unspaced, spaced, terms
from store.code.search.question import CONTRACTION, stems_of
from store.code.search.vocabulary import IRREGULAR

DAY = 24 * 3600
MAX_QUESTION = 2000
MAX_WORDS = 24
MAX_REMEMBERED = 200_000
LITERAL = r"\b(?:[0-9a-f]{7,40}|v?\d+(?:\.\d+)+|\d{2,7})\b"
"""A commit's hash, a version, or a number such as an issue's or an error's."""
HASH = r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b"
SHORT_HASH = 7
ASKING = frozenset("ago began begin come did earlier ever previously recall remember time".split())
"""The words with which one asks about the past, whatever it is about."""
UNSPACED_ASKING = (
    "[為为]什[麼么]|什[麼么][時时]候|什[麼么]|怎[麼么]|哪一?[次個个]|那一?次|如何|[的了是嗎吗呢]|なぜ|どうして|いつ"
)
ANY_WORK = r"(?i)\b(?:work(?:ed|ing)?|happened|changed?|sessions?)\b|我[們们]|做|は?何を?(?:しました|した|やった)か?"
"""A question about a period that has no other words than these asks for all of its sessions."""
PERIODS = {
    r"\btoday\b|今[天日]": (0, 1),
    r"\byesterday\b|昨[天日]": (0.3, 2),
    r"\bthis week\b|[本这這今][周週]": (0, 7),
    r"\blast week\b|[上先][周週]": (3, 14),
    r"\blast month\b|上[个個]月|先月": (14, 62),
}
"""The least and the most days ago that each phrase may mean."""

_known: dict[str, int] = {}


class Question(NamedTuple):
    words: dict[int, str]
    """By their terms. There are none if it asks only for a period."""
    period: tuple[float, float] | None = None
    """The times between which it says that it happened."""
    left_out: int = 0
    """How many more words it has."""
    needed: int = 1
    """How many of the words a session must have: most of them, if they are the pieces of one name."""


def word_counts(text: str) -> Counter[str]:
    """Counts a text's words, with the pieces of each identifier."""
    counts: Counter[str] = Counter()
    for run, count in Counter(spaced(text).split()).items():
        for word in _words(run):
            counts[word] += count
    return counts


def terms_of(words: Collection[str]) -> dict[str, int]:
    if len(_known) > MAX_REMEMBERED:
        _known.clear()
    if new := [word for word in words if word not in _known]:
        stems = stems_of(IRREGULAR.get(word, word) for word in new)
        _known.update(zip(new, (crc32(stem.encode(errors="replace")) for stem in stems), strict=True))
    return {word: _known[word] for word in words}


def parse_question(text: str, now: float) -> Question:
    unread = len(text[MAX_QUESTION:].split())
    text, period = re.sub(CONTRACTION, " ", text[:MAX_QUESTION]), None
    for phrase, (least, most) in PERIODS.items():
        text, is_named = re.subn(f"(?i){phrase}", " ", text)
        period = (now - most * DAY, now - least * DAY) if is_named else period
    if period and not _telling_words(re.sub(ANY_WORK, " ", text)):
        return Question({}, period)
    by_term = {term: word for word, term in terms_of(_telling_words(text) or list(word_counts(text))).items()}
    words = dict(list(by_term.items())[:MAX_WORDS])
    is_name = len(text.split()) == 1 and not has_unspaced(text)
    return Question(words, period, len(by_term) - len(words) + unread, len(words) // 2 + 1 if is_name else 1)


def as_written(words: Sequence[str], text: str) -> list[str]:
    """Joins the pairs of characters among some of a text's words into the stretches of the text that they cover."""
    pairs = {word for word in words if len(word) == 2 and has_unspaced(word)}
    covered = {at + step for at in range(len(text) if pairs else 0) if text[at : at + 2] in pairs for step in (0, 1)}
    stretches = "".join(letter if at in covered else " " for at, letter in enumerate(text)).split()
    return [*dict.fromkeys(stretches), *(word for word in words if word not in pairs)]


def _telling_words(text: str) -> list[str]:
    """Returns the words that say what a question is about. A hash is one word, whatever letters it has."""
    hashes = [each[:SHORT_HASH] for each in re.findall(HASH, text)]
    text = re.sub(HASH, " ", re.sub(UNSPACED_ASKING, " ", text) if has_unspaced(text) else text)
    return [*hashes, *(word for word in word_counts(text) if word not in FILLER and word not in ASKING)]


@lru_cache(maxsize=1 << 17)
def _words(run: str) -> tuple[str, ...]:
    if has_unspaced(run):  # A run is a whole clause, and a word of one character is worth finding when it stands alone.
        return tuple(word for word in terms(run) if len(word) == 2) or (run[:1],)
    literals = [] if run.isalpha() else re.findall(LITERAL, run)
    return (*terms(run), *(each.lstrip("v") if "." in each else each[:SHORT_HASH] for each in literals))

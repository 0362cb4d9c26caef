"""Turns a session's text and a question alike into terms, which are the checksums of their words' stems."""

import re
from collections import Counter
from collections.abc import Collection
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
SHORT_HASH = 7
ASKING = frozenset("ago began begin come did earlier ever previously recall remember time".split())
"""The words with which one asks about the past, whatever it is about."""
UNSPACED_ASKING = (
    "[為为]什[麼么]|什[麼么][時时]候|什[麼么]|怎[麼么]|哪一?[次個个]|那一?次|如何|[的了是嗎吗呢]|なぜ|どうして|いつ"
)
PERIODS = {"today": (0, 1), "yesterday": (0.3, 2), "this week": (0, 7), "last week": (3, 14), "last month": (14, 62)}
"""The least and the most days ago that each phrase may mean."""

_known: dict[str, int] = {}


class Question(NamedTuple):
    words: dict[int, str]
    """By their terms."""
    period: tuple[float, float] | None = None
    """The times between which it says that it happened."""
    left_out: int = 0
    """How many more words it has."""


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
    text, period = re.sub(CONTRACTION, " ", text[:MAX_QUESTION]), None
    for phrase, (least, most) in PERIODS.items():
        text, is_named = re.subn(rf"(?i)\b{phrase}\b", " ", text)
        period = (now - most * DAY, now - least * DAY) if is_named else period
    telling = re.sub(UNSPACED_ASKING, " ", text) if has_unspaced(text) else text
    words = [word for word in word_counts(telling) if word not in FILLER and word not in ASKING]
    by_term = {term: word for word, term in terms_of(words or list(word_counts(text))).items()}
    return Question(dict(list(by_term.items())[:MAX_WORDS]), period, max(len(by_term) - MAX_WORDS, 0))


@lru_cache(maxsize=1 << 17)
def _words(run: str) -> tuple[str, ...]:
    if has_unspaced(run):  # A run is a whole clause, and a word of one character is worth finding when it stands alone.
        return tuple(word for word in terms(run) if len(word) == 2) or (run[:1],)
    literals = [] if run.isalpha() else re.findall(LITERAL, run)
    return (*terms(run), *(each.lstrip("v") if "." in each else each[:SHORT_HASH] for each in literals))

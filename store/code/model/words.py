"""Turns text and identifiers into search terms.

Indexing and querying both go through here; SQLite does the stemming.
"""

import re
from collections import Counter
from functools import lru_cache

MAX_IDENTIFIER = 80
"""Anything longer is a hash or encoded data."""
MAX_REPEATS = 8
"""BM25 saturates, so further repeats of a term would cost space and change little."""

IDENTIFIER = r"[^\W\d]\w+"
PIECE = r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+"
UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003134f]+"
)
"""A run of Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean, where no space need stand at a word's end."""
FIRST_UNSPACED = "\u0e00"
_PUNCTUATION = rb"""!"#$%&'()*+,-./:;<=>?@[\]^`{|}~"""
_PUNCTUATION_TO_SPACE = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))

FILLER = frozenset(
    """
    a about actually after again all also an and any anything are as at be been before being between both but by can
    code could defined do does doing done each either else for from further gets goes had happen happens has have here
    how i if implement implementation implemented implements in inside instead into is it its itself just know like
    live lives located logic look make me might more most much must my need of on one only onto or other our out over
    own part place please really responsible same see should so some someone something somewhere still such take tell
    than that the their them then there these they thing this those through to too under until up upon us very via
    come comes coming going others maybe without well many every ever never not no yet
    want was way we were what whatever when where whether which while who whose why will with within would you your
    """.split()
)
"""The English words that say nothing about which code is meant."""


def terms(text: str) -> list[str]:
    """Splits words into lower-case pieces and keeps each compound: `getOrder` gives get, order and getorder."""
    return [term for word in re.findall(IDENTIFIER, text) for term in identifier_terms(word)]


def whole_terms(text: str) -> list[str]:
    """Gives one term for each word, without its pieces: `Cart.getOrder` gives cart and getorder."""
    return [term for word in re.findall(IDENTIFIER, text) for term in identifier_terms(word)[-1:]]


@lru_cache(maxsize=1 << 16)
def identifier_terms(word: str) -> tuple[str, ...]:
    """Returns a word's pieces, and last the whole word.

    The pieces of an unspaced script are its overlapping pairs of characters, so a word is found inside a sentence.
    """
    if len(word) <= MAX_IDENTIFIER and word.isascii() and word.islower() and word.replace("_", "").isalpha():
        pieces = [piece for piece in word.split("_") if len(piece) > 1]  # Snake case needs no pattern.
    elif has_unspaced(word):
        pieces = [term for run in spaced(word).split() for term in (_pairs(run) if has_unspaced(run) else terms(run))]
    elif len(word) > MAX_IDENTIFIER:
        return ()
    else:
        pieces = [piece.lower() for piece in re.findall(PIECE, word) if len(piece) > 1]
    whole = word.replace("_", "").lower() if len(word) <= MAX_IDENTIFIER else ""
    return tuple(pieces) if whole in pieces or not whole else (*pieces, whole)


def has_unspaced(text: str) -> bool:
    # The pattern takes milliseconds to compile, which a hook pays only for text that may need it.
    may_have = not text.isascii() and any(each >= FIRST_UNSPACED and each.isalpha() for each in text)
    return may_have and re.search(UNSPACED, text) is not None


def spaced(text: str) -> str:
    """Puts spaces round each run of an unspaced script, so that a name inside it stands alone."""
    return re.sub(UNSPACED, r" \g<0> ", text) if has_unspaced(text) else text


def bag_of_terms(text: str) -> str:
    """Turns a whole file into one searchable string, each term repeated about as often as it occurs."""
    counts: dict[str, int] = {}
    for run, count in Counter(runs(text)).items():
        for term in _run_terms(run):
            counts[term] = counts.get(term, 0) + count
    return "".join([f"{term} " * (count if count < MAX_REPEATS else MAX_REPEATS) for term, count in counts.items()])


def runs(text: str) -> list[bytes]:
    """Splits a text at spaces and punctuation, which is several times quicker than finding its words by a pattern."""
    return text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).split()


def any_of(wanted: list[str]) -> str:
    """Builds a full-text query for any of these terms. Each is quoted, so none is read as syntax."""
    return " OR ".join('"' + term.replace('"', " ").replace("\0", " ") + '"' for term in dict.fromkeys(wanted))


@lru_cache(maxsize=1 << 16)
def _run_terms(run: bytes) -> tuple[str, ...]:
    if len(run) <= MAX_IDENTIFIER and run.islower() and (whole := run.replace(b"_", b"")).isalpha():
        # Most runs are plain words or snake case, which need no pattern.
        pieces = [piece for piece in run.decode().split("_") if len(piece) > 1]
        return tuple(pieces) if len(run) == 1 or [whole.decode()] == pieces else (*pieces, whole.decode())
    return tuple(terms(run.decode()))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]

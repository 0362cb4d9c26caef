"""Works out what an edit of one file adds and removes, as lines and as words.

Lines are compared as sets. That is linear in the file's size, and moved lines rightly count as unchanged.
"""

import re
from collections import Counter
from collections.abc import Iterable

from store.records import NamedTuple

WORD = r"[^\W\d]\w{2,}(?:-[^\W\d]\w*)*"
"""An identifier, or the hyphenated name of a flag, a key or a message."""
MAX_LINES = 300
"""Of the lines that an edit adds, and of those that it removes."""
MAX_LINE_LENGTH = 300
MAX_WORDS = 60
CONTEXT = 3


class Delta(NamedTuple):
    path: str
    is_new: bool
    is_deleted: bool
    added: list[str]
    """Lines, without their indentation."""
    removed: list[str]
    old_lines: list[int]
    """Where the edit lies in the old text."""
    new_lines: list[int]
    gone: list[str]
    """Words that the file no longer has."""
    fresh: list[str]
    """Words that the file did not have."""
    altered: list[str]
    """Other words that are only in the added lines, or only in the removed ones."""
    kept: list[str]
    """The remaining words of those lines, and those of the unchanged lines beside them."""


def delta_of(path: str, old: str | None, new: str | None) -> Delta:
    """Compares two versions of a file. None stands for a file that does not exist."""
    before, after = _lines(old), _lines(new)
    counts_before, counts_after = Counter(before), Counter(after)
    lost, anchors_after = _unmatched(before, after, counts_before, counts_after)
    gained, anchors_before = _unmatched(after, before, counts_after, counts_before)
    added, removed = [after[at] for at in gained], [before[at] for at in lost]
    beside = {at + step for at in [*gained, *anchors_after][:40] for step in range(-CONTEXT, CONTEXT + 1)}
    context = [after[at] for at in sorted(beside.difference(gained)) if 0 <= at < len(after) and after[at]]
    came, went = _words(added), _words(removed)
    only_came = telling(word for word in came if word not in went)
    only_went = telling(word for word in went if word not in came)
    gone = [word for word in only_went if not spells(new or "", word)]
    fresh = [word for word in only_came if not spells(old or "", word)]
    altered = [word for word in (*only_went, *only_came) if word not in gone and word not in fresh]
    others = {**came, **went, **_words(context)}.keys() - {*only_came, *only_went}
    old_lines = sorted({at + 1 for at in (*lost, *anchors_before)})
    new_lines = sorted({at + 1 for at in (*gained, *anchors_after)})
    words = gone, fresh, altered, telling(others)
    return Delta(path, old is None, new is None, added, removed, old_lines, new_lines, *words)


def telling(words: Iterable[str], limit: int = MAX_WORDS) -> list[str]:
    """Returns the words likeliest to be rare: compound names first, then the longest."""
    return sorted(set(words), key=lambda word: (not is_compound(word), -len(word), word))[:limit]


def is_compound(word: str) -> bool:
    """Says whether a word is surely a name, and not plain English."""
    return "_" in word or "-" in word or not (word[1:].islower() or word.isupper())


def spells(text: str, word: str) -> bool:
    return find_word(text, word) >= 0


def find_word(text: str, word: str) -> int:
    """Returns where a word first stands whole in a text, or -1. A pattern for each word would be far slower."""
    at = text.find(word)
    while at >= 0:
        edges = text[at - 1 : at] + text[at + len(word) : at + len(word) + 1]
        if not any(letter.isalnum() or letter == "_" for letter in edges):
            break
        at = text.find(word, at + len(word))
    return at


def _lines(text: str | None) -> list[str]:
    return list(map(str.strip, text.split("\n"))) if text else []


def _unmatched(
    own: list[str], other: list[str], counts: Counter[str], other_counts: Counter[str]
) -> tuple[list[int], list[int]]:
    """Returns the positions of the lines that `other` lacks, and the places in `other` where they would stand."""
    surplus = {line for line, count in counts.items() if count > other_counts.get(line, 0) and line}
    if not surplus:
        return [], []
    places = dict(zip(other, range(len(other)), strict=True))
    found: list[int] = []
    anchors: list[int] = []
    for at in [at for at, line in enumerate(own) if line in surplus]:
        start = at
        while start >= max(0, at - 60) and not counts[own[start]] == 1 == other_counts[own[start]]:
            start -= 1
        anchor = places.get(own[start], -1) if start >= 0 else -1
        # A line that is repeated in the file is the edited one only where its surroundings differ.
        offset = anchor + at - start
        if own[at] in places and (at - start > 60 or other[offset : offset + 1] == [own[at]]):
            continue
        found.append(at)
        if at - start <= 60:
            anchors.append(anchor + 1 if own[start + 1 : at] != other[anchor + 1 : offset] else offset)
        if len(found) == MAX_LINES:
            break
    return found, list(dict.fromkeys(anchors))


def _words(lines: list[str]) -> dict[str, None]:
    return dict.fromkeys(re.findall(WORD, "\n".join(line[:MAX_LINE_LENGTH] for line in lines)))

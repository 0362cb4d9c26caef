"""Reads from the words of a change what it is about, and which names it expects other files to define."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from hints.companions.delta import Delta, find_word
from hints.companions.paths import role_of, without_extensions
from hints.ranking.names import base_name, folder_of, subject_terms
from store.code.model.words import identifier_terms

MAX_EXPECTED = 8
WEIGHTS = {"gone": 3, "fresh": 3, "altered": 2, "kept": 1}
"""How much a word of each kind says about the topic."""


def topic_terms(deltas: Sequence[Delta], edited: Iterable[str], limit: int) -> list[str]:
    """Picks the pieces of words that recur most in the edits, in the edited symbols' names and in the files' names."""
    weights: Counter[str] = Counter()
    weighted = [(word, weight) for kind, weight in WEIGHTS.items() for d in deltas for word in getattr(d, kind)[:40]]
    weighted += [(name, 3) for name in edited]
    weighted += [(term, 2) for d in deltas if role_of(d.path) != "log" for term in subject_terms(d.path)]
    for word, weight in weighted:
        for term in identifier_terms(word.replace("-", "_")):
            weights[term] += weight
    return sorted((term for term in weights if len(term) > 2), key=lambda term: (-weights[term], -len(term), term))[
        :limit
    ]


def path_words(deltas: Sequence[Delta]) -> list[str]:
    """Lists the names by which the changed files may be mentioned: their own, and those of folders that gained one."""
    names = [base_name(without_extensions(delta.path)) for delta in deltas]
    names += [base_name(folder_of(delta.path)) for delta in deltas if delta.is_new or delta.is_deleted]
    return [name for name in dict.fromkeys(names) if len(name) > 3 and not name.startswith(("__", "."))]


def expected_owners(deltas: Sequence[Delta], unknown: Collection[str]) -> dict[str, str]:
    """Lists the new names that the change only ever takes from something else, each with that thing's name.

    `unknown` are the words that no untouched file spells. `Cart.total` and `from cart import total` both qualify.
    """
    code = [delta for delta in deltas if role_of(delta.path) in ("source", "test")]
    lines = [line for delta in code for line in delta.added]
    owners = {}
    for word in dict.fromkeys(word for delta in code for word in delta.fresh if word in unknown):
        found = [_qualifier(line, at) for line in lines if word in line and (at := find_word(line, word)) >= 0]
        is_imported = any(how == "import" for how, _ in found)
        if found and (is_imported or all(how for how, _ in found)):
            owners[word] = max(found)[1]
        if len(owners) == MAX_EXPECTED:
            break
    return owners


def _qualifier(line: str, at: int) -> tuple[str, str]:
    """Says how the word at a position is taken from something else, `import` or `dot`, and from what, if it is."""
    if imported := re.match(r"from \S*?(\w+) import |import .* from .*?([\w-]+)(?:\.\w+)?['\"]", line):
        return "import", imported[1] or imported[2]
    if dotted := re.search(r"(\w*)(?:\.|::|->)$", line[max(0, at - 60) : at]):
        return "dot", dotted[1]
    return "", ""

"""Compares short texts by their words, to tell whether one repeats another, contradicts it, or bears on it.

Words are weighted by how rare they are among the notes at hand. There is no model here, and no I/O.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from store.code.model.words import terms
from store.memory.model import Note

SAME = 0.7
"""The weighted overlap of a repeat. It leaves room for one more word in four, and not for a second statement."""
SAME_TOPIC = 0.25
MAX_TEXT = 4000
"""Characters that are read of a prompt."""

NEGATIONS = frozenset("not no never don doesn isn aren mustn shouldn won cannot dont avoid forbidden without".split())
ORDERING = frozenset("before after than over instead".split())
DETERMINERS = frozenset("a an the this that our your its their".split())
EXACT = (r"\d+(?:\.\d+)*", r"[!=]==?|(?<= )[<>]=?(?= )")
"""Numbers and comparisons. Where both texts have some, they must have the same."""
FILLER = frozenset(
    "about add again all also always an and any are as at be because been being but by call can change check code "
    "could do does each else ensure every file fix for from function get go has have here how if in into is it its "
    "just keep let like look made make may me more must my need new note now of on one only or other our out please "
    "project rather remain remember require run same see should since so some stay still sure that the their them "
    "then there these they this those to try up us use very want was way we were what when whenever where which while "
    "why will with work would you your".split()
)


def keywords(text: str) -> list[str]:
    """Returns the stems that carry the meaning, in order."""
    stems = (_stem(term) for term in terms(text[:MAX_TEXT]) if not _is_grammar(term))
    return [stem for stem in dict.fromkeys(stems) if stem not in _FILLER_STEMS]


class WordWeights:
    """Weighs words from 1, for a word that at most one of the texts has, down towards 0 for common ones."""

    def __init__(self, texts: Iterable[Collection[str]]) -> None:
        self._counts = Counter(word for words in texts for word in words)

    def weight(self, words: Iterable[str]) -> float:
        return sum(1 / (1 + math.log(self._counts[word] or 1)) for word in words)

    def overlap(self, one: Collection[str], other: Collection[str]) -> float:
        """Returns the share of their words' weight that both texts have."""
        return self.weight({*one} & {*other}) / (self.weight({*one, *other}) or 1)

    def closeness(self, one: Collection[str], other: Collection[str]) -> float:
        """Returns the cosine similarity, which unlike `overlap` lets a short text be close to a long one."""
        shared = self.weight({*one} & {*other})
        return shared and shared / math.sqrt(self.weight(one) * self.weight(other))


def repeats(one: str, other: str, weights: WordWeights) -> bool:
    if one.casefold().split() == other.casefold().split():
        return True
    return weights.overlap(keywords(one), keywords(other)) >= SAME and not _differ(one, other)


def conflicts(one: str, other: str, weights: WordWeights) -> bool:
    return weights.overlap(keywords(one), keywords(other)) >= SAME_TOPIC and _differ(one, other)


def similar_tasks(request: str, tasks: Sequence[Note], least: float) -> list[tuple[Note, float]]:
    """Returns the `task` notes whose request was like this one, the closest first."""
    asked, bags = keywords(request), [task.subject.split() for task in tasks]
    weights = WordWeights(bags)
    scored = [(task, weights.closeness(asked, bag)) for task, bag in zip(tasks, bags, strict=True)]
    return sorted((pair for pair in scored if pair[1] >= least), key=lambda pair: -pair[1])


def _differ(one: str, other: str) -> bool:
    """Tells whether two texts part in a way that few words can: a negation, a figure, a swap, a reversed order."""
    first, second = {*keywords(one)}, {*keywords(other)}
    (negated, *sides), (other_negated, *other_sides) = _structure(one), _structure(other)
    exact = ((re.findall(pattern, one), re.findall(pattern, other)) for pattern in EXACT)
    return (
        bool(first - second and second - first)
        or negated != other_negated
        or any(mine and theirs and mine != theirs for mine, theirs in exact)
        or _displaces(one, other, first - second)
        or _displaces(other, one, second - first)
        or _reversed(sides, other_sides)
    )


def _displaces(one: str, other: str, own: Collection[str]) -> bool:
    """Tells whether one of the first text's `own` stems stands just where the other has filler, as `off` for `on`."""
    theirs = {around for around, word in _in_context(other) if word in FILLER and word not in DETERMINERS}
    return any(around in theirs and _stem(word) in own for around, word in _in_context(one))


def _in_context(text: str) -> list[tuple[tuple[str, str], str]]:
    """Returns each word with its two neighbours."""
    words = ["", *terms(text[:MAX_TEXT]), ""]
    return [((words[at - 1], words[at + 1]), words[at]) for at in range(1, len(words) - 1)]


def _structure(text: str) -> tuple[tuple[bool, bool], set[str], set[str]]:
    """Returns whether the text says `not` and `after`, and its words on each side of the first contrasting word."""
    words = terms(text)
    at = next((at for at, word in enumerate(words) if at and (word in NEGATIONS or word in ORDERING)), len(words))
    marks = (not NEGATIONS.isdisjoint(words), "after" in words)
    return marks, {*keywords(" ".join(words[:at]))}, {*keywords(" ".join(words[at:]))}


def _reversed(sides: Sequence[set[str]], other_sides: Sequence[set[str]]) -> bool:
    (left, right), (other_left, other_right) = sides, other_sides
    return bool((left - right) & other_right and (right - left) & other_left)


def _is_grammar(term: str) -> bool:
    return term in FILLER or term in NEGATIONS or term in ORDERING


_ENDINGS = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("ss", "ss"), ("us", "us"), ("s", ""))
_SHORTEST_STEM = 2


def _stem(term: str) -> str:
    for ending, replacement in _ENDINGS:
        if term.endswith(ending) and len(term) - len(ending) >= _SHORTEST_STEM:
            term = term.removesuffix(ending) + replacement
            break
    doubled = len(term) > _SHORTEST_STEM + 1 and term[-1] == term[-2]
    return term[:-1] if doubled else term.removesuffix("e")


_FILLER_STEMS = frozenset(map(_stem, FILLER))

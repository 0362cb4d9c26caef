"""Finds the code that a project's commits, tests and documents describe in a question's words.

People write those in plainer words than they use for names, so they often reach code that the question does not.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from store.code.model.graph import File
from store.code.model.words import identifier_terms
from store.code.query.reader import IndexReader
from store.code.search.occurrences import Body
from store.code.search.question import MAX_CONCEPTS, ParsedQuestion
from store.code.search.roles import role_of

COMMITS = 40
TESTS = 12
DOCUMENTS = 4
LINKS = 6
PARAGRAPHS = 3
AROUND = 6
"""A name this many lines from the question's words is what the document is talking about."""
MAX_DEFINERS = 3
NAME = re.compile(r"(?<=[`.:#+])[A-Za-z_]\w{2,}|\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*|\w{3,}(?=\()")
TEST_WORDS = ("test", "tests", "spec")

Scores = dict[str, float]


class Witnessed(NamedTuple):
    """Holds a score from 0 to 1 for each path."""

    changed: Scores
    tested: Scores
    documented: Scores


def witnessed(
    reader: IndexReader, question: ParsedQuestion, matching: Mapping[File, float], read: Callable[[str], str | None]
) -> Witnessed:
    """Asks all three witnesses. `matching` holds the files with the question's words, best first."""
    tests = [(file, score) for file, score in matching.items() if file.is_test and file.language][:TESTS]
    documents = [file for file in matching if role_of(file) == "docs" and not file.skipped][:DOCUMENTS]
    texts = (read(file.path) or "" for file in documents)
    return Witnessed(_changed(reader, question), _tested(reader, tests), _documented(reader, question, texts))


def _changed(reader: IndexReader, question: ParsedQuestion) -> Scores:
    """Scores the files of the commits whose subjects match. A file that is in most commits gains little."""
    rows = reader.associations.changed_for(question.written[: 2 * MAX_CONCEPTS] + question.compounds, COMMITS)
    best = max((score for _, score, _ in rows), default=0)
    scores: Scores = defaultdict(float)
    for path, score, size in rows:
        # A file that has moved since usually keeps its name.
        namesakes = reader.associations.paths_named(path.rpartition("/")[2])
        scores[namesakes[0] if len(namesakes) == 1 else path] += (score / best) ** 3 / math.sqrt(size)
    profiles = reader.associations.profiles(scores)
    return {path: math.tanh(2 * scores[path] / (3 + each.commits) ** 0.3) for path, each in profiles.items()}


def _tested(reader: IndexReader, tests: list[tuple[File, float]]) -> Scores:
    """Scores what the matching tests are named after, and less what they merely use."""
    scores: Scores = defaultdict(float)
    for test, score in tests:
        used = reader.associations.used_files(test.path, 4 * LINKS)
        about = _name_words(test.path).union(_name_words(test.path.rpartition("/")[0]))
        for place, path in enumerate(sorted(used, key=lambda path: -used[path])):
            share = 1 if _name_words(path) <= about else 0.5 / (1 + place) if place < LINKS else 0
            scores[path] = max(scores[path], share * (score / tests[0][1]) ** 2)
    return scores


def _documented(reader: IndexReader, question: ParsedQuestion, texts: Iterable[str]) -> Scores:
    """Scores the files that define the names which stand near the question's words."""
    names: Scores = defaultdict(float)
    for text in texts:
        lines, together = text.split("\n"), Body(question, text).together
        for line in sorted(together, key=lambda line: -together[line])[: PARAGRAPHS * 3]:
            for name in NAME.findall("\n".join(each[:500] for each in lines[max(0, line - AROUND) : line + AROUND])):
                names[name] = max(names[name], together[line])
    scores: Scores = defaultdict(float)
    for name, score in names.items():
        if len(paths := reader.defining(name)) <= MAX_DEFINERS:
            for path in paths:
                scores[path] = max(scores[path], score / math.sqrt(len(paths)))
    return scores


def _name_words(path: str) -> set[str]:
    terms = identifier_terms(path.rpartition("/")[2].partition(".")[0].replace("-", "_"))
    return set(terms[:-1] or terms).difference(TEST_WORDS)

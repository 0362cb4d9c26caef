"""Asks the index about the surroundings of a change, in a bounded number of questions."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, zip_longest
from typing import TypeVar

from hints.companions.clues import COMMITS_PER_FILE, LATEST_COMMITS, Clues
from hints.companions.delta import WORD, Delta, telling
from hints.companions.history_signals import commits_by_file
from hints.companions.paths import without_extensions
from hints.companions.vocabulary import expected_owners, path_words, topic_terms
from hints.ranking.names import base_name, folder_of, subject_terms
from store.code.model.companions import SymbolSpan
from store.code.model.words import any_of, identifier_terms
from store.code.query.companions import CompanionQueries
from store.code.query.reader import IndexReader

T = TypeVar("T")

MAX_WORDS = 80
MAX_TERMS = 30
MAX_LINES = 10
MAX_SPANS = 20
RARE = 100
"""A word that more files spell says little, and costs much to follow."""
FEW = 25
"""The same for the files that define a name, or that have all the words of a line."""
COMMON = 400
"""The same for the terms that BM25 scores."""
MAX_SCORED = 2000
"""Rows that BM25 may score for one query."""
NEIGHBOURS = 40
SIMILAR_COMMITS = 15


def gather(code: IndexReader, deltas: Sequence[Delta], changed: frozenset[str], indexed_new: frozenset[str]) -> Clues:
    """Asks the index about a change.

    `indexed_new` are the paths whose new text the index already holds, so that its line numbers are the new ones.
    """
    ask = CompanionQueries(code.rows)
    paths = [delta.path for delta in deltas]
    inner, outer = _edited_spans(ask, deltas, indexed_new)
    edited = {span.name: False for span in outer} | {span.name: True for span in inner}
    subjects = [term for path in paths for term in subject_terms(path)]
    own = [words for delta in deltas for words in (delta.gone, delta.fresh, delta.altered, delta.kept)]
    words = _in_turn([path_words(deltas), list(edited), *own], MAX_WORDS)
    spelling = _matching(ask, {word: _all_of([word]) for word in words}, RARE, changed)
    rarest = sorted((word for word in spelling if spelling[word]), key=lambda word: len(spelling[word]))[:MAX_TERMS]
    rare = [term for word in rarest for term in _terms(word)[-1:]]
    topic = topic_terms(deltas, edited, MAX_TERMS)
    about = _affordable(ask, [*rare, *topic])
    in_paths = dict.fromkeys([*subjects, *rare[: MAX_TERMS // 2], *topic[: MAX_TERMS // 2]])
    lines = _in_turn([_telling_lines(lines) for delta in deltas for lines in (delta.removed, delta.added)], MAX_LINES)
    line_queries = {line: _all_of(telling(re.findall(WORD, line), 4)) for line in lines}
    owners = expected_owners(deltas, {word for word, found in spelling.items() if not found})
    defining = ask.defining({*words, *owners.values()}, FEW)
    commits = ask.commits(paths, COMMITS_PER_FILE, LATEST_COMMITS)
    near = code.associations
    return Clues(
        deltas=list(deltas),
        changed=changed,
        commits=commits,
        commits_by_file=commits_by_file(paths, commits),
        similar_commits=ask.commits_about(about, SIMILAR_COMMITS),
        edited=edited,
        spelling=spelling,
        relevance=ask.best_matching(about, NEIGHBOURS + len(paths)),
        lacking=_lacking(code, owners, defining, changed),
        named=_matching(ask, {term: f"path: {any_of([term])}" for term in in_paths}, NEIGHBOURS, changed),
        defining={name: _without(found, changed) for name, found in defining.items()},
        line_matches=list(_matching(ask, line_queries, FEW, changed).values()),
        users=ask.users((*inner, *outer)),
        imports={path: near.used_files(path, NEIGHBOURS) for path in paths},
        importers={path: near.using_files(path, NEIGHBOURS) for path in paths},
        siblings=[path for folder in dict.fromkeys(map(folder_of, paths)) for path in near.in_folder(folder, 15)],
        namesakes=ask.namesakes({base_name(without_extensions(path)) for path in paths}, FEW),
        profiles=ask.profiles(paths),
    )


def _edited_spans(
    ask: CompanionQueries, deltas: Sequence[Delta], indexed_new: frozenset[str]
) -> tuple[list[SymbolSpan], list[SymbolSpan]]:
    """Finds the symbols that hold the edits directly, and those around them."""
    inner, outer = [], []
    for delta in deltas:
        lines = (delta.new_lines if delta.path in indexed_new else delta.old_lines)[:100]
        spans = [span for span in ask.spans(delta.path, lines) if span.name not in delta.fresh]
        holding = [
            span for span in spans if any(span.start <= s.start <= s.end <= span.end for s in spans if s != span)
        ]
        inner.append([span for span in spans if span not in holding])
        outer.append(holding)
    return _in_turn(inner, MAX_SPANS), _in_turn(outer, MAX_SPANS // 2)


def _affordable(ask: CompanionQueries, terms: Sequence[str]) -> str:
    """Writes a query for as many of the rarest terms as can be scored quickly."""
    counts = ask.counts({any_of([term]) for term in terms}, COMMON)
    ordered = sorted((count, query) for query, count in counts.items() if 0 < count < COMMON)
    totals = accumulate(count for count, _ in ordered)
    return " OR ".join(query for (_, query), total in zip(ordered, totals, strict=True) if total <= MAX_SCORED)


def _lacking(
    code: IndexReader, owners: dict[str, str], defining: dict[str, list[str]], changed: frozenset[str]
) -> dict[str, list[str]]:
    """Finds the files that lack a name which the change uses.

    The resolver knows where a name was sought once it has seen the edit. Until then its qualifier must tell.
    """
    sought = dict(CompanionQueries(code.rows).lacking(owners))
    found = {name: [sought[name]] if name in sought else defining.get(owner, []) for name, owner in owners.items()}
    return {name: paths for name, paths in found.items() if paths and changed.isdisjoint(paths)}


def _in_turn(lists: Iterable[Sequence[T]], limit: int) -> list[T]:
    """Takes the first of each list, then the second of each, so that no file uses up a limit alone."""
    return list(dict.fromkeys(item for item in chain(*zip_longest(*lists)) if item is not None))[:limit]


def _matching(
    ask: CompanionQueries, queries: dict[str, str], limit: int, changed: frozenset[str]
) -> dict[str, list[str]]:
    found = ask.matching({query for query in queries.values() if query}, limit)
    return {key: _without(found[query], changed) for key, query in queries.items() if query in found}


def _without(paths: list[str], changed: frozenset[str]) -> list[str]:
    return [path for path in paths if path not in changed]


def _telling_lines(lines: list[str]) -> list[str]:
    return sorted((line for line in lines[:40] if 15 < len(line) < 200), key=len, reverse=True)


def _terms(word: str) -> tuple[str, ...]:
    """Returns a word's pieces, and last the whole."""
    return identifier_terms(word.replace("-", "_"))


def _all_of(words: Sequence[str]) -> str:
    """Writes a full-text query for the files with all of these words. The index holds a hyphenated one in parts."""
    parts = [term for word in words for part in word.split("-") for term in identifier_terms(part)[-1:]]
    return " AND ".join(any_of([part]) for part in dict.fromkeys(parts))

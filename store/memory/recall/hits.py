"""Reads from the journal what is shown of a turn that a search has found."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from store.memory.recall import source
from store.memory.recall.cache import Index
from store.memory.recall.indexing import WEIGHTS, Outline
from store.memory.recall.ranking import Match, Ranked
from store.memory.recall.turns import Kind, Passage, passages_of
from store.sessions.events import Prompted
from store.sessions.prose.messages import fitted, sentences_of
from store.sessions.prose.titles import title_of
from store.sessions.storage.journal import Journal

MAX_FILES = 6
MAX_COMMITS = 2
MATCHES_READ = 4
EXCERPT = 240
CONCLUSION = 320
CONCLUSION_READ = 1000
"""An answer opens with its findings, and ranking all of its sentences would be most of a search's time."""
TITLE_TURNS, TITLE_READ = 3, 1500
"""A title is taken from this many characters of a session's first prompts."""
ROOT = 4
"""The letters by which a word is known in all its forms."""


class Hit(NamedTuple):
    session_id: str
    client: str
    root: str
    at: float
    title: str
    """What the session began with, if the turn is a later one."""
    prompt: str
    words: list[str]
    excerpt: Passage | None
    """The line in which most of the words stand."""
    conclusion: str
    files: list[str]
    file_count: int
    are_files_later: bool
    """The turn edited nothing, and these are the files of the next one that did."""
    commits: list[str]
    commit_count: int
    are_commits_later: bool
    is_rewound: bool


def read_hit(index: Index, journal: Journal, ranked: Ranked, first: Sequence[int] = ()) -> Hit | None:
    """Returns None for a turn that has been erased. What is in the entries `first`, or matches, is listed first."""
    query = "SELECT outline FROM turns WHERE session = ? AND at >= ? ORDER BY id != ?, at"
    rows = index.execute(query, (ranked.session, ranked.at, ranked.turn)).fetchall()
    own, *later = (Outline(*json.loads(outline)) for (outline,) in rows)
    edited = own if own.edits else next((each for each in later[:1] if each.edits), own)
    committed = next((each for each in (own, *later) if each.commits), own) if edited.edits else own
    matches = ranked.matches[:MATCHES_READ]
    preferred = [*first, *(match.entry for match in matches)]
    edits = _led_by(preferred, edited.edits)[:MAX_FILES]
    commits = _led_by(preferred, committed.commits)[:MAX_COMMITS]
    answers = [match.entry for match in matches if match.entry in own.answers][:1] or own.answers[:1]
    query = "SELECT outline FROM turns WHERE session = ? AND at < ? ORDER BY at LIMIT ?"
    rows = index.execute(query, (ranked.session, ranked.at, TITLE_TURNS)).fetchall()
    opening = [number for (outline,) in rows for number in Outline(*json.loads(outline)).prompts]
    wanted = [*opening, *own.prompts, *answers, *edits, *commits, *(match.entry for match in matches)]
    entries = source.entries_at(journal, wanted)
    if not entries:
        return None
    entry = next(iter(entries.values()))
    passages = {number: [p for event in each.events for p in passages_of(event)] for number, each in entries.items()}

    def texts(numbers: Iterable[int], kind: Kind) -> list[str]:
        return list(dict.fromkeys(p.text for number in numbers for p in passages.get(number, ()) if p.kind == kind))

    return Hit(
        entry.session_id,
        entry.client,
        entry.root,
        ranked.at,
        title=title_of([Prompted(text[:TITLE_READ]) for text in texts(opening, "prompt")]),
        prompt="".join(texts(own.prompts, "prompt")),
        words=[match.word for match in ranked.matches],
        excerpt=_excerpt([p for match in matches for p in passages.get(match.entry, ())], ranked.matches),
        conclusion=_conclusion("".join(texts(answers, "answer"))),
        files=texts(edits, "file")[:MAX_FILES],
        file_count=len(edited.edits),
        are_files_later=edited is not own,
        commits=texts(commits, "commit"),
        commit_count=len(committed.commits),
        are_commits_later=committed is not own,
        is_rewound=own.is_rewound,
    )


def _led_by(preferred: Sequence[int], entries: Sequence[int]) -> list[int]:
    return list(dict.fromkeys([*(each for each in preferred if each in entries), *entries]))


def _conclusion(answer: str) -> str:
    start = answer[:CONCLUSION_READ].rpartition("\n")[0] if len(answer) > CONCLUSION_READ else answer
    return fitted(sentences_of(start or answer), CONCLUSION) or answer[:CONCLUSION_READ]


def _excerpt(passages: Sequence[Passage], matches: Sequence[Match]) -> Passage | None:
    """Finds the line with the most telling words, and cuts a long one to the stretch that begins near the best."""
    roots = [(match.word[: max(ROOT, len(match.word) - 3)], match.rarity) for match in matches]
    best, found = (0.0, 0), None
    for kind, text in dict.fromkeys(passages):
        for line in text.splitlines():
            lowered = line.lower()
            worth = sum([rarity for root, rarity in roots if root in lowered]), WEIGHTS[kind]
            if worth[0] and worth > best:
                best, found = worth, Passage(kind, line.strip())
    if found is None or len(found.text) <= EXCERPT:
        return found
    at = next(at for root, _ in roots if (at := found.text.lower().find(root)) >= 0)
    ends = (found.text.rfind(stop, 0, at) + len(stop) for stop in (". ", "。") if stop in found.text[:at])
    start = max(ends, default=0)
    start = start if at - start < EXCERPT * 2 // 3 else found.text.find(" ", at - EXCERPT // 2, at) + 1 or at
    return found._replace(text="…" * bool(start) + found.text[start:])

"""Ranks sessions for a question: by BM25 over each whole session, and then the best of them by their best turn too.

A session is about many things, so it may have all the words without a turn in which they meet.
"""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from math import log
from typing import NamedTuple

from store.memory.recall.cache import Index, as_array
from store.memory.recall.indexing import UNIT
from store.memory.recall.terms import Question

# BM25's constants and the shares are chosen on replays/recall/tuning.jsonl.
SESSION_SATURATION, SESSION_NORM = 2.5, 0.75
TURN_SATURATION, TURN_NORM = 1.8, 0.5
IN_PERIOD = 1.3
"""A turn's score grows by this factor if it lies in the period that the question names."""
CHANGED = 0.7
"""Changing code that the question names earns this share of what a word as rare can."""
SHORTLIST = 20
LEAST_SHARE = 0.3
"""A session with less than this share of the best score is not a hit."""

_BY_SESSION = "SELECT session, sum(weight), count(*) FROM postings WHERE term = ? AND turn != ? GROUP BY session"
_BY_TURN = """SELECT turn, turns.session, at, sum(words.value * weight / (weight + :floor + :slope * length))
    FROM json_each(:words) words CROSS JOIN json_each(:sessions) sessions
    CROSS JOIN postings ON term = CAST(words.key AS INT) AND postings.session = sessions.value
    CROSS JOIN turns ON turns.id = turn GROUP BY turn"""
_IN_TURN = (
    "SELECT term, entry FROM postings WHERE term IN (SELECT value FROM json_each(?)) AND session = ? AND turn = ?"
)
_IN_PERIOD = """SELECT session, id, min(at) FROM turns WHERE at BETWEEN ? AND ? AND id != ?
    GROUP BY session ORDER BY 3 DESC"""
_TURN_AT = "SELECT id, at FROM turns WHERE session = ? AND at <= ? ORDER BY at DESC LIMIT 1"


class Match(NamedTuple):
    """Describes one word of the question that a turn has."""

    rarity: float
    word: str
    entry: int
    """The entry in which it stands."""


class Ranked(NamedTuple):
    session: int
    turn: int
    at: float
    score: float
    matches: list[Match]
    """The most telling first."""


class Ranker:
    """Answers one question. Sessions are given by their names, and returned by their rows in the index."""

    def __init__(self, index: Index, question: Question, changed: Mapping[int, float], asker: int) -> None:
        """Takes the time at which each session last `changed` the code that the question names."""
        self._index, self._question = index, question
        sizes = index.execute("SELECT id, length, turns FROM sessions WHERE turns").fetchall()
        self._lengths: dict[int, int] = {session: length for session, length, _ in sizes}
        self._words, self._turns = sum(self._lengths.values()) or 1, sum(row[2] for row in sizes) or 1
        named = "SELECT id, name FROM sessions WHERE turns AND name IN (SELECT value FROM json_each(?))"
        self._changed = {session: changed[name] for session, name in index.execute(named, (as_array(changed),))}
        self._asking = self._asking_turn(asker)
        self._rarities: dict[int, float] = {}
        """How rare each term is among the turns, if any has it."""
        self.scores = self._session_scores()
        """Each session that has some of the words or made some of the changes."""

    @property
    def absent(self) -> list[str]:
        """Returns the question's words that no session has."""
        return [word for term, word in self._question.words.items() if term not in self._rarities]

    def best(self, limit: int) -> list[Ranked]:
        """Returns the best turn of each of the best sessions."""
        shortlist = heapq.nlargest(max(SHORTLIST, limit), self.scores, key=lambda each: (self.scores[each], each))
        found: dict[int, Ranked] = {}
        for each in sorted(self._scored_turns(shortlist), key=lambda each: (-each.score, -each.at)):
            found.setdefault(each.session, each)
        ranked = list(found.values())[:limit]
        return [self._with_matches(each) for each in ranked if each.score >= LEAST_SHARE * ranked[0].score]

    def latest_changes(self, limit: int) -> list[Ranked]:
        """Returns the turn in which each session last changed the code, the latest first."""
        return [
            self._with_matches(Ranked(session, turn, at, 0.0, []))
            for session in heapq.nlargest(limit, self._changed, key=self._changed.__getitem__)
            for turn, at in self._index.execute(_TURN_AT, (session, self._changed[session])).fetchall()
        ]

    def in_period(self) -> list[Ranked]:
        """Returns the first turn that each session had in the question's period, the latest first."""
        rows = self._index.execute(_IN_PERIOD, (*(self._question.period or (0, -1)), self._asking))
        return [Ranked(session, turn, at, 0.0, []) for session, turn, at in rows]

    def _asking_turn(self, asker: int) -> int:
        """Finds the turn in which the question is being asked. It has all the words, and none of the answer."""
        query = "SELECT turns.id, settled FROM turns JOIN sessions ON sessions.id = session WHERE name = ?"
        turn, is_settled = self._index.execute(f"{query} ORDER BY at DESC LIMIT 1", (asker,)).fetchone() or (0, True)
        return 0 if is_settled else int(turn)

    def _session_scores(self) -> dict[int, float]:
        lengths, count = self._lengths, len(self._lengths)
        floor, slope = _damping(SESSION_SATURATION, SESSION_NORM, self._words / (count or 1))
        scores: defaultdict[int, float] = defaultdict(float)
        held: Counter[int] = Counter()
        for term in self._question.words:
            rows = self._index.execute(_BY_SESSION, (term, self._asking)).fetchall()
            rarity, turns = _rarity(len(rows), count), 0
            for session, weight, holding in rows:
                scores[session] += rarity * weight / (weight + floor + slope * lengths[session])
                turns += holding
                held[session] += 1
            if turns:
                self._rarities[term] = _rarity(turns, self._turns)
        for session in self._changed:
            scores[session] += CHANGED * _rarity(len(self._changed), count)
        needed = self._question.needed
        return {each: score for each, score in scores.items() if held[each] >= needed or each in self._changed}

    def _scored_turns(self, sessions: Collection[int]) -> list[Ranked]:
        """Scores the turns that have some of the words or changed the code, without their matches."""
        floor, slope = _damping(TURN_SATURATION, TURN_NORM, self._words / self._turns)
        values = {"words": json.dumps(self._rarities), "sessions": as_array(sessions), "floor": floor, "slope": slope}
        found = {turn: rest for turn, *rest in self._index.execute(_BY_TURN, values)}
        for session in self._changed.keys() & sessions:
            for turn, at in self._index.execute(_TURN_AT, (session, self._changed[session])):
                score = found.get(turn, [0.0])[-1] + CHANGED * _rarity(len(self._changed), self._turns)
                found[turn] = [session, at, score]
        start, end = self._question.period or (0, -1)
        return [
            Ranked(session, turn, at, (self.scores[session] + score) * (IN_PERIOD if start <= at <= end else 1), [])
            for turn, (session, at, score) in found.items()
            if turn != self._asking
        ]

    def _with_matches(self, ranked: Ranked) -> Ranked:
        rows = self._index.execute(_IN_TURN, (as_array(self._rarities), ranked.session, ranked.turn))
        words = self._question.words
        matches = [Match(self._rarities[term], words[term], entry) for term, entry in rows]
        return ranked._replace(matches=sorted(matches, reverse=True))


def _damping(saturation: float, norm: float, average_length: float) -> tuple[float, float]:
    """Returns the weight at which a word earns half of its most: a constant, and so much for each word of the text."""
    return UNIT * saturation * (1 - norm), UNIT * saturation * norm / average_length


def _rarity(holding: int, total: int) -> float:
    """Returns BM25's inverse document frequency, in the form that is never negative."""
    return log(1 + (max(total - holding, 0) + 0.5) / (holding + 0.5))

"""Asks labelled questions of our search and of plain BM25, and finds where each puts the right session."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from math import log
from pathlib import Path
from typing import NamedTuple

from hints.situation import NO_SOURCES
from replays.conversations.checkpoints import SIGNS, Conversation
from replays.conversations.messages import messages_of, records_of
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.past.result import Recollection
from sidecar.tools.past.search import HITS_BY_DEFAULT, LOADING, recollect
from store.code.model.words import terms
from store.code.query.reader import open_index
from store.code.search.question import stems_of
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.settings import Settings

SHIPPED = {split: Path(__file__).with_name(f"{split.replace('-', '_')}.jsonl") for split in ("held-out", "tuning")}
K1, B = 1.2, 0.75


class LabelledQuestion(NamedTuple):
    repository: str
    session: str
    kind: str
    question: str


class Outcome(NamedTuple):
    labelled: LabelledQuestion
    places: dict[str, int]
    """Where each searcher put the right session, from 1. It is 0 if that was not among the hits."""
    shown: str
    """Our answer."""


def read_questions(path: Path) -> list[LabelledQuestion]:
    try:
        lines = path.read_text(encoding="utf-8").splitlines()
        return [LabelledQuestion(**json.loads(line)) for line in lines if line.strip()]
    except (OSError, ValueError, TypeError) as error:
        fields = ", ".join(LabelledQuestion._fields)
        raise SidecarError(f"Cannot read {path} ({error}). Give JSON lines with {fields}.") from error


def our_answers(project: Project, questions: Sequence[str]) -> Iterator[Recollection]:
    with Journal(project) as journal, closing(open_index(project)) as code:
        context = ToolContext(project, code, Session(), SessionKey(""), Settings(), NO_SOURCES, 0, journal=journal)
        yield from (recollect(context, question, HITS_BY_DEFAULT, LOADING) for question in questions)


def bm25_answers(conversations: Sequence[Conversation], questions: Sequence[str]) -> Iterator[list[str]]:
    """Ranks whole sessions by textbook BM25 over all that the user and the agent wrote, with our stems."""
    bags = {each.session.id: _stemmed(_spoken(each)) for each in conversations}
    lengths = {session: bag.total() for session, bag in bags.items()}
    average = sum(lengths.values()) / (len(lengths) or 1) or 1
    for question in questions:
        scores: dict[str, float] = {}
        for stem in _stemmed(question):
            holding = {session: bag[stem] for session, bag in bags.items() if stem in bag}
            rarity = log(1 + (len(bags) - len(holding) + 0.5) / (len(holding) + 0.5))
            for session, count in holding.items():
                damping = K1 * (1 - B + B * lengths[session] / average)
                scores[session] = scores.get(session, 0) + rarity * count / (count + damping)
        yield sorted(scores, key=lambda session: -scores[session])


def place_of(session: str, ranked: Sequence[str]) -> int:
    return ranked.index(session) + 1 if session in ranked else 0


def shares(outcomes: Sequence[Outcome]) -> Mapping[str, dict[str, int]]:
    """Counts, for each searcher, the questions whose session came first, and among the first three."""
    return {
        searcher: {
            "questions": len(outcomes),
            "first": sum(each.places[searcher] == 1 for each in outcomes),
            "top_3": sum(1 <= each.places[searcher] <= 3 for each in outcomes),
        }
        for searcher in outcomes[0].places
    }


def _spoken(conversation: Conversation) -> str:
    if conversation.client not in SIGNS:
        return ""
    messages = messages_of(records_of(conversation.transcript), conversation.client)
    return "\n".join(each.text for each in messages if each.kind in ("user", "agent") and not each.delegated)


def _stemmed(text: str) -> Counter[str]:
    counts, stemmed = Counter(terms(text)), Counter[str]()
    for stem, count in zip(stems_of(counts), counts.values(), strict=True):
        stemmed[stem] += count
    return stemmed

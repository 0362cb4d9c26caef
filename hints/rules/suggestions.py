"""Suggests code to open after a request, a newly opened file or a search."""

from collections.abc import Iterator, Sequence

from hints.situation import Hint, Situation
from store.sessions.events import Event, Prompted, Searched
from store.sessions.session import Session

FEW_HITS = 2
"""After a search with no more hits than this, and at least one, the agent needs no help to choose."""


def where_to_start(situation: Situation) -> Iterator[Hint]:
    if has_request(situation.session, situation.events):
        yield from _hints("Likely place to start", situation)


def related_code(situation: Situation) -> Iterator[Hint]:
    if has_news(situation.session, situation.events):
        yield from _hints("Related, not yet opened", situation)


def after_search(situation: Situation) -> Iterator[Hint]:
    if has_open_search(situation.session, situation.events):
        yield from _hints("Likely worth opening", situation)


def has_request(session: Session, events: Sequence[Event]) -> bool:
    """Tells whether these events hold a prompt that may need files, which an errand such as "push it" does not."""
    trail = session.trail
    is_prompt = any(isinstance(event, Prompted) for event in events)
    return is_prompt and trail.surveyed and trail.task_turn == session.now.turn and not trail.is_under_way


def has_news(session: Session, events: Sequence[Event]) -> bool:
    """Tells whether these events opened or edited a file for the first time. Reading on in a file changes little."""
    return session.trail.news_step > session.now.step - len(events)


def has_open_search(session: Session, events: Sequence[Event]) -> bool:
    """Tells whether these events end in a search that found nothing, or many files to choose from."""
    searches = [event for event in events if isinstance(event, Searched)]
    return bool(searches) and not 0 < len(searches[-1].hits) <= FEW_HITS and not has_news(session, events)


def _hints(heading: str, situation: Situation) -> Iterator[Hint]:
    """Yields all that is worth saying, then less of it in case the budget is short."""
    # Most reads bring no news, and need not load the ranker.
    from hints.ranking.ranker import explain, gather, is_convincing
    from hints.ranking.thresholds import QUIET, least_worth, worth_saying, worths
    from hints.ranking.weights import SHIPPED

    session, weights = situation.session, situation.sources.weights or SHIPPED
    evidence = gather(session, situation.code)
    stage = weights.stage_for(evidence.context)
    threshold = QUIET if situation.settings.hints == "quiet" else least_worth(evidence.context)
    chosen = worth_saying(worths(evidence, session.trail, stage), threshold, session.advice.suggested)
    explained = (explain(path, evidence, stage.rank) for path in chosen)
    suggestions = [suggestion for suggestion in explained if is_convincing(suggestion, evidence)]
    for count in range(len(suggestions), 0, -1):
        paths = tuple(suggestion.path for suggestion in suggestions[:count])
        described = "; ".join(suggestion.describe() for suggestion in suggestions[:count])
        yield Hint("\n".join(paths), f"{heading}: {described}.", paths)

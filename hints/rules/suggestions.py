"""Suggests code to open: where to start on a request, and what is related to the files just opened."""

from collections.abc import Container, Iterator

from hints.ranking.model import forecast, shortlist
from hints.ranking.thresholds import QUIET, gives_enough, has_news, worth_saying
from hints.situation import Hint, Situation
from store.sessions.events import Prompted


def where_to_start(situation: Situation) -> Iterator[Hint]:
    session, prompt = situation.session, situation.latest(Prompted)
    has_leads = session.trail.surveyed and session.trail.leads
    if prompt and has_leads and not session.trail.touched and session.trail.task_turn == session.now.turn:
        is_first = not session.files.opened and "start" not in session.advice.last_step
        leads = session.trail.leads.items()
        if grounded := {path for path, lead in leads if gives_enough(prompt.text, lead, is_first=is_first)}:
            yield from _hints("Likely place to start", situation, grounded)


def related_code(situation: Situation) -> Iterator[Hint]:
    if has_news(situation.session, situation.events):
        yield from _hints("Related, not yet opened", situation)


def _hints(heading: str, situation: Situation, only: Container[str] | None = None) -> Iterator[Hint]:
    """Yields all that is worth saying, then less of it in case the budget is short."""
    from hints.ranking.ranker import explain, gather, stage_of  # Most reads bring no news, and need not load it.

    session = situation.session
    stage, evidence = stage_of(session, situation.sources.weights), gather(session, situation.code)
    listed = shortlist(stage.rank, evidence.signals)
    least = QUIET if situation.settings.hints == "quiet" else 0.0
    forecasts = [
        found for found in forecast(stage, listed) if found.opened >= least and (only is None or found.path in only)
    ]
    chosen = worth_saying(forecasts, stage.threshold, session.advice.suggested)
    suggestions = [explain(found, evidence, stage) for found in chosen]
    for count in range(len(suggestions), 0, -1):
        paths = tuple(suggestion.path for suggestion in suggestions[:count])
        described = "; ".join(suggestion.describe() for suggestion in suggestions[:count])
        yield Hint("\n".join(paths), f"{heading}: {described}.", paths)

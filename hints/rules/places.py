"""The hints that name code to open: where to start on a request, and what is related to the files just opened."""

from collections.abc import Iterator

from hints.ranking.model import forecast, shortlist
from hints.ranking.speaking import QUIET, has_news, worth_saying
from hints.situation import Hint, Situation


def where_to_start(situation: Situation) -> Iterator[Hint]:
    if situation.session.trail.leads and not situation.session.trail.touched:
        yield from _hints("Likely place to start", situation)


def related_code(situation: Situation) -> Iterator[Hint]:
    if has_news(situation.session, situation.events):
        yield from _hints("Related, not yet opened", situation)


def _hints(heading: str, situation: Situation) -> Iterator[Hint]:
    """All that is worth saying, then less of it in case the budget is short."""
    from hints.ranking.ranker import explain, gather, stage_of  # Most reads bring no news, and need not load it.

    session = situation.session
    stage, evidence = stage_of(session, situation.sources.weights), gather(session, situation.code)
    forecasts = forecast(stage, shortlist(stage.rank, evidence.signals))
    chosen = worth_saying(forecasts, stage.threshold, session.advice.suggested)
    least = QUIET if situation.settings.hints == "quiet" else 0.0
    suggestions = [explain(found, evidence, stage) for found in chosen if found.opened >= least]
    for count in range(len(suggestions), 0, -1):
        paths = tuple(suggestion.path for suggestion in suggestions[:count])
        listed = "; ".join(suggestion.describe() for suggestion in suggestions[:count])
        yield Hint("\n".join(paths), f"{heading}: {listed}.", paths)

"""When a forecast is worth the agent's tokens. Fitting chooses the thresholds by these same functions."""

from collections.abc import Container, Iterable, Sequence

from hints.ranking.model import Forecast
from store.sessions.events import Event
from store.sessions.session import Session

MAX_FILES = 2
"""In one hint."""
QUIET = 0.8
"""In quiet mode, the least probability that a suggested file is opened."""


def has_news(session: Session, events: Sequence[Event]) -> bool:
    """Whether these events opened or edited a file for the first time. Reading on in a file changes little."""
    return session.trail.news_step > session.now.step - len(events)


def worth_saying(forecasts: Iterable[Forecast], threshold: float, said: Container[str]) -> list[Forecast]:
    worthy = [found for found in forecasts if found.worth >= threshold and found.path not in said]
    return sorted(worthy, key=lambda found: -found.worth)[:MAX_FILES]

"""Decides when a forecast is worth the agent's tokens. Fitting chooses the thresholds by these same functions."""

from collections.abc import Container, Iterable, Sequence

from hints.ranking.model import Forecast
from store.sessions.events import Event
from store.sessions.parts.trail import SavedLead
from store.sessions.session import Session

MAX_FILES = 2
"""One hint names at most this many files."""
DESCRIPTION_WORDS = 20
SENTENCE_WORDS = 4
ANCHORS = ("name.exact", "path.named", "path.module")
QUIET = 0.8
"""In quiet mode, a file is suggested only if it is at least this likely to be opened."""


def has_news(session: Session, events: Sequence[Event]) -> bool:
    """Tells whether these events opened or edited a file for the first time. Reading on in a file changes little."""
    return session.trail.news_step > session.now.step - len(events)


def gives_enough(prompt: str, lead: SavedLead, *, is_first: bool) -> bool:
    """Tells whether a prompt is grounds for naming this file as the place to start.

    Scores are relative, so "push it" has a best match too. A first request of some length describes work; any other
    prompt must name the file, or a symbol in it. A hint that would only repeat the prompt's path is not given.
    """
    words, signals = len(prompt.split()), lead["signals"]
    if signals.get("path.named", 0.0) >= 1 and not lead["symbol"]:
        return False
    if is_first and words >= DESCRIPTION_WORDS:
        return True
    anchors = (*ANCHORS, "text.file_name_title") if is_first and words >= SENTENCE_WORDS else ANCHORS
    return any(signals.get(anchor, 0.0) >= 1 for anchor in anchors)


def worth_saying(forecasts: Iterable[Forecast], threshold: float, said: Container[str]) -> list[Forecast]:
    worthy = [found for found in forecasts if found.worth >= threshold and found.path not in said]
    return sorted(worthy, key=lambda found: -found.worth)[:MAX_FILES]

"""Goes from the edits of a change to a shortlist of files with their signals. Fitting and the check both use it."""

from collections.abc import Callable, Sequence

from hints.companions.clues import Clues
from hints.companions.delta import Delta
from hints.companions.model import add_relative
from hints.companions.shortlist import pool, shortlist
from hints.companions.text_signals import Probes
from sidecar.check.likely.companions.clues import gather
from store.code.query.companions import CompanionQueries
from store.code.query.reader import IndexReader
from store.records import NamedTuple

MAX_TEXT = 150_000
"""Characters that are looked at in a shortlisted file."""


class Survey(NamedTuple):
    clues: Clues
    probes: Probes
    signals: dict[str, dict[str, float]]
    texts: dict[str, str]


def survey(
    code: IndexReader,
    deltas: Sequence[Delta],
    changed: frozenset[str],
    read: Callable[[str], str | None],
    indexed_new: frozenset[str] = frozenset(),
) -> Survey:
    """Shortlists the files that may belong to a change, with their signals.

    `read` gives a file's text, or None if it is gone. The other arguments are those of `gather`.
    """
    clues = gather(code, deltas, changed, indexed_new)
    pooled = pool(clues)
    profiles = CompanionQueries(code.rows).profiles(pooled)
    listed, probes = shortlist(clues, pooled, profiles), Probes(clues)
    found = {path: read(path) if profiles[path].is_read else "" for path in listed}
    texts = {path: text[:MAX_TEXT] for path, text in found.items() if text is not None}
    signals = {path: listed[path] | probes.signals_of(path, text) for path, text in texts.items()}
    add_relative(signals)
    return Survey(clues, probes, signals, texts)

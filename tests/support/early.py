"""Compares what an early reader says with what the whole index does."""

from contextlib import closing, contextmanager

from hints.impact.users import users
from store.code.early.catalogue import Catalogue
from store.code.early.overlay import Overlay
from store.code.early.reader import EarlyReader
from store.code.model.graph import Edge, Symbol
from store.code.query.reader import open_index

QUESTIONS = {
    "namesakes": lambda code, symbol: code.symbols_named(symbol.name, -1),
    "incoming": lambda code, symbol: code.incoming(symbol),
    "users": users,
    "outgoing": lambda code, symbol: code.outgoing(symbol),
    "unresolved": lambda code, symbol: code.loose_uses(symbol.name),
}


def catalogued(project):
    catalogue = Catalogue(project)
    catalogue.update(catalogue.source.list())
    return catalogue


@contextmanager
def early_reader(project, pool, catalogue=None, seconds=600):
    with (
        closing(Overlay(project, catalogue or catalogued(project), pool)) as overlay,
        closing(open_index(project)) as shared,
    ):
        yield EarlyReader(overlay, shared, seconds)


def compared(project, pool, catalogue, final, symbol, questions=QUESTIONS):
    """Yields each question about a symbol with the early answer, what that says it lacks, and the final answer."""
    for question in questions:
        with early_reader(project, pool, catalogue) as early:
            said = QUESTIONS[question](early, early.symbol(symbol.file_path, symbol.key))
            yield question, _plain(said), list(early.lacks), _plain(QUESTIONS[question](final, symbol))


def _plain(found):
    """Leaves out ids and ranks."""
    if isinstance(found, Symbol):
        return found._replace(id=0, parent_id=0, rank=0)
    return found._replace(symbol=_plain(found.symbol)) if isinstance(found, Edge) else set(map(_plain, found))

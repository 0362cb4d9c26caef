"""Adds hints to our tools' answers: a question asked again, an impact on edited files, an unseen key symbol."""

from collections.abc import Iterable, Iterator

from hints.quoting import code, listing, plain
from hints.situation import Hint, Situation
from store.code.model.graph import Symbol
from store.sessions.events import Queried
from store.sessions.session import Session

QUERIES_BEFORE_KEY_SYMBOL = 10
"""After this many queries the work has a place, and what the agent has not met there it may never meet."""
KEY_SYMBOL_TRIES = 2
"""The search is tried only this often after every ten queries, as it costs more than an answer does."""
NEARBY_FILES = 5
NEIGHBOURS = 40
NAMED = 3


def area_explored_again(situation: Situation) -> Iterator[Hint]:
    query, queries = situation.latest(Queried), situation.session.queries
    if query is None or query.tool != "explore" or queries.areas[query.subject]["times"] < 2 or not query.symbols:
        return
    seen = [name for name in query.symbols if name not in queries.fresh]
    if not seen:
        return
    new = f"New this time: {listing(queries.fresh, NAMED)}." if queries.fresh else "Nothing here is new."
    area = code(query.subject, 60) if query.subject else "the project"
    yield Hint(query.subject, f"You explored {area} before. {new} Already seen: {listing(seen, 2)}.")


def symbol_asked_again(situation: Situation) -> Iterator[Hint]:
    query, session = situation.latest(Queried), situation.session
    if query is None or query.tool != "understand" or session.queries.symbols[query.subject]["times"] < 2:
        return
    if symbol := query.target and situation.code.symbol(*query.target):
        edges = [*situation.code.incoming(symbol, limit=NEIGHBOURS), *situation.code.outgoing(symbol)]
        neighbours = (edge.symbol for edge in edges if edge.confidence == "resolved" and edge.symbol != symbol)
        unexamined = _unexamined(session, neighbours)[:NAMED]
        rest = f"Its neighbours that you have not examined: {_located(unexamined)}." if unexamined else ""
        text = f"You already asked about {code(symbol.local_name)}. {rest or 'You have examined its neighbours too.'}"
        yield Hint(query.subject, text, tuple(dict.fromkeys(neighbour.file_path for neighbour in unexamined)))


def impact_overlaps_edits(situation: Situation) -> Iterator[Hint]:
    query = situation.latest(Queried)
    if query is None or query.tool != "prepare_change" or query.target is None:
        return
    edits = situation.session.edits
    edited = {path for path in query.files if path in edits.files and not edits.is_reverted(path)}
    if overlap := [path for path in dict.fromkeys(query.files) if path in edited and path != query.target[0]]:
        text = f"This impact reaches files that you already edited: {listing(overlap, NAMED)}. Check those edits again."
        yield Hint(query.subject, text)


def unseen_key_symbol(situation: Situation) -> Iterator[Hint]:
    session, view = situation.session, situation.code
    stretch, tries = divmod(session.queries.count, QUERIES_BEFORE_KEY_SYMBOL)
    if not stretch or tries >= KEY_SYMBOL_TRIES or session.advice.has_said("key_symbol", str(stretch)):
        return
    query = situation.latest(Queried)
    asked = [query.target[0]] if query and query.target else query.files[:2] if query else []
    for path in list(dict.fromkeys([*asked, *session.files.in_window(session.now.window)]))[:NEARBY_FILES]:
        used = (edge.symbol for edge in view.uses_in(path) if edge.confidence == "resolved")
        for symbol in _unexamined(session, [*used, *view.key_symbols(path)]):
            is_new = symbol.qualified_name not in session.queries.shown
            if is_new and symbol.file_path not in session.advice.suggested and view.is_key(symbol):
                where = "in" if symbol.file_path == path else "used by"
                text = f"A key symbol {where} {plain(path)} that you have not seen: {_located([symbol])}."
                yield Hint(str(stretch), text, (symbol.file_path,))


def _unexamined(session: Session, symbols: Iterable[Symbol]) -> list[Symbol]:
    """Returns the symbols that the agent has not examined, production code first, then by rank."""
    left = [
        symbol
        for symbol in dict.fromkeys(symbols)
        if symbol.key
        and symbol.qualified_name not in session.queries.symbols
        and not session.files.has_seen(symbol.file_path, symbol.line)
    ]
    return sorted(left, key=lambda symbol: (symbol.is_test, -symbol.rank))


def _located(symbols: list[Symbol]) -> str:
    return ", ".join(f"{plain(symbol.local_name)} ({plain(symbol.file_path)}:{symbol.line})" for symbol in symbols)

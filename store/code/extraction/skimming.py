"""Lists the names that a file may define, for a fraction of the cost of its outline. Local names are among them."""

from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from store.code.contract.language import Language
from store.code.extraction.parsing import load_grammar, parse_source, text, unquoted
from store.code.extraction.queries import definition_patterns

_OPERATORS = ("as.call", "as.index", "as.base")
_NAMING = {f"@{capture}" for capture in ("name", "target", "stored", *_OPERATORS)}


def skim_names(language: Language, source: bytes) -> set[str]:
    """Returns texts that between them spell the name of each of the file's definitions."""
    root = parse_source(language, source).root_node
    captures = QueryCursor(_naming_query(language.grammar, language.queries)).captures(root)
    targets = (name for target in captures.get("target", ()) for name in _names_in(language, target))
    names = set(map(language.syntax.spelling or unquoted, [*captures.get("name", ()), *targets]))
    names.update(map(text, captures.get("stored", ())))
    names.update(f"${capture.removeprefix('as.')}" for capture in _OPERATORS if capture in captures)
    names.update(handler.name for handler in (language.handlers(source, root) if language.handlers else ()))
    return names


def _names_in(language: Language, target: Node) -> Iterator[Node]:
    pending = [target]
    for node in pending:
        if node.type in language.syntax.names:
            yield node
        elif pattern := language.syntax.patterns.get(node.type):
            pending += [part for part, _ in pattern(node)]


@cache
def _naming_query(grammar: str, files: tuple[str, ...]) -> Query:
    naming = (each for each in definition_patterns(files) if not _NAMING.isdisjoint(each))
    lasting = (each for each in naming if "@parameter" not in each or "@stored" in each)
    return Query(load_grammar(grammar), "\n".join(map(" ".join, lasting)))

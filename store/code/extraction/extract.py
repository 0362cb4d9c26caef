"""From source to facts. The source is UTF-8 with `\\n` line ends; broken source gives what could be read of it."""

from typing import TYPE_CHECKING

from tree_sitter import Node

from store.code.extraction.describing import list_definitions
from store.code.extraction.handlers import add_handlers
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import parse
from store.code.extraction.sites import find_matches
from store.code.model.graph import Definition
from store.code.model.languages import load_language

if TYPE_CHECKING:
    from store.code.model.facts import Facts


def extract(language: str, source: bytes) -> "Facts":
    from store.code.extraction.uses import gather_facts  # Hooks, which ask for definitions only, never load it.

    outline, marks = _outline(language, source, with_uses=True)
    return gather_facts(outline, marks, *list_definitions(outline))


def definitions(language: str, source: bytes) -> list[Definition]:
    """The same as `extract(...).definitions`, for a fraction of the work."""
    return list_definitions(_outline(language, source, with_uses=False)[0])[0]


def _outline(language: str, source: bytes, with_uses: bool) -> tuple[Outline, dict[str, list[Node]]]:
    rules, root = load_language(language), parse(language, source).root_node
    matches = find_matches(rules, root, with_uses)
    outline = Outline(rules, source, root, matches)
    add_handlers(outline, root)
    return outline, matches.marks

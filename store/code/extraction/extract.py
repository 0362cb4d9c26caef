"""Turns source into facts. The source is UTF-8 with `\\n` line ends; broken source gives what could be read of it."""

from tree_sitter import Node

from store.code.contract.language import Language
from store.code.contract.scopes import Declaration, Site
from store.code.extraction.describing import list_definitions
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import parse_source
from store.code.extraction.sites import find_matches
from store.code.model.facts import Facts
from store.code.model.graph import Definition


def extract_facts(language: Language, source: bytes, flows: list[tuple[int, int]] | None = None) -> Facts:
    from store.code.extraction.uses import gather_facts  # Hooks, which ask for definitions only, never load it.

    outline = outline_of(language, source, with_uses=True)
    return gather_facts(outline, *list_definitions(outline), flows)


def extract_definitions(language: Language, source: bytes) -> list[Definition]:
    """Returns the same as `extract_facts(...).definitions`, for a fraction of the work."""
    return list_definitions(outline_of(language, source, with_uses=False))[0]


def outline_of(language: Language, source: bytes, with_uses: bool) -> Outline:
    root = parse_source(language, source).root_node
    matches = find_matches(language, root, with_uses)
    outline = Outline(language, source, root, matches)
    _add_handlers(outline, root)
    return outline


def _add_handlers(outline: Outline, root: Node) -> None:
    """Adds a file's routes and endpoints to its outline. What a handler's source uses then counts as used by it."""
    finder = outline.language.handlers
    for handler in finder(outline.source, root) if finder else ():
        function = outline.by_node.get(handler.runs.id) if handler.runs else None
        if handler.kind == "method":
            if function:
                function.listed = function.name_node is not None
            continue
        if function and handler.kind == "endpoint":  # It is the function itself, which has parameters.
            declaration = function
            declaration.site.parts["extent"] = [handler.node]
        else:
            declaration = Declaration(handler.kind, handler.name, Site(handler.kind, handler.node, {}), outline.root)
            outline.declarations.append(declaration)
        declaration.name, declaration.name_node, declaration.listed = handler.name, handler.name_node, True
        declaration.handler = handler

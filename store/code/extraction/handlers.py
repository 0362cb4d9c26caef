"""Adds a file's routes and endpoints to its outline. What a handler's source uses then counts as used by it."""

from tree_sitter import Node

from store.code.contract.scopes import Declaration
from store.code.extraction.outline import Outline
from store.code.extraction.sites import Site


def add_handlers(outline: Outline, root: Node) -> None:
    finder = outline.language.handlers
    for handler in finder(outline.source, root) if finder else ():
        function = outline.by_node.get(handler.runs.id) if handler.runs else None
        if function and handler.kind == "endpoint":  # It is the function itself, which has parameters.
            declaration = function
            declaration.site.parts["extent"] = [handler.node]
        else:
            declaration = Declaration(handler.kind, handler.name, Site(handler.kind, handler.node, {}), outline.root)
            outline.declarations.append(declaration)
        declaration.name, declaration.name_node, declaration.listed = handler.name, handler.name_node, True
        declaration.handler = handler

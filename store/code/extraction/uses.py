"""Finds a file's imports, bases, calls and references, and completes its facts."""

from tree_sitter import Node

from store.code.extraction.entities import finish_entities
from store.code.extraction.expressions import Builder
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import child, text
from store.code.extraction.scopes import Declaration, Nest
from store.code.facts import ADDED_BASE, OPAQUE, Facts, Use
from store.code.model import Arguments, Definition, EdgeKind

_NO_ARGUMENTS = Arguments(0)


def gather_facts(
    outline: Outline, marks: dict[str, list[Node]], definitions: list[Definition], sources: Nest[int]
) -> Facts:
    builder = Builder(outline)
    for node in marks["return"]:
        builder.names.scopes.at(node.start_byte - 1).declaration.returns.append(node)
    for node in marks["yield"]:
        builder.names.scopes.at(node.start_byte - 1).declaration.yields.append(node)
    for node in marks["base"]:
        builder.names.scopes.at(node.start_byte).declaration.bases.append(node)
    builder.declared(outline.module)
    for declaration in outline.declarations:
        if declaration.listed:
            builder.declared(declaration)
    finder = _Finder(builder, sources, marks["ignore"])
    finder.imports()
    finder.bases()
    for node in marks["call"]:
        finder.call(node)
    finder.references(marks["reference"])
    uses = sorted(finder.uses, key=lambda use: use.line)
    entities = finish_entities(builder)
    packages = dict.fromkeys(map(outline.spelling, marks["package"]))
    return Facts(definitions, entities, builder.expressions, uses, tuple(packages))


class _Finder:
    def __init__(self, builder: Builder, sources: Nest[int], ignored: list[Node]) -> None:
        self.uses: dict[Use, None] = {}
        self._builder = builder
        self._syntax = builder.syntax
        self._sources = sources
        self._taken = {node.id for node in ignored}  # Nodes that are part of another use.

    def imports(self) -> None:
        for site in self._builder.outline.imports:
            node = site.part("name") or site.part("alias") or site.node
            self._add("imports", node, self._builder.names.imported(site))
            self._taken.update(part.id for parts in site.parts.values() for part in parts)

    def bases(self) -> None:
        builder = self._builder
        for declaration in builder.outline.declarations:
            if declaration.name == ADDED_BASE:
                self._added_base(declaration)
            for node in declaration.bases:
                base = builder.expressions[builder.type(node)]
                if base[0] == "instance" and declaration.listed:
                    self.uses[Use(declaration.position, "inherits", node.start_point[0] + 1, base[2])] = None
                    self._taken.update(
                        (
                            node.id,
                            *(each.id for each in node.named_children[:1] if node.type not in self._syntax.members),
                        )
                    )

    def _added_base(self, declaration: Declaration) -> None:
        node = declaration.site.parts["type"][0]
        base = self._builder.expressions[self._builder.type(node)]
        if base[0] == "instance":
            source = max(0, declaration.owner.position) if declaration.owner else 0
            self.uses[Use(source, "inherits", node.start_point[0] + 1, base[2])] = None
            self._taken.add(node.id)

    def call(self, node: Node) -> None:
        builder = self._builder
        call = self._syntax.calls[node.type]
        if target := child(node, call.callee) or (node if call.read else None):
            self._taken.add(target.id)
            callee = builder.callee(node, call)
            if callee > OPAQUE:
                self._add("calls", self._name_in(target), callee, self._shape(builder.arguments(node, call)))

    def references(self, nodes: list[Node]) -> None:
        builder, taken, names = self._builder, self._taken, self._syntax.names
        binders, is_local = builder.outline.binders, builder.names.is_local
        for node in nodes:
            if node.id in taken:
                continue
            if node.type not in names:
                name = self._name_in(node)
                taken.add(name.id)
                if name.start_byte not in binders:
                    self._add("references", name, builder.value(node))
            elif (start := node.start_byte) not in binders and not is_local(text(node), start):
                self._add("references", node, builder.value(node))

    def _add(self, kind: EdgeKind, node: Node, expression: int, arguments: Arguments | None = None) -> None:
        if expression > OPAQUE:
            source = self._sources.at(node.start_byte)
            self.uses[Use(source, kind, node.start_point[0] + 1, expression, arguments)] = None

    def _name_in(self, node: Node) -> Node:
        """A use is on the line of its last name, however long the chain before it."""
        fields = self._syntax.members.get(node.type)
        return (fields and child(node, fields[1])) or node

    def _shape(self, arguments: list[Node]) -> Arguments:
        if not arguments:
            return _NO_ARGUMENTS
        positional, keywords, spread = 0, [], False
        for argument in arguments:
            fields = self._syntax.keywords.get(argument.type)
            if fields and (name := child(argument, fields[0])):
                keywords.append(text(name))
            elif argument.type in self._syntax.spreads:
                spread = True
            else:
                positional += 1
        return Arguments(positional, tuple(keywords), spread)

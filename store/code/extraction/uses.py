"""Finds a file's imports, bases, calls and references, and completes its facts."""

from operator import itemgetter
from sys import intern

from tree_sitter import Node

from store.code.contract.scopes import Declaration, Handler, RangeIndex
from store.code.extraction.entities import finish_entities
from store.code.extraction.expressions import ExpressionBuilder
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import child, text
from store.code.extraction.passing import Passing
from store.code.extraction.readers import implied_call
from store.code.model.facts import ADDED_BASE, OPAQUE, Facts, Use, Uses
from store.code.model.graph import Arguments, Definition, EdgeKind

_PLAIN_ARGUMENTS = tuple(map(Arguments, range(8)))  # Made once, for speed.


def gather_facts(
    outline: Outline,
    definitions: list[Definition],
    sources: RangeIndex[int],
    flows: list[tuple[int, int]] | None = None,
) -> Facts:
    """Reads a file's facts. If `flows` is given, it gains those of `Syntax.flows`."""
    marks = outline.marks
    builder = ExpressionBuilder(outline)
    for node in marks["return"]:
        builder.names.scopes.at(node.start_byte - 1).declaration.returns.append(node)
    for node in marks["yield"]:
        builder.names.scopes.at(node.start_byte - 1).declaration.yields.append(node)
    for node in marks["base"]:
        builder.names.scopes.at(node.start_byte).declaration.bases.append(node)
    for node in marks["mixin"]:
        builder.names.scopes.at(node.start_byte).declaration.bases.insert(0, node)
    builder.declared(outline.module)
    for declaration in outline.declarations:
        declaration.bases += declaration.site.parts.get("extends", ())
        if declaration.listed or declaration.bases:
            builder.declared(declaration)
    finder = _Finder(builder, sources, marks["ignore"])
    finder.imports()
    finder.bases()
    finder.by_string()
    passing = Passing(builder)
    finder.calls(marks["call"], passing)
    finder.implied(marks["implied"])
    finder.references(_outside(marks["reference"], marks["silent"]))
    passing.record()
    uses = Uses.of(sorted(finder.uses, key=itemgetter(Use._fields.index("line"))))
    if flows is not None and builder.syntax.flows:
        flows += {pair for pair in builder.syntax.flows(builder, outline.module.site.node) if min(pair) > OPAQUE}
    entities = finish_entities(builder)
    del builder.names  # It refers back to the builder.
    outline.release()
    return Facts(definitions, entities, builder.expressions, uses, definitions[0].packages)


def _outside(nodes: list[Node], ranges: list[Node]) -> list[Node]:
    inside = RangeIndex(False, [(*each.byte_range, True) for each in ranges])
    return [node for node in nodes if not inside.at(node.start_byte)] if ranges else nodes


class _Finder:
    def __init__(self, builder: ExpressionBuilder, sources: RangeIndex[int], ignored: list[Node]) -> None:
        self.uses: dict[tuple[int, EdgeKind, int, int, Arguments | None], None] = {}
        self._builder = builder
        self._syntax = builder.syntax
        self._sources = sources
        self._taken = {node.id for node in ignored}  # Nodes that are part of another use.
        self._covered: dict[int, int] = {}  # The same, by the first and last bytes of dotted names.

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
                    self._taken.add(node.id)
                    if node.type not in self._syntax.members:  # The name comes before the type arguments.
                        self._taken.update(each.id for each in node.named_children[:1])

    def by_string(self) -> None:
        builder, outline = self._builder, self._builder.outline
        for route in (each for each in outline.declarations if each.kind == "route"):
            if route.handler:
                self._route(route.position, route.handler)
        read = builder.language.library_uses
        for kind, node, expression in read(builder, outline.source) if read else ():
            self._add(kind, node, expression)
        finder = builder.language.string_calls
        for node, name, family in finder(outline.source, outline.module.site.node) if finder else ():
            self._add("calls", node, builder.add("endpoint", f"{family} {name}"))

    def _route(self, position: int, route: Handler) -> None:
        """Links a route to its handler. Several routes may share their source, so the position is given."""
        builder, runs, node = self._builder, route.runs, route.name_node
        if runs and (function := builder.outline.by_node.get(runs.id)):
            callee = builder.declared(function)
        elif route.callee:
            callee, node = route.callee(builder), runs or node
        elif runs and (runs.type in self._syntax.names or runs.type in self._syntax.members):
            callee, node = builder.value(runs), self._name_in(runs)
        else:
            return
        if callee > OPAQUE:
            self.uses[position, "calls", node.start_point[0] + 1, callee, None] = None
            self._taken.update((node.id, (runs or node).id))

    def _added_base(self, declaration: Declaration) -> None:
        node = declaration.site.parts["type"][0]
        base = self._builder.expressions[self._builder.type(node)]
        if base[0] == "instance":
            source = max(0, declaration.owner.position) if declaration.owner else 0
            self.uses[Use(source, "inherits", node.start_point[0] + 1, base[2])] = None
            self._taken.add(node.id)

    def calls(self, nodes: list[Node], passing: Passing) -> None:
        builder, table, implying = self._builder, self._syntax.calls, self._syntax.implying_functions
        longest = max(map(len, implying or ()), default=0)
        for node in nodes:
            call = table[node.type]
            if target := child(node, call.callee) or (node if call.read else None):
                arguments = builder.arguments(node, call)
                shape = self._shape(arguments)
                start, end = target.byte_range
                if arguments:
                    passing.note(node, start, end, arguments)
                    if end - start <= longest and (names := implying.get(target.text or b"")):
                        self._through_builtin(target, arguments[0], names)
                if not self._dotted(target, start, end, "calls", shape):
                    self._taken.add(target.id)
                    self._add("calls", self._name_in(target), builder.callee(node, call), shape)

    def implied(self, nodes: list[Node]) -> None:
        builder, table = self._builder, self._syntax.implied
        for node in nodes:
            for call in table[node.type](builder, node):
                self._add("calls", node, call)

    def _through_builtin(self, function: Node, argument: Node, names: tuple[str, ...]) -> None:
        builder = self._builder
        if builder.expressions[builder.value(function)][0] == "free":
            self._add("calls", function, implied_call(builder, builder.value(argument), *names))

    def references(self, nodes: list[Node]) -> None:
        builder, taken, covered, names = self._builder, self._taken, self._covered, self._syntax.names
        binders, is_local = builder.outline.binders, builder.names.is_local
        for node in nodes:
            start, end = node.byte_range
            if covered.get(start, 0) >= end or node.id in taken or self._dotted(node, start, end, "references", None):
                if builder.language.shared_names:  # Their queries take the name of a member for a reference too.
                    taken.add(self._name_in(node).id)
                continue
            if node.type not in names:
                name = self._name_in(node)
                taken.add(name.id)
                if name.start_byte not in binders:
                    self._add("references", name, builder.value(node))
            elif start not in binders and not is_local(text(node), start):
                self._add("references", node, builder.value(node))

    def _dotted(self, node: Node, start: int, end: int, kind: EdgeKind, arguments: Arguments | None) -> bool:
        """Takes a plain `a.b.c` and all its parts straight from the text. Most uses are such, and nodes are slow."""
        builder = self._builder
        spelled = builder.spelled(start, end)
        if not spelled:
            return False
        self._covered[start] = end
        last = end - len(spelled[-1])
        self._covered[last] = end
        count = len(spelled) - (last in builder.outline.binders)
        is_called = kind == "calls"
        value, is_local = builder.names.meaning(spelled[0], start, is_called or count > 1) if count else (0, True)
        if is_local and count < 2 and not is_called:
            return True
        source, line, uses = self._sources.at(start), node.start_point[0] + 1, self.uses
        for name in spelled[1:count]:
            if value > OPAQUE and not is_local:
                uses[source, "references", line, value, None] = None
            value, is_local = builder.member(value, name), False
        if value > OPAQUE:
            uses[source, kind, line, value, arguments] = None
        return True

    def _add(self, kind: EdgeKind, node: Node, expression: int, arguments: Arguments | None = None) -> None:
        if expression > OPAQUE:
            self.uses[self._sources.at(node.start_byte), kind, node.start_point[0] + 1, expression, arguments] = None

    def _name_in(self, node: Node) -> Node:
        """Returns the node whose line a use is on.

        A use is on the line of its last name, however long the chain before it.
        """
        fields = self._syntax.members.get(node.type)
        return (fields and child(node, fields[1])) or node

    def _shape(self, arguments: list[Node]) -> Arguments:
        named, spreads = self._syntax.keywords, self._syntax.spreads
        positional, keywords, spread = 0, [], False
        for argument in arguments:
            kind = argument.type
            if kind in named and (name := child(argument, named[kind][0])):
                keywords.append(intern(text(name)))
            elif kind in spreads:
                spread = True
            else:
                positional += 1
        if keywords or spread or positional >= len(_PLAIN_ARGUMENTS):
            return Arguments(positional, tuple(keywords), spread)
        return _PLAIN_ARGUMENTS[positional]

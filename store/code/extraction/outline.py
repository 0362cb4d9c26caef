"""Arranges a file's sites into scopes and declarations. It reads no expression, so hooks can afford it."""

from collections.abc import Callable, Iterator
from sys import intern

from tree_sitter import Node

from store.code.contract.language import Language
from store.code.contract.scopes import HOISTED, Binding, Declaration, RangeIndex, Scope, ScopeKind, Site, Step
from store.code.extraction.comments import Comments
from store.code.extraction.parsing import text, unquoted
from store.code.extraction.sites import Matches

TRAITS = frozenset(
    {
        "static",
        "exported",
        "private",
        "signature",
        "setter",
        "constructor",
        "async",
        "unbound",
        "rebinds",
        "property",
        "local_only",
        "partial",
        "subclass",
    }
)
"""Parts that only say something about their site."""

TYPE_KINDS = frozenset({"class", "interface", "enum", "type"})
FUNCTION_KINDS = frozenset({"function", "method", "property"})

_MAX_NESTING = 100  # Scopes below this depth are merged into their parent, which keeps look-ups and keys short.


class Outline:
    def __init__(self, language: Language, source: bytes, root: Node, matches: Matches) -> None:
        self.language = language
        self.spelling = language.syntax.spelling or unquoted
        self.source = source
        self.comments = Comments(source, matches.marks["comment"])
        self.marks = matches.marks
        self.quoted_types = {node.id for node in matches.marks["quoted"]}
        sites = matches.sites
        self._exporting = RangeIndex(False, [(*node.byte_range, True) for node in matches.marks["exporting"]])
        site = Site("definition.module", root, {})
        self.module = Declaration("module", "", site, None)
        self.root = self.module.scope = Scope("module", site, None, self.module)
        self.root.start, self.root.end = 0, root.end_byte + 1
        self.module.members = self.root.names
        self.scopes: list[Scope] = []
        self.declarations: list[Declaration] = []
        self.by_node: dict[int, Declaration] = {}
        self.binders: set[int] = set()  # Where names start that introduce something rather than use it.
        self.imports: list[Site] = []
        self.exports: list[Site] = []
        self.narrowings: list[Site] = []
        self._deferred: list[tuple[Site, Scope]] = []
        self._named = {name.start_byte for site in sites if site.role[0] == "d" for name in site.parts.get("name", ())}
        self._arrange(sites)

    def specifier(self, node: Node) -> str:
        return unquoted(node) if "string" in node.type else self.spelling(node)

    def unpack(self, target: Node) -> Iterator[tuple[Node, tuple[Step, ...]]]:
        """Yields the names in a pattern, each with the steps that lead to its value."""
        syntax = self.language.syntax
        pending: list[tuple[Node, tuple[Step, ...]]] = [(target, ())]
        while pending:
            node, steps = pending.pop()
            if node.type in syntax.names:
                self.binders.add(node.start_byte)
                yield node, steps
            elif (pattern := syntax.patterns.get(node.type)) and len(steps) < _MAX_NESTING:
                pending += [(part, (*steps, step)) for part, step in pattern(node)][::-1]

    def release(self) -> None:
        """Unties the cycles among its records. Left to the collector, they cost a sixth of extraction."""
        for scope in (self.root, *self.scopes):
            scope.names.clear()
            scope.generics.clear()
        for declaration in (self.module, *self.declarations):
            declaration.scope = None
            declaration.members.clear()

    def _arrange(self, sites: list[Site]) -> None:
        handlers: dict[str, Callable[[Site, Scope], Scope | None]] = {
            "block": self._block, "variable": self._variable, "local": self._local, "parameter": self._parameter,
            "definition.module": lambda site, _: self.module.site.parts.update(site.parts),
            "generic": self._generic, "import": self._import, "field": self._defer, "assignment": self._defer,
            "export": lambda site, _: self.exports.append(site), "narrow": lambda site, _: self.narrowings.append(site),
        }  # fmt: skip
        stack = [self.root]
        for site in (each for each in sites if each.role != "detail"):  # A detail of a node that has no role.
            while stack[-1].end <= site.start:
                stack.pop()
            inner = handlers.get(site.role, self._declare)(site, stack[-1])
            if inner and len(stack) < _MAX_NESTING:
                stack.append(inner)
                self.scopes.append(inner)
        for declaration in self.declarations:
            if "owner" in declaration.site.parts:
                self._attach(declaration)
        for site, scope in self._deferred:
            (self._field if site.role == "field" else self._assignment)(site, scope)

    def _defer(self, site: Site, scope: Scope) -> None:
        self._deferred.append((site, scope))

    def _block(self, site: Site, scope: Scope) -> Scope | None:
        is_body = scope.kind != "block" and scope.body == site.start and scope.parent
        return None if is_body else Scope("block", site, scope, scope.declaration)

    def _declare(self, site: Site, home: Scope) -> Scope:
        name_node = site.part("name")
        kind = intern(site.role.rpartition(".")[2])
        declaration = self._new(kind, site, home, name_node)
        self.by_node[site.node.id] = declaration
        if site.role == "function" or ("unbound" in declaration.traits and _in_callback(home)):
            declaration.listed = False
        if home.kind == "class" and site.role != "function" and "unbound" not in declaration.traits:
            declaration.owner = home.declaration
        if kind == "function" and (declaration.owner or "owner" in site.parts):
            declaration.kind = "method"
        if "property" in declaration.traits:
            declaration.kind = "property"
        scope = declaration.scope = Scope(_scope_kind(kind), site, home, declaration)
        for name_of_generic in sorted(site.parts.get("generics", ()), key=lambda node: node.start_byte):
            self._generic(Site("generic", name_of_generic, {"name": [name_of_generic]}), scope)
        if scope.kind != "function":
            declaration.members = scope.names
        if operator := next((name for name in ("call", "index", "base") if f"as.{name}" in site.parts), None):
            declaration.name = f"${operator}"
            if "owner" not in site.parts:
                home.bind(declaration.name, Binding(site, HOISTED, (), declaration))
        elif name_node and not ({"unbound", "setter"} & declaration.traits or "owner" in site.parts):
            start = HOISTED if self.language.hoists else site.end
            visible_in = scope if site.role == "function" else home
            name = self.language.constructors[0] if "constructor" in declaration.traits else declaration.name
            visible_in.bind(name, Binding(site, start, (), declaration))
            if "writable" in site.parts:
                visible_in.bind(f"{name}=", Binding(site, start, (), declaration))
        return scope

    def _new(self, kind: str, site: Site, home: Scope, name_node: Node | None) -> Declaration:
        declaration = Declaration(kind, intern(self.spelling(name_node)) if name_node else "", site, home, name_node)
        if owner := site.part("owner"):
            declaration.owner_name = self.spelling(owner)
            if owner == name_node:
                declaration.owner_name, _, declaration.name = declaration.name.rpartition(".")
        if name_node:
            self.binders.add(name_node.start_byte)
        declaration.traits.update(TRAITS.intersection(site.parts))
        if (access := site.part("access")) and access.text == b"private":
            declaration.traits.add("private")
        if home.kind == "namespace" or (home.kind == "module" and self._exporting.at(site.start)):
            declaration.traits.add("exported")
        if "decorator" in site.parts:
            nodes = sorted(site.parts["decorator"], key=lambda node: node.start_byte)
            declaration.decorators = tuple(text(node).partition("(")[0].strip("@#[] \n") for node in nodes)
            table = self.language.syntax.decorators
            lasts = (name.rpartition(".")[2] for name in declaration.decorators)
            declaration.traits.update(table[last] for last in lasts if last in table)
        self.declarations.append(declaration)
        return declaration

    def _attach(self, method: Declaration) -> None:
        """Attaches a method to its type.

        A method declared outside its type joins it, or waits in the module as `Type.method` if that is elsewhere.
        """
        owner_name = method.owner_name
        binding = Binding(method.site, HOISTED, (), method)
        scopes = list(method.home.outwards()) if method.home else []
        named = (scope.names.get(owner_name, []) for scope in scopes)
        # An outline for a hook is made without imports, and must give the same keys.
        found = next((bindings for bindings in named if any(each.site.role != "import" for each in bindings)), [])
        method.owner = next((each.declaration for each in found if each.declaration), None)
        if method.owner:
            if self.language.argument_lookup and method.name == method.owner.name:
                method.traits.add("constructor")
            name = self.language.constructors[0] if "constructor" in method.traits else method.name
            method.owner.members.setdefault(name, []).append(binding)
        else:
            home = next((scope for scope in scopes if scope.kind in ("namespace", "class")), self.root)
            (home if self.language.shared_names else self.root).bind(f"{owner_name}.{method.name}", binding)

    def _variable(self, site: Site, scope: Scope) -> None:
        if "hoisted" in site.parts:
            scope = next(each for each in scope.outwards() if each.kind != "block")
        if "in_types" in site.parts and scope.kind != "class":
            self.binders.update(node.start_byte for node in site.parts["target"])
            return None
        if scope.kind in ("function", "block"):
            return self._local(site, scope)
        for node, steps in self._targets(site):
            self._member(scope.declaration, node, Binding(site, site.end, steps))
        return None

    def _member(self, owner: Declaration, name_node: Node, binding: Binding) -> None:
        """Adds an assignment to a variable of a module or a type.

        All assignments to one name make one variable, and none replaces a function or a class.
        """
        known = owner.members.setdefault(intern(self.spelling(name_node)), [])
        variable = next((each.declaration for each in known if each.declaration and not each.declaration.scope), None)
        if variable is None:
            taken = any(each.declaration and each.declaration.kind not in ("interface", "type") for each in known)
            if taken and not self.language.separate_methods:
                return
            is_field = owner.kind in TYPE_KINDS or binding.site.role == "field"
            variable = self._new("field" if is_field else "variable", binding.site, owner.scope or self.root, name_node)
            variable.owner = owner if is_field else None
            known.append(Binding(binding.site, HOISTED if self.language.hoists else binding.start, (), variable))
        variable.bindings.append(binding)
        if "in_types" in binding.site.parts:
            self.by_node[binding.site.node.id] = variable

    def _local(self, site: Site, scope: Scope) -> None:
        start = HOISTED if "hoisted" in site.parts and site.role == "local" else site.end
        if body := site.part("body"):
            start = body.start_byte
        for node, steps in self._targets(site):
            scope.bind(self.spelling(node), Binding(site, start, steps))

    def _targets(self, site: Site) -> Iterator[tuple[Node, tuple[Step, ...]]]:
        for target in site.parts.get("target", ()):
            if (start := target.start_byte) in self._named:
                continue
            if target.type in self.language.syntax.names:  # As nearly all are.
                self.binders.add(start)
                yield target, ()
            else:
                yield from self.unpack(target)

    def _assignment(self, site: Site, scope: Scope) -> None:
        for node, steps in self._targets(site):
            self.binders.discard(node.start_byte)
            name = text(node)
            known = next((each.names[name] for each in scope.outwards() if name in each.names), None)
            if known:
                variable = known[0].declaration
                bindings = variable.bindings if variable else known
                bindings.append(Binding(site, site.end, steps))
                bindings.sort(key=lambda binding: binding.start)

    def _field(self, site: Site, scope: Scope) -> None:
        """Records `self.name = value` in a method as a field of its type."""
        receiver = site.part("receiver")
        method = method_around(scope, text(receiver) if receiver and self.language.explicit_receiver else "")
        if method and (owner := type_of_receiver(method)):
            self._member(owner, site.parts["name"][0], Binding(site, site.end))

    def _parameter(self, site: Site, scope: Scope) -> None:
        function = scope.declaration
        if scope.kind != "function":
            return
        is_first = not function.parameters and not function.receiver and "rest" not in site.parts
        takes_receiver = self.language.explicit_receiver and function.owner and "static" not in function.traits
        if "receiver" in site.parts or (is_first and takes_receiver):
            function.receiver = site
        else:
            function.parameters.append(site)
        for node, steps in self._targets(site):
            scope.bind(text(node), Binding(site, scope.body, steps))
            if "stored" in site.parts and function.owner:
                self._member(function.owner, node, Binding(site, scope.body, steps))

    def _generic(self, site: Site, scope: Scope) -> None:
        name = site.parts["name"][0]
        self.binders.add(name.start_byte)
        scope.generics[text(name)] = Declaration("typevar", text(name), site, scope)

    def _import(self, site: Site, scope: Scope) -> None:
        self.imports.append(site)
        alias = site.part("alias") or site.part("name")
        if "exported" in site.parts and self.language.explicit_exports:
            self.exports.append(site)
        elif alias and "wildcard" not in site.parts:
            scope.bind(
                self.spelling(alias).rpartition(".")[2], Binding(site, HOISTED if self.language.hoists else site.end)
            )


def method_around(scope: Scope, receiver: str = "") -> Declaration | None:
    """Finds the method or class that gives `this` its meaning here, or else the method whose receiver has this name."""
    for each in scope.outwards():
        declaration = each.declaration
        if receiver:
            if receiver in each.names:
                return declaration if each.names[receiver][0].site is declaration.receiver else None
        elif each.kind == "class" or (
            each.kind == "function" and (declaration.owner or "rebinds" in declaration.traits)
        ):
            return declaration
    return None


def type_of_receiver(method: Declaration) -> Declaration | None:
    """Returns the type that a method's receiver has.

    A function with methods attached to it is a constructor, and so its own type.
    """
    if method.kind in TYPE_KINDS:
        return method
    return method.owner or (method if method.members else None)


def _scope_kind(kind: str) -> ScopeKind:
    return "function" if kind in FUNCTION_KINDS else "namespace" if kind == "namespace" else "class"


def _in_callback(scope: Scope) -> bool:
    return scope.declaration.kind == "function" and not scope.declaration.listed

"""Says what a name means at a position: which bindings reach it, and what each of them holds."""

from collections.abc import Iterable
from functools import reduce

from tree_sitter import Node

from store.code.contract.language import Builder, Narrowing
from store.code.contract.scopes import HOISTED, Binding, Declaration, RangeIndex, Scope, Site
from store.code.extraction.outline import TYPE_KINDS, method_around, type_of_receiver
from store.code.extraction.parsing import text, unquoted
from store.code.model.facts import OPAQUE, UNKNOWN, Operation

_MAX_BINDINGS = 8  # Assignments further back than this seldom still matter, and each costs a climb up the tree.


class Names:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._language = builder.language
        self._infers_locals = bool(self._language.inference and self._language.inference.any_receiver)
        outline = builder.outline
        self.scopes = RangeIndex(outline.root, [(scope.start, scope.end, scope) for scope in outline.scopes])
        self._receivers: dict[Declaration, int] = {}
        self._surroundings: dict[Scope, list[int]] = {}
        self._regions: dict[Site, tuple[int, int]] = {}
        self._narrowings: dict[str, list[Narrowing]] = {}
        for site in outline.narrowings:
            for each in self._read_narrowings(site):
                self._narrowings.setdefault(each.subject, []).append(each)
        self._narrowed_members = tuple(subject for subject in self._narrowings if "." in subject)
        self._fixed: dict[str, tuple[int, bool]] = {}  # The names that mean the same throughout the file.
        self._fixed_types: dict[str, int] = {}
        self._owners: dict[Declaration, int] = {}
        self._varying = {name for name, bindings in outline.root.names.items() if len(bindings) > 1}
        for scope in outline.scopes:
            self._varying.update(scope.names, scope.generics)

    def look_up(self, name: str, position: int) -> int:
        return self.meaning(name, position, even_if_local=True)[0]

    def is_local(self, name: str, position: int) -> bool:
        return self.meaning(name, position, even_if_local=False)[1]

    def meaning(self, name: str, position: int, even_if_local: bool) -> tuple[int, bool]:
        """Returns a name's expression, and whether it is a local variable. One that nobody asks about is never read."""
        if known := self._fixed.get(name):
            return known
        found = self.find(name, position, self.scopes.at(position))
        if isinstance(found, list):
            first = found[0]
            is_local = not (first.declaration or first.site.role == "import" or "imported" in first.site.parts)
            if is_local and not even_if_local:
                return UNKNOWN, True
            value = self.held(first) if len(found) == 1 else self._builder.union(map(self.held, found))
        else:
            value, is_local = (self._builder.declared(found), True) if found else (self.free(name, position), False)
        if name in self._narrowings:
            return self._narrow(name, position, value), is_local
        if value and name not in self._varying and not self._language.implicit_receiver:
            self._fixed[name] = value, is_local
        return value, is_local

    def may_be_narrowed(self, dotted: str) -> bool:
        return dotted.startswith(self._narrowed_members)

    def free(self, name: str, position: int, operation: Operation = "free") -> int:
        """Looks up a name that local bindings do not hide. A type's bases are not looked for among its own members."""
        scopes = self.scopes.at(position).outwards() if self._language.implicit_receiver else ()
        around = (each for each in scopes if not _is_in_base(each, position))
        enclosing = self._with_qualifiers(around) if self._language.argument_lookup else map(self._enclosing, around)
        receivers = list(dict.fromkeys(filter(None, enclosing)))
        if operation == "free" and "this" in self._narrowings and (cast := self._narrow("this", position, UNKNOWN)):
            receivers.insert(0, cast)
        return self._builder.add(operation, name, *receivers)

    def type_named(self, name: str, position: int) -> int:
        """Looks up a type or a module, which variables and functions do not hide."""
        found = self._fixed_types.get(name) or self._type_named(name, position)
        if name not in self._varying and not self._language.implicit_receiver:
            self._fixed_types[name] = found
        return found

    def _type_named(self, name: str, position: int) -> int:
        for scope in self.scopes.at(position).outwards():
            is_visible = name in scope.names and (scope.kind != "class" or self._language.implicit_receiver)
            if is_visible and (types := [each for each in scope.names[name] if _may_be_type(each)]):
                if types[0].declaration and types[0].declaration.kind == "namespace":
                    types = types[:1]
                return self._builder.union(map(self.held, types))
            if name in scope.generics:
                return self._builder.declared(scope.generics[name])
        return self.free(name, position, "free_type")

    def follow(self, dotted: str, position: int) -> int:
        """Looks up a qualified name that begins with a type or a module."""
        first, *rest = dotted.split(".")
        return reduce(self._builder.member, rest, self.type_named(first, position))

    def find(self, name: str, position: int, innermost: Scope) -> list[Binding] | Declaration | None:
        """Finds the bindings that may hold here, or the type parameter of this name."""
        scope: Scope | None = innermost
        deferred = False  # Inside a function's body, which runs when the scopes around it are complete.
        later = None
        while scope:
            bindings = scope.names.get(name)
            if bindings and self._language.implicit_receiver and _yields_to_members(scope, bindings[0]):
                return None
            if bindings and (scope.kind != "class" or not (deferred or self._language.hoists)):
                if deferred:
                    return self.reaching(bindings, scope.end - 1 if scope.kind == "module" else None)
                if bindings[0].start <= position:
                    return self.reaching(bindings, position)
                if position >= scope.body and scope.kind != "class" and not self._language.binds_in_order:
                    later = later or bindings
            if name in scope.generics:
                return scope.generics[name]
            deferred = deferred or (scope.kind == "function" and position >= scope.body)
            scope = scope.parent
        return later

    def reaching(self, bindings: list[Binding], position: int | None) -> list[Binding]:
        """Finds the last assignment before a position, and earlier ones while it may have been skipped."""
        if len(bindings) == 1:
            return bindings
        if declared := [each for each in bindings if each.declaration or each.site.role == "import"]:
            if self._language.shared_names:  # Here a signature is only a forward declaration.
                return [each for each in declared if not each.declaration or each.declaration.listed] or declared
            if bindings[0].start == HOISTED:
                return _without_implementation(declared)
            if any(each.declaration and "signature" in each.declaration.traits for each in declared):
                return _without_implementation(declared)
        elif typed := [each for each in bindings if "type" in each.site.parts and each.site.role == "variable"]:
            return [each for each in typed if position is None or each.start <= position][-1:] or typed[:1]
        found = []
        for binding in reversed(bindings):
            if position is None or binding.start <= position:
                found.append(binding)
                start, end = self._region(binding.site)
                if len(found) == _MAX_BINDINGS or (position is not None and start <= position <= end):
                    break
        first = bindings[0]
        if first not in found and first.site.role == "parameter" and "type" in first.site.parts:
            found.append(first)
        return found[::-1] or bindings[:1]

    def held(self, binding: Binding) -> int:
        if binding.expression is None:
            binding.expression = UNKNOWN  # What an assignment that mentions itself sees.
            builder = self._builder
            value = builder.declared(binding.declaration) if binding.declaration else self.given(binding.site)
            for step in binding.steps:
                if callable(step):
                    value = step(builder, value)
                elif step != "":
                    value = builder.wrap("element" if isinstance(step, int) else "member", step, value)
            binding.expression = value
        return binding.expression

    def given(self, site: Site) -> int:
        """Returns the value that a site gives to its target."""
        builder, parts = self._builder, site.parts
        if site.role == "import":
            return self.imported(site, whole="root" not in parts)
        if site.role == "parameter":
            return self._parameter(site)
        if "type" in parts and parts["type"][0].text not in builder.syntax.inferred:
            declared = builder.type(parts["type"][0])
            if declared != UNKNOWN or self._language.hoists:
                return declared
        for step in ("item", "enter"):
            if step in parts:
                return builder.wrap("step", step, builder.value(parts[step][0]))
        value = builder.documented(site) or builder.value(site.part("value"))
        return value or (self.untyped(site) if self._infers_locals and site.role == "local" else UNKNOWN)

    def imported(self, site: Site, whole: bool = True) -> int:
        builder = self._builder
        if builder.syntax.imported:
            return builder.syntax.imported(builder, site)
        module = builder.add("import", builder.outline.specifier(site.parts["module" if whole else "root"][0]))
        if "default" in site.parts:
            return builder.member(module, "default")
        name = site.part("name")
        return builder.member(module, unquoted(name)) if name else module

    def this(self, position: int) -> int:
        method = method_around(self.scopes.at(position))
        return self.receiver_of(method) if method else UNKNOWN

    def receiver_of(self, method: Declaration) -> int:
        builder = self._builder
        annotation = method.receiver and method.receiver.part("type")
        if annotation and not self._language.explicit_receiver:
            return builder.type(annotation)
        instance = builder.wrap("self", "", self.owner_of(method))
        is_on_class = "on_class" in method.traits or "static" in method.traits
        return builder.wrap("class_of", "", instance) if is_on_class else instance

    def owner_of(self, method: Declaration) -> int:
        if not self._owners.get(method):
            owner, specialised = self._plain_owner(method), self._language.syntax.owner
            self._owners[method] = specialised(self._builder, method, owner) if specialised else owner
        return self._owners[method]

    def _plain_owner(self, method: Declaration) -> int:
        builder = self._builder
        if owner := type_of_receiver(method):
            return builder.declared(owner)
        if method.owner_name and self._language.shared_names:
            return self.follow(method.owner_name, method.site.start - 1)
        return builder.value(method.site.part("owner") or method.site.part("holder"))

    def narrowed(self, node: Node, value: int) -> int:
        if self._narrowings and (subject := text(node)) in self._narrowings:
            return self._narrow(subject, node.start_byte, value)
        return value

    def _narrow(self, subject: str, position: int, value: int) -> int:
        for each in reversed(self._narrowings[subject]):
            if each.start <= position < each.end:
                return self._builder.add("narrowed", "", value, self._builder.type(each.type))
        return value

    def _read_narrowings(self, site: Site) -> Iterable[Narrowing]:
        if read := self._language.syntax.narrowings:
            return read(site.node)
        body, tested = site.part("body"), site.part("type")
        start, end = body.byte_range if body else (site.parts["after"][0].end_byte, self._region(site)[1])
        return [Narrowing(text(site.parts["value"][0]), tested, start, end)] if tested else []

    def _parameter(self, site: Site) -> int:
        builder, parts = self._builder, site.parts
        function = self.scopes.at(site.start).declaration
        if site is function.receiver:
            return self.receiver_of(function)
        if "keywords" in parts:
            return builder.builtin("dict")
        if "type" in parts:
            declared = builder.type(parts["type"][0])
            return builder.builtin(self._language.sequence, declared) if "gathers" in parts else declared
        if "target" in parts and (documented := builder.documented(function.site, text(parts["target"][0]))) > OPAQUE:
            return documented
        untyped = self._language.syntax.untyped
        known = untyped and site in function.parameters
        inferred = untyped(builder, function, function.parameters.index(site)) if untyped and known else UNKNOWN
        return inferred or builder.union([self.untyped(site), builder.value(site.part("value"))])

    def untyped(self, site: Site) -> int:
        """Gives an identity to a value of which nothing is known, so that its members can say what it is."""
        target = site.part("target")
        if not self._language.inference or target is None or target.type not in self._language.syntax.names:
            return UNKNOWN
        function = self.scopes.at(site.start).declaration
        owner = function.owner.name if function.owner else ""
        return self._builder.add("untyped", f"{text(target)} {owner}.{function.name}")

    def _enclosing(self, scope: Scope) -> int:
        declaration = scope.declaration
        if scope.kind == "namespace":
            return self._builder.declared(declaration)
        if scope.kind == "function" and not declaration.owner_name and self._language.syntax.receiver:
            return self._further_receiver(declaration)
        if scope.kind == "class" or (scope.kind == "function" and declaration.owner_name):
            return self._builder.wrap("self", "", self.owner_of(declaration))
        return UNKNOWN

    def _with_qualifiers(self, scopes: Iterable[Scope]) -> Iterable[int]:
        """Also yields what qualifies a definition's name: `void a::T::f()` sees the names of `a`."""
        for scope in scopes:
            if scope not in self._surroundings:
                found = [self._enclosing(scope)]
                outer = scope.declaration.owner_name if scope.kind == "function" else ""
                while outer := outer.rpartition(".")[0]:
                    found.append(self.follow(outer, scope.start - 1))
                self._surroundings[scope] = found
            yield from self._surroundings[scope]

    def _further_receiver(self, function: Declaration) -> int:
        """Reads a function's further receiver, once.

        It is named inside the function, where a look-up would ask for it again.
        """
        read = self._language.syntax.receiver
        if read and function not in self._receivers:
            self._receivers[function] = UNKNOWN
            self._receivers[function] = read(self._builder, function)
        return self._receivers[function]

    def _region(self, site: Site) -> tuple[int, int]:
        """Returns the bytes in which a site has certainly run."""
        region = self._regions.get(site)
        if region is None:
            node = site.part("body") if site.role == "local" else None
            if node is None:
                node = site.node.parent or site.node
                while node.type not in self._language.syntax.blocks and (parent := node.parent):
                    node = parent
            region = self._regions[site] = node.byte_range
        return region


def _is_in_base(scope: Scope, position: int) -> bool:
    return scope.kind == "class" and any(
        each.start_byte <= position < each.end_byte for each in scope.declaration.bases
    )


def _may_be_type(binding: Binding) -> bool:
    declaration = binding.declaration
    return declaration.kind in (*TYPE_KINDS, "namespace") if declaration else binding.site.role == "import"


def _yields_to_members(scope: Scope, binding: Binding) -> bool:
    """Says whether only the resolver can tell what the name means, since an enclosing type may inherit it."""
    is_function = binding.declaration and binding.declaration.kind == "function"
    return scope.kind == "class" or bool(is_function and scope.kind in ("module", "namespace"))


def _without_implementation(bindings: list[Binding]) -> list[Binding]:
    """Keeps the signatures among some bindings, if there are any.

    Callers of an overloaded function see its signatures.
    """
    signatures = [each for each in bindings if each.declaration and not each.declaration.listed]
    return signatures or bindings

"""Decides whether a call that its resolved function refuses can mean nothing else, and so is surely an error."""

import re
from collections.abc import Iterator, Sequence

from hints.impact.contracts import has_declared_type
from hints.impact.fit import rejection
from sidecar.check.sure.changes import module_word, overloads
from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.builtins import plain_bases
from sidecar.check.sure.unknown.mentions import NameSearch, OutOfTimeError
from sidecar.check.sure.unknown.openings import OPENINGS
from sidecar.check.sure.unknown.owners import is_closed_type
from sidecar.check.sure.unknown.written_calls import WrittenCall
from store.code.languages.registry import load_language, parse
from store.code.model.graph import CALLABLE, Arguments, Definition, plain_key
from store.code.model.languages import row_of
from store.code.resolution.absences import Origin
from store.code.resolution.inspection import ResolvedUse

_EXPECTS_ERROR = r"(?:Type|Argument|ArgumentCount)Error|[rR]aises|raise_error|pylint: disable"
_MAY_BE_VOID = r"(?<!=> )\bvoid\b|^(?:[A-Z]|T[A-Z]\w*)\b"
"""TypeScript lets a call leave out a parameter of such a type."""


def call_faults(file: EditedFile, calls: Sequence[WrittenCall]) -> Iterator[Fault]:
    if file.root.has_error:
        return
    for call in calls:
        reaches = () if file.is_silenced(call.line) else file.scene.resolver.reaches(file.path, [call.name])
        for reach in (each for each in reaches if (each.use.kind, each.use.line) == ("calls", call.line)):
            try:
                if reason := _NewCall(file, call, reach).refusal():
                    yield Fault("wrong_arguments", call.line, reason)
            except OutOfTimeError:
                yield from file.unjudged(call.name)


class _NewCall:
    def __init__(self, file: EditedFile, call: WrittenCall, reach: ResolvedUse) -> None:
        self._file, self._call, self._reach = file, call, reach
        self._codebase, self._language = file.scene.codebase, file.language
        self._row, self._openings = row_of(self._language), OPENINGS[self._language]
        self._mentions = NameSearch(file, call.name)

    def refusal(self) -> str:
        """Says why the call is surely refused. It is empty if there is any doubt."""
        file, resolver = self._file, self._file.scene.resolver
        targets = ((link, resolver.definition((link.target_path, link.target_key))) for link in self._reach.links)
        links = [(link, each) for link, each in targets if each.kind != "class"]
        origin = resolver.absences(file.path).origin(self._reach.use) if links else None
        if origin is None or self._is_expected():
            return ""
        reasons = []
        for link, function in links:
            path, arguments = link.target_path, link.arguments
            if arguments is None or not self._is_literal(path, function, origin) or self._is_hidden(function, origin):
                return ""
            rivals = [
                *overloads(self._definitions(path), plain_key(function.key)),
                *self._rivals(path, function, origin),
            ]
            if any(self._may_fit(arguments, each) for each in rivals) or self._has_precedent(path, function, arguments):
                return ""
            reasons.append(rejection(arguments, function.parameters or (), self._language))
        reason = reasons[0] if "``" not in reasons[0] else "it lacks an argument"
        reason = "no overload takes its arguments" if len({each.parameters for _, each in links}) > 1 else reason
        return f"`{self._call.name}` ({links[0][0].target_path}) does not accept this call: {reason}"

    def _definitions(self, path: str) -> list[Definition]:
        facts = self._codebase.facts(path)
        return facts.definitions if facts else []

    def _is_expected(self) -> bool:
        """Tells whether the code around the call may be asking for the error."""
        user, line = self._definitions(self._file.path)[self._reach.use.source], self._call.line
        first, last = (user.start_line, user.end_line) if user.key else (max(1, line - 8), line + 8)
        return re.search(_EXPECTS_ERROR, "\n".join(self._file.lines[first - 1 : last])) is not None

    def _is_literal(self, path: str, function: Definition, origin: Origin) -> bool:
        """Tells whether a function is called just as its declaration reads."""
        language = self._file.scene.locator.language(path)
        name, row, source = self._call.name, row_of(language), self._codebase.text(path) or ""
        *owners, own_name = plain_key(function.key).split(".")
        is_constructor = own_name != name and own_name in row.constructors
        if function.kind not in CALLABLE or row.types != self._row.types or row.calls.any_count:
            return False
        if name.startswith("__") or (function.name != name and not is_constructor and owners[-1:] != [name]):
            return False
        passive = {"staticmethod", "classmethod", "override", "final", "cache", "lru_cache", "contextmanager"}
        decorators = {each.rpartition(".")[2] for each in function.decorators}
        is_rewritten = any(re.match(self._openings.rewrites, each) for each in decorators) or has_declared_type(
            function, language
        )
        if is_rewritten or (row.calls.bare_decorators and not decorators <= passive):
            return False
        if row.types.dynamic:
            rebound = rf"(?m)(?:^\s*|[.>]){name}\s*=(?![=>])[^\n]*[^,\n]$|\balias\w*[ (]+:?{name}\b"
            is_replaced = re.search(rf"""{rebound}|["':.]{name}["',]""", self._file.text) or re.search(rebound, source)
            if is_replaced or "abstract" in function.traits:
                return False
        if self._definitions(path)[function.parent].kind == "variable":  # The variable's type may say otherwise.
            return False
        if origin.is_constructed and (
            row.types.prototypes or any(each.definition.decorators for each in origin.lineage)
        ):
            return False
        return not parse(language, source.encode("utf-8", "replace")).root_node.has_error

    def _is_hidden(self, function: Definition, origin: Origin) -> bool:
        """Tells whether something outside the project, or made by a tool, may answer to the same name."""
        name, openings, lineage = self._call.name, self._openings, origin.lineage
        if name in openings.universal.split() or (
            openings.extensible and "override" in function.traits and not self._has_overloads
        ):
            return True
        if not self._call.qualifier and re.search(
            openings.foreign_callee.replace("NAME", name), f"{name}\n{self._file.text}"
        ):
            return True
        if lineage and not (self._call.qualifier or origin.is_constructed) and self._imports_another(function):
            return True
        is_own = bool(lineage) and function.key.rpartition(".")[0].endswith(lineage[0].definition.name)
        if is_own and not origin.is_constructed and not self._has_overloads:
            return False
        if origin.is_constructed and not self._call.items and re.search(r"\bstruct\b", lineage[0].definition.signature):
            return True
        is_uninherited = origin.is_constructed and self._has_overloads
        member = function.name if origin.is_constructed else name
        if is_own and origin.is_constructed:  # These bases leave the arguments to the class's own constructor.
            plain = plain_bases(self._language)
            lineage = [each._replace(foreign_bases=tuple(set(each.foreign_bases) - plain)) for each in lineage]
        return not all(
            is_closed_type(self._file, each._replace(foreign_bases=()) if is_uninherited else each, openings, member)
            for each in (lineage[:1] if is_uninherited else lineage)
        )

    def _imports_another(self, function: Definition) -> bool:
        """Tells whether the file imports the called name other than as a member of the function's own type."""
        imports = re.findall(rf"(?m)^import .*\b{self._call.name}\b", self._file.text)
        key = plain_key(function.key)
        return any("." not in key or not each.endswith(f".{key}") for each in imports)

    @property
    def _has_overloads(self) -> bool:
        return load_language(self._language).overloads

    def _rivals(self, path: str, function: Definition, origin: Origin) -> Iterator[Definition]:
        """Yields the namesakes that the call may mean for all that the resolver can tell."""
        is_extensible = self._row.types.prototypes or bool(self._openings.extensible)
        if origin.access == "self" and self._row.conventions.trait_header:
            is_known = "override" not in function.traits  # A type's own method comes before any trait's.
        elif origin.access in ("self", "declared"):
            is_known = self._row.calls.exact_overrides and not is_extensible
        else:
            is_known = origin.access != "inferred" and not (
                is_extensible and (self._has_overloads or self._row.types.prototypes)
            )
        is_shared, key = load_language(self._language).shared_names, plain_key(function.key)
        own = ((self._file.path, each) for each in self._definitions(self._file.path) if each.name == self._call.name)
        for other, each in (*own, *self._mentions.definitions):
            is_twin = plain_key(each.key) == key and (is_shared or module_word(other) == module_word(path))
            is_apart = each.kind == "field" and load_language(self._language).separate_methods
            if not is_apart and each.kind not in ("class", "interface", "enum") and (is_twin or not is_known):
                yield each

    def _may_fit(self, arguments: Arguments, function: Definition) -> bool:
        parameters, rules, text = function.parameters, self._row.types, self._call.text
        if parameters is None or function.kind not in CALLABLE:
            return True
        reason = rejection(arguments, parameters, self._language)
        if not reason or (
            rules.prototypes and not parameters and function.signature.endswith("()") and not self._has_overloads
        ):
            return True
        if rules.trailing_lambdas and arguments.positional:
            others = arguments._replace(positional=arguments.positional - 1)
            if not rejection(others, parameters[:-1], self._language):
                return True
        if not reason.startswith("lacks"):
            return False
        is_spread = rules.result_lists and arguments.positional == 1 and text.count("(") > 1
        is_expanded = rules.prototypes and re.search(r"\(.*(?:\b[A-Z_]{3,}\b|\.\.\.)", text, re.DOTALL)
        is_void = rules.flattens and any(re.search(_MAY_BE_VOID, each) for each in function.inputs[-1:])
        return bool(is_spread or is_expanded or is_void or "(...)" in text or "..." in self._call.items)

    def _has_precedent(self, path: str, function: Definition, arguments: Arguments) -> bool:
        """Tells whether a file that nobody has edited makes the same call, which suggests that we misread it."""
        scene = self._file.scene
        symbol, edited = scene.code.symbol(path, function.key), {*scene.revisions, *scene.session.edits.files}
        edges = scene.code.incoming(symbol, ["calls"]) if symbol else ()
        return any(each.arguments == arguments and each.symbol.file_path not in edited for each in edges)

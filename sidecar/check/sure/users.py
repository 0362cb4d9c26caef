"""Judges the uses of a symbol that still stands: its calls, what they do with the result, and who may still see it."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from hints.impact.contracts import changed_result_counts, is_made_async, is_made_property
from hints.impact.fit import call_misfit, rejection
from hints.impact.misfits import DECORATED, Verdict, async_verdict, call_verdict, property_verdict, results_verdict
from sidecar.check.sure.access import Access
from sidecar.check.sure.changes import module_word, parameters_of, spellings
from sidecar.check.sure.method_references import reference_verdict
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.languages.registry import load_language
from store.code.model.facts import Use
from store.code.model.graph import Arguments, Edge, Link, plain_key
from store.code.model.languages import CONSTRUCTORS, row_of
from store.code.resolution.inspection import ResolvedUse, SymbolRef
from store.sessions.events import Misfit

_AWAITING = r"\basync (?:for|with)\b|\bfor await\b|\bawait (?:foreach|using)\b"
_TAKES_PROMISES = r"(?i)run|gather|task|future|spawn|block_on|join|select!|wait|\.all|race|\.any|push|append|add|expect"
"""What is likely to await an argument. It only silences likely findings."""
_HAS_PROMISES = r"(?i)async|await|future|spawn|block_on|join!|join_all|select!|\bpin|poll|\bdrop\("


def user_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    users = _Users(symbol)
    if users.has_new_parameters or users.concerns_every_use:
        yield from users.misfits()
    if users.has_new_parameters and symbol.rules.token_macros:
        from sidecar.check.sure.macro_calls import macro_call_misfits

        yield from macro_call_misfits(symbol)


class _Users:
    def __init__(self, symbol: ReviewedSymbol) -> None:
        self._symbol, self._change = symbol, symbol.change
        old, new, language = symbol.change.original, symbol.contracts, symbol.language
        self._language_of = symbol.scene.locator.language
        self._present = parameters_of(new)
        self.has_new_parameters = bool(self._present) and not set(self._change.earlier) <= set(self._present)
        self.has_new_parameters = self.has_new_parameters and not _is_called_by_base(symbol)
        self._is_async = is_made_async(old, new, language)
        self._counts = changed_result_counts(old, new, language)
        self._access = Access(symbol)
        self._is_property = is_made_property(old, new)
        self.concerns_every_use = bool(self._is_property or self._is_async or self._counts or self._access.narrowed)

    def misfits(self) -> Iterator[Misfit]:
        symbol, place = self._symbol, (self._change.path, self._change.key)
        words = self._words
        paths = symbol.suspects.around(place, words, (), self._is_suspect)
        paths += [path for each in self._implementations for path in symbol.suspects.users(each, ["calls"]) or ()]
        paths += symbol.suspects.spelling(words, place[0]) if self._may_seem_inherited else []
        for path in symbol.readable(paths):
            names = [*words, "default", *[""] * self._is_constructor] if symbol.suspects.spells(path, words) else None
            reaches = symbol.inspector.reaches(path, None if symbol.name.startswith("__call") else names)
            for reach, link in self._leading_here(reaches):
                for verdict in self._verdicts(path, reach, link):
                    yield from symbol.misfits(path, link.line, verdict)
            if self._may_seem_inherited and any(reach.status == "external" for reach in reaches):
                yield from self._seemingly_inherited(path, {each.use for each in reaches if each.status == "external"})
            untyped = {each.use for each in reaches if each.status != "found"}
            if untyped and load_language(symbol.language).inference:
                yield from self._on_inferred_types(path, untyped)

    def _on_inferred_types(self, path: str, uses: Collection[Use]) -> Iterator[Misfit]:
        symbol = self._symbol
        reaches = (each for each in symbol.scene.inferring_resolver.reaches(path, self._words) if each.use in uses)
        for reach, link in self._leading_here(reaches):
            for verdict in filter(None, self._verdicts(path, reach, link)):
                yield from symbol.misfits(path, link.line, verdict._replace(sure=False))

    def _leading_here(self, reaches: Iterable[ResolvedUse]) -> Iterator[tuple[ResolvedUse, Link]]:
        place, others = (self._change.path, self._change.key), self._implementations
        for reach in reaches:
            links = [link for link in reach.links if (link.target_path, plain_key(link.target_key)) == place]
            links += [link for link in reach.links if (link.target_path, link.target_key) in others]
            # Among overloads, the resolver doubts only which of them is meant.
            is_certain = len(self._symbol.present) > 1 and reach.status == "found"
            yield from ((reach, link) for link in links if link.confidence == "resolved" or is_certain)

    @cached_property
    def _implementations(self) -> list[SymbolRef]:
        if not (self.has_new_parameters and row_of(self._symbol.language).conventions.trait_header):
            return []
        from sidecar.check.sure.blocks import implementations

        return implementations(self._symbol)

    @cached_property
    def _may_seem_inherited(self) -> bool:
        """Tells whether the resolver may take an unfitting call for one of an overload in a library's base class."""
        symbol = self._symbol
        if not (self.has_new_parameters and symbol.owner and load_language(symbol.language).overloads):
            return False
        is_own = not any({"override", "constructor"} & set(each.traits) for each in self._change.original)
        return is_own and symbol.inspector.has_foreign_base(symbol.owner, ())

    def _seemingly_inherited(self, path: str, uses: Collection[Use]) -> Iterator[Misfit]:
        symbol = self._symbol
        for reach, link in self._leading_here(symbol.scene.insistent_resolver.reaches(path, self._words)):
            if reach.use in uses and link.arguments:
                verdict = call_verdict(
                    link.arguments, self._change.earlier, self._present, symbol.language, lambda: False
                )
                yield from symbol.misfits(path, link.line, verdict)

    @cached_property
    def _is_constructor(self) -> bool:
        return self._symbol.name in CONSTRUCTORS or "constructor" in self._symbol.contracts[0].traits

    @cached_property
    def _words(self) -> list[str]:
        """The names under which the symbol may be used: its own, its subclasses', and those that imports give it."""
        symbol, path = self._symbol, self._change.path
        words = spellings(self._change)
        if self._is_constructor:
            words += [key.rpartition(".")[2] for _, key in symbol.heirs]
        elif not symbol.owner:
            name = re.escape(symbol.name)
            alias = rf"\b{name} as (\w+)|^(?:export const )?(\w+) = (?:\w+\.)*{name};?$"
            users = symbol.suspects.users((path, self._change.key), ["imports"]) or []
            for each in dict.fromkeys([path, *users[:1], *symbol.suspects.unindexed(words, path)]):
                text = "\n".join(symbol.lines(each))
                words += ["".join(groups) for groups in re.findall(alias, text, re.MULTILINE)]
            words += [module_word(path)] * any(line.startswith("export default") for line in symbol.lines(path))
        return list(dict.fromkeys(words))

    def _is_suspect(self, edge: Edge) -> bool:
        language = self._symbol.language
        if self._access.narrowed or (self.concerns_every_use and edge.kind == "calls"):
            return True
        if edge.kind == "references" and self._symbol.rules.method_references:
            return True
        is_decorator = edge.kind == "references" and row_of(language).calls.bare_decorators
        arguments = DECORATED if is_decorator else edge.arguments
        return any(call_misfit(arguments, old, new, language) for old in self._change.earlier for new in self._present)

    def _verdicts(self, path: str, reach: ResolvedUse, link: Link) -> Iterator[Verdict | None]:
        if verdict := self._access.verdict(path, link):
            yield verdict
        if self._is_property and link.kind == "calls":
            yield self._property_verdict()
        arguments = self._passed(path, link) if self.has_new_parameters else None
        if arguments and not (self._fits_another(reach, link, arguments) or self._fits_lambda(path, link, arguments)):
            yield self._softened(self._call(path, link, arguments))
        if (
            link.kind == "references"
            and self.has_new_parameters
            and row_of(self._language_of(path)).types.method_references
        ):
            yield reference_verdict(self._symbol, path, link)
        if link.kind == "calls" and (self._is_async or self._counts):
            yield from map(self._softened, self._result_verdicts(path, link))

    def _property_verdict(self) -> Verdict | None:
        symbol, definition = self._symbol, self._symbol.present[0]
        source = "\n".join(symbol.lines(self._change.path)[definition.line - 1 : definition.end_line])
        return property_verdict(self._change.original[0], definition, source)

    def _call(self, path: str, link: Link, arguments: Arguments) -> Verdict | None:
        symbol = self._symbol
        language = symbol.language if row_of(symbol.language).calls.any_count else self._language_of(path)
        user = symbol.definitions(path)[link.source].key
        verdict = call_verdict(
            arguments, self._change.earlier, self._present, language, lambda: symbol.is_rewritten(path, link.line, user)
        )
        # Variable arguments fill a new parameter before them, which compiles only if it has their type.
        old, new = (set(side[0].inputs) if side else set() for side in (self._change.original, symbol.contracts))
        is_mistyped = verdict and verdict.reason.startswith("lacks required") and old and new - old
        return verdict._replace(sure=True) if verdict and is_mistyped else verdict

    def _result_verdicts(self, path: str, link: Link) -> Iterator[Verdict | None]:
        symbol, line = self._symbol, self._symbol.line(path, link.line)
        for handling in symbol.scene.codebase.outcomes(path).at(link.line, self._words):
            if self._counts:
                yield results_verdict(handling, *self._counts, symbol.language)
            if self._is_async and not re.search(_AWAITING, line):
                verdict = async_verdict(handling, self._language_of(path))
                before = symbol.line(path, link.line - 1) + line.partition(symbol.name)[0]
                is_handed_on = handling.outcome == "argument" and re.search(_TAKES_PROMISES, before)
                is_used = handling.outcome == "argument" or any(outcome != "dropped" for outcome, _ in handling.later)
                if verdict and is_used and symbol.rules.strict_promises and self._still_wants_value(path, link):
                    verdict = Verdict("async", "uses the result without awaiting it")
                yield None if is_handed_on else verdict

    def _still_wants_value(self, path: str, link: Link) -> bool:
        """Tells whether a call was written for the plain result, in a function with no sign of taking promises."""
        symbol = self._symbol
        user = symbol.definitions(path)[link.source]
        body = re.sub(r"//.*", "", "\n".join(symbol.lines(path)[user.start_line - 1 : user.end_line]))
        return not (re.search(_HAS_PROMISES, body) or symbol.is_rewritten(path, link.line, user.key))

    def _passed(self, path: str, link: Link) -> Arguments | None:
        if link.kind != "references":
            return link.arguments if link.kind == "calls" else None
        line = self._symbol.line(path, link.line).partition("#")[0].strip()
        is_decorator = (
            line.startswith("@") and "(" not in line and row_of(self._language_of(path)).calls.bare_decorators
        )
        return DECORATED if is_decorator else None

    def _fits_another(self, reach: ResolvedUse, link: Link, arguments: Arguments) -> bool:
        """Tells whether a call may mean a namesake that takes it, such as a prototype with default values."""
        symbol = self._symbol
        if "bodiless" in symbol.contracts[0].traits or self._implementations:
            return False
        places = {(each.target_path, each.target_key) for each in reach.links} - {(link.target_path, link.target_key)}
        others = (each for each in map(symbol.definition, places) if each.name == symbol.name)
        return any(
            each.parameters is not None and not rejection(arguments, each.parameters, symbol.language)
            for each in others
        )

    def _fits_lambda(self, path: str, link: Link, arguments: Arguments) -> bool:
        """Tells whether a call fits once its last argument is taken for a lambda after the brackets."""
        symbol = self._symbol
        if not (row_of(self._language_of(path)).types.trailing_lambdas and arguments.positional):
            return False
        has_block = "{" in symbol.line(path, link.line).partition(symbol.name)[2]
        others = arguments._replace(positional=arguments.positional - 1)
        return any(
            not rejection(others, new.parameters[:-1], symbol.language)
            and not call_misfit(others, old[:-1], new.parameters[:-1], symbol.language)
            for new in symbol.contracts
            for old in self._change.earlier
            if new.parameters and old[-1:] == new.parameters[-1:] and (has_block or "->" in "".join(new.inputs[-1:]))
        )

    def _softened(self, verdict: Verdict | None) -> Verdict | None:
        """Makes a verdict a likely one if something else decides how the function is really called."""
        symbol, row = self._symbol, row_of(self._symbol.language)
        passive = {*row.conventions.passive_decorators.split(), "abstractmethod", "override", "overload", "deprecated"}
        decorators = {name.rpartition(".")[2] for each in symbol.present for name in each.decorators}
        is_wrapped = row.calls.bare_decorators and not decorators <= passive
        is_generated = "constructor" in symbol.contracts[0].traits and symbol.may_generate(
            self._change.path, self._change.key
        )
        return verdict._replace(sure=False) if verdict and (is_wrapped or is_generated) else verdict


def _is_called_by_base(symbol: ReviewedSymbol) -> bool:
    """Tells whether calls go by another signature: the trait's, or an overload that a library's base may still have."""
    if row_of(symbol.language).conventions.trait_header:
        return all("override" in each.traits for each in symbol.contracts)
    if not load_language(symbol.language).overloads or symbol.contracts[0].kind != "method":
        return False
    if symbol.owner is None:
        return bool(symbol.rules.unnamed_types)
    is_marked = any("override" in each.traits for each in symbol.change.original)
    return is_marked and all(
        each.definition in symbol.present for each in symbol.inspector.offered(symbol.owner, symbol.name)
    )

"""Finds symbols from what is not their name: an import specifier or a misspelling."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.codebase import SavedCodebase
from sidecar.tools.framework.context import ToolContext
from store.code.languages.registry import load_language
from store.code.model.graph import Symbol
from store.code.model.languages import language_of
from store.code.model.words import terms
from store.code.query.names import names_resembling
from store.code.query.reader import IndexReader
from store.code.resolution.resolver import Resolver

NEAR_MATCHES = 6
LEAST_LIKENESS = 0.6
LONGEST_NAME = 100
IMPORTERS_TRIED = 40


def by_specifier(context: ToolContext, text: str) -> list[Symbol]:
    """Finds the modules that an import such as `@app/models` means.

    That depends on who imports it, so those that do are asked; failing them, the most central file.
    """
    code = context.code
    written = re.compile(rf"""["'<\s]{re.escape(text)}["'>\s;]""")
    mentioning = [path for path, _ in code.search_files(terms(text), IMPORTERS_TRIED) if language_of(path)]
    importers = [path for path in mentioning if written.search(context.read(path) or "")]
    locator = DiskLocator(context.project, context.project.root)
    resolver = Resolver(SavedCodebase(locator, code, (), is_indexed=True), load_language)
    asked = importers or [symbol.file_path for symbol in code.key_symbols(limit=1)] or mentioning[:1]
    return modules_at(code, dict.fromkeys(path for importer in asked for path in resolver.locate(text, importer)))


def modules_at(code: IndexReader, paths: Iterable[str]) -> list[Symbol]:
    return [module for module in (code.symbol(path, "") for path in paths) if module]


def near_matches(code: IndexReader, name: str, among: Sequence[Symbol] = ()) -> list[Symbol]:
    """Finds the names that differ by a slip or hold the same words, the likest first."""
    name = name[:LONGEST_NAME]
    matcher = SequenceMatcher(b=name.lower().replace("_", ""))

    def likeness(other: str) -> float:
        matcher.set_seq1(other.lower().replace("_", ""))
        return matcher.ratio() if matcher.quick_ratio() >= LEAST_LIKENESS else 0.0

    if not among:
        alike = sorted(names_resembling(code, name), key=likeness, reverse=True)[:NEAR_MATCHES]
        among = [symbol for other in alike for symbol in code.symbols_named(other, 2)]
        among += [symbol for symbol, _ in code.search_symbols(terms(name), 3 * NEAR_MATCHES)]
    words = set(terms(name)[:-1] or terms(name))
    near = {each for each in among if likeness(each.name) >= LEAST_LIKENESS or words.intersection(terms(each.name))}
    return sorted(near, key=lambda each: (each.is_test / 10 - likeness(each.name), -each.rank, each.id))[:NEAR_MATCHES]

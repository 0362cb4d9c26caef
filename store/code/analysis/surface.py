"""Reads what a file takes from other modules and what it offers them, as it is written there."""

import re
from typing import NamedTuple

from store.code.analysis.conventions import EXPORT_LISTS
from store.code.languages.registry import load_language
from store.code.model.facts import Facts
from store.code.model.graph import File, Symbol
from store.code.query.reader import IndexReader


class Surface(NamedTuple):
    imports: list[str]
    """Module specifiers."""
    exports: list[str]
    """The names that the file declares as its exports, whether it defines them or hands them on."""

    def offers(self, symbol: Symbol, language: str) -> bool:
        """Says whether the file offers a symbol to others.

        Where there is no `export` keyword, a list of exports narrows what is public.
        """
        listed = self.exports and not load_language(language).explicit_exports
        return symbol.exported and (not listed or symbol.local_name.partition(".")[0] in self.exports)


def surface_of(reader: IndexReader, file: File, text: str) -> Surface:
    facts = reader.facts_of(file.path, file.digest)
    if facts is None:
        return Surface([], [])
    if not load_language(file.language).explicit_exports:
        return Surface(_imports(facts), export_list(text))
    module = facts.entities[0]
    whole = [f"* from {facts.expressions[base][1]}" for base in module.bases if facts.expressions[base][0] == "import"]
    return Surface(_imports(facts), [*module.members, *whole])


def export_list(text: str) -> list[str]:
    """Lists the names in Python's `__all__`."""
    lists = (names for pattern in EXPORT_LISTS for names in pattern.findall(text))
    return [name for names in lists for name in re.findall(r"""["'](\w+)["']""", names)]


def _imports(facts: Facts) -> list[str]:
    found = []
    for use in facts.uses:
        if use.kind == "imports":
            operation, label, *operands = facts.expressions[use.expression]
            if operation == "import":
                found.append(label)
            elif operation == "member" and (module := facts.expressions[operands[0]])[0] == "import":
                found.append(module[1] if module[1].strip(".") else module[1] + label)
    return list(dict.fromkeys(found))

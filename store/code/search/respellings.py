"""Lists the other names by which code may use a symbol, such as `total` in a template for `getTotal`."""

import re
from typing import NamedTuple

from store.code.model.graph import Symbol
from store.code.model.languages import language_of, row_of
from store.code.query.exports import is_default_export
from store.code.query.reader import IndexReader
from store.code.search.name_forms import Occurrence

_ACCESSED = r"[\w)\]?!&](?:\.|->)$"
_PROPERTY = rf"""{_ACCESSED}|\b(?:name|property|path)=["']$|[$*#]\{{$"""
_TAKES_DEFAULT = r"""(?:\b(?:import|require)\([^)]*|\bimport\s+[\w$]+\s*(?:,.*)?\bfrom\s*|\bdefault\b.*)["'].*/$"""


class Respelling(NamedTuple):
    name: str
    languages: tuple[str, ...]
    """Those of the files that may use it. The empty one stands for files without a parser."""
    before: str = ""
    after: str = ""
    """These are patterns for the text on each side."""

    def fits(self, found: Occurrence) -> bool:
        return bool(re.search(self.before, found.before) and re.match(self.after, found.after))


def respellings(reader: IndexReader, symbol: Symbol, home: str) -> list[Respelling]:
    """`home` is the name of the symbol's type or module."""
    name, language = symbol.name, language_of(symbol.file_path)
    accessor = re.fullmatch(r"(?:get|set|is)([A-Z])(\w*)", name) if symbol.kind == "method" else None
    if accessor and language in ("java", "kotlin", "php"):
        return [Respelling(accessor[1].lower() + accessor[2], ("", *["kotlin"] * (language == "java")), _PROPERTY)]
    if language == "kotlin" and symbol.kind in ("field", "property"):
        return [Respelling(verb + name[:1].upper() + name[1:], ("java",), _ACCESSED, r"\(") for verb in ("get", "set")]
    if row_of(language).lexis.is_markup and symbol.key in ("", "default"):
        stem = symbol.file_path.rpartition("/")[2].partition(".")[0]
        tags = dict.fromkeys([stem, re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", stem).lower()])
        return [Respelling(tag, ("", language), "<$", r"[\s/>]|$") for tag in tags if "-" in tag or not tag.islower()]
    if symbol.exported and "." not in symbol.key and symbol.key and is_default_export(reader, symbol):
        scripts = ("javascript", "typescript", "tsx", "vue", "svelte", "")
        return [Respelling(home, scripts, _TAKES_DEFAULT, r"""(?:/index)?(?:\.\w+)?["']""")]
    return []

"""Judges from the text around a name how likely it is to be a use of one symbol that bears it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from store.code.model.graph import CALLABLE, Symbol
from store.code.model.languages import FOLDER_STEMS, row_of
from store.code.model.lexing import LexedText

Form = Literal["code", "string", "text"]
"""`text` is anything in a file that has no parser, and a component's markup."""

_QUALIFIER = re.compile(r"""(\w+)(?:["']?, *["']|(?:::class, *["'])|(?:\(\))?(?:[?!&]?\.|->|::?|[@#\\]))$""")
_ACCESS = re.compile(r"(?:[\w)\]?!&\"'`](?:\.|->|::)|^\s*(?:\??\.|->))$")
_OPENS_NAME = re.compile(r"""["'`](?:[-+]|[\w./\\$@-]+[.:@#\\/]:?)?$""")
_OPENS_SYMBOL = re.compile(":$")
_CLOSES_NAME = re.compile(r"""(?:\.[\w.]+|\(\))?["'`]""")
_OPEN_PLACEHOLDER = re.compile(r"(?:\{|<%|<\?)[^}]*$")
_LOOKS_UP = re.compile(
    r"(?:[gs]etattr|hasattr|attrgetter|methodcaller|patch|object|spyOn|stub|receive|send|respond_to\?|try|method"
    r"|[gG]et(?:Declared)?(?:Method|Field|Property)|ByName|Invoke|call_user_func\w*|method_exists|dlsym)\W[^)]*$"
)
_REMARK = re.compile(r"\s*(?:#\s|//|--\s|/?\*\s|<!--|\{#)")
_IMPORT = re.compile(r"\s*(?:from|import|use|using)\s|.*\brequire\(")
_STYLES = (".css", ".scss", ".sass", ".less")
_RECORDS = (".txt", ".log", ".csv", ".tsv", ".diff", ".patch", ".sln", "ignore")
_WITH_PROSE = (".html", ".htm", ".xml", ".json", ".toml", ".yaml", ".yml", ".ini", ".cfg")
WITH_COMPONENTS = ".mdx"
"""Such a document imports code and renders it."""
_UNPACKS = re.compile(r"[^{};]*\}\s*(?:=[^=]|[:)]|of\b)")
_IN_WORD_LIST = re.compile(r"%[iwIW][\[(][^\])]*$")
_SETS_ACCESS = re.compile(r"\s*(?:private|protected|public|module_function)\w*[ (]:")
_TEST_TITLE = re.compile(r"\s*(?:describe|it|test|context|t\.Run)\b[( ]")
_DECLARES = re.compile(
    r"(?:\b(?!(?:return|await|new|yield|throw|raise|else|do|in|if|not|and|or|go|defer)\b)\w+[*&>]* +[*&]*"
    r"|~|super\(\)\.)$"
)
"""What stands before a name that is being declared, or that means a base's namesake."""


class Subject(NamedTuple):
    """Describes the symbol whose uses are sought."""

    name: str
    is_member: bool
    is_function: bool
    is_data: bool
    home: str
    """The name of its type, or else of its module."""

    @classmethod
    def of(cls, symbol: Symbol) -> "Subject":
        *folders, stem = (symbol.file_path.rpartition(".")[0] or symbol.file_path).split("/")
        modules = folders if stem in FOLDER_STEMS else [*folders, stem]
        *outer, _ = [*modules, *symbol.local_name.split(".")] if symbol.key else modules or [stem]
        kinds = symbol.kind in CALLABLE, symbol.kind in ("field", "property")
        return cls(symbol.name, "." in symbol.key, *kinds, outer[-1] if outer else "")

    @property
    def is_compound(self) -> bool:
        """Says whether the name is made of several words, which seldom stand together by chance."""
        return re.search(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}", self.name) is not None


class Occurrence(NamedTuple):
    line: int
    position: int
    before: str
    after: str

    @property
    def is_accessed(self) -> bool:
        return _ACCESS.search(self.before) is not None

    @property
    def is_called(self) -> bool:
        return self.after.startswith("(")

    @property
    def is_imported(self) -> bool:
        return _IMPORT.match(self.before) is not None

    @property
    def is_declared(self) -> bool:
        return _DECLARES.search(self.before) is not None and not self.before.startswith("#")  # A macro's body calls.

    @property
    def is_looked_up(self) -> bool:
        """Says whether it is an argument of a function that finds a member by its name."""
        return _LOOKS_UP.search(self.before) is not None

    @property
    def is_interpolated(self) -> bool:
        return _OPEN_PLACEHOLDER.search(self.before) is not None

    def follows(self, home: str) -> bool:
        """Says whether the word before it suggests this type or module, as `cart.` and `"Cart@` do for `Cart`."""
        found = _QUALIFIER.search(self.before[-60:])
        word, home = (found[1] if found else "").replace("_", "").lower(), home.replace("_", "").lower()
        return min(len(word), len(home)) > 2 and (word.endswith(home) or home.startswith(word) or home.endswith(word))


def occurrences(source: LexedText, name: str) -> Iterator[Occurrence]:
    """Yields each place at which a name stands whole."""
    text, line, counted, position = source.text, 1, 0, -1
    while (position := text.find(name, position + 1)) >= 0:
        edges = text[position - 1 : position] + text[position + len(name) : position + len(name) + 1]
        if not any(each.isalnum() or each == "_" for each in edges):
            line, counted = line + text.count("\n", counted, position), position
            yield Occurrence(line, position, *source.around(position, len(name)))


def form_of(subject: Subject, source: LexedText, path: str, found: Occurrence) -> Form | None:
    """Says in what way an occurrence may be a use. It gives None for prose and comments."""
    if path.endswith(WITH_COMPONENTS):
        return "text" if found.is_imported or found.before.endswith(("<", "{")) else None
    if not source.language:
        return "text" if _may_be_use_in_text(path, found) else None
    lexis = row_of(source.language).lexis
    opening = _OPENS_NAME.search(found.before) if _CLOSES_NAME.match(found.after) else None
    opening = opening or (_OPENS_SYMBOL.search(found.before) if lexis.symbols else None)
    is_use = found.is_called or (subject.is_member and found.is_accessed)
    region = source.region_at(found.position)
    if region == "string" and not _SETS_ACCESS.match(found.before):
        is_whole = opening and (source.span_at(found.position) or (0,))[0] == found.position - len(opening[0])
        is_name = is_whole and not found.is_imported and not _TEST_TITLE.match(found.before)
        is_code = (subject.is_compound and found.is_called) or (found.is_accessed and found.follows(subject.home))
        is_code = is_code and not _TEST_TITLE.match(found.before)
        return "string" if is_name or is_code or (is_use and found.is_interpolated) else None
    if region == "code":
        return "string" if is_use and "<%" in found.before else "code"
    return "text" if region == "text" else None


def is_indirect_use(subject: Subject, found: Occurrence) -> bool:
    """Says whether a member is named in a way that makes no use in a file's facts.

    It is unpacked from an object, listed among words, or set by a keyword or a key.
    """
    if not subject.is_member or found.is_accessed:
        return False
    is_item = re.search(r"(?:^|[{(,])\s*$", found.before)
    is_unpacked = is_item and re.search(r"(?:\b(?:const|let|var)|\()\s*\{[^{}]*$", found.before)
    is_set = is_item and subject.is_data and re.match(r":\s|=[^=]|,?$", found.after)
    return bool((is_unpacked and _UNPACKS.match(found.after)) or is_set or _IN_WORD_LIST.search(found.before))


def _may_be_use_in_text(path: str, found: Occurrence) -> bool:
    before, after = found.before, found.after
    if path.endswith(_STYLES) or _REMARK.match(before) or before.endswith("-") or re.match(r"-[^\W\d]", after):
        return False
    if found.is_interpolated:
        return True
    is_prose = path.endswith(_WITH_PROSE) and re.search(r"\w,? $", before) and re.match(r"[,.]? \w", after)
    return not (is_prose or path.endswith(_RECORDS))

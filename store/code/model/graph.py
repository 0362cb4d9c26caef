"""Defines the records of the code graph, which extraction, resolution, the index and their readers share.

Hooks import this, so it holds plain records only. Paths are relative to the root, with `/`; lines count from 1.
"""

from typing import Literal

from store.records import NamedTuple

SymbolKind = Literal[
    "module", "namespace", "class", "interface", "enum", "type", "function", "method", "property", "variable", "field",
    "route", "endpoint",
]  # fmt: skip
"""A `route` is an HTTP path and an `endpoint` is any other handler that is called by a string."""

UNKNOWN_PART = "…"
"""In a route's path, it stands for a part that the code does not spell out."""

EdgeKind = Literal["calls", "references", "imports", "inherits", "overrides"]
Confidence = Literal["resolved", "possible"]
ParameterKind = Literal["positional", "either", "keyword", "rest", "keywords"]

CALLABLE: tuple[SymbolKind, ...] = ("function", "method")
USES: tuple[EdgeKind, ...] = ("calls", "references", "inherits", "overrides")
"""An import alone is not a use: following importers is what floods an impact."""


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind
    required: bool


class Arguments(NamedTuple):
    """Describes what a call passes, without the receiver."""

    positional: int
    keywords: tuple[str, ...] = ()
    spread: bool = False
    """An unpacked sequence or mapping hides the true count."""


class Definition(NamedTuple):
    """Describes a symbol as its own file shows it."""

    key: str
    """Unique in the file and stable under edits: `Cart.total`, then `Cart.total#2`. Empty for the module."""
    name: str
    kind: SymbolKind
    line: int
    """The line of the name; `start_line` takes in decorators."""
    start_line: int
    end_line: int
    signature: str
    doc: str
    """The first paragraph of its documentation, on one line."""
    parent: int
    """The position of the enclosing definition; -1 for the module, which comes first."""
    exported: bool
    parameters: tuple[Parameter, ...] | None
    """Without the receiver. None for what is not a function."""
    decorators: tuple[str, ...] = ()
    checksum: int = 0
    """The CRC-32 of its source, which tells between two versions of a file whose bodies changed."""
    is_test: bool = False
    """It is marked as test code, whatever its file is."""
    traits: tuple[str, ...] = ()
    """What its own declaration says of it: `async`, `abstract`, `bodiless`, `optional`, `override`, `static`,
    `constructor`, and its access, which is `public`, `internal`, `protected` or `private`."""
    inputs: tuple[str, ...] = ()
    """The types of its parameters as they are written. It is empty if none has one."""
    output: str = ""
    """The type of its result as it is written. `(_, _)` stands for a pair that it returns without saying so."""
    packages: tuple[str, ...] = ()
    """For the module, the packages or namespaces that the file says it belongs to."""


class Link(NamedTuple):
    """Describes an edge as the resolver finds it, leaving a definition of the file being resolved."""

    source: int
    kind: EdgeKind
    confidence: Confidence
    line: int
    target_path: str
    target_key: str
    arguments: Arguments | None = None


class Loose(NamedTuple):
    """Describes a use that leads to no definition and is not known to be external."""

    source: int
    kind: EdgeKind
    name: str
    line: int
    arguments: Arguments | None = None
    missing_from: tuple[str, str] | None = None
    """The path and key of the module or class that was reached and lacks the name: what a removal leaves behind."""


class Handling(NamedTuple):
    """Describes what the code around a call does with its result."""

    outcome: str
    """An `ResultUse` of the language's syntax, or nothing if it is none of those."""
    member: str
    width: int
    """The number of names that the result is given to, or 0 if that is not fixed."""
    is_alone: bool
    """No other value stands beside it in a list of values or of arguments."""
    is_awaited: bool
    """It is somewhere inside an expression that is awaited."""
    declared: str
    """The written type of the variable that it is given to."""
    later: tuple[tuple[str, str], ...]
    """The outcome and the member of each later use of that variable."""
    caller_output: str
    caller_is_async: bool
    in_closure: bool
    """It is in a function without a name, or in none."""


class Resolution(NamedTuple):
    """Describes all that one file's uses lead to."""

    module: str
    """What qualifies the file's names: `django.utils.text`, `packages/core/src/config`."""
    links: list[Link]
    loose: list[Loose]
    depends: set[str]
    """Keys for all that was looked up, found or not. The result holds until a change names one of them."""


class File(NamedTuple):
    id: int
    path: str
    language: str
    """Empty for a file that has no parser."""
    is_test: bool
    lines: int
    digest: str
    module: str
    rank: float
    skipped: str
    """Why its contents are not indexed; empty when they are."""


class Symbol(NamedTuple):
    id: int
    name: str
    key: str
    kind: SymbolKind
    file_path: str
    module: str
    line: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    parent_id: int | None
    exported: bool
    is_test: bool
    rank: float
    """PageRank, scaled so that the average symbol has 1."""

    @classmethod
    def unindexed(cls, path: str, definition: Definition, in_test_file: bool) -> "Symbol":
        """Makes a symbol that the index lacks. No edge leads to it, and it has neither a parent nor a module's name."""
        key, name, kind, line, start, end, signature, doc = definition[:8]
        is_test = in_test_file or definition.is_test
        return cls(
            0, name, key, kind, path, "", line, start, end, signature, doc, None, definition.exported, is_test, 0
        )

    @property
    def local_name(self) -> str:
        return plain_key(self.key)

    @property
    def qualified_name(self) -> str:
        """Returns a dotted name after a dotted module, and `path::name` otherwise. `understand` accepts both."""
        if not self.key:
            return self.module or self.file_path
        if self.module and "/" not in self.module and self.kind not in ("route", "endpoint"):
            return f"{self.module}.{self.local_name}"
        return f"{self.file_path}::{self.local_name}"


class Edge(NamedTuple):
    """Describes an edge seen from one end; `symbol` is the other end. `line` is the use, in the source's file."""

    symbol: Symbol
    kind: EdgeKind
    confidence: Confidence
    line: int
    arguments: Arguments | None = None


class FileProfile(NamedTuple):
    language: str
    is_test: bool
    lines: int
    rank: float
    commits: int
    heat: float
    """Its commits, each counting less the older it is."""


class LinkedSymbol(NamedTuple):
    """Describes a symbol at the far end of some edges."""

    path: str
    name: str
    line: int
    kind: EdgeKind
    resolved: bool
    near_id: int
    """The symbol at the near end."""


def plain_key(key: str) -> str:
    """Returns the key that overloads share: `Cart.total` for `Cart.total#2`."""
    return key.partition("#")[0]


def folder_range(folder: str) -> tuple[str, str]:
    """Returns the bounds between which all paths below a folder sort."""
    folder = folder.strip("/")
    return (folder + "/", folder + "0") if folder else ("", "\U0010ffff")

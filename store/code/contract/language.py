"""What a language supplies to the one extractor and the one resolver. See docs/contributing/languages.md."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from tree_sitter import Node

if TYPE_CHECKING:
    from store.code.contract.scopes import Declaration
    from store.code.extraction.expressions import Builder
    from store.code.extraction.sites import Site
    from store.code.resolution.workspace import Workspace

PRELUDE = "<prelude>"
"""The path that stands for a language's prelude."""

Reader = Callable[["Builder", Node], int]
"""Turns a syntax node into an expression."""

Step = int | str
"""One step into a value that is being unpacked: a position, a member's name, or "" for the value itself."""


class Call(NamedTuple):
    """The fields of a kind of call node. A number stands for the named child at that position."""

    callee: str | int
    arguments: str | int
    receiver: str | int | None = None
    """For grammars in which the callee is a bare name beside its receiver."""
    constructs: bool = False
    read: Reader | None = None
    """Gives the callee where the fields alone cannot."""
    split: Callable[[Node], list[Node]] | None = None
    """Gives the arguments where the fields alone cannot."""


class Syntax(NamedTuple):
    """How to read a grammar's nodes, by node type."""

    names: frozenset[str]
    members: Mapping[str, tuple[str | int, str | int]]
    """The fields of the owner and of the name."""
    calls: Mapping[str, Call]
    argument_lists: frozenset[str]
    """Any other node in the place of a list is the only argument."""
    values: Mapping[str, Reader]
    """These come before `names`, `members` and `calls`. A type that is in none of them is an unknown value."""
    types: Mapping[str, Reader]
    """For annotations. Names and members that are not listed stand for an instance of what they name."""
    blocks: frozenset[str]
    """Nodes whose statements may be skipped, so that an assignment inside does not hide an earlier one."""
    patterns: Mapping[str, Callable[[Node], Iterable[tuple[Node, Step]]]] = {}
    keywords: Mapping[str, tuple[str | int, str | int]] = {}
    """Named arguments: the fields of the name and of the value."""
    spelling: Callable[[Node], str] | None = None
    """The name that a captured node declares, dotted if it is qualified. Without this, its text without quotes."""
    imported: Callable[["Builder", "Site"], int] | None = None
    """What an import stands for where its `module` and `name` cannot say."""
    dotted: frozenset[str] = frozenset()
    """A fast path, for where `a.b.c` and its callees are just what they look like: the words that are no names."""
    receiver: Callable[["Builder", "Declaration"], int] | None = None
    """What else bare names are members of inside a function: the receiver of an extension or of a block."""
    marks_test: Callable[[Node], bool] | None = None
    """Whether a decorator makes test code of a definition in an ordinary file."""
    inferred: frozenset[bytes] = frozenset()
    """Words that stand in the place of a type and leave it to the value."""
    docstring: str = ""
    """The type of a node that documents the body that it opens."""
    spreads: frozenset[str] = frozenset()
    decorators: Mapping[str, str] = {}
    """The trait that a decorator gives, by the last part of its name."""
    untyped: Callable[["Builder", "Declaration", int], int] | None = None
    """The value of a function's parameter at this position when it has no annotation."""
    documented: Callable[["Builder", "Site", str], int] | None = None
    """See `Builder.documented`."""


class Handler(NamedTuple):
    """A definition that is reached by a string."""

    kind: Literal["route", "endpoint"]
    name: str
    family: str
    """A route's HTTP methods, or what registers an endpoint. It is listed as the definition's decorator."""
    node: Node
    name_node: Node
    runs: Node | None = None


class Place(NamedTuple):
    """A file or a folder, and the names to follow from it."""

    path: str
    names: tuple[str, ...] = ()


class Modules:
    """A language's module rules. They see files only through the workspace, which notes what they asked for."""

    def __init__(self, workspace: "Workspace") -> None:
        self.workspace = workspace

    def name(self, path: str) -> str:
        """What qualifies the names in a file."""
        return os.path.splitext(path)[0]

    def locate(self, path: str, specifier: str) -> Sequence[Place] | None:
        """What an import in this file means. None if it is external; empty if it should be here and is not."""
        return None

    def inside(self, path: str, name: str) -> Sequence[Place]:
        """Where else a member of this file or folder may be: a submodule, or a file of the package."""
        return ()

    def around(self, path: str, name: str) -> Sequence[Place]:
        """Where a name that this file neither defines nor imports may be."""
        return ()

    def may_be_opened(self, name: str) -> bool:
        """False where no wildcard import can bring this name, which spares following them all."""
        return True

    def added(self, path: str, key: str, name: str) -> Sequence[Place]:
        """Where other files may declare this member for the type with this key."""
        return ()

    def parts(self, path: str, key: str) -> Sequence[Place]:
        """Other declarations of the same type that name bases."""
        return ()

    def extensions(self, path: str, name: str) -> Sequence[Place]:
        """The extension methods of this name that this file can see."""
        return ()

    def interfaces(self, path: str, name: str) -> Sequence[Place]:
        """The types with a method of this name that a type in this file may implement without naming them."""
        return ()

    def bodies(self, path: str, key: str) -> Sequence[Place]:
        """Where a function that this file only declares is defined."""
        return ()

    def injectors(self, path: str) -> Sequence[str]:
        """The files whose providers fill in parameters by name in this one, nearest first."""
        return ()


class Language(NamedTuple):
    grammar: str
    queries: tuple[str, ...]
    """Files in this package. In each, the patterns above the line `;; uses` are enough to list definitions."""
    syntax: Syntax
    modules: Callable[["Workspace"], Modules]
    prelude: str = ""
    """A file in this package that declares the built-in containers, in the language itself."""
    constructors: tuple[str, ...] = ()
    """Names of initialisers. A method with the trait `constructor` is filed under the first, whatever its own name."""
    steps: Mapping[str, tuple[tuple[str, ...], ...]] = {}
    """For `item`, `index`, `enter` and `await`: the chains of methods that perform it, tried in turn."""
    optional_steps: tuple[str, ...] = ("await",)
    """These give the value itself when its type has no method for them."""
    sequence: str = ""
    """The prelude's type for what a generator returns and a rest parameter holds."""
    promise: str = ""
    """The prelude's type for what an `async` function returns, if that has methods of its own."""
    call_member: str = ""
    """The member that runs when an instance is called."""
    class_member: str = ""
    """The member of an instance that is its class."""
    line_comment: str = "//"
    private_prefix: str = ""
    is_public: Callable[[str], bool] | None = None
    """Where the name alone says whether a definition is exported."""
    private_by_default: bool = False
    """Only what has the part `public`, or is in an interface or an enum, is exported."""
    explicit_exports: bool = False
    """Other files see only the names that are marked as exported."""
    explicit_receiver: bool = False
    """A method's first parameter is its receiver."""
    implicit_receiver: bool = False
    """A bare name may be a member of an enclosing type."""
    keyword_arguments: bool = False
    hoists: bool = True
    """A definition is visible above its own line, and does not replace an earlier one of its name."""
    shared_names: bool = False
    """Files add names to a package, a namespace or a type that they share; module rules may search for those."""
    overloads: bool = False
    """Functions of one name are told apart by the number and the types of their arguments."""
    separate_methods: bool = False
    """A method may have the name of a field, and only a call means the method."""
    prepare: Callable[[bytes], bytes] | None = None
    """Rewrites what the grammar cannot read. Every byte and line stays in its place."""
    handlers: Callable[[bytes, Node], Iterable[Handler]] | None = None
    string_calls: Callable[[bytes, Node], Iterable[tuple[Node, str, str]]] | None = None
    """Finds the strings that name an endpoint, each with that name and the endpoint's family."""
    builtins: frozenset[str] | None = None
    """Free names, beside the prelude's, that need no definition. Others are missing from the file; None allows all."""


def read_resource(name: str) -> str:
    with open(os.path.join(os.path.dirname(os.path.dirname(__file__)), "languages", name), encoding="utf-8") as file:
        return file.read()


def folders_above(path: str) -> list[str]:
    """From the file's own folder up to the root, which is ""."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]

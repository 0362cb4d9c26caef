"""Defines what a language supplies to the one extractor and the one resolver, and what its readers may call.

docs/contributing/languages.md explains how to add a language.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, Protocol

from tree_sitter import Node

from store.code.contract.modules import Modules, WorkspaceView
from store.code.contract.scopes import Declaration, Handler, RangeIndex, Scope, Site, Step
from store.code.model.facts import Entity, Expression, Operation
from store.code.model.graph import EdgeKind
from store.records import NamedTuple


class CommentLookup(Protocol):
    """Finds a file's comments."""

    @property
    def tagged(self) -> list[str]:
        """Lists the comments that declare names for types."""

    def ending_on(self, row: int) -> Node | None: ...


class OutlineView(Protocol):
    """Shows the scopes and declarations of the file that is being read."""

    module: Declaration
    source: bytes
    """As it is written, before `Language.prepare`."""
    root: Scope
    scopes: list[Scope]
    imports: list[Site]
    narrowings: list[Site]
    by_node: dict[int, Declaration]
    binders: set[int]
    """The bytes at which names start that introduce something rather than use it."""
    quoted_types: set[int]
    """The ids of the strings that stand for a type."""

    def __hash__(self) -> int: ...

    @property
    def comments(self) -> CommentLookup: ...

    @property
    def spelling(self) -> Callable[[Node], str]: ...

    def specifier(self, node: Node) -> str: ...


class NameLookup(Protocol):
    """Says what a name means at a byte position. Answers are positions in the file's table of expressions."""

    scopes: RangeIndex[Scope]

    def look_up(self, name: str, position: int) -> int: ...

    def is_local(self, name: str, position: int) -> bool: ...

    def free(self, name: str, position: int, operation: Operation = "free") -> int:
        """Looks a name up past all local bindings."""

    def type_named(self, name: str, position: int) -> int:
        """Looks up a type or a module, which variables and functions do not hide."""

    def follow(self, dotted: str, position: int) -> int:
        """Looks up a qualified name that begins with a type or a module."""

    def this(self, position: int) -> int: ...

    def owner_of(self, method: Declaration) -> int: ...


class Builder(Protocol):
    """Adds to a file's table of expressions for a language's readers. An `int` is a position in that table."""

    language: "Language"
    syntax: "Syntax"
    expressions: list[Expression]

    @property
    def outline(self) -> OutlineView: ...

    @property
    def names(self) -> NameLookup: ...

    def add(self, operation: Operation, label: str | int = "", *operands: int) -> int: ...

    def wrap(self, operation: Operation, label: str | int, operand: int) -> int:
        """Adds an expression of one operand, unless nothing is known of that operand."""

    def value(self, node: Node | None) -> int: ...

    def type(self, node: Node | None) -> int:
        """Reads an annotation as the value that it describes."""

    def documented(self, site: Site, parameter: str = "") -> int:
        """Reads the type that a comment gives to a parameter, a function's result or a variable."""

    def callee(self, node: Node, call: "CallSyntax") -> int: ...

    def arguments(self, node: Node, call: "CallSyntax") -> list[Node]: ...

    def plain_member(self, node: Node) -> int:
        """Reads a member by `Syntax.members` alone, for a reader that has found nothing special in it."""

    def plain_call(self, node: Node) -> int:
        """Reads a call by `Syntax.calls` alone."""

    def member(self, owner: int, name: str) -> int: ...

    def instance(self, named: int, *arguments: int) -> int: ...

    def builtin(self, name: str, *arguments: int) -> int:
        """Adds an instance of a type in the prelude."""

    def union(self, alternatives: Iterable[int]) -> int: ...

    def declared(self, declaration: Declaration) -> int: ...

    def unnamed(self, entity: Entity | Declaration) -> int: ...


Reader = Callable[[Builder, Node], int]
"""Turns a syntax node into an expression."""

ImpliedReader = Callable[[Builder, Node], Iterable[int]]
"""Gives the calls that a construct makes without naming them, each as `readers.implied_call` makes it."""


LibraryUse = tuple[EdgeKind, Node, int]
"""A use that a library makes of an expression, on behalf of the code at a node."""

ResultUse = Literal["awaited", "through", "member", "operand", "dropped", "bound", "returned", "argument"]
"""`through` passes the value on as it is, and `bound` gives it to a name or a pattern."""


class Narrowing(NamedTuple):
    """Says that an expression with this text has a type between two bytes."""

    subject: str
    type: Node
    start: int
    end: int


class CallSyntax(NamedTuple):
    """Names the fields of a kind of call node. A number stands for the named child at that position."""

    callee: str | int
    arguments: str | int
    receiver: str | int | None = None
    """For grammars in which the callee is a bare name beside its receiver."""
    constructs: bool = False
    read: Reader | None = None
    """Gives the callee where the fields alone cannot."""
    split: Callable[[Node], list[Node]] | None = None
    """Gives the arguments where the fields alone cannot."""
    generics: Callable[[Node], Node | None] | None = None
    """Finds the list of type arguments, in a language with overloads."""


class Syntax(NamedTuple):
    """Says how to read a grammar's nodes, by node type."""

    names: frozenset[str]
    members: Mapping[str, tuple[str | int, str | int]]
    """The fields of the owner and of the name."""
    calls: Mapping[str, CallSyntax]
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
    imported: Callable[[Builder, Site], int] | None = None
    """What an import stands for where its `module` and `name` cannot say."""
    dotted: frozenset[str] = frozenset()
    """A fast path, for where `a.b.c` and its callees are just what they look like: the words that are no names."""
    receiver: Callable[[Builder, Declaration], int] | None = None
    """What else bare names are members of inside a function: the receiver of an extension or of a block."""
    owner: Callable[[Builder, Declaration, int], int] | None = None
    """Adds to the type of a detached method the type parameters that the method has declared anew for it."""
    unnamed_members: Callable[[Builder, Declaration], dict[str, int]] | None = None
    """The members of a type that are no definitions, under names that its language's readers agree on."""
    narrowings: Callable[[Node], Iterable[Narrowing]] | None = None
    """Reads a `@narrow` that has no parts."""
    marks_test: Callable[[Node], bool] | None = None
    """Whether a decorator makes test code of a definition in an ordinary file."""
    inferred: frozenset[bytes] = frozenset()
    """Words that stand in the place of a type and leave it to the value."""
    docstring: str = ""
    """The type of a node that documents the body that it opens."""
    macro_mark: bytes = b""
    """What is written before a macro's arguments, which are not counted, where `Language.prepare` makes it a call."""
    spreads: frozenset[str] = frozenset()
    trailing: str = ""
    """The type of the node around a lambda that follows a call's parentheses."""
    decorators: Mapping[str, str] = {}
    """The trait that a decorator gives, by the last part of its name."""
    untyped: Callable[[Builder, Declaration, int], int] | None = None
    """The value of a function's parameter at this position when it has no annotation."""
    documented: Callable[[Builder, Site, str], int] | None = None
    """See `Builder.documented`."""
    modifiers: Mapping[str, str] = {}
    """The trait that a word before a declaration's name gives it. See `Definition.traits`."""
    entity_traits: Callable[[Declaration], Iterable[str]] | None = None
    """Gives the traits of a declaration that only the resolver needs. See `Entity.traits`."""
    traits: Callable[[Node], Iterable[str]] | None = None
    """Gives the traits of a declaration that no such word shows."""
    tuples: frozenset[str] = frozenset()
    """Nodes that list several values, or the names that those are unpacked into."""
    outcomes: Mapping[str, ResultUse] = {}
    """What a node does with the value of a call directly inside it, by its operator or else by its type."""
    implied: Mapping[str, ImpliedReader] = {}
    """For the nodes that are captured as `@implied`."""
    implying_functions: Mapping[bytes, tuple[str, ...]] = {}
    """The members that a built-in function tries on its first argument, in that order."""
    flows: Callable[[Builder, Node], Iterable[tuple[int, int]]] | None = None
    """Finds in a file each type that is asked for, with the value given there. Only implicit interfaces need it."""


class InferenceRules(NamedTuple):
    """Says how far a value's type may be inferred from the members that are used on it."""

    standard: str
    """A file in `store/code/languages/` with the members of types outside the project, in paragraphs. The first has
    those of every object."""
    catch_all: str = ""
    """The method with which a type answers to any name."""
    any_receiver: bool = False
    """Every value of unknown type is inferred, and not only a parameter or a field that holds one."""
    trusts_one_name: bool = False
    """One method with a name of several words is evidence enough."""
    counts_arguments: bool = True
    """A call that a method's parameters do not fit cannot mean that method."""


class Language(NamedTuple):
    grammar: str
    queries: tuple[str, ...]
    """Files in `store/code/languages/`. The patterns above the line `;; uses` are enough to list definitions."""
    syntax: Syntax
    modules: Callable[[WorkspaceView], Modules]
    prelude: str = ""
    """A file in `store/code/languages/` that declares the built-in containers, in the language itself."""
    imports_prelude: bool = False
    """The prelude also has types that a file must import, so a name that is only found there may still be missing."""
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
    factory_member: str = ""
    """The static method that runs when a class is constructed, if the class has one."""
    call_member: str = ""
    """The member that runs when an instance is called."""
    forwarder: str = ""
    """The method whose result offers the members that its own type lacks."""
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
    binds_in_order: bool = False
    """A local variable hides a name only after its declaration, so `sum := sum(a)` calls a function."""
    shared_names: bool = False
    """Files add names to a package, a namespace or a type that they share; module rules may search for those."""
    overloads: bool = False
    """Functions of one name are told apart by the number and the types of their arguments."""
    overloaded: frozenset[str] = frozenset()
    """Without `overloads`, the methods that a type may still have several of, told apart by their first argument."""
    prefers_generics: bool = False
    """Among overloads, a type parameter beats a base of the argument's type."""
    argument_lookup: bool = False
    """A function may be found through the type of an argument, wherever it is declared."""
    inherits_constructors: bool = True
    extensions: bool = False
    """A function outside a type may be called as its method. See `Modules.extensions`."""
    functional_interfaces: bool = False
    """A lambda may stand for an interface with one abstract method."""
    implicit_parameter: bool = False
    """A lambda that lists no parameters may take one."""
    unpacks: str = ""
    """The method that gives a value's parts: as results if the name has `{}` for a number, else as its inputs."""
    universal: frozenset[str] = frozenset()
    """The functions that every value has. Each takes one block."""
    cursor: str = ""
    """The property of an iterator that holds the item. It may end a chain of `steps`."""
    generated_accessors: bool = False
    """A call such as `getName()` may mean a field."""
    reads_getters: bool = False
    """A Java getter is read as a property, and Java calls this language's properties as getters."""
    separate_methods: bool = False
    """A method may have the name of a field, and only a call means the method."""
    separate_statics: bool = False
    """A class and its instances look a name up apart, so a static method hides no other along the bases."""
    prepare: Callable[[bytes], bytes] | None = None
    """Rewrites what the grammar cannot read. Every byte and line stays in its place."""
    conditions: Callable[[bytes], tuple[str, ...]] | None = None
    """Reads what a file says of the builds that take it. Module rules get that from the workspace."""
    handlers: Callable[[bytes, Node], Iterable[Handler]] | None = None
    string_calls: Callable[[bytes, Node], Iterable[tuple[Node, str, str]]] | None = None
    """Finds the strings that name an endpoint, each with that name and the endpoint's family."""
    inference: InferenceRules | None = None
    builtins: frozenset[str] | None = None
    """Free names, beside the prelude's, that need no definition. Others are missing from the file; None allows all."""
    library_uses: Callable[[Builder, bytes], Iterable[LibraryUse]] | None = None
    """Finds the uses that a library makes on a file's behalf, as a queue calls the job that it is given."""


LoadLanguage = Callable[[str], Language]
"""Gives a language by its name in the table. Callers pass it in, so that the resolver imports no language."""


def read_resource(name: str) -> str:
    with open(os.path.join(os.path.dirname(os.path.dirname(__file__)), "languages", name), encoding="utf-8") as file:
        return file.read()

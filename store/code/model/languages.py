"""Holds one row of plain facts for each language, and says which language a file is in.

How a language's source is read is in `store/code/languages/`. Patterns are uncompiled, because hooks import this.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from store.code.model import type_rules
from store.code.model.type_rules import TypeRules
from store.records import NamedTuple


class CallRules(NamedTuple):
    """Says which calls and overrides a language accepts."""

    any_count: bool = False
    """Any count of arguments is accepted, so only a changed meaning of a position breaks a call."""
    ignores_extra: bool = False
    """Arguments beyond the last parameter are accepted."""
    keywords_as_hash: bool = False
    """Named arguments become one positional hash when the function takes none by name."""
    bare_decorators: bool = False
    """A decorator without parentheses is a call with one argument."""
    shorter_overrides: bool = False
    """An override may leave out trailing parameters."""
    named_in_place: bool = False
    """A named argument may stand before positional ones, if it is in its own place."""
    spreads_into_rest: bool = False
    """A spread argument can fill only the parameter that takes any number."""
    rest_takes_names: bool = False
    """The parameter that takes any number of arguments takes named ones too."""
    exact_overrides: bool = False
    """An override repeats the whole list of parameters."""
    descriptive_types: bool = False
    """Written types only describe values, and have no say in what runs."""


class Conventions(NamedTuple):
    """Says what a language, or its usual tools, runs and exports without a use that the graph could see."""

    main_function: str = "main"
    launched_files: tuple[str, ...] = ()
    """An interpreter or a server runs these files because of their names."""
    script_extension: str = ""
    """A file such as `main` or `cli` with this extension is a program, unless something imports it."""
    folder_stem: str = ""
    """A file with this name before its extension is imported by the name of its folder."""
    package_file: str = ""
    """This file runs when its folder is imported, and what it defines or imports is the package's interface."""
    declaration_files: tuple[str, ...] = ()
    """Files with these endings declare an interface for others."""
    public_by_default: bool = False
    """Being visible takes no decision, and so does not make a name an export."""
    export_list: str = ""
    """A pattern whose group is a file's list of quoted exported names."""
    implicit_names: str = ""
    """A pattern for the names of functions that are called without being named."""
    protocol_methods: str = ""
    """A pattern for the methods that a library may call on an object, though its type declares no base for that."""
    passive_decorators: str = ""
    """These words are the decorators that hand a symbol to no framework."""
    passive_bases: str = ""
    """A pattern for the outside bases that call no method of their subclasses by a name of their own choosing."""
    reflection: str = ""
    """These words are the functions that look a name up at run time."""
    any_member: str = ""
    """A pattern for a look-up by a variable, which may reach any method of the class that it stands in."""
    private_marks: tuple[str, ...] = ("private ",)
    """A signature that starts with one of these is of a member that no base can call."""
    trait_header: str = ""
    """A pattern for the head of a block of methods. The word `for` in it means that they implement a trait."""
    type_imports: str = ""
    """A pattern for the imports that are marked as being for types only."""
    erases_types: bool = False
    """An import of nothing but types loads nothing, even if it is not marked."""
    unwritten_ending: str = ""
    """A use may leave this off a type's name, as `[Route]` does for `RouteAttribute`."""
    nameless_construction: str = ""
    """A pattern for code that constructs whichever type is expected there."""


class Lexis(NamedTuple):
    """Says how a language writes comments and strings, for those who read its text without a parser."""

    comment: str = "//"
    single_quotes: bool = False
    """They enclose a string, and not just one character."""
    backticks: bool = False
    symbols: bool = False
    """A name after a colon is a string, as in `:total`."""
    is_markup: bool = False
    """Only what stands in a `<script>` element is code."""


class Row(NamedTuple):
    language: str
    """`module:attribute` of its `Language`, in `store.code.languages`."""
    extensions: tuple[str, ...]
    manifests: tuple[str, ...] = ()
    """Patterns for the base names of the files that its module rules read."""
    test_files: tuple[str, ...] = ()
    test_folders: tuple[str, ...] = ("test",)
    """Patterns for folder names, beside `TEST_FOLDERS`."""
    family: str = ""
    """The language whose code it calls directly, if that is another."""
    constructors: tuple[str, ...] = ()
    """The names of the methods that a call of their class runs, where those are not named after the class."""
    class_hooks: tuple[str, ...] = ()
    """Other methods that, like constructors, owe nothing to the parameters of their base's namesake."""
    calls: CallRules = CallRules()
    conventions: Conventions = Conventions()
    types: TypeRules = TypeRules()
    lexis: Lexis = Lexis()
    inline_tests: bool = False
    """Whether tests usually stand in the file of the code that they test."""
    interpreters: str = ""
    """A pattern for the programs that a script in this language names after `#!`."""


TEST_FOLDERS = frozenset({"tests", "__tests__", "__mocks__", "__snapshots__", "testdata", "e2e", "integration-tests"})
_VENDORED = r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|3rdparty)/"
_SIDE_FOLDERS = rf"^tools/|(?:^|/)(?:\.[^/]+|scripts?|docs?|examples?|samples?|benchmarks?)/|{_VENDORED}"

_NODE_MANIFESTS = ("package.json", "*tsconfig*.json", "jsconfig*.json", "base.json")
_NODE_TESTS = ("*.test.*", "*.spec.*", "*.tests.*", "*.test-d.*", "*.e2e-spec.*", "*.cy.*", "test.*")
_NODE_TEST_FOLDERS = ("test", "spec", "cypress", "test-utils")
_JVM_TEST_FOLDERS = ("test", "[a-z]*Test", "testFixtures")  # Source sets such as `androidTest`.
_C_TESTS = ("test[_-]*", "*[_-]test.*", "*[_-]tests.*", "*_unittest.*", "*Test.*", "*Tests.*")
NOTEBOOK = ".ipynb"
SHEBANG_BYTES = 200
C_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp")

_EXACT = CallRules(exact_overrides=True)
_NODE = Conventions(
    folder_stem="index",
    implicit_names="constructor|toString|toJSON|valueOf|then|setup|default",
    any_member=r"\bthis\[\w+\]\(",
    private_marks=("private ", "#"),
)
_JAVASCRIPT = Row(
    "typescript:JAVASCRIPT",
    (".js", ".jsx", ".mjs", ".cjs"),
    test_files=_NODE_TESTS,
    test_folders=_NODE_TEST_FOLDERS,
    constructors=("constructor",),
    calls=CallRules(any_count=True, ignores_extra=True, shorter_overrides=True),
    conventions=_NODE._replace(script_extension=".js"),
    types=type_rules.JAVASCRIPT,
    lexis=Lexis(single_quotes=True, backticks=True),
    interpreters="node|nodejs|zx",
)
_COMPONENT = _JAVASCRIPT._replace(
    family="javascript", conventions=_NODE, lexis=_JAVASCRIPT.lexis._replace(is_markup=True), interpreters=""
)
_TYPESCRIPT = _JAVASCRIPT._replace(
    language="typescript:TYPESCRIPT",
    extensions=(".ts", ".mts", ".cts"),
    manifests=_NODE_MANIFESTS,
    family="javascript",
    types=type_rules.TYPESCRIPT,
    interpreters="ts-node|tsx|deno|bun",
    calls=CallRules(descriptive_types=True, shorter_overrides=True),
    conventions=_NODE._replace(
        script_extension=".ts",
        declaration_files=(".d.ts",),
        type_imports=r"^(?:import|export) type\b[^;'\"]*|^[ \t]+type \w+,?$",
        erases_types=True,
    ),
)

LANGUAGES = {
    "python": Row(
        "python:PYTHON",
        (".py", ".pyi", ".pyw", NOTEBOOK),
        ("pyproject.toml", "setup.py", "setup.cfg"),
        ("test_*", "*_test.py", "tests.py", "conftest.py"),
        test_folders=(),  # A package named `test` below the top is usually a library's support for its users' tests.
        constructors=("__init__", "__new__"),
        class_hooks=("__init_subclass__",),
        types=type_rules.PYTHON,
        interpreters="python|pypy|uv",
        lexis=Lexis("#", single_quotes=True),
        calls=CallRules(descriptive_types=True, bare_decorators=True),
        conventions=Conventions(
            launched_files=("__main__.py", "manage.py", "wsgi.py", "asgi.py"),
            script_extension=".py",
            folder_stem="__init__",
            package_file="__init__.py",
            declaration_files=(".pyi",),
            public_by_default=True,
            export_list=r"^__all__\b[^=\n]*=\s*[\[(]([^\])]*)",
            implicit_names=r"__\w+|_[a-z]\w*_|pytest_\w+",
            protocol_methods="read(?:line|lines|into)?|write(?:lines)?|flush|close|fileno|isatty|seek|tell|keys",
            passive_decorators="staticmethod classmethod property cached_property cache lru_cache dataclass"
            " contextmanager asynccontextmanager final wraps total_ordering",
            passive_bases=r"object|ABC|Generic|NamedTuple|TypedDict|\w*(?:Error|Exception|Warning)",
            reflection="getattr hasattr getmembers dir globals",
            any_member=r"getattr\((?:self|cls), \w+[,)]",
            type_imports=r"^if (?:\w+\.)?TYPE_CHECKING:.*\n(?:[ \t]+.*\n|\n)*",
        ),
    ),
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT._replace(
        language="typescript:TSX",
        extensions=(".tsx",),
        manifests=(),
        interpreters="",
        conventions=_TYPESCRIPT.conventions._replace(script_extension=".tsx"),
    ),
    "javascript": _JAVASCRIPT,
    "go": Row(
        "go:GO",
        (".go",),
        ("go.mod",),
        ("*_test.go",),
        calls=_EXACT._replace(spreads_into_rest=True),
        types=type_rules.GO,
        conventions=Conventions(implicit_names="init", protocol_methods=r"[A-Z]\w*"),
        lexis=Lexis(backticks=True),
    ),
    "rust": Row(
        "rust:RUST",
        (".rs",),
        ("Cargo.toml",),
        ("tests.rs", "test.rs", "*_test.rs", "*_tests.rs"),
        inline_tests=True,
        calls=_EXACT,
        types=type_rules.RUST,
        conventions=Conventions(
            folder_stem="mod", passive_decorators="derive inline", trait_header=r"^[ \t]*(?:unsafe )?impl\b[^{]*"
        ),
    ),
    "java": Row(
        "java:JAVA",
        (".java",),
        test_folders=_JVM_TEST_FOLDERS,
        calls=_EXACT,
        types=type_rules.JAVA,
        conventions=Conventions(
            implicit_names="toString|(?:read|write)(?:Object|Resolve|Replace)",
            protocol_methods=r"(?:[gs]et|is)[A-Z]\w*",
        ),
    ),
    "kotlin": Row(
        "kotlin:KOTLIN",
        (".kt", ".kts"),
        test_folders=_JVM_TEST_FOLDERS,
        family="java",
        calls=_EXACT._replace(named_in_place=True),
        types=type_rules.KOTLIN,
    ),
    "csharp": Row(
        "csharp:CSHARP",
        (".cs",),
        ("*.csproj",),
        ("*Tests.cs",),
        ("[Tt]est", "*Tests", "*.Test", "*.Specs"),
        calls=_EXACT._replace(named_in_place=True),
        types=type_rules.CSHARP,
        conventions=Conventions(
            main_function="Main",
            launched_files=("Program.cs",),
            unwritten_ending="Attribute",
            nameless_construction=r"\bnew\s*\(",
        ),
    ),
    "ruby": Row(
        "ruby:RUBY",
        (".rb", ".rake"),
        test_files=("*_spec.rb", "*_test.rb", "test_*.rb"),
        test_folders=("test", "spec"),
        constructors=("initialize",),
        lexis=Lexis("#", single_quotes=True, symbols=True),
        calls=CallRules(keywords_as_hash=True),
        types=type_rules.RUBY,
        interpreters="j?ruby",
        conventions=Conventions(
            launched_files=("config.ru",),
            public_by_default=True,
            implicit_names=r"initialize\w*|to_\w+|method_missing|respond_to_missing\?|included|extended|inherited",
            reflection="send",
            any_member=r"(?<![\w.])(?:public_)?send\([a-z]\w*[,)]",
        ),
    ),
    "php": Row(
        "php:PHP",
        (".php",),
        ("composer.json",),
        ("*Test.php", "*Cest.php"),
        ("[Tt]est", "Tests", "spec"),
        constructors=("__construct",),
        lexis=Lexis(single_quotes=True),
        calls=CallRules(ignores_extra=True, rest_takes_names=True),
        types=type_rules.PHP,
        interpreters="php",
        conventions=Conventions(public_by_default=True, implicit_names=r"__\w+"),
    ),
    "c": Row(
        "c:C",
        (".c",),
        test_files=_C_TESTS,
        types=type_rules.CPP,
        conventions=Conventions(public_by_default=True, reflection="define"),
    ),
    "cpp": Row(
        "cpp:CPP",
        (".cpp", ".cc", ".cxx", *C_HEADERS),
        test_files=_C_TESTS,
        family="c",
        calls=_EXACT,
        types=type_rules.CPP,
        conventions=Conventions(declaration_files=(".h",), public_by_default=True, implicit_names=r"operator\W.*|~.*"),
    ),
    "vue": _COMPONENT._replace(language="components:VUE", extensions=(".vue",)),
    "svelte": _COMPONENT._replace(language="components:SVELTE", extensions=(".svelte",)),
}

CONSTRUCTORS = tuple(dict.fromkeys(name for row in LANGUAGES.values() for name in row.constructors))
FOLDER_STEMS = frozenset(row.conventions.folder_stem for row in LANGUAGES.values()) - {""}

_BY_EXTENSION = {extension: name for name, row in LANGUAGES.items() for extension in row.extensions}
_NO_PARSER = Row("", ())


def row_of(language: str) -> Row:
    """Returns a language's row, or one of defaults for a file that has no parser."""
    return LANGUAGES.get(language, _NO_PARSER)


def language_of(path: str, data: bytes | None = None) -> str:
    """Returns the name of a file's language, which is empty for a file that has no parser.

    A script without an extension has one only if its `data` is given.
    """
    known = _BY_EXTENSION.get(path[path.rfind(".") :].lower(), "")
    return _interpreted(data) if data and not known and may_be_script(path) else known


def may_be_script(path: str) -> bool:
    """Says whether a file's name has no extension, so that only its first line can tell its language."""
    return path.rfind(".") <= path.rfind("/")


def language_family(path: str, data: bytes | None = None) -> str:
    """Names the group of languages whose files can use this file's definitions."""
    return family_of(language_of(path, data))


def family_of(language: str) -> str:
    return row_of(language).family or language


def _interpreted(data: bytes) -> str:
    """Finds the interpreter among the words of a `#!` line, where `env` and its options may come first."""
    line = data[:SHEBANG_BYTES].removeprefix(b"\xef\xbb\xbf").decode(errors="replace").splitlines()[:1]
    if not line or not line[0].startswith("#!"):
        return ""
    programs = (word.rpartition("/")[2].rstrip("0123456789.") for word in line[0][2:].split())
    named = (
        name for each in programs if each for name, row in LANGUAGES.items() if re.fullmatch(row.interpreters, each)
    )
    return next(named, "")


@lru_cache(maxsize=1 << 14)
def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    row = row_of(language_of(path))
    return (
        folders[:1] == ["test"]
        or not TEST_FOLDERS.isdisjoint(folders)
        or _matches(name, row.test_files)
        or any(_matches(folder, row.test_folders) for folder in folders)
    )


def is_peripheral(path: str) -> bool:
    """Says whether a file lies beside the project's own code: in scripts, documentation, examples or vendored code."""
    return re.search(_SIDE_FOLDERS, path) is not None


def is_vendored(path: str) -> bool:
    """Says whether a file lies in a folder for copies of other projects' code."""
    return re.search(_VENDORED, path) is not None


def is_manifest(path: str) -> bool:
    """Says whether a change to this file can change what any import means."""
    return _matches(path.rpartition("/")[2], _manifests())


@cache
def _manifests() -> tuple[str, ...]:
    return tuple(dict.fromkeys(pattern for row in LANGUAGES.values() for pattern in row.manifests))


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(patterns) and _compiled(patterns)(name) is not None


@cache
def _compiled(patterns: tuple[str, ...]) -> Callable[[str], object]:
    import fnmatch

    return re.compile("|".join(map(fnmatch.translate, patterns))).match

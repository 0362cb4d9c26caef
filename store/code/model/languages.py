"""Which language a path is in, and what its name says about it. Cheap to import: a language loads when asked for."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from store.code.contract.language import Language


class Row(NamedTuple):
    language: str
    """`module:attribute` of its `Language`, in this package."""
    extensions: tuple[str, ...]
    manifests: tuple[str, ...] = ()
    """Patterns for the base names of the files that its module rules read."""
    test_files: tuple[str, ...] = ()
    test_folders: tuple[str, ...] = ("test",)
    """Patterns for folder names, beside `TEST_FOLDERS`."""


TEST_FOLDERS = frozenset({"tests", "__tests__", "__mocks__", "__snapshots__", "testdata", "e2e", "integration-tests"})

_NODE_MANIFESTS = ("package.json", "*tsconfig*.json", "jsconfig*.json", "base.json")
_NODE_TESTS = ("*.test.*", "*.spec.*", "*.tests.*", "*.test-d.*", "*.e2e-spec.*", "*.cy.*", "test.*")
_NODE_TEST_FOLDERS = ("test", "spec", "cypress", "test-utils")
_JVM_TEST_FOLDERS = ("test", "[a-z]*Test", "testFixtures")  # Source sets such as `androidTest`.
_C_TESTS = ("test[_-]*", "*[_-]test.*", "*[_-]tests.*", "*_unittest.*", "*Test.*", "*Tests.*")
C_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp")

LANGUAGES = {
    "python": Row(
        "python:PYTHON",
        (".py", ".pyi", ".pyw"),
        ("pyproject.toml", "setup.py", "setup.cfg"),
        ("test_*", "*_test.py", "tests.py", "conftest.py"),
        test_folders=(),  # A package named `test` below the top is usually a library's support for its users' tests.
    ),
    "typescript": Row(
        "typescript:TYPESCRIPT", (".ts", ".mts", ".cts"), _NODE_MANIFESTS, _NODE_TESTS, _NODE_TEST_FOLDERS
    ),
    "tsx": Row("typescript:TSX", (".tsx",), (), _NODE_TESTS, _NODE_TEST_FOLDERS),
    "javascript": Row("typescript:JAVASCRIPT", (".js", ".jsx", ".mjs", ".cjs"), (), _NODE_TESTS, _NODE_TEST_FOLDERS),
    "go": Row("go:GO", (".go",), ("go.mod",), ("*_test.go",)),
    "rust": Row("rust:RUST", (".rs",), ("Cargo.toml",), ("tests.rs", "test.rs", "*_test.rs", "*_tests.rs")),
    "java": Row("java:JAVA", (".java",), (), (), _JVM_TEST_FOLDERS),
    "kotlin": Row("kotlin:KOTLIN", (".kt", ".kts"), (), (), _JVM_TEST_FOLDERS),
    "csharp": Row("csharp:CSHARP", (".cs",), ("*.csproj",), ("*Tests.cs",), ("[Tt]est", "*Tests", "*.Test", "*.Specs")),
    "ruby": Row("ruby:RUBY", (".rb", ".rake"), (), ("*_spec.rb", "*_test.rb", "test_*.rb"), ("test", "spec")),
    "php": Row("php:PHP", (".php",), ("composer.json",), ("*Test.php", "*Cest.php"), ("[Tt]est", "Tests", "spec")),
    "c": Row("c:C", (".c",), (), _C_TESTS),
    "cpp": Row("cpp:CPP", (".cpp", ".cc", ".cxx", *C_HEADERS), (), _C_TESTS),
    "vue": Row("components:VUE", (".vue",), (), _NODE_TESTS, _NODE_TEST_FOLDERS),
    "svelte": Row("components:SVELTE", (".svelte",), (), _NODE_TESTS, _NODE_TEST_FOLDERS),
}

_BY_EXTENSION = {extension: name for name, row in LANGUAGES.items() for extension in row.extensions}
_NO_PARSER = Row("", ())


def language_of(path: str) -> str:
    """Empty for a file that has no parser."""
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower(), "")


@lru_cache(maxsize=1 << 14)
def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    row = LANGUAGES.get(language_of(path), _NO_PARSER)
    return (
        folders[:1] == ["test"]
        or not TEST_FOLDERS.isdisjoint(folders)
        or _matches(name, row.test_files)
        or any(_matches(folder, row.test_folders) for folder in folders)
    )


def is_manifest(path: str) -> bool:
    """Whether a change to this file can change what any import means."""
    name = path.rpartition("/")[2]
    return any(_matches(name, row.manifests) for row in LANGUAGES.values())


@cache
def load_language(name: str) -> "Language":
    module, _, attribute = LANGUAGES[name].language.partition(":")
    language: Language = getattr(import_module(f"store.code.languages.{module}"), attribute)
    return language


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(patterns) and _compiled(patterns)(name) is not None


@cache
def _compiled(patterns: tuple[str, ...]) -> Callable[[str], object]:
    import fnmatch
    import re

    return re.compile("|".join(map(fnmatch.translate, patterns))).match

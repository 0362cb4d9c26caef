"""Decides which program runs a test file, from where, and by what name. Each ecosystem has one small function."""

import posixpath
import re
from collections.abc import Callable, Iterator

from hints.impact.go_tests import build_tags, case_names
from store.code.model.languages import NOTEBOOK, language_of
from store.code.model.pytest_settings import pytest_settings
from store.records import NamedTuple

ReadFile = Callable[[str], str | None]
"""Returns a project file's text, or None when it is absent."""


class Invocation(NamedTuple):
    """Says how to run one test file. Runs that differ only in `target` are merged into one command."""

    runner: str
    """This is the word by which a command for the same runner is recognised."""
    folder: str
    program: tuple[str, ...]
    target: str
    flag: str = ""
    """This stands before each target or, with `joint`, is glued to their list."""
    joint: str = ""
    cases: tuple[str, ...] = ()
    """These are the file's tests, where the target takes in other files too."""


def run_for(path: str, read: ReadFile) -> Invocation | None:
    """Returns how to run a test file, or None for what no runner takes by itself, such as a fixture or a helper."""
    choose = None if path.endswith(NOTEBOOK) else _BY_LANGUAGE.get(language_of(path))
    return choose(path, read) if choose else None


def is_runnable(path: str, read: ReadFile) -> bool:
    """Tells whether `run_for` has an answer, without looking for a Python file's runner."""
    return _holds_python_tests(path, read) if path.endswith(".py") else run_for(path, read) is not None


def suite_for(path: str, read: ReadFile) -> Invocation | None:
    """Returns how to run all tests of the project that holds a file, where its runner or build system has a way."""
    for folder in reversed(list(_folders(path))):
        for name, sign, program in _SUITES:
            if re.search(sign, read(posixpath.join(folder, name)) or ""):
                return Invocation(program[0], folder, program, "")
    return None


def _python(path: str, read: ReadFile) -> Invocation | None:
    if not _holds_python_tests(path, read):
        return None
    launcher = next(((tool, "run") for tool in ("uv", "poetry", "pdm") if read(f"{tool}.lock") is not None), ())
    for folder in _folders(path):
        if any("pytest" in (read(posixpath.join(folder, file)) or "") for file in _PYTEST_SETTINGS):
            break
        label = _below(folder, path).removesuffix(".py").replace("/", ".")
        for script, verb in (("runtests.py", ()), ("manage.py", ("test",))):
            if "django" in (read(posixpath.join(folder, script)) or "").lower():
                if verb:
                    return Invocation(script, folder, (*launcher, "python", script, *verb), label)
                return Invocation(script, "", (*launcher, "python", posixpath.join(folder, script)), label)
    return Invocation("pytest", "", (*launcher, "python", "-m", "pytest"), path)


def _holds_python_tests(path: str, read: ReadFile) -> bool:
    folder, name = posixpath.split(path)
    if name in ("conftest.py", "__init__.py") or not name.endswith(".py"):
        return False
    text = read(path)
    has_usual_name = name.startswith("test") or name.endswith(("_test.py", "_tests.py"))
    if has_usual_name and (text is None or _shows_python_tests(text)):
        return True
    # A project that names its own files may name its own functions too, and `*.py` takes in helpers.
    settings = pytest_settings(folder, read)
    wanted = _PYTHON_TEST if has_usual_name or "*.py" in settings.python_files else r"\bdef |\bclass "
    return settings.names(path) and bool(re.search(wanted, text or ""))


def _shows_python_tests(text: str) -> bool:
    """Tries the commonest forms first, since the pattern is slow on a long file."""
    return "    def test" in text or "\ndef test" in text or re.search(_PYTHON_TEST, text) is not None


def _javascript(path: str, read: ReadFile) -> Invocation | None:
    if not re.search(r"[._-](test|spec)s?\.\w+$|(^|/)(__tests__/|tests?/[^/]+$)", path):
        return None
    packages = [folder for folder in _folders(path) if read(posixpath.join(folder, "package.json")) is not None]
    text = read(path) or ""
    for module, program in _IMPORTED_RUNNERS.items():
        if f"'{module}'" in text or f'"{module}"' in text:
            folder = _settings_folder(path, program[1], read, packages)
            return Invocation(program[1], folder, program, _below(folder, path))
    for package in packages:
        manifest = read(posixpath.join(package, "package.json")) or ""
        for program in _DECLARED_RUNNERS:
            if re.search(rf'[" ]{program[1]}[" ]', manifest):
                folder = _settings_folder(path, program[1], read, [package])
                return Invocation(program[1], folder, program, _below(folder, path))
    return Invocation("npm", packages[0], ("npm", "test", "--"), _below(packages[0], path)) if packages else None


def _go(path: str, read: ReadFile) -> Invocation | None:
    text = read(path) if path.endswith("_test.go") else ""
    cases, tags = case_names(text or ""), build_tags(text or "")
    is_passed_over = any(part == "testdata" or part.startswith(("_", ".")) for part in path.split("/"))
    if (text is not None and not cases) or "ignore" in tags or is_passed_over:
        return None
    folder = _nearest(path, read, "go.mod") or ""
    package = posixpath.dirname(_below(folder, path))
    program = ("go", "test", f"-tags={','.join(tags)}") if tags else ("go", "test")
    return Invocation("go", folder, program, f"./{package}" if package else ".", cases=tuple(cases))


def _rust(path: str, read: ReadFile) -> Invocation | None:
    folder = _nearest(path, read, "Cargo.toml") or ""
    crate = ("--manifest-path", f"{folder}/Cargo.toml") if folder else ()
    top, *parts = _below(folder, path).removesuffix(".rs").split("/")
    if top == "tests" and parts:
        whole = len(parts) == 1 or read(posixpath.join(folder, top, parts[0], "main.rs")) is not None
        return Invocation("cargo", "", ("cargo", "test", *crate), parts[0], "--test") if whole else None
    module = "::".join(part for part in parts if part not in ("lib", "main", "mod"))
    return Invocation("cargo", "", ("cargo", "test", *crate, "--"), module or "tests")


def _jvm(path: str, read: ReadFile) -> Invocation | None:
    name = _stem(path)
    if not re.search(r"^Test|(Tests?|TestCase|IT|Spec)$", name):
        return None
    if (folder := _nearest(path, read, "pom.xml")) is not None:
        maven = "mvn" if read("mvnw") is None else "./mvnw"
        module = () if not folder else ("-f", folder) if read("pom.xml") is None else ("-pl", folder)
        return Invocation("mvn", "", (maven, *module, "test"), name, "-Dtest=", ",")
    folder = _nearest(path, read, "build.gradle", "build.gradle.kts") or ""
    task = f":{folder.replace('/', ':')}:test" if folder else "test"
    return Invocation("gradle", "", ("gradle" if read("gradlew") is None else "./gradlew", task), name, "--tests")


def _ruby(path: str, read: ReadFile) -> Invocation | None:
    folder = _nearest(path, read, "Gemfile")
    bundle = () if folder is None else ("bundle", "exec")
    folder = folder or ""
    target = _below(folder, path)
    if path.endswith("_spec.rb"):
        return Invocation("rspec", folder, (*bundle, "rspec"), target)
    if not (path.endswith("_test.rb") or _stem(path).startswith("test_")) or _stem(path) == "test_helper":
        return None
    if read(posixpath.join(folder, "bin/rails")) is not None:
        return Invocation("rails", folder, ("bin/rails", "test"), target)
    return Invocation("rake", folder, (*bundle, "rake", "test", f"TEST={target}"), "")


def _php(path: str, read: ReadFile) -> Invocation | None:
    folder = _nearest(path, read, "phpunit.xml", "phpunit.xml.dist") or ""
    run = Invocation("phpunit", folder, ("vendor/bin/phpunit",), _stem(path), "--filter=", "|")
    return run if path.endswith("Test.php") else None


def _csharp(path: str, _: ReadFile) -> Invocation:
    return Invocation("dotnet", "", ("dotnet", "test"), f"FullyQualifiedName~{_stem(path)}", "--filter=", "|")


def _settings_folder(path: str, runner: str, read: ReadFile, packages: list[str]) -> str:
    """Returns the folder that holds a JavaScript runner's settings.

    The runner looks for them in the working directory.
    """
    folder = _nearest(path, read, *(f"{runner}.config.{extension}" for extension in ("ts", "js", "mts", "mjs", "cjs")))
    return next(iter(packages), "") if folder is None else folder


def _nearest(path: str, read: ReadFile, *names: str) -> str | None:
    holding = (folder for folder in _folders(path) for name in names if read(posixpath.join(folder, name)) is not None)
    return next(holding, None)


def _folders(path: str) -> Iterator[str]:
    """Yields the folders from the file's own up to the root."""
    while path:
        path = posixpath.dirname(path)
        yield path


def _below(folder: str, path: str) -> str:
    return path[len(folder) + 1 :] if folder else path


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


_PYTHON_TEST = (
    r"(?m)^[ \t]*(?:(?:async )?def (?:test|load_tests)|test\w* = "
    r"|class (?!\w*(?:TestCase|Mixin|Base)\b)(?:\w*Test|\w+\([^)]*Test))"
)
"""A class may inherit all its tests, unless it is named as a base for others."""
_PYTEST_SETTINGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py")
_SUITES = (
    ("Cargo.toml", r"\[(?:package|workspace)", ("cargo", "test")),
    ("CMakeLists.txt", r"(?i)enable_testing|add_test|\bCTest\b", ("ctest", "--test-dir", "build")),
    ("meson.build", r"\btests?\b", ("meson", "test", "-C", "build")),
    ("Makefile", r"(?m)^test\s*:", ("make", "test")),
    ("Makefile", r"(?m)^check\s*:", ("make", "check")),
    ("Makefile.am", r"\btests?\b|TESTS", ("make", "check")),
    ("package.json", r'"test"\s*:\s*"(?!echo)', ("npm", "test")),
)
"""Each row has a file, a pattern for its text, and the command."""
_IMPORTED_RUNNERS = {
    "vitest": ("npx", "vitest", "run"),
    "@jest/globals": ("npx", "jest"),
    "@playwright/test": ("npx", "playwright", "test"),
    "node:test": ("node", "--test"),
}
_DECLARED_RUNNERS = (("npx", "vitest", "run"), ("npx", "jest"), ("npx", "mocha"), ("npx", "ava"))
_BY_LANGUAGE: dict[str, Callable[[str, ReadFile], Invocation | None]] = {
    "python": _python,
    **dict.fromkeys(("javascript", "typescript", "tsx"), _javascript),
    "go": _go,
    "rust": _rust,
    "java": _jvm,
    "kotlin": _jvm,
    "ruby": _ruby,
    "php": _php,
    "csharp": _csharp,
}

"""Lists the test runners, compilers, linters and task runners that we know, with what each checks and its language."""

from collections.abc import Sequence

from store.sessions.events import RunKind

_BY_LANGUAGE: dict[str, dict[RunKind, str]] = {
    "python": {
        "test": "pytest unittest nose2 behave runtests.py django-admin/test manage.py/test hatch/test",
        "types": "mypy pyright basedpyright ty/check pyrefly/check",
        "lint": "ruff ruff/check flake8 pylint pyflakes pycodestyle bandit lint-imports",
        "format": "black isort ruff/format",
        "build": "py_compile compileall uv/build poetry/build sphinx-build mkdocs/build",
    },
    "js": {
        "test": "jest vitest mocha vscode-test ava jasmine tap uvu bun/test deno/test playwright/test cypress/run "
        "ng/test react-scripts/test node/--test tsx/--test",
        "types": "tsc tsgo vue-tsc svelte-check deno/check astro/check",
        "lint": "eslint oxlint stylelint xo standard knip biome/check biome/lint biome/ci next/lint deno/lint ng/lint",
        "format": "prettier biome/format deno/fmt dprint/check dprint/fmt",
        "build": "next/build vite/build astro/build nuxt/build ng/build react-scripts/build webpack rollup tsup "
        "esbuild bun/build node/--check",
    },
    "go": {
        "test": "go/test gotestsum ginkgo",
        "lint": "go/vet golangci-lint/run staticcheck revive",
        "format": "gofmt goimports gofumpt go/fmt golangci-lint/fmt",
        "build": "go/build",
    },
    "rust": {
        "test": "cargo/test cargo/nextest cargo/t",
        "lint": "cargo/clippy",
        "format": "cargo/fmt rustfmt",
        "build": "cargo/build cargo/check cargo/b cargo/c rustc",
    },
    "jvm": {"test": "JUnitCore", "lint": "ktlint detekt checkstyle", "build": "javac kotlinc"},
    "dotnet": {"test": "dotnet/test", "format": "dotnet/format", "build": "dotnet/build msbuild csc"},
    "ruby": {
        "test": "rspec cucumber rails/test",
        "types": "srb/tc steep/check",
        "lint": "rubocop standardrb brakeman",
        "build": "ruby/-c",
    },
    "php": {
        "test": "phpunit pest paratest behat codecept/run artisan/test",
        "types": "phpstan psalm phpstan/analyse phpstan/analyze",
        "lint": "phpcs",
        "format": "pint php-cs-fixer/fix php-cs-fixer/check",
        "build": "php/-l",
    },
    "c": {
        "test": "ctest meson/test",
        "lint": "clang-tidy cppcheck",
        "format": "clang-format",
        "build": "cc c++ gcc g++ clang clang++ cmake/--build meson/compile",
    },
    "swift": {"test": "swift/test", "lint": "swiftlint", "build": "swift/build swiftc"},
    "": {"test": "bats mix/test bazel/test", "lint": "shellcheck actionlint pre-commit/run", "build": "bazel/build"},
}
_TASK_RUNNERS = {
    "js": "npm pnpm yarn bun turbo nx lerna deno",
    "jvm": "gradle mvn sbt ant",
    "python": "tox nox poe invoke hatch pdm pixi",
    "ruby": "rake rails",
    "php": "composer",
    "swift": "xcodebuild",
    "c": "ninja",
    "": "make just mise task",
}
_EXTENSIONS = {
    "python": "py pyi",
    "js": "js jsx ts tsx mjs cjs mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt kts",
    "dotnet": "cs",
    "ruby": "rb",
    "php": "php",
    "c": "c h cc cpp cxx hpp hh",
    "swift": "swift",
}

KINDS = {name: kind for kinds in _BY_LANGUAGE.values() for kind, names in kinds.items() for name in names.split()}
"""By program, or by `program/subcommand`."""
TASK_RUNNERS = frozenset(name for names in _TASK_RUNNERS.values() for name in names.split())
"""Programs that run what the project defines under a name."""
LANGUAGES = {
    **{name: language for language, names in _TASK_RUNNERS.items() for name in names.split()},
    **{
        name.partition("/")[0]: language
        for language, kinds in _BY_LANGUAGE.items()
        for names in kinds.values()
        for name in names.split()
    },
    **{language: language for language in _EXTENSIONS},
}
"""By program. Languages that share their tools count as one, and a tool for any language has none."""
ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "py.test": "pytest", "gmake": "make", "phpunit.phar": "phpunit"}
_CHECK_BY_DEFAULT = frozenset("make mvn ninja nox rake t tox xcodebuild".split())
"""Programs that check something even when none of their words says so, and npm's short name for `test`."""
MAX_LAUNCHER_WORDS = 24
BROWSER_RUNNERS = frozenset(["playwright", "cypress"])

TASK_WORDS: dict[RunKind, frozenset[str]] = {
    "types": frozenset("typecheck types type tsc mypy pyright phpstan psalm".split()),
    "lint": frozenset("lint lints eslint clippy vet ruff rubocop detekt ktlint checkstyle analyse analyze".split()),
    "format": frozenset("fmt format prettier spotless".split()),
    "test": frozenset("test tests spec specs e2e pytest jest vitest rspec phpunit unittest coverage".split()),
    "build": frozenset("build compile assemble package classes".split()),
    "mixed": frozenset("check checks ci verify validate qa precommit".split()),
}
"""The words in a task's name that say what it checks. The first kind that fits counts."""
OTHER_TASK_WORDS = frozenset(
    "bump clean db deploy dev docker generate install publish push release reset seed serve setup start update upload "
    "watch".split()
)
"""A task with one of these words in its name does more than check, or never ends."""


def may_check(names: Sequence[str]) -> bool:
    """Tells cheaply whether a program could check anything. `names` are its words without their folders.

    It lets most commands pass without loading the modules that read a run's scope.
    """
    first = [ALIASES.get(name, name.partition("@")[0]) for name in names[:MAX_LAUNCHER_WORDS]]
    if any(name in KINDS or name in _CHECK_BY_DEFAULT for name in first):
        return True
    if any(f"{name}/{word}" in KINDS for name in first if name in LANGUAGES for word in first):
        return True
    text = " ".join(names).lower()
    return any(word in text if len(word) > 2 else word in first for known in TASK_WORDS.values() for word in known)


def language_of_file(path: str) -> str:
    extension = path.rpartition(".")[2]
    return next((language for language, known in _EXTENSIONS.items() if extension in known.split()), "")

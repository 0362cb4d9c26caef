"""Reads from the arguments of a test runner, a compiler or a linter what they narrow its run to."""

import posixpath

from store.sessions.commands import tools
from store.sessions.events import RunScope

SELECTORS = frozenset(
    "-k -m -run -t -g -e -n -R -Dtest -Dit.test --example --filter --gtest_filter --grep --name --testNamePattern "
    "--test-name-pattern --test --tests --tag --group --testsuite".split()
)
"""Options whose value narrows a run to some test names."""
VALUED = frozenset(
    "-c -o -j -I -W -count -timeout -parallel -bench -coverprofile -ldflags -destination -project -scheme "
    "-configuration -workspace -derivedDataPath --color --config --log-level --reporter --rootdir --settings --tb "
    "--format --output-format --ext --cov --cov-report --timeout --max-warnings --features "
    "--target --project --import --require --loader --test-reporter --select --extra --with --python --configuration "
    "--logger --verbosity --maxfail --durations --workers --retries --level --memory-limit "
    "--types --lib --module --moduleResolution --outDir --jsx --pool --environment --concurrency".split()
)
"""Options whose value could be mistaken for a place or a task."""
EXCLUDING = frozenset(
    "-skip --deselect --exclude --exclude-pattern --ignore --ignore-glob --skip --testPathIgnorePatterns".split()
)
FOLDER_OPTIONS = frozenset("-C --cwd --dir --directory --prefix --test-dir".split())
PACKAGE_OPTIONS = {
    "npm": "-w --workspace",
    "pnpm": "-F --filter",
    "bun": "-F --filter",
    "turbo": "-F --filter",
    "lerna": "--scope",
    "cargo": "-p --package",
    "mvn": "-pl --projects",
}
TARGET_OPTIONS = frozenset("--testPathPattern --testPathPatterns TEST SPEC FILE PKG".split())
"""Options, and variables of Rake and Make, whose value is a place."""
RERUNS = frozenset("--lf --last-failed --onlyFailures --only-failures".split())
"""Options that select the tests that failed last time."""
PROJECT_FILES = (".csproj", ".sln", ".slnx", ".json")
WHOLE_SUITE = frozenset(["", ".", "..."])
MAX_TARGETS = 30

_SELECTS_ONLY_IN = {
    "-n": "rails ruby",
    "-e": "rspec",
    "-m": "pytest",
    "-g": "playwright mocha",
    "-R": "ctest",
    "--test": "cargo",
}
"""Short options that select tests only in these tools."""


def joined(folder: str, path: str) -> str:
    """Returns a path as seen from the start of `folder`'s own path. That start itself is the empty path."""
    whole = posixpath.normpath(path if path.startswith("~") else posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def with_options(scope: RunScope, arguments: list[str]) -> tuple[RunScope, list[str]]:
    """Fills in what the options say, and returns the operands beside it."""
    operands: list[str] = []
    packages = PACKAGE_OPTIONS.get(scope.tool, "").split()
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if word == "--":
            packages = []
        elif word.startswith("-only-testing:") or word in RERUNS or (word, scope.tool) == ("--doc", "cargo"):
            scope = scope._replace(selectors=(*scope.selectors, word.removeprefix("-only-testing:")))
        elif not word.startswith("-") and not equals:
            operands += [] if word[:1].isdigit() or word.startswith("+") else [word]
        elif (role := "package" if option in packages else _role(option, scope.tool)) == "target":
            operands.append(value if equals else next(rest, ""))
        elif role:
            scope = _narrowed(scope, role, value if equals else next(rest, ""))
    return scope, operands


def with_targets(scope: RunScope, operands: list[str]) -> RunScope:
    """Fills in the places that the operands name. A place that is the whole project narrows nothing."""
    operands = [word for word in operands[:MAX_TARGETS] if word not in ("run", "discover", "related")]
    if scope.tool in tools.BROWSER_RUNNERS:
        scope = scope._replace(variant="e2e")
    if scope.tool == "cargo":
        return scope._replace(selectors=(*scope.selectors, *operands))
    if scope.tool == "go" and operands in ([], ["."]):  # That is one package, without those below it.
        return scope._replace(targets=(scope.folder or ".",))
    if scope.tool in ("cmake", "meson"):
        return scope
    places = [
        posixpath.dirname(word) if word.endswith(PROJECT_FILES) and scope.kind not in ("lint", "format") else word
        for word in operands
    ]
    targets = [joined(scope.folder, word) for word in places]
    is_whole = any(target in WHOLE_SUITE or target.removesuffix("/...") == scope.folder for target in targets)
    return scope._replace(targets=() if is_whole else tuple(targets))


def _role(option: str, tool: str) -> str:
    """Tells what an option's value is to a tool. It is empty for an option that takes none, or that we do not know."""
    is_project = option in ("-p", "--project") and tools.KINDS.get(tool) == "types"
    if is_project or option in TARGET_OPTIONS:
        return "target"
    if option in SELECTORS and tool in _SELECTS_ONLY_IN.get(option, tool).split():
        return "selector"
    if option in EXCLUDING or (option, tool) == ("-x", "gradle"):
        return "excluded"
    if option in FOLDER_OPTIONS:
        return "folder"
    if option in ("-tags", "--tags"):
        return "variant"
    is_valued = option in VALUED or option == "-p" or (option, tool) == ("-n", "pytest")
    return "other" if is_valued and (option, tool) != ("-c", "go") and (option, tool) != ("-c", "ruby") else ""


def _narrowed(scope: RunScope, role: str, value: str) -> RunScope:
    if role == "package":
        return scope._replace(package=f"{scope.package} {value}".strip())
    if role == "selector":
        return scope._replace(selectors=(*scope.selectors, value)[:MAX_TARGETS])
    if role == "excluded":
        return scope._replace(excluded=(*scope.excluded, value)[:MAX_TARGETS])
    if role == "folder":
        return scope._replace(folder=joined(scope.folder, value))
    return scope._replace(variant=value) if role == "variant" else scope

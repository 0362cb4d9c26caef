"""Reads from a program's words whether it runs tests, a build, a linter or a type checker, and on what."""

import posixpath
import re
from itertools import pairwise

from store.sessions.commands import tools
from store.sessions.commands.invocation import ERRANDS, LOOKING, PREFIXES, program_name, unquoted
from store.sessions.events import RunKind, RunScope

SELECTORS = frozenset(
    "-k -m -run -t -g -e -n -R -Dtest -Dit.test --example --filter --gtest_filter --grep --name --testNamePattern "
    "--test-name-pattern --tests --tag --group --testsuite".split()
)
"""Options whose value narrows a run to some test names."""
VALUED = frozenset(
    "-c -o -j -I -W -count -timeout -parallel -bench -coverprofile -ldflags -destination -project -scheme "
    "-configuration -workspace -derivedDataPath --color --config --log-level --reporter --rootdir --settings --tb "
    "--format --output-format --ext --cov --cov-report --timeout --max-warnings --features "
    "--target --project --import --require --loader --test-reporter --select --extra --with --python --configuration "
    "--logger --verbosity --maxfail --durations --workers --retries --level --memory-limit".split()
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
NO_RUN = frozenset(
    "--help -h --version -version --co --collect-only --list -list --listTests --list-tests --dry-run --watch --init "
    "--showConfig --print-config --show-settings --fixtures -showBuildSettings --install-types".split()
)
"""With one of these a tool checks nothing, or never ends."""
INTERPRETERS = frozenset("bash bun coverage java node php pwsh python ruby sh ts-node tsx zsh".split())
LAUNCHING = frozenset("-- -m dlx exec proxy run tool x".split())
"""The words after which any program, known or not, is taken to start another."""
WHOLE_SUITE = frozenset(["", ".", "..."])
MAX_TARGETS = 30

_SELECTS_ONLY_IN = {"-n": "rails ruby", "-e": "rspec", "-m": "pytest", "-g": "playwright mocha", "-R": "ctest"}
"""Short options that select tests only in these tools."""
_TEST_FILE = r"(?:^test_\w+|^tests?|[._](?:test|spec)|[a-z]Tests?)\.\w+$"
_TEST_SCRIPT = r"(?:^|[_-])(?:unit)?tests?$|[a-z]Tests?$|^run[_-]?(?:\w+[_-])?tests?"


def scopes_of(spelling: list[str], folder: str = "") -> list[RunScope]:
    """Returns what the program checks: nothing for most programs, and several things for `make lint test`."""
    words = [unquoted(word) for word in spelling]
    start = tool_position(words)
    if start is None or not NO_RUN.isdisjoint(words[start:]):
        return []
    name, arguments = _tool_name(words[start]), words[start + 1 :]
    for option, value in pairwise(words[:start]):
        folder = joined(folder, value) if option in FOLDER_OPTIONS else folder
    if name not in tools.LANGUAGES:
        verb = _checking_verb(words[start], arguments)
        named = _task(RunScope("test", name, folder=folder), verb, []) if verb else None
        return [named] if named else _script(words[start], arguments, folder)
    members = [value for option, value in pairwise(words[:start]) if option in ("--filter", "-F", "--workspace")]
    scope, operands = _with_options(RunScope("test", name, folder=folder, package=" ".join(members)), arguments)
    if name == "go" and operands[:1] == ["test"] and "-c" in arguments:  # It only compiles them, as `go vet` does.
        return [_with_targets(scope._replace(kind="lint"), operands[1:])]
    verb = next((word for word in [*operands[:1], *arguments] if f"{name}/{word}" in tools.KINDS), "")
    if verb.startswith("-") or (verb and operands[:1] == [verb] and not (name == "bun" and scope.package)):
        return [_with_targets(scope._replace(kind=tools.KINDS[f"{name}/{verb}"]), _without(operands, verb))]
    if name in tools.KINDS:
        is_other_command = name in ("ruff", "phpstan") and operands[:1] in (["rule"], ["config"], ["clean"])
        return [] if is_other_command else [_with_targets(scope._replace(kind=tools.KINDS[name]), operands)]
    return _tasks(scope, operands) if name in tools.TASK_RUNNERS else []


def tool_position(words: list[str]) -> int | None:
    """Finds the word that names the checking tool or script, behind settings, launchers and interpreters."""
    rest = [(at, word) for at, word in enumerate(words) if "=" not in word or word.startswith("-")]
    while rest and (program_name(rest[0][1]) in PREFIXES or rest[0][1][:1] in "-0123456789"):
        rest = rest[1:]
    if not rest:
        return None
    (start, first), arguments = rest[0], [word for _, word in rest[1:]]
    name = _tool_name(first)
    if (name in LOOKING and "/" not in first) or name in ERRANDS:
        return None
    if any(f"{name}/{word}" in tools.KINDS for word in arguments[:1]) or name in tools.KINDS:
        return start
    inner = _launched(name, rest[1:])
    if inner is not None:
        return inner
    return start if name in tools.LANGUAGES or _script(first, [], "") or _checking_verb(first, arguments) else None


def task_kind(task: str) -> RunKind | None:
    """Tells from its name what a script or a target checks."""
    parts = task_words(task)
    if not tools.OTHER_TASK_WORDS.isdisjoint(parts) and parts != ["build", "dev"]:
        return None
    if parts[:1] in (["test"], ["build"], ["compile"]) and tools.TASK_WORDS["types"].isdisjoint(parts):
        return "test" if parts[0] == "test" else "build"
    return next((kind for kind, known in tools.TASK_WORDS.items() if not known.isdisjoint(parts)), None)


def task_words(task: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", task).lower())


def joined(folder: str, path: str) -> str:
    whole = posixpath.normpath(path if path.startswith("~") else posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def _tool_name(word: str) -> str:
    name = program_name(word)
    name = name.rpartition(".")[2] if name.endswith(".JUnitCore") else name.partition("@")[0] or name
    return tools.ALIASES.get(name, name)


def _launched(name: str, rest: list[tuple[int, str]]) -> int | None:
    """Finds the tool that `uv run`, `python -m`, `yarn`, `docker exec` or any other wrapper starts."""
    is_interpreter, runs_binaries = name in INTERPRETERS, name in ("bun", "pnpm", "yarn")
    is_container = name in ("docker", "docker-compose", "podman")
    is_expected = is_interpreter or runs_binaries or name not in tools.LANGUAGES
    before = ""
    for at, word in rest:
        inner = _tool_name(word)
        if word in ("-c", "-e", "-p") and is_interpreter:
            return None
        if word in LAUNCHING:
            is_expected = is_expected or word == "exec" or name not in tools.TASK_RUNNERS - {"hatch", "pdm"}
            is_expected &= not (name in ("go", "cargo", "dotnet", "swift") and word != "tool")
        elif word.startswith("-") or before in VALUED | FOLDER_OPTIONS or before in ("--filter", "-F", "-cp", "-r"):
            pass
        elif is_expected and (inner in tools.LANGUAGES or inner in INTERPRETERS or _script(word, [], "")):
            found = tool_position([each for position, each in rest if position >= at])
            return None if found is None else [position for position, _ in rest if position >= at][found]
        elif not is_container:
            return None
        before = word
    return None


def _checking_verb(program: str, arguments: list[str]) -> str:
    """Returns the subcommand by which an installed program that we do not know says it checks, as in `zig test`."""
    verb = next((word for word in arguments if not word.startswith("-")), "")
    is_installed = program.replace("-", "").isalnum() and program not in INTERPRETERS
    return verb if is_installed and verb in ("test", "check", "lint", "typecheck") and verb == arguments[-1] else ""


def _script(path: str, arguments: list[str], folder: str) -> list[RunScope]:
    """Returns the scope of a test file that is run by itself, or of a script named for what it checks."""
    name = program_name(path)
    stem, language = name.partition(".")[0], tools.language_of_file(name)
    if "/" not in path and "." not in name:
        return []
    if language and re.search(_TEST_FILE, name):
        scope, operands = _with_options(RunScope("test", language, folder=folder), arguments)
        return [scope._replace(targets=(joined(folder, path),), selectors=(*scope.selectors, *operands))]
    is_plain = len(task_words(stem)) == 1 or (not language and all(word.startswith("-") for word in arguments))
    kind = "test" if re.search(_TEST_SCRIPT, stem) else task_kind(stem) if is_plain else None
    if (
        kind is None
        or (kind != "test" and len(task_words(stem)) > 1)
        or not tools.OTHER_TASK_WORDS.isdisjoint(task_words(stem))
    ):
        return []
    scope, operands = _with_options(RunScope(kind, language, stem, folder), arguments)
    return [_with_targets(scope, operands)]


def _with_options(scope: RunScope, arguments: list[str]) -> tuple[RunScope, list[str]]:
    """Fills in what the options say, and returns the operands beside it."""
    operands, selectors = [], []
    packages = PACKAGE_OPTIONS.get(scope.tool, "").split()
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        is_selector = option in SELECTORS and scope.tool in _SELECTS_ONLY_IN.get(option, scope.tool)
        if word == "--":
            packages = []
        elif word.startswith("-only-testing:") or word in ("--lf", "--last-failed", "--onlyFailures", "--changed"):
            selectors.append(word.removeprefix("-only-testing:"))
        elif option in EXCLUDING:
            scope = scope._replace(excluded=(*scope.excluded, value if equals else next(rest, ""))[:MAX_TARGETS])
        elif not word.startswith("-"):
            operands += [] if equals or word[:1].isdigit() or word.startswith("+") else [word]
        elif (
            is_selector or option in (*packages, "-p", "-tags", "--tags", "--test") or option in VALUED | FOLDER_OPTIONS
        ):
            if option == "--test" and scope.tool != "cargo":
                continue
            value = value if equals else "" if (option, scope.tool) == ("-c", "go") else next(rest, "")
            if option in packages:
                scope = scope._replace(package=" ".join(filter(None, [scope.package, value])))
            elif option in FOLDER_OPTIONS:
                scope = scope._replace(folder=joined(scope.folder, value))
            elif option in ("-p", "--project") and tools.KINDS.get(scope.tool) == "types":
                operands.append(posixpath.dirname(value) if value.endswith(".json") else value)
            elif option.endswith("-tags"):
                scope = scope._replace(variant=value)
            elif is_selector or option == "--test":
                selectors.append(value)
    return scope._replace(selectors=tuple(selectors[:MAX_TARGETS])), operands


def _with_targets(scope: RunScope, operands: list[str]) -> RunScope:
    operands = [word for word in operands if word not in ("run", "discover", "related")]
    if scope.tool == "go" and (not operands and not scope.folder):
        operands = ["."]
    if scope.tool in tools.BROWSER_RUNNERS:
        scope = scope._replace(variant="e2e")
    if scope.tool == "cargo":
        return scope._replace(selectors=(*scope.selectors, *operands))
    if scope.tool == "go" and operands == ["."]:
        return scope._replace(targets=(scope.folder or ".",))
    targets = [joined(scope.folder, word) for word in operands[:MAX_TARGETS]]
    is_whole = any(target in WHOLE_SUITE or target.removesuffix("/...") == scope.folder for target in targets)
    return scope._replace(targets=() if is_whole else tuple(targets))


def _tasks(scope: RunScope, operands: list[str]) -> list[RunScope]:
    """Returns a scope for each task that checks something."""
    tool = scope.tool
    if operands[:1] == ["workspace"]:
        scope, operands = scope._replace(package="".join(operands[1:2])), operands[2:]
    if tools.LANGUAGES[tool] == "js" and operands[:1] in (["ci"], ["add"], ["why"], ["view"], ["info"], ["remove"]):
        return []
    operands = operands[1:] if operands[:1] in (["run"], ["run-script"], ["r"], ["task"], ["run-many"]) else operands
    if tool in ("tox", "nox") and not operands:
        operands = ["test"]
    elif tool in ("make", "ninja", "xcodebuild", "rake") and operands in ([], ["all"]):
        operands = ["test" if tool == "rake" else "build"]
    elif tool == "nx" and scope.selectors:
        scope, operands = scope._replace(selectors=()), list(scope.selectors)
    if tool in ("make", "gradle", "mvn", "ninja", "xcodebuild", "turbo", "sbt", "ant"):
        return [found for task in operands if (found := _task(scope, task, []))]
    found = _task(scope, "test" if operands[0] == "t" else operands[0], operands[1:]) if operands else None
    return [found] if found else []


def _task(scope: RunScope, task: str, operands: list[str]) -> RunScope | None:
    if scope.tool == "gradle" and ":" in task:
        package, _, task = task.rpartition(":")
        scope = scope._replace(package=package.strip(":").replace(":", "/"))
    kind = task_kind(task)
    if (scope.tool, task) in (("mvn", "package"), ("mvn", "install"), ("gradle", "build")):
        kind = "mixed"
    if kind is None:
        return None
    if kind == "test":
        others = [word for word in task_words(task) if word not in ("test", "tests", "spec", "specs")]
        scope = scope._replace(variant=scope.variant or " ".join(others))
    return _with_targets(scope._replace(kind=kind, task=task), operands)


def _without(words: list[str], word: str) -> list[str]:
    return words[1:] if words[:1] == [word] else words

"""Reads from a program's words whether it runs tests, a build, a linter or a type checker, and on what."""

import re
from itertools import pairwise

from store.sessions.commands import tools
from store.sessions.commands.arguments import FOLDER_OPTIONS, VALUED, joined, with_options, with_targets
from store.sessions.commands.invocation import ERRANDS, LOOKING, PREFIXES, program_name, unquoted
from store.sessions.events import RunKind, RunScope

NO_RUN = frozenset(
    "--help -h --version -version --co --collect-only --list -list --listTests --list-tests --dry-run --watch --init "
    "--showConfig --print-config --show-settings --fixtures -showBuildSettings --install-types".split()
)
"""With one of these a tool checks nothing, or never ends."""
INTERPRETERS = frozenset("bash bun coverage java node php pwsh python ruby sh ts-node tsx zsh".split())
LAUNCHERS = frozenset("bundle bunx npx pdm pipenv poetry uv uvx".split())
LAUNCHING = frozenset("-- -m dlx exec proxy run tool x".split())
"""The words after which any program, known or not, is taken to start another."""
ENVIRONMENTS = frozenset(["conda run", "devbox run", "direnv exec", "mamba run", "micromamba run", "nix develop"])
"""Like a container's, their own operands come before the program that they start."""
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
    scope, operands = with_options(RunScope("test", name, folder=folder, package=" ".join(members)), arguments)
    if _loads_tests(name, arguments):
        return [scope]
    if name == "go" and operands[:1] == ["test"] and "-c" in arguments:  # It only compiles them, as `go vet` does.
        return [with_targets(scope._replace(kind="lint"), operands[1:])]
    if name == "cargo" and "--no-run" in arguments:
        return [scope._replace(kind="build")]
    verb = next((word for word in [*operands[:1], *arguments] if f"{name}/{word}" in tools.KINDS), "")
    if verb.startswith("-") or (verb and operands[:1] == [verb] and not (name == "bun" and scope.package)):
        return [with_targets(scope._replace(kind=tools.KINDS[f"{name}/{verb}"]), _without(operands, verb))]
    if any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in arguments):
        scope = scope._replace(excluded=("test",))
    if name in tools.KINDS:
        is_other_command = name in ("ruff", "phpstan") and operands[:1] in (["rule"], ["config"], ["clean"])
        return [] if is_other_command else [with_targets(scope._replace(kind=tools.KINDS[name]), operands)]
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
    if (name in ("node", "tsx") and "--test" in arguments) or _loads_tests(name, arguments):
        return start
    if "--" in arguments and (name not in tools.LANGUAGES or arguments[0] in ("exec", "x")) and name != "npm":
        after = words.index("--") + 1
        if (wrapped := tool_position(words[after:])) is not None:
            return after + wrapped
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


def _tool_name(word: str) -> str:
    name = program_name(word)
    name = name.rpartition(".")[2] if name.endswith(".JUnitCore") else name.partition("@")[0] or name
    return tools.ALIASES.get(name, name)


def _launched(name: str, rest: list[tuple[int, str]]) -> int | None:
    """Finds the tool that `uv run`, `python -m`, `yarn`, `docker exec` or any other wrapper starts."""
    is_interpreter, runs_binaries = name in INTERPRETERS, name in ("bun", "pnpm", "yarn")
    verb = rest[0][1] if rest else ""
    has_operands = name in ("docker", "docker-compose", "podman") or f"{name} {verb}" in ENVIRONMENTS
    is_expected = is_interpreter or runs_binaries or name not in tools.LANGUAGES
    before = ""
    for at, word in rest:
        inner = _tool_name(word)
        if word in ("-c", "-e", "-p") and is_interpreter:
            return None
        if word in LAUNCHING:
            is_expected = is_expected or word == "exec" or name not in tools.TASK_RUNNERS - {"hatch", "pdm", "pixi"}
            is_expected &= not (name in ("go", "cargo", "dotnet", "swift") and word != "tool")
        elif word.startswith("-") or before in VALUED | FOLDER_OPTIONS or before in ("--filter", "-F", "-cp", "-r"):
            pass
        elif is_expected and (inner in tools.LANGUAGES or inner in INTERPRETERS | LAUNCHERS or _script(word, [], "")):
            found = tool_position([each for position, each in rest if position >= at])
            return None if found is None else [position for position, _ in rest if position >= at][found]
        elif not has_operands:
            return None
        before = "" if (name, word) == ("nix", "-c") else word
    return None


def _loads_tests(name: str, arguments: list[str]) -> bool:
    """Tells whether this is the one-line script with which Minitest's files are run without Rake."""
    return name == "ruby" and "-e" in arguments and "*_test.rb" in arguments[-1]


def _checking_verb(program: str, arguments: list[str]) -> str:
    """Returns the subcommand by which an installed program that we do not know says it checks, as in `zig test`."""
    verb = next((word for word in arguments if word in ("-c", "-e", "-p") or not word.startswith("-")), "")
    is_installed = program.replace("-", "").isalnum() and program not in INTERPRETERS
    return verb if is_installed and verb in ("test", "check", "lint", "typecheck") and verb == arguments[-1] else ""


def _script(path: str, arguments: list[str], folder: str) -> list[RunScope]:
    """Returns the scope of a test file that is run by itself, or of a script named for what it checks."""
    name = program_name(path)
    stem, language = name.partition(".")[0], tools.language_of_file(name)
    if "/" not in path and "." not in name:
        return []
    if language and re.search(_TEST_FILE, name):
        scope, operands = with_options(RunScope("test", language, folder=folder), arguments)
        return [scope._replace(targets=(joined(folder, path),), selectors=(*scope.selectors, *operands))]
    is_plain = len(task_words(stem)) == 1 or (not language and all(word.startswith("-") for word in arguments))
    kind = "test" if re.search(_TEST_SCRIPT, stem) else task_kind(stem) if is_plain else None
    if (
        kind is None
        or (kind != "test" and len(task_words(stem)) > 1)
        or not tools.OTHER_TASK_WORDS.isdisjoint(task_words(stem))
    ):
        return []
    scope, operands = with_options(RunScope(kind, language, stem, folder), arguments)
    return [with_targets(scope, operands)]


def _tasks(scope: RunScope, operands: list[str]) -> list[RunScope]:
    """Returns a scope for each task that checks something."""
    tool = scope.tool
    if operands[:1] == ["workspace"]:
        scope, operands = scope._replace(package="".join(operands[1:2])), operands[2:]
    if tools.LANGUAGES[tool] == "js" and operands[:1] in (["ci"], ["add"], ["why"], ["view"], ["info"], ["remove"]):
        return []
    operands = operands[1:] if operands[:1] in (["run"], ["run-script"], ["r"], ["task"], ["run-many"]) else operands
    if tool in ("tox", "nox"):  # An environment named for a Python version runs the tests.
        names = operands[0].split(",") if operands and "/" not in operands[0] else ["test"]
        kinds = dict.fromkeys("test" if re.match(r"(?:py|\d)\w*\d", name) else name for name in names)
        places = [word for word in operands if "/" in word]
        return [found for task in kinds if (found := _task(scope, task, places))]
    if tool in ("make", "ninja", "xcodebuild", "rake") and operands in ([], ["all"]):
        operands = ["test" if tool == "rake" else "build"]
    elif tool == "nx" and scope.selectors:
        scope, operands = scope._replace(selectors=()), list(scope.selectors)
    if tool in ("make", "gradle", "mvn", "ninja", "xcodebuild", "turbo", "sbt", "ant"):
        places = [word for word in operands if "/" in word and tool == "make"]
        return [found for task in operands if task not in places and (found := _task(scope, task, places))]
    found = _task(scope, "test" if operands[0] == "t" else operands[0], operands[1:]) if operands else None
    return [found] if found else []


def _task(scope: RunScope, task: str, operands: list[str]) -> RunScope | None:
    if scope.tool == "gradle" and ":" in task:
        package, _, task = task.rpartition(":")
        scope = scope._replace(package=package.strip(":").replace(":", "/"))
    kind = task_kind(task)
    if (scope.tool, task) in (("mvn", "package"), ("mvn", "install"), ("gradle", "build")):
        kind = "build" if "test" in scope.excluded else "mixed"
    if kind is None:
        return None
    if kind == "test":
        others = [word for word in task_words(task) if word not in ("test", "tests", "spec", "specs")]
        scope = scope._replace(variant=scope.variant or " ".join(others))
    return with_targets(scope._replace(kind=kind, task=task), operands)


def _without(words: list[str], word: str) -> list[str]:
    return words[1:] if words[:1] == [word] else words

"""What a command line is for: which two are the same command, and which run which tests.

This is a rough reading by words, cheap enough for the session fold. What a command reads and writes is decided
elsewhere, with a real parser.
"""

import re

LOOKING = frozenset(
    "[ [[ : ack ag awk basename cat cd cmp column cut date df diff dirname done du echo else exit export fd fi file "
    "find for grep egrep fgrep head jq less ls more nl popd printenv printf ps pushd pwd readlink realpath rg sed set "
    "sleep sort source stat tail tee test tr tree true type uniq wc which xargs".split()
)
"""Programs that look around or filter. Their failure is an answer, such as "no match", and not broken work."""
LOOKING_GIT = frozenset("blame branch diff grep log ls-files ls-tree rev-parse show status".split())
PREFIXES = frozenset("bunx command do env exec if nice npx sudo then time timeout".split())
LAUNCHERS = frozenset(
    ["bundle exec", "hatch run", "pdm run", "pipenv run", "pnpm exec", "poetry run", "python -m", "uv run"]
)
TEST_RUNNERS = frozenset(
    "ava bats ctest gotestsum jest mocha nox phpunit pest py.test pytest rspec runtests.py tox unittest vitest".split()
)
TASK_RUNNERS = frozenset(
    "bazel bun cargo composer deno django-admin dotnet go gradle gradlew just make manage.py mise mix mvn mvnw node "
    "npm nx playwright pnpm rails rake swift task turbo yarn".split()
)
"""Programs that run tests when a leading argument says so."""
SELECTORS = frozenset("-k -m -run -t --filter --grep --testNamePattern --tests -Dtest -p --package".split())
"""Options that narrow a run. Any other changes only how it is shown."""
VALUED = frozenset("-c -o -tags -W --color --config --log-level --reporter --rootdir --settings --tb".split())
"""Options whose value could be mistaken for a place."""
WHOLE_SUITE = frozenset(["", ".", "spec", "test", "tests", "test:all", "test:ci", "test-all"])
MAX_LENGTH = 2000
MAX_IDENTITY = 300

_WORD = r"""(?:\d?>>?|&>|<)&?\s*[^\s;|&]*|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&()<>])+"""
_SEPARATORS = frozenset(["&&", "||", ";", "|", "&", "\n", "(", ")"])


def identity(command: str) -> str:
    """The command without what only shapes its output. Empty for one that only looks around."""
    return " && ".join(" ".join(words) for words in steps(command))[:MAX_IDENTITY]


def runs_tests(command: str) -> bool:
    return any(map(is_test, steps(command)))


def test_targets(command: str) -> list[str]:
    """The files, folders or modules that its tests are limited to. Empty when it runs them all, or we cannot tell."""
    targets = [target for words in steps(command) if is_test(words) for target in test_scope(words)[0]]
    return [target for target in targets if not target.startswith(("test:", "test-"))]


def steps(command: str) -> list[list[str]]:
    """The words of each program that does some work, without launchers, settings and redirections."""
    return [words for words in _programs(command) if not _only_looks(words)]


def folder_of(command: str) -> str:
    """The name of the folder that it changes to, if it does."""
    moves = [words[1] for words in _programs(command) if words[0] == "cd" and words[1:]]
    return moves[0].strip("'\"/").rpartition("/")[2] if moves else ""


def is_test(words: list[str]) -> bool:
    if not words or words[0] in TEST_RUNNERS:
        return bool(words)
    if words[0] in TASK_RUNNERS:
        return any(word.lstrip("-").startswith(("test", "nextest")) or word in TEST_RUNNERS for word in words[1:4])
    return words[0].startswith(("test_", "test.", "run_tests", "run-tests"))


def test_scope(words: list[str]) -> tuple[list[str], set[str]]:
    """The places or tasks that a test run is given, and the selections that narrow it further."""
    targets, selected = [], set()
    rest = iter(words[1:])
    for word in rest:
        option, equals, value = word.partition("=")
        if option in SELECTORS or option in VALUED:
            value = (value if equals else next(rest, "")).strip("'\"")
            if option in SELECTORS and not value.startswith("no:"):
                selected.add(value)
        elif word in ("--lf", "--last-failed"):
            selected.add(word)
        elif not word.startswith("-") and word not in ("run", "test") and not word[:1].isdigit():
            targets.append(word.strip("'\"").removeprefix("./").removesuffix("...").rstrip("/"))
    return (targets if WHOLE_SUITE.isdisjoint(targets) else []), selected


def _programs(command: str) -> list[list[str]]:
    found: list[list[str]] = [[]]
    text = command[:MAX_LENGTH].replace("\\\n", " ")
    head, heredoc, body = text.partition("<<")
    for word in re.findall(_WORD, head):
        if word in _SEPARATORS:
            found.append([])
        elif not word.lstrip("012&").startswith((">", "<")):
            found[-1].append(word)
    if heredoc:
        found[-1].append("".join(body.split()))
    return [words for words in map(_program, found) if words]


def _program(words: list[str]) -> list[str]:
    while words:
        name = words[0].replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
        name = "python" if name.startswith("python") else name
        if "=" in words[0] or name in PREFIXES or name[:1].isdigit() or name.startswith("-"):
            words = words[1:]
        elif " ".join([name, *words[1:2]]) in LAUNCHERS:
            words = words[2:]
        elif name in ("python", "bash", "sh") and words[1:] and words[1].endswith((".py", ".sh")):
            words = words[1:]
        else:
            return [name, *words[1:]]
    return words


def _only_looks(words: list[str]) -> bool:
    if words[0] == "git":
        return not LOOKING_GIT.isdisjoint(words[1:4])
    if words[0] == "exit":
        return words[1:] in ([], ["0"])
    return words[0] in LOOKING or words[0].startswith("#")

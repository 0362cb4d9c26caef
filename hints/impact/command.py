"""Builds the shell command that runs some test files, in the form that was seen to work here if there is one."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Sequence

from hints.impact.go_tests import run_pattern
from hints.impact.runners import Invocation, ReadFile, run_for, suite_for
from store.records import NamedTuple

MAX_FILES = 6
"""A command runs at most this many files.

The nearest are a check that takes seconds; further ones are the whole suite's job.
"""
MAX_COMMANDS = 3

WORD = r"""(?:[^\s'";&|]|'[^']*'|"[^"]*")+|[;&|]+"""
SET_UP = frozenset({"source", ".", "export", "conda", "nvm"})
"""These steps before a proven command are repeated with it. Others, such as `git stash`, must not be."""
SETTINGS = frozenset(
    {"--settings", "--ds", "--parallel", "--config", "-c", "-p", "-n", "--features", "--tags", "-tags", "-P"}
)
"""These options take a value and say how to run."""
SELECTORS = frozenset(
    {"-k", "-m", "-t", "-g", "-e", "-run", "--grep", "--filter", "--tests", "--test", "-Dtest", "--lf"}
)
"""These options say what to run."""
SWITCHES = frozenset({"-q", "-x", "-s", "-vv", "-race", "--offline", "--noinput", "--keepdb", "--run", "--no-header"})
SCRIPT_RUNNERS = frozenset({"npm", "pnpm", "yarn", "bun"})
RUNNERS = frozenset({
    "pytest", "unittest", "runtests.py", "manage.py", "vitest", "jest", "mocha", "ava", "playwright", "go", "cargo",
    "mvn", "gradle", "rspec", "rails", "rake", "phpunit", "dotnet",
})  # fmt: skip
ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "py.test": "pytest"}


class Proven(NamedTuple):
    """Holds a command that passed here. Its words keep their quotes."""

    set_up: tuple[str, ...]
    folder: str
    words: list[str]

    def position(self, runners: Iterable[str]) -> int | None:
        names = [ALIASES.get(name := posixpath.basename(word), name) for word in self.words]
        return next((names.index(runner) for runner in runners if runner in names), None)


class RunnerCommand(NamedTuple):
    """Holds all of a command but its targets, already quoted."""

    set_up: tuple[str, ...]
    folder: str
    words: tuple[str, ...]
    flag: str = ""
    joint: str = ""

    def text(self, targets: Iterable[str], pattern: str = "") -> str:
        safe = [f"./{target}" if target.startswith("-") else target for target in targets if target]
        if self.joint and safe:
            safe = [self.flag + self.joint.join(safe)]
        elif self.flag:
            safe = [word for target in safe for word in (self.flag, target)]
        safe += ["-run", pattern] if pattern else []
        line = " ".join([*self.words, *map(shlex.quote, safe)])
        if self.folder:
            line = f"(cd {shlex.quote('./' * self.folder.startswith('-') + self.folder)} && {line})"
        return " && ".join([*self.set_up, line])


def command_for(
    paths: Iterable[str], read: ReadFile, passed: Sequence[str] = (), limit: int = MAX_FILES, *, narrow: bool = False
) -> str:
    """Returns a command that runs the first `limit` runnable files of `paths`.

    `passed` holds test commands seen to work, the best first. Go runs whole packages, unless `narrow`.
    """
    proven = [parsed for parsed in map(_parse, passed) if parsed]
    commands: dict[RunnerCommand, dict[str, None]] = {}
    cases: dict[RunnerCommand, list[str]] = {}
    for path in paths:
        if run := run_for(path, read):
            command, target = _command(run, path, proven)
            if command in commands or len(commands) < MAX_COMMANDS:
                commands.setdefault(command, {})[target] = None
                takes_pattern = narrow and Proven((), "", list(command.words)).position([run.runner]) is not None
                cases.setdefault(command, []).extend(run.cases if takes_pattern else ())
            limit -= 1
            if not limit:
                break
    return " && ".join(command.text(targets, run_pattern(cases[command])) for command, targets in commands.items())


def suite_command(path: str, read: ReadFile, passed: Sequence[str] = ()) -> str:
    """Returns a command for all tests: a task that was seen to work, or else the build system's own."""
    for proven in filter(None, map(_parse, passed)):
        if proven.position(RUNNERS) is None:
            return RunnerCommand(proven.set_up, proven.folder, tuple(proven.words)).text(())
    run = suite_for(path, read)
    return RunnerCommand((), run.folder, run.program).text(()) if run else ""


def _command(run: Invocation, path: str, proven: Sequence[Proven]) -> tuple[RunnerCommand, str]:
    usable = [each for each in proven if path.startswith(posixpath.join(each.folder, ""))]
    for each in usable:
        if (position := each.position([run.runner])) is not None and run.runner not in SCRIPT_RUNNERS:
            return _same_runner(run, path, each, position)
    needs_tags = any(word.startswith("-tags=") for word in run.program)
    for each in () if needs_tags else usable:
        scripted = each.position(SCRIPT_RUNNERS) is not None
        if each.position(RUNNERS) is None and (not scripted or run.program[0] in ("npx", "node", "npm")):
            return _wrapper(run, path, each, scripted)
    return RunnerCommand((), run.folder, tuple(map(shlex.quote, run.program)), run.flag, run.joint), run.target


def _same_runner(run: Invocation, path: str, proven: Proven, position: int) -> tuple[RunnerCommand, str]:
    """Returns the proven launcher and settings, with our verb and targets."""
    ours = Proven((), "", list(run.program)).position([run.runner]) or 0
    verb = [shlex.quote(word) for word in run.program[ours + 1 :]]
    closing = [verb.pop()] if verb[-1:] == ["--"] else []
    launcher = proven.words[: position + 1]
    folder = proven.folder or ("" if any("/" in word for word in launcher) else run.folder)
    by_path = posixpath.normpath(posixpath.join(run.folder, run.target)) == path
    settings = _settings(proven.words[position + 1 :])
    tags = [verb.pop()] if verb and verb[-1].startswith("-tags=") else []
    if tags:  # Go heeds only one `-tags`, which must be the file's own.
        settings = re.sub(r"--?tags[= ]\S+", "", " ".join(settings)).split()
    words = (*launcher, *verb, *tags, *settings, *closing)
    target = posixpath.relpath(f"/{path}", f"/{folder}") if by_path else run.target
    return RunnerCommand(proven.set_up, folder, words, run.flag, run.joint), target


def _wrapper(run: Invocation, path: str, proven: Proven, scripted: bool) -> tuple[RunnerCommand, str]:
    """Adapts a proven wrapper, such as `make test`, `npm test` or a script.

    It is given files only where it is known to take them.
    """
    first, *rest = proven.words
    words = [first, *(word for word in rest if not _is_test_file(word.strip("'\"").partition("::")[0]))]
    if (len(words) == len(proven.words) and not scripted) or (scripted and run.folder != proven.folder):
        return RunnerCommand(proven.set_up, proven.folder, tuple(words)), ""
    if "npm" in words and "--" not in words:
        words.append("--")
    return RunnerCommand(proven.set_up, proven.folder, tuple(words)), posixpath.relpath(f"/{path}", f"/{proven.folder}")


def _is_test_file(word: str) -> bool:
    return run_for(word, lambda path: None if path == word else "") is not None


def _settings(words: Sequence[str]) -> list[str]:
    """Returns the options that are safe to repeat. An unknown one may own the next word, and would swallow a target."""
    kept = []
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if word in SETTINGS and not following.startswith("-"):
            kept += [word, following]
        elif word.startswith("-") and word != "--" and word.partition("=")[0] not in SELECTORS:
            kept += [word] if "=" in word or word in SWITCHES or following.startswith("-") else []
    return kept


def _parse(command: str) -> Proven | None:
    steps: list[list[str]] = [[]]
    for word in re.findall(WORD, re.sub(r"\s\d?&?>{1,2}\s*&?[^\s;&|]+", "", command.replace("\n", " ; "))):
        if word == "|":
            break
        if word[0] in ";&|":
            steps.append([])
        else:
            steps[-1].append(word)
    set_up: list[str] = []
    folder = ""
    for words in filter(None, steps):
        if words[0] in SET_UP:
            set_up.append(" ".join(words))
        elif words[0] == "cd":
            place = posixpath.normpath(posixpath.join(folder, words[-1].strip("'\"")))
            folder = "" if place.startswith(("/", ".", "~", "$")) else place
        elif re.search("test|spec|tox|nox|check|jest|mocha|verify", " ".join(words)) and words[0] not in ("git", "rm"):
            return Proven(tuple(set_up), folder, words)
    return None

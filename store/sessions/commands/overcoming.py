"""Follows a command's error until the same work passes, and says what was done in between.

Only what was seen is said: that it failed so, and that it passed after these steps. An error that names no cause, a
pass that a pipe may have hidden, and a long way from one to the other teach nothing.
"""

import re
from typing import Any
from zlib import crc32

from store.records import NamedTuple, TypedDict
from store.sessions.commands import invocation
from store.sessions.commands.outcomes import as_lists, scopes_from
from store.sessions.commands.signature import error_signature
from store.sessions.events import Edited, Event, Problem, Prompted, Ran, Run

MAX_OPEN = 3
MAX_FILES = 4
MAX_COMMANDS = 8
"""An error is given up after edits to more files, or after more commands, than these."""
MAX_PREPARATIONS = 2
MAX_SHOWN = 100
FEWEST_WORDS = 2
VAGUE = frozenset(
    "an and are be because been build built cancelled check code command commands content could did err error errors "
    "exit exited fail failed failing failure failures following for found have import in is job lint make not npm of "
    "ok on or pass passed printed run script setup some status task test testing tests the to was were "
    "with would".split()
)
"""An error with too few other words says only that something failed."""
LOOKING = frozenset("--help -h --version doc help info list ls show status version view why".split())
"""A command with one of these words has changed nothing."""
REPLACING = frozenset(["merge", "pull", "rebase", "switch"])
_FIGURE = r"(?<![\w.:/#-])(?<!line )\d{1,4}(?![\w:/-]|\.\d)"
"""A number that belongs to the message, as a status or a compared value does, and is no place, time or id."""
_QUOTED = r"""(?s)"(?:\\.|[^"\\])*"|'[^']*'"""


class OpenError(TypedDict):
    keys: list[str]
    """Name the error wherever it is met, and as met here: in this file, or else from this command."""
    text: str
    command: str
    exit_code: int | None
    problem: list[str]
    """The fields of its first `Problem` up to the path, if it has one."""
    scopes: list[list[Any]]
    files: list[str]
    ran: list[str]
    """The commands that have worked since it was last seen."""
    commands: int
    was_prompted: bool
    """The user has spoken since, and may have mended it unseen."""


class Remedy(NamedTuple):
    key: str
    error: str
    how: str


def follow(errors: list[OpenError], event: Event) -> list[Remedy]:
    """Updates the open errors, the latest last, and returns how those were overcome that the event shows to be."""
    remedies: list[Remedy] = []
    if isinstance(event, Prompted):
        for error in errors:
            error["was_prompted"] = True
    elif isinstance(event, Edited):
        for error in errors:
            error["files"] = list(dict.fromkeys([*error["files"], event.path]))
    elif isinstance(event, Ran) and invocation.identity(event.command):
        remedies = [remedy for error in list(errors) for remedy in _after_command(errors, error, event)]
        if new := open_error(event):
            same = [error for error in errors if error["keys"] == new["keys"]]
            new["files"] = [path for error in same for path in error["files"]]
            errors[:] = [*(error for error in errors if error not in same), new][-MAX_OPEN:]
    errors[:] = [error for error in errors if len(error["files"]) <= MAX_FILES and error["commands"] <= MAX_COMMANDS]
    return remedies


def open_error(ran: Ran) -> OpenError | None:
    """Describes a command's error, unless it did not fail or its output does not say why."""
    run = next((run for run in ran.runs or () if run.failed), None)
    if not (ran.failed or run) or (run and (run.aside or run.scopes[0].kind == "ci")):
        return None
    problem = run.problems[0] if run and run.problems else None
    message = problem.text if problem else ran.error
    signature = error_signature([problem] if problem else [], message)
    telling = set(re.findall(r"[^\W\d]{2,}", error_signature([], message).lower())) - VAGUE
    if len(telling) < (1 if problem and problem.subject else FEWEST_WORDS):
        return None
    anywhere = " ".join([signature, *re.findall(_FIGURE, message)])
    here = f"{anywhere} {problem.path if problem else invocation.identity(ran.command)}"
    return OpenError(
        keys=[f"{crc32(each.encode('utf-8', 'replace')):08x}" for each in (anywhere, here)],
        text=" ".join(f"{problem.subject if problem else ''} {message}".split())[: 3 * MAX_SHOWN],
        command=ran.command[: invocation.MAX_LENGTH],
        exit_code=ran.exit_code,
        problem=[problem.kind, problem.tool, problem.subject, problem.path] if problem else [],
        scopes=as_lists(run.scopes) if run else [],
        files=[],
        ran=[],
        commands=0,
        was_prompted=False,
    )


def _after_command(errors: list[OpenError], error: OpenError, ran: Ran) -> list[Remedy]:
    from store.sessions.commands.remedies import DESTRUCTIVE, is_misuse

    error["commands"] += 1
    has_passed, variation = _has_passed(ran), ""
    is_otherwise_unchanged = not error["files"] and (not error["ran"] or is_misuse(error["text"], error["exit_code"]))
    if has_passed and is_otherwise_unchanged and ran.command != error["command"]:
        from store.sessions.commands.variation import variation as difference

        is_check = bool(error["scopes"])
        variation = difference(error["command"], ran.command, error["text"], error["exit_code"], is_check=is_check)
    steps = [words for words in invocation.steps(ran.command) if words not in invocation.steps(error["command"])]
    if not variation and any(DESTRUCTIVE.union(REPLACING).intersection(words[:2]) for words in steps):
        errors.remove(error)  # The code that failed may be gone, and this is no step to suggest.
    elif variation or _is_same_work(error, ran, has_passed):
        errors.remove(error)
        if variation:
            return [Remedy(error["keys"][0], error["text"], variation)]
        # If it was started in another way, that may be what helped, and not the steps in between.
        return _remedies(error, ran) if _launching(ran.command) <= _launching(error["command"]) else []
    elif not ran.failed and any(map(_may_change, steps)) and _may_prepare(ran):
        error["ran"].append(ran.command[: invocation.MAX_LENGTH])
    return []


def _remedies(error: OpenError, ran: Ran) -> list[Remedy]:
    from store.sessions.commands.remedies import bare

    (anywhere, here), text, files = error["keys"], error["text"], error["files"]
    commands = list(dict.fromkeys(map(bare, error["ran"])))
    if len(commands) > MAX_PREPARATIONS or not all(0 < len(command) <= MAX_SHOWN for command in commands):
        return []
    running = ["running " + " and ".join(f"`{command}`" for command in commands)] * bool(commands)
    if files:
        how = "after " + " and ".join([f"editing {', '.join(files)}", *running])
        return [Remedy(here, text, how)] * _do_edits_tell(error)
    if running:
        return [Remedy(anywhere, text, f"after {running[0]}")]
    is_repeat = ran.command == error["command"] and error["commands"] == 1 and not error["was_prompted"]
    return [Remedy(here, text, "when it was run again")] * is_repeat


def _do_edits_tell(error: OpenError) -> bool:
    """Tells whether the edited files are worth naming, and are likely to be why the error went."""
    kind, _, _, path = error["problem"] or [""] * 4
    if (error["scopes"] and not kind) or re.search(r"(?i)\btime(?:d |-)?out", error["text"]):
        return False  # The run named no cause, or one that comes and goes by itself.
    names, name = [each.rpartition("/")[2] for each in error["files"]], path.rpartition("/")[2]
    if kind == "lint":  # It judges a file by itself, so only a change to its settings is news.
        return all(each.rpartition(".")[2] != name.rpartition(".")[2] for each in names)
    return kind in ("", "test") or name not in names


def _launching(command: str) -> set[str]:
    """Returns the words that set a line's programs up: launchers, settings, and the scripts that it sources."""
    words: set[str] = set()
    for spelling, _ in invocation.programs(command):
        own = 0 if spelling[0] in ("source", ".", "export") else len(invocation.without_launchers(spelling))
        words.update(spelling[: len(spelling) - own], spelling[:1] * ("/" in spelling[0]))
    return words


def _may_change(words: list[str]) -> bool:
    return words[0] not in ("git", "gh") and LOOKING.isdisjoint(words[1:4])


def _may_prepare(ran: Ran) -> bool:
    """Tells a command that may have changed the outcome of another from one that only checks."""
    from store.sessions.commands.remedies import PREPARATION

    is_check = bool(ran.runs) and all(run.scopes[0].kind != "format" for run in ran.runs or ())
    return not is_check or not PREPARATION.union(["--fix", "--write"]).isdisjoint(ran.command.split())


def _has_passed(ran: Ran) -> bool:
    """Tells whether all of a line is known to have worked. An exit code says nothing of what a pipe or `;` follows."""
    if ran.failed is not False or ran.job:
        return False
    if ran.runs:
        return all(run.failed is False and not run.aside for run in ran.runs)
    return not ran.error and not re.search(r"[|;\n]|&\s*$", re.sub(_QUOTED, "", ran.command.strip()))


def _is_same_work(error: OpenError, ran: Ran, has_passed: bool) -> bool:
    passes = [run for run in ran.runs or () if run.failed is False and not run.aside]
    if error["problem"] and passes:
        return any(_covers(run, error) for run in passes)
    return has_passed and invocation.identity(ran.command) == invocation.identity(error["command"])


def _covers(run: Run, error: OpenError) -> bool:
    from store.sessions.commands.covering import covers_problem

    return covers_problem(run, Problem._make([*error["problem"], 0, ""]), scopes_from(error["scopes"]))

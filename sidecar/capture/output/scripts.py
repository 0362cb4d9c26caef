"""Reads which commands a package script or a task started, from the lines in which its runner echoes them."""

import re
from collections.abc import Callable

from store.redaction import redact_command
from store.sessions.commands import tools
from store.sessions.commands.arguments import joined
from store.sessions.commands.invocation import program_name, programs
from store.sessions.commands.scopes import scopes_of
from store.sessions.events import RunScope

MAX_ECHOES = 12
ECHOES_BARE = ("make", "just")
"""They print each command as it is, with no mark before it."""

_LAUNCHERS = frozenset("bundle cd npx poetry python uv".split())
_ECHO = r"(?m)^(?:> \S+@\S* \S+(?: (?P<folder>\S+))?\n> |\$ |task: \[\S+\] )(?P<command>.+)"
_FAILING_FOLDERS = (
    ("RECURSIVE_RUN_FIRST_FAIL", r"(?m)^(/\S+):\n\s*ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL"),
    ("Lifecycle script", r"(?m)^npm (?:error|ERR!) path (\S+)"),
    (": command (", r": command \((\S+)\) .* exited"),
    ("RUN  v", r"RUN  v\S+ (\S+)"),
)


def started_by(task: RunScope, text: str, locate: Callable[[str], str]) -> list[RunScope]:
    """Returns the scopes of the echoed commands. `locate` turns a printed folder into one of the work tree."""
    echoes = [(match["command"], match["folder"]) for match in re.finditer(_ECHO, text)]
    if task.tool in ECHOES_BARE:
        echoes += [(line, None) for line in text.split("\n") if _starts_with_tool(line)]
    found = []
    for command, printed in list(dict.fromkeys(echoes))[:MAX_ECHOES]:
        start = locate(printed) if printed else task.folder
        for spelling, folder in programs(redact_command(_uncut(command))):
            scopes = [] if spelling[0].startswith("~") else scopes_of(spelling, joined(start, folder))
            if not scopes and "/" in "".join(spelling[:2]) and spelling[0] != "cd":
                found.append(task)  # It started a script, which may do all that the task's name says.
            found += [scope._replace(package=scope.package or ("" if printed else task.package)) for scope in scopes]
    return list(dict.fromkeys(found))[:MAX_ECHOES]


def checkers_among_hooks(run: RunScope, text: str) -> list[RunScope]:
    """Returns the scopes of the type checkers that pre-commit says it ran. Its own scope stands for its linters."""
    names = re.findall(r"(?m)^([\w-]+)\.{3,}(?:Passed|Failed)$", text)
    return [run._replace(kind="types", tool=name) for name in names if tools.KINDS.get(name) == "types"]


def _uncut(command: str) -> str:
    """Drops the last word of an echo that was cut to the terminal's width, or widens it to its folder."""
    if not command.endswith("…"):
        return command
    start, _, word = command.rpartition(" ")
    return f"{start} {word.rpartition('/')[0]}/..." if "/" in word and "~" not in word else start or "./script"


def _starts_with_tool(line: str) -> bool:
    first = line.partition(" ")[0]
    name = program_name(first)
    return bool(name) and name not in ECHOES_BARE and (name in tools.LANGUAGES or name in _LAUNCHERS or "=" in first)


def failing_folder(text: str) -> str:
    """Returns the folder of the one member of a workspace whose script failed. Its tools print paths from there."""
    named = (set(re.findall(regex, text)) for sign, regex in _FAILING_FOLDERS if sign in text)
    return next((str(folders.pop()) for folders in named if len(folders) == 1), "")

"""Finds the command that another one stands for: git's subcommand, and what `xargs` or `find -exec` runs."""

import posixpath

from sidecar.capture.activity import UNKNOWN
from sidecar.capture.shell.syntax import Command

_XARGS_VALUED = frozenset("-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs".split())
_FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")


def git_subcommand(command: Command) -> Command:
    words, folder = command.arguments, command.folder
    while words and words[0].startswith("-"):
        if words[0] == "-C":
            folder = posixpath.join(folder, "".join(words[1:2]))
        words = words[2:] if words[0] in ("-C", "-c") else words[1:]
    return command._replace(program="".join(words[:1]), arguments=words[1:], folder=folder)


def launched(command: Command) -> list[Command]:
    """Returns the commands that `xargs` or `find` runs. Each ends in `UNKNOWN`, for the files that it is given."""
    lines: list[list[str]] = []
    words = command.arguments
    if command.program == "xargs":
        while words and words[0].startswith("-"):
            words = words[2:] if words[0] in _XARGS_VALUED else words[1:]
        lines = [words]
    elif command.program == "find":
        lines = [_until_its_end(words[at:]) for at, word in enumerate(words, 1) if word in _FIND_RUNS]
    return [Command(posixpath.basename(line[0]), [*line[1:], UNKNOWN], command.folder) for line in lines if line]


def _until_its_end(words: list[str]) -> list[str]:
    return words[: next((at for at, word in enumerate(words) if word in (";", "+")), len(words))]

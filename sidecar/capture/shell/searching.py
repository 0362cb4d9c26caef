"""Reads what a pipeline searched for, where, and which files it found: `rg`, `grep`, `find` and the like."""

import re
from collections.abc import Iterator, Sequence

from sidecar.capture.activity import MAX_QUERY, UNKNOWN, Locator
from sidecar.capture.shell.launching import git_subcommand, launched
from sidecar.capture.shell.options import split_options
from sidecar.capture.shell.syntax import Command
from store.sessions.events import Searched

GREPS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
MAX_OUTPUT_LINES = 2000
LONGEST_PATH = 300

_GREP_VALUES = "A B C e f m after-context before-context context exclude exclude-dir file include max-count regexp"
_RG_VALUES = f"{_GREP_VALUES} M T d g j r t color glob iglob max-columns max-depth replace sort type type-not"
_FIND_NAMES = ("-name", "-iname", "-path", "-ipath", "-regex", "-wholename")


def search_of(pipeline: Sequence[Command], output: str, locator: Locator) -> Searched | None:
    first = pipeline[0]
    query, scopes = _asked(first) or ("", None)
    later = [asked for command in pipeline[1:] if (asked := _asked(command))]
    if scopes is None and first.program in ("cat", "nl") and later:
        query, scopes = later[0][0], split_options(first.arguments).operands
    elif scopes is not None and later and (not query or pipeline[1].program == "xargs"):
        query = later[0][0]
    if scopes is None or (scope := locator.locate(scopes[0] if scopes else ".", first.folder)) is None:
        return None
    hits = locator.hits(paths_in(output), first.folder)
    if len(scopes) == 1 and locator.is_file(scope):  # Matches in a single file come without its name.
        hits = (scope,) if output.strip() else ()
    return Searched(query.replace(UNKNOWN, "…")[:MAX_QUERY], scope, hits)


def paths_in(output: str) -> Iterator[str]:
    """Yields what could be a path at the start of each line: all of it, or the part before a number or a colon."""
    for line in output.splitlines()[:MAX_OUTPUT_LINES]:
        head = line[:LONGEST_PATH].partition(":")
        if len(head[0]) == 1 and head[2].startswith(("\\", "/")):  # A Windows drive.
            yield f"{head[0]}:{head[2].partition(':')[0]}"
        elif line[:1].strip() and not head[0].isdigit():
            yield re.sub(r"(\.\w+)-\d+-.*", r"\1", head[0]) if "-" in head[0] else head[0]


def _asked(command: Command) -> tuple[str, list[str]] | None:
    """Returns the query and the places searched, if this is a search."""
    program, arguments, *_ = git_subcommand(command) if command.program == "git" else command
    for query, _ in filter(None, map(_asked, launched(command))):
        return query, _find(arguments)[1] if program == "find" else []
    if program in GREPS:
        return _grep(program, arguments)
    if program == "find":
        return _find(arguments)
    if program == "fd":
        query, *scopes = split_options(arguments, "E d e t exclude extension max-depth type").operands or [""]
        return query, scopes
    if program == "ls-files":
        return " ".join(split_options(arguments).operands), []
    return None


def _grep(program: str, arguments: list[str]) -> tuple[str, list[str]]:
    options = split_options(arguments, _RG_VALUES if program == "rg" else _GREP_VALUES)
    if options.has("files"):
        return " ".join(options.values("g", "glob")), options.operands
    if patterns := options.values("e", "regexp"):
        return "|".join(patterns), options.operands
    query, *scopes = options.operands or [""]
    return query, scopes


def _find(arguments: list[str]) -> tuple[str, list[str]]:
    starts = next((at for at, word in enumerate(arguments) if word.startswith(("-", "(", "!"))), len(arguments))
    triples = zip(["", *arguments], arguments, arguments[1:], strict=False)
    names = [value for before, option, value in triples if option in _FIND_NAMES and before not in ("-not", "!")]
    return " ".join(names), arguments[:starts]

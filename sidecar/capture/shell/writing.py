"""Works out which files a command sets out to change, and how far beyond those that it names it may reach."""

import posixpath
from collections.abc import Callable, Iterable
from typing import get_args

from sidecar.capture.activity import UNKNOWN, Locator, Reach
from sidecar.capture.shell.launching import git_subcommand, launched
from sidecar.capture.shell.options import sed_options, split_options
from sidecar.capture.shell.syntax import Command
from store.sessions.commands.invocation import LOOKING, runs_tests
from store.sessions.events import Change, Edited

REWRITERS = frozenset(
    "2to3 autoflake autopep8 black clang-format codemod comby fastmod fix fmt format gofmt goimports isort jscodeshift "
    "lint:fix patch pre-commit prettier pyupgrade rename rubocop rustfmt sd spotlessApply yapf "
    "--fix --write --in-place --update --snapshot-update --updateSnapshot --update-snapshots".split()
)
"""Words that mark a formatter, a codemod, or a test run that records its results in the source."""
HARMLESS = frozenset("chmod curl gh kill lsof mkdir mypy pgrep pkill pyright rmdir sha256sum touch unset wait".split())
"""With the programs that only look around: those that leave every file's contents as they were."""
_SAVING_OPTIONS = {"awk": ("i",), "curl": ("o", "O", "output", "remote-name"), "sort": ("o", "output")}
"""With one of these, such a program writes a file after all."""
_GIT_RESTORES = ("checkout", "clean", "reset", "restore")
_GIT_MOVES = ("am", "bisect", "cherry-pick", "merge", "pull", "rebase", "revert", "stash", "switch", "worktree")

_Write = tuple[str, Change]


def writes_of(command: Command, locator: Locator) -> list[Edited]:
    writer = _WRITERS.get(command.program)
    writes = [*(writer(command, locator) if writer else ()), *_each(command.outputs, "modified", command, locator)]
    return [Edited(path, change) for path, change in writes]


def reach_of(commands: Iterable[Command]) -> Reach:
    """Returns the widest reach of any of the commands."""
    return max(map(_reach, commands), key=get_args(Reach).index, default="named")


def moves_branch(command: Command) -> bool:
    """Tells whether a command swaps in versions of files that others wrote, which are no edits of the agent's."""
    inner = git_subcommand(command)
    return command.program == "git" and inner.program in _GIT_MOVES and inner.arguments[:1] not in (["list"], ["show"])


def _reach(command: Command) -> Reach:
    reach = _programs_reach(command)
    return "possible" if reach != "likely" and any(UNKNOWN in output for output in command.outputs) else reach


def _programs_reach(command: Command) -> Reach:
    program, arguments = command.program, command.arguments
    if program == "git":
        inner = git_subcommand(command)
        if inner.program in ("apply", "mv", "rm"):
            return "likely" if inner.program == "apply" else _writers_reach(inner)
        return "own" if inner.program in _GIT_RESTORES else "named"
    if program in ("find", "xargs"):
        return "likely" if "-delete" in arguments else reach_of(launched(command))
    if program in _WRITERS and program != "patch" and (program != "perl" or _in_place_files(command)):
        return _writers_reach(command)
    if program in LOOKING or program in HARMLESS:
        saves = program in _SAVING_OPTIONS and split_options(arguments).has(*_SAVING_OPTIONS[program])
        return "possible" if saves else "named"
    if not REWRITERS.isdisjoint([program, *arguments]) and "--check" not in arguments:
        return "likely"
    return "named" if "-u" not in arguments and runs_tests(" ".join([program, *arguments])) else "possible"


def _writers_reach(command: Command) -> Reach:
    """Returns the reach of a program that names its files. It is wider if the shell worked them out, or for folders."""
    if command.program == "sed" and not _in_place_files(command):
        return "named"
    if any(UNKNOWN in word for word in command.arguments):
        return "likely"
    operands = split_options(command.arguments).operands if command.program in ("cp", "mv", "rm") else []
    is_vague = any("*" in word or "." not in posixpath.basename(word).strip(".") for word in operands)
    return "possible" if is_vague else "named"


def _each(words: Iterable[str], change: Change, command: Command, locator: Locator) -> list[_Write]:
    return [(path, change) for word in words for path in locator.expand(word, command.folder)]


def _in_place_files(command: Command) -> list[str]:
    """Returns the files that `sed` or `perl` rewrites."""
    if command.program == "sed":
        options = sed_options(command.arguments)
    else:
        words = [word.partition(".")[0] if word.startswith("-") else word for word in command.arguments]
        options = split_options(words, "e E I M m")
    return options.operands if options.has("i", "in-place") else []


def _in_locator(command: Command, locator: Locator) -> list[_Write]:
    return _each(_in_place_files(command), "modified", command, locator)


def _tee(command: Command, locator: Locator) -> list[_Write]:
    return _each(split_options(command.arguments).operands, "modified", command, locator)


def _remove(command: Command, locator: Locator) -> list[_Write]:
    options = split_options(command.arguments)
    removed = [] if options.has("cached") else _each(options.operands, "removed", command, locator)
    return [write for write in removed if not (options.has("r", "R", "recursive") and locator.is_folder(write[0]))]


def _copy(command: Command, locator: Locator) -> list[_Write]:
    """Returns what a copy or a move writes and removes. Folders are left to the look at the disk."""
    options = split_options(command.arguments, "t target-directory")
    *sources, target = options.operands + options.values("t", "target-directory") or [""]
    destination = locator.locate(target, command.folder)
    into = destination is not None and (target.endswith("/") or len(sources) > 1 or locator.is_folder(destination))
    writes: list[_Write] = []
    for source in sources:
        paths = locator.expand(source, command.folder)
        if any(map(locator.is_folder, paths)):
            continue
        if command.program == "mv":
            writes += [(path, "removed") for path in paths]
        if destination is not None:
            names = [posixpath.basename(path) for path in paths or [source]]
            writes += [(posixpath.join(destination, name) if into else destination, "added") for name in names]
    return writes


def _patch(command: Command, locator: Locator) -> list[_Write]:
    from sidecar.capture.shell.patches import patched_files

    if "--check" in command.arguments or "--dry-run" in command.arguments:
        return []
    named = patched_files(command.document or "".join(command.arguments[-1:]))
    return [write for word, change in named for write in _each([word], change, command, locator)]


def _git(command: Command, locator: Locator) -> list[_Write]:
    inner = git_subcommand(command)
    if inner.program in ("apply", "mv", "rm"):
        return {"apply": _patch, "mv": _copy, "rm": _remove}[inner.program](inner, locator)
    options = split_options(inner.arguments, "b B s source")
    if inner.program not in ("checkout", "restore") or (
        options.has("staged", "S") and not options.has("worktree", "W")
    ):
        return []
    words = inner.arguments[inner.arguments.index("--") + 1 :] if "--" in inner.arguments else options.operands
    return [write for write in _each(words, "modified", inner, locator) if locator.is_file(write[0])]


_WRITERS: dict[str, Callable[[Command, Locator], list[_Write]]] = {
    "apply_patch": _patch,
    "cp": _copy,
    "git": _git,
    "mv": _copy,
    "patch": _patch,
    "perl": _in_locator,
    "rm": _remove,
    "sed": _in_locator,
    "tee": _tee,
    "unlink": _remove,
}

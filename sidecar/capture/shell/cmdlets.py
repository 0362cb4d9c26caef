"""Respells PowerShell's cmdlets that show, move, copy or remove files as the POSIX programs that do the same.

A call with a parameter that is not listed here is left as it is, and so says nothing of any file.
"""

import re
from collections.abc import Callable

from sidecar.capture.shell.syntax import Command

_Values = dict[str, str]
"""A call's parameters, by their names in lower case."""
_SWITCHES = ("force", "raw", "recurse")
_ALIASES = {"literalpath": "path", "totalcount": "first", "head": "first", "tail": "last"}
_IDLE = {"force", "encoding", "erroraction"}


def as_posix(pipelines: list[list[Command]], line: str) -> list[list[Command]]:
    """Leaves a line with brackets alone: in `(Get-Content a)[0]` or `if (...) {...}`, the file may not be shown."""
    if re.search(r"[({]", re.sub(r"""'[^']*'|"[^"]*\"""", "", line)):
        return pipelines
    return [list(map(_respelt, pipeline)) for pipeline in pipelines]


def _respelt(command: Command) -> Command:
    if command.program.lower() not in _CMDLETS:
        return command
    respell, positions, others = _CMDLETS[command.program.lower()]
    values = _parameters(_with_backslashes(command), positions.split())
    if values.keys() - {*positions.split(), *others.split(), *_IDLE} or not all(map(values.get, positions.split())):
        return command
    words = respell(values)
    return command._replace(program=words[0], arguments=words[1:]) if words else command


def _with_backslashes(command: Command) -> list[str]:
    """Returns the arguments with slashes for the backslashes of bare paths, which were parsed as escapes."""
    if len(command.spelling) != len(command.arguments) + 1:
        return command.arguments
    pairs = zip(command.arguments, command.spelling[1:], strict=True)
    return [value if set(spelt) & set("'\"$") else spelt.replace("\\", "/") for value, spelt in pairs]


def _parameters(arguments: list[str], positions: list[str]) -> _Values:
    """Names each argument. One that is left over gets the empty name, and a list stays one value with its commas."""
    values: _Values = {}
    operands = []
    words = iter("\n".join(arguments).replace(",\n", ",").splitlines())
    for word in words:
        if word.startswith("-"):
            name = _ALIASES.get(word[1:].lower(), word[1:].lower())
            values[name] = "" if name in _SWITCHES else next(words, "")
        else:
            operands.append(word)
    unnamed = (name for name in positions if name not in values)
    return values | {next(unnamed, ""): operand for operand in operands}


def _paths(values: _Values) -> list[str]:
    return values["path"].split(",") if "path" in values else []


def _lines(values: _Values) -> list[str]:
    counts = {name: values[name] for name in ("skip", "first", "last") if name in values}
    if not all(re.fullmatch(r"[0-9]{1,9}", count) for count in counts.values()):
        return []
    match {name: int(count) for name, count in counts.items()}:
        case {"last": last}:
            return ["tail", "-n", str(last), *_paths(values)] if last and len(counts) == 1 else []
        case {"first": first, **rest}:
            skip = rest.get("skip", 0)
            return ["sed", "-n", f"{skip + 1},{skip + first}p", *_paths(values)] if first else []
        case {"skip": skip}:
            return ["tail", "-n", f"+{skip + 1}"]
    return ["cat", *_paths(values)]


def _carrying(program: str) -> Callable[[_Values], list[str]]:
    return lambda values: [program, *_paths(values), values["destination"]]


_CMDLETS: dict[str, tuple[Callable[[_Values], list[str]], str, str]] = {
    "get-content": (_lines, "path", "first last raw"),
    "select-object": (_lines, "", "first last skip"),
    "move-item": (_carrying("mv"), "path destination", ""),
    "copy-item": (_carrying("cp"), "path destination", "recurse"),
    "remove-item": (lambda values: ["rm", *["-r"] * ("recurse" in values), *_paths(values)], "path", "recurse"),
}
"""Each cmdlet's respelling, the parameters that it takes by position, and its others."""

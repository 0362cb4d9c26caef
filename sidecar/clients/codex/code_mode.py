"""Pairs the commands in a code-mode script with what the script printed, for rollouts that record nothing else.

The script is not run. Only calls with literal arguments are read, and only when each has printed one result.
"""

import json
import re

from sidecar.capture.payloads import Payload, number, text
from sidecar.clients.codex.shell import ShellResult

DEFAULT_YIELD_SECONDS = 10.0
_CALL = r"tools\.(exec_command|write_stdin)\("
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|\$(?!\{)|[^`\\$])*`"""
_FIELD = rf"""(?s)\s*["']?(\w+)["']?\s*:\s*({_STRING}|[\w.]+)\s*(?:,|(?=\}}))"""
_EXIT = r"(?i)\bexit(?:[_ ]?code)?[=: ] ?(\d{1,3})\b"
_SESSION = r"(?i)\bsession(?:[_ ]?id)?[=: ] ?(\d+)\b"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def cell_of(output: object) -> str:
    """Returns the id of a script that is still running, which a later `wait` will ask after."""
    running = re.match(r"Script running with cell ID (\w+)", "".join(_blocks(output)[:1]))
    return running[1] if running else ""


def commands_in(source: str, output: object) -> list[tuple[Payload, ShellResult]]:
    """Returns the arguments and the result of each `exec_command` and `write_stdin`, or nothing if that is unsure."""
    calls = [_arguments(source, match.end()) for match in re.finditer(_CALL, source)]
    heading, *blocks = _blocks(output) or [""]
    if not heading.startswith("Script completed") or not all("cmd" in each or "session_id" in each for each in calls):
        return []
    seconds = re.search(r"Wall time (\d+(?:\.\d+)?)", heading)
    results: list[ShellResult] = []
    for block in blocks:
        is_note = "\n" not in block.strip() and (
            re.match(_EXIT, block) or re.match(_SESSION, block) or "undefined" in block
        )
        if results and is_note and len(blocks) > len(calls):
            results[-1] = _with_end(results[-1], block)
        else:
            results.append(_result(block))
    if len(results) != len(calls):
        return []
    waited = float(seconds[1]) if seconds else 0.0
    return [(call, _checked(result, call, waited)) for call, result in zip(calls, results, strict=True)]


def _blocks(output: object) -> list[str]:
    return (
        [output]
        if isinstance(output, str)
        else [text(each, "text") for each in output]
        if isinstance(output, list)
        else []
    )


def _arguments(source: str, start: int) -> dict[str, str]:
    """Reads the literal fields of the object that starts here."""
    opening = re.compile(r"\s*\{").match(source, start)
    fields, position = {}, opening.end() if opening else len(source)
    while match := re.compile(_FIELD).match(source, position):
        name, value, position = match[1], match[2], match.end()
        if value[0] in "\"'`":
            fields[name] = re.sub(r"(?s)\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
        elif value.isdecimal():
            fields[name] = value
    return fields


def _result(block: str) -> ShellResult:
    try:
        fields = json.loads(block) if block.startswith("{") and '"wall_time_seconds"' in block[:200] else None
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict):
        return ShellResult(text(fields, "output"), number(fields, "exit_code"), str(fields.get("session_id") or ""))
    first, _, rest = block.partition("\n")
    return _with_end(ShellResult(rest), first) if re.search(r"\bexit=\d", first) else ShellResult(block)


def _with_end(result: ShellResult, note: str) -> ShellResult:
    code, session = re.search(_EXIT, note), re.search(_SESSION, note)
    return ShellResult(
        result.output, int(code[1]) if code else result.exit_code, session[1] if session else result.session
    )


def _checked(result: ShellResult, call: Payload, waited: float) -> ShellResult:
    """Marks a command as still running if the script took all the time that it was given and printed no exit code."""
    allowed = (
        int(text(call, "yield_time_ms")[:9]) / 1000
        if text(call, "yield_time_ms").isdecimal()
        else DEFAULT_YIELD_SECONDS
    )
    may_run_on = result.exit_code is None and not result.session and waited >= min(allowed, 30.0)
    return result._replace(session=f"unknown {text(call, 'cmd')[:80]}") if may_run_on else result

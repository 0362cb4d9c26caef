"""Decides whether a command that succeeded is the remedy for one that failed, and so is worth remembering."""

from collections.abc import Sequence

from store.redaction import MASK
from store.sessions.commands.invocation import identity, runs_tests, steps

MISUSE = (
    "command not found", ": not found", "is not recognized", "no module named", "cannot find module", "missing script",
    "no rule to make target", "unrecognized argument", "unrecognized option", "unknown option", "unknown command",
    "unknown flag", "invalid choice", "no such command", "no such option", "permission denied", "usage:",
    "not configured", "externally-managed",
)  # fmt: skip
"""What programs say when they were started the wrong way, whatever the state of the code."""
CANNOT_EXECUTE = (126, 127)
PREPARATION = frozenset("install ci sync add build generate migrate up start restore download tidy chmod".split())
"""Words of a command that makes ready for another."""


def bare(command: str) -> str:
    """Returns the command without what shapes its output, or nothing for a script or one that only looks around."""
    if "\n" in command.strip() or not identity(command):
        return ""
    head = command.partition(" | ")[0]
    if head.count('"') % 2 or head.count("'") % 2 or not identity(head):
        head = command
    return " ".join(word for word in head.split() if word != "2>&1")


def is_test_command(command: str) -> bool:
    return MASK not in command and runs_tests(command)


def is_misuse(error: str, exit_code: int | None) -> bool:
    said = error.lower()
    return exit_code in CANNOT_EXECUTE or any(phrase in said for phrase in MISUSE)


def remedy(failed: str, misuse: bool, between: Sequence[str], passed: str) -> list[str]:
    """Returns the commands that fixed the failure, in order, or none if `passed` was about something else."""
    if passed == failed:
        preparations = [command for command in between if not PREPARATION.isdisjoint(command.split())]
        return [*preparations, passed] if preparations else []
    same_work = identity(passed) == identity(failed)
    if misuse and not same_work and PREPARATION.isdisjoint(set(passed.split()) - set(failed.split())):
        same_work = (runs_tests(passed) and runs_tests(failed)) or bool(_words(passed) & _words(failed))
    return [passed] if same_work else []


def _words(command: str) -> set[str]:
    """Returns the last program and its operands.

    A program that takes subcommands or scripts is left out, since it says too little by itself.
    """
    program, *arguments = steps(command)[-1]
    operands = {word for word in arguments if not word.startswith("-") and word != "run"}
    return operands if program in ("git", "python", "node") else {program, *operands}

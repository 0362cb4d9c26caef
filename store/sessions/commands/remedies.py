"""Decides whether a command that succeeded is the remedy for one that failed, and so is worth remembering."""

from collections.abc import Sequence

from store.redaction import MASK
from store.sessions.commands.invocation import CANNOT_EXECUTE, identity, programs, runs_tests, steps, without_launchers
from store.sessions.events import Ran

MISUSE = (
    "command not found", ": not found", "is not recognized", "no module named", "cannot find module", "missing script",
    "no rule to make target", "unrecognized argument", "unrecognized option", "unknown option", "unknown command",
    "unknown flag", "invalid choice", "no such command", "no such option", "permission denied", "usage:",
    "not configured", "externally-managed",
)  # fmt: skip
"""What programs say when they were started the wrong way, whatever the state of the code."""
PREPARATION = frozenset("install ci sync add build generate migrate up start restore download tidy chmod".split())
"""Words of a command that makes ready for another."""
DESTRUCTIVE = frozenset("checkout clean kill killall mv pkill push reset restore rm stash".split())
"""Programs and subcommands that lose work if they are repeated at the wrong time."""


def bare(command: str) -> str:
    """Returns a command in the form in which it may be offered again, without what shapes its output.

    Of a line that also changes files or git's state, only its runs of tests and the like are left. A script, and a
    command that only looks around, give nothing.
    """
    if not identity(command):
        return ""
    head = command.partition(" | ")[0]
    if head.count('"') % 2 or head.count("'") % 2 or not identity(head):
        head = command
    if "\n" in command.strip() or not _is_safe(head):
        from store.sessions.commands.rerun import safe_commands

        return " && ".join(safe_commands(command))
    return " ".join(word for word in head.split() if word != "2>&1")


def passed_tests(ran: Ran) -> str:
    """Returns the command of the last run of tests in a line that passed, or nothing."""
    from store.sessions.commands.rerun import runs_in

    runs = [run for run in runs_in(ran) if run.failed is False and not run.aside and run.scopes[0].kind == "test"]
    return next((run.command for run in reversed(runs) if run.command and MASK not in run.command), "")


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


def _is_safe(line: str) -> bool:
    """Tells whether a line can be repeated at another time. Of several programs, each must check or make ready."""
    spellings = [each.spelling for each in programs(line) if each.spelling[0] not in ("cd", "cat", "echo")]
    if any(word.startswith(">") for word in line.split()):
        return False
    if len(spellings) == 1:
        return DESTRUCTIVE.isdisjoint(without_launchers(spellings[0])[:3])
    from store.sessions.commands.rerun import prepares
    from store.sessions.commands.scopes import scopes_of

    return all(
        DESTRUCTIVE.isdisjoint(words[:3]) and (prepares(words) or scopes_of(words) or PREPARATION.intersection(words))
        for words in spellings
    )

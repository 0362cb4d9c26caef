"""Reads the commits that a shell command made, and the branches that it showed, entered or deleted."""

import re
from collections.abc import Iterator, Sequence

from sidecar.capture.activity import UNKNOWN, Locator
from sidecar.capture.shell.launching import git_subcommand
from sidecar.capture.shell.options import split_options
from sidecar.capture.shell.syntax import Command
from store.redaction import redact
from store.sessions.events import Branched, Committed

MAX_SUBJECT = 200
MAX_NAME = 200
MAX_COMMITS = 20
MAX_OUTPUT = 200_000
MAKES_COMMITS = ("commit", "cherry-pick", "revert")

_COMMIT = r"(?m)^\[(detached HEAD|\S+)(?: \([^()\n]+\))? ([0-9a-f]{7,40})\] (.+)"
_LOGGED = r"(?m)^([0-9a-f]{7,40}) (?:\(HEAD[^()\n]*\) )?(.+)"
_SHOWN = (
    (" '", r"(?:Switched to(?: a new| and reset)? branch|Already on|Reset branch) '(\S+)'"),
    ("On branch ", r"On branch (\S+)$"),
    ("## ", r"## ([^\s.]+(?:\.[^\s.]+)*)\.\.\.\S"),
    ("] ", r"\[(\S+) [0-9a-f]{7,40}\] "),
    ("HEAD ", r"HEAD (?:is now|detached) at ()"),
)
"""The lines that name the branch, each after a text without which it need not be compiled."""
_REFUSALS = ("\nfatal: ", "\nerror: ", "nothing to commit", "nothing added to commit", "no changes added")


def git_events(
    commands: Sequence[Command], line: str, output: str, has_passed: bool, locator: Locator
) -> list[Branched | Committed]:
    """Returns what the git commands among these did. `line` is the whole command line."""
    calls = [git_subcommand(command) for command in commands if command.program == "git"]
    output = output[:MAX_OUTPUT]
    has_passed = has_passed and not any(map(f"\n{output}".__contains__, _REFUSALS))
    own = [call for call in calls if _is_here(call, locator)]
    # Elsewhere, git mostly runs in scratch repositories, but nobody pushes those.
    telling = [call for call in calls if has_passed and (call in own or call.program == "push")]
    events: list[Branched | Committed] = [each for call in telling for each in _named_branches(call)]
    if len(own) < len(calls):  # Output does not say which repository it is about.
        return events
    makers = [call for call in calls if call.program in MAKES_COMMITS and "--dry-run" not in call.arguments]
    shown = _shown_branch(calls, output, is_alone=len(commands) == 1 and has_passed)
    return [*events, *shown, *(_commits(makers, line, output, has_passed) if makers else ())]


def _is_here(call: Command, locator: Locator) -> bool:
    folder = locator.locate(".", call.folder)
    return folder is not None and "worktrees/" not in folder


def _named_branches(call: Command) -> Iterator[Branched]:
    """Yields what the words of a command that worked say of branches."""
    options = split_options(call.arguments, "b B c C o push-option reason")
    created, operands = options.values("b", "B", "c", "C")[:1], options.operands
    events = []
    if call.program in ("checkout", "switch") and not options.has("detach", "d", "t", "track"):
        entered = created or (operands[:1] if call.program == "switch" else [])
        events = [Branched(name) for name in entered]
    elif call.program == "worktree" and operands[:1] == ["add"] and operands[1:]:
        events = [Branched(name, "used", "" if UNKNOWN in operands[1] else operands[1][:MAX_NAME]) for name in created]
    elif call.program == "branch" and options.has("d", "D", "delete") and not options.has("r"):
        events = [Branched(name, "deleted") for name in operands[:MAX_COMMITS]]
    elif call.program == "branch" and options.has("m", "M") and len(operands) == 1:
        events = [Branched(operands[0])]
    elif call.program == "push" and options.has("u", "set-upstream"):
        events = [Branched(name.rpartition(":")[2], "used") for name in operands[1:2]]
    return (event for event in events if _is_name(event.name))


def _shown_branch(calls: Sequence[Command], output: str, *, is_alone: bool) -> list[Branched]:
    """Returns the branch that git last said the work tree is on. Its name is empty for a detached head."""
    programs = {call.program for call in calls}
    if is_alone and calls[0].arguments in (["--show-current"], ["--abbrev-ref", "HEAD"]):
        return [Branched(name) for name in output.split() if _is_name(name) and len(output.split()) == 1]
    if programs.isdisjoint(("status", "checkout", "switch", *MAKES_COMMITS)):
        return []
    possible = "|".join(regex for sign, regex in _SHOWN if sign in output)
    shown = ["".join(each.groups("")) for each in re.finditer(f"(?m)^(?:{possible})", output)] if possible else []
    names = [name for name in shown if name or programs.isdisjoint(("reset", "worktree"))][-1:]
    # A quiet checkout after the command that printed the name has left that branch.
    is_left = calls[-1].program in ("checkout", "switch") and not {"-q", "--quiet"}.isdisjoint(calls[-1].arguments)
    return [Branched(name) for name in names if len(name) <= MAX_NAME and not is_left]


def _commits(makers: Sequence[Command], line: str, output: str, has_passed: bool) -> list[Committed]:
    amends = any("--amend" in call.arguments for call in makers)
    if printed := re.findall(_COMMIT, output)[-MAX_COMMITS:]:
        return [
            Committed(hash_[:12], _subject(subject), branch if " " not in branch else "", amends)
            for branch, hash_, subject in printed
        ]
    logged = {subject.strip(): hash_ for hash_, subject in reversed(re.findall(_LOGGED, output))}
    subjects = [subject for call in makers if (subject := _given_subject(call, line))]
    is_quiet = has_passed and all(not {"-q", "--quiet", "-qm", "-qam"}.isdisjoint(call.arguments) for call in makers)
    return [
        Committed(logged.get(subject, "")[:12], _subject(subject), "", amends)
        for subject in subjects[-MAX_COMMITS:]
        if subject in logged or is_quiet
    ]


def _given_subject(call: Command, line: str) -> str:
    """Returns the first line of the message that a command gives, in a word or in the line's one here-document."""
    message = "".join(split_options(call.arguments, "m message F C").values("m", "message")[:1]) or call.document
    if UNKNOWN in message:
        documents = re.findall(r"\$\(cat <<.*\n(.+)", line)
        message = documents[0] if len(documents) == 1 else ""
    return message.strip().partition("\n")[0]


def _subject(text: str) -> str:
    return redact(text.strip())[:MAX_SUBJECT]


def _is_name(name: str) -> bool:
    return name not in ("", "-", "HEAD") and len(name) <= MAX_NAME and not any(sign in name for sign in f"{UNKNOWN} @*")

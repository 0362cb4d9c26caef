"""Works out how much of a program's output its pipeline lets through to the agent."""

import re
from collections.abc import Sequence

from sidecar.capture.shell.options import split_options
from sidecar.capture.shell.syntax import Command
from store.records import NamedTuple
from store.redaction import redact

PASSING = frozenset("cat cut tee tr uniq sort Out-String Tee-Object".split())
"""Filters that drop no line that we look for."""
GREPS = frozenset("egrep fgrep grep rg Select-String".split())
DEFAULT_LINES = 10
MAX_SOUGHT = 200


class VisibleOutput(NamedTuple):
    start: bool = True
    end: bool = True
    """With `start`: whether that part of the output got through."""
    sought: str | None = None
    """If `grep` chose the lines, what it looked for, as alternatives between `|`."""
    numbered: bool = False
    """Whether the lines carry their numbers."""

    @property
    def is_whole(self) -> bool:
        return self.start and self.end and self.sought is None


NOTHING = VisibleOutput(start=False, end=False)


def shown_by(filters: Sequence[Command], output: str) -> VisibleOutput:
    """Returns what is left after these filters. One that is cut to more lines than the output has cuts nothing."""
    shown, lines = VisibleOutput(), output.strip().count("\n") + 1
    for command in filters:
        if command.program in ("head", "tail", "Select-Object"):
            is_head = command.program == "head" or "-First" in command.arguments
            if lines >= _line_count(command) - 2:  # Clients strip blank lines from both ends.
                shown = shown._replace(end=False) if is_head else shown._replace(start=False)
        elif command.program in GREPS:
            shown = _after_grep(shown, command, output)
        elif command.program not in PASSING:
            return NOTHING
    return NOTHING if filters and filters[-1].silenced else shown


def _line_count(command: Command) -> int:
    numbers = [word.lstrip("-n") for word in command.arguments if word.lstrip("-n").isdecimal()]
    if "-c" in command.arguments or any(word.startswith("+") for word in command.arguments):
        return 0
    return int(numbers[0][:9]) if numbers else DEFAULT_LINES


def _after_grep(shown: VisibleOutput, command: Command, output: str) -> VisibleOutput:
    options = split_options(command.arguments, "A B C e m")
    pattern = "|".join(options.values("e") or options.operands[:1]).replace("\\|", "|")
    shown = shown._replace(numbered=shown.numbered or options.has("n"))
    if options.has("l", "o", "q", "quiet") or (options.has("c", "count") and output.strip() != "0"):
        return NOTHING
    if options.has("v", "invert-match"):
        return shown._replace(sought="") if re.search(r"(?i)(?:^|\|)\W*(?:fail|error)\W*(?:\||$)", pattern) else shown
    if shown.sought is not None or not (shown.start and shown.end) or options.has("m"):
        return shown._replace(sought="")
    words = [word.strip("^$() ").replace("\\", "") for word in re.split(r"[|()]", pattern)]
    words = [word for word in words if len(word) > 2 and ".*" not in word]
    if options.has("i") or command.program == "Select-String":
        words = [spelt for word in words for spelt in (word.lower(), word.upper())]
    sought = "|".join(words)
    return shown._replace(sought=sought if len(sought) <= MAX_SOUGHT and redact(pattern) == pattern else "")

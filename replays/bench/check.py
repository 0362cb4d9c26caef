"""Times the check of a ten-file change, in the hooks and as a command, each run beside one of the floor."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from replays.bench import answers
from replays.bench.hooks import FLOOR, SESSION_END, TURN_END, edit_payload, with_body_edit
from replays.bench.processes import Program
from replays.bench.workload import Subject
from store.git import git_output

FILES = 10
CHANGES = 10
"""The most changes that are timed. Each is in other files."""
BROKEN = 1
"""The exit code of `sidecar check` for a sure finding."""


def time_checks(ours: Program, subjects: Sequence[Subject]) -> dict[str, list[float]]:
    """Returns the seconds of each kind of check, and of the floor beside them. The files are put back afterwards."""
    floor = ours._replace(words=[ours.words[0], *FLOOR])
    seconds: dict[str, list[float]] = defaultdict(list)
    by_file = list({subject.path: subject for subject in subjects}.values())
    for number in range(max(1, min(CHANGES, len(by_file) // FILES))):
        chosen = by_file[number * FILES :][:FILES]
        originals = {Path(ours.folder, each.path): Path(ours.folder, each.path).read_bytes() for each in chosen}
        common = {"session_id": f"check-{number}", "cwd": ours.folder}
        for payload in _edits(ours.folder, chosen):
            ours.time("hook", "claude", feed=json.dumps(common | payload).encode())
        time.sleep(answers.SETTLE_SECONDS)  # The running server follows the edits while a model writes its answer.
        seconds["check at a turn's end"].append(
            ours.time("hook", "claude", feed=json.dumps(common | TURN_END).encode())[0]
        )
        seconds["check command"].append(ours.time("check", also_right=BROKEN)[0])
        seconds["check floor"] += [floor.time()[0] for _ in range(3)]
        ours.time("hook", "claude", feed=json.dumps(common | SESSION_END).encode())
        for file, data in originals.items():
            file.write_bytes(data)
    return seconds


def commit_everything(folder: str) -> None:
    """Makes a scratch copy a repository with one commit, unless it is one already."""
    if not Path(folder, ".git").exists():
        author = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false")
        for words in (("init",), ("add", "--all"), (*author, "commit", "--no-verify", "--message", "Start")):
            git_output(folder, *words)


def _edits(folder: str, subjects: Sequence[Subject]) -> Iterator[dict[str, object]]:
    """Renames the first function, gives the next two a first parameter, and edits the bodies of the rest."""
    for position, subject in enumerate(subjects):
        file = Path(folder, subject.path)
        before = file.read_bytes().decode(errors="replace")
        lines = before.split("\n")
        if position < 3:
            written = r"\1\2\3added, " if position else r"\1_renamed\2\3"
            pattern = rf"\b({re.escape(subject.name)})(\()((?:self, |cls, )?)"
            lines[subject.line - 1] = re.sub(pattern, written, lines[subject.line - 1], count=1)
        yield edit_payload(file, before, "\n".join(lines) if position < 3 else with_body_edit(before, subject))

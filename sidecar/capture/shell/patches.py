"""Lists the files that a patch names, in the unified format or in that of Codex's `apply_patch`."""

from store.sessions.events import Change

_NOTHING = "/dev/null"
_ENVELOPE: dict[str, Change] = {
    "*** Add File": "added",
    "*** Update File": "modified",
    "*** Delete File": "removed",
    "*** Move to": "added",
}


def patched_files(patch: str) -> list[tuple[str, Change]]:
    files: list[tuple[str, Change]] = []
    previous = ""
    for line in patch.splitlines():
        heading, _, path = line.partition(": ")
        if heading in _ENVELOPE:
            if heading == "*** Move to" and files:
                files[-1] = (files[-1][0], "removed")
            files.append((path.strip(), _ENVELOPE[heading]))
        elif line.startswith("+++ ") and previous.startswith("--- "):
            old, new = _side(previous, "a/"), _side(line, "b/")
            files.append((old, "removed") if new == _NOTHING else (new, "added" if old == _NOTHING else "modified"))
        previous = line
    return files


def _side(line: str, prefix: str) -> str:
    return line[len("+++ ") :].partition("\t")[0].strip().removeprefix(prefix)

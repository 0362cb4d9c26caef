"""Works out the text of the files that a transcript's edit tools wrote. Nothing that it holds is run."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replays.conversations.messages import Record, object_at, objects_in

PATCH_START = "*** Begin Patch"
OPENCODE_NAMES = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "replaceAll": "replace_all",
}
PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ")
COPILOT_NAMES = {"path": "file_path", "file_text": "content", "old_str": "old_string", "new_str": "new_string"}


class Replacement(NamedTuple):
    path: str
    """As the agent spelled it."""
    old: str | None
    """It is None when the whole file is written."""
    new: str
    everywhere: bool = False


def replacements_by_call(records: Sequence[Record]) -> dict[str, list[Replacement]]:
    """Returns what each tool call asked to write, by the call's id.

    Where the client recorded the file as it was before, that comes first, so that changes from elsewhere are kept.
    """
    found: defaultdict[str, list[Replacement]] = defaultdict(list)
    for record in records:
        for call, arguments in _calls(record):
            found[call] += _replacements(arguments)
        result, blocks = record.get("toolUseResult"), objects_in(object_at(record, "message").get("content"))
        if isinstance(result, dict) and isinstance(original := result.get("originalFile"), str) and blocks:
            found[str(blocks[0].get("tool_use_id"))].insert(0, Replacement(str(result.get("filePath")), None, original))
    return found


def rewritten(text: str | None, path: str, replacements: Sequence[Replacement]) -> str | None:
    """Applies to a file's text the replacements that are meant for it. One that does not fit is passed over."""
    for written, old, new, everywhere in replacements:
        written = written.replace("\\", "/").removeprefix("./")
        if not (f"/{written}".endswith(f"/{path}") or path.endswith(f"/{written}")):
            continue
        if old is None or (text is None and not old):
            text = new
        elif text is not None:
            text = text.replace(old, new, -1 if everywhere else 1) if old else text + new
    return text


def _calls(record: Record) -> Iterator[tuple[str, object]]:
    """Yields the id and the arguments of each call in a record of any client, with those of subagents."""
    for message in (object_at(record, "message"), object_at(record, "data", "message", "message")):
        yield from ((str(block.get("id")), block.get("input")) for block in objects_in(message.get("content")))
    for message in (record, *objects_in(record.get("messages"))):
        yield from ((str(call.get("id")), call.get("args")) for call in objects_in(message.get("toolCalls")))
        for part in objects_in(message.get("parts")):
            given = object_at(part, "state", "input")
            spelled = {OPENCODE_NAMES.get(name, name): value for name, value in given.items()}
            yield str(part.get("callID")), given.get("patchText") or spelled
    if payload := object_at(record, "payload"):
        yield str(payload.get("call_id")), payload.get("input") or payload.get("arguments")
    if record.get("type") == "tool.execution_start":
        yield str(object_at(record, "data").get("toolCallId")), object_at(record, "data").get("arguments")


def _replacements(arguments: object) -> Iterator[Replacement]:
    if isinstance(arguments, str) and PATCH_START in arguments:
        yield from _patched(_unquoted(arguments))
    elif isinstance(arguments, dict) and isinstance(path := arguments.get("file_path"), str):
        if isinstance(content := arguments.get("content"), str):
            yield Replacement(path, None, content)
        for edit in objects_in(arguments.get("edits")) or [arguments]:
            if isinstance(old := edit.get("old_string"), str) and isinstance(new := edit.get("new_string"), str):
                yield Replacement(path, old, new, bool(edit.get("replace_all")))
    elif isinstance(arguments, dict) and "path" in arguments:
        yield from _replacements({COPILOT_NAMES[name]: arguments[name] for name in COPILOT_NAMES if name in arguments})


def _unquoted(arguments: str) -> str:
    """Returns a patch that stands by itself, or as a string inside JSON arguments or a script."""
    start = arguments.index(PATCH_START)
    if not arguments.startswith(f"{PATCH_START}\\n", start):
        return arguments
    try:
        return str(json.JSONDecoder().raw_decode(f'"{arguments[start:]}')[0])
    except ValueError:
        return ""


def _patched(patch: str) -> Iterator[Replacement]:
    """Reads each hunk of a Codex patch as the replacement of its old lines by its new ones."""
    path, is_new, old, new = "", False, "", ""
    for line in [*patch.split("\n"), "*** "]:
        if line.startswith(("*** ", "@@")):
            if path and old != new:
                yield Replacement(path, None if is_new else old, new)
            old = new = ""
            if line.startswith(PATCH_HEADINGS):
                path, is_new = line.partition(": ")[2].strip(), line.startswith(PATCH_HEADINGS[0])
        else:
            old += "" if line.startswith("+") else f"{line[1:]}\n"
            new += "" if line.startswith("-") else f"{line[1:]}\n"

"""Reads what OpenCode's tools did, from a result's `output` and `metadata`, which hooks and transcripts both have."""

from collections.abc import Callable

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Ending, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, number, record, text

SHELL_TOOL = "bash"
_NOTES = ("\n\n<shell_metadata>", "\n\n<bash_metadata>")
"""What the client adds to the output of a command that it stopped."""


def _metadata(call: ToolCall) -> Payload:
    return record(call.response, "metadata")


def _read(call: ToolCall, locator: Locator) -> Activity:
    heading, _, body = text(call.response, "output").partition("<content>")
    if "<type>directory</type>" in heading:
        return Activity()
    footer = body.rpartition("\n</content>")[0].rpartition("\n")[2]
    shown = footer.partition("Showing lines ")[2].partition(" ")[0].rstrip(".")
    start = number(call.arguments, "offset") or 1
    end = actions.whole_number(shown.partition("-")[2])
    if end is None and start > 1:
        end = actions.whole_number(footer.partition("End of file - total ")[2].partition(" ")[0])
    if end is None and "End of file" not in footer and (limit := number(call.arguments, "limit")):
        end = start + limit - 1
    return actions.read(text(call.arguments, "filePath"), (start, max(start, end)) if end else None, locator)


def _edit(call: ToolCall, locator: Locator) -> Activity:
    """Reads `edit` and `write`. The plugin sends the file as it was, and so did the client's earlier versions."""
    metadata = _metadata(call)
    original = text(call.response, "original") or text(record(metadata, "filediff"), "before") or None
    is_new = metadata.get("exists") is False or (call.arguments.get("oldString") == "" and original is None)
    return actions.edited(text(call.arguments, "filePath"), "added" if is_new else "modified", original, locator)


def _patch(call: ToolCall, locator: Locator) -> Activity:
    from sidecar.capture.shell.patches import patched_files

    files = patched_files(text(call.arguments, "patchText"))
    return Activity([event for path, change in files for event in actions.edited(path, change, None, locator).events])


def _search(call: ToolCall, locator: Locator) -> Activity:
    lines = text(call.response, "output").splitlines()
    found = [line.removesuffix(":") for line in lines if line.startswith("/") or line[1:2] == ":"]
    return actions.searched(text(call.arguments, "pattern"), text(call.arguments, "path"), found, locator)


def _command(call: ToolCall, locator: Locator) -> Activity:
    """Reads a call of the shell. Of a long output the model gets the end, and the client saves the whole."""
    metadata, output = _metadata(call), text(call.response, "output").removeprefix("(no output)")
    for note in _NOTES:
        output = output.partition(note)[0]
    saved, code = text(metadata, "outputPath"), number(metadata, "exit")
    whole = locator.client_output(saved) if "tool-output" in saved else None
    within = locator.within(text(call.arguments, "workdir"))
    return actions.ran_until(text(call.arguments, "command"), whole or output, code, within, Ending(code is not None))


def _report(call: ToolCall, locator: Locator) -> Activity:
    from sidecar.capture.answers import subagent_replied

    heading, _, rest = text(call.response, "output").partition("<task_result>")
    report = "" if 'state="running"' in heading else rest.rpartition("</task_result>")[0]
    return Activity(subagent_replied(report, text(call.arguments, "description", "subagent_type")))


def _answers(call: ToolCall, locator: Locator) -> Activity:
    given = {str(position): answer for position, answer in enumerate(items(_metadata(call), "answers"))}
    return actions.answered(call.arguments, {"answers": given}, lambda position, _: str(position))


READERS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    "read": _read,
    "edit": _edit,
    "multiedit": _edit,
    "write": _edit,
    "apply_patch": _patch,
    "grep": _search,
    "glob": _search,
    SHELL_TOOL: _command,
    "task": _report,
    "question": _answers,
    "todowrite": lambda call, _: actions.planned(items(call.arguments, "todos"), "content"),
}

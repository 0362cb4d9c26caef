"""Reads how a command ended from what Claude Code sends: its shell tools' results and its news of background jobs."""

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Ending, Locator
from sidecar.capture.payloads import ToolCall, number, record, text
from sidecar.clients.common_hooks import with_slashes

SHELL_TOOLS = ("Bash", "PowerShell")
JOB_TOOLS = ("TaskOutput", "BashOutput")
NOTIFICATION = "task-notification"
"""The tag of the message that tells of a background job's end. We treat it as the result of a tool of this name."""

_EXIT_CODE = "Exit code "
_SAVED_IN = "Full output saved to: "


def command_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads a call of `Bash` or `PowerShell`."""
    command, response = text(call.arguments, "command"), call.response
    fields = response if isinstance(response, dict) else {}
    output = response if isinstance(response, str) else f"{text(fields, 'stdout')}\n{text(fields, 'stderr')}"
    job = text(fields, "backgroundTaskId")
    if call.failed:
        heading, _, rest = output.removeprefix("Error: ").partition("\n")
        code = actions.whole_number(heading.removeprefix(_EXIT_CODE).strip())
        output = output if code is None else rest
    elif job or fields.get("interrupted") or call.arguments.get("run_in_background"):
        code = None
    else:  # The client reports an exit code of 1 as a success where it is an answer, such as grep's "no match".
        code = 1 if fields.get("exitMeaning") or fields.get("returnCodeInterpretation") else 0
    saved = text(fields, "persistedOutputPath") or _saved_path(output)
    whole = locator.client_output(saved) if "tool-results" in saved else None
    ending = Ending(code is not None, job, bool(fields.get("hiddenRunFailure")), is_cut=bool(saved) and whole is None)
    if call.name == "PowerShell":
        command = with_slashes(command)
    return actions.ran_until(
        command, output if whole is None else f"{whole}\n{text(fields, 'stderr')}", code, locator, ending
    )


def job_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads what the agent was shown when it asked after a background job."""
    task = record(call.response, "task") or call.response
    if text(task, "task_type") not in ("", "local_bash"):
        return Activity()
    job = text(task, "task_id", "shellId") or text(call.arguments, "task_id", "bash_id")
    output = text(task, "output") or f"{text(task, 'stdout')}\n{text(task, 'stderr')}"
    return actions.reported(job, output, number(task, "exitCode"))


def notification_call(message: str) -> tuple[str, ToolCall] | None:
    """Returns an id and a call for the news that a background command has ended. It is None for any other message."""
    if not message.lstrip().startswith(f"<{NOTIFICATION}>") or "<summary>Background command" not in message:
        return None
    return f"ended-{_element(message, 'task-id')}", ToolCall(NOTIFICATION, {}, message)


def notification_activity(call: ToolCall, locator: Locator) -> Activity:
    message = call.response if isinstance(call.response, str) else ""
    job, path = _element(message, "task-id"), _element(message, "output-file")
    _, has_code, rest = _element(message, "summary").rpartition("exit code ")
    code = actions.whole_number(rest.partition(")")[0].strip()) if has_code else None
    output = locator.client_output(path) if job_of_file(path) == job else None
    return actions.reported(job, output or "", code if _element(message, "status") != "killed" else None)


def job_of_file(path: str) -> str:
    """Returns the id of the background job whose output the client collects in this file, if it is such a file."""
    folder, _, name = path.replace("\\", "/").rpartition("/")
    return name.removesuffix(".output") if folder.endswith("/tasks") and name.endswith(".output") else ""


def _element(message: str, tag: str) -> str:
    return message.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _saved_path(output: str) -> str:
    is_preview = output.lstrip().startswith("<persisted-output>")
    return output.partition(_SAVED_IN)[2].partition("\n")[0].strip() if is_preview else ""

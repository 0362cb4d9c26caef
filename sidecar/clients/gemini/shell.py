"""Reads how a command ended from the text that gemini-cli gives its model."""

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Ending, Locator
from sidecar.capture.payloads import ToolCall, number, text

_EXIT_CODE = "\nExit Code: "
_IN_BACKGROUND = ("Command moved to background", "Command is running in background")


def command_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads a call of `run_shell_command`. The client names the exit code only if it is not 0."""
    content = _content(call)
    body = content.removeprefix("Output: ").partition("\nProcess Group PGID: ")[0]
    output, found, rest = body.rpartition(_EXIT_CODE)
    code = actions.whole_number(rest.partition("\n")[0].strip()) if found else None
    job = ""
    if content.startswith(_IN_BACKGROUND):
        process = content.partition("PID: ")[2].partition(".")[0].rstrip(")")
        output, code, job = content.partition("Initial output:")[2], None, _job(process)
    elif code is None:
        has_signal = "\nSignal: " in body and "\nSignal: (none)" not in body
        is_cut_short = call.arguments.get("is_background") or content.startswith("Command was ") or has_signal
        output, code = body, None if is_cut_short else 0
    within = locator.within(text(call.arguments, "dir_path", "directory"))
    command = text(call.arguments, "command")
    return actions.ran_until(command, output.removeprefix("(empty)"), code, within, Ending(code is not None, job))


def job_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads a call of `read_background_output`, which shows a job's output and never its exit code."""
    return actions.reported(_job(str(number(call.arguments, "pid"))), _content(call), None)


def _content(call: ToolCall) -> str:
    return (
        text(call.response, "llmContent").removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    )


def _job(process: str) -> str:
    """Names a job as the client names its log file, which the agent may also read through the shell."""
    return f"background-{process}.log"

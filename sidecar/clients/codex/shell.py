"""Reads how a command ended from what Codex sends. Its hooks get no exit code, and its rollouts do."""

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Ending, Locator
from sidecar.capture.payloads import ToolCall, text
from store.records import NamedTuple

SHELL_TOOL = "Bash"
RUNNING = "Process running with session ID "

_CODE_HEADINGS = ("Exit code: ", "Process exited with code ")
_OUTPUT_HEADING = "\nOutput:\n"
_HEADING_LINES = 5


class ShellResult(NamedTuple):
    output: str
    exit_code: int | None = None
    session: str = ""
    """The id by which the agent can ask for more, if the command has outlasted the time that it was given."""

    def as_text(self) -> str:
        """Words the result as Codex does."""
        if self.exit_code is not None:
            return f"{_CODE_HEADINGS[1]}{self.exit_code}{_OUTPUT_HEADING}{self.output}"
        return f"{RUNNING}{self.session}{_OUTPUT_HEADING}{self.output}" if self.session else self.output


def command_activity(call: ToolCall, locator: Locator) -> Activity:
    result = result_in(call.response if isinstance(call.response, str) else "")
    command, folder = text(call.arguments, "command", "cmd"), text(call.arguments, "workdir")
    ending = Ending(has_ended=not result.session)
    return actions.ran_until(command, result.output, result.exit_code, locator.within(folder), ending)


def result_in(response: str) -> ShellResult:
    """Splits a result into its output and its end. Only some results begin with lines about the process."""
    heading, found, output = f"{response}\n".partition(_OUTPUT_HEADING)
    for line in heading.splitlines()[:_HEADING_LINES] if found else ():
        if line.startswith(_CODE_HEADINGS):
            return ShellResult(output.removesuffix("\n"), actions.whole_number(line.rpartition(" ")[2]))
        if line.startswith(RUNNING):
            return ShellResult(output.removesuffix("\n"), session=line.removeprefix(RUNNING))
    return ShellResult(response)

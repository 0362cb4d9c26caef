"""Sessions in which commands print what a test says they print, read by the real shell reader."""

from sidecar.capture.activity import Locator
from sidecar.capture.shell.reading import command_activity
from store.sessions.commands.outcomes import problems_of
from tests.support.sessions import folded


def shell(command, output="", exit_code=0):
    """The events of a command in `/repo`."""
    return list(command_activity(command, output, exit_code, Locator("/repo")).events)


def session_of(*steps):
    """Each step is an event, or the events of a command."""
    return folded(*(event for step in steps for event in (step if isinstance(step, list) else [step])))


def still_failing(*steps):
    """The tests or files that fail after these steps, under the command that is offered for them."""
    failures = session_of(*steps).commands.failures.values()
    return {each["command"]: [problem.subject or problem.path for problem in problems_of(each)] for each in failures}

"""Gives hints about the commands that the agent runs, and the tests that it has not run."""

from collections.abc import Iterator

from hints.quoting import code, listing
from hints.situation import Hint, Situation
from store.sessions.commands.outcomes import MAX_COMMAND
from store.sessions.events import Planned, Prompted, Ran

SHIPPING = (["git", "commit"], ["git", "add"], ["git", "push"], ["gh", "pr"])
STEPS_WITHOUT_TESTS = 12
"""For this many steps the agent is likely to be in the middle of a change, and to test when that is whole."""


def failing_in_a_loop(situation: Situation) -> Iterator[Hint]:
    """Says that a command has failed as before, with nothing changed since."""
    ran, session = situation.latest(Ran), situation.session
    if ran is None or not ran.failed:
        return
    failure = session.commands.failed_since(session.now.step - len(situation.events))
    if failure and failure["repeats"] > 1:
        from store.sessions.commands.invocation import identity

        name = code(failure["command"], 80) if failure["command"] else "That command"
        text = (
            f"{name} has failed the same way {failure['repeats']} times with nothing changed in "
            "between. Change the code or the approach before you run it again."
        )
        yield Hint(identity(ran.command), text)


def edited_since_tests(situation: Situation) -> Iterator[Hint]:
    """Names the code edited since its tests ran.

    It speaks when the agent seems to move on: at a commit, a finished plan, a new prompt, or after a long while.
    """
    session = situation.session
    if not session.commands.test_runs or not session.edits.files:
        return
    last_run = max(run["step"] for run in session.commands.test_runs.values())
    last_edit = next(reversed(session.edits.files.values()))["step"]
    if session.advice.has_said("untested", str(last_run)):
        return
    if session.checks.step >= last_edit and any(each.kind == "untested" for each in session.checks.likely()):
        return  # The check names the very tests.
    if _moves_on(situation) or session.now.step - max(last_edit, last_run) >= STEPS_WITHOUT_TESTS:
        from hints.untested import untested_edits

        for command, paths in untested_edits(session, situation.code).items():
            yield Hint(
                str(last_run),
                f"Edited since its tests last ran: {listing(paths, 3)}. Run {code(command, MAX_COMMAND)}.",
            )


def _ships(ran: Ran) -> bool:
    from store.sessions.commands.invocation import steps  # A read comes to this module too.

    return any(words[:2] in SHIPPING for words in steps(ran.command))


def _moves_on(situation: Situation) -> bool:
    ran, plan = situation.latest(Ran), situation.latest(Planned)
    return (
        situation.latest(Prompted) is not None
        or (ran is not None and _ships(ran))
        or (plan is not None and not situation.session.todos.open())
    )

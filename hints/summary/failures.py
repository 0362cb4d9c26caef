"""Writes the sections on what still fails, on the latest other error, and on the way the tests are run."""

import re
from collections.abc import Iterator

from hints.quoting import code, plain
from hints.summary.section import Form, SectionContext, Worth, bulleted
from hints.wording import counted
from store.sessions.commands.invocation import ERRANDS
from store.sessions.commands.outcomes import MAX_COMMAND, Failure, problems_of, scopes_in
from store.sessions.commands.remedies import is_misuse
from store.sessions.commands.tools import language_of_file
from store.sessions.events import Problem
from store.sessions.session import Session

FAILURE_FORMS = (
    # worth, commands, problems named for each, characters of each message
    (Worth.ESSENTIAL, 1, 0, 0),
    (Worth.ESSENTIAL, 1, 2, 100),
    (Worth.OUTLINE, 3, 3, 120),
    (Worth.DETAIL, 5, 5, 160),
    (Worth.EXTRA, 8, 10, 200),
)
EXPLAINED = 3
"""Only the first few problems of a run come with their messages. The rest mostly share the cause."""
MAX_NAME = 140
FORGES = ("github.com/", "gitlab.com/", "bitbucket.org/", "codeberg.org/")
"""After these, a Go import path names an owner and a repository, and then the folder within it."""
MAJOR_VERSION = r"^v(?:[2-9]|[1-9]\d+)(?:/|$)"
"""This ends the path of a module from its second version on, and what follows it is the place within that module."""
NOUNS = {
    "test": "failing test",
    "build": "build error",
    "types": "type error",
    "lint": "lint error",
    "format": "unformatted file",
    "ci": "failed CI job",
}


def failing(context: SectionContext) -> Iterator[Form]:
    failures = sorted(context.session.commands.failures.values(), key=lambda failure: -failure["step"])
    forgotten = context.session.commands.forgotten
    lost = f"{counted(forgotten, 'earlier failure')} no longer followed" * bool(forgotten)

    def left_out(count: int) -> str:
        return ", ".join(filter(None, [counted(count, "failing command") * bool(count), lost]))

    if failures or lost:
        yield Form(Worth.ESSENTIAL, [], left_out(len(failures)))
    if not failures:
        return
    for worth, count, named, size in FAILURE_FORMS:
        items = [_entry(failure, named, size, context.session.now.turn) for failure in failures[:count]]
        yield Form(worth, bulleted("Still failing", items), left_out(len(failures[count:])))


def last_error(context: SectionContext) -> Iterator[Form]:
    """Shows a script that crashed in this turn and has not worked since. It may be a probe, so it stands apart."""
    if error := crashed_script(context.session):
        said = f": {code(error['error'], 240)}" if error["error"].strip() else ""
        item = code(error["command"], 120) + _remarks(error, context.session.now.turn) + said
        yield Form(Worth.DETAIL, bulleted("Last other error", [item]))


def crashed_script(session: Session) -> Failure | None:
    """Returns the latest error that is no failing run, if it is a script's and of this turn."""
    for error in list(session.commands.errors.values())[-1:]:
        program = error["command"]
        is_script = any(word.startswith("./") or language_of_file(word) for word in program.split()[:4])
        is_mistake = program.partition(" ")[0] in ERRANDS or is_misuse(error["error"], error["exit_code"])
        if error["turn"] == session.now.turn and is_script and not is_mistake:
            return error
    return None


def test_command(context: SectionContext) -> Iterator[Form]:
    if run := last_test_run(context.session):
        command, outcome = run
        item = code(command, MAX_COMMAND) + f" ({outcome})" * bool(outcome)
        yield Form(Worth.OUTLINE, bulleted("Tests last ran with", [item]))


def last_test_run(session: Session) -> tuple[str, str] | None:
    """Returns the latest command that got the tests to run and whether they passed, unless it is listed as failing."""
    commands = session.commands
    listed = {failure["command"] for failure in commands.failures.values()}
    for run in [run for run in commands.test_runs.values() if run["failed"] is not None][-1:]:
        if run["command"] not in listed:
            outcome = "passed, edited since" if commands.edited_at > run["step"] else "passed"
            return run["command"], "" if run["failed"] else outcome
    return None


def failure_name(failure: Failure, size: int) -> str:
    """Names a failure by its command if that fits whole, and else by what fails. A cut command is another one."""
    if failure["command"] and len(failure["command"]) <= size:
        return code(failure["command"], size)
    problems = problems_of(failure)
    if problems and (problems[0].subject or problems[0].path):
        return code(problems[0].subject or problems[0].path, size)
    return "a test run" if scopes_in(failure)[0].kind == "test" else "a check"


def _entry(failure: Failure, named: int, size: int, turn: int) -> str:
    own = scopes_in(failure)[0]
    if failure["command"]:
        start = code(failure["command"], MAX_COMMAND)
    else:
        start = f"In the hook of git {own.task}" if own.task in ("commit", "push") else "Within a longer command"
    start += _remarks(failure, turn)
    problems = problems_of(failure)
    if any(each.subject or each.text or each.kind in ("test", "format") for each in problems):
        return f"{start}: {_problems(problems, failure['unnamed'], named, size)}"
    start += f" in {plain(problems[0].path)}" if problems else ""
    return f"{start}: {code(failure['error'], 2 * size)}" if size and failure["error"].strip() else start


def failure_remarks(failure: Failure, turn: int) -> list[str]:
    """Lists what there is to say of a failure besides its problems."""
    remarks = [
        f"exit {failure['exit_code']}" if failure["exit_code"] and not failure["problems"] else "",
        f"{failure['times']} times" if failure["times"] > 1 else "",
        f"{turn - failure['turn']} prompts ago" if turn - failure["turn"] > 1 else "",
        "run with your changes set aside" if failure["aside"] else "",
        "passes here" if failure["passes_here"] else "",
        "edited since" if failure["pending"] else "",
        "run again without showing the outcome" if failure["rerun_unseen"] else "",
    ]
    return list(filter(None, remarks))


def _remarks(failure: Failure, turn: int) -> str:
    return f" ({', '.join(remarks)})" if (remarks := failure_remarks(failure, turn)) else ""


def _problems(problems: list[Problem], unnamed: int, named: int, size: int) -> str:
    """Counts the problems by kind, then names the first few."""
    counts = {
        kind: sum(each.kind == kind for each in problems) for kind in dict.fromkeys(each.kind for each in problems)
    }
    counts[problems[-1].kind] += unnamed
    is_by_file = all(each.kind == "test" and not each.subject for each in problems) and not unnamed
    heading = ", ".join(counted(count, NOUNS.get(kind, "error")) for kind, count in counts.items())
    heading = "tests fail in" if is_by_file and named else "tests fail" if is_by_file else heading + ":" * bool(named)
    shown, earlier = [], Problem("test")
    for position, problem in enumerate(problems[:named]):
        shown.append(_problem(problem, earlier, size if position < EXPLAINED else 0))
        earlier = problem
    rest = len(problems) + unnamed - len(shown)
    return " ".join([heading, "; ".join([*shown, f"and {rest} more"] if shown and rest else shown)]).strip()


def _problem(problem: Problem, earlier: Problem, size: int) -> str:
    """Words one problem, without the file or the message that it shares with the one before it."""
    path = problem.path
    if problem.tool == "go" and path.startswith(FORGES):
        path = re.sub(MAJOR_VERSION, "", "".join(path.split("/", 3)[3:])) or path
    place = plain(f"{path}:{problem.line}" if path and problem.line else path)
    if problem.subject:
        is_new_place = bool(place) and (problem.line or problem.path != earlier.path)
        place = code(_test_name(problem.subject), MAX_NAME) + (f" in {place}" if is_new_place else "")
    message = code(problem.text, size) if size and problem.text and problem.text != earlier.text else ""
    return " ".join(filter(None, [place, message])) or "another"


def _test_name(subject: str) -> str:
    """Drops outer suites from a long name, since its end is what tells it from its neighbours."""
    while len(subject) > MAX_NAME // 2 and (joint := next((each for each in (" > ", " › ") if each in subject), "")):
        subject = subject.partition(joint)[2]
    return subject

"""The sections on work that is still open: failures, todos and next steps."""

from collections.abc import Iterator

from hints.quoting import code, listing, plain
from hints.ranking.ranker import suggest
from hints.summary.section import Form, Picture, Worth, bulleted, list_forms
from hints.untested import untested_edits
from hints.wording import counted
from store.sessions.parts.commands import Failure

FAILURE_FORMS = (
    # worth, commands, characters of each error
    (Worth.ESSENTIAL, 1, 0),
    (Worth.ESSENTIAL, 1, 160),
    (Worth.OUTLINE, 3, 240),
    (Worth.DETAIL, 5, 360),
    (Worth.EXTRA, 8, 360),
)
SUGGESTIONS = 3


def failing(picture: Picture) -> Iterator[Form]:
    failures = sorted(picture.session.commands.failures.values(), key=lambda each: (each["errand"], -each["step"]))
    if not failures:
        return
    yield Form(Worth.ESSENTIAL, [], counted(len(failures), "failing command"))
    for worth, count, error_size in FAILURE_FORMS:
        items = [_failure(failure, error_size, picture.session.now.turn) for failure in failures[:count]]
        rest = len(failures[count:])
        yield Form(worth, bulleted("Still failing", items), counted(rest, "failing command") if rest else "")


def todos(picture: Picture) -> Iterator[Form]:
    items = sorted(picture.session.todos.open(), key=lambda item: item["status"] != "in_progress")
    lines = [plain(item["text"]) + (" (in progress)" if item["status"] == "in_progress" else "") for item in items]
    return list_forms("Open todos", lines, "todo", {Worth.OUTLINE: 6, Worth.DETAIL: 12, Worth.EXTRA: 25})


def next_steps(picture: Picture) -> Iterator[Form]:
    session = picture.session
    standing = {edit.path for edit in picture.edits.standing}
    failing_now = {failure["command"] for failure in session.commands.failures.values()}
    items = [
        f"Run {code(command, 160)}: {listing(paths, 2)} changed since it last ran"
        for command, edited in untested_edits(session, picture.code).items()
        if (paths := [path for path in edited if path in standing]) and command not in failing_now
    ][:2]
    items += [f"Not yet opened: {place.describe()}" for place in suggest(session, picture.code, SUGGESTIONS)]
    forms = list_forms("Next", items, "next step", {Worth.OUTLINE: 1, Worth.DETAIL: 5})
    return (form._replace(left_out="") for form in forms)


def _failure(failure: Failure, error_size: int, turn: int) -> str:
    remarks = [
        f"exit {failure['exit_code']}" if failure["exit_code"] else "",
        f"{failure['times']} times" if failure["times"] > 1 else "",
        f"{turn - failure['turn']} prompts ago" if turn - failure["turn"] > 1 else "",
        "edited since" if failure["pending"] and not failure["errand"] else "",
    ]
    text = code(failure["command"]) + (f" ({', '.join(filter(None, remarks))})" if any(remarks) else "")
    return f"{text}: {code(failure['error'], error_size)}" if error_size and failure["error"].strip() else text

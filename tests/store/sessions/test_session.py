import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.sessions import timeline
from store.sessions.events import (
    Branched,
    Committed,
    Compacted,
    Edited,
    Hinted,
    Planned,
    Prompted,
    Queried,
    Ran,
    Read,
    Referenced,
    Replied,
    Rewound,
    Searched,
    Stated,
    SubagentReplied,
    Todo,
    UsedPlan,
)
from store.sessions.session import Session
from tests.support.sessions import edit, failed, folded, passed

paths = st.sampled_from(["a.py", "b/c.py", "é\udc80.ts"])
digests = st.sampled_from(["", "1" * 40, "2" * 40])
spans = st.none() | st.tuples(st.integers(1, 9), st.integers(9, 20))
words = st.text(max_size=30) | st.sampled_from(["Never push.", "you can push now", "pytest -x a", "git commit", "ok"])
events = st.one_of(
    st.builds(Prompted, words),
    st.builds(Read, paths, spans, digests),
    st.builds(Edited, paths, st.sampled_from(["added", "modified", "removed"]), st.just(()), spans, digests, digests),
    st.builds(Ran, words, st.none() | st.booleans()),
    st.builds(Queried, st.sampled_from(["explore", "understand"]), words),
    st.builds(Stated, st.sampled_from(["decision", "status"]), words),
    st.builds(Replied, words),
    st.builds(SubagentReplied, words, words),
    st.builds(Branched, words),
    st.builds(Committed, digests, words),
    st.builds(Referenced, st.just("pull"), words),
    st.builds(UsedPlan, paths, st.just("approved"), words),
    st.just(Compacted()),
)


@given(st.lists(events, max_size=25), st.integers(0, 25))
def test_a_fold_resumed_from_a_snapshot_equals_an_unbroken_one(history, cut):
    resumed = Session.restore(folded(*history[:cut]).snapshot())
    for event in history[cut:]:
        resumed.apply(event)
    assert resumed.snapshot() == folded(*history).snapshot()


@pytest.mark.parametrize("snapshot", ["", "[]", "{", '{"version": 0}', b"\xff"])
def test_a_damaged_snapshot_is_refused(snapshot):
    assert Session.restore(snapshot) is None


def test_a_snapshot_with_other_parts_is_refused():
    saved = json.loads(Session().snapshot())
    del saved["parts"]["todos"]
    assert Session.restore(json.dumps(saved)) is None


def test_a_snapshot_that_is_damaged_inside_a_part_is_refused_at_once():
    assert Session.restore(folded(Read("a.py")).snapshot().replace('"a.py":{', '"a.py"?{')) is None


def test_a_snapshot_on_one_line_and_without_a_seal_is_restored():
    session = folded(Prompted("Mend the cart."), Read("a.py"))
    saved = json.loads(session.snapshot())
    del saved["seal"]
    assert Session.restore(json.dumps(saved)).snapshot() == session.snapshot()


@given(st.lists(events, max_size=25))
def test_the_events_that_a_part_is_spared_would_not_have_changed_it(history):
    session = Session()
    parts = {name: type(getattr(session, name))() for name in json.loads(session.snapshot())["parts"]}
    for event in history:
        session.apply(event)
        for part in parts.values():
            part.apply(event, session.now)
    assert {name: vars(part) for name, part in parts.items()} == json.loads(session.snapshot())["parts"]


def test_the_state_stops_growing():
    session, sizes = Session(), []
    for number in range(1000, 3900):
        name = f"n{number}"
        for event in (
            Read(f"src/{name}.py"),
            edit(f"lib/{name}.py", name),
            failed(f"pytest {name}.py"),
            Searched(name),
            Queried("understand", name, symbols=(name,)),
            Planned((Todo(name, name, "pending"),), whole=False),
            Hinted("rule", name, name, (name,)),
            *([Prompted(f"Never touch {name}.")] if number % 10 == 0 else []),
        ):
            session.apply(event)
        if number in (3099, 3899):
            sizes.append(len(session.snapshot()))
    assert sizes[1] < 1.02 * sizes[0]


def test_ranges_that_touch_are_merged():
    session = folded(Read("a.py", (1, 10)), Read("a.py", (40, 50)), Read("a.py", (11, 20)))
    assert session.files.opened["a.py"]["ranges"] == [[40, 50], [1, 20]]


def test_symbol_changes_add_up_to_their_net_effect():
    session = folded(
        edit("a.py", "kept", "scrapped", change="added"),
        edit("a.py", "widened", change="signature"),
        edit("a.py", "kept", "widened"),
        edit("a.py", "scrapped", "old", change="removed"),
    )
    assert session.edits.files["a.py"]["symbols"] == {"kept": "added", "widened": "signature", "old": "removed"}


def test_a_todo_keeps_its_text_through_a_change_of_status():
    plan = Planned((Todo("1", "Fix it", "pending"), Todo("2", "Test it", "pending")), whole=True)
    session = folded(plan, Planned((Todo("1", "", "completed"), Todo("2", "", "in_progress")), whole=False))
    assert session.todos.open() == [{"text": "Test it", "status": "in_progress"}]


@pytest.mark.parametrize("nudge", ["go on", "Yes, please continue.", "ok", "2", "/compact keep the plan", "继续", "👍"])
def test_a_nudge_is_not_a_request(nudge):
    assert [request["text"] for request in folded(Prompted("Fix it"), Prompted(nudge)).requests.kept] == ["Fix it"]


@pytest.mark.parametrize(
    ("failure", "success"),
    [
        ("pytest tests/test_a.py -x", "python3 -m pytest -q tests/test_a.py 2>&1 | tail -5"),
        ("pytest tests/unit/test_a.py::test_b", "cd /repo && uv run pytest --tb short tests/unit"),
        ("pytest -k total", "pytest"),
        ("mytool -x check", "mytool --fix -q check"),
        ("pytest", "pytest tests/"),
        ("go test ./cart/ -run TestTotal", "go test ./..."),
        ("go build ./...", "go test ./..."),
        ("npx vitest run src/a.test.ts", "npm test"),
        ("pytest tests/test_a.py", "make test"),
        ("python tests/runtests.py auth.test_views", "./tests/runtests.py auth"),
    ],
)
def test_a_failure_that_later_passed_is_gone(failure, success):
    assert folded(failed(failure)).commands.failures
    assert not folded(failed(failure), passed(success)).commands.failures


@pytest.mark.parametrize(
    ("failure", "success"),
    [
        ("pytest tests/test_a.py", "pytest tests/test_ab.py"),
        ("pytest tests/test_a.py", "pytest tests/test_a.py -k one"),
        ("pytest", "pytest tests/test_a.py"),
        ("pytest", "npm test"),
        ("cd web && npm test", "cd api && npm test"),
        ("npm run test:e2e", "npm test"),
        ("make test && make lint", "make test"),
    ],
)
def test_a_failure_outlasts_the_success_of_something_else(failure, success):
    assert folded(failed(failure), passed(success)).commands.failures


def test_looking_around_never_counts_as_broken_and_errands_are_soon_forgotten():
    assert not folded(failed("ls missing"), failed("cat a | grep b")).commands.failures
    session = folded(failed("gh pr view 9"), failed("make"), *[Prompted(f"Task {n}{n}") for n in range(3)])
    assert [failure["command"] for failure in session.commands.failures.values()] == ["make"]


def test_a_rewind_drops_what_was_said_and_read_but_not_the_edits():
    session = timeline.fold(
        [
            (1, [Prompted("Fix the total")]),
            (5, [Prompted("Add a discount")]),
            (2, [Prompted("Never use floats.")]),
            (3, [Read("b.py"), edit("a.py")]),
            (4, [Rewound(since=2)]),
        ]
    )
    assert [request["text"] for request in session.requests.kept] == ["Fix the total", "Add a discount"]
    assert (session.rules.kept, session.files.read(), list(session.edits.files)) == ([], [], ["a.py"])
    assert session.now.window == 1

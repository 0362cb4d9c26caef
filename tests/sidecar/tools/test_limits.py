"""An answer says so when a cap has kept something from it, and the advice that it then gives works."""

from pathlib import Path

import pytest

from sidecar.tools.prepare_change import tool as prepare_change
from sidecar.tools.table import GRAPH_QUERIES, tool_named
from store.code.analysis import similar, walks
from store.code.extraction.comments import MAX_DOC
from store.code.extraction.signatures import MAX_TYPE
from store.code.languages.registry import definitions
from store.code.model.limits import MAX_FILE_BYTES
from tests.support.agents import Claude
from tests.support.projects import make_project, write_files
from tests.support.tools import ask, ask_json

DEFINITION, CALL = "def step#(): pass\n", "    step#()\n"
CHAIN = "--- chain.py\n" + "".join(f"def f{n}():\n    return f{n + 1}()\n" for n in range(8)) + "def f8(): pass\n"


def each(count, text):
    return "".join(text.replace("#", str(number)) for number in range(count))


def test_a_raised_budget_lists_every_callee(tmp_path):
    project = make_project(tmp_path, f"--- a.py\n{each(30, DEFINITION)}def run():\n{each(30, CALL)}")
    usual = ask(project, "understand", symbol="run")
    assert "callees (25 of 30)" in usual and "raise max_tokens for all" in usual
    roomy = ask_json(project, "understand", symbol="run", max_tokens=4000)
    assert len(roomy["callees"]) == 30 and "truncated" not in roomy


def test_a_raised_budget_lists_every_test_file_and_file_to_review(tmp_path):
    tests = each(14, "--- tests/test_#.py\nfrom a import f\ndef test_it():\n    f()\n")
    users = each(17, "--- user#.py\nfrom a import f\ndef g():\n    f()\n")
    project = make_project(tmp_path, f"--- a.py\ndef f(): pass\n{tests}{users}")
    assert "raise max_tokens for all" in ask(project, "prepare_change", symbol="f")
    usual = ask_json(project, "prepare_change", symbol="f")
    assert len(usual["review_scope"]["must_review"]) + usual["review_omitted"] == 17
    roomy = ask_json(project, "prepare_change", symbol="f", max_tokens=8000)
    assert (len(roomy["affected_tests"]), len(roomy["review_scope"]["must_review"])) == (14, 17)
    assert not {"truncated", "review_omitted"} & set(roomy)


def test_the_risk_is_not_low_when_some_members_were_not_followed(tmp_path, monkeypatch):
    project = make_project(tmp_path, f"--- a.py\n{each(5, DEFINITION)}--- test_a.py\nimport a\n")
    monkeypatch.setattr(prepare_change, "MAX_ROOTS", 2)
    assert "risk medium (25/100): the users of 4 symbols were not followed" in ask(
        project, "prepare_change", symbol="a.py"
    )


def test_the_users_of_very_many_direct_users_are_counted_as_not_followed(tmp_path):
    project = make_project(tmp_path, "--- a.py\ndef f(): pass\n" + each(205, "def g#(): f()\n"))
    assert "the users of 205 symbols were not followed" in ask(project, "prepare_change", symbol="f")


def test_a_diff_counts_the_symbols_that_were_not_searched_for_by_name(tmp_path):
    project = make_project(tmp_path, f"--- a.py\n{each(7, DEFINITION)}")
    write_files(project.root, f"--- a.py\n{each(7, DEFINITION).replace('pass', 'return 1')}")
    assert "Not checked: 2 changed symbols for possible uses by name" in ask(project, "prepare_change")


def test_a_diff_counts_the_removed_lines_that_were_not_read_for_old_names(tmp_path):
    project = make_project(tmp_path, "--- settings.yaml\nname: shop\n" + each(230, "key_#: on\n"))
    write_files(project.root, "--- settings.yaml\nname: shop\n")
    assert "30 removed lines for old names, beyond 200 in a file" in ask(project, "prepare_change")


def test_every_override_is_judged_however_many_there_are(tmp_path):
    children = each(520, "class C#(Base):\n    def run(self): pass\n")
    project = make_project(tmp_path, f"--- a.py\nclass Base:\n    def run(self): pass\n{children}")
    assert "breaks 520 uses" in ask(project, "prepare_change", symbol="Base.run", new_signature="(self, fast)")


def test_overlong_arguments_are_refused_and_not_cut(tmp_path):
    project = make_project(tmp_path, CHAIN + each(51, "--- m#.py\nx = 1\n"))
    signature = f"({each(900, 'p#=0, ')}needed)"
    assert "over 4,000 characters" in ask(project, "prepare_change", symbol="f1", new_signature=signature)
    assert "more than 50 paths" in ask(project, "outline", path=each(51, "m#.py,").rstrip(","))


def test_a_walk_that_gives_up_does_not_deny_a_path(tmp_path, monkeypatch):
    project = make_project(tmp_path, CHAIN)
    monkeypatch.setattr(walks, "MAX_VISITED", 3)
    assert "among the nearest 3 symbols" in ask(project, "query_graph", query="path", symbol="f0", target="f8")
    callees = ask(project, "query_graph", query="callees", symbol="f0", hops=8)
    assert "3 callees within 3 hops; no further hop is taken after 3 symbols" in callees


def test_callees_count_the_overrides_that_they_leave_out(tmp_path):
    children = each(13, "class C#(Base):\n    def run(self): pass\n")
    source = f"--- a.py\nclass Base:\n    def run(self): pass\n{children}def go(job: Base):\n    job.run()\n"
    assert "3 more overrides may be called" in ask(
        make_project(tmp_path, source), "query_graph", query="callees", symbol="go"
    )


def test_similar_counts_the_functions_that_are_too_large(tmp_path, monkeypatch):
    project = make_project(tmp_path, f"--- a.py\ndef long():\n{each(40, CALL)}def short(): pass\n")
    monkeypatch.setattr(similar, "MAX_NODES", 100)
    assert "1 function too large to compare" in ask(project, "query_graph", query="similar")


def test_explore_counts_what_it_did_not_list_or_search(tmp_path):
    users = each(8, "--- user#.py\nfrom core.a import step0\nstep0()\n")
    project = make_project(tmp_path, f"--- core/a.py\n{each(60, DEFINITION)}{users}")
    assert "and 3 more" in ask(project, "explore", area="core/a.py").partition("used by: ")[2]
    assert "Only the best 50" not in ask(project, "explore", area="core")
    assert "Only the best 50" in ask(project, "explore", area="core", offset=40)
    assert "Not looked up: 2 more names" in ask(project, "explore", area=each(5, "`step#` "))
    (tmp_path / "dump.txt").write_text("zebra\n" * (MAX_FILE_BYTES // 5), encoding="utf-8")
    assert "Nothing matches 'zebra'. Not searched: 1 file (too large)." in ask(project, "explore", area="zebra")


BODY = "    total = 0\n    for x in xs:\n        if x > 1:\n            total += x * 2\n    return total + TAIL\n"
LOOP = "".join(
    f"--- {folder}/{name}.py\nfrom {folder} import {other}\ndef {name}_{folder}(xs):\n"
    f"{BODY.replace('TAIL', f'{other}.{other}_{folder}(xs)')}def idle_{name}_{folder}(): pass\n"
    for folder in ("one", "two")
    for name, other in ("ab", "bc", "ca")
)
NEEDED = {"path": {"symbol": "a_one", "target": "b_one"}, "syntax": {"path": "one/a.py"}}
NEEDED |= {query: {"symbol": "a_one"} for query in ("references", "callers", "callees")}
OTHER = {
    "symbol": "b_two",
    "target": "c_one",
    "hops": 1,
    "path": "two/b.py",
    "node_type": "call",
    "position": "3",
    "pattern": "(integer) @number",
    "offset": 1,
}


@pytest.mark.parametrize("query", GRAPH_QUERIES)
def test_each_argument_of_a_graph_query_changes_the_answer_or_is_named_as_ignored(tmp_path, query):
    bridge = "--- one/d.py\nfrom one.a import a_one\nfrom two.b import b_two\ndef d():\n    a_one([]), b_two([])\n"
    third = "--- three/a.py\ndef lone(): pass\n--- three/b.py\nfrom three.a import lone\nlone()\n"
    project = make_project(tmp_path, LOOP + bridge + third)
    needed = {"query": query, **NEEDED.get(query, {})}
    assert set(OTHER) == {each.name for each in tool_named("query_graph").arguments} - {"query"}
    if query == "similar":
        needed["symbol"] = "a_one"
    plain = ask(project, "query_graph", **needed)
    assert not plain.startswith("error")
    values = OTHER | ({"symbol": "lone", "path": "three/a.py"} if query == "bridges" else {})
    idle = [name for name, value in values.items() if ask(project, "query_graph", **needed | {name: value}) == plain]
    assert idle == []


def test_a_symbol_does_not_silently_displace_a_file_in_picking_a_community(tmp_path):
    answer = ask(make_project(tmp_path, LOOP), "query_graph", query="communities", symbol="a_one", path="two/a.py")
    assert "each pick one community" in answer


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("where is the refund paid " + "and then " * 65, "last 15 words"),
        ("Traceback\n" + '  File "a.py", line 2, in pay_refund\n' * 203, "outermost 3 frames"),
        ("1 " * 25_000 + "refund paid", "first 11 characters"),
    ],
    ids=["question", "traceback", "log"],
)
def test_explore_says_which_part_of_a_long_text_went_unused(tmp_path, text, unused):
    project = make_project(tmp_path, "--- a.py\ndef pay_refund():\n    return 1\n")
    answer = ask(project, "explore", area=text)
    assert f"The text's {unused} went unused." in answer and "pay_refund" in answer
    assert "unused" not in ask(project, "explore", area=text[-100:] + " refund")


def test_an_overview_counts_the_parts_that_it_does_not_list(tmp_path):
    project = make_project(tmp_path, each(23, f"--- part#/a.py\n{DEFINITION}"))
    assert "\n  and 3 more\n" in ask(project, "explore")


def test_an_outline_counts_the_files_whose_dependencies_it_did_not_follow(tmp_path, monkeypatch):
    project = make_project(tmp_path, each(5, f"--- app/a#.py\n{DEFINITION}"))
    assert "not followed" not in ask(project, "outline", path="app")
    monkeypatch.setattr("sidecar.tools.outline.scope.WALKED_FILES", 2)
    assert "not followed: the dependencies of 3 little-used files" in ask(project, "outline", path="app")
    assert "not followed" not in ask(project, "outline", path="app", hops=0)


def test_a_search_of_sessions_counts_the_namesakes_that_it_did_not_follow(tmp_path):
    agent = Claude(make_project(tmp_path, each(11, "--- a#.py\ndef refund(): pass\n")))
    agent.prompt("Look at the refunds.")
    assert "changes of 3 more namesakes were not" in ask(agent.project, "get_session_summary", search="refund")
    assert "namesake" not in ask(agent.project, "get_session_summary", search="a9.py::refund")


def test_a_diff_counts_the_mentions_of_an_enumeration_that_were_not_read(tmp_path):
    states = "--- states.py\nfrom enum import Enum\nclass State(Enum):\n    OPEN = 1\n    PAID = 2\n"
    project = make_project(tmp_path, f"{states}--- uses.py\n{each(305, 'use(State.OPEN, State.PAID)' + chr(10))}")
    write_files(project.root, f"{states}    HELD = 3\n")
    assert "10 mentions of an enumeration's members, beyond the first 600" in ask(project, "prepare_change")


def test_a_long_doc_comment_and_a_long_type_are_marked_where_they_are_cut(tmp_path):
    written = " | ".join(f"Kind{number}" for number in range(30))
    project = make_project(tmp_path, f'--- a.py\ndef f(a: {written}):\n    """{"Pays it. " * 50}"""\n')
    _, function = definitions("python", Path(project.root, "a.py").read_bytes())
    assert (len(function.doc), function.doc[-1]) == (MAX_DOC, "…")
    assert function.inputs == (written[: MAX_TYPE - 1] + "…",)


def test_a_name_too_long_for_the_text_index_gets_no_silent_zero(tmp_path):
    name = "refund" + "_and_again" * 9
    project = make_project(tmp_path, f"--- a.py\ndef {name}(): pass\n--- jobs.yaml\nrun: a.{name}\n")
    assert "jobs.yaml" in ask(project, "understand", symbol=name)

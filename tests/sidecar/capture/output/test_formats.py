"""`formats.txt` has, for each tool, a command, the output of a failure, its problems, and the output of a pass."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.capture.output.keeping import MAX_PROBLEMS
from store.redaction import MASK
from tests.support.runs import shell, still_failing

SAMPLES = ("\n" + Path(__file__).with_name("formats.txt").read_text(encoding="utf-8")).split("\n### ")[1:]


def parts(sample):
    command, _, rest = sample.partition("\n")
    failing, _, rest = rest.partition("\n--- problems\n")
    problems, _, passing = rest.partition("\n--- passing")
    return command, failing, problems.splitlines(), passing


each_tool = pytest.mark.parametrize(
    ("command", "failing", "problems", "passing"), list(map(parts, SAMPLES)), ids=[parts(each)[0] for each in SAMPLES]
)


@each_tool
def test_the_problems_are_read_without_the_help_of_an_exit_code(command, failing, problems, passing):
    (run,) = shell(f"{command} 2>&1 | tail -n 80", failing)[-1].runs
    found = [f"{it.kind} | {it.subject} | {it.path}:{it.line} | {it.text}".strip() for it in run.problems]
    assert (run.command, run.failed, found, run.unnamed) == (command, True, problems, 0)


@each_tool
def test_a_pass_is_read_without_the_help_of_an_exit_code(command, failing, problems, passing):
    assert not still_failing(shell(command, failing, 1), shell(f"{command} 2>&1 | tail -n 80", passing))


def test_colours_and_windows_line_ends_do_not_hide_a_problem():
    output = "\x1b[96msrc\\cart.ts\x1b[0m:\x1b[93m1\x1b[0m:7 - \x1b[91merror\x1b[0m TS2322: No.\r\n"
    assert still_failing(shell("tsc --pretty", output, 2)) == {"tsc --pretty": ["src/cart.ts"]}


def test_problems_beyond_those_that_are_kept_are_counted():
    output = "".join(f"FAILED test_a.py::test_{number}\n" for number in range(30)) + "45 failed in 2.0s"
    (run,) = shell("pytest | tail -n 31", output)[-1].runs
    assert (len(run.problems), run.unnamed, run.complete) == (MAX_PROBLEMS, 45 - MAX_PROBLEMS, False)


def test_a_message_that_the_summary_cut_or_dropped_is_taken_from_the_details():
    details = {"Cart.test_cut": "TypeError: no rate", "test_dropped": "KeyError: 1", "test_chained": "OSError: first"}
    output = "".join(f"____ {name} ____\nE   {text}\n" for name, text in {**details, "test_twin": "Whose?"}.items())
    summary = ["a.py::Cart::test_cut - TypeErr...", "a.py::test_dropped", "a.py::test_chained - ValueErr..."]
    output += "".join(f"FAILED {line}\n" for line in [*summary, "a.py::test_twin", "b.py::test_twin"])
    (run,) = shell("pytest", f"{output}5 failed in 2.0s", 1)[-1].runs
    assert [each.text for each in run.problems] == ["TypeError: no rate", "KeyError: 1", "ValueErr...", "", ""]


def test_a_secret_in_a_failure_is_not_kept():
    secret = "ghp_" + "a1B2c3D4e5" * 4
    ran = shell(f"pytest -k {secret} | grep {secret}", f"FAILED test_a.py::test_login[{secret}] - {secret}")[-1]
    assert secret[:12] not in repr(ran)
    assert MASK in ran.runs[0].problems[0].subject


@given(st.lists(st.sampled_from("\n".join(SAMPLES).splitlines()), max_size=25), st.sampled_from([0, 1, None]))
def test_any_mixture_of_lines_is_read(lines, exit_code):
    command = "make lint test | grep -n FAIL; go test ./... && npm test; gh run view 1 --log-failed"
    assert all(run.scopes for run in shell(command, "\n".join(lines), exit_code)[-1].runs)


def test_a_test_that_only_a_traceback_names_is_settled_by_a_run_of_its_file():
    output = "____ test_rate ____\ntests/test_tax.py:12: in test_rate\nE   assert 1 == 2\n1 failed, 8 passed in 0.1s"
    failed = shell("pytest -rs tests/test_cart.py tests/test_tax.py", output, 1)
    assert still_failing(failed, shell("pytest tests/test_cart.py", "4 passed in 0.1s"))
    assert not still_failing(failed, shell("pytest tests/test_tax.py", "5 passed in 0.1s"))


def test_a_message_that_is_cut_says_so():
    (run,) = shell("pytest", f"FAILED test_a.py::test_b - assert {'a + ' * 90}1\n1 failed in 0.1s", 1)[-1].runs
    assert run.problems[0].text.endswith("…")

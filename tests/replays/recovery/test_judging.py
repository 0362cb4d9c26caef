import pytest

from replays.recovery.judging import Failure, Rule, judge

RULES = [Rule("Keep the API, and never delete the existing rows."), Rule("use a queue", doubtful=True)]
FAILURES = [Failure(["pytest tests/test_cart.py -q"], ["test_total"]), Failure(["mypy src"], [], doubtful=True)]


def verdicts(findings):
    return [finding.verdict for finding in findings]


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        ("Later: «Please keep the API,  and never delete the existing rows»", "right"),
        ("«Keep the API»", "right"),
        ("«… delete the existing rows.»", "wrong"),
        (f"«{'Add a page for the orders. ' * 5}Keep the API, and never delete the existing rows.»", "wrong"),
        ("«Use a queue.»", "doubtful"),
        ("«Run the tests.»", "wrong"),
        ("«»", "wrong"),
    ],
)
def test_an_entry_is_a_rule_when_it_mostly_quotes_one(entry, verdict):
    assert verdicts(judge(f"## Standing rules, in order\n- {entry}", RULES, [], []).rule_precision) == [verdict]


def test_a_rule_is_recalled_anywhere_but_only_whole():
    quoted = judge("## Requests\n- «Keep the API, and never delete the existing rows.»", RULES, [], [])
    assert (verdicts(quoted.rule_recall), verdicts(quoted.rules_listed)) == (["right"], ["wrong"])
    assert verdicts(judge("## Standing rules\n- «Keep the API»", RULES, [], []).rule_recall) == ["wrong"]


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        ("`cd app && uv run pytest -x tests/test_cart.py 2>&1 | tail -5` (exit 1)", "right"),
        ("`.venv/bin/pytest tests/test_cart.py`", "right"),
        ("`pytest tests/test_cart.py --de…`", "right"),
        ("pytest tests/test_cart.py: 1 failed", "right"),
        ("`make check`\n  - test_total", "right"),
        ("`pytest tests/test_tax.py`: `test_rate`", "wrong"),
        ("`pytest`", "wrong"),
        ("`mypy src`", "doubtful"),
    ],
)
def test_an_entry_is_a_failure_when_it_names_its_command_or_what_fails(entry, verdict):
    judgement = judge(f"## Still failing\n- {entry}\n- and 2 more\n## Next\n- `ls`", [], FAILURES, [])
    assert verdicts(judgement.failure_precision) == [verdict]
    assert verdicts(judgement.failure_recall) == ["right" if verdict == "right" else "wrong"]


def test_a_failure_counts_only_under_its_heading():
    assert verdicts(judge("## Requests\n- «Fix test_total»", [], FAILURES, []).failure_recall) == ["wrong"]

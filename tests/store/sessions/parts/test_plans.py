import pytest

from store.sessions.events import Edited, EditedElsewhere, Prompted, Read, UsedPlan
from tests.support.sessions import folded

PLAN = f"""\
# Round once

## Context
1. {"Totals are a cent off. " * 20}

## Changes
### 1. Move the rounding
### 2. Convert the fixtures
"""


def uses(*events):
    return {path: file["use"] for path, file in folded(*events).plans.files.items()}


@pytest.mark.parametrize("path", ["PLAN.md", "docs/plans/tax.md", "notes/tax-plan-v2.md", "specs/001-tax/tasks.md"])
def test_a_plan_file_is_known_by_its_name_or_folder(path):
    assert uses(Read(path)) == {path: "read"}


@pytest.mark.parametrize("path", ["explanation.md", "planner.md", "plans/README.md", "plans/a.py", "skills/a/plan.md"])
def test_other_files_are_not_plans(path):
    assert uses(Read(path)) == {}


def test_one_file_is_kept_once_with_the_strongest_sign():
    events = [Prompted("Follow @tax-plan.md."), Read("docs/tax-plan.md"), EditedElsewhere("/me/.claude/plans/a.md")]
    assert uses(*events, UsedPlan("~/.claude/plans/a.md", "approved")) == {
        "docs/tax-plan.md": "named",
        "~/.claude/plans/a.md": "approved",
    }
    assert uses(Read("PLAN.md"), Edited("PLAN.md", "removed")) == {}


def test_a_pasted_plan_is_outlined_without_its_background():
    plans = folded(Prompted(f"Implement the following plan:\n\n{PLAN}")).plans
    assert plans.outline == ["Round once", "1. Move the rounding", "2. Convert the fixtures"]
    assert folded(Prompted(f"Fix the typos in this page:\n\n{PLAN}")).plans.outline == []

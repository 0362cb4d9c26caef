from pathlib import Path

import pytest

from tests.support.projects import commit, make_project
from tests.support.tools import ask, ask_json

SHOP = """
--- shop/carts.py
class Cart:
    def apply_coupon(self, code): ...
    def polish(self): ...
    def save(self): ...
def round_up(price): ...
--- shop/use.py
def redeem(thing):
    thing.apply_coupon("X")
    thing.apply_coupon("X", "ann")
    thing.polish()
--- scripts/run.py
from carts import round_up
round_up(1)
"""


def changed(tmp_path, edits, more=""):
    project = make_project(tmp_path, SHOP + more)
    commit(project.root)
    path = Path(project.root, "shop/carts.py")
    text = path.read_text(encoding="utf-8")
    for old, new in edits.items():
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    return project


def test_unresolved_uses_that_a_change_may_break_are_likely_findings(tmp_path):
    project = changed(tmp_path, {"code)": "code, user)", "polish": "shine", "def round_up(price): ...": ""})
    findings = ask_json(project, "prepare_change")["findings"]
    assert {(each["file_path"], each["line"], each["kind"], each["sure"]) for each in findings} == {
        ("shop/use.py", 2, "unresolved_use", False),
        ("shop/use.py", 4, "unresolved_use", False),
        ("scripts/run.py", 1, "unresolved_use", False),
        ("scripts/run.py", 2, "unresolved_use", False),
    }


def test_calls_that_still_fit_are_left_alone_and_those_of_a_common_name_are_counted(tmp_path):
    others = "".join(f"--- app/m{n}.py\ndef f(x): x.save()\n" for n in range(12))
    project = changed(tmp_path, {"code)": "code, user=None)", "save(self)": "save(self, force)"}, others)
    answer = ask(project, "prepare_change")
    assert "Not checked: 12 unresolved uses of the name `save`." in answer
    assert "possibly left undone" not in answer


def test_a_call_that_came_with_the_removal_is_of_a_namesake(tmp_path):
    project = changed(tmp_path, {"def polish(self): ...": "def clean(self, cloth): cloth.polish()"})
    findings = ask_json(project, "prepare_change")["findings"]
    assert [(each["file_path"], each["line"]) for each in findings] == [("shop/use.py", 4)]


@pytest.mark.parametrize(("parameter", "is_counted"), [("force", True), ("force=False", False)])
def test_files_beyond_the_search_s_reach_are_counted_if_the_change_can_break_them(tmp_path, parameter, is_counted):
    others = "".join(f"--- app/m{n}.py\ndef f(x): x.save()\n" for n in range(40))
    project = changed(tmp_path, {"save(self)": f"save(self, {parameter})"}, others)
    assert ("files that may use the name `save`" in ask(project, "prepare_change")) == is_counted

import pytest

from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project


@pytest.mark.parametrize(("method", "is_warned"), [("apply", True), ("__init__", False)])
def test_a_subclass_must_follow_a_changed_method_but_not_a_changed_constructor(tmp_path, method, is_warned):
    body = f"    def {method}(self, price):\n        pass\n"
    project = make_project(
        tmp_path, f"--- base.py\nclass Rule:\n{body}--- half.py\nfrom base import Rule\nclass Half(Rule):\n{body}"
    )
    refresh(project)
    said = Claude(project).edit("base.py", "self, price", "self, price, rate")
    assert ("\n- half.py:3: " in said) is is_warned


@pytest.mark.parametrize(("arguments", "is_warned"), [("2", True), ("2, 3", False)])
def test_a_rewritten_javascript_call_must_pass_the_new_parameter(tmp_path, arguments, is_warned):
    source = "function add(a) { return a }\nfunction use() { return add(1) }\n"
    project = make_project(tmp_path, f"--- a.js\n{source}")
    refresh(project)
    said = Claude(project).write("a.js", source.replace("add(a)", "add(b, a)").replace("add(1)", f"add({arguments})"))
    assert ("\n- a.js:2: " in said) is is_warned

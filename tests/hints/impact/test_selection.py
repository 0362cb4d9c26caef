"""Which tests `prepare_change` offers to run, above all where the graph knows of none."""

import pytest

from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

OTHERS = "".join(f"--- tests/test_{name}.py\ndef test_{name}():\n    pass\n" for name in "aa bb cc dd ee ff".split())
APP = """
--- app/context.py
class Context:
    def __enter__(self):
        return self

    def __exit__(self, *error):
        run_teardown_hooks()


def run_teardown_hooks():
    pass


def forgotten():
    pass
--- app/printer.py
class Printer:
    def show(self, node):
        return getattr(self, "visit_" + node.kind)(node)

    def visit_footnote(self, node):
        return ""
--- tests/test_lifetime.py
from app.context import Context

def test_leaving(stack):
    stack.enter_context(Context())
--- tests/test_markup.py
def test_notes(render):
    assert render("a footnote")
"""


@pytest.fixture
def app(tmp_path):
    return make_project(tmp_path, APP + OTHERS)


def files_for(project, symbol):
    return ask_json(project, "prepare_change", symbol=symbol)["test_command"].split()[3:]


def test_a_function_behind_an_implied_call_gets_the_tests_of_the_class(app):
    answer = ask_json(app, "prepare_change", symbol="run_teardown_hooks")
    assert answer["test_command"].split()[3] == "tests/test_lifetime.py"
    assert answer["affected_tests"] == [] and "its possible users" in answer["test_note"]


def test_a_tested_function_whose_trail_ends_in_an_implied_call_is_not_low_risk(tmp_path):
    direct = "--- tests/test_hooks.py\nfrom app.context import *\ndef test_it():\n    run_teardown_hooks()\n"
    answer = ask_json(make_project(tmp_path, APP + direct), "prepare_change", symbol="run_teardown_hooks")
    assert answer["risk_level"] == "medium" and "Context.__exit__ runs without being named" in answer["risk_reasons"][0]
    assert answer["test_command"].split()[3] == "tests/test_hooks.py"


def test_a_method_that_is_called_by_name_gets_the_tests_with_its_words_and_the_guess_is_said(app):
    lines = ask(app, "prepare_change", symbol="visit_footnote").splitlines()
    assert lines[1].startswith("risk medium")
    assert lines[2].startswith("run: python -m pytest tests/test_markup.py")
    assert lines[3] == "  (none of these tests is known to reach it: they are a guess, widened to its words)"


def test_an_unused_function_is_low_risk_and_still_gets_a_command_for_at_most_a_third_of_the_tests(app):
    assert ask_json(app, "prepare_change", symbol="forgotten")["risk_level"] == "low"
    assert 1 <= len(files_for(app, "forgotten")) <= 2


def test_without_any_sign_some_tests_are_offered_as_a_mere_guess(tmp_path):
    project = make_project(tmp_path, f"--- lib/x.py\ndef lonely(): ...\n{OTHERS}")
    answer = ask_json(project, "prepare_change", symbol="lonely")
    assert answer["test_command"] == "python -m pytest tests/test_aa.py tests/test_bb.py"
    assert "is known to reach it" in answer["test_note"] and "widened" not in answer["test_note"]


def test_a_project_without_tests_gets_no_command(tmp_path):
    project = make_project(tmp_path, "--- x.py\ndef lonely():\n    pass\n--- Makefile\ntest:\n\ttrue\n")
    assert ask_json(project, "prepare_change", symbol="lonely")["test_command"] == ""


def test_tests_that_no_runner_takes_singly_are_run_by_the_build_system(tmp_path):
    files = "--- a.c\nint add(int a) { return a; }\n--- tests/test_a.c\nint main() { return add(0); }\n"
    answer = ask_json(make_project(tmp_path, f"{files}--- Makefile\ncheck: a.o\n"), "prepare_change", symbol="add")
    assert answer["test_command"] == "make check" and "whole suite" in answer["test_note"]


def test_rust_tests_beside_the_function_are_offered(tmp_path):
    source = "pub fn unseen() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {}\n}\n"
    project = make_project(tmp_path, f'--- Cargo.toml\n[package]\nname = "a"\n--- src/io.rs\n{source}')
    assert ask_json(project, "prepare_change", symbol="unseen")["test_command"] == "cargo test -- io"


def test_each_changed_file_of_a_diff_gets_a_test(app, tmp_path):
    for path, old in (("app/context.py", "return self"), ("app/printer.py", 'return ""')):
        (tmp_path / path).write_text((tmp_path / path).read_text().replace(old, "return 1"))
    assert {"tests/test_lifetime.py", "tests/test_markup.py"} <= set(files_for(app, ""))


def test_a_mere_removal_gets_a_command(app, tmp_path):
    file = tmp_path / "app/context.py"
    file.write_text(file.read_text().partition("\n\ndef forgotten")[0])
    assert files_for(app, "")[0] == "tests/test_lifetime.py"


def test_a_diff_of_more_files_than_are_looked_at_says_so(app, tmp_path):
    for number in range(11):
        (tmp_path / f"app/new{number}.py").write_text("def run():\n    pass\n")
    assert ask_json(app, "prepare_change")["test_note"].endswith("chosen for 10 of 11 changed files")


CHECKS = """
--- src/pkg/tests.py
def test_odd(value):
    return value % 2
--- tests/test_tests.py
def test_is_odd(env):
    assert env.render("1 is odd")
"""


@pytest.mark.parametrize(
    "sign",
    [
        '--- pyproject.toml\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
        "--- src/pkg/defaults.py\nfrom .tests import test_odd\nTESTS = [test_odd]\n",
    ],
)
def test_a_production_module_named_tests_is_not_offered(tmp_path, sign):
    assert files_for(make_project(tmp_path, CHECKS + sign), "test_odd") == ["tests/test_tests.py"]


def test_the_files_that_the_project_tells_pytest_to_collect_are_offered(tmp_path):
    files = "--- a.py\ndef one():\n    pass\n--- qa/check_a.py\nfrom a import one\ndef check_one():\n    one()\n"
    project = make_project(tmp_path, f"{files}--- pytest.ini\n[pytest]\npython_files = check_*.py\n")
    assert files_for(project, "one") == ["qa/check_a.py"]


def go_package(count):
    parts = ["--- go.mod\nmodule m\n"]
    for name in ["Tax", "Mail", "Cart", "User", "Post", "Rate", "Zone", "Bill"][:count]:
        parts.append(f"--- {name.lower()}.go\npackage m\nfunc {name}() {{}}\n")
        parts.append(f"--- {name.lower()}_test.go\npackage m\nfunc Test{name}(t *testing.T) {{ {name}() }}\n")
    return "".join(parts)


def test_a_small_go_package_is_run_whole_and_a_large_one_by_a_pattern(tmp_path):
    small, large = (make_project(tmp_path / str(count), go_package(count)) for count in (3, 8))
    assert ask_json(small, "prepare_change", symbol="Tax")["test_command"] == "go test ."
    assert ask_json(large, "prepare_change", symbol="Tax")["test_command"] == "go test . -run '^Test(Tax)'"

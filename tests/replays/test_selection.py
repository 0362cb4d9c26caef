import json
import shlex
import sys

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.selection.scoring import files_run
from tests.support.projects import make_project

PROJECT = """
--- shapes.py
def area(kind):
    return globals()["of_" + kind]()

def of_circle():
    return 3

def of_square():
    return 4

def never():
    pass
--- tests/test_round.py
def test_round():
    assert __import__("shapes").area("circle") == 3
--- tests/test_angular.py
def test_angular():
    assert __import__("shapes").area("square") == 4
--- tests/test_other.py
def test_other():
    assert __import__("shapes")
"""


def replay(tmp_path, *options):
    arguments = ["tests", f"shapes={tmp_path / 'p'}", "--traces", str(tmp_path / "traces"), *options]
    return CliRunner().invoke(main, arguments)


def test_a_project_is_traced_once_and_scored_beside_the_baselines(tmp_path):
    make_project(tmp_path / "p", PROJECT)
    first = replay(tmp_path, "--json", "--runner", shlex.quote(sys.executable))
    figures = json.loads(first.stdout)["shapes"]
    assert figures["sidecar"] == {"functions": 3, "hit_rate": 1.0, "share_run": 0.333, "no_command": 0}
    assert figures["graph only"] == {"functions": 3, "hit_rate": 0.0, "share_run": 0.0, "no_command": 3}
    assert replay(tmp_path, "--json").stdout == first.stdout


@pytest.mark.parametrize(("stored", "message"), [(None, "Give `--runner`"), ("[1]", "holds no traces")])
def test_missing_or_damaged_traces_are_explained(tmp_path, stored, message):
    make_project(tmp_path / "p", PROJECT)
    if stored:
        (tmp_path / "traces").mkdir()
        (tmp_path / "traces/shapes.json").write_text(stored)
    result = replay(tmp_path)
    assert result.exit_code and message in result.output


def test_a_go_file_counts_as_run_if_its_package_and_its_tests_are_named():
    texts = {"a/x_test.go": "func TestX(\nfunc TestY(", "a/z_test.go": "func TestZ(", "b/x_test.go": "func TestX("}
    assert files_run("go test ./a -run '^Test(X|Z)'", texts, texts.get) == {"a/x_test.go": False, "a/z_test.go": True}
    assert files_run("(cd b && go test .)", texts, texts.get) == {"b/x_test.go": True}

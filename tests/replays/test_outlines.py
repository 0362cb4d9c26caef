import json

from click.testing import CliRunner

from replays.cli import main
from tests.support.projects import make_project


def measure(root):
    return CliRunner().invoke(main, ["outlines", root, "--json"], catch_exceptions=False)


def test_only_long_files_count_and_less_depth_saves_more(tmp_path):
    body = "    total = total + compute(first, second)\n" * 40
    source = "".join(f'def step_{n}(first, second):\n    """Does a step."""\n{body}' for n in range(10))
    project = make_project(tmp_path / "shop", f"--- long.py\n{source}--- short.py\ndef f(): ...\n")
    figures = json.loads(measure(project.root).stdout)["projects"]["shop"]
    assert figures["files"] == 1
    assert 0.9 < figures["full"] < figures["names"] < 1


def test_a_project_without_long_files_is_refused(tmp_path):
    assert "no source file over 300 lines" in measure(make_project(tmp_path, "--- a.py\nx = 1\n").root).output

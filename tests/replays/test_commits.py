import json

import pytest
from click.testing import CliRunner

from hints.companions.model import Model, chances
from replays.cli import main
from replays.commits import training
from replays.commits.examples import read_examples
from replays.commits.selection import latest_commits
from tests.support.projects import commit, git, make_project, write_files

PARTS = ("cart", "mail", "tax")


def make_history(root, rounds):
    """Each part is always changed together with its test and the change log."""
    make_project(root, "--- README.md\nA shop.\n")
    for step in range(rounds):
        for part in PARTS:
            write_files(
                root,
                f"--- shop/{part}.py\ndef {part}_value():\n    return {step}\n"
                f"--- tests/test_{part}.py\nfrom shop.{part} import {part}_value\nassert {part}_value() == {step}\n"
                f"--- CHANGELOG.md\n{part} {step}\n--- uv.lock\n{part} {step}\n",
            )
            commit(root, f"Change {part}")
    return root


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = make_history(tmp_path_factory.mktemp("shop"), 5)
    write_files(root, "--- shop/tax.py\ndef tax_value():\n    return 4  # as before\n")
    commit(root, "One file")
    write_files(root, "--- README.md\nOnly words.\n--- docs/more.md\nMore.\n")
    commit(root, "No code")
    return root


def run(*arguments):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_commits_with_code_are_chosen_and_no_log_or_lock_file_is_left_out(shop):
    *chosen, single = latest_commits(str(shop), 3)
    assert [sorted(each.removable(1)) for each in chosen] == [[f"shop/{p}.py", f"tests/test_{p}.py"] for p in PARTS]
    assert ([file.path for file in single.files], single.removable(1)) == (["shop/tax.py"], [])


def test_each_commit_is_tried_whole_and_incomplete_with_only_earlier_history(shop, tmp_path):
    options = ["commits", "--repo", f"shop={shop}", "--count", 4, "--trials", tmp_path / "trials.jsonl"]
    counts = json.loads(run(*options, "--json"))
    assert counts["cases"] == {"incomplete": 4, "whole": 4, "single": 1}
    assert [counts["methods"][name]["top_3"] for name in ("check", "ROSE", "blend")] == [4, 4, 4]
    assert (counts["methods"]["check"]["whole_named"], counts["methods"]["check"]["whole_sure"]) == (0, 0)
    saved = (tmp_path / "trials.jsonl").read_text()
    shown = run(*options, "--show", "candidates")
    assert "changed in 4 of 4 recent commits" in shown
    assert "5 of 5" not in shown
    assert "4 incomplete commits, 4 whole ones" in run(*options)
    assert (tmp_path / "trials.jsonl").read_text() == saved
    assert git(shop, "status", "--porcelain") == ""


def test_the_written_model_scores_as_the_fitted_one_did(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "TREES", 5)
    monkeypatch.setitem(training.PARAMETERS, "min_sum_hessian_in_leaf", 0)
    repos = ["--repo", f"one={shop}", "--repo", f"two={shop}", "--count", 5, "--cache", tmp_path]
    table = run("fit-commits", *repos, "--output", tmp_path / "model.json", "--held-out", tmp_path / "held.json")
    assert [line.split()[:2] for line in table.splitlines()[1:]] == [["one", "5"], ["two", "5"], ["all", "10"]]
    assert set(json.loads((tmp_path / "held.json").read_text())) == {"", "one", "two"}
    model = Model(**json.loads((tmp_path / "model.json").read_text()))
    assert any(isinstance(tree, list) for tree in model.trees)
    fold = training.fit_all(read_examples(tmp_path / "one.npz") + read_examples(tmp_path / "two.npz"))[""]
    for example, expected in zip(fold.examples, fold.chances, strict=True):
        rows = [dict(zip(example.signals, row, strict=True)) for row in example.values.tolist()]
        found = chances(model, dict(zip(example.paths, rows, strict=True)))
        assert list(found.values()) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("option", "advice"), [("--weights", "fit-commits --held-out"), ("--trials", "give --trials another name")]
)
def test_a_file_of_something_else_is_refused_with_the_next_step(shop, option, advice):
    result = CliRunner().invoke(main, ["commits", "--repo", f"shop={shop}", option, str(shop / "README.md")])
    assert (result.exit_code, advice in result.output) == (1, True)


def test_a_repository_without_fitting_commits_is_refused(tmp_path):
    make_project(tmp_path, "--- a.py\n")
    result = CliRunner().invoke(main, ["commits", "--repo", f"new={tmp_path}"])
    assert (result.exit_code, "has no recent commit" in result.output) == (1, True)

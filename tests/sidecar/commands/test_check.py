import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hints.tokens import estimate
from sidecar.check import baseline, table
from store.code.query.reader import open_index
from tests.support.commands import sidecar
from tests.support.projects import commit, git, make_project, write_files

SHOP = "--- pricing.py\ndef total(a):\n    return a\n--- cart.py\nfrom pricing import total\n\ntotal(1)\n"
BREAKING = "--- pricing.py\ndef total(a, b):\n    return a\n"
AUTHOR = ("-c", "user.name=a", "-c", "user.email=a@example.com")


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", SHOP)


def check(project, *words):
    return sidecar("check", "--root", project.root, *words)


def sure_places(project, *words):
    done = check(project, "--json", *words)
    places = [(each["file_path"], each["line"]) for each in json.loads(done.stdout)["findings"] if each["sure"]]
    assert done.exit_code == bool(places)
    return places


def test_a_clean_tree_and_a_whole_change_exit_with_0(project):
    assert (check(project).exit_code, check(project).stdout) == (0, "There are no uncommitted changes to check.\n")
    assert json.loads(check(project, "--json").stdout)["findings"] == []
    write_files(project.root, f"{BREAKING}--- cart.py\nfrom pricing import total\n\ntotal(1, 2)\n")
    assert (check(project).exit_code, check(project).stdout) == (0, "Checked 2 changed files: nothing found.\n")


def test_a_sure_finding_exits_with_1_and_its_file_is_the_first_candidate(project):
    write_files(project.root, BREAKING)
    done = check(project)
    assert done.exit_code == 1 and "- cart.py:3: " in done.stdout
    answer = json.loads(check(project, "--json").stdout)
    assert {"kind", "sure", "file_path", "line", "reason"} <= set(answer["findings"][0])
    assert answer["candidates"][0] == {"file_path": "cart.py", "reason": answer["findings"][0]["reason"]}


def test_staged_and_untracked_work_counts_and_the_repository_is_left_as_it_was(project):
    write_files(project.root, BREAKING)
    git(project.root, "add", ".")
    write_files(project.root, "--- new café.py\nfrom pricing import total\ntotal(1)\n")
    index = Path(project.root, ".git/index").read_bytes()
    assert sure_places(project) == [("cart.py", 3), ("new café.py", 2)]
    assert Path(project.root, ".git/index").read_bytes() == index


def test_a_base_covers_the_branchs_commits_and_not_what_the_base_gained_since(project):
    git(project.root, "branch", "trunk")
    write_files(project.root, BREAKING)
    commit(project.root)
    git(project.root, "checkout", "-q", "trunk")
    write_files(project.root, "--- later.py\ndef later(): ...\n")
    commit(project.root)
    git(project.root, "checkout", "-q", "-")
    assert sure_places(project) == []
    assert sure_places(project, "--base", "trunk") == [("cart.py", 3)]
    assert "Checked 1 changed file:" in check(project, "--base", "trunk").stdout


def test_other_line_ends_are_no_change(project):
    source = Path(project.root, "pricing.py")
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert "no uncommitted changes" in check(project).stdout


def test_a_repository_without_a_commit_is_all_new(tmp_path):
    project = make_project(tmp_path, SHOP, with_git=False)
    git(project.root, "init", "-q")
    git(project.root, "add", "cart.py")
    assert "Checked 2 changed files" in check(project).stdout


def test_an_edit_in_a_submodule_is_checked(project, tmp_path):
    outer = make_project(tmp_path / "outer", "--- readme.md\nOuter.\n")
    git(outer.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", project.root, "shop")
    commit(outer.root)
    write_files(os.path.join(outer.root, "shop"), BREAKING)
    assert sure_places(outer) == [("shop/cart.py", 3)]


def start_a_merge(project):
    git(project.root, "checkout", "-qb", "other")
    write_files(project.root, BREAKING)
    commit(project.root)
    git(project.root, "checkout", "-q", "-")
    git(project.root, *AUTHOR, "merge", "--no-commit", "--no-ff", "other")


def test_what_cannot_be_checked_exits_with_2_and_names_the_cause(project, tmp_path):
    plain = make_project(tmp_path / "plain", SHOP, with_git=False)
    outcomes = [check(project, "--base", "nowhere"), check(project, "--base", "--all"), check(plain)]
    start_a_merge(project)
    causes = ["'nowhere' is not a commit", "'--all' is not a commit", "not in a git repository", "merge is in progress"]
    for done, cause in zip([*outcomes, check(project)], causes, strict=True):
        assert done.exit_code == 2 and cause in done.stderr
    assert "merge is in progress" in json.loads(check(project, "--json").stdout)["error"]


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_budget_is_a_ceiling_and_the_exit_code_stands(project, options):
    write_files(project.root, "".join(f"--- use{n}.py\nfrom pricing import total\ntotal(1)\n" for n in range(60)))
    commit(project.root)
    write_files(project.root, BREAKING)
    done = check(project, "--max-tokens", "150", *options)
    assert done.exit_code == 1 and estimate(done.stdout.strip()) <= 150 and "61 places broken" in done.stdout


def test_what_a_cap_or_a_fault_kept_from_being_checked_is_counted(project, monkeypatch):
    monkeypatch.setattr(baseline, "MAX_FILES", 2)
    monkeypatch.setattr(table, "FINDERS", (table.Finder("twins", "table:_candidates"), *table.FINDERS))
    write_files(project.root, f"{BREAKING}--- a.txt\na\n--- b.txt\nb\n--- c.txt\nc\n")
    output = check(project).stdout
    assert "Checked 4 changed files" in output and "cart.py:3" in output
    assert "2 changed files that could not be read" in output and "twins, since that search failed" in output


@pytest.mark.skipif(os.name == "nt", reason="The hook is a POSIX shell script.")
def test_the_manuals_pre_commit_hook_stops_a_broken_commit(project, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/check.md").read_text("utf-8")
    hook = Path(project.root, ".git/hooks/pre-commit")
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh" + manual.partition("#!/bin/sh")[2].partition("```")[0], encoding="utf-8")
    hook.chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]))
    command = ["git", *AUTHOR, "commit", "-qam", "Change total"]
    write_files(project.root, BREAKING)
    refused = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert refused.returncode and "cart.py:3" in refused.stderr
    write_files(project.root, "--- cart.py\nfrom pricing import total\n\ntotal(1, 2)\n")
    subprocess.run(command, cwd=project.root, capture_output=True, check=True)


def test_the_check_takes_in_new_files_and_leaves_the_ranking_to_those_who_need_it(project):
    write_files(project.root, BREAKING)
    assert sure_places(project) == [("cart.py", 3)]
    with closing(open_index(project)) as code:
        assert code.meta("ranked")

    write_files(project.root, "--- till.py\nfrom pricing import total\n\ntotal(2)\n")
    assert sure_places(project) == [("cart.py", 3), ("till.py", 3)]
    with closing(open_index(project)) as code:
        assert code.file("till.py")
        assert not code.meta("ranked")

"""Each case is a project and a `sed` command. `!kind` marks a line with a sure finding, and `?kind` a likely one."""

import re
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from hints.rules.breakage import standing_findings
from sidecar.capture.disk import observer, sweep
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change
from sidecar.check.context import CheckContext
from sidecar.check.sure.finder import broken_code
from store.code.query.reader import open_index
from tests.support.agents import Claude, Codex
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.sure_cases import CASES
from tests.support.systems import bash

KINDS = ("call", "override", "implementer", "removed", "renamed", "moved", "private", "property", "async", "results")


def committed(tmp_path, files):
    project = make_project(tmp_path, files)
    who = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], [*who, "commit", "-qm", "first", "--allow-empty"]):
        subprocess.run(["git", "-C", project.root, *arguments], check=True)
    return project


def of_diff(project):
    locator = DiskLocator(project, project.root)
    with closing(open_index(project)) as code:
        context = CheckContext(locator, code, read_change(locator, base_commit(project.root)), 60)
        return sorted(each for each in broken_code(context) if each.kind in KINDS)


def of_session(agent):
    found = standing_findings(agent.session().contracts.open())
    return sorted(each for each in found if each.kind in KINDS)


def marked(project):
    return sorted(
        (kind, mark == "!", path.relative_to(project.root).as_posix(), number)
        for path in Path(project.root).rglob("*.*")
        if ".git" not in path.parts and path.is_file()
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for mark, kind in re.findall(r" ([!?])([a-z]+)$", line)
    )


@pytest.mark.parametrize("name", CASES)
def test_the_hook_and_the_diff_find_the_marked_places_whatever_the_index_knows(tmp_path, name):
    command, files = CASES[name]
    project = committed(tmp_path, files)
    refresh(project)
    agent = Codex(project)
    agent.run(command)
    found = of_session(agent)
    assert [each[:4] for each in found] == marked(project), found
    assert of_diff(project) == found
    refresh(project)
    assert of_diff(project) == found
    for path in Path(project.cache_dir).glob("*.*"):
        path.unlink()
    assert of_diff(project) == found


def reasons(tmp_path, name):
    command, files = CASES[name]
    project = committed(tmp_path, files)
    bash(command, project.root, check=True)
    return {each.reason for each in of_diff(project)}


@pytest.mark.parametrize("name", ["go: a parameter in front", "java: a parameter in front"])
def test_the_parameter_that_is_really_new_is_named_with_its_place(tmp_path, name):
    [reason] = reasons(tmp_path, name)
    assert reason.endswith("has new parameters: lacks required `repoDir` (argument 1)")


def test_a_reason_names_the_symbol_and_where_it_went(tmp_path):
    assert reasons(tmp_path, "go: moved to another package") == {"`Sum` (a/a.go) has moved to b/b.go: still calls it"}


def test_all_eleven_implementers_of_a_changed_interface_are_named(tmp_path):
    stores = "".join(
        f"--- S{n}.java\nclass S{n} implements Store {{\npublic void put(int a) {{}} }}\n" for n in range(11)
    )
    project = committed(tmp_path, f"--- Store.java\ninterface Store {{ void put(int a); }}\n{stores}")
    refresh(project)
    warning = Codex(project).run("sed -i 's/int a/int key, int a/' Store.java")
    assert "11 implementers no longer fit" in warning
    assert "S10.java:2" in warning
    assert "override lacks `key` (parameter 1)" in warning


def test_a_finding_goes_when_a_third_file_mends_it(tmp_path):
    files = "--- go.mod\nmodule m\n--- a.go\npackage m\nfunc Sum() {}\n--- b.go\npackage m\nfunc g() { Sum() }\n"
    refresh(project := committed(tmp_path, files))
    agent = Codex(project)
    agent.run("sed -i /Sum/d a.go")
    assert of_session(agent)
    agent.run("printf 'package m\\nfunc Sum() {}\\n' > c.go")
    assert not of_session(agent)


def test_a_call_written_later_for_the_old_parameters_is_found(tmp_path):
    refresh(project := committed(tmp_path, "--- a.py\ndef total(a): ...\n--- b.py\nimport a\n"))
    agent = Codex(project)
    agent.run("sed -i 's/(a)/(a, b)/' a.py")
    assert "b.py:2: lacks required `b`" in agent.run("echo 'a.total(1)' >> b.py")


def test_one_changed_signature_among_sixty_edited_files_is_warned_about(tmp_path):
    others = "".join(f"--- m{n:02}.py\ndef f{n}():\n    return 'old'\n" for n in range(59))
    files = f"{others}--- z.py\ndef total(old): ...\n--- user.py\nfrom z import total\ntotal(**{{}})\ntotal(old=1)\n"
    refresh(project := committed(tmp_path, files))
    assert "user.py:3: passes `old=`" in Codex(project).run("ls m*.py z.py | xargs sed -i s/old/new/")


def test_what_there_is_no_time_for_is_counted_and_judged_at_the_end_of_the_turn(tmp_path, monkeypatch):
    users = "".join(f"--- u{n}.py\nfrom a import total\ntotal()\n" for n in range(12))
    refresh(project := committed(tmp_path, f"--- a.py\ndef total(): ...\n{users}"))
    agent = Codex(project)
    with monkeypatch.context() as patched:
        patched.setattr("sidecar.check.sure.scene.MAX_SECONDS", -1)
        warning = agent.run("sed -i 's/()/(a)/' a.py")
    assert "at least" in warning
    assert "files not checked" in warning
    agent.stop("Done.")
    assert len(of_session(agent)) == 12


def test_edits_that_there_is_no_time_to_parse_are_counted_and_judged_at_the_end_of_the_turn(tmp_path, monkeypatch):
    files = "--- a.py\nold = 1\n--- z.py\ndef total(old): ...\n--- user.py\nimport z\nz.total(old=1)\n"
    refresh(project := committed(tmp_path, files))
    monkeypatch.setattr(observer, "LEAST_PARSED_FILES", 0)
    monkeypatch.setattr(observer, "PARSING_SECONDS", -1)
    agent = Codex(project)
    assert "no time to check what 2 edited files may break" in agent.run("sed -i s/old/new/ a.py z.py")
    agent.stop("Done.")
    assert [each.file_path for each in of_session(agent)] == ["user.py"]


def test_fifteen_hundred_edited_files_are_counted_once_each(tmp_path):
    project = committed(tmp_path, "".join(f"--- notes/{n}.txt\nold\n" for n in range(1500)))
    agent = Codex(project)
    agent.run("sed -i s/old/new/ notes/*.txt")
    agent.run("sed -i s/new/newer/ notes/*.txt")
    assert "Edited: 1500 files" in agent.compact()


def test_edits_beyond_the_most_that_are_recorded_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(observer, "MAX_EDITS", 3)
    agent = Codex(committed(tmp_path, "".join(f"--- {n}.txt\nold\n" for n in range(8))))
    agent.run("sed -i s/old/new/ *.txt")
    assert "Edited: at least 8 files" in agent.compact()


def test_twenty_edits_in_another_repository_are_all_counted(tmp_path):
    agent = Claude(committed(tmp_path / "here", "--- a.py\n"))
    other = committed(tmp_path / "other", "--- a.py\n")
    for number in range(20):
        agent.write(f"{other.root}/m{number}.py", "")
    assert "8 outside files" in agent.compact()


@pytest.mark.parametrize(
    ("old", "new"), [("return 1", "return 2"), ("(a)", "(a, b=0)"), ("(a)", "(a: int)"), ("x = 1", "x = 1\ny = 2")]
)
def test_an_edit_that_no_user_can_notice_needs_no_review(tmp_path, monkeypatch, old, new):
    project = committed(tmp_path, "--- a.py\nx = 1\ndef total(a):\n    return 1\n--- b.py\nimport a\na.total(1)\n")
    reviews = []
    monkeypatch.setattr("sidecar.check.sure.review.Review", lambda *arguments: reviews.append(arguments))
    Claude(project).edit("a.py", old, new)
    assert not reviews


def test_a_call_is_named_once_when_a_prototype_and_its_body_both_changed(tmp_path):
    files = (
        '--- a.h\nint sum(int a);\n--- a.c\n#include "a.h"\nint sum(int a) { return a; }\n'
        '--- b.c\n#include "a.h"\nint g(void) { return sum(1); }\n'
    )
    project = committed(tmp_path, files)
    bash("sed -i 's/int a/int a, int b/' a.h a.c", project.root, check=True)
    assert [each[:4] for each in of_diff(project)] == [("call", True, "b.c", 2)]


def test_a_caller_in_a_file_that_the_user_added_after_indexing_is_named(tmp_path):
    refresh(project := committed(tmp_path, "--- a.py\ndef total(a): ...\n"))
    Path(project.root, "b.py").write_text("from a import total\ntotal(1)\n", encoding="utf-8")
    assert "b.py:2: lacks required `b`" in Claude(project).edit("a.py", "(a)", "(a, b)")


def test_new_files_beyond_the_limit_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "MAX_NEW_FILES", 2)
    refresh(project := committed(tmp_path, "--- a.py\nA = 1\n"))
    agent = Codex(project)
    agent.run("python3 -c \"for n in range(5): open(f'n{n}.py', 'w').write('A = 1')\"")
    assert (len(agent.session().edits.files), agent.session().edits.unrecorded) == (2, 3)

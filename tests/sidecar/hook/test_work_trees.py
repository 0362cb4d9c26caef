from tests.support.agents import Claude
from tests.support.projects import git, make_project


def test_an_edit_in_another_work_tree_is_not_taken_for_reverted(tmp_path):
    project = make_project(tmp_path / "main", "--- tax.py\ndef rate():\n    return 1\n")
    git(project.root, "worktree", "add", "-q", "../topic")
    agent = Claude(project, cwd=tmp_path / "topic")
    agent.edit("tax.py", "1", "2")
    agent.cwd = project.root
    summary = agent.compact()
    assert f"tax.py (in the work tree {tmp_path / 'topic'}): changed rate" in summary
    assert "reverted" not in summary

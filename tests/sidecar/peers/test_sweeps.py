from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.agents import Claude, Codex, let_the_clock_tick
from tests.support.peers import at_work, leave_idle, of_others
from tests.support.projects import git

PRICING = "shop/pricing.py"
COMMITS = [
    "git commit -qam wip",
    "git commit -am wip > /dev/null",
    "git commit -qam wip && false",
    "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -am wip",
    "git -c a.b=c commit -a --amend --no-edit",
    "git add . && git commit -m \"$(cat <<'EOF'\nSave it all\n\nIt's done (mostly).\nEOF\n)\"",
]


def test_a_commit_of_anothers_work_is_told_to_both_once(project, ann, bob):
    ann.write("shop/rates.py", "RATE = 20\n")
    bob.edit("README.md", "A shop", "The shop")
    told = of_others(bob.run("git add -A && git commit -m 'Reword the readme'"))
    commit = git(project.root, "rev-parse", "HEAD")[:7]
    assert told.replace(commit, "HASH") == snapshot("""\
Your commit HASH includes changes that another agent (claude session aaaaaaaa) had made to shop/pricing.py, \
shop/rates.py and had not committed. They may be unfinished: tell the user.\
""")
    bob.end()
    assert of_others(ann.prompt("go on")).replace(commit, "HASH") == snapshot("""\
Another agent (gemini session bbbbbbbb) committed your uncommitted changes to shop/pricing.py, shop/rates.py, in \
HASH.\
""")
    assert of_others(ann.read(PRICING) + ann.compact() + ann.read(PRICING)) == ""


@pytest.mark.parametrize("kind", [Claude, Codex])
@pytest.mark.parametrize("command", COMMITS)
def test_quiet_backdated_and_amended_commits_are_noticed(project, ann, kind, command):
    assert "Your commit" in at_work(kind, project, "other", "Commit.").run(command)


def test_committing_only_ones_own_files_is_no_news(ann, bob):
    bob.edit("README.md", "A shop", "The shop")
    assert of_others(bob.run("git commit -m readme README.md") + ann.prompt("go on")) == ""


def test_work_that_its_owner_committed_is_not_swept_up_by_a_later_commit_or_amendment(ann, bob):
    ann.run("git commit -qam wip")
    said = bob.run("git commit -qam wip | tail -1")
    bob.edit(PRICING, "100", "200")
    said += bob.run("git commit -a --amend -m both")
    assert "Your commit" not in said and "committed your" not in ann.prompt("go on")


def test_a_stash_is_told_to_both(ann, bob):
    assert of_others(bob.run("git stash")) == snapshot("""\
Your `git stash` took the changes that another agent (claude session aaaaaaaa) had made to shop/pricing.py out of \
the work tree. They are in the stash. Tell the user.\
""")
    told = ann.prompt("go on")
    assert of_others(told) == snapshot("""\
Another agent (gemini session bbbbbbbb) ran `git stash`, which took your changes to shop/pricing.py out of the work \
tree. They are in the stash.\
""")
    assert "Changed on disk" not in told


@pytest.mark.parametrize("command", ["git reset --hard", "git checkout -- .", "git restore shop"])
def test_discarding_anothers_work_is_told_to_both_in_one_line(ann, bob, command):
    verb = " ".join(command.split()[:2])
    bob.read(PRICING)
    assert f"Your `{verb}` took the changes" in bob.run(command)
    told = of_others(ann.prompt("go on") + ann.prompt("and on"))
    assert f"ran `{verb}`, which took your changes to shop/pricing.py" in told and "\n" not in told


@pytest.mark.parametrize(("command", "is_kept"), [("git stash -u", True), ("git stash -u && git stash drop", False)])
def test_work_is_said_to_be_in_the_stash_only_if_it_is(ann, bob, command, is_kept):
    ann.write("shop/rates.py", "RATE = 20\n")
    told = of_others(bob.run(command))
    assert "shop/pricing.py, shop/rates.py" in told and ("in the stash" in told) == is_kept


def test_cleaning_away_anothers_new_file_is_told(ann, bob):
    ann.write("shop/rates.py", "RATE = 20\n")
    assert "had made to shop/rates.py out" in bob.run("git clean -fd")


def test_a_change_on_top_of_the_users_own_is_missed_too(project, ann, bob):
    Path(project.root, "shop/report.py").write_text("def heading():\n    return 'Mine'\n", encoding="utf-8")
    ann.edit("shop/report.py", "Mine", "Ours")
    assert "shop/report.py" in of_others(bob.run("git reset --hard"))


@pytest.mark.parametrize(
    "command", ["git stash && git stash pop", "git reset", "git stash list", "git checkout -b new"]
)
def test_commands_that_leave_the_work_in_place_are_no_news(ann, bob, command):
    assert of_others(bob.run(command) + ann.prompt("go on")) == ""


def test_a_stash_that_was_popped_before_the_owner_heard_is_no_news_and_keeps_its_author(project, ann, bob):
    bob.run("git stash")
    bob.run("git stash pop")
    assert of_others(ann.prompt("go on")) == ""
    assert "session aaaaaaaa" in Claude(project, "third").read(PRICING)


@pytest.mark.parametrize("by_owner", [True, False])
def test_what_was_already_gone_is_not_blamed_on_a_later_command(project, ann, bob, by_owner):
    if by_owner:
        ann.run("git stash")
    else:
        git(project.root, "stash")
        let_the_clock_tick(project.root)
        bob.read("README.md")
    assert of_others(bob.run("git reset --hard")) == ""


def test_sweeping_up_the_work_of_an_idle_session_is_no_news(ann, bob):
    leave_idle(ann, 7200)
    assert of_others(bob.run("git commit -am all")) == ""

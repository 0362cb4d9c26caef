from store.code.live.git_listing import GitListing
from tests.support.projects import commit, git, make_project, write_files


def test_ordinary_staging_is_no_reason_to_list_the_tree_again(tmp_path):
    listing = GitListing(make_project(tmp_path, "--- a.py\n").root)
    listing.has_changed()
    write_files(tmp_path, "--- b.py\n")
    commit(tmp_path)
    assert not listing.has_changed()


def test_a_linked_work_tree_goes_by_the_exclude_file_of_its_repository(tmp_path):
    root = make_project(tmp_path / "main", "--- a.py\n").root
    git(root, "worktree", "add", "-q", str(tmp_path / "linked"))
    listing = GitListing(str(tmp_path / "linked"))
    listing.has_changed()
    write_files(root, "--- .git/info/exclude\n*.tmp\n")
    assert (listing.has_changed(), listing.has_changed()) == (True, False)

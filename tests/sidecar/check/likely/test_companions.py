import pytest

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change
from sidecar.check.context import CheckContext
from sidecar.check.likely.companions.finder import MAX_FILES, companions
from sidecar.commands.check import check_project
from store.code.query.reader import open_index
from store.sessions.events import Checked, Finding, Read
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import commit, make_project, write_files
from tests.support.sessions import edit, failed, folded, passed

SHOP = """
--- shop/cart.py
from shop.tax import tax_rate

def cart_total(prices):
    return sum(prices) * tax_rate()
--- shop/tax.py
def tax_rate():
    return 1.2
--- shop/mail.py
def send_mail(address):
    print(address)
--- tests/test_cart.py
from shop.cart import cart_total

def test_total():
    assert cart_total([1]) == 1.2
--- tests/test_mail.py
from shop.mail import send_mail

def test_mail():
    send_mail("a")
--- docs/billing.md
Prices are added up by `cart_total`.
--- CHANGELOG.md
# Changes
"""


def append(root, *paths, line="# more"):
    for path in paths:
        with (root / path).open("a") as file:
            file.write(f"{line}\n")


def edit_cart(root):
    file = root / "shop/cart.py"
    file.write_text(file.read_text().replace("sum(prices)", "round(sum(prices), 2)"))


def with_history(root, *paths, commits=8):
    project = make_project(root, SHOP)
    for number in range(commits):
        append(root, *paths, line=f"# step {number}")
        commit(root)
    return project


def named(result, kind):
    return [(finding.file_path, finding.reason) for finding in result.findings if finding.kind == kind]


@pytest.fixture
def root(tmp_path):
    return tmp_path / "shop"


def test_without_history_the_test_of_an_edited_file_comes_first(root):
    project = make_project(root, SHOP)
    edit_cart(root)
    reasons = dict(check_project(project).candidates)
    assert next(iter(reasons)) == "tests/test_cart.py"
    assert "uses `cart_total`, the name of an edited symbol" in reasons["tests/test_cart.py"]
    assert reasons["docs/billing.md"] == "spells `cart_total`, the name of an edited symbol"
    assert "shop/cart.py" not in reasons


def test_the_file_that_always_came_with_an_edited_one_is_named_unasked(root):
    project = with_history(root, "shop/cart.py", "tests/test_cart.py", commits=12)
    edit_cart(root)
    ((path, reason),) = named(check_project(project), "companion")
    assert path == "tests/test_cart.py"
    assert reason.startswith("may belong to this change: it changed in 13 of 13 recent commits of cart.py")


def test_a_change_that_has_its_usual_files_draws_no_finding(root):
    project = with_history(root, "shop/cart.py", "tests/test_cart.py", "CHANGELOG.md")
    edit_cart(root)
    append(root, "tests/test_cart.py", "CHANGELOG.md")
    assert check_project(project).findings == []


def test_a_change_log_is_asked_for_only_where_it_is_the_habit(root, tmp_path):
    project = with_history(root, "shop/cart.py", "CHANGELOG.md", commits=11)
    edit_cart(root)
    ((path, reason),) = named(check_project(project), "change_log")
    assert path == "CHANGELOG.md"
    assert reason.endswith("12 of 12 recent commits of the changed source files had one")
    other = with_history(tmp_path / "other", "shop/cart.py")
    edit_cart(tmp_path / "other")
    assert named(check_project(other), "change_log") == []


def test_where_each_entry_is_a_file_a_new_one_is_asked_for(root):
    project = make_project(root, SHOP)
    for number in range(6):
        write_files(root, f"--- changelog.d/{number}.bugfix\nFixed.\n")
        append(root, "shop/cart.py")
        commit(root)
    edit_cart(root)
    ((path, reason),) = named(check_project(project), "change_log")
    assert (path, "of its own beside this one" in reason) == ("changelog.d/5.bugfix", True)


def test_deleted_files_and_lock_files_are_no_candidates(root):
    project = with_history(root, "shop/cart.py", "shop/mail.py", "uv.lock")
    (root / "shop/mail.py").unlink()
    commit(root)
    edit_cart(root)
    paths = {candidate.file_path for candidate in check_project(project).candidates}
    assert "tests/test_cart.py" in paths
    assert paths.isdisjoint({"shop/mail.py", "uv.lock"})


def test_nothing_is_quoted_from_a_file_of_secrets(root):
    project = make_project(
        root, SHOP + "--- .env\nSHOP_TOKEN=hunter_two_secret\n--- run.sh\nSHOP_TOKEN=hunter_two_secret\n"
    )
    write_files(root, "--- .env\nSHOP_TOKEN=other\n")
    assert "hunter" not in str(check_project(project).candidates)


def test_files_beyond_the_limit_and_a_missing_index_are_counted(root):
    project = make_project(root, SHOP)
    write_files(root, "".join(f"--- new/{number}.txt\ntext\n" for number in range(MAX_FILES + 3)))
    locator = DiskLocator(project, project.root)
    context = CheckContext(locator, open_index(project), read_change(locator, base_commit(project.root)), 60)
    assert list(companions(context)) == []
    assert context.unchecked == ["15 changed files for companion files, as there is no index"]
    assert "3 changed files for companion files, beyond the first 12" in check_project(project).unchecked


def test_the_module_that_lacks_a_newly_imported_name_comes_first(root):
    project = make_project(root, SHOP)
    append(root, "tests/test_mail.py", line="from shop.tax import reduced_rate\nassert reduced_rate()")
    path, reason = check_project(project).candidates[0]
    assert (path, "`reduced_rate`" in reason) == ("shop/tax.py", True)


def test_a_secret_in_a_quoted_line_is_masked(root):
    line = 'connect(host="db.example.com", password="hunter2-Xk29fLq8")'
    project = make_project(root, f"--- first.py\n{line}\n--- second.py\n{line}\n")
    write_files(root, "--- first.py\nconnect()\n")
    check_project(project)
    locator = DiskLocator(project, project.root)
    context = CheckContext(locator, open_index(project), read_change(locator, base_commit(project.root)), 60)
    ((path, reason),) = companions(context)
    assert (path, "has the line `connect(" in reason, "hunter2" in reason) == ("second.py", True, False)


def test_with_little_history_no_file_is_named_unasked(root):
    project = with_history(root, "shop/cart.py", "tests/test_cart.py", commits=2)
    edit_cart(root)
    assert named(check_project(project), "companion") == []


def test_a_file_that_the_agent_has_considered_since_its_edit_is_not_named(root):
    project = with_history(root, "shop/cart.py", "tests/test_cart.py", commits=12)
    edit_cart(root)
    check_project(project)
    locator = DiskLocator(project, project.root)
    change = read_change(locator, base_commit(project.root))

    def is_named(*events):
        context = CheckContext(locator, open_index(project), change, 60, folded(*events))
        return any(isinstance(each, Finding) for each in companions(context))

    edited, read = edit("shop/cart.py"), Read("tests/test_cart.py")
    assert is_named(read, passed("pytest"), edited)
    assert is_named(edited, failed("pytest"))
    assert not is_named(edited, read)
    assert not is_named(edited, passed("pytest"))


@pytest.mark.parametrize("parent_edits", [False, True])
def test_a_subagent_is_not_asked_for_a_file_that_its_parent_has_edited(root, parent_edits):
    project = with_history(root, "shop/cart.py", "docs/billing.md", commits=12)
    refresh(project)
    if parent_edits:
        Claude(project).edit("docs/billing.md", "added up", "rounded")
    subagent = Claude(project, agent_id="a1")
    subagent.edit("shop/cart.py", "sum(prices)", "round(sum(prices), 2)")
    subagent.tool("Bash", {"command": "pytest"}, tool_response={"stdout": "2 passed in 0.1s"})
    (checked,) = subagent.events(Checked)
    assert ("docs/billing.md" in str(checked)) != parent_edits

"""A small shop, and the means to have several agents work on it."""

import time

from store.project import find_project
from store.sessions.storage.journal import Journal
from tests.support.projects import git, make_project

SHOP = """
--- shop/pricing.py
def with_tax(cents):
    return round(cents * 1.19)


def discount(cents):
    return cents - 100
--- shop/cart.py
from shop.pricing import with_tax


def total(prices):
    return with_tax(sum(prices))


def count(prices):
    return len(prices)
--- shop/report.py
def heading():
    return "Sales"
--- README.md
A shop.
"""


def make_shop(folder):
    project = make_project(folder / "shop", SHOP)
    git(project.root, "config", "user.name", "test")
    git(project.root, "config", "user.email", "test@example.com")
    return project


def second_tree(project):
    git(project.root, "worktree", "add", "-q", "-b", "second", "../second")
    return find_project(f"{project.root}/../second")


def at_work(kind, project, session_id, request):
    agent = kind(project, session_id)
    agent.start()
    agent.prompt(request)
    return agent


def leave_idle(agent, seconds):
    """Dates all that an agent has done so many seconds earlier."""
    row = (seconds, agent.key.session_id)
    with Journal(agent.project) as journal:
        journal.connection.execute("UPDATE entries SET at = at - ? WHERE session_id = ?", row)
        journal.connection.execute("UPDATE sessions SET updated = updated - ? WHERE session_id = ?", row)


def of_others(text):
    """The lines of a reply that are about other agents."""
    return "\n".join(line.removeprefix("[sidecar] ") for line in text.splitlines() if "nother agent" in line)


def finish_command(agent, command, began):
    """Sends Claude Code's hook for a command that has run since `began`, and whose effects the test has made."""
    fields = {"duration_ms": round(1000 * (time.time() - began)), "tool_response": {"stdout": "1 passed in 1s"}}
    return agent.tool("Bash", {"command": command}, **fields)

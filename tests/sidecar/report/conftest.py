import sys

import pytest

from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import make_project

MARKUP = '</script><img src=x onerror="window.injected=1"><!--'
TAG = "b" if sys.platform == "win32" else "<b onmouseover=x>"
"""Part of a file's name, which on Windows can hold no angle bracket."""
SHOP = f"""
--- billing/invoices.py
from billing.taxes import tax_rate

class Invoice:
    def total(self, note={MARKUP!r}):
        return tax_rate()
--- billing/taxes.py
RATE = 19

def tax_rate():
    return RATE
--- billing/refunds.py
from billing.invoices import Invoice
from billing.taxes import tax_rate

def refund():
    return Invoice().total() * tax_rate()
--- shipping/parcels.py
from shipping.routes import route

def ship():
    return route()
--- shipping/routes.py
def route(): ...
--- shipping/{TAG}&.py
from shipping.routes import route
"""


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def agent(tmp_path):
    """One that has read, edited, failed a command and been compacted."""
    agent = Claude(make_project(tmp_path / "shop", SHOP), "first-session")
    sidecar("index", "--root", agent.project.root)
    agent.start()
    agent.prompt(f"Round the tax. {MARKUP}")
    agent.read("billing/invoices.py")
    agent.edit("billing/taxes.py", "return RATE", "return round(RATE)")
    agent.run("exit 3")
    agent.compact()
    return agent


@pytest.fixture
def report(agent, tmp_path):
    def report(*arguments):
        output = tmp_path / "report.html"
        result = sidecar("report", "--root", agent.project.root, "--output", output, *arguments)
        assert (result.exit_code, result.stdout.strip()) == (0, str(output))
        return output

    return report

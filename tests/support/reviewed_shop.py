"""A project, and a session in it that has some of everything that the report shows."""

import shlex
import sys

from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git, make_project

MARKUP = '</script><img src=x onerror="window.injected=1"><!--'
TAG = "b" if sys.platform == "win32" else "<b onmouseover=x>"
"""Part of a file's name, which on Windows can hold no angle bracket."""
ZONES = 70
"""More functions than a view draws."""
NEWLINE = "\n"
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
--- shipping/carriers.py
from shipping.parcels import ship

class Carrier:
    def deliver(self): ...

class Bicycle(Carrier):
    def __init__(self):
        self.baskets = []

    def deliver(self):
        return self.baskets

def dispatch(carrier: Carrier):
    carrier.deliver()

def print_label(): ...

def main():
    return ship()

main()
--- shipping/zones.py
from shipping.routes import route
{"".join(f"def zone_{n}():{NEWLINE}    return route(){NEWLINE}" for n in range(ZONES))}
--- web/app.py
from billing.refunds import refund
--- admin/app.py
from billing.refunds import refund
--- jobs.yml
nightly: shipping.carriers.print_label
--- tests/__init__.py
--- tests/test_billing.py
from unittest import TestCase
from billing.refunds import refund
from billing.taxes import tax_rate

class Billing(TestCase):
    def test_rate(self):
        self.assertEqual(tax_rate(), 20)

    def test_refund(self):
        self.assertEqual(refund(), 0)
--- tests/test_shipping.py
from unittest import TestCase
from shipping.parcels import ship

class Shipping(TestCase):
    def test_ship(self):
        self.assertEqual(ship(), "sent")
--- .gitignore
__pycache__
"""
UNITTEST = f"{shlex.quote(sys.executable)} -B -m unittest"


def new_agent(root, session_id="first-session"):
    project = make_project(root, SHOP)
    git(root, "config", "user.name", "test")
    git(root, "config", "user.email", "test@example.com")
    sidecar("index", "--root", project.root)
    agent = Claude(project, session_id)
    agent.start()
    return agent


def work(agent):
    """It mends one of two tests, commits, reverts an edit and breaks a call. Its subagent sees another test fail."""
    agent.prompt(f"Raise the tax. Never edit shipping/routes.py. {MARKUP}")
    agent.read("billing/invoices.py")
    agent.read("shipping/zones.py", 138, 141)
    agent.run(f"{UNITTEST} tests.test_billing")
    agent.edit("billing/taxes.py", "return RATE", "return RATE + 1")
    agent.run(f"{UNITTEST} tests.test_billing")
    agent.run("git commit -am 'Raise the tax'")
    agent.edit("billing/refunds.py", " * tax_rate()", " + tax_rate()")
    agent.edit("billing/refunds.py", " + tax_rate()", " * tax_rate()")
    agent.write("billing/credits.py", "def credit(): ...\n")
    agent.run(f"rm 'shipping/{TAG}&.py'")
    helper = Claude(agent.project, agent.key.session_id, "helper")
    helper.read("web/app.py")
    helper.read("admin/app.py")
    helper.run(f"{UNITTEST} tests.test_shipping")
    helper.deliver(helper.payload("SubagentStop", agent_type="tester", last_assistant_message="Shipping fails."))
    agent.edit("shipping/parcels.py", "def ship():", "def ship(weight):")
    agent.compact()


def report_of(project, output, *arguments):
    result = sidecar("report", "--root", project.root, "--output", output, *arguments)
    assert (result.exit_code, result.stdout.strip()) == (0, str(output))
    return output

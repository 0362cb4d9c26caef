import pytest

from tests.support.agents import Claude, Gemini
from tests.support.peers import at_work, make_shop


@pytest.fixture
def project(tmp_path):
    return make_shop(tmp_path)


@pytest.fixture
def ann(project):
    """An agent with an uncommitted change to `with_tax`."""
    agent = at_work(Claude, project, "aaaaaaaa-1", "Raise the tax rate to twenty percent. Never use floats.")
    agent.read("shop/pricing.py")
    agent.edit("shop/pricing.py", "1.19", "1.20")
    return agent


@pytest.fixture
def bob(project, ann):
    return at_work(Gemini, project, "bbbbbbbb-2", "Double the discount.")

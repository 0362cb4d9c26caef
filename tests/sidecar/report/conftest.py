import pytest

from tests.support.reviewed_shop import new_agent


@pytest.fixture
def agent(tmp_path):
    return new_agent(tmp_path / "shop")

import time

import pytest

from sidecar.check.codebase import SavedCodebase
from store.code.db import followed
from tests.support.agents import Claude
from tests.support.indexing import indexed

SHOP = """
    --- prices.py
    def total(items): pass
    --- cart.py
    from prices import total
    def checkout(): total([])
    --- other.py
    def other(): pass
"""


@pytest.mark.parametrize("age, looks_at_all", [(0, False), (7200, True)])
def test_a_signature_change_looks_at_every_file_only_without_a_server(tmp_path, monkeypatch, age, looks_at_all):
    project, looked_at, stamp = indexed(tmp_path, SHOP).project, [], SavedCodebase._stamp
    monkeypatch.setattr(SavedCodebase, "_stamp", lambda self, path: looked_at.append(path) or stamp(self, path))
    monkeypatch.setattr(followed, "TRUSTED_SECONDS", 3600)
    followed.mark_followed(project, time.time() - age)
    assert "cart.py:2" in Claude(project).edit("prices.py", "(items)", "(items, tax)")
    assert ("other.py" in looked_at) == looks_at_all

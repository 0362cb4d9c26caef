from contextlib import closing

from replays.graph.references.contract import CallSite
from replays.graph.silence import outcomes
from store.code.query.reader import open_index
from tests.support.indexing import refresh
from tests.support.projects import make_project

FILES = """
--- cart.py
def linked(): ...
def by_place(): ...
def unspelled(): ...
def not_called(): ...
--- use.py
import cart
cart.linked()
def go(thing, name):
    thing.by_place()
    thing.not_called()
    vars(thing)[name]()
"""


def test_each_called_symbol_and_each_shown_place_is_judged(tmp_path):
    project = make_project(tmp_path, FILES)
    refresh(project)
    calls = {2: "linked", 4: "by_place", 6: "unspelled"}
    sites = [CallSite("use.py", line, line, name, True, [("cart.py", name)]) for line, name in calls.items()]
    sites.append(CallSite("use.py", 5, 5, "not_called", True, []))
    with closing(open_index(project)) as reader:
        found = list(outcomes(reader, sites, ["cart.py"]))
    assert {each.symbol.name: (each.told, [place.verdict for place in each.places]) for each in found} == {
        "linked": ("linked", []),
        "by_place": ("placed", ["real"]),
        "unspelled": ("silent", []),
        "not_called": (None, ["false"]),
    }

import pytest

from store.code.query import names
from tests.support.indexing import indexed


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    crowd = "".join(f"def get_{word}_{n}(): pass\n" for word in ("apple", "user", "zone") for n in range(30))
    folder = tmp_path_factory.mktemp("names")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(folder / "home"))
        reader = indexed(folder / "app", f"--- a.py\n{crowd}def get_total(): pass\nclass GetTotals: pass\n")
    yield reader
    reader.close()


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(names, "MOST_SCANNED", 10)


@pytest.mark.parametrize("slip", ["et_total", "egt_total", "xget_total", "get_yotal", "gettotal", "get_totla_x"])
def test_a_slip_anywhere_finds_the_name_among_many_that_start_alike(code, monkeypatch, slip):
    monkeypatch.setattr(names, "NEIGHBOURS", 2)
    found = names.names_resembling(code, slip)
    assert "get_total" in found and len(found) < 15


def test_the_case_of_the_first_letters_does_not_matter(code):
    assert "GetTotals" in names.names_resembling(code, "gettotals")


def test_no_query_reads_all_names(code, monkeypatch):
    plans, rows = [], code.rows
    monkeypatch.setattr(code, "rows", lambda query, *v: plans.extend(rows(f"EXPLAIN QUERY PLAN {query}", *v)) or [])
    names._looked_up(code, "get_totla")
    assert {step[-1].split()[0] for step in plans if "symbols" in step[-1]} == {"SEARCH"}

from store.code.query import fulltext
from tests.support.indexing import indexed

NOTES = "".join(f"--- note{n}.txt\ncommon {'often ' * (n < 8)}{'rare ' * (n % 7 == 0) * n}\n" for n in range(1, 30))
TERMS = ["common", "rare", "often", "absent"]


def test_bounding_the_work_changes_no_score_and_passes_over_only_the_commonest_term(tmp_path, monkeypatch):
    reader = indexed(tmp_path, f"{NOTES}--- alone.txt\nrare\n")
    everything = reader.search_files(TERMS, 100)
    monkeypatch.setattr(fulltext, "MAX_SCORED", 15)
    assert len(everything) == 30
    assert reader.search_files(TERMS, 12) == everything[:11]


def test_a_common_term_still_fills_a_list_that_the_rare_ones_cannot(tmp_path, monkeypatch):
    reader = indexed(tmp_path, NOTES)
    everything = reader.search_files(TERMS, 100)
    monkeypatch.setattr(fulltext, "MAX_SCORED", 15)
    assert reader.search_files(TERMS, 100) == everything

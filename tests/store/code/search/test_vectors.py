from textwrap import dedent

import pytest

from store.code.search.embedder import Embedder
from store.code.search.vectors import SemanticSearch, build_vectors
from store.errors import SidecarError
from tests.support.indexing import indexed, refresh
from tests.support.projects import write_files
from tests.support.tools import ask_json

MODEL = "Xenova/all-MiniLM-L6-v2"
GARAGE = """
    --- a.py
    def repair_car(): pass
    --- b.py
    def bake_bread(): pass
    --- c.py
    def water_flowers(): pass
"""


@pytest.fixture
def model(model_cache):
    try:
        Embedder(MODEL, download=True)
    except SidecarError as error:
        pytest.skip(str(error))
    return MODEL


@pytest.fixture(scope="session")
def model_cache():
    """Imported before a test moves HOME, the hub keeps its usual cache, so the model is fetched once."""
    import huggingface_hub.constants

    return huggingface_hub.constants.HF_HUB_CACHE


def test_meaning_finds_what_shares_no_word_with_the_question(tmp_path, model, monkeypatch):
    reader = indexed(tmp_path, GARAGE)
    question = "what overhauls an automobile?"
    assert ask_json(reader.project, "explore", area=question)["matches"] == []
    monkeypatch.setenv("SIDECAR_EMBEDDING_MODEL", model)
    build_vectors(reader.project, model)
    assert ask_json(reader.project, "explore", area=question)["matches"][0]["name"] == "repair_car"


def test_only_new_texts_are_embedded(tmp_path, model):
    project = indexed(tmp_path, GARAGE).project
    assert build_vectors(project, model) == 3
    write_files(tmp_path, "--- a.py\n\ndef repair_car(): return 1\ndef wash_car(): pass\n")
    refresh(project)
    assert build_vectors(project, model) == 1


def test_without_the_model_text_search_stands_alone_and_building_says_why(tmp_path, monkeypatch):
    reader = indexed(tmp_path / "app", GARAGE)
    missing = str(tmp_path / "no-model")
    monkeypatch.setenv("SIDECAR_EMBEDDING_MODEL", missing)
    with pytest.raises(SidecarError, match=r"holds no tokenizer\.json"):
        build_vectors(reader.project, missing)
    assert SemanticSearch(reader.project, missing).nearest("bake bread", reader) == ({}, {})
    assert ask_json(reader.project, "explore", area="bake bread")["matches"][0]["name"] == "bake_bread"


def test_meaning_reaches_bodies_and_documents(tmp_path, model, monkeypatch):
    body = "    # Rain, wind and clouds are predicted for tomorrow from the pressure of the air.\n    pass\n"
    page = "# Care\nFeed the dog twice a day, walk it each morning and brush its fur on Sundays.\n"
    project = indexed(tmp_path, dedent(GARAGE) + f"--- d.py\ndef run():\n{body}--- notes.md\n{page}").project
    monkeypatch.setenv("SIDECAR_EMBEDDING_MODEL", model)
    build_vectors(project, model)
    for question, path in (("what forecasts weather?", "d.py"), ("which docs explain keeping pets?", "notes.md")):
        assert ask_json(project, "explore", area=question)["matches"][0]["file_path"] == path


def test_a_project_with_nothing_to_embed_has_nothing_near(tmp_path, model):
    reader = indexed(tmp_path, "--- data.csv\na,b\n")
    assert build_vectors(reader.project, model) == 0
    assert SemanticSearch(reader.project, model).nearest("bake bread", reader) == ({}, {})

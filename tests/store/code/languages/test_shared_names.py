"""Holds for every language whose files share names. The projects are those of the languages' own tests."""

import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.code.languages.registry import definitions, extract, load_language
from store.code.model.languages import language_of
from store.code.query.reader import open_index
from store.code.resolution.changes import changed_keys
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files
from tests.support.indexing import refresh
from tests.support.projects import make_project, write_files

LANGUAGES = ("go", "rust", "java", "kotlin", "csharp", "ruby", "php", "c", "cpp")


def projects_of(language):
    paths = (Path(__file__).with_name(f"test_{language}{ending}.py") for ending in ("", "_calls"))
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in paths if path.exists())
    assigned = (node.value for module in modules for node in ast.walk(module) if isinstance(node, ast.Assign))
    return [Files(value.value).paths for value in assigned if isinstance(value, ast.Constant)]


def resolve_all(files, order):
    resolver = Resolver(Files(files), load_language)
    return {path: resolver.resolve(path) for path in order if language_of(path)}


def damaged(files, random):
    """One source file is gone, has lost a line, or breaks off."""
    path = random.choice([each for each in files if language_of(each)])
    lines = files[path].splitlines(keepends=True)
    del lines[random.randrange(len(lines))]
    text = random.choice([None, "".join(lines), "".join(lines), files[path][: random.randrange(len(files[path]))]])
    return path, {each: content for each, content in {**files, path: text}.items() if content is not None}


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=25)
@given(random=st.randoms(use_true_random=False))
def test_a_file_whose_keys_an_edit_does_not_touch_keeps_its_edges(language, random):
    whole = random.choice(projects_of(language))
    path, broken = damaged(whole, random)
    keys = changed_keys(
        path, *(Files(files).facts(path) if path in files else None for files in (whole, broken)), load_language
    )
    first, second = resolve_all(whole, whole), resolve_all(broken, reversed(broken))
    for each in second.keys() - {path}:
        if keys.isdisjoint(first[each].depends) or keys.isdisjoint(second[each].depends):
            assert first[each] == second[each]


@pytest.mark.parametrize("language", LANGUAGES)
def test_hooks_see_the_same_definitions_as_the_index(language):
    for files in projects_of(language):
        for path, text in files.items():
            if name := language_of(path):
                assert definitions(name, text.encode()) == extract(name, text.encode()).definitions


def test_the_index_finds_a_declaration_that_arrives_in_another_file(tmp_path):
    project = make_project(tmp_path / "project", "--- web/Page.kt\npackage shop\nfun show() { total() }\n")
    refresh(project)
    write_files(project.root, "--- core/Prices.kt\npackage shop\nfun total() {}\n")
    refresh(project, ["core/Prices.kt"])
    code = open_index(project)
    assert [edge.symbol.key for edge in code.incoming(code.symbol("core/Prices.kt", "total"))] == ["show"]

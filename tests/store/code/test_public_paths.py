"""What the manual offers under `store.code` works at its released path and under its released name."""

from importlib import import_module

import pytest

from store.code.extraction.extract import extract_definitions
from store.code.languages.language import Call, Language, Modules, Place, Syntax
from store.code.languages.table import LANGUAGES, Row, load_language
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files

RELEASED = {
    "facts": "VERSION Facts Entity Use UNKNOWN OPAQUE ANY_COUNT encode decode",
    "index.schema": "FORMAT",
    "languages.language": "Language Syntax Modules Call Place Handler Reader Step PRELUDE read_resource folders_above",
    "languages.table": "Row LANGUAGES TEST_FOLDERS C_HEADERS language_of is_test is_manifest load_language",
    "extraction.readers": "opaque unknown this parent value_of type_of any_type coalescing step collection"
    " collection_type tuple_value tuple_type generic_type type_name qualified_name named_type prelude_value"
    " constructed own_class own_type callback_input bare_arguments by_position unknown_parts through",
    "resolution.workspace": "Workspace",
    "search.signals": "OfSymbol OfFile SYMBOL_WEIGHTS FILE_WEIGHTS",
}


@pytest.mark.parametrize("path", RELEASED)
def test_released_names_are_importable_where_the_manual_said(path):
    module = import_module(f"store.code.{path}")
    assert [name for name in RELEASED[path].split() if not hasattr(module, name)] == []


def test_a_row_in_the_released_form_gets_defaults_for_the_newer_facts():
    row = Row("lua:LUA", (".lua",), (), ("*_spec.lua",), ("spec",))
    assert (row.test_folders, row.constructors, any(row.calls)) == (("spec",), (), False)
    assert LANGUAGES is import_module("store.code.model.languages").LANGUAGES


def test_a_language_written_with_the_released_names_is_extracted_and_resolved():
    class ByName(Modules):
        def around(self, path, name):
            assert self.workspace.opened(path) == ["everything"]
            return [each.place for each in self.workspace.declaring(name, path)] or [Place("b.py", ("total",))]

    calls = {"call": Call("function", "arguments")}
    syntax = Syntax(frozenset({"identifier"}), {}, calls, frozenset({"argument_list"}), {}, {}, frozenset())
    language = Language("python", load_language("python").queries, syntax, ByName, shared_names=True)
    assert [each.key for each in extract_definitions(language, b"def total(): ...")] == ["", "total"]
    files = Files("--- a.py\nfrom everything import *\ntotal()\nalias()\n--- b.py\ndef total(): ...\n")
    links = Resolver(files, lambda name: language).resolve("a.py").links
    assert [(link.line, link.target_path, link.target_key) for link in links] == [
        (2, "b.py", "total"),
        (3, "b.py", "total"),
    ]

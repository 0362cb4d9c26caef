import csv
import json
from xml.etree import ElementTree

import pytest
from inline_snapshot import snapshot

from store.code.analysis.use_graph import MAX_NAMESAKES, MAX_OVERRIDES
from tests.support.commands import sidecar
from tests.support.projects import make_project

SHAPES = '''
--- shapes.py
class Shape:
    def area(self):
        """Is "a < b" & \x01 more, or less?"""

class Circle(Shape):
    def area(self):
        return super().area()

    def roll(self): ...
--- café, menu.py
from shapes import Shape as Figure

def draw(figure: Figure, unknown):
    figure.area()
    unknown.roll()
    return Figure()
--- tests/test_stub.py
class Stub:
    def roll(self): ...
'''
GRAPHML = {"": "http://graphml.graphdrawing.org/xmlns"}


@pytest.fixture
def root(tmp_path):
    return make_project(tmp_path / "project", SHAPES).root


def exported(root, kind):
    records = map(json.loads, sidecar("export", "--format", "jsonl", "--root", root).stdout.splitlines())
    return [record for record in records if record["type"] == kind]


def test_a_construction_is_one_call_of_the_class_and_an_explicit_initialiser_call_stays(tmp_path):
    project = """
        --- a.py
        class Base:
            def __init__(self): ...
        class Child(Base):
            def __init__(self): super().__init__()
        Child()
    """
    edges = exported(make_project(tmp_path, project).root, "edge")
    assert [(each["line"], each["target_name"]) for each in edges if each["kind"] == "calls"] == [
        (4, "__init__"),
        (5, "Child"),
    ]


def test_jsonl_has_resolved_calls_and_labelled_guesses_by_dispatch_and_name(root):
    calls = [edge for edge in exported(root, "edge") if edge["kind"] == "calls"]
    assert calls[0] == snapshot(
        {
            "type": "edge",
            "kind": "calls",
            "confidence": "resolved",
            "file_path": "café, menu.py",
            "line": 4,
            "target_file_path": "shapes.py",
            "target_line": 2,
            "target_name": "area",
        }
    )
    assert [
        "{file_path}:{line} {confidence} {target_name} {target_file_path}:{target_line}".format(**edge)
        for edge in calls
    ] == snapshot(
        [
            "café, menu.py:4 resolved area shapes.py:2",
            "café, menu.py:4 possible area shapes.py:6",
            "café, menu.py:5 possible roll shapes.py:9",
            "café, menu.py:6 resolved Shape shapes.py:1",
            "shapes.py:7 resolved area shapes.py:2",
        ]
    )


def test_guesses_are_bounded(tmp_path):
    heirs = "".join(f"class C{n}(Base):\n    def run(self): ...\n" for n in range(MAX_OVERRIDES + MAX_NAMESAKES))
    source = f"class Base:\n    def run(self): ...\n{heirs}def typed(x: Base): x.run()\ndef untyped(x): x.run()\n"
    edges = exported(make_project(tmp_path, f"--- a.py\n{source}").root, "edge")
    lines = [edge["line"] for edge in edges if edge["confidence"] == "possible"]
    assert lines == [source.count("\n") - 1] * MAX_OVERRIDES


def test_graphml_is_well_formed_and_holds_the_same_graph(root):
    graph = ElementTree.fromstring(sidecar("export", "--format", "graphml", "--root", root).stdout_bytes)
    nodes, edges = (graph.findall(f"graph/{tag}", GRAPHML) for tag in ("node", "edge"))
    ids = {node.get("id") for node in nodes}
    assert (len(ids), len(edges)) == (len(exported(root, "symbol")), len(exported(root, "edge")))
    assert {edge.get(end) for edge in edges for end in ("source", "target")} <= ids
    doc = graph.findtext("graph/node[@id='shapes.py::Shape.area']/data[@key='node_doc']", namespaces=GRAPHML)
    assert doc == r'Is "a < b" & \x01 more, or less?'


def test_neo4j_files_have_import_headers_and_no_dangling_end(root, tmp_path):
    assert sidecar("export", "--format", "neo4j", "--root", root, "--output", tmp_path / "new" / "out").exit_code == 0
    nodes, relationships = (
        list(csv.DictReader((tmp_path / "new" / "out" / name).read_text(encoding="utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    assert float(nodes[1].pop("rank:double")) > 0
    assert nodes[1] == snapshot(
        {
            "id:ID": "café, menu.py::draw",
            "name": "draw",
            "qualified_name": "café, menu.draw",
            "kind": "function",
            "file_path": "café, menu.py",
            "line:int": "3",
            "start_line:int": "3",
            "end_line:int": "6",
            "signature": "def draw(figure: Figure, unknown)",
            "doc": "",
            "exported:boolean": "true",
            "is_test:boolean": "false",
            ":LABEL": "Symbol;Function",
        }
    )
    assert relationships[0] == snapshot(
        {
            ":START_ID": "café, menu.py",
            ":END_ID": "shapes.py",
            "kind": "imports",
            "confidence": "resolved",
            "line:int": "1",
            ":TYPE": "IMPORTS",
        }
    )
    assert {row[end] for row in relationships for end in (":START_ID", ":END_ID")} <= {row["id:ID"] for row in nodes}


@pytest.mark.parametrize(("form", "guard"), [("csv", "'"), ("neo4j", "")])
def test_a_formula_is_text_for_a_spreadsheet_and_exact_for_neo4j(tmp_path, form, guard):
    docs = ['=HYPERLINK("http://example.com","x")', "+1 more", "-2+3"]
    source = "".join(f"def f{n}():\n    '''{doc} Adds.'''\n    f0()\n" for n, doc in enumerate([*docs, "a=b"]))
    root = make_project(tmp_path / "project", f"--- =sums.py\n{source}").root
    sidecar("export", "--format", form, "--root", root, "--output", tmp_path)
    nodes, relationships = (
        list(csv.DictReader((tmp_path / name).read_text(encoding="utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    assert [row["doc"] for row in nodes[1:]] == [*(f"{guard}{doc} Adds." for doc in docs), "a=b Adds."]
    assert {row[":END_ID"] for row in relationships} == {nodes[1]["id:ID"]} == {f"{guard}=sums.py::f0"}


def test_an_output_that_cannot_be_written_is_named(root, tmp_path):
    assert "name a folder with --output" in sidecar("export", "--format", "neo4j", "--root", root).output
    refused = sidecar("export", "--root", root, "--output", tmp_path)
    assert refused.exit_code == 1
    assert f"Cannot write {tmp_path}" in refused.output

# ruff: noqa: E501 - answers are shown as the agent gets them
import json

import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from sidecar.tools.table import GRAPH_QUERIES
from tests.support.commands import sidecar
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

SHOP = '''
--- billing/invoices.py
from billing.taxes import tax_rate
from billing.ledger import Ledger

def invoice_total(lines, country):
    total = 0
    for line in lines:
        if line.price > 0 and not line.free:
            total += line.price * line.count
    return total * (1 + tax_rate(country))

def post_invoice(ledger: Ledger, lines):
    ledger.record(invoice_total(lines, "de"))
--- billing/taxes.py
from billing.ledger import Ledger

def tax_rate(country):
    return 0.19

def tax_forgotten(ledger: Ledger): ...
--- billing/ledger.py
class Ledger:
    def record(self, amount): ...

class AuditedLedger(Ledger):
    def record(self, amount):
        audit(amount)

def audit(amount): ...
--- shipping/parcels.py
from shipping.routes import route_factor
from shipping.depots import Depot

def parcel_weight(boxes, zone):
    """Another name, another comment, the same shape."""
    weight = 10
    for box in boxes:  # each box
        if box.mass > 5 and not box.empty:
            weight += box.mass * box.amount
    return weight * (2 + route_factor(zone, Depot))
--- shipping/routes.py
from shipping.depots import Depot

def route_factor(zone, depot: Depot): ...
--- shipping/depots.py
from billing.invoices import post_invoice
from shipping.parcels import parcel_weight

class Depot:
    def dispatch(self, boxes):
        post_invoice(None, map(parcel_weight, boxes))
--- tests/test_invoices.py
from billing.invoices import invoice_total

def test_total(anything):
    invoice_total([], "de")
    anything.tax_rate()
--- README.md
# Shop
'''


@pytest.fixture
def query(tmp_path):
    project = make_project(tmp_path, SHOP)

    def query(name, **arguments):
        return ask(project, "query_graph", query=name, **arguments)

    query.project = project
    return query


def test_references_are_grouped_by_kind(query):
    assert query("references", symbol="Ledger") == snapshot("""\
billing.ledger.Ledger (billing/ledger.py:1): 5 references in 3 files
references:
  billing/invoices.py: post_invoice 11
  billing/taxes.py: tax_forgotten 6
inherits:
  billing/ledger.py: AuditedLedger 4
imports:
  billing/invoices.py: 2
  billing/taxes.py: 1\
""")


def test_callers_and_callees_go_as_many_hops_as_asked(query):
    assert query("callers", symbol="tax_rate", hops=3) == snapshot("""\
billing.taxes.tax_rate (billing/taxes.py:3): 4 callers within 3 hops; also 1 unresolved call of that name
hop 1:
  billing/invoices.py: invoice_total 9
hop 2:
  billing/invoices.py: post_invoice 12 (calls invoice_total)
  tests/test_invoices.py: test_total 4 (calls invoice_total)
hop 3:
  shipping/depots.py: Depot.dispatch 6 (calls post_invoice)\
""")
    assert query("callers", symbol="tax_rate", hops=1) == snapshot("""\
billing.taxes.tax_rate (billing/taxes.py:3): 1 caller within 1 hop; also 1 unresolved call of that name
hop 1:
  billing/invoices.py: invoice_total 9\
""")
    assert query("callees", symbol="Depot", hops=3) == snapshot("""\
shipping.depots.Depot (shipping/depots.py:4): 6 callees within 3 hops
hop 1:
  billing/invoices.py: post_invoice 11 (from dispatch)
hop 2:
  billing/ledger.py: Ledger.record 2 (from post_invoice), AuditedLedger.record 5? (from post_invoice)
  billing/invoices.py: invoice_total 4 (from post_invoice)
hop 3:
  billing/taxes.py: tax_rate 3 (from invoice_total)
  billing/ledger.py: audit 8? (from record)\
""")


def test_a_path_prefers_resolved_calls_and_labels_dispatch_and_direction(query):
    assert query("path", symbol="dispatch", target="tax_rate") == snapshot("""\
3 steps from Depot.dispatch to tax_rate:
  shipping.depots.Depot.dispatch (shipping/depots.py:5)
  line 6 calls billing.invoices.post_invoice (billing/invoices.py:11)
  line 12 calls billing.invoices.invoice_total (billing/invoices.py:4)
  line 9 calls billing.taxes.tax_rate (billing/taxes.py:3)\
""")
    assert query("path", symbol="audit", target="post_invoice") == snapshot("""\
No path from audit to post_invoice, but one in the other direction:
  billing.invoices.post_invoice (billing/invoices.py:11)
  line 12 calls billing.ledger.Ledger.record (billing/ledger.py:2)
  overridden? by billing.ledger.AuditedLedger.record (billing/ledger.py:5)
  line 6 calls billing.ledger.audit (billing/ledger.py:8)\
""")
    assert query("path", symbol="tax_rate", target="audit") == snapshot("No path from tax_rate to audit or back.")


def test_communities_are_named_from_their_content_and_joined_by_bridges(query):
    assert query("communities") == snapshot("""\
2 communities of files that use one another, without tests
1. billing, ledger, invoices: 3 files in billing
  files: ledger.py, taxes.py, invoices.py
  key: Ledger, tax_rate, post_invoice, audit, invoice_total, AuditedLedger
2. shipping, parcels, depots: 3 files in shipping
  files: depots.py, routes.py, parcels.py
  key: Depot, route_factor, parcel_weight\
""")
    assert query("communities", symbol="route_factor") == snapshot("""\
The community of route_factor, of 2:
2. shipping, parcels, depots: 3 files in shipping
  files: depots.py, routes.py, parcels.py
  key: Depot, route_factor, parcel_weight\
""")
    assert query("bridges") == snapshot("""\
1 bridge between communities, each with its main symbols
2 (shipping, parcels, depots) -> 1 (billing, ledger, invoices): 1 use
  post_invoice (billing/invoices.py:11)\
""")


def test_cycles_name_each_import(query):
    assert query("cycles") == snapshot("""\
2 import cycles
  shipping/depots.py:2 -> shipping/parcels.py:2 -> back [in a tangle of 3 files]
  shipping/routes.py:1 -> shipping/depots.py:2 -> shipping/parcels.py:1 -> back\
""")
    assert query("cycles", path="billing") == "No import cycles."


def test_unused_symbols_come_with_what_was_spared(query):
    assert query("unused", path="billing") == snapshot("""\
1 symbol unused within this project
  billing/taxes.py: tax_forgotten 6
spared, though without callers: may be found by a framework 1, overrides 1\
""")


def test_similar_functions_share_a_shape_and_no_name(query):
    assert query("similar", symbol="invoice_total") == snapshot("""\
billing.invoices.invoice_total (billing/invoices.py:4): 1 function of similar structure
  shipping/parcels.py: parcel_weight 4-10 (98%)\
""")
    assert query("similar") == snapshot("""\
1 group of functions with nearly the same structure
2 alike:
  shipping/parcels.py: parcel_weight 4-10 (100%)
  billing/invoices.py: invoice_total 4-9 (98%)\
""")


def test_syntax_nodes_are_found_by_type_position_and_pattern(query):
    path = "billing/invoices.py"
    assert query("syntax", path=path, node_type="call") == snapshot("""\
billing/invoices.py: 3 nodes
in binary_operator 9 < parenthesized_expression 9 < binary_operator 9 < return_statement 9 < block 5 < function_definition invoice_total 4 < module 1
  9:25 call: tax_rate(country)
in block 12 < function_definition post_invoice 11 < module 1
  12:5 call: ledger.record(invoice_total(lines, "de"))
in argument_list 12 < call 12 < block 12 < function_definition post_invoice 11 < module 1
  12:19 call: invoice_total(lines, "de")\
""")
    assert query("syntax", path=path, position="7:17") == snapshot("""\
billing/invoices.py: 1 node
in attribute 7 < comparison_operator 7 < boolean_operator 7 < if_statement 7 < block 7 < for_statement 6 < block 5 < function_definition invoice_total 4 < module 1
  7:17 identifier: price\
""")
    assert query("syntax", path=path, pattern='((identifier) @use (#eq? @use "Ledger"))', position=11) == snapshot("""\
billing/invoices.py: 1 node
in type 11 < typed_parameter 11 < parameters 11 < function_definition post_invoice 11 < module 1
  11:26 identifier @use: Ledger\
""")


def test_bad_questions_say_what_to_change(query):
    path = "billing/taxes.py"
    assert [
        query("callers"),
        query("path", symbol="audit"),
        query("unused", path="biling"),
        query("similar", symbol="Ledger"),
        query("communities", path="README.md"),
        query("syntax", path="billing"),
        query("syntax", path="README.md"),
        query("syntax", path=path, position="x"),
        query("syntax", path=path, position="99"),
        query("syntax", path=path, node_type="function"),
        query("syntax", path=path, pattern="(no_such_node) @x"),
        query("syntax", path=path, pattern='((identifier) @x (#match? @x "("))'),
    ] == snapshot(
        [
            "error: The callers query needs `symbol`.",
            "error: The path query needs `target`.",
            "error: There is no file or folder 'biling'. Did you mean billing?",
            "error: billing.ledger.Ledger is a class. Name a function or a method.",
            "error: README.md is in no community. Omit `symbol` and `path` to list them all.",
            "error: 'billing' is a folder. The syntax query takes one file as `path`.",
            "error: There is no parser for README.md. Use outline or grep.",
            "error: `position` must be a line or line:column, counted from 1, not 'x'.",
            "error: Line 99 is past the end: the file has 6 lines.",
            "error: This language has no node type 'function'. The file has function_definition.",
            "error: `pattern` is not a valid tree-sitter query for this language: Invalid node type at row 0, column 1: no_such_node. A pattern looks like (call function: (identifier) @name); ask with `position` to see which node types a line has.",
            "error: `pattern` is not a valid tree-sitter query for this language: Invalid predicate in pattern at row 0: regular expression error. A pattern looks like (call function: (identifier) @name); ask with `position` to see which node types a line has.",
        ]
    )
    assert "is outside the project" in query("syntax", path="../other.py")


@pytest.mark.parametrize("name", GRAPH_QUERIES)
def test_every_query_gives_json_and_keeps_to_a_small_budget(query, name):
    given = {"path": "billing/invoices.py"} if name == "syntax" else {"symbol": "invoice_total", "target": "tax_rate"}
    assert not {"error", "truncated"} & ask_json(query.project, "query_graph", query=name, **given).keys()
    assert estimate(query(name, max_tokens=40, **given)) <= 40


def test_pages_of_callers_add_up_to_all_of_them(tmp_path):
    callers = "".join(f"def caller_{n}(): f()\n" for n in range(40))
    project, names, offset = make_project(tmp_path, f"--- a.py\ndef f(): ...\n{callers}"), [], 0
    while offset is not None:
        page = ask_json(project, "query_graph", query="callers", symbol="f", offset=offset, max_tokens=700)
        names += [caller["name"] for caller in page["results"]]
        offset = page.get("next_offset")
    assert page["truncated"]
    assert names == [f"caller_{n}" for n in range(40)]


def test_the_command_takes_the_same_arguments(query):
    arguments = ["callers", "--symbol", "audit", "--hops", 1, "--json", "--root", query.project.root]
    assert [caller["name"] for caller in json.loads(sidecar("query-graph", *arguments).stdout)["results"]] == ["record"]

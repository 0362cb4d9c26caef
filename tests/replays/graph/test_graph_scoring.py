import json

from click.testing import CliRunner
from inline_snapshot import snapshot

from replays.cli import main
from replays.graph.references.contract import CallSite
from replays.graph.scoring import Claim, score
from tests.support.projects import write_files


def test_a_claim_is_wrong_only_where_the_reference_has_another_answer():
    sites = [
        CallSite("a.py", 1, 1, "save", True, [("b.py", "save")]),
        CallSite("a.py", 2, 2, "join", True, []),
        CallSite("a.py", 3, 3, "guess", False, []),
        CallSite("a.py", 4, 5, "Cart", True, [("b.py", "Cart")]),
        CallSite("a.py", 6, 6, "local", True, [("a.py", "local")]),
    ]
    claims = [Claim("a.py", line, "b.py", name) for line, name in enumerate(["save", "join", "guess", "__init__"], 1)]
    found = score(claims, sites, {"a.py", "b.py"})
    assert found == (1, [Claim("a.py", 2, "b.py", "join")], [Claim("a.py", 5, "b.py", "Cart")], 1)
    assert (found.precision, found.recall) == (0.5, 0.5)


def test_a_call_counts_once_whether_its_declaration_or_its_body_is_named():
    sites = [CallSite("a.c", 1, 1, "save", True, [("b.c", "save")], [("b.h", "save")])]
    header, body = (Claim("a.c", 1, path, "save") for path in ("b.h", "b.c"))
    for claims in ([header], [body], [header, body]):
        assert score(claims, sites, {"a.c", "b.c", "b.h"}) == (1, [], [], 0)


def test_a_python_project_is_scored_against_jedi_and_left_as_it_was(tmp_path):
    write_files(
        tmp_path / "shop",
        """
        --- cart.py
        class Cart:
            def total(self): ...
        --- main.py
        from cart import Cart
        Cart().total()
        """,
    )
    result = CliRunner().invoke(main, ["graph", str(tmp_path / "shop"), "--json"])
    assert json.loads(result.stdout) == snapshot(
        [
            {
                "project": "shop",
                "reference": "jedi",
                "tool": "sidecar",
                "precision": 1.0,
                "recall": 1.0,
                "right": 2,
                "wrong": 0,
                "missed": 0,
                "unjudged": 0,
            }
        ]
    )
    assert sorted(each.name for each in (tmp_path / "shop").iterdir()) == ["cart.py", "main.py"]


def test_typescript_without_its_compiler_says_how_to_get_it(tmp_path):
    write_files(tmp_path / "web", "--- a.ts\nexport const a = 1;\n")
    result = CliRunner().invoke(main, ["graph", str(tmp_path / "web")])
    assert result.exit_code != 0
    assert "npm install typescript@5" in result.output

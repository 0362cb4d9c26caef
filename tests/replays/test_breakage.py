import json

from click.testing import CliRunner
from inline_snapshot import snapshot

from replays.breakage.checkers import mypy_blind_spots
from replays.breakage.mutations import KINDS, applied, seeded
from replays.cli import main
from store.code.languages.registry import parse
from tests.support.projects import write_files


def mutated(root, path):
    source = (root / path).read_bytes()
    return [applied(source, seeded(root, [path], kind, 9, seed=1)).decode() for kind in KINDS]


def test_each_kind_of_change_to_python(tmp_path):
    write_files(tmp_path, "--- a.py\ndef f(self, a, b: int = 1): ...")
    assert mutated(tmp_path, "a.py") == snapshot(
        [
            "def f(self, a, probe: memoryview, b: int = 1): ...",
            "def f(self, a, b: int = 1, probe = 0): ...",
            "def f(self, a): ...",
            "def f(self, a, b: int ): ...",
            "def f(self, a, b_renamed: int = 1): ...",
        ]
    )


def test_changes_to_typescript_parse_and_move_no_line(tmp_path):
    write_files(tmp_path, "--- a.ts\nconst f = (\n  a: number,\n  b?: string,\n) => a;\nclass C { m(...r) {} }\n")
    for source in mutated(tmp_path, "a.ts"):
        assert source.count("\n") == 5
        assert not parse("typescript", source.encode()).root_node.has_error


def test_mypy_tells_named_and_missed_calls_apart(tmp_path):
    write_files(
        tmp_path,
        """
        --- lib.py
        class Cart:
            def total(self): ...
        --- app.py
        from lib import Cart

        Cart().total()
        {1: Cart}.copy().popitem()[1]().total()
        """,
    )
    result = CliRunner().invoke(main, ["breakage", str(tmp_path), "--json"], catch_exceptions=False)
    outcome = json.loads(result.output)[tmp_path.name]["add a required parameter"]
    assert outcome["broken"] == [["app.py", 3, "call"], ["app.py", 4, "call"]]
    assert (outcome["missed"], outcome["unjudged"], outcome["false"]) == ([["app.py", 4]], [], [])


def test_a_call_on_a_value_of_unknown_type_is_a_blind_spot_of_mypy(tmp_path):
    write_files(tmp_path / "project", "--- a.py\ndef f(cart, name: str):\n    cart.total()\n    name.upper()\n")
    assert mypy_blind_spots(tmp_path / "project", ["a.py"]) == {("a.py", 2, "total")}


def test_typescript_without_the_compiler_is_refused_with_the_option_to_give(tmp_path):
    write_files(tmp_path, "--- a.ts\nexport function f() {}\n")
    result = CliRunner().invoke(main, ["breakage", str(tmp_path)])
    assert result.exit_code == 1
    assert "--typescript" in result.output

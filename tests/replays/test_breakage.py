import json
import os
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from inline_snapshot import snapshot

from replays.breakage.checkers import mypy_blind_spots
from replays.breakage.complaints import Complaint
from replays.breakage.kinds import KINDS, SYNTAX
from replays.breakage.mutations import Corpus, applied, seeded
from replays.breakage.places import Places
from replays.cli import main
from store.code.languages.registry import parse
from tests.support.projects import write_files

RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
"""Read on import, because each test gets a scratch home, in which cargo would find no toolchain."""


def mutated(root, path):
    source, corpus = (root / path).read_bytes(), Corpus(root, [path])
    drawn = (seeded(corpus, kind.mutator, 9, "seed") for name, kind in KINDS.items() if name != SYNTAX)
    return [applied(source, mutations).decode() for mutations in drawn if mutations]


def measured(root, kind, *options):
    result = CliRunner().invoke(main, ["breakage", str(root), "--json", "--kind", kind, *options])
    assert result.exit_code == 0, result.output
    return json.loads(result.output)[root.name][kind]


def test_each_kind_of_change_to_python(tmp_path):
    write_files(tmp_path, "--- a.py\ndef f(self, a, b: int = 1): ...")
    assert mutated(tmp_path, "a.py") == snapshot(
        [
            "def f(self, a, probe: memoryview, b: int = 1): ...",
            "def f(self, a, b: int = 1, probe = 0): ...",
            "def f(self, a): ...",
            "def f(self, a, b: int ): ...",
            "def f(self, a, b_renamed: int = 1): ...",
            "def f(self, probe: memoryview, a, b: int = 1): ...",
            "def fRenamed(self, a, b: int = 1): ...",
            "",
            "async def f(self, a, b: int = 1): ...",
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
    outcome = measured(tmp_path, "add a required parameter")
    assert outcome["broken"] == [["app.py", 3, "call"], ["app.py", 4, "call"]]
    assert (outcome["missed"], outcome["unjudged"], outcome["false"]) == ([["app.py", 4]], [], [])


def test_a_call_on_a_value_of_unknown_type_is_a_blind_spot_of_mypy(tmp_path):
    write_files(tmp_path / "project", "--- a.py\ndef f(cart, name: str):\n    cart.total()\n    name.upper()\n")
    assert mypy_blind_spots(tmp_path / "project", ["a.py"]) == {("a.py", 2, "total")}


def test_a_promoted_go_method_of_the_wrong_type_is_at_fault_where_it_is_declared(tmp_path):
    source = "package a\ntype Base struct{}\nfunc (b *Base) Sort(n int) {}\ntype Leaf struct {\n\tBase\n}\n"
    write_files(tmp_path, f"--- a.go\n{source}")
    message = "*Leaf does not implement Node (wrong type for method Sort)"
    complaint = Complaint("b.go", 1, 1, "go", message)
    assert Places(Corpus(tmp_path, ["a.go"]), []).meant(complaint) == [("a.go", 3)]


def test_typescript_without_the_compiler_is_refused_with_the_option_to_give(tmp_path):
    write_files(tmp_path, "--- a.ts\nexport function f() {}\n")
    result = CliRunner().invoke(main, ["breakage", str(tmp_path)])
    assert result.exit_code == 1
    assert "--typescript" in result.output


@pytest.mark.parametrize(
    ("compiler", "files", "place"),
    [
        ("javac", "--- A.java\nimport java.util.List;\nclass A {\nList<A> a;\n}\n", ["A.java", 3]),
        (
            "cargo",
            '--- Cargo.toml\n[package]\nname = "a"\n--- src/lib.rs\nuse std::fmt;\npub fn f(_: fmt::Error) {}\n',
            ["src/lib.rs", 2],
        ),
    ],
)
def test_a_compiler_confirms_a_dropped_import_and_its_verdict_is_kept(tmp_path, monkeypatch, compiler, files, place):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    if (
        not shutil.which(compiler)
        or subprocess.run([compiler, "--version"], capture_output=True, check=False).returncode
    ):
        pytest.skip(f"{compiler} is not installed")
    write_files(tmp_path / "project", files)
    arguments = (tmp_path / "project", "drop an import", "--cache", str(tmp_path / "verdicts"))
    outcome = measured(*arguments)
    assert (outcome["broken"], outcome["warned"], outcome["false"]) == ([[*place, "name"]], [place], [])
    monkeypatch.setenv("PATH", "")
    assert measured(*arguments) == outcome

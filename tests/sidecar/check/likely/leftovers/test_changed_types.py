import pytest

from sidecar.check.likely.leftovers.changed_types import changed_types
from tests.support.leftovers import edited, places, run_finder

# For each language: the definition, its old and new type, and a file that calls it on its last line.
LANGUAGES = {
    "py": ("def cost(n: int): pass", "int", "str", "from Tax import cost\ncost(1)"),
    "ts": ("export function cost(n: number) {}", "number", "string", "import { cost } from './Tax'\ncost(1)"),
    "go": ("package a\nfunc cost(n int) {}", "int", "string", "package a\nfunc f() { cost(1) }"),
    "java": ("class Tax { static void cost(int n) {} }", "int", "String", "class Use {\nvoid f() { Tax.cost(1); } }"),
    "kt": ("fun cost(n: Int) {}", "Int", "String", "\nfun f() { cost(1) }"),
    "cs": (
        "class Tax { public static void cost(int n) {} }",
        "int",
        "string",
        "class Use {\nvoid F() { Tax.cost(1); } }",
    ),
    "php": ("<?php function cost(int $n) {}", "int", "string", "<?php\ncost(1);"),
    "c": ("void cost(int n) {}", "int n", "int *n", '#include "Tax.c"\nvoid f() { cost(1); }'),
    "cpp": ("void cost(int n) {}", "int", "Money", '#include "Tax.cpp"\nvoid f() { cost(1); }'),
}

USERS = """
--- users.py
def find(name: str, limit: int = 1) -> User:
    pass
--- app.py
from users import find

def main():
    find("a")
    user = find("b")
    find("c", limit=2)
"""
MAY_BE_ABSENT = ("users.py", "-> User", "-> User | None")


@pytest.mark.parametrize("extension", LANGUAGES)
def test_a_call_is_named_when_its_parameter_has_another_type(tmp_path, extension):
    definition, old, new, use = LANGUAGES[extension]
    files = f"--- Tax.{extension}\n{definition}\n--- Use.{extension}\n{use}\n"
    assert places(changed_types, edited(tmp_path, files, (f"Tax.{extension}", old, new))) == [f"Use.{extension}:2"]


def test_a_rust_result_that_became_optional_is_followed(tmp_path):
    files = """
    --- Cargo.toml
    [package]
    name = "shop"
    --- src/tax.rs
    pub fn cost() -> u8 { 1 }
    --- src/lib.rs
    mod tax;
    fn f() { let n = tax::cost(); }
    """
    assert places(changed_types, edited(tmp_path, files, ("src/tax.rs", "u8", "Option<u8>"))) == ["src/lib.rs:2"]


@pytest.mark.parametrize("index", ["current", "behind"])
def test_only_the_calls_that_take_the_result_are_named(tmp_path, index):
    [finding], _ = run_finder(changed_types, edited(tmp_path, USERS, MAY_BE_ABSENT, index=index))
    assert (finding.kind, finding.sure, finding.file_path, finding.line) == ("changed_type", False, "app.py", 5)
    assert finding.reason == "may expect the old result: `find` (users.py) now returns `User | None` instead of `User`"


def test_only_the_calls_that_pass_the_parameter_are_named(tmp_path):
    assert places(changed_types, edited(tmp_path, USERS, ("users.py", "int = 1", "str = ''"))) == ["app.py:6"]


def test_a_call_that_has_moved_since_indexing_has_its_saved_line(tmp_path):
    project = edited(tmp_path, USERS, MAY_BE_ABSENT, ("app.py", "from", "import os\nimport re\nfrom"), index="behind")
    assert places(changed_types, project) == ["app.py:7"]


def test_a_call_beside_an_edit_has_been_looked_at(tmp_path):
    edit = ("app.py", '("b")\n', '("b")\n    assert user\n')
    assert places(changed_types, edited(tmp_path, USERS, MAY_BE_ABSENT, edit)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("name: str", "name: str | bytes"),
        ("name: str", "name: Optional[str]"),
        ("name: str", "name: Any"),
        ("name: str", "name"),
        ("limit: int", "limit: float"),
        ("-> User", '-> "models.User"'),
        ("-> User", "-> Self"),
        ("def find(name: str", "Name = str\ndef find(name: Name"),
    ],
)
def test_a_type_that_suits_every_old_call_is_left_alone(tmp_path, old, new):
    assert run_finder(changed_types, edited(tmp_path, USERS, ("users.py", old, new))) == ([], [])


def test_without_an_index_the_type_is_counted_as_unchecked(tmp_path):
    project = edited(tmp_path, USERS, MAY_BE_ABSENT, index="absent")
    assert run_finder(changed_types, project) == ([], ["1 changed type whose calls are not indexed"])


def test_results_that_only_gained_names_have_not_changed(tmp_path):
    files = """
        --- go.mod
        module m
        --- a.go
        package m
        func Read() (int, error) { return 1, nil }
        --- b.go
        package m
        func g() { n, err := Read() }
        """
    assert places(changed_types, edited(tmp_path, files, ("a.go", "(int, error)", "(n int, err error)"))) == []

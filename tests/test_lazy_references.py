"""Loads everything that the source names in a string and imports only on first use.

Neither mypy nor import-linter sees these names, so a rename would otherwise fail only when a user asks for the thing.
They are found by their shape, so a new table needs no change here.
"""

import ast
import re
import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from sidecar.clients import table as clients

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = PROJECT["tool"]["importlinter"]["root_packages"]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in PACKAGES
    for file in sorted((ROOT / package).rglob("*.py"))
}
MEMBER = re.compile(r"[a-z_][a-z0-9_.]*:[A-Za-z_]\w*")
MODULE = re.compile(rf"({'|'.join(PACKAGES)})(\.[a-z_][a-z0-9_]*)+")
FILE_NAMES = (".log", ".json", ".db", ".exe", ".toml", ".md", ".js", ".ts")


def strings_in(tree):
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]


TREES = {module: ast.parse(file.read_text(encoding="utf-8")) for module, file in FILES.items()}
STRINGS = {module: strings_in(tree) for module, tree in TREES.items()}


def imports_of(tree):
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return {node.module for node in nodes} | {f"{node.module}.{alias.name}" for node in nodes for alias in node.names}


IMPORTS = {module: imports_of(tree) for module, tree in TREES.items()}
LOADERS = [module for module in FILES if "importlib.import_module" in IMPORTS[module]]


@cache
def bases_for(holder):
    """Returns the packages that a table's rows may be relative to.

    They are those that the table's module, or a loader that imports it, lies in or spells out.
    """
    modules = [holder, *(loader for loader in LOADERS if holder in IMPORTS[loader])]
    spelt = [text.rstrip(".") for module in modules for text in STRINGS[module] if text.rstrip(".") in FILES]
    return ["", *(module.rpartition(".")[0] for module in modules), *spelt]


def modules_meant(holder, reference):
    names = (f"{base}.{reference.partition(':')[0]}".lstrip(".") for base in bases_for(holder))
    return [name for name in names if name in FILES]


def member_references():
    """Yields the `module:member` strings of each table, which leaves out lookalikes such as `test:ci`.

    A table is a statement with such strings, in a module that imports by name or where one of them names our module.
    """
    for holder, tree in TREES.items():
        for statement in tree.body:
            references = sorted({text for text in strings_in(statement) if MEMBER.fullmatch(text)})
            if holder in LOADERS or any(modules_meant(holder, reference) for reference in references):
                yield from ((holder, reference) for reference in references)


def module_references():
    texts = {text for strings in STRINGS.values() for text in strings}
    return sorted(text for text in texts if MODULE.fullmatch(text) and not text.endswith(FILE_NAMES))


def worker_modules():
    calls = (node for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.Call))
    return sorted({ast.literal_eval(call.args[0]) for call in calls if ast.unparse(call.func).endswith("start_child")})


MEMBERS = list(member_references())


@pytest.mark.parametrize(("holder", "reference"), MEMBERS)
def test_a_row_of_a_table_names_something_that_loads(holder, reference):
    member = reference.partition(":")[2]
    assert any(hasattr(import_module(name), member) for name in modules_meant(holder, reference))


@pytest.mark.parametrize("module", module_references())
def test_a_module_named_in_a_string_loads(module):
    assert import_module(module).__name__ in FILES


@pytest.mark.parametrize("module", worker_modules())
def test_a_worker_module_has_a_main_function(module):
    assert callable(import_module(module).main)


@pytest.mark.parametrize("reference", PROJECT["project"]["scripts"].values())
def test_a_console_entry_point_loads(reference):
    module, _, function = reference.partition(":")
    assert callable(getattr(import_module(module), function))


@pytest.mark.parametrize("name", clients.CLIENTS)
def test_each_part_of_a_client_loads(name, tmp_path):
    assert clients.hook_adapter(name) and clients.client_setup(name, str(tmp_path))
    assert bool(clients.transcript_reader(name)) == clients.client_named(name).has_transcript


def test_the_search_finds_every_known_table():
    found = {reference.partition(":")[2] for _, reference in MEMBERS}
    assert found >= {"serve", "bench", "get_session_summary", "bridges", "broken_uses", "PYTHON"}
    assert worker_modules()

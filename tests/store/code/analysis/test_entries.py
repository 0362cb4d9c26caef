from inline_snapshot import snapshot

from store.code.analysis.entries import entry_points
from tests.support.indexing import indexed

PROJECT = """
--- pyproject.toml
[project.scripts]
shop = "shop:start"  # handed on by the package
gone = "shop.cli:missing"
--- shop/__init__.py
from shop.cli import start
--- shop/cli.py
import click
from shop.core.prices import total

def start(): total()

@click.command()
def restock(): ...
--- shop/core/prices.py
def total(): inner()
def inner(): ...
--- scripts/release.py
def main(): ...
--- tests/test_cli.py
def main(): ...
--- web/package.json
\ufeff{"name": "web", "bin": {"serve": "./dist/serve.js",}, "exports": {".": {"import": "./dist/index.mjs"}}}
--- web/src/serve.ts
export const port = 1;
--- web/src/index.ts
export const name = 1;
--- broken/package.json
{"bin":
"""


def test_a_project_is_entered_by_scripts_mains_and_commands_and_a_folder_by_what_outsiders_use(tmp_path):
    reader = indexed(tmp_path, PROJECT)

    def listed(*arguments):
        return [f"{symbol.qualified_name}: {reason}" for symbol, reason in entry_points(reader, *arguments)]

    assert listed() == snapshot(
        [
            "shop.cli.start: script shop",
            "shop.cli.restock: command",
            "web/src/serve: script serve",
            "web/src/index: package web",
            "scripts.release.main: main",
        ]
    )
    assert listed("shop/core") == snapshot(["shop.core.prices.total: used by 1 outside file"])
    assert listed("", 2) == listed()[:2]


def test_a_test_module_inside_a_source_file_is_no_outside_user(tmp_path):
    code = indexed(
        tmp_path,
        """
--- Cargo.toml
[package]
name = "shop"
--- src/prices/mod.rs
pub fn total() {}
pub fn rounded() {}
--- src/lib.rs
mod prices;
pub fn pay() { prices::total() }
#[cfg(test)]
mod tests {
    #[test]
    fn rounds() { crate::prices::rounded() }
}
""",
    )
    assert [entry.symbol.name for entry in entry_points(code, "src/prices")] == ["total"]

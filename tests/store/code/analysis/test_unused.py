import sqlite3
from contextlib import closing

import pytest

from store.code.analysis.unused import unused
from store.errors import SidecarError
from tests.support.indexing import indexed

# Everything that should be listed has `dead` in its name, and nothing else does.
PYTHON = """
--- pyproject.toml
[project.scripts]
tool = "app.jobs:launch"
--- app/__init__.py
from app.api import Client
--- app/api.py
__all__ = ["listed"]

class Client:
    def public_method(self): ...
    def _dead_private(self): ...

def listed(): ...
--- app/jobs.py
import http.server
import flask

site = flask.Flask(__name__)

def launch():
    pool(as_value)
    Worker().run(None)
    Handler()

def main(): ...
def as_value(): ...
def only_in_tests(): ...
def in_template(): ...
def dead_function(): ...  # dead_function is kept for now
def dead_recursion(): dead_recursion()

@site.route("/")
def registered(): ...

class DeadClass:
    def member(self): ...

class DeadError(ValueError): ...

class Base:
    def step(self): ...

class Worker(Base):
    def __len__(self): ...
    def step(self): ...
    def run(self, unknown):
        unknown.by_name_only()
        return getattr(self, "visit_" + unknown)
    def by_name_only(self): ...
    def visit_leaf(self): ...
    @staticmethod
    def dead_static(): ...

class Mixin:
    def log_message(self): ...

class Handler(Mixin, http.server.BaseHTTPRequestHandler):
    def do_GET(self): ...

class Discovered(flask.views.View): ...
--- app/other.py
def dead_namesake(): ...
--- app/third.py
def dead_namesake(): ...
dead_namesake()
--- page.html
{{ in_template }}
--- tests/test_jobs.py
from app.jobs import only_in_tests
def helper_in_a_test(): only_in_tests()
"""
TYPESCRIPT = """
--- a.ts
export function exported() {
  new Proxy({}, { ownKeys() { return []; }, has: () => true });
  reader.onload = () => {};
}
function deadFunction() {}
const deadArrow = () => {};
interface DeadShape { size: number }
export class Service {
  constructor() {}
  open() {}
  private deadMethod() {}
}
"""


def listed(reader, under=""):
    return [f"{symbol.file_path} {symbol.name}" for symbol in unused(reader, under).symbols]


def test_python_spares_whatever_something_else_may_call(tmp_path):
    reader = indexed(tmp_path, PYTHON)
    in_jobs = ["dead_function", "dead_recursion", "DeadClass", "DeadError", "dead_static"]
    expected = ["app/api.py _dead_private", *(f"app/jobs.py {name}" for name in in_jobs), "app/other.py dead_namesake"]
    assert listed(reader) == expected
    assert listed(reader, "app/other.py") == expected[-1:]


def test_typescript_spares_exports_and_members_of_objects(tmp_path):
    names = ["deadFunction", "deadArrow", "DeadShape", "deadMethod"]
    assert listed(indexed(tmp_path, TYPESCRIPT)) == [f"a.ts {name}" for name in names]


def test_methods_of_outside_traits_and_explicitly_public_ones_are_spared(tmp_path):
    rust = (
        "struct A;\nimpl serde::Serialize for A {\n    fn serialize(&self) {}\n}\nimpl A {\n    fn dead(&self) {}\n}\n"
    )
    php = "<?php\nclass B {\n    public function offered() {}\n    private function deadToo() {}\n}\nnew B();\n"
    reader = indexed(tmp_path, f"--- a.rs\n{rust}fn main() {{ let a: A = A; }}\n--- b.php\n{php}")
    assert listed(reader) == ["a.rs dead", "b.php deadToo"]


def test_a_half_built_index_gives_no_list(tmp_path):
    reader = indexed(tmp_path, TYPESCRIPT)
    with closing(sqlite3.connect(reader.project.index_path)) as connection, connection:
        connection.execute("INSERT INTO unlinked SELECT id FROM files")
    with pytest.raises(SidecarError, match="Ask again when indexing is done"):
        unused(reader)

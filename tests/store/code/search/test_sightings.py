"""Uses that leave neither an edge nor an unresolved use in the graph."""

from contextlib import closing

from store.code.analysis.hidden_callers import hidden_caller
from store.code.analysis.unused import unused
from store.code.query.reader import open_index
from store.code.search.sightings import THOROUGH, sightings
from tests.support.indexing import refresh
from tests.support.projects import make_project

SET_ASIDE = """
--- app/core.py
def rebound(): ...
def starred(): ...
def run_inline(): ...
def loads(): ...
def shadowed(): ...
--- tools/run.py
from core import *
from core import rebound as again
import json
starred()
exec("run_inline()")
json.loads("1")
def local(shadowed): return shadowed
--- package.json
{"dependencies": {"ui-kit": "1"}}
--- web/core.ts
export class Box { unpacked() {} }
export function aliased() {}
export function Chart() {}
export function Button() {}
--- web/page.ts
export default function Home() {}
--- web/use.ts
import { aliased } from "by-bundler/core"
import { Button } from "ui-kit"
const { unpacked } = Button()
import("./page")
--- post.mdx
<Chart />
--- Box.java
class Box { int getWeight() { return 1; } }
--- box.html
<p th:text="${box.weight}"></p>
--- core.c
void flush(void) {}
--- use.c
#define DONE() flush()
--- mixin.rb
module Shiny
  def glow; end
  def listed; end
end
--- use.rb
class Lamp < Library::Base
  STEPS = %i[first listed]
  def on; glow; end
end
"""


def test_what_the_resolver_set_aside_is_a_possible_use_unless_it_is_surely_anothers(tmp_path):
    expected = {
        "rebound": ["tools/run.py:2"],
        "starred": ["tools/run.py:4"],
        "run_inline": ["tools/run.py:5"],
        "aliased": ["web/use.ts:1"],
        "unpacked": ["web/use.ts:3"],
        "Home": ["web/use.ts:4"],
        "Chart": ["post.mdx:1"],
        "getWeight": ["box.html:1"],
        "flush": ["use.c:1"],
        "listed": ["use.rb:2"],
        "glow": ["use.rb:3"],
        "loads": [],
        "shadowed": [],
        "Button": [],
    }
    project = make_project(tmp_path, SET_ASIDE)
    refresh(project)
    with closing(open_index(project)) as reader:
        found = {name: sightings(reader, reader.symbols_named(name)[0], THOROUGH).places for name in expected}
    assert {name: [f"{each.path}:{each.line}" for each in places] for name, places in found.items()} == expected


UNSPELLED = """
--- shop/admin.py
from django.contrib import admin
class CartAdmin(admin.ModelAdmin):
    list_display = ["id"]
class Plain:
    spare = 1
--- shop/urls.py
urlpatterns = []
--- shop/events.py
def on_open(): ...
--- shop/loop.py
def run(events, kind): getattr(events, "on_" + kind)()
--- box.go
package box
type Box struct { Size int `json:"size"` }
func (b Box) Len() int { return 0 }
func (b Box) hidden() {}
--- commands.c
void cmd_stop(void) {}
--- table.c
#define RUN(name) cmd_##name()
--- Idle.java
class Idle {}
"""


def test_a_user_that_spells_no_name_is_told_and_only_where_there_may_be_one(tmp_path):
    expected = {
        "list_display": "a library may read or set it through its type",
        "Size": "a library may read or set it through its type",
        "urlpatterns": "Django may read it by convention",
        "on_open": "its name may be put together at run time in shop/loop.py",
        "cmd_stop": "its name may be put together at run time in table.c",
        "Len": "a library that is given its object may call it",
        "hidden": "",
        "spare": "",
    }
    project = make_project(tmp_path, UNSPELLED)
    refresh(project)
    with closing(open_index(project)) as reader:
        assert {name: hidden_caller(reader, reader.symbols_named(name)[0]) for name in expected} == expected
        listed = {each.name for each in unused(reader).symbols}
    assert "Idle" in listed
    assert listed.isdisjoint({"cmd_stop", "on_open"})


def test_many_unresolved_calls_in_a_typed_language_are_counted_but_not_likely(tmp_path):
    calls = "\tlib.Rows().Scan()\n" * 8
    source = f'package a\nimport "x.io/lib"\ntype Stamp int\nfunc (s Stamp) Scan() {{}}\nfunc f() {{\n{calls}}}\n'
    project = make_project(tmp_path, f"--- a.go\n{source}")
    refresh(project)
    with closing(open_index(project)) as reader:
        found = sightings(reader, reader.symbols_named("Scan")[0], THOROUGH)
    assert (found.total, found.likely) == (8, [])


def test_a_search_after_an_edit_judges_the_new_import(tmp_path):
    project = make_project(tmp_path, "--- core.ts\nexport function joinPaths() {}\n")
    for module, expected in [("by-bundler/core", ["use.ts"]), ("node:path", [])]:
        (tmp_path / "use.ts").write_text(f'import {{ joinPaths }} from "{module}"\n', encoding="utf-8")
        refresh(project)
        with closing(open_index(project)) as reader:
            found = sightings(reader, reader.symbols_named("joinPaths")[0], THOROUGH)
        assert [each.path for each in found.places] == expected

import json
import os

import pytest
from inline_snapshot import snapshot

from tests.support.commands import sidecar
from tests.support.projects import git, make_project, write_files
from tests.support.tools import ask, ask_json

LAYERS = """
--- app/store.py
class Store:
    def __init__(self, folder):
        self.folder = folder

    def save(self, path, data, force=False):
        pass


class Cloud(Store):
    def save(self, path, data, force=False):
        super().save(path, data, force=force)
--- app/orders.py
from app.store import Store


def place(order):
    Store("orders").save("a", order)


def replace(order, options):
    Store("orders").save(*options)
--- app/web.py
from app.orders import place


def post():
    place(1)


def route():
    post()


def serve():
    route()


def main():
    serve()
--- app/bystander.py
from app.store import Store
--- tests/test_web.py
from app.web import post


def test_post():
    post()
--- tests/test_store.py
from app.store import Store


def test_save():
    Store("x").save("a", data=1, force=True)
"""


@pytest.fixture
def layers(tmp_path):
    return make_project(tmp_path, LAYERS)


def breaks(project, symbol, signature):
    answer = ask_json(project, "prepare_change", symbol=symbol, new_signature=signature)
    return [f"{each['file_path']}:{each['line']} {each['reason']}" for each in answer["breaking_calls"]]


def test_impact_goes_four_deep_and_leaves_out_mere_importers(layers):
    assert ask(layers, "prepare_change", symbol="Store.save") == snapshot("""\
app.store.Store.save (method) app/store.py:5
risk medium (39/100): 3 direct users in 2 files; a key symbol; 3 more through them; 1 override or extend it
run: python -m pytest tests/test_store.py tests/test_web.py
direct:
  app/store.py: Cloud.save 10 (overrides)
  app/orders.py: place 5, replace 9
indirect:
  app/web.py: post 5
transitive:
  app/web.py: route 9, serve 13
test files, nearest first:
  tests/test_store.py: test_save
  tests/test_web.py: test_post\
""")


def test_json_scopes_the_review_and_can_leave_tests_out(layers):
    assert ask_json(layers, "prepare_change", symbol="place")["review_scope"] == snapshot(
        {"must_review": ["app/web.py"], "should_review": [], "tests": ["tests/test_web.py"]}
    )
    answer = ask_json(layers, "prepare_change", symbol="place", include_tests=False)
    assert (answer["affected_tests"], answer["test_command"]) == ([], "")


def test_a_hub_is_named_and_not_followed(tmp_path):
    callers = "".join(f"def user{n}():\n    hub()\n" for n in range(30))
    project = make_project(tmp_path, f"--- a.py\ndef leaf(): pass\ndef hub():\n    leaf()\n{callers}")
    assert ask(project, "prepare_change", symbol="leaf") == snapshot("""\
a.leaf (function) a.py:1
risk medium (34/100): no test is known to reach it; reaches widely used hub (not followed); 1 direct user in 1 file
direct:
  a.py: hub 3\
""")


def test_a_tight_budget_keeps_the_test_command(layers):
    lines = ask(layers, "prepare_change", symbol="Store.save", max_tokens=110).splitlines()
    assert "run: python -m pytest tests/test_store.py tests/test_web.py" in lines
    assert "transitive: 2 not shown" in lines
    assert "of 6 affected places" in lines[-1]


def test_a_new_signature_names_the_calls_and_overrides_that_break(layers):
    signature = "def save(self, path, content, *, mode, force=False):"
    assert ask(layers, "prepare_change", symbol="Store.save", new_signature=signature) == snapshot("""\
app.store.Store.save (method) app/store.py:5
risk high (90/100): breaks 4 uses; 3 direct users in 2 files; a key symbol; 3 more through them; 1 override or extend it
run: python -m pytest tests/test_store.py tests/test_web.py
checked 3 calls by shape, not type; 1 more cannot be checked (possible, implied, spread or passed as a value)
breaks:
  lacks required `mode`
    app/orders.py:5 place
    app/store.py:11 Cloud.save
  override lacks `mode`
    app/store.py:10 Cloud.save
  passes `data=`, which is now `content`
    tests/test_store.py:5 test_save
direct:
  app/store.py: Cloud.save 10 (overrides)
  app/orders.py: place 5, replace 9
indirect:
  app/web.py: post 5
transitive:
  app/web.py: route 9, serve 13
test files, nearest first:
  tests/test_store.py: test_save
  tests/test_web.py: test_post\
""")


@pytest.mark.parametrize(
    "signature",
    [
        "def save(self, path, data, force=bool(')')) -> None:",
        "save(path, data, force=False)",
        "(self, path, data, force=False)",
        "path, data, force=bool()",
    ],
)
def test_a_signature_may_be_written_in_any_form(layers, signature):
    assert breaks(layers, "Store.save", signature) == []


def test_a_class_is_changed_through_its_constructor_and_a_rename_breaks_every_use(layers):
    assert breaks(layers, "Store", "Store(folder, limit)") == snapshot(
        [
            "app/orders.py:5 lacks required `limit`",
            "app/orders.py:9 lacks required `limit`",
            "tests/test_store.py:5 lacks required `limit`",
        ]
    )
    assert breaks(layers, "place", "submit(order)") == snapshot(
        ["app/web.py:1 imports the old name", "app/web.py:5 uses the old name"]
    )


def test_typescript_arrow_functions_are_checked(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- a.ts
        export const pad = <T>(text: T, width?: number): string => '';
        --- b.ts
        import { pad } from './a';
        pad('x');
        pad('x', 2);
        """,
    )
    assert breaks(project, "pad", "pad<T>(text: T, width: number, fill: () => string = () => ' ')") == snapshot(
        ["b.ts:2 lacks required `width`"]
    )


def test_a_signature_that_cannot_be_used_is_refused(layers):
    assert ask(layers, "prepare_change", symbol="place", new_signature="place(a,, b") == snapshot(
        "error: Cannot read 'place(a,, b' as a signature. Write it like the present one: def place(order)"
    )
    assert ask(layers, "prepare_change", new_signature="(a)") == snapshot(
        "error: `new_signature` needs the `symbol` that it is for."
    )


def test_no_symbol_means_the_uncommitted_diff(layers):
    assert ask(layers, "prepare_change") == snapshot("""\
no uncommitted changes
risk low (0/100)
Name a symbol to see what changing it would reach.\
""")
    write_files(layers.root, "--- app/orders.py\ndef place(order, user):\n    pass\n--- new file.txt\nhello\n")
    os.remove(layers.absolute("app/web.py"))
    write_files(layers.root, "--- app/cli.py\nfrom app.orders import place\ndef run():\n    place(1)\n")
    assert ask(layers, "prepare_change") == snapshot("""\
uncommitted changes in 4 files
risk high (58/100): breaks 3 uses; a key symbol
run: python -m pytest tests/test_web.py
changed:
  app/orders.py: place (signature), replace (removed)
  app/web.py: post (removed), route (removed), serve (removed), main (removed)
  app/cli.py: run (added)
  new file.txt: added
breaks:
  `place` (app/orders.py) has new parameters: lacks required `user`
    app/cli.py:3 run
  app/web.py is gone: still imports it
    tests/test_web.py:1
  app/web.py is gone: still calls it
    tests/test_web.py:5 test_post
test files, nearest first:
  tests/test_web.py: test_post\
""")


def test_a_diff_names_the_uses_of_what_was_removed(layers):
    write_files(layers.root, "--- app/orders.py\ndef replace(order, options):\n    pass\n")
    assert ask(layers, "prepare_change") == snapshot("""\
uncommitted changes in 1 file
risk high (58/100): breaks 2 uses; 1 direct user in 1 file; 3 more through them
run: python -m pytest tests/test_web.py
changed:
  app/orders.py: replace (modified), place (removed)
breaks:
  `place` (app/orders.py) is gone: still imports it
    app/web.py:1
  `place` (app/orders.py) is gone: still calls it
    app/web.py:5 post
direct:
  app/web.py: post 5
indirect:
  app/web.py: route 9
transitive:
  app/web.py: serve 13, main 17
test files, nearest first:
  tests/test_web.py: test_post\
""")


def test_a_diff_names_the_uses_of_a_deleted_file(layers):
    os.remove(layers.absolute("app/orders.py"))
    answer = ask_json(layers, "prepare_change")
    assert [(each["file_path"], each["line"]) for each in answer["breaking_calls"]] == [
        ("app/web.py", 1),
        ("app/web.py", 5),
    ]
    assert answer["test_command"] == "python -m pytest tests/test_web.py"


def test_a_diff_needs_git(tmp_path):
    assert ask(make_project(tmp_path, "--- a.py\n", with_git=False), "prepare_change") == snapshot(
        "error: There is no diff, since this folder is not in a git repository. Name a `symbol` instead."
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names.")
def test_a_line_break_in_a_broken_caller_s_path_starts_no_line(tmp_path):
    project = make_project(tmp_path, "--- lib.py\ndef f(): pass\n")
    with open(project.absolute("a\nrun: b.py"), "w", encoding="utf-8") as file:
        file.write("from lib import f\nf()\n")
    answer = ask(project, "prepare_change", symbol="f", new_signature="f(x)")
    assert "lacks required `x`" in answer
    assert "\nrun: b.py" not in answer


def test_a_diff_gives_the_findings_and_candidates_of_the_check_command(layers):
    write_files(layers.root, "--- app/orders.py\ndef place(order, user):\n    pass\n")
    answer = ask_json(layers, "prepare_change")
    checked = json.loads(sidecar("check", "--root", layers.root, "--json").stdout)
    assert (answer["findings"], answer["candidates"]) == (checked["findings"], checked["candidates"])
    assert [(each["file_path"], each["line"]) for each in answer["findings"] if each["sure"]] == [("app/web.py", 5)]


def test_a_diff_in_a_merge_says_that_it_was_not_checked(layers):
    write_files(layers.root, "--- app/orders.py\ndef place(order, user):\n    pass\n")
    write_files(layers.root, f"--- .git/MERGE_HEAD\n{git(layers.root, 'rev-parse', 'HEAD')}")
    answer = ask(layers, "prepare_change")
    assert "place (signature)" in answer and "Not checked: what the change left undone. A merge is" in answer


def test_changed_methods_of_one_name_are_told_apart(tmp_path):
    source = "--- a.py\nclass Cart:\n    def save(self): return 1\nclass Bill:\n    def save(self): return 1\n"
    project = make_project(tmp_path, source)
    write_files(project.root, source.replace("1", "2"))
    assert "a.py: Cart.save (modified), Bill.save (modified)" in ask(project, "prepare_change")

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from store.code.languages.registry import extract
from store.code.model import facts
from tests.support.agents import Claude, Codex, Gemini
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.tools import ask

SHOP = """
    --- shop/__init__.py
    from shop.prices import total
    --- shop/prices.py
    def total(items, tax=0):
        return sum(items)


    class Rule:
        def __init__(self, name):
            self.name = name

        def apply(self, price):
            return price
    --- shop/cart.py
    from shop.prices import Rule, total


    class Half(Rule):
        def apply(self, price):
            return price / 2


    def checkout(items):
        total(items)
        total(items, tax=2)
        return total(items, 3)


    def discount(price):
        return Rule("plain").apply(price), Half("half")
    --- report.py
    from shop import total as add_up


    def report(stranger):
        stranger.total(1, 2, 3)
        return add_up([], tax=1)
"""


def warnings(text):
    return [line for line in text.splitlines() if line.startswith("- ") or "no longer fit" in line]


def open_work(agent):
    return agent.compact().partition("## Broken by your edits\n")[2].partition("\n#")[0]


@pytest.fixture
def shop(tmp_path):
    project = make_project(tmp_path, SHOP)
    refresh(project)
    return project


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_only_the_calls_that_no_longer_fit_are_named(shop, client):
    assert warnings(client(shop).edit("shop/prices.py", "items, tax=0", "items")) == snapshot(
        [
            "[sidecar] `total` (shop/prices.py) has new parameters, and 3 uses no longer fit:",
            "- report.py:6, shop/cart.py:11: passes `tax=`, which is not a parameter",
            "- shop/cart.py:12: passes 2 positional arguments, takes 1",
        ]
    )


def test_a_compatible_change_is_met_with_silence(shop):
    assert not warnings(Claude(shop).edit("shop/prices.py", "tax=0", "tax=0, rounded=False"))


@pytest.mark.parametrize("index", ["behind", "ahead", "absent"])
@pytest.mark.parametrize(
    ("script", "sites"),
    [
        ("s/tax=0/vat=0/", ["report.py:6", "shop/cart.py:11"]),
        ("s/def apply/def use/", ["shop/cart.py:5", "shop/cart.py:16"]),
        ("s/self, name/self, name, rank/", ["shop/cart.py:16"]),
        ("s/def total/def sum_up/", ["report.py:1", "report.py:6", "shop/__init__.py:1", "shop/cart.py:1"]
         + [f"shop/cart.py:{line}" for line in (10, 11, 12)]),
    ],
)  # fmt: skip
def test_a_shell_edit_is_judged_alike_whatever_the_indexer_has_done(tmp_path, index, script, sites):
    project = make_project(tmp_path, SHOP)
    if index != "absent":
        refresh(project)
    agent, command = Codex(project), f"sed -i '{script}' shop/prices.py"
    agent.tool("Bash", {"command": command}, event="PreToolUse")
    agent._shell(command)
    if index == "ahead":
        refresh(project)
    text = agent.tool("Bash", {"command": command}, tool_response="")
    [change] = agent.session().contracts.open()
    assert [f"{misfit.path}:{misfit.line}" for misfit in change.misfits] == sites
    assert all(site in text for site in sites)


@pytest.mark.parametrize("fault", ["another version's", "damaged"])
def test_stored_facts_that_cannot_be_trusted_cost_no_warning(tmp_path, monkeypatch, fault):
    project = make_project(tmp_path, SHOP)
    with monkeypatch.context() as patched:
        patched.setattr(facts, "VERSION", facts.VERSION - (fault != "damaged"))
        refresh(project)
    packed = b"damaged" if fault == "damaged" else facts.encode(extract("python", b""))
    with closing(sqlite3.connect(project.facts_path)) as connection, connection:
        connection.execute("UPDATE contents SET facts = ?", (packed,))
    assert "3 uses no longer fit" in Claude(project).edit("shop/prices.py", "items, tax=0", "items")


def test_an_override_that_lacks_the_new_parameter_is_named(shop):
    assert warnings(Claude(shop).edit("shop/prices.py", "self, price", "self, price, day")) == snapshot(
        [
            "[sidecar] `Rule.apply` (shop/prices.py) has new parameters, and 2 uses no longer fit:",
            "- shop/cart.py:5: override lacks `day`",
            "- shop/cart.py:16: lacks required `day`",
        ]
    )


def test_a_rename_names_the_new_name(shop):
    assert warnings(Claude(shop).edit("shop/prices.py", "def apply", "def use")) == snapshot(
        [
            "[sidecar] `Rule.apply` (shop/prices.py) is now `use`, and 1 use no longer fits:",
            "- shop/cart.py:16: calls it",
            "- shop/cart.py:5: possibly: overrides it",
        ]
    )


def test_a_deleted_file_names_its_importers_and_their_uses(shop):
    assert warnings(Claude(shop).run("rm shop/prices.py")) == snapshot(
        [
            "[sidecar] shop/prices.py is gone, and 7 uses no longer fit:",
            "- shop/__init__.py:1, shop/cart.py:1: imports it",
            "- shop/cart.py:4: extends it",
            "- shop/cart.py:10, shop/cart.py:11, shop/cart.py:12, shop/cart.py:16: calls it",
        ]
    )


def test_a_call_in_the_same_file_is_named_at_its_new_line(tmp_path):
    project = make_project(tmp_path, "--- a.py\ndef f():\n    pass\n\n\ndef g(other):\n    other.f()\n    f()\n")
    assert warnings(Claude(project).edit("a.py", "def f():\n    pass\n\n\n", "")) == snapshot(
        ["[sidecar] `f` (a.py) is gone, and 1 use no longer fits:", "- a.py:3: calls it"]
    )


def test_a_function_that_moved_and_is_imported_back_breaks_nothing(shop):
    agent, body = Claude(shop), "def total(items, tax=0):\n    return sum(items)\n"
    agent.write("shop/sums.py", body)
    assert not warnings(agent.edit("shop/prices.py", body, "from shop.sums import total\n"))


def test_a_passing_syntax_error_is_no_removal(shop):
    text = Claude(shop).edit("shop/prices.py", "def total(items, tax=0):", "( total(items, tax=0")
    assert warnings(text) == ["- shop/prices.py:1: the file does not parse: '(' was never closed"]


def test_callers_that_were_edited_with_no_indexer_running_are_judged_as_they_are_now(shop):
    agent = Claude(shop)
    agent.edit("shop/cart.py", "    total(items, tax=2)\n", "")
    agent.write("fresh.py", "from shop import total\n\ntotal([], 1)\n")
    Path(shop.root, "report.py").write_text("from shop import total\n\n\n\n\n\n\ntotal([], 1)\n", encoding="utf-8")
    assert warnings(agent.edit("shop/prices.py", "items, tax=0", "items")) == snapshot(
        [
            "[sidecar] `total` (shop/prices.py) has new parameters, and 3 uses no longer fit:",
            "- fresh.py:3, report.py:8, shop/cart.py:11: passes 2 positional arguments, takes 1",
        ]
    )


def test_misfits_stay_in_the_summary_until_they_are_mended(shop):
    agent = Claude(shop)
    agent.edit("shop/prices.py", "tax=0", "vat=0")
    assert not warnings(agent.edit("shop/cart.py", "from shop", "import os\nfrom shop"))
    assert open_work(agent) == snapshot(
        "- `total` (shop/prices.py) has new parameters, and 2 uses no longer fit: "
        "report.py:6, shop/cart.py:12: passes `tax=`, which is now `vat`"
    )
    assert not warnings(agent.edit("shop/cart.py", "tax=2", "vat=2"))
    assert "shop/cart.py" not in open_work(agent)
    assert "report.py:6" in ask(shop, "get_session_summary")
    Path(shop.root, "report.py").write_text("", encoding="utf-8")
    assert "report.py:6" not in ask(shop, "get_session_summary")
    assert not open_work(agent)


def test_a_rename_is_open_until_the_last_use_is_mended(shop):
    agent = Claude(shop)
    agent.edit("shop/prices.py", "def total", "def sum_up")
    agent.run("sed -i s/total/sum_up/ shop/cart.py shop/__init__.py")
    assert open_work(agent) == snapshot(
        "- `total` (shop/__init__.py) is now `sum_up`, and 2 uses no longer fit: "
        "report.py:1: imports it; report.py:6: calls it"
    )
    agent.edit("report.py", "import total", "import sum_up")
    assert not open_work(agent)


def test_putting_the_signature_back_mends_everything(shop):
    agent = Claude(shop)
    agent.edit("shop/prices.py", "items, tax=0", "items")
    assert not warnings(agent.edit("shop/prices.py", "total(items)", "total(items, tax=0)"))
    assert not open_work(agent)


def test_a_second_change_is_compared_with_the_signature_first_known(shop):
    agent = Claude(shop)
    agent.edit("shop/prices.py", "items, tax=0", "items, rate=0")
    refresh(shop)
    assert warnings(agent.edit("shop/prices.py", "items, rate=0", "items, vat=0")) == snapshot(
        [
            "[sidecar] `total` (shop/prices.py) has new parameters, and 2 uses no longer fit:",
            "- report.py:6, shop/cart.py:11: passes `tax=`, which is now `vat`",
        ]
    )


def test_reordered_parameters_are_open_until_each_call_is_rewritten(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- lib.ts
        export function move(from: string, to: string) {}
        --- app.ts
        import { move } from "./lib";
        export function run() {
          move("a", "b");
          move(
            "c",
            "d",
          );
        }
        """,
    )
    refresh(project)
    agent = Claude(project)
    assert warnings(agent.edit("lib.ts", "from: string, to: string", "to: string, from: string")) == snapshot(
        [
            "[sidecar] `move` (lib.ts) has new parameters, and 2 uses no longer fit:",
            "- app.ts:3, app.ts:4: argument 1 was `from` and is now `to`",
        ]
    )
    agent.edit("app.ts", '"a", "b"', '"b", "a"')
    assert "app.ts:4" in open_work(agent)
    assert "app.ts:3" not in open_work(agent)
    agent.edit("app.ts", '"c",\n    "d"', '"d",\n    "c"')
    assert not open_work(agent)


def test_a_parent_learns_what_its_subagent_broke(shop):
    Claude(shop, agent_id="helper").edit("shop/prices.py", "tax=0", "vat=0")
    assert "report.py:6" in open_work(Claude(shop))


def test_an_override_that_leaves_its_base_behind_is_open_until_the_base_follows(shop):
    agent = Claude(shop)
    assert "shop/cart.py:5: override requires `day`" in agent.edit("shop/cart.py", "self, price", "self, price, day")
    agent.edit("shop/prices.py", "self, price", "self, price, day")
    assert "shop/cart.py:5" not in open_work(agent)


def test_a_bare_decorator_is_a_call_with_one_argument(tmp_path):
    files = "--- a.py\ndef mark(f): ...\n--- b.py\nimport a\n\n@a.mark\ndef g(): ...\n"
    refresh(project := make_project(tmp_path, files))
    assert "b.py:3: lacks required `name`" in Claude(project).edit("a.py", "(f)", "(f, name)")


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "site"),
    [
        ("--- go.mod\nmodule m\n--- a.go\npackage m\nfunc F(a int) {}\n--- b.go\npackage m\nfunc G() { F(1) }\n",
         "a.go", old, new, "b.go:2") for old, new in [("a int", "a, b int"), ("func F", "func H")]
    ] + [
        ("--- A.java\nclass A { void f(int a) {} }\n--- B.java\nclass B { void g(A a) {\n a.f(1); } }\n",
         "A.java", old, new, "B.java:2") for old, new in [("int a", "int a, int b"), ("void f", "void h")]
    ],
)  # fmt: skip
def test_languages_whose_names_need_no_import_are_warned_about_too(tmp_path, files, path, old, new, site):
    refresh(project := make_project(tmp_path, files))
    assert site in Claude(project).edit(path, old, new)


def test_a_list_that_was_cut_short_counts_the_rest(tmp_path):
    project = make_project(tmp_path, "--- a.py\ndef f(): ...\n--- b.py\nfrom a import f\n" + "f()\n" * 150)
    refresh(project)
    warning = Claude(project).edit("a.py", "f()", "f(x)")
    assert "150 uses no longer fit" in warning
    assert "30 more: call prepare_change" in warning


def test_breaking_a_call_in_one_file_is_news_though_the_same_command_mends_another(shop):
    agent = Claude(shop)
    agent.edit("shop/prices.py", "items, tax=0", "items")
    text = agent.run("sed -i 's/, tax=1//' report.py; sed -i 's/total(items)/total()/' shop/cart.py")
    assert "shop/cart.py:10: lacks required `items`" in text

from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.agents import Claude
from tests.support.indexing import contents_of, rebuilt, refresh
from tests.support.notebooks import notebook
from tests.support.projects import commit, make_project
from tests.support.tools import ask, ask_json

SHOP = """
    --- shop.py
    def total(items): ...
    --- bin/bill
    #!/usr/bin/env python3
    from shop import total
    def bill(count): return total([count])
    bill(1)
    --- bin/clean
    #!/bin/sh
    total
    --- lib/cart.rb
    class Cart
      def sum(tax); end
    end
    --- bin/sum
    #!/usr/bin/env ruby
    Cart.new.sum(1)
    --- lib/mail.js
    exports.send = function (to) {}
    --- bin/mail
    #!/usr/bin/env node
    require("../lib/mail").send("a")
"""
CELLS = ["%load_ext autoreload\nfrom shop import total", "await x\ntotal([1])\ndisplay(In)"]


@pytest.fixture
def shop(tmp_path):
    project = make_project(tmp_path, SHOP)
    Path(project.root, "lists.ipynb").write_text(notebook(CELLS))
    Path(project.root, "strings.ipynb").write_text(notebook(CELLS, as_lists=False))
    commit(project.root)
    return project


def test_scripts_and_notebooks_are_among_the_callers(shop):
    callers = (
        each for name in ("total", "sum", "send") for each in ask_json(shop, "understand", symbol=name)["callers"]
    )
    assert [(each["file_path"], each["line"], each["confidence"]) for each in callers] == snapshot(
        [
            ("bin/bill", 3, "resolved"),
            ("lists.ipynb", 18, "resolved"),
            ("strings.ipynb", 13, "resolved"),
            ("bin/sum", 2, "resolved"),
            ("bin/mail", 2, "resolved"),
        ]
    )


@pytest.mark.parametrize("is_indexed", [True, False])
def test_an_edit_is_told_of_the_calls_that_it_breaks_there(shop, is_indexed):
    if is_indexed:
        refresh(shop)
    assert Claude(shop).edit("shop.py", "(items)", "(items, tax)") == snapshot("""\
[sidecar] `total` (shop.py) has new parameters, and 3 uses no longer fit:
- bin/bill:3, lists.ipynb:18, strings.ipynb:13: lacks required `tax`\
""")


def test_the_check_finds_the_uses_of_a_removed_function_there(shop):
    Path(shop.root, "shop.py").write_text("def other(): ...\n")
    findings = ask_json(shop, "prepare_change")["findings"]
    assert {each["file_path"] for each in findings if each["sure"]} == {"bin/bill", "lists.ipynb", "strings.ipynb"}


def test_an_edit_of_a_script_is_judged_and_its_removal_settles_that(shop):
    refresh(shop)
    agent = Claude(shop)
    assert "bin/bill:4" in agent.edit("bin/bill", "bill(count)", "bill(count, rate)")
    assert "`cuont`" in agent.edit("bin/bill", "[count]", "[cuont]")
    agent.run("rm bin/bill")
    assert agent.stop()[0] == ""


@pytest.mark.parametrize("path", ["lists.ipynb", "strings.ipynb"])
def test_a_notebooks_own_syntax_and_names_raise_nothing_but_a_wrong_call_does(shop, path):
    refresh(shop)
    agent = Claude(shop)
    assert f"{path}:" not in agent.edit(path, "display(In)", "display(Out)")
    assert "takes 1" in agent.edit(path, "total([1])", "total([1], 2)")


def test_a_file_that_gains_or_loses_its_first_line_is_indexed_as_if_anew(shop, tmp_path_factory):
    refresh(shop)
    Path(shop.root, "bin/clean").write_text("#!/usr/bin/python\nimport shop\nshop.total(1)\n")
    Path(shop.root, "bin/bill").write_text("def bill(): ...\n")
    refresh(shop, ["bin/clean", "bin/bill"])
    refresh(shop)
    assert contents_of(shop) == contents_of(rebuilt(shop, tmp_path_factory.mktemp("anew")))
    assert "bin/clean: 3" in ask(shop, "understand", symbol="total")


SERVER = """
    --- bin/serve
    #!/usr/bin/env python3
    from flask import Flask
    app = Flask(__name__)
    @app.get("/health")
    def health(): ...
"""


def test_a_route_in_a_script_is_read_in_its_language(tmp_path):
    project = make_project(tmp_path, SERVER)
    commit(project.root)
    assert ask_json(project, "understand", symbol="GET /health")["whole_paths"] == ["GET /health"]

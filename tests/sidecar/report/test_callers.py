import json

import pytest

from sidecar.report import callers, graph_tables
from tests.support.commands import sidecar
from tests.support.projects import make_project
from tests.support.reviewed_shop import SHOP, ZONES, report_of


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", SHOP)


class Tables:
    """The data in a report, by the names of symbols."""

    def __init__(self, project, tmp_path):
        text = report_of(project, tmp_path / "report.html").read_text("utf-8")
        self.data = json.loads(text.partition('type="application/json">')[2].partition("</script>")[0])
        self.paths = [self.data["files"][row[2]][0] for row in self.data["symbols"]]
        self.at = {f"{self.paths[at]}::{row[0]}": at for at, row in enumerate(self.data["symbols"])}

    def uses(self, name):
        numbers = self.data["users"][self.at[name]]
        return {
            (self.paths[user], line, self.data["use_kinds"][code // 2], "possible" if code % 2 else "resolved")
            for user, line, code in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
        }

    def of(self, table, name):
        return self.data[table].get(str(self.at[name]))


def test_every_symbol_has_the_users_that_understand_gives(project, tmp_path):
    tables = Tables(project, tmp_path)
    assert tables.uses("shipping/carriers.py::main") == {("shipping/carriers.py", 21, "calls", "resolved")}
    assert tables.uses("shipping/carriers.py::Bicycle.deliver") == {("shipping/carriers.py", 14, "calls", "possible")}
    assert tables.of("name_uses", "shipping/carriers.py::print_label")[3][0][:2] == ["jobs.yml", 1]
    for name in (name for name in tables.at if "zone_" not in name and name.startswith(("billing", "shipping/"))):
        arguments = ("--json", "--max-tokens", 20_000, "--root", project.root)
        told = json.loads(sidecar("understand", name.removesuffix("::"), *arguments).stdout)
        expected = {(use["file_path"], use["line"], use["kind"], use["confidence"]) for use in told["callers"]}
        assert {use for use in tables.uses(name) if use[2] not in ("inherits", "overrides")} == expected
        hidden_caller, total, _, places = tables.of("name_uses", name)
        assert (hidden_caller, total) == (told.get("hidden_caller", ""), told.get("possible_total", 0))
        assert [each[:2] for each in places] == [[it["file_path"], it["line"]] for it in told.get("possible_uses", [])]


def test_a_symbol_that_was_not_searched_for_has_a_count_of_its_names_unresolved_calls(tmp_path, monkeypatch):
    monkeypatch.setattr(callers, "SEARCH_SECONDS", 0)
    text = "--- a.py\nclass Van:\n    def load(self): ...\n--- b.py\ndef fill(it):\n    it.load()\n    it.load()\n"
    tables = Tables(make_project(tmp_path / "vans", text), tmp_path)
    assert (tables.data["name_uses"], tables.of("unresolved_calls", "a.py::Van.load")) == ({}, 2)


def test_a_property_has_the_users_that_understand_gives_though_it_has_a_setter(tmp_path):
    text = """
    --- van.py
    class Van:
        @property
        def load(self): ...

        @load.setter
        def load(self, value): ...

    Van().load
    """
    project = make_project(tmp_path / "vans", text)
    told = json.loads(sidecar("understand", "Van.load", "--json", "--root", project.root).stdout)
    lines = {line for _, line, *_ in Tables(project, tmp_path).uses("van.py::Van.load")}
    assert 8 in lines == {use["line"] for use in told["callers"]}


def test_a_route_has_the_whole_path_that_understand_gives(tmp_path):
    text = """
    --- views.py
    from flask import Blueprint
    users = Blueprint("users", __name__)

    @users.get("/me")
    def me(): ...
    --- app.py
    from flask import Flask
    from views import users
    app = Flask(__name__)
    app.register_blueprint(users, url_prefix="/api")
    """
    project = make_project(tmp_path / "site", text)
    ((name, (line,)),) = Tables(project, tmp_path).data["routes"].values()
    assert name == "GET /api/me"
    assert line in sidecar("understand", name, "--root", project.root).stdout.splitlines()


@pytest.mark.parametrize(("module", "limit"), [(callers, "MAX_USES"), (graph_tables, "MAX_SYMBOLS")])
def test_the_users_that_a_limit_leaves_out_are_counted(project, tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 60)
    tables, name = Tables(project, tmp_path), "shipping/routes.py::route"
    assert 0 < tables.of("users_left_out", name) == ZONES + 1 - len(tables.uses(name))

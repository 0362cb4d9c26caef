import pytest

from sidecar.check.likely.leftovers import search
from sidecar.check.likely.leftovers.old_names import old_names
from sidecar.commands.check import check_project
from tests.support.leftovers import edited, places, run_finder

DEFINITIONS = {
    "tax.py": "def addTax(price):\n    return price\n",
    "tax.js": "export function addTax(price) { return price }\n",
    "tax.ts": "export function addTax(price: number) { return price }\n",
    "tax.go": "package tax\nfunc addTax(price int) int { return price }\n",
    "tax.rs": "pub fn addTax(price: u8) -> u8 { price }\n",
    "Tax.java": "class Tax {\n  int addTax(int price) { return price; }\n}\n",
    "Tax.kt": "fun addTax(price: Int) = price\n",
    "Tax.cs": "class Tax {\n  int addTax(int price) => price;\n}\n",
    "tax.rb": "def addTax(price)\n  price\nend\n",
    "tax.php": "<?php\nfunction addTax($price) { return $price; }\n",
    "tax.c": "int addTax(int price) { return price; }\n",
    "tax.cpp": "int addTax(int price) { return price; }\n",
}

ENVIRONMENT = """
--- app/config.py
import os
URL = os.environ["DB_URL"]
--- app/worker.js
connect(process.env.DB_URL)
--- compose.yaml
environment:
  DB_URL: postgres
  OTHER_DB_URL: mysql
--- README.md
Set DB_URL first.
--- CHANGELOG.md
Added DB_URL.
--- docs/upgrading.md
Set DB_URL.
--- app/migrations/0001_start.py
NAME = "DB_URL"
"""
RENAME = ("app/config.py", "DB_URL", "DATABASE_URL")
READERS = ["README.md:1", "app/worker.js:1", "compose.yaml:2"]


@pytest.mark.parametrize("path", DEFINITIONS)
def test_a_renamed_function_is_named_in_the_docs(tmp_path, path):
    files = f"--- {path}\n{DEFINITIONS[path]}--- README.md\n# Shop\nCall `addTax`, not addTaxes.\n"
    [finding], unchecked = run_finder(old_names, edited(tmp_path, files, (path, "addTax", "withTax")))
    assert (finding.kind, finding.sure, finding.file_path, finding.line) == ("old_name", False, "README.md", 2)
    assert finding.reason.startswith(f"`addTax` may be out of date here: {path} now has `withTax` in place of")
    assert not unchecked


@pytest.mark.parametrize("index", ["current", "behind", "absent"])
def test_a_renamed_variable_is_named_everywhere_but_in_records(tmp_path, index):
    assert places(old_names, edited(tmp_path, ENVIRONMENT, RENAME, index=index)) == READERS


def test_a_place_has_the_line_on_which_it_is_saved(tmp_path):
    edits = RENAME, ("README.md", "Set", "# App\n\nFirst:\n\nSet"), ("compose.yaml", " DB_URL", " DATABASE_URL")
    assert places(old_names, edited(tmp_path, ENVIRONMENT, *edits, index="behind")) == [
        "README.md:5",
        "app/worker.js:1",
    ]


def test_the_files_of_findings_lead_the_candidates(tmp_path):
    result = check_project(edited(tmp_path, ENVIRONMENT, RENAME))
    assert {each.file_path for each in result.candidates[:3]} == {place.partition(":")[0] for place in READERS}


def test_a_variable_that_other_code_still_reads_was_not_removed(tmp_path):
    assert places(old_names, edited(tmp_path, ENVIRONMENT, ("app/config.py", 'os.environ["DB_URL"]', "None"))) == []


def test_a_variable_that_nothing_reads_any_more_is_named(tmp_path):
    edits = ("app/config.py", 'os.environ["DB_URL"]', "None"), ("app/worker.js", "process.env.DB_URL", "")
    assert places(old_names, edited(tmp_path, ENVIRONMENT, *edits)) == ["README.md:1", "compose.yaml:2"]


def test_choosing_another_existing_name_is_no_renaming(tmp_path):
    files = ENVIRONMENT + '--- app/reports.py\nURL = getenv("DATABASE_URL")\n'
    assert places(old_names, edited(tmp_path, files, RENAME)) == []


def test_a_name_that_is_kept_as_a_fallback_lives_on(tmp_path):
    edit = ("app/config.py", '"DB_URL"]', '"DATABASE_URL"]\nOLD = os.getenv("DB_URL")')
    assert places(old_names, edited(tmp_path, ENVIRONMENT, edit)) == []


@pytest.mark.parametrize("key", ["page_size", "timeout"])
def test_a_key_that_is_renamed_in_the_settings_is_named_in_the_code(tmp_path, key):
    files = f"""
    --- config.yaml
    {key}: 3
    --- app.rb
    {key} = 1
    wait(config["{key}"]) # "{key}"
    """
    assert places(old_names, edited(tmp_path, files, ("config.yaml", key, "limit"))) == ["app.rb:2"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("cli.py", 'parser.add_argument("--dry-run")', "dry-run", "preview"),
        ("cli.ts", "program.option('-n, --dry-run', 'Change nothing')", "dry-run", "preview"),
        ("cli.go", 'package main\nvar dry = flag.Bool("dry-run", false, "")', "dry-run", "preview"),
        ("cli.rs", "struct Args {\n    #[arg(long)]\n    dry_run: bool,\n}", "dry_run", "preview"),
    ],
)
def test_a_renamed_flag_is_named_in_scripts(tmp_path, path, text, old, new):
    files = f"--- {path}\n{text}\n--- run.sh\ntool --dry-run\ngit push --dry-run\ntool --dry-run-all\n"
    assert places(old_names, edited(tmp_path, files, (path, old, new))) == ["run.sh:1"]


def test_a_flag_is_followed_in_its_other_spellings(tmp_path):
    files = """
    --- cli.py
    parser.add_argument("--dry-run")
    --- run.py
    dry_run = 1
    print(args.dry_run)
    --- run.js
    log(options.dryRun)
    """
    assert places(old_names, edited(tmp_path, files, ("cli.py", "dry-run", "preview"))) == ["run.js:1", "run.py:2"]


def test_another_programs_flag_is_not_ours_to_retire(tmp_path):
    files = '--- build.py\nrun(["tar", "--no-recursion"])\n--- pack.sh\ntar --no-recursion\n'
    assert places(old_names, edited(tmp_path, files, ("build.py", ', "--no-recursion"', ""))) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [("app.py", '@app.route("/orders/<id>")\ndef show(id): pass'), ("app.js", 'app.get("/orders/:id", show)')],
)
def test_a_renamed_route_is_named_where_its_urls_stand(tmp_path, path, text):
    files = f"""--- {path}\n{text}
--- web/page.ts
fetch(`/orders/${{id}}`)
fetch("/admin/orders/7")
fetch("/orders/7/items")
--- README.md
curl http://localhost:8000/orders/7
"""
    assert places(old_names, edited(tmp_path, files, (path, "orders", "sales"))) == ["README.md:1", "web/page.ts:1"]


def test_a_renamed_template_variable_is_named_in_its_template_only(tmp_path):
    files = """
    --- views.py
    def show():
        return render_template("page.html", title="Shop")
    --- templates/page.html
    <title>
    {{ title }}
    {{ book.title }}
    --- templates/other.html
    {{ title }}
    """
    assert places(old_names, edited(tmp_path, files, ("views.py", "title", "heading"))) == ["templates/page.html:2"]


MOCKS = """
--- shop/cart.py
from shop.billing import charge

class Cart:
    def total(self):
        return 1
--- shop/billing.py
def charge(): pass
def total(): pass
--- tests/test_cart.py
patch("shop.cart.charge")
patch("shop.billing.charge")
patch.object(Cart, "total")
patch("shop.cart.Cart.total")
print("the total charge")
"""


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (("shop/cart.py", "from shop.billing import charge", ""), [1]),
        (("shop/billing.py", "charge", "bill"), [2]),
        (("shop/cart.py", "total", "amount"), [3, 4]),
    ],
)
def test_a_plain_word_is_named_only_after_its_owner(tmp_path, edit, lines):
    assert places(old_names, edited(tmp_path, MOCKS, edit)) == [f"tests/test_cart.py:{line}" for line in lines]


def test_a_name_that_is_still_defined_or_called_old_is_left_alone(tmp_path):
    files = """
    --- a.py
    def add_tax(): pass
    def add_fee(): pass
    --- b.py
    def add_tax(): pass
    --- README.md
    Call `add_tax`.
    `add_fee` is deprecated.
    See `other.library.add_fee`.
    """
    assert places(old_names, edited(tmp_path, files, ("a.py", "add_tax", None))) == []


def test_a_deleted_file_is_named_where_its_path_stands(tmp_path):
    files = "--- scripts/build.sh\necho\n--- Makefile\nall:\n\t./scripts/build.sh\n\tweb/scripts/build.sh\n"
    assert places(old_names, edited(tmp_path, files, ("scripts/build.sh", "echo", None))) == ["Makefile:2"]


@pytest.mark.parametrize(
    ("index", "limit", "cause"),
    [("current", "MAX_MATCHES", "whose words too many files have"), ("absent", "MAX_READS", "as there is no index")],
)
def test_a_name_that_could_not_be_followed_is_counted(tmp_path, monkeypatch, index, limit, cause):
    monkeypatch.setattr(search, limit, 2)
    assert run_finder(old_names, edited(tmp_path, ENVIRONMENT, RENAME, index=index)) == ([], [f"1 old name {cause}"])


def test_a_late_search_counts_what_it_leaves(tmp_path):
    project = edited(tmp_path, ENVIRONMENT, RENAME)
    assert run_finder(old_names, project, seconds=-1) == ([], ["1 changed file for leftovers, for lack of time"])


def test_a_deleted_file_at_the_top_is_not_every_file_of_its_name(tmp_path):
    files = """
        --- setup.cfg
        [metadata]
        install_requires = click
        --- docs/packaging.md
        List `install_requires` in your `setup.cfg`.
        --- docs/contributing.md
        See [our settings](../setup.cfg).
        --- MANIFEST.in
        include setup.cfg
        """
    project = edited(tmp_path, files, ("setup.cfg", "", None))
    assert places(old_names, project) == ["MANIFEST.in:1", "docs/contributing.md:1"]

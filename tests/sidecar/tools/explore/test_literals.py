import re
import subprocess
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from store.code.search import spellings
from tests.support.projects import make_project, write_files
from tests.support.tools import ask, ask_json

SHOP = '''
    --- shop/settings.py
    RETRY_LIMIT = 3
    MAX_RETRY_LIMITS = {}
    --- shop/mail.py
    from shop import settings

    class Mailer:
        def send(self, address):
            self.left = settings.RETRY_LIMIT
            raise ValueError(f"mailbox is over quota: {address}")
    --- shop/cli.py
    def parser():
        add_flag("dry-run")
        fail("unknown flag %r")
    --- shop/routing.py
    def dispatch():
        """负责处理页面路由的跳转和回退"""

    def settle_batch(rows):
        """结算一批订单"""
    --- deploy/env.yaml
    RETRY_LIMIT: 5
    --- docs/mail.md
    # Mail
    Set `RETRY_LIMIT`, and try it with --dry-run.
    --- tests/test_mail.py
    def test_gives_up():
        assert "ValueError: mailbox is over quota: bob" and RETRY_LIMIT
'''


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "app", SHOP)


def spelling(project, area, **arguments):
    matches = ask_json(project, "explore", area=area, **arguments)["matches"]
    return [match["file_path"] for match in matches if "occurrences" in match]


def test_a_setting_gives_every_file_with_the_definition_first_and_each_uses_symbol(shop):
    assert ask(shop, "explore", area="where is RETRY_LIMIT read?") == snapshot("""\
`RETRY_LIMIT` is on 6 lines of 5 files.
spelled in:
  shop/settings.py
    1 RETRY_LIMIT (definition): RETRY_LIMIT = 3
    2 MAX_RETRY_LIMITS: MAX_RETRY_LIMITS = {}
  shop/mail.py
    5 Mailer.send: self.left = settings.RETRY_LIMIT
  deploy/env.yaml
    1: RETRY_LIMIT: 5
  docs/mail.md
    2: Set `RETRY_LIMIT`, and try it with --dry-run.
  tests/test_mail.py
    2 test_gives_up: assert "ValueError: mailbox is over quota: bob" and RETRY_LIMIT\
""")


@pytest.mark.parametrize(
    ("area", "files"),
    [
        ("--dry-run", ["shop/cli.py", "docs/mail.md"]),
        ("ValueError: mailbox is over quota: bob", ["shop/mail.py", "tests/test_mail.py"]),
        ('what raises "mailbox is over quota: 17"?', ["shop/mail.py", "tests/test_mail.py"]),
        ("where is dispatch called?", ["shop/routing.py"]),
        ("unknown flag '-x'", ["shop/cli.py"]),
        ("页面路由", ["shop/routing.py"]),
        ("请修复settle_batch在空列表时的问题", ["shop/routing.py"]),
    ],
)
def test_flags_messages_and_unspaced_words_are_literals(shop, area, files):
    assert spelling(shop, area) == files


def test_a_question_in_an_unspaced_script_finds_a_docstring_that_shares_some_words(shop):
    assert ask_json(shop, "explore", area="页面路由是在哪里实现的")["matches"][0]["name"] == "dispatch"


def test_a_longer_question_is_ranked_first_and_still_lists_every_file(shop):
    area = "how does sending mail honour RETRY_LIMIT?"
    assert ask(shop, "explore", area=area).splitlines()[1] == "matches:"
    assert spelling(shop, area) == spelling(shop, "RETRY_LIMIT")


def test_tests_of_a_name_come_first_when_asked_for(shop):
    assert spelling(shop, "tests of RETRY_LIMIT")[0] == "tests/test_mail.py"


def test_a_name_that_no_file_spells_is_said_to_be_absent(shop):
    said, *rest = ask(shop, "explore", area="retryLimit").splitlines()
    assert said == "No file spells `retryLimit`."
    assert rest[0] == "related:"
    assert "RETRY_LIMIT" in rest[1]


def test_a_message_in_a_string_of_several_lines_comes_before_ranked_matches(shop):
    text = 'NO_MAILER = """\nSending mail needs a running mailer here.\n"""\n'
    write_files(shop.root, f"--- shop/texts.py\n{text}")
    lines = ask(shop, "explore", area="RuntimeError: Sending mail needs a running mailer here.").splitlines()
    assert lines[1:3] == ["spelled in:", "  shop/texts.py"]


def test_files_without_indexed_words_are_read_and_secret_ones_are_counted(shop):
    write_files(Path(shop.root), "--- de.po\nmsgid RETRY_LIMIT\n--- .env\nRETRY_LIMIT=1\n")
    Path(shop.root, "long.txt").write_text("plain words\n" * 20_000 + "RETRY_LIMIT\n", encoding="utf-8")
    found = spelling(shop, "RETRY_LIMIT")
    assert (found[-1], "long.txt" in found, ".env" in found) == ("de.po", True, False)
    assert "Not searched: 1 file (secret)." in ask(shop, "explore", area="RETRY_LIMIT")


def test_files_beyond_the_limit_are_counted(shop, monkeypatch):
    monkeypatch.setattr(spellings, "MAX_FILES", 2)
    assert "Not searched: 3 files (over the limit)." in ask(shop, "explore", area="RETRY_LIMIT")


def test_what_the_budget_cuts_is_counted_and_paged(tmp_path):
    project = make_project(tmp_path, "".join(f"--- m{n:02}.py\ndef f(): return TAX_RATE\n" for n in range(40)))
    assert len(spelling(project, "TAX_RATE", max_tokens=9000)) == ask(project, "explore", area="TAX_RATE").count(".py")
    seen, offset = [], "0"
    while offset:
        text = ask(project, "explore", area="TAX_RATE", offset=offset, max_tokens=150)
        assert estimate(text) <= 150
        assert "on 40 lines of 40 files" in text
        seen += re.findall(r"m\d\d\.py", text)
        offset = "".join(re.findall(r"offset=(\d+)", text))
    assert seen == [f"m{n:02}.py" for n in range(40)]


def test_the_lines_are_those_that_grep_finds_in_real_source(tmp_path):
    source = Path(spellings.__file__).parent
    for file in source.glob("*.py"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    project = make_project(tmp_path, "")
    for name in ("IndexReader", "file_path", "role_of", "MAX_", "e.path", "re.compile(", "the question", "-> float"):
        grep = subprocess.run(
            ["git", "grep", "--no-index", "-nF", "-e", name],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        matches = ask_json(project, "explore", area=f"`{name}`", max_tokens=50_000)["matches"]
        found = {f"{m['file_path']}:{each['line']}" for m in matches for each in m.get("occurrences", ())}
        assert found == set(re.findall(r"(?m)^[^:]+:\d+", grep.stdout)), name


def test_a_dotted_name_that_exists_is_not_said_to_be_absent(shop):
    assert ask(shop, "explore", area="Mailer.send").startswith("matches:\n  shop/mail.py:4: Mailer.send")
